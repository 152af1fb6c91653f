//! Whether edits to the frontmatter keep every key, list and value that the author typed.

use super::Safety;
use crate::frontmatter::yaml::{MapEntry, Node, Style, Value};
use crate::frontmatter::{self, Frontmatter, cut_by_comment};
use crate::hosts::keys;
use crate::package::skill::Skill;
use crate::text::edit::{self, Edit};
use crate::text::lines;

pub fn safety(skill: &Skill, edits: &[Edit]) -> Safety {
    let (old, text) = (&skill.frontmatter, skill.text());
    // A closed block parses the same without its body, which may be long.
    let is_closed = old.block.as_ref().is_some_and(|block| block.closing.is_some());
    let last_edit = edits.iter().map(|edit| edit.span.end).max().unwrap_or(0);
    let end = if is_closed { old.body_start().max(last_edit) } else { text.len() };
    let new_text = edit::apply(&text[..end], edits);
    let new = Frontmatter::parse(&new_text);
    let comparison = Comparison { old_text: text, new_text: &new_text, old, new: &new };
    let of_edits = edits.iter().map(|edit| comparison.keys(edit).max(comparison.comments(edit)));
    of_edits.fold(comparison.entries(&old.entries, &new.entries), Ord::max)
}

struct Comparison<'a> {
    old_text: &'a str,
    new_text: &'a str,
    old: &'a Frontmatter,
    new: &'a Frontmatter,
}

impl Comparison<'_> {
    /// A line that was typed as a key must not become a part of the value above it.
    fn keys(&self, edit: &Edit) -> Safety {
        let is_key = |name: &str| {
            let has = |entries: &[MapEntry]| MapEntry::find(entries, name).is_some();
            has(&self.new.entries)
                || self.new.entries.iter().any(|entry| entry.value.any(&mut |node| has(node.entries())))
        };
        let later_lines = self.old_text[edit.span.clone()].lines().skip(1);
        let of_lines = later_lines.map(|line| match (keys::starting(line), frontmatter::key_of(line.trim_start())) {
            (Some(key), _) if !is_key(key) => Safety::Harmful,
            (_, Some((key, true))) if key.starts_with(|c: char| c.is_ascii_lowercase()) && !is_key(key) => {
                Safety::Guess
            }
            _ => Safety::Certain,
        });
        of_lines.max().unwrap_or(Safety::Certain)
    }

    /// In a value that is not valid YAML, nobody can tell whether ` # ` starts a comment. Two spaces before it do.
    fn comments(&self, edit: &Edit) -> Safety {
        let typed = &self.old_text[edit.span.clone()];
        let adds_quotes = typed.trim() != edit.text.trim() && edit.text.ends_with(['"', '\'']);
        let is_repair = self.old.syntax_errors.iter().any(|error| error.repair.as_ref() == Some(edit));
        let rest = lines::context(self.old_text, &edit.span).1;
        match rest.trim_start().strip_prefix('#') {
            _ if !adds_quotes || !is_repair => Safety::Certain,
            Some(comment) if !comment.contains("skillcheck:") && !rest.starts_with("  ") => Safety::Harmful,
            _ if typed.contains(" # ") => Safety::Guess,
            _ => Safety::Certain,
        }
    }

    fn entries(&self, old: &[MapEntry], new: &[MapEntry]) -> Safety {
        // Of a repeated key, the last value counts.
        let mut seen = foldhash::HashSet::default();
        let new: foldhash::HashMap<&str, &MapEntry> = new.iter().map(|entry| (entry.name(), entry)).collect();
        let of_entries = old
            .iter()
            .rev()
            .filter(|entry| seen.insert(entry.name()))
            .map(|entry| new.get(entry.name()).map_or(Safety::Harmful, |new| self.entry(entry, &new.value)));
        of_entries.max().unwrap_or(Safety::Certain)
    }

    fn entry(&self, old: &MapEntry, new: &Node) -> Safety {
        let (key, typed) = (old.name(), &self.old_text[old.value.span.clone()]);
        if typed == &self.new_text[new.span.clone()] && !typed.is_empty() {
            return Safety::Certain;
        }
        let expects = |shape| keys::find(key).is_some_and(|key| key.shape == shape);
        let is_uncut =
            cut_by_comment(self.old_text, old).is_some_and(|(whole, _)| new.text() == Some(&self.old_text[whole]));
        let is_same_flag =
            expects(keys::Shape::Boolean) && self.old.flag(key).is_some_and(|old| self.new.flag(key) == Some(old));
        match &old.value.value {
            _ if is_uncut || is_same_flag => Safety::Certain,
            // The brackets of a hint are for the user to read.
            Value::List(_) | Value::Map(_) if key == "argument-hint" && new.text() == Some(typed) => Safety::Certain,
            Value::List(_) | Value::Map(_) if expects(keys::Shape::Text) && new.text() == Some(typed) => Safety::Guess,
            Value::Scalar(_) if is_collection(typed) && !frontmatter::is_prose_key(key) && new.text().is_some() => {
                Safety::Harmful
            }
            _ => self.value(&old.value, new),
        }
    }

    fn value(&self, old: &Node, new: &Node) -> Safety {
        let typed = &self.old_text[old.span.clone()];
        match (&old.value, &new.value) {
            (Value::Map(old), Value::Map(new)) => self.entries(old, new),
            (Value::List(old), Value::List(new)) if old.len() == new.len() => {
                old.iter().zip(new).map(|(old, new)| self.value(old, new)).max().unwrap_or(Safety::Certain)
            }
            (Value::Scalar(meant), Value::Scalar(read)) if meant == read => {
                if old.style == Style::AsTyped && new.style == Style::Quoted {
                    escapes(typed, read)
                } else {
                    Safety::Certain
                }
            }
            (Value::Unreadable, _) | (_, Value::Unreadable)
                if content(typed).eq(content(&self.new_text[new.span.clone()])) =>
            {
                Safety::Certain
            }
            _ => Safety::Harmful,
        }
    }
}

/// Whether text was typed as one list or map, even if YAML cannot read it.
fn is_collection(typed: &str) -> bool {
    let is_list = typed.starts_with('[') && typed.ends_with(']') && !typed.contains("] [");
    is_list || (typed.starts_with('{') && typed.ends_with('}') && typed.contains(": "))
}

/// An escape that worked inside the typed quotes must not become text because another one did not.
fn escapes(typed: &str, read: &str) -> Safety {
    let has = |quote: char, escapes: &[&str]| {
        typed.starts_with(quote) && !read.starts_with(quote) && escapes.iter().any(|it| read.contains(it))
    };
    if has('\'', &["''"]) || has('"', &["\\\""]) {
        Safety::Harmful
    } else if has('"', &["\\n", "\\t", "\\\\"]) {
        Safety::Guess
    } else {
        Safety::Certain
    }
}

/// The characters of YAML text that quoting and indenting leave as they are.
fn content(yaml: &str) -> impl Iterator<Item = char> {
    yaml.chars().filter(|c| !c.is_whitespace() && !matches!(c, '"' | '\''))
}
