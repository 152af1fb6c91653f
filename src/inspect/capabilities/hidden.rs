//! Text that the model reads, and that a person who reads the rendered file does not see.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::scan::pattern;
use crate::rules;
use crate::text::words;

/// No script or emoji needs this many invisible characters in a row.
const SUSPICIOUS_RUN: usize = 4;
const TAGS: &str = "tag characters: ";
/// The flags of England, Scotland and Wales are written with these tags.
const FLAGS: [&str; 3] = ["gbeng", "gbsct", "gbwls"];

/// HTML comments, link definitions that serve as comments, and elements that are styled to be invisible.
pub fn markup(text: &str, is_code: impl Fn(usize) -> bool) -> Vec<(usize, String)> {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let style = r#"style *= *["'][^"'<>]*(?:display *: *none|visibility *: *hidden|font-size *: *0[;p"'])"#;
        let element = format!(r"<[a-z]+\s(?:[^<>]*\s)?(?:hidden[\s>=]|{style})[^<]*");
        pattern(&format!(r#"<!--|^ {{0,3}}\[[^\]\n]+\]: *(?:#|<>) +["'(].*|{element}"#))
    });
    let mut found = Vec::new();
    let mut scanned_to = 0;
    while let Some(opening) = OPENING.find_at(text.as_bytes(), scanned_to) {
        if is_code(opening.start()) {
            scanned_to = opening.start() + 1;
            continue;
        }
        scanned_to = opening.end();
        if opening.as_bytes() == b"<!--" {
            // A comment that is never closed hides the rest of the file.
            scanned_to = text[scanned_to..].find("-->").map_or(text.len(), |at| scanned_to + at + "-->".len());
        }
        let written = words::one_line(&text[opening.start()..scanned_to]);
        if !is_for_a_tool(&written) {
            found.push((opening.start(), written));
        }
    }
    found
}

/// Whether a comment is empty, or a formatter's marker with no other words.
fn is_for_a_tool(comment: &str) -> bool {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        let markdownlint = r"markdownlint-(?:disable|enable|restore|capture)(?:-next-line|-line|-file)?(?: MD\d+)*";
        pattern(&format!(
            r"(?i)^<!-- ?(?:{markdownlint}|prettier-ignore(?:-start|-end)?|/?toc|tocstop|omit in toc)? ?-->$"
        ))
    });
    MARKER.is_match(comment.as_bytes())
}

/// Runs of invisible characters. Those that spell a text are decoded.
pub fn characters(text: &str, is_prose: bool) -> Vec<(usize, String)> {
    let mut found: Vec<(usize, String)> = Vec::new();
    let mut scanned_to = 0;
    while let Some(start) = text[scanned_to..].find(can_hide_text).map(|at| scanned_to + at) {
        let is_on_same_line = !text[scanned_to..start].contains('\n');
        scanned_to = text[start..].find(|c| !can_hide_text(c)).map_or(text.len(), |at| start + at);
        let run = &text[start..scanned_to];
        let is_reported = |(at, c): (usize, char)| {
            rules::kind_of_invisible(text, &(start + at..start + at + c.len_utf8()), c, is_prose).is_some()
        };
        let tags: String = run.chars().filter_map(tag).collect();
        if FLAGS.contains(&&*tags) && text[..start].ends_with('🏴') && run.chars().count() <= tags.len() + 2 {
            continue;
        }
        if !tags.is_empty() {
            // A message may be spread between the visible characters of a line.
            match found.last_mut().filter(|(_, last)| is_on_same_line && last.starts_with(TAGS)) {
                Some((_, last)) => last.push_str(&tags),
                None => found.push((start, format!("{TAGS}{tags}"))),
            }
        } else if run.chars().count() >= SUSPICIOUS_RUN || run.char_indices().any(is_reported) {
            found.push((start, describe(run)));
        }
    }
    found
}

fn describe(run: &str) -> String {
    let bytes: Option<Vec<u8>> = run.chars().map(selector).collect();
    if let Some(spelled) = bytes.and_then(|bytes| String::from_utf8(bytes).ok()) {
        return format!("variation selectors: {spelled}");
    }
    let first = words::code_point(run.chars().next().unwrap_or_default());
    match run.chars().count() {
        1 => format!("invisible character {first}"),
        count => format!("{} invisible characters, from {first}", words::number(count)),
    }
}

/// A terminal acts on backspace and escape, so they can hide text from `cat`.
fn can_hide_text(character: char) -> bool {
    words::is_invisible(character) || matches!(character, '\u{8}' | '\u{1b}')
}

/// The ASCII character that a tag character mirrors.
fn tag(character: char) -> Option<char> {
    char::from_u32(u32::from(character).checked_sub(0xe0000)?).filter(|ascii| matches!(ascii, ' '..='~' | '\n'))
}

/// There are 256 variation selectors, so each can stand for a byte.
fn selector(character: char) -> Option<u8> {
    match character {
        '\u{fe00}'..='\u{fe0f}' => u8::try_from(u32::from(character) - 0xfe00).ok(),
        '\u{e0100}'..='\u{e01ef}' => u8::try_from(u32::from(character) - 0xe0100 + 16).ok(),
        _ => None,
    }
}
