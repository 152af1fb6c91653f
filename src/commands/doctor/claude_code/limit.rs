//! Claude Code's listing limit for the user's model and settings.

use super::overrides;
use super::settings::ClaudeSettings;
use crate::commands::doctor::limit::UserLimit;
use crate::hosts::budget::ListingLimit;
use crate::hosts::claude_code::listing::{self, BUDGET};

const BUDGET_VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
/// This skill stays when the bundled skills are turned off.
const ALWAYS_BUNDLED: &str = "plugin-authoring";

pub fn from_settings(settings: &ClaudeSettings) -> UserLimit {
    let fixed = settings.variable(BUDGET_VARIABLE).and_then(|text| text.trim().parse().ok()).filter(|size| *size > 0);
    let setting = if fixed.is_some() { BUDGET_VARIABLE } else { "`skillListingBudgetFraction` in settings.json" };
    let size = fixed.unwrap_or_else(|| share_of_window(settings));
    UserLimit {
        budget: &BUDGET,
        limit: ListingLimit { size, bundled: bundled(settings), reserved: 0 },
        max_description_len: settings.max_description_len(),
        omits_descriptions: false,
        help: format!(
            "turn off skills or plugins that you do not use, shorten descriptions, or raise {setting}. \
             Skills that you use often get their descriptions first"
        ),
    }
}

fn share_of_window(settings: &ClaudeSettings) -> usize {
    let chosen = settings.variable("ANTHROPIC_MODEL").filter(|model| !model.is_empty());
    let model = chosen.as_deref().or(settings.value("model").as_str()).unwrap_or_default();
    let window = listing::window_size(model, !settings.is_variable_on("CLAUDE_CODE_DISABLE_1M_CONTEXT"));
    match settings.value("skillListingBudgetFraction").as_f64() {
        Some(fraction) => (window as f64 * fraction) as usize,
        None => window * BUDGET.percent / 100,
    }
}

fn bundled(settings: &ClaudeSettings) -> Vec<(&'static str, usize)> {
    if overrides::no_listing(settings).is_some() {
        return Vec::new();
    }
    let is_off =
        settings.value("disableBundledSkills") == true || settings.is_variable_on("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS");
    let mut bundled = Vec::new();
    for &(name, size) in BUDGET.bundled.iter().filter(|(name, _)| !is_off || *name == ALWAYS_BUNDLED) {
        let name_size = "- \n".len() + name.len();
        match settings.get(&["skillOverrides", name]).and_then(|(value, _)| value.as_str()) {
            Some("off" | "user-invocable-only") => {}
            Some("name-only") => bundled.push((name, name_size)),
            _ => bundled.push((name, size.min(settings.max_description_len().saturating_add(name_size + ": ".len())))),
        }
    }
    bundled
}
