//! Text as a YAML scalar that every host's parser reads back as that text.

/// Writes `text` without quotes, unless a parser could then read it as something else.
pub fn scalar(text: &str) -> String {
    const TYPED: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_bare = text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || " -_.,'()/".contains(c))
        && !text.ends_with(' ')
        && !TYPED.iter().any(|typed| typed.eq_ignore_ascii_case(text));
    if text.contains("---") || text.contains(needs_escape) {
        escaped(text)
    } else if is_bare {
        text.to_owned()
    } else {
        quoted(text)
    }
}

/// In the quotes that need the fewest escapes, for text that is to stay as its author typed it.
pub fn quoted(text: &str) -> String {
    if text.contains(['"', '\\']) { format!("'{}'", text.replace('\'', "''")) } else { format!("\"{text}\"") }
}

/// In double quotes on one line. It holds no `---`, at which some parsers end the frontmatter.
pub fn escaped(text: &str) -> String {
    let mut written = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => written.extend(['\\', character]),
            '\n' => written += "\\n",
            '-' if written.ends_with("--") => written += "\\x2d",
            _ if needs_escape(character) => written += &format!("\\u{:04x}", u32::from(character)),
            _ => written.push(character),
        }
    }
    written + "\""
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frontmatter::yaml::{Type, parse};

    #[test]
    fn any_text_is_read_back() {
        for text in ["pdf", "No", "12", "a: b", "it's \"x\"", "a --- b", "two\nlines", "end ", "", "한국어", "\u{2028}"]
        {
            let field = format!("key: {}", scalar(text));
            let root = parse(&field, 0..field.len()).unwrap().unwrap();
            assert_eq!(root.get("key").map(|node| (node.text(), node.kind())), Some((Some(text), Type::Text)));
            assert!(!field.contains("---"));
        }
        assert_eq!(scalar("pdf"), "pdf");
    }
}
