//! Token counts, computed offline. The Claude counts are estimates: see `docs/context-cost.md`.

mod characters;
mod claude;
mod memo;
mod normalize;
mod openai;
mod scan;

/// o200k takes a fifth of a second to load, and is four times the size of Claude's vocabulary. It needs fewer tokens, except
/// for what Claude's clean-up removes, and for long runs of blank lines, which the share of the length covers.
fn fits_a_smaller_vocabulary(text: &str, limit: usize) -> bool {
    /// For a single word, either vocabulary may be the better one.
    const MARGIN: usize = 200;
    let Some(limit) = limit.checked_sub(text.len() / 16 + MARGIN) else { return false };
    normalize::normalize(text, false) == text && Tokenizer::Claude47.count_if_over(text, limit).is_none()
}

#[cfg(test)]
mod tests;
mod trie;
mod window;

#[cfg(fuzzing)]
pub use claude::assert_windows_agree;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The vocabulary that tokens are counted in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
pub enum Tokenizer {
    /// An estimate for Claude Opus 4.7 and later
    #[default]
    #[value(name = "claude-4.7")]
    #[serde(rename = "claude-4.7")]
    Claude47,
    /// An estimate for Claude 3 to 4.6
    #[value(name = "claude-3")]
    #[serde(rename = "claude-3")]
    Claude3,
    /// OpenAI's o200k_base
    #[value(name = "o200k")]
    #[serde(rename = "o200k")]
    O200k,
    /// OpenAI's cl100k_base
    #[value(name = "cl100k")]
    #[serde(rename = "cl100k")]
    Cl100k,
}

impl Tokenizer {
    /// The name used on the command line and in configuration.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude47 => "claude-4.7",
            Self::Claude3 => "claude-3",
            Self::O200k => "o200k",
            Self::Cl100k => "cl100k",
        }
    }

    /// The tokens in `text`, without those that an API adds around a message.
    pub fn count(self, text: &str) -> usize {
        match self {
            Self::Claude47 => claude::CLAUDE_4_7.count(text),
            Self::Claude3 => claude::CLAUDE_3.count(text),
            Self::O200k => openai::count(openai::O200K.get(), text),
            Self::Cl100k => openai::count(openai::CL100K.get(), text),
        }
    }

    /// The count, if it is over `limit`. Text that is too short to reach the limit is not counted.
    pub fn count_if_over(self, text: &str, limit: usize) -> Option<usize> {
        let surely_fits = match self {
            Self::Claude47 => claude::CLAUDE_4_7.surely_fits(text, limit),
            Self::Claude3 => claude::CLAUDE_3.surely_fits(text, limit),
            // Every token holds at least one byte.
            Self::Cl100k => text.len() <= limit,
            Self::O200k => text.len() <= limit || fits_a_smaller_vocabulary(text, limit),
        };
        if surely_fits {
            return None;
        }
        let count = self.count(text);
        (count > limit).then_some(count)
    }
}
