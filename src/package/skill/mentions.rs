//! Paths named anywhere in a text: in links, code, commands or prose.

use std::ops::Range;

use super::File;
use super::markdown::Link;
use crate::limits;

/// A run of path characters that holds a `/` or an inner `.`.
#[derive(Clone, Debug)]
pub struct Mention<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
}

fn is_path_byte(byte: &u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric()
                || matches!(byte, b'_' | b'-' | b'.' | b'/' | b'\\' | b'%' | b'~' | b'$' | b'{' | b'}' | b'+' | b'@');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(*byte)]
}

/// The mentions in `text` from `start` on. A placeholder such as `<name>` or `*` ends one.
pub fn scan(text: &str, start: usize) -> impl Iterator<Item = Mention<'_>> {
    containing(*b"/.", text, start)
}

/// Only the mentions that hold one of the two `needles`, which must be path characters.
pub fn containing(needles: [u8; 2], text: &str, start: usize) -> impl Iterator<Item = Mention<'_>> {
    let bytes = text.as_bytes();
    let mut done = start;
    let mentions = std::iter::from_fn(move || {
        loop {
            let at = done + memchr::memchr2(needles[0], needles[1], bytes.get(done..)?)?;
            let from = at - bytes[done..at].iter().rev().take_while(|byte| is_path_byte(byte)).count();
            done = at + bytes[at..].iter().position(|byte| !is_path_byte(byte)).unwrap_or(bytes.len() - at);
            let end = from
                + bytes[from..done].iter().rposition(|byte| !matches!(byte, b'.' | b'\\')).map_or(0, |last| last + 1);
            let found = &bytes[from..end];
            let is_url = found.starts_with(b"//") && bytes[..from].ends_with(b":");
            let is_path = || bytes[at] == b'/' || found.iter().any(|byte| matches!(byte, b'.' | b'/'));
            if !is_url && (2..1_000).contains(&found.len()) && is_path() {
                return Some(Mention { text: &text[from..end], span: from..end });
            }
        }
    });
    mentions.take(limits::MENTIONS_PER_FILE)
}

/// Whether a name is made only of characters that [`scan`] treats as part of a path.
pub fn is_plain_name(name: &str) -> bool {
    name.as_bytes().iter().all(is_path_byte)
}

/// The rest of a path that starts with a variable for the skill's own folder.
pub fn after_skill_variable(path: &str) -> Option<&str> {
    let (first, rest) = path.strip_prefix(['$', '{', '<', '%'])?.split_once('/')?;
    let name: String = first.chars().filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect();
    let is_skill_folder = ["skilldir", "skillroot", "skillpath", "skillhome", "skillfolder", "basedir"]
        .iter()
        .any(|known| name.ends_with(known));
    is_skill_folder.then_some(rest)
}

/// Whether a path holds a variable, a wildcard or a part to fill in.
pub fn has_placeholder(path: &str) -> bool {
    path.contains(['{', '}', '<', '>', '*', '$', '[', ']', '…', '|']) || path.contains("...")
}

/// Where `file` names a relative path, with the link that it is the destination of.
pub fn written_paths(file: &File) -> Vec<(Range<usize>, Option<&Link>)> {
    let text = file.text();
    let verbatim = file.markdown().links.iter().filter(|link| text[link.span.clone()] == link.destination);
    let path_of =
        |link: &Link| link.span.start..link.span.start + link.destination.find(['#', '?']).unwrap_or(link.span.len());
    let links: Vec<_> = verbatim.map(|link| (path_of(link), Some(link))).collect();
    let is_in_link = |span: &Range<usize>| {
        links
            .get(links.partition_point(|(link, _)| link.end <= span.start))
            .is_some_and(|(link, _)| link.start < span.end)
    };
    let others = scan(text, 0).map(|mention| mention.span).filter(|span| !is_in_link(span));
    // Claude Code reads the file in `@path`.
    let others = others.map(|span| (span.start + usize::from(text[span.clone()].starts_with('@'))..span.end, None));
    // Dots and slashes alone, as in `cd ../`, name no file unless they are a link.
    let is_relative = |(span, link): &(Range<usize>, Option<&Link>)| {
        let written = &text[span.clone()];
        !written.starts_with('/')
            && (written.contains(char::is_alphanumeric) || (link.is_some() && written.starts_with("..")))
    };
    links.iter().cloned().chain(others).filter(is_relative).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_in_any_context() {
        let text = "See `a/b.md`, ${DIR}/run.sh. Not https://x.org/y or the end. 참고:refs/<n>.md";
        assert_eq!(
            scan(text, 0).map(|found| found.text).collect::<Vec<_>>(),
            ["a/b.md", "${DIR}/run.sh", "refs/", ".md"]
        );
    }
}
