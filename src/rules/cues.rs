//! The words of `cues.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::text::words;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cue {
    Example,
    MaybeExample,
    BadExample,
    Output,
    Optional,
    Project,
    Clone,
    Price,
    Skill,
}

impl Cue {
    #[expect(clippy::expect_used, reason = "the file is constant and tested")]
    pub fn is_in(self, text: &str) -> bool {
        static CUES: LazyLock<BTreeMap<Cue, Vec<String>>> =
            LazyLock::new(|| toml::from_str(include_str!("cues.toml")).expect("the cues are valid"));
        let text = text.to_lowercase();
        let is_word = |cue: &str| text.split(|c: char| !c.is_alphanumeric()).any(|word| word == cue);
        CUES[&self].iter().any(|cue| cue.strip_suffix(' ').map_or_else(|| words::starts_a_word(cue, &text), is_word))
    }
}
