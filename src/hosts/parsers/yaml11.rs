//! The values that YAML 1.1 parsers read as numbers, booleans and dates, but YAML 1.2 reads as text.

use std::sync::LazyLock;

use regex::Regex;

use crate::frontmatter::yaml::{Node, Style, Type, Value};
use crate::text::constant_regex;

/// The type that some older parser gives to a node that is text in YAML 1.2.
pub fn legacy_type(node: &Node) -> Option<Type> {
    if node.style != Style::Plain || node.kind() != Type::Text {
        return None;
    }
    match node.text()? {
        text if is_legacy_boolean(text) => Some(Type::Boolean),
        text if is_legacy_number(text) || is_base_60(text) => Some(Type::Number),
        text => date(text).map(|_| Type::Date),
    }
}

/// `1_000` and `0b11`.
pub fn is_legacy_number(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '+']);
    let is_binary = digits.strip_prefix("0b").is_some_and(|rest| u128::from_str_radix(rest, 2).is_ok());
    let without_underscores = || Node::new(0..0, Value::Scalar(text.replace('_', "")), Style::Plain);
    is_binary || (digits.starts_with(|c: char| c.is_ascii_digit()) && without_underscores().kind() == Type::Number)
}

/// `12:30`, which is 750.
pub fn is_base_60(text: &str) -> bool {
    let is_number = |part: &str, below: u64| part.parse::<u64>().is_ok_and(|number| number < below);
    text.split_once(':').is_some_and(|(first, rest)| {
        is_number(first, u64::MAX)
            && !first.starts_with('0')
            && rest.split(':').all(|part| part.len() <= 2 && is_number(part, 60))
    })
}

pub fn is_legacy_boolean(text: &str) -> bool {
    matches!(text, "yes" | "Yes" | "YES" | "no" | "No" | "NO" | "on" | "On" | "ON" | "off" | "Off" | "OFF")
}

/// The year, month, day, hour, minute and second of what is shaped like a date, with or without a time.
pub fn date(text: &str) -> Option<[u32; 6]> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        constant_regex(
            r"(?-u)^(\d{4})-(\d\d)-(\d\d)(?:[Tt ]+(\d\d?):(\d\d):(\d\d)(?:\.\d*)? *(?:Z|[-+]\d\d?(?::\d\d)?)?)?$",
        )
    });
    if !text.starts_with(|c: char| c.is_ascii_digit()) || text.get(4..5) != Some("-") {
        return None;
    }
    let parts = DATE.captures(text)?;
    Some(std::array::from_fn(|index| parts.get(index + 1).and_then(|part| part.as_str().parse().ok()).unwrap_or(0)))
}

pub fn is_impossible_date(text: &str) -> bool {
    date(text).is_some_and(|[year, month, day, hour, minute, second]| {
        let days = match month {
            2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => 0,
        };
        year == 0 || !(1..=days).contains(&day) || hour > 23 || minute > 59 || second > 59
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_parsed_with_or_without_a_time() {
        assert_eq!(date("2026-02-30"), Some([2026, 2, 30, 0, 0, 0]));
        assert_eq!(date("2026-01-02T03:04:05Z"), Some([2026, 1, 2, 3, 4, 5]));
        assert_eq!(date("2026-report"), None);
    }
}
