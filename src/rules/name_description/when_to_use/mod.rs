//! Classifies whether a description says when to use the skill.
//!
//! The cues (phrases that introduce a trigger) are in `cues/`, one file per language.
//! `CONTRIBUTING.md` gives the notation.

mod cue_set;
mod empty;
mod language;
mod pattern;
#[cfg(test)]
mod tests;
mod text;

pub use language::main_language;

use language::{ENGLISH, LanguageCounts};
use text::Text;

/// Whether a description says when to use its skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger<'a> {
    /// It names a situation, a request, a trigger phrase or a condition.
    Stated,
    /// It only says what the skill is or does, or when not to use it.
    Missing,
    /// Its only trigger is this text, which names no situation: "Use when needed".
    Empty(&'a str),
    /// No cue was found, but it is written, at least partly, in a language without cues.
    UnsupportedLanguage,
}

/// Classifies one description, in time linear in its length.
pub fn classify(description: &str) -> Trigger<'_> {
    let empty_triggers = empty::find(description);
    let Some(first) = empty_triggers.first() else { return match_cues(description) };
    let mut rest = String::with_capacity(description.len());
    let mut start = 0;
    for range in &empty_triggers {
        rest.push_str(&description[start..range.start]);
        start = range.end;
    }
    rest.push_str(&description[start..]);
    match match_cues(&rest) {
        Trigger::Missing => Trigger::Empty(&description[first.clone()]),
        other => other,
    }
}

fn match_cues(description: &str) -> Trigger<'static> {
    let text = Text::new(description);
    // English cues occur in descriptions of every language, and most calls end here.
    if ENGLISH.states_trigger(&text) {
        return Trigger::Stated;
    }
    let counts = LanguageCounts::new(&text);
    if counts.is_mostly_unsupported() {
        Trigger::UnsupportedLanguage
    } else if counts.languages_besides_english().any(|language| language.states_trigger(&text)) {
        Trigger::Stated
    } else if counts.is_partly_unsupported() {
        Trigger::UnsupportedLanguage
    } else {
        Trigger::Missing
    }
}
