//! Reads one skill or plugin whole, and collects its capabilities and safety findings.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::folders::{Folder, is_skill_file};
use super::{Part, PartKind, Skipped};
use crate::config::Config;
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{self, Policy};
use crate::fs::FileSource;
use crate::inspect::capabilities::{self, PluginReader};
use crate::package::SKILL_FILE;
use crate::package::discover::{ARCHIVE_EXTENSIONS, Root, RootKind};
use crate::package::left_out::{LeftOut, Reason};
use crate::package::skill::files::Files;
use crate::package::skill::{File, Skill};
use crate::rules::{self, Rule};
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
    let file = folder.skill_file.clone().unwrap_or_else(|| folder.path.join(SKILL_FILE));
    let root = Root::new(file, RootKind::Folder, config.clone());
    let skill = Skill::from_files(root, files, source.clone());
    if skill.frontmatter.may_hide_fields() {
        skipped.push(Skipped::new(&skill.root.file, capabilities::BROKEN_FRONTMATTER));
    }
    let mut plugin = PluginReader::read(&**source, &folder.path, top);
    skipped.extend(plugin.unread.iter().map(|(file, why)| Skipped::new(file, why)));
    plugin.found.extend(capabilities::of_skill(&skill));
    let capabilities = capabilities::in_order(plugin.found);
    let name = if folder.role == PartKind::Skill { skill.name() } else { &skill.folder_name }.to_owned();
    let part = Part {
        folder: folder.path.clone(),
        name,
        role: folder.role,
        is_unread: folder.role == PartKind::Skill && !skill.is_readable(),
        capabilities,
    };
    Examined { part, diagnostics: engine::check_with(&skill, &SAFETY_RULES, Policy::Audit), skipped }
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
    let text = capabilities::text_of(file, &bytes).ok_or_else(|| io::Error::other(why))?;
    *bytes_left = bytes_left.saturating_sub(text.len() as u64);
    Ok(text)
}
