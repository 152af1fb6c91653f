//! Markdown links to files that are not installed with the skill.

use std::cell::LazyCell;
use std::path::Path;

use foldhash::HashSet;

use super::links::resolved;
use crate::discover::SKILL_FILE;
use crate::hosts::condition::Bundle;
use crate::hosts::{Effects, Severity};
use crate::rules::{Check, Context, Finding, Rule, in_groups, rule};
use crate::skill::Skill;
use crate::skill::links::Destination;
use crate::text::words::{self, quote};
use crate::{limits, paths};

pub const LINK_OUTSIDE_SKILL: Rule = rule!("link-outside-skill", Check::Skill(link_outside_skill));

/// The outermost of the skills that this one is a part of, each directly inside the next.
fn enclosing_skill(skill: &Skill) -> Option<&Path> {
    skill.folder()?.ancestors().skip(1).take_while(|above| skill.project_has(&above.join(SKILL_FILE))).last()
}

fn link_outside_skill(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let is_mapped = |disk: &Path| skill.shared_files().iter().any(|shared| disk.starts_with(&shared.from));
    let installed_root =
        LazyCell::new(|| skill.root.location.installed_root.as_deref().or_else(|| enclosing_skill(skill)));
    let is_installed = |disk: &Path| installed_root.is_some_and(|root| disk.starts_with(root));
    const HELP: &str = "copy the file into the skill, or add it with `pack.include` in skillcheck.toml; \
        refer to another skill by its name";
    let mut findings = Vec::new();
    for file in skill.documents() {
        if findings.len() > limits::FINDINGS_PER_RULE {
            break;
        }
        let mut seen = HashSet::default();
        let mut outside: Vec<_> = resolved(skill, file).collect();
        outside.retain(|(_, destination)| match destination {
            Destination::Outside(disk) => {
                !is_mapped(disk)
                    && (!is_installed(disk) || Effects::from(Bundle::LinkOutsideSkill).concerns(context.targets))
            }
            Destination::Missing(path) => paths::escapes(path) && skill.folder().is_none(),
            _ => false,
        });
        outside.retain(|(link, _)| seen.insert(link.destination.split('#').next()));
        let (installed, not_installed): (Vec<_>, Vec<_>) = outside
            .iter()
            .partition(|(_, destination)| matches!(destination, Destination::Outside(disk) if is_installed(disk)));
        for (links, is_never_installed) in [(installed, false), (not_installed, true)] {
            findings.extend(in_groups(&links).map(|group| {
                let names = words::list(group.iter().map(|(link, _)| quote(&link.destination)));
                let cause = format!("{names} {} outside the skill", if group.len() == 1 { "is" } else { "are" });
                let finding = Finding::on_hosts(Bundle::LinkOutsideSkill, cause)
                    .subjects(group.iter().map(|(link, _)| &link.destination))
                    .in_file(&file.path)
                    .at(group[0].0.span.clone(), "broken if the skill is installed alone")
                    .help(HELP);
                if is_never_installed { finding.at_least(Severity::Warning) } else { finding }
            }));
        }
    }
    findings
}
