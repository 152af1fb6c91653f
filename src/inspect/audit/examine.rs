//! Reads one skill or plugin whole, and collects its capabilities and safety findings.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::listing::{Folder, is_skill_file};
use super::{Part, Role, Skipped, read};
use crate::config::Config;
use crate::discover::{ARCHIVE_EXTENSIONS, Kind, Root, SKILL_FILE};
use crate::engine::diagnostic::{self, Diagnostic, ReportedFinding};
use crate::fs::FileSource;
use crate::inspect::capabilities::{self, PluginReader};
use crate::rules::{self, Check, Context, Rule};
use crate::skill::files::{Files, LeftOut, Reason};
use crate::skill::{File, Skill};
use crate::{limits, paths};

const SAFETY_RULES: [&Rule; 4] =
    [&rules::EXPOSED_SECRET, &rules::INVISIBLE_CHARACTER, &rules::PIPED_DOWNLOAD, &rules::SYMLINK_OUTSIDE_SKILL];

pub struct Examined {
    pub part: Part,
    pub diagnostics: Vec<Diagnostic>,
    pub skipped: Vec<Skipped>,
}

/// `top` is the audited folder. Nothing outside it is read.
pub fn examine(source: &Arc<dyn FileSource>, top: &Path, folder: &Folder, config: &Arc<Config>) -> Examined {
    let (files, mut skipped) = read_files(source, top, folder);
    let skill_file = folder.files.iter().find(|file| is_skill_file(file) && file.parent() == Some(&folder.path));
    let root = Root {
        file: skill_file.cloned().unwrap_or_else(|| folder.path.join(SKILL_FILE)),
        kind: Kind::Folder,
        location: Default::default(),
        config: config.clone(),
        real_config: None,
        behind_link: false,
        siblings: Default::default(),
    };
    let skill = Skill::from_files(root, files, source.clone());
    if skill.frontmatter.may_hide_fields() {
        skipped.push(Skipped::new(&skill.root.file, capabilities::BROKEN_FRONTMATTER));
    }
    let mut plugin = PluginReader::read(&**source, &folder.path, top);
    skipped.extend(plugin.unread.iter().map(|(file, why)| Skipped::new(file, why)));
    plugin.found.extend(capabilities::of_skill(&skill));
    let capabilities = capabilities::in_order(plugin.found);
    let name = if folder.role == Role::Skill { skill.name() } else { &skill.folder_name }.to_owned();
    let part = Part {
        folder: folder.path.clone(),
        name,
        role: folder.role,
        is_unread: folder.role == Role::Skill && !skill.is_readable(),
        capabilities,
    };
    Examined { part, diagnostics: safety_findings(&skill), skipped }
}

fn read_files(source: &Arc<dyn FileSource>, top: &Path, folder: &Folder) -> (Files, Vec<Skipped>) {
    let real_top = source.canonicalize(top).unwrap_or_else(|_| top.to_owned());
    let (mut files, mut skipped) = (Files::default(), Vec::new());
    let mut bytes_left = limits::SKILL_BYTES;
    for origin in &folder.files {
        let path = paths::relative(origin, &folder.path);
        if let Some(reason) = why_not_followed(&**source, origin, &real_top) {
            let why = if reason == Reason::LinkOutside { "symlink to outside the folder" } else { reason.describe() };
            skipped.push(Skipped::new(origin, why));
            files.left_out.push(LeftOut { path, is_folder: false, reason });
            continue;
        }
        // The files behind a link to a folder are examined under their real names.
        if source.is_dir(origin) {
            continue;
        }
        let unread = File::without_content(path);
        match read_text(&**source, origin, &unread, &mut bytes_left) {
            Ok(text) => files.kept.push(unread.with_text(text)),
            Err(why) => {
                skipped.push(Skipped::new(origin, why));
                files.kept.push(unread);
            }
        }
    }
    files.sort();
    (files, skipped)
}

fn why_not_followed(source: &dyn FileSource, file: &Path, real_top: &Path) -> Option<Reason> {
    match source.is_symlink(file).then(|| source.canonicalize(file))? {
        Ok(real) => (!real.starts_with(real_top)).then_some(Reason::LinkOutside),
        Err(_) => Some(Reason::DanglingLink),
    }
}

fn read_text(source: &dyn FileSource, origin: &Path, file: &File, bytes_left: &mut u64) -> io::Result<String> {
    // The skill file is read even if other files have used up the limit.
    if *bytes_left == 0 && !is_skill_file(origin) {
        return Err(limits::over_limit(format!("the folder has over {} MiB of text", limits::SKILL_BYTES >> 20)));
    }
    let bytes = source.read(origin, limits::TEXT_FILE_BYTES)?;
    let is_archive = paths::has_extension(&file.path, &ARCHIVE_EXTENSIONS);
    let why = if is_archive { "archive, to be audited by itself" } else { "binary" };
    let text = read::text_of(file, &bytes).ok_or_else(|| io::Error::other(why))?;
    *bytes_left = bytes_left.saturating_sub(text.len() as u64);
    Ok(text)
}

/// The rules are called directly, so no setting, suppression comment or baseline applies.
fn safety_findings(skill: &Skill) -> Vec<Diagnostic> {
    let context = Context { skill, settings: &skill.root.settings(), targets: skill.root.targets() };
    let mut by_file: BTreeMap<String, Vec<ReportedFinding>> = BTreeMap::new();
    for rule in SAFETY_RULES {
        let Check::Skill(check) = rule.check else { continue };
        for finding in check(&context) {
            let Some((severity, hosts)) = finding.severity_and_hosts(context.targets) else { continue };
            let path = finding.path.clone().unwrap_or_else(|| skill.main().path.clone());
            by_file.entry(path).or_default().push(ReportedFinding { rule, finding, severity, hosts });
        }
    }
    let locate = |(path, findings): (String, _)| {
        let text = skill.files.get(&path).map_or("", File::text);
        diagnostic::locate(findings, Some(skill.root.path()), &skill.locate(&path), text)
    };
    by_file.into_iter().flat_map(locate).collect()
}
