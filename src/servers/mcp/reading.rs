//! The replies that list skills, and that give a skill's body or one of its files.

use std::path::Path;

use anyhow::{Result, bail};
use foldhash::HashMap;

use super::catalog::Catalog;
use crate::hosts::limits;
use crate::inspect::file::FileUse;
use crate::package::left_out::Reason;
use crate::package::skill::{File, Skill, entries};
use crate::paths;
use crate::text::safe::{SafeText, safe};
use crate::text::secrets;
use crate::text::words::{self, quote};

/// A larger file would use a large part of a model's context.
const MAX_BYTES: u64 = 200_000;

pub fn list(catalog: &Catalog) -> SafeText {
    let entries = catalog.filter_map(|skill| Some((entries::entry(&skill, skill.root.host()), skill.root)));
    let mut name_counts: HashMap<&str, usize> = HashMap::default();
    entries.iter().for_each(|(entry, _)| *name_counts.entry(&entry.name).or_default() += 1);
    let mut lines = Vec::new();
    for (entry, root) in &entries {
        let path = if name_counts[entry.name.as_str()] > 1 {
            format!(" ({})", paths::display(root.path()))
        } else {
            "".into()
        };
        let description = secrets::redact(entry.plain_description());
        let description = words::head(&description, limits::CLAUDE_CODE_ENTRY);
        lines.push(SafeText::line(&words::one_line(&format!("{}{path}: {description}", entry.name))));
    }
    if lines.is_empty() {
        lines.push(safe!("No skills yet."));
    }
    if !catalog.unreadable.is_empty() {
        lines.push(safe!("Cannot read: {}.", words::list(catalog.unreadable.iter().map(|path| paths::display(path)))));
    }
    if !catalog.refused.is_empty() {
        lines.push(safe!(
            "Not served, because a symlink leads outside the served skills: {}.",
            words::counted(catalog.refused.len(), "skill")
        ));
    }
    SafeText::join(lines, "\n")
}

pub fn body(skill: &Skill) -> Result<SafeText> {
    Ok(placeholder(skill.main())?.unwrap_or_else(|| SafeText::file_contents(skill.body().trim())))
}

pub fn file(skill: &Skill, written: &str) -> Result<SafeText> {
    let slashed = written.replace('\\', "/");
    if slashed.starts_with('/') || Path::new(written).is_absolute() || slashed.split('/').any(|part| part == "..") {
        bail!("{} is refused: give a path inside the skill, without `..`", quote(written));
    }
    let path = paths::join("", &slashed);
    if let Some(reason) = reason_left_out(skill, &path) {
        bail!("{} is refused: it is not in the bundle ({})", quote(written), reason.describe());
    }
    let Some(file) = skill.files.get(&path) else {
        let nearby = skill.files.under(&path);
        let nearby = if nearby.is_empty() { skill.files.under("") } else { nearby };
        let files = words::list(skill.files.kept[nearby].iter().map(|file| quote(&file.path)));
        bail!("{} is not a file of this skill, which has {files}", quote(written));
    };
    Ok(placeholder(file)?.unwrap_or_else(|| SafeText::file_contents(file.text())))
}

/// An archive can contain any file, so the rules that exclude files from a folder are applied to its names too.
pub fn reason_left_out(skill: &Skill, path: &str) -> Option<Reason> {
    skill.files.left_out_entry(path).cloned().or_else(|| Reason::by_any_name_in(path)).map(|entry| entry.reason)
}

/// The text to send instead of a file that is too large or is binary.
fn placeholder(file: &File) -> Result<Option<SafeText>> {
    let (name, size) = (quote(&file.path), words::size(file.size()));
    if file.size() > MAX_BYTES {
        return Ok(Some(safe!("{} is {}, too large to send (over {}).", name, size, words::size(MAX_BYTES))));
    }
    match FileUse::from_file(file) {
        FileUse::Text | FileUse::Script => Ok(None),
        FileUse::Binary => Ok(Some(safe!("{} is a binary file of {}.", name, size))),
        FileUse::Unreadable(cause) => bail!("cannot read {name}: {cause}"),
    }
}
