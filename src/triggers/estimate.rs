//! What a run would cost, for `--dry-run`.

use super::backend::Via;
use super::prompt;
use super::runner::{Spent, count_calls};
use super::suite::Suite;
use crate::api::Usage;
use crate::tokens::Tokenizer;

/// Counts only skillcheck's own text. A server adds some tokens for the tool, and Claude Code adds its whole prompt.
pub fn estimate(suites: &[Suite], via: Via, runs: usize) -> Spent {
    let tokenizer = match via {
        Via::Anthropic | Via::ClaudeCode => Tokenizer::Claude47,
        Via::Openai => Tokenizer::O200k,
        Via::Search => return Spent::default(),
    };
    let tool = tokenizer.count(&serde_json::to_string(&prompt::tool()).unwrap_or_default());
    let mut input_tokens = 0;
    for suite in suites {
        let shared = tool + tokenizer.count(&prompt::system(&suite.listing));
        input_tokens += suite.questions().iter().map(|query| (shared + tokenizer.count(query)) * runs).sum::<usize>();
    }
    Spent { calls: count_calls(suites, runs), tokens: Usage { input_tokens, ..Usage::default() } }
}
