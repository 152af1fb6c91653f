//! The anchors of a document, which a link's fragment can name.

use foldhash::{HashMap, HashSet};
use memchr::memmem;
use unicode_normalization::UnicodeNormalization;

use super::markdown::Markdown;

pub struct Anchors(HashSet<String>);

impl Anchors {
    /// As [`Anchors::from_markdown`], for a text that is not parsed yet.
    pub fn new(text: &str) -> Self {
        Self::from_markdown(text, &Markdown::parse(text))
    }

    /// Matching is loose: renderers differ in how they turn a heading into an anchor, and a model needs no exact
    /// match.
    pub fn from_markdown(text: &str, markdown: &Markdown) -> Self {
        const MAX_ATTRIBUTE_LEN: usize = 200;
        let mut anchors = Self(HashSet::default());
        for heading in &markdown.headings {
            let written = &text[heading.span.clone()];
            anchors.add_heading(written);
            // The author of an underlined heading may have meant only its last line.
            if let Some(last_line) = written.trim_end().lines().nth_back(1) {
                anchors.add_heading(last_line);
            }
        }
        for line in markdown.loose_text.iter().flat_map(|span| text[span.clone()].split(['\n', '\r'])) {
            if line.trim_start_matches([' ', '>', '\t']).starts_with('#') {
                anchors.add_heading(line);
            }
        }
        let occurrences = |name: &'static str| memmem::find_iter(text.as_bytes(), name).map(move |at| (at, name));
        for (at, attribute) in ["id=", "name="].into_iter().flat_map(occurrences) {
            let rest = &text[at + attribute.len()..text.floor_char_boundary(at + MAX_ATTRIBUTE_LEN)];
            let value = rest.trim_start_matches(['"', '\'']).split(['"', '\'', '>', '=', '\n']).next();
            anchors.0.extend(value.map(letters));
        }
        anchors
    }

    /// Adds the heading's title with and without its HTML tags, and its explicit `{#id}`.
    fn add_heading(&mut self, written: &str) {
        if !written.contains([']', '{', '<']) {
            self.0.insert(letters(written));
            return;
        }
        let without_urls = without(written, "](", ')');
        let (title, id) = without_urls.split_once("{#").unwrap_or((&without_urls, ""));
        self.0.extend([title, id, &without(title, "<", '>')].map(letters));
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

/// The anchor that GitHub gives each of a document's headings, by where the heading starts.
pub fn on_github<'a>(headings: impl Iterator<Item = &'a (usize, String)>) -> Vec<(usize, String)> {
    let mut seen: HashMap<String, usize> = HashMap::default();
    let anchor = |(start, title): &(usize, String)| {
        let kept = title.trim().chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        let anchor = kept.collect::<String>().to_lowercase().replace(' ', "-");
        let repeats = *seen.entry(anchor.clone()).and_modify(|count| *count += 1).or_default();
        (*start, if repeats == 0 { anchor } else { format!("{anchor}-{repeats}") })
    };
    headings.map(anchor).collect()
}

/// `text` without each part from `opener` to `closer`.
fn without(text: &str, opener: &str, closer: char) -> String {
    let mut parts = text.split(opener);
    parts.next().into_iter().chain(parts.map(|part| part.split_once(closer).map_or(part, |(_, rest)| rest))).collect()
}

/// The letters and digits of `text`, in lower case.
fn letters(text: &str) -> String {
    if text.is_ascii() && !text.contains('&') {
        return text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    }
    text.replace("&amp;", "").nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
