//! What the commands that count tokens share: their flags, and one tokenizer for a whole run.

use std::num::NonZeroUsize;

use super::print;
use crate::config::Flags;
use crate::discover::{Found, Root};
use crate::text::safe::safe;
use crate::tokens::Tokenizer;

#[derive(clap::Args)]
pub struct TokenArgs {
    /// The tokenizer to count with [default: that of the skill's host]
    #[arg(long, value_enum)]
    tokenizer: Option<Tokenizer>,
    /// The size of the context window, which sets the budget for the list of skills [default: each host's usual size]
    #[arg(long, value_name = "TOKENS")]
    context_window: Option<NonZeroUsize>,
}

impl TokenArgs {
    pub fn flags(&self) -> Flags {
        let context_window = self.context_window.map(NonZeroUsize::get);
        Flags { tokenizer: self.tokenizer, context_window, ..Flags::default() }
    }
}

/// Counts from different tokenizers cannot be added, so all skills use the first skill's tokenizer.
pub fn tokenizer(found: &Found) -> Tokenizer {
    let mut configured = found.roots.iter().map(Root::tokenizer);
    let first = configured.next().unwrap_or_default();
    if configured.any(|other| other != first) {
        print::note(&safe!(
            "The skills' hosts or configs have different tokenizers; everything is counted with {}.",
            first.name()
        ));
    }
    first
}
