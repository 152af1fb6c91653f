//! Paths named anywhere in a text: in links, code, commands or prose.

use std::ops::Range;

use crate::base::limits;

/// A run of path characters that holds a `/` or an inner `.`.
#[derive(Clone, Debug)]
pub struct Mention<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
}

const fn is_path_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || matches!(byte, b'_' | b'-' | b'.' | b'/' | b'\\' | b'%' | b'~' | b'$' | b'{' | b'}' | b'+' | b'@')
}

/// The mentions in `text` from `start` on. A placeholder such as `<name>` or `*` ends one.
pub fn scan(text: &str, start: usize) -> impl Iterator<Item = Mention<'_>> {
    holding(*b"./", text, start)
}

/// Only the mentions that hold one of `marks`. Most full stops end sentences, so a scan without them is quicker.
pub fn holding(marks: [u8; 2], text: &str, start: usize) -> impl Iterator<Item = Mention<'_>> {
    let bytes = text.as_bytes();
    let mut done = start;
    let runs = std::iter::from_fn(move || {
        let at = done + memchr::memchr2(marks[0], marks[1], bytes.get(done..)?)?;
        let from = at - bytes[done..at].iter().rev().take_while(|byte| is_path_byte(**byte)).count();
        done = at + bytes[at..].iter().take_while(|byte| is_path_byte(**byte)).count();
        Some(from..done)
    });
    let mentions = runs.filter_map(move |run| {
        let found =
            &text[run.start..=run.start + bytes[run.clone()].iter().rposition(|byte| !b".\\".contains(byte))?];
        let is_address = found.starts_with("//") && text[..run.start].ends_with(':');
        let is_path = !is_address
            && found.len() > 1
            && found.len() < 1_000
            && found.bytes().any(|byte| matches!(byte, b'.' | b'/'));
        is_path.then(|| Mention { text: found, span: run.start..run.start + found.len() })
    });
    mentions.take(limits::MENTIONS_PER_FILE)
}

/// Whether a name is made only of characters that [`scan`] takes as part of a path.
pub fn is_plain_name(name: &str) -> bool {
    name.bytes().all(is_path_byte)
}

/// The rest of a path that starts with a variable for the skill's own folder.
pub fn after_skill_variable(path: &str) -> Option<&str> {
    let (first, rest) = path.strip_prefix(['$', '{', '<', '%'])?.split_once('/')?;
    let name = first.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphabetic(), "");
    let is_skill_folder = ["skilldir", "skillroot", "skillpath", "skillhome", "skillfolder", "basedir"]
        .iter()
        .any(|known| name.ends_with(known));
    is_skill_folder.then_some(rest)
}

/// Whether a path holds a variable, a wildcard or a part to fill in.
pub fn has_placeholder(path: &str) -> bool {
    path.contains(['{', '}', '<', '>', '*', '$', '[', ']', '…', '|']) || path.contains("...")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_in_any_setting() {
        let text = "See `a/b.md`, ${DIR}/run.sh. Not https://x.org/y or the end. 참고:refs/<n>.md";
        assert_eq!(
            scan(text, 0).map(|found| found.text).collect::<Vec<_>>(),
            ["a/b.md", "${DIR}/run.sh", "refs/", ".md"]
        );
    }
}
