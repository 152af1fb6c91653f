//! Markdown links to files that are not installed with the skill.

use std::path::Path;

use foldhash::HashSet;

use super::links::resolved;
use crate::hosts::condition::Bundle;
use crate::hosts::{Effects, Severity};
use crate::package::SKILL_FILE;
use crate::package::skill::Skill;
use crate::package::skill::links::Destination;
use crate::rules::{Check, Context, Finding, Rule, in_groups, rule};
use crate::text::words::{self, quote};
use crate::{limits, paths};

pub const LINK_OUTSIDE_SKILL: Rule = rule!("link-outside-skill", Check::Skill(link_outside_skill));

/// Whether `file` is there when the skill runs: in its plugin or project, or in a skill that is installed with it.
pub fn is_installed_with(skill: &Skill, file: &Path) -> bool {
    let location = &skill.root.location;
    let enclosing = skill.enclosing_skill();
    // A skill that the author does not ship is used where it is.
    if location.is_left_out()
        || location.installed_root.as_deref().or(enclosing).is_some_and(|root| file.starts_with(root))
    {
        return true;
    }
    let Some(set) = location.set.folder.as_deref().or_else(|| enclosing.or(skill.folder())?.parent()) else {
        return false;
    };
    let mut in_set = file.ancestors().take_while(|folder| folder.starts_with(set) && *folder != set);
    in_set.any(|folder| skill.project_has(&folder.join(SKILL_FILE)))
}

/// Whether a target takes the skill alone. An installer that nobody chose may well take the whole set.
pub fn ships_alone(context: &Context) -> bool {
    let is_chosen = context.settings.targets.is_some() || context.targets.has_upload();
    is_chosen && Effects::from(Bundle::LinkOutsideSkill).concerns(context.targets)
}

fn link_outside_skill(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let is_installed = |disk: &Path| is_installed_with(skill, disk);
    const HELP: &str = "copy the file into the skill, or let `pack --adapt` add it to the archive; \
 refer to another skill by its name";
    let mut findings = Vec::new();
    for file in skill.documents() {
        if findings.len() > limits::FINDINGS_PER_RULE {
            break;
        }
        let mut seen = HashSet::default();
        let mut outside: Vec<_> = resolved(skill, file).collect();
        outside.retain(|(_, destination)| match destination {
            Destination::Outside(disk) => !skill.is_shared(disk) && (!is_installed(disk) || ships_alone(context)),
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
                let finding =
                    if skill.folder().is_none() { finding.breaks_bundle().fixed_by_adapt(true) } else { finding };
                if is_never_installed { finding.at_least(Severity::Warning) } else { finding }
            }));
        }
    }
    findings
}
