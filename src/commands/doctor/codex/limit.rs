//! Codex's listing limit for the user's config.

use std::path::{Path, PathBuf};

use super::config::CodexConfig;
use crate::commands::doctor::limit::UserLimit;
use crate::hosts::budget::ListingLimit;
use crate::hosts::codex::listing::{BUDGET, BYTES_PER_TOKEN};

const MAX_CONFIGURED_TOKENS: usize = 10_000;
/// The table of skills folders above the listing counts for the budget only beyond this size.
const FREE_TABLE_BYTES: usize = 142;
const HELP: &str = "turn off skills or plugins that you do not use, or raise `max_context_tokens` under `[skills]`";

/// `roots` are the folders that have listed skills.
pub fn from_config(config: &CodexConfig, home: &Path, mut roots: Vec<PathBuf>) -> UserLimit {
    let window = config.number(&["model_context_window"]).unwrap_or(BUDGET.default_window);
    let configured = config.number(&["skills", "max_context_tokens"]).map(|max| max.min(MAX_CONFIGURED_TOKENS));
    let tokens = configured.unwrap_or(window.saturating_mul(BUDGET.percent) / 100);
    let is_on = |keys: &[&str]| config.file_that_turns_off(keys).is_none();
    let has_bundled = is_on(&["skills", "bundled", "enabled"]) && is_on(&["skills", "include_instructions"]);
    if has_bundled {
        roots.push(home.join("skills/.system"));
    }
    let rows = roots.iter().enumerate().map(|(index, root)| format!("- `r{index}` = `{}`\n", root.display()).len());
    let reserved = rows.sum::<usize>().saturating_sub(FREE_TABLE_BYTES).next_multiple_of(BYTES_PER_TOKEN);
    let omits_descriptions = config.omits_descriptions();
    // A size of 0 leaves only the name.
    let sizes = BUDGET.bundled.iter().map(|&(name, size)| (name, if omits_descriptions { 0 } else { size }));
    let bundled = if has_bundled { sizes.collect() } else { Vec::new() };
    let limit = ListingLimit { size: tokens.saturating_mul(BYTES_PER_TOKEN), bundled, reserved };
    UserLimit { budget: &BUDGET, limit, max_description_len: usize::MAX, omits_descriptions, help: HELP.to_owned() }
}
