//! The places in a document that a link's fragment can name.

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use crate::text::lines;
use crate::text::scan::Block;

pub struct Anchors(HashSet<String>);

impl Anchors {
    /// Generous, as renderers differ in how they make a heading an anchor, and a model needs no exact match.
    pub fn new(text: &str) -> Self {
        let mut anchors = Self(HashSet::default());
        // To Markdown, a carriage return alone ends a line too.
        let unified = memchr::memchr(b'\r', text.as_bytes()).map(|_| text.replace("\r\n", "\n").replace('\r', "\n"));
        anchors.add_headings(unified.as_deref().unwrap_or(text));
        for attribute in ["id=", "name="] {
            for at in memchr::memmem::find_iter(text.as_bytes(), attribute) {
                let rest = &text[at + attribute.len()..text.floor_char_boundary(at + 200)];
                anchors
                    .0
                    .extend(rest.trim_start_matches(['"', '\'']).split(['"', '\'', '>', '\n']).next().map(letters));
            }
        }
        anchors
    }

    fn add_headings(&mut self, text: &str) {
        let may_be_mark =
            |[byte, next, _]: [Block; 3]| byte.is(b'#') | ((byte.is(b'=') | byte.is(b'-')) & byte.equals(next));
        for (line, _) in lines::holding(text, 0, may_be_mark) {
            let bare = text[line.clone()].trim_start_matches([' ', '>', '\t']);
            if bare.starts_with('#') && !bare.bytes().any(|byte| b"]{<".contains(&byte)) {
                self.0.insert(letters(bare));
            } else if bare.starts_with('#') {
                let without_addresses = without(bare, "](", ')');
                let (title, id) = without_addresses.split_once("{#").unwrap_or((&without_addresses, ""));
                let untagged: String =
                    title.split('<').map(|part| part.split_once('>').map_or(part, |(_, rest)| rest)).collect();
                self.0.extend([title, id, &untagged].map(letters));
            } else if line.start > 0 && (bare.starts_with("===") || bare.starts_with("---")) {
                self.0.insert(letters(&text[lines::around(text, line.start - 1)]));
            }
        }
    }

    pub fn contains(&self, fragment: &str) -> bool {
        let unnumbered =
            fragment.rsplit_once('-').filter(|(_, number)| number.parse::<u8>().is_ok()).map(|(start, _)| start);
        let is_line = fragment.strip_prefix('L').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let forms = [Some(fragment), unnumbered, fragment.strip_prefix("user-content-")];
        is_line
            || fragment == "top"
            || forms.into_iter().flatten().map(letters).any(|form| form.is_empty() || self.0.contains(&form))
    }
}

/// `text` less each part from `opener` to `closer`.
fn without(text: &str, opener: &str, closer: char) -> String {
    let mut parts = text.split(opener);
    parts.next().into_iter().chain(parts.map(|part| part.split_once(closer).map_or(part, |(_, rest)| rest))).collect()
}

fn letters(text: &str) -> String {
    let mut letters = String::with_capacity(text.len());
    if text.is_ascii() && !text.contains('&') {
        letters
            .extend(text.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| char::from(byte.to_ascii_lowercase())));
    } else {
        let decoded = text.replace("&amp;", "");
        letters.extend(decoded.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase));
    }
    letters
}
