//! Files that git has not checked out as they were meant, or cannot check out.

use foldhash::{HashMap, HashSet};

use crate::fs::FileSource;
use crate::text::lfs;

use crate::hosts::condition::Bundle;
use crate::hosts::{Effects, Severity};
use crate::package::discover::link_text;
use crate::package::skill::File;
use crate::package::skill::Skill;
use crate::paths;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::words::quote;

pub const LFS_POINTER: Rule = rule!(
    "lfs-pointer",
    Check::Skill(|context| context.skill.own_files().filter_map(|(_, file)| lfs_pointer(file)).collect())
)
.for_plugins(|plugin| plugin.each_file(lfs_pointer));
pub const SYMLINK_AS_TEXT: Rule = rule!("symlink-as-text", Check::Skill(symlink_as_text))
    .for_plugins(|plugin| plugin.each_file(|file| as_symlink(file, Some(&*plugin.archive.tree))));
pub const WINDOWS_FILE_NAME: Rule = rule!("windows-file-name", Check::Skill(windows_file_name));

pub const SYMLINK_HELP: &str =
    "commit a real copy; git on Windows writes a symlink as text unless `core.symlinks` is on";

/// The text of a file of at most `max_bytes`, whatever its extension is.
fn short_text(file: &File, max_bytes: u64) -> Option<&str> {
    if file.is_binary() && file.size() > max_bytes {
        return None;
    }
    Some(file.source().ok()?.text.as_str()).filter(|text| text.len() as u64 <= max_bytes)
}

fn lfs_pointer(file: &File) -> Option<Finding> {
    short_text(file, lfs::POINTER_BYTES).and_then(lfs::content_id).map(|_| {
        Finding::on_hosts(Bundle::NoContent, "the file is a Git LFS pointer, not the real content")
            .at_least(Severity::Warning)
            .breaks_bundle()
            .in_file(&file.path)
            .help("run `git lfs pull`; if users install the skill with git, commit the file without LFS")
    })
}

/// The target, if `file` is a symlink that git wrote as text.
pub fn link_target<'a>(file: &'a File, project: Option<&dyn FileSource>) -> Option<&'a str> {
    let text = short_text(file, link_text::MAX_BYTES)?;
    link_text::is_link_target(text, &file.origin, project).then_some(text)
}

fn symlink_as_text(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    // For SKILL.md, `missing-frontmatter` names this cause.
    let others = skill.own_files().filter(|(index, _)| *index != skill.main_index);
    others.filter_map(|(_, file)| as_symlink(file, skill.project())).collect()
}

fn as_symlink(file: &File, project: Option<&dyn FileSource>) -> Option<Finding> {
    let target = link_target(file, project).filter(|_| !paths::is_test(&file.path))?;
    let cause = format!("the file is a symlink to {} that was checked out as text", quote(target));
    let finding = Finding::on_hosts(Bundle::NoContent, cause).at_least(Severity::Warning).breaks_bundle();
    Some(finding.in_file(&file.path).help(SYMLINK_HELP))
}

fn windows_file_name(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    // `invalid-path-character` reports these characters for such a target.
    let has_own_limit = Effects::from(Bundle::RefusedCharacter).severity(context.targets).is_some();
    let finding = |cause: String, path: &str| {
        Finding::warning(cause).in_file(path).help("rename it; one such name can fail the clone of a whole repository")
    };
    let mut findings = Vec::new();
    if let Some(problem) = problem_on_windows(&skill.folder_name, false).filter(|_| skill.folder().is_some()) {
        findings
            .push(finding(format!("Windows cannot check out the folder {}: {problem}", quote(&skill.folder_name)), ""));
    }
    findings.extend(too_long_for_windows(skill));
    let mut seen = HashSet::default();
    let mut by_lower_path: HashMap<String, &str> = HashMap::default();
    for (_, file) in skill.own_files() {
        for path in paths::folders_above(&file.path).chain([file.path.as_str()]).filter(|path| seen.insert(*path)) {
            if let Some(problem) = problem_on_windows(paths::file_name(path), has_own_limit) {
                findings.push(finding(format!("Windows cannot check out {}: {problem}", quote(path)), path));
            }
        }
        if let Some(other) = by_lower_path.insert(paths::folded(&file.path), &file.path) {
            let names = format!("{} and {}", quote(other), quote(&file.path));
            let cause = format!("{names} differ only in letter case, so Windows and macOS keep just one");
            findings.push(Finding::warning(cause).in_file(&file.path).help("rename or remove one of them"));
        }
    }
    findings
}

/// Claude Code clones a marketplace into `C:\Users\NAME\.claude\plugins\marketplaces\MARKETPLACE`.
fn too_long_for_windows(skill: &Skill) -> Option<Finding> {
    /// Of Windows' 260, with short names for the user and the marketplace.
    const MAX_CHARS: usize = 210;
    let top = skill.root.location.entry.as_ref()?.file.ancestors().nth(2)?;
    let file = skill.own_files().map(|(_, file)| file).max_by_key(|file| file.path.chars().count())?;
    let length = paths::relative(&skill.locate(&file.path), top).chars().count();
    let cause = format!("the path has {length} characters, so on Windows the clone of the whole marketplace fails");
    let finding = Finding::warning(cause).subject(["length"]).in_file(&file.path);
    (length > MAX_CHARS)
        .then(|| finding.help(format!("keep it under {MAX_CHARS}, counted from the top of the marketplace")))
}

fn problem_on_windows(name: &str, skips_characters: bool) -> Option<String> {
    let stem = name.split('.').next().unwrap_or_default();
    let is_device = (3..=4).contains(&stem.len()) && {
        let stem = stem.to_ascii_uppercase();
        let is_port =
            (stem.starts_with("COM") || stem.starts_with("LPT")) && matches!(stem.as_bytes(), [_, _, _, b'1'..=b'9']);
        is_port || matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL")
    };
    match name.chars().find(|c| c.is_ascii_control() || "<>:\"|?*\\".contains(*c)) {
        Some(character) if !skips_characters => Some(format!("its name contains {}", quote(&character.to_string()))),
        _ if is_device => Some(format!("{} is the name of a device", quote(stem))),
        _ if name.ends_with(['.', ' ']) => Some("its name ends in a dot or a space".to_owned()),
        _ => None,
    }
}
