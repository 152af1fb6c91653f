//! Claude Code's budget for the user's model and settings.

use super::overrides;
use super::settings::Settings;
use crate::hosts::claude_code::listing::{self, BUDGET};
use crate::installed::budget::Usage;
use crate::installed::skill::{Cause, InstalledSkill, Problem, Status};
use crate::text::words::number;

const BUDGET_VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
/// This skill stays when the bundled skills are turned off.
const ALWAYS_BUNDLED: &str = "plugin-authoring";

pub struct Limit {
    pub max_description_len: usize,
    budget: usize,
    /// The setting that changes `budget`.
    setting: &'static str,
    bundled: Vec<(&'static str, usize)>,
}

impl Limit {
    pub fn new(settings: &Settings) -> Self {
        let fixed =
            settings.variable(BUDGET_VARIABLE).and_then(|text| text.trim().parse().ok()).filter(|size| *size > 0);
        let setting = if fixed.is_some() { BUDGET_VARIABLE } else { "`skillListingBudgetFraction` in settings.json" };
        Self {
            max_description_len: settings.max_description_len(),
            budget: fixed.unwrap_or_else(|| share_of_window(settings)),
            setting,
            bundled: bundled(settings),
        }
    }

    /// Every name stays. In the order of the listing, each skill gets its description if that still fits.
    pub fn apply(&self, mut offered: Vec<&mut InstalledSkill>) -> Usage {
        let name_size = |skill: &InstalledSkill| (BUDGET.line_size)(&skill.entry.line_without_description());
        for skill in &mut offered {
            let is_whole = skill.status == Status::Listed;
            skill.size = if is_whole { (BUDGET.line_size)(&skill.entry.line()) } else { name_size(skill) };
        }
        let is_replaced = |name: &str| offered.iter().any(|skill| skill.name() == name);
        let bundled: usize = self.bundled.iter().filter(|(name, _)| !is_replaced(name)).map(|(_, size)| size).sum();
        let used = bundled + offered.iter().map(|skill| skill.size).sum::<usize>();
        let mut left =
            self.budget.saturating_sub(bundled + offered.iter().map(|skill| name_size(skill)).sum::<usize>());
        for skill in offered {
            match left.checked_sub(skill.size.saturating_sub(name_size(skill))) {
                Some(rest) => left = rest,
                None => skill.report(Status::NameOnly, self.problem(used)),
            }
        }
        Usage { used, budget: Some(self.budget), bundled, unit: BUDGET.unit }
    }

    fn problem(&self, used: usize) -> Problem {
        let over = number(used.saturating_sub(self.budget));
        let reason = format!("the listing is {over} characters over the budget, so the description is left out");
        let help = format!(
            "turn off skills or plugins that you do not use, shorten descriptions, or raise {}. \
             Skills that you use often get their descriptions first",
            self.setting
        );
        Problem::new(Cause::OverBudget, reason, help)
    }
}

fn share_of_window(settings: &Settings) -> usize {
    let chosen = settings.variable("ANTHROPIC_MODEL").filter(|model| !model.is_empty());
    let model = chosen.as_deref().or(settings.value("model").as_str()).unwrap_or_default();
    let window = listing::window_size(model, !settings.is_variable_on("CLAUDE_CODE_DISABLE_1M_CONTEXT"));
    match settings.value("skillListingBudgetFraction").as_f64() {
        Some(fraction) => (window as f64 * fraction) as usize,
        None => window * BUDGET.percent / 100,
    }
}

fn bundled(settings: &Settings) -> Vec<(&'static str, usize)> {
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
