//! Judges whether a description says when to use the skill.
//!
//! The wording lives in `cues/`, one file per language. `docs/when-to-use.md` gives the notation.

mod cue_set;
mod language;
mod pattern;
#[cfg(test)]
mod tests;
mod text;

use language::{ENGLISH, Survey};
use text::Text;

/// What a description says about the occasion for using its skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// It names a situation, a request, a trigger phrase or a condition.
    Stated,
    /// It only says what the skill is or does, or when not to use it.
    Lacking,
    /// No cue was found, but it is written, at least partly, in a language without cues.
    CannotJudge,
}

/// Judges one description, in time linear in its length.
pub fn judge(description: &str) -> Trigger {
    let text = Text::new(description);
    // English cues turn up in descriptions of every language, and most calls end here.
    if ENGLISH.states_trigger(&text) {
        return Trigger::Stated;
    }
    let survey = Survey::new(&text);
    if survey.is_mostly_unsupported() {
        Trigger::CannotJudge
    } else if survey.languages_besides_english().any(|language| language.states_trigger(&text)) {
        Trigger::Stated
    } else if survey.is_partly_unsupported() {
        Trigger::CannotJudge
    } else {
        Trigger::Lacking
    }
}
