//! What the commands that count tokens share: their flags, and one tokenizer for a whole run.

use std::num::NonZeroUsize;

use anyhow::Result;

use super::{input, print};
use crate::config::Flags;
use crate::discover::Found;
use crate::paths;
use crate::skill::Skill;
use crate::text::safe::safe;
use crate::tokens::Tokenizer;

#[derive(clap::Args)]
pub struct Counting {
    /// The vocabulary that tokens are counted in [default: claude-4.7]
    #[arg(long, value_enum)]
    tokenizer: Option<Tokenizer>,
    /// The context window that listing budgets are a share of [default: each host's usual one]
    #[arg(long, value_name = "TOKENS")]
    context_window: Option<NonZeroUsize>,
}

impl Counting {
    pub fn flags(&self) -> Flags {
        let context_window = self.context_window.map(NonZeroUsize::get);
        Flags { tokenizer: self.tokenizer, context_window, ..Flags::default() }
    }
}

/// Counts add up only in one vocabulary, so the first skill's holds for all.
pub fn tokenizer(found: &Found) -> Tokenizer {
    let mut configured = found.roots.iter().map(|root| root.settings().tokenizer);
    let first = configured.next().unwrap_or_default();
    if configured.any(|other| other != first) {
        print::note(&safe!("The configs name different tokenizers; all is counted in {}.", first.name()));
    }
    first
}

/// What `job` makes of each skill, and a failure for each skill or folder that the result lacks.
pub fn inspect_each<T: Send>(found: &Found, job: impl Fn(&Skill) -> Result<T> + Sync) -> (Vec<T>, Vec<String>) {
    let (results, mut failures) = input::each_skill(&found.roots, job);
    let results =
        results.into_iter().filter_map(|result| result.map_err(|error| failures.push(format!("{error:#}"))).ok());
    let results = results.collect();
    failures.extend(
        found.unreadable.iter().map(|(path, cause, _)| format!("cannot read {}: {cause}", paths::display(path))),
    );
    (results, failures)
}
