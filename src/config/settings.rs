//! The settings that apply to one path, with every default filled in.

use std::collections::{BTreeMap, BTreeSet};

use super::options::{LimitOptions, PolicyOptions};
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
    pub policy: PolicyOptions,
    pub severity: BTreeMap<String, Severity>,
    only_selected: bool,
    enabled: BTreeMap<String, bool>,
    ignored_by_name: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub body_lines: usize,
    pub body_tokens: usize,
    pub metadata_tokens: Option<usize>,
    pub reference_lines: usize,
    pub context_window: Option<usize>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { body_lines: 500, body_tokens: 5_000, metadata_tokens: None, reference_lines: 100, context_window: None }
    }
}

impl Limits {
    pub(super) fn apply(&mut self, options: LimitOptions) {
        self.body_lines = options.body_lines.unwrap_or(self.body_lines);
        self.body_tokens = options.body_tokens.unwrap_or(self.body_tokens);
        self.metadata_tokens = options.metadata_tokens.or(self.metadata_tokens);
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
        self.enabled.get(rule) == Some(&false) && self.ignored_by_name.contains(rule)
    }

    /// A rule's own name wins over its group, and a group over `all`.
    pub(super) fn choose_rules(
        &mut self,
        rules: &RuleNames,
        select: &[String],
        extend_select: &[String],
        ignore: &[String],
    ) {
        if !select.is_empty() {
            self.only_selected = true;
            self.enabled.clear();
        }
        let chosen = select.iter().chain(extend_select).map(|it| (it, true)).chain(ignore.iter().map(|it| (it, false)));
        let mut chosen: Vec<_> = chosen.map(|(word, is_on)| (rules.meant_by(word), is_on)).collect();
        chosen.sort_by_key(|(names, _)| std::cmp::Reverse(names.len()));
        for (names, is_on) in chosen {
            self.enabled.extend(names.into_iter().map(|name| (name.to_owned(), is_on)));
        }
        self.ignored_by_name.extend(ignore.iter().cloned());
    }

    pub(super) fn apply(&mut self, rules: &RuleNames, flags: &Flags) {
        self.targets = flags.targets.or(self.targets);
        self.tokenizer = flags.tokenizer.or(self.tokenizer);
        self.limits.context_window = flags.context_window.or(self.limits.context_window);
        self.choose_rules(rules, &flags.select, &flags.extend_select, &flags.ignore);
    }
}

/// The rules that a config may name, by group.
#[derive(Clone, Debug)]
pub struct RuleNames(pub Vec<(String, Vec<&'static str>)>);

impl RuleNames {
    pub(super) fn all(&self) -> Vec<&'static str> {
        self.meant_by("all")
    }

    /// `word` is a rule, a group or `all`.
    pub(super) fn meant_by(&self, word: &str) -> Vec<&'static str> {
        let meant = self
            .0
            .iter()
            .flat_map(|(group, rules)| rules.iter().filter(move |rule| ["all", group, rule].contains(&word)));
        meant.copied().collect()
    }
}
