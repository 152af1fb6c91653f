//! The errors that stop a bundle for every host, and that no rule can see.

use std::path::Path;

use super::packer::plain_name;
use crate::engine::FindingsByFile;
use crate::fs::{FileTree, NotCheckedOut};
use crate::hosts::Severity;
use crate::rules::{self, Finding, Rule};
use crate::skill::Skill;
use crate::skill::files::Files;
use crate::text::words::quote;

/// No setting silences it.
pub type Error = (&'static Rule, Finding);

/// What git has below `folder` and would ship, but did not check out.
pub fn not_checked_out(tree: &FileTree, folder: &Path, files: &Files) -> Vec<Error> {
    let missing = tree.not_checked_out(folder).into_iter().filter(|(path, _)| files.left_out_entry(path).is_none());
    let errors = missing.filter_map(|(path, kind)| match kind {
        NotCheckedOut::Submodule => {
            let finding = Finding::error("the folder is a submodule that is not checked out").in_file(&path);
            let help = "run `git submodule update --init --recursive`, or leave it out with .skillignore";
            Some((&rules::UNREADABLE_FILE, finding.help(help)))
        }
        NotCheckedOut::Symlink => files.get(&path).map(|_| {
            let finding = Finding::error("the file is a symlink that was checked out as text");
            (&rules::SYMLINK_AS_TEXT, finding.in_file(&path).help(rules::SYMLINK_HELP))
        }),
    });
    errors.collect()
}

/// An error if the rules did not see every field, and nothing else stops the skill file.
pub fn unchecked_frontmatter(skill: &Skill, findings: &FindingsByFile) -> Option<Error> {
    let mut reported = findings.get(&skill.main().path).into_iter().flatten();
    if reported.any(|finding| finding.severity == Severity::Error) {
        return None;
    }
    let (rule, cause, help) = if rules::has_lone_carriage_returns(skill.text()) {
        (&rules::LINE_ENDINGS, "its lines end in a carriage return (CR) alone", "save the file with LF line endings")
    } else if skill.frontmatter.may_hide_fields() {
        let help = "write each field as `key: \"value\"` on a line of its own, between two `---` lines";
        (&rules::INVALID_YAML, "some of it cannot be parsed", help)
    } else {
        return None;
    };
    Some((rule, Finding::error(format!("the frontmatter could not be checked: {cause}")).at(0..3, "").help(help)))
}

/// An error if `name` cannot name the archive, and the host's own rules let it pass.
pub fn unusable_name(skill: &Skill, name: &str, findings: &FindingsByFile) -> Option<Error> {
    if plain_name(name).is_ok() || findings.values().flatten().any(|finding| finding.severity == Severity::Error) {
        return None;
    }
    let span = skill.frontmatter.get("name").map_or(0..0, |node| node.span.clone());
    let finding = Finding::error(format!("{} cannot be the name of an archive", quote(name))).at(span, "");
    Some((&rules::INVALID_NAME, finding.help("write a `name` with a-z, digits and single hyphens")))
}
