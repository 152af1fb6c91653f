//! Makes the findings about SKILL.md agree with what each host's loader does with the whole file.
//!
//! A rule looks at one cause alone, but causes interact. For example, a syntax error makes Gemini CLI fall back to its
//! line scanner, which may then accept a second error or misread a valid field.

use super::context::Context;
use super::finding::{self, Finding};
use super::frontmatter::yaml::UNSUPPORTED_YAML;
use super::rule::Rule;
use crate::hosts::effect::OK;
use crate::hosts::loading::{self, Problem};
use crate::hosts::{self, Effect, Effects, LoadError, Loader, Outcome, Stage, Target, Targets};
use crate::package::skill::Skill;
use crate::text::lines;

type Findings = Vec<(&'static Rule, Finding)>;

pub fn apply_loaders(context: &Context, findings: &mut Findings) {
    let (skill, file) = (context.skill, context.skill.skill_file());
    let is_cause = |finding: &Finding| {
        finding.effects.stage != Stage::Other && finding.path.as_ref().is_none_or(|path| *path == skill.main().path)
    };
    let breaks_parsing = |(_, finding): &(&Rule, Finding)| {
        finding.effects.stage == Stage::Parsing && finding.effects.severity(Targets::ALL).is_some()
    };
    let is_simple = !findings.iter().any(breaks_parsing) && hosts::is_simple_frontmatter(file);
    if is_simple || !skill.is_readable() || !loading::is_within_limits(file) {
        return;
    }
    let mut causes: Findings = findings.extract_if(.., |(_, finding)| is_cause(finding)).collect();
    for target in Target::ALL {
        let problem = skill.loader_problem(target).cloned();
        if matches!(target.host().loader, Loader::Simulated { .. }) {
            limit_effects(target, problem.as_ref().map_or(OK, |problem| problem.effect), &mut causes);
        }
        if let Some(Problem { effect, error }) = problem
            && !causes.iter().any(|(_, finding)| explains(finding, target, effect))
        {
            let index = find_cause(context, &error, &causes).unwrap_or_else(|| {
                causes.push((&UNSUPPORTED_YAML, generic_finding(skill, &error)));
                causes.len() - 1
            });
            causes[index].1.effects.set(target, effect);
        }
    }
    findings.append(&mut causes);
}

/// No cause does more harm than the loader did to the whole file.
fn limit_effects(target: Target, whole: Effect, causes: &mut Findings) {
    for (_, finding) in causes {
        let effect = finding.effects.on(target);
        match finding.effects.stage {
            Stage::Parsing if effect.harm() >= whole.harm() => finding.effects.set(target, whole),
            // A loader shows whether a value is refused, but not what the listing then does to it.
            Stage::Values if effect.outcome == Outcome::Rejected && whole.outcome != Outcome::Rejected => {
                finding.effects.set(target, OK);
            }
            Stage::Parsing | Stage::Values | Stage::Other => {}
        }
    }
}

fn explains(finding: &Finding, target: Target, whole: Effect) -> bool {
    let effect = finding.effects.on(target);
    effect.harm() >= whole.harm() && (finding.effects.stage == Stage::Parsing || effect.outcome != Outcome::Altered)
}

/// The index of the finding in the field where the loader failed, or else of one that can change how other fields
/// parse.
fn find_cause(context: &Context, error: &LoadError, causes: &Findings) -> Option<usize> {
    let (_, field) = context.field_at(error.offset);
    let is_in_field = |finding: &Finding| finding.span.as_ref().is_some_and(|span| field.contains(&span.start));
    let is_parsing = |finding: &Finding| finding.effects.stage == Stage::Parsing && finding.span.is_some();
    let position = |test: &dyn Fn(&Finding) -> bool| causes.iter().position(|(_, finding)| test(finding));
    position(&|finding| is_parsing(finding) && is_in_field(finding))
        .or_else(|| position(&is_parsing))
        .or_else(|| position(&|finding| is_in_field(finding) && finding.effects.concerns(Targets::ALL)))
}

fn generic_finding(skill: &Skill, error: &LoadError) -> Finding {
    let subject = error.subject.map_or_else(|| finding::from_parser_message(&error.message), str::to_owned);
    Finding::mistake(Effects::MAY_BREAK_PARSING, format!("YAML parsers disagree on this line: {}", error.message))
        .subjects([subject])
        .at(lines::line_at(skill.text(), error.offset), "")
        .help("write each field as `key: \"value\"` on a line of its own, with no tabs or escapes")
}
