//! Tells fields apart by how their lines look, for frontmatter that YAML cannot parse.

use std::ops::Range;

use crate::text::lines;

/// Below a prose value, only these words count as keys that were indented by mistake.
const COMMON_KEYS: [&str; 6] = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

/// The key that starts `line`, and whether whitespace follows its colon.
pub fn key_of(line: &str) -> Option<(&str, bool)> {
    let (key, rest) = line.split_once(':')?;
    let bare = key.trim_end().trim_matches(['"', '\'']);
    let is_word =
        bare.starts_with(char::is_alphanumeric) && bare.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let is_spaced = rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n']);
    (is_word && (is_spaced || (bare.is_ascii() && !rest.starts_with("//")))).then_some((key.trim_end(), is_spaced))
}

/// The key that starts `line`, if the full-width colon of a Chinese or Japanese keyboard follows it.
pub fn key_before_wide_colon(line: &str) -> Option<&str> {
    let (key, _) = line.split_once('：')?;
    let is_word = key.chars().all(|c| c.is_ascii_lowercase() || "-_".contains(c));
    (is_word && key.starts_with(char::is_alphabetic)).then_some(key)
}

/// Whether the key's value is a sentence, in which YAML's special characters are just text.
pub fn is_prose_key(key: &str) -> bool {
    matches!(key, "description" | "when_to_use" | "compatibility" | "argument-hint")
}

pub fn is_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

/// The indent that the fields of `block` should share.
pub fn margin(block: &str) -> usize {
    let keys = block.lines().filter(|line| key_of(line.trim_start()).is_some());
    keys.map(lines::leading_spaces).min().unwrap_or(0)
}

/// The lines of each field. A line that belongs to no field gets its own range.
pub fn split_fields(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let block = &text[range.clone()];
    let mut field_margin = margin(block);
    let mut bounds = vec![0];
    // The key above, if its value is plain and starts on its line: nothing can be nested under such a key.
    let mut plain_above: Option<&str> = None;
    for (index, (at, line)) in lines::with_offsets(block).filter(|(_, line)| is_content(line)).enumerate() {
        let content = line.trim_start_matches([' ', '\t']);
        let is_deeper = lines::indent(line) > field_margin;
        let key = key_of(content);
        let starts_field = match (key, plain_above) {
            _ if index == 0 => true,
            (Some(_), _) if !is_deeper => true,
            (Some((key, true)), Some(above)) => !is_prose_key(above) || COMMON_KEYS.contains(&key),
            _ if is_deeper => false,
            _ if key_before_wide_colon(content).is_some() => true,
            (_, above) => above.is_some_and(|above| !is_prose_key(above) || looks_like_code(content)),
        };
        if starts_field {
            if at > 0 {
                bounds.push(at);
            }
            field_margin = lines::indent(line);
            let value = content.split_once(':').map_or("", |(_, value)| value.trim());
            plain_above = if value.starts_with(char::is_alphanumeric) { key.map(|(key, _)| key) } else { None };
        }
    }
    bounds.push(block.len());
    bounds.windows(2).map(|pair| range.start + pair[0]..range.start + pair[1]).collect()
}

/// A comment or a setting in some other language's syntax.
fn looks_like_code(line: &str) -> bool {
    line.starts_with("//") || line.starts_with("<!--") || line.split(' ').nth(1) == Some("=")
}
