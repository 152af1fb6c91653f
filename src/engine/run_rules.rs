//! Runs the rules that see one skill at a time.

use crate::hosts::{Stage, Target};
use crate::limits;
use crate::rules::{self, Check, Context, Finding, Rule};

/// What the chosen rules find, before targets, settings and suppression comments are applied.
pub fn run_rules(context: &Context, is_chosen: impl Fn(&Rule) -> bool) -> Vec<(&'static Rule, Finding)> {
    let mut findings = Vec::new();
    for rule in rules::all().filter(|rule| is_chosen(rule) || rule.is_about_loading) {
        let Check::Skill(check) = rule.check else { continue };
        let mut found = check(context);
        if found.len() > limits::FINDINGS_PER_RULE {
            found.truncate(limits::FINDINGS_PER_RULE);
            // Fixing the truncated list would need many rounds.
            for finding in &mut found {
                finding.fix = None;
            }
            findings.push((&rules::LIMIT_EXCEEDED, rules::too_many_findings(rule)));
        }
        findings.extend(found.into_iter().map(|finding| (rule, finding)));
    }
    rules::apply_loaders(context, &mut findings);
    rules::apply_to_release(context.skill, &mut findings);
    findings.retain(|(rule, _)| is_chosen(rule));
    if context.skill.root.location.is_reference_file() && context.targets == Target::ClaudeCode.into() {
        // No target parses this file's frontmatter.
        findings.retain(|(_, finding)| finding.effects.stage == Stage::Other);
    }
    findings
}
