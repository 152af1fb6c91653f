//! Decides whether a finding is reported, and with what severity.

use super::diagnostic::ReportedFinding;
use crate::config::Settings;
use crate::hosts::effect::OK;
use crate::hosts::{Outcome, Severity, Target, Targets};
use crate::package::discover::Root;
use crate::rules::{Finding, Rule};

#[derive(Clone, Copy)]
pub enum Policy {
    Lint(Targets),
    /// The check before a bundle ships. It is harder to silence: a rule that was turned off to quiet `lint` for one
    /// host must not let through an archive that another host refuses.
    Bundle(Target),
    /// For a stranger's files, where no setting or comment counts.
    Audit,
}

/// What the user has said about the file that a finding is in.
pub struct UserChoices<'a> {
    pub settings: &'a Settings,
    pub is_excluded: bool,
    pub is_suppressed: bool,
}

impl<'a> UserChoices<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, is_excluded: false, is_suppressed: false }
    }
}

impl Policy {
    pub fn for_skill(root: &Root) -> Self {
        root.packed.as_ref().map_or_else(|| Self::Lint(root.targets()), |packed| Self::Bundle(packed.target))
    }

    /// `None` if the finding is not reported.
    pub fn apply(self, rule: &'static Rule, finding: Finding, user: &UserChoices) -> Option<ReportedFinding> {
        match self {
            Self::Lint(_) if user.is_excluded || user.is_suppressed => None,
            Self::Lint(targets) => for_lint(rule, finding, targets, user.settings),
            Self::Audit => unconfigured(rule, finding, Targets::default()),
            Self::Bundle(target) if cannot_be_silenced(rule, &finding, target) => {
                unconfigured(rule, finding, target.into())
            }
            Self::Bundle(target) => {
                let finding = if finding.breaks_bundle { finding.at_least(Severity::Error) } else { finding };
                let reported = configured(rule, finding, target.into(), user.settings)?;
                let is_off = match reported.severity {
                    // Only a setting that names the rule lets an error pass. An excluded file ships like any other.
                    Severity::Error => user.settings.ignores(rule.name),
                    Severity::Warning => !user.settings.runs(rule.name, rule.is_default) || user.is_excluded,
                };
                if is_off || user.is_suppressed { None } else { Some(reported) }
            }
        }
    }
}

/// `None` if the rule is off, or if the finding does not concern these targets.
fn for_lint(
    rule: &'static Rule,
    mut finding: Finding,
    targets: Targets,
    settings: &Settings,
) -> Option<ReportedFinding> {
    if !settings.runs(rule.name, rule.is_default) {
        return None;
    }
    // Where nobody chose it, `spec` stands for no host in particular. So it needs a real host to make an error.
    if settings.targets.is_none() && finding.needs_chosen_target {
        finding.effects.set(Target::Spec, OK);
        finding.effects.set(Target::NpxSkills, OK);
    } else if settings.targets.is_none() && !finding.effects.breaks_a_real_host() {
        finding.effects.downgrade(Target::Spec);
    }
    configured(rule, finding, targets, settings)
}

fn configured(rule: &'static Rule, finding: Finding, targets: Targets, settings: &Settings) -> Option<ReportedFinding> {
    let reported = unconfigured(rule, finding, targets)?;
    Some(ReportedFinding {
        severity: settings.severity.get(rule.name).copied().unwrap_or(reported.severity),
        ..reported
    })
}

fn unconfigured(rule: &'static Rule, finding: Finding, targets: Targets) -> Option<ReportedFinding> {
    let (severity, hosts) = finding.severity_and_hosts(targets)?;
    Some(ReportedFinding { rule, finding, severity, hosts })
}

fn cannot_be_silenced(rule: &Rule, finding: &Finding, target: Target) -> bool {
    // A host may raise an upload limit, so the user can turn these rules off.
    finding.is_unchecked || (finding.effects.on(target).outcome == Outcome::Rejected && !rule.is_upload_limit)
}
