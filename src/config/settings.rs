//! The settings that apply to one path, with every default filled in.

use std::collections::BTreeMap;

use super::options::LimitOptions;
use super::patterns::ExcludeFlag;
use crate::hosts::{Severity, Targets};
use crate::tokens::Tokenizer;

/// What the command line says; it wins over any file.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub exclude: ExcludeFlag,
    pub targets: Option<Targets>,
    pub select: Vec<String>,
    pub extend_select: Vec<String>,
    pub ignore: Vec<String>,
    pub tokenizer: Option<Tokenizer>,
    pub context_window: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// `None` leaves the choice to the skill's install location.
    pub targets: Option<Targets>,
    /// `None` leaves the choice to the skill's targets.
    pub tokenizer: Option<Tokenizer>,
    pub limits: Limits,
    pub severity: BTreeMap<String, Severity>,
    only_selected: bool,
    enabled: BTreeMap<String, bool>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub body_lines: usize,
    pub body_tokens: usize,
    pub reference_lines: usize,
    pub context_window: Option<usize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { body_lines: 500, body_tokens: 5_000, reference_lines: 100, context_window: None }
    }
}

impl Limits {
    pub(super) fn apply(&mut self, options: LimitOptions) {
        self.body_lines = options.body_lines.unwrap_or(self.body_lines);
        self.body_tokens = options.body_tokens.unwrap_or(self.body_tokens);
        self.reference_lines = options.reference_lines.unwrap_or(self.reference_lines);
        self.context_window = options.context_window.or(self.context_window);
    }
}

impl Settings {
    pub fn runs(&self, rule: &str, on_by_default: bool) -> bool {
        self.enabled.get(rule).copied().unwrap_or(on_by_default && !self.only_selected)
    }

    /// Whether the rule is turned off by its name, and not merely left out of a selection.
    pub fn ignores(&self, rule: &str) -> bool {
        self.enabled.get(rule) == Some(&false)
    }

    pub(super) fn choose_rules(&mut self, select: &[String], extend_select: &[String], ignore: &[String]) {
        if !select.is_empty() {
            self.only_selected = true;
            self.enabled.clear();
        }
        self.enabled.extend(select.iter().chain(extend_select).map(|rule| (rule.clone(), true)));
        self.enabled.extend(ignore.iter().map(|rule| (rule.clone(), false)));
    }

    pub(super) fn apply(&mut self, flags: &Flags) {
        self.targets = flags.targets.or(self.targets);
        self.tokenizer = flags.tokenizer.or(self.tokenizer);
        self.limits.context_window = flags.context_window.or(self.limits.context_window);
        self.choose_rules(&flags.select, &flags.extend_select, &flags.ignore);
    }
}
