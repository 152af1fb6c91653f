//! The layout of a zip that someone else made.

use crate::hosts::effects;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::target::{Severity, Target};
use crate::text::words::{self, quote};

pub const ARCHIVE_LAYOUT: Rule = rule!("archive-layout", Check::Skill(archive_layout));

fn archive_layout(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let Some(layout) = skill.layout.as_ref().filter(|_| skill.files.unread.is_empty()) else { return Vec::new() };
    let named = |names: &[String]| (!names.is_empty()).then(|| words::list(names.iter().map(|name| quote(name))));
    let refused = |cause: String| Finding::on_hosts(effects::UPLOAD_REFUSED, cause);
    let place = match layout.folder.as_str() {
        _ if !layout.has_skill_file => Some(Finding::on_hosts(effects::UNREADABLE, "the archive holds no SKILL.md")),
        "" => Some(Finding::on_hosts(
            effects::BUNDLE_REFUSED.with(Target::Api, effects::OK),
            "SKILL.md is at the top of the archive, not in a folder",
        )),
        folder if folder.contains('/') => {
            Some(refused(format!("SKILL.md is in {}, not in a top-level folder", quote(folder))))
        }
        _ => named(&layout.strays).map(|names| refused(format!("the archive holds {names} beside the skill's folder"))),
    };
    let names = [
        named(&layout.unsafe_names).map(|names| {
            Finding::on_hosts(effects::NOT_CHECKED, format!("{names} would be unpacked outside the archive's folder"))
                .at_least(Severity::Error)
        }),
        named(&layout.repeated_names).map(|names| {
            Finding::on_hosts(
                effects::NOT_CHECKED,
                format!("the archive holds {names} more than once, and only one was checked"),
            )
            .at_least(Severity::Error)
        }),
        layout.backslash_names.first().map(|name| {
            Finding::on_hosts(effects::BUNDLE_REFUSED, format!("entry names have backslashes, as in {}", quote(name)))
        }),
    ];
    let help = "make the archive with `skillcheck pack`, which puts the skill's files under one top-level folder";
    place.into_iter().chain(names.into_iter().flatten()).map(|finding| finding.in_file("").help(help)).collect()
}
