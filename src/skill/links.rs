//! Where a link leads.

use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::files::LeftOut;
use super::{File, Skill, mentions};
use crate::paths;

#[derive(Debug)]
pub enum Destination<'a> {
    /// An address, a placeholder or anything else that names no file of ours.
    Elsewhere,
    /// With the link's fragment, which may be empty.
    File(&'a File, String),
    Folder,
    /// On disk in the skill's folder, but not shipped.
    LeftOut(&'a LeftOut),
    /// On disk, outside the skill's folder.
    Outside(PathBuf),
    /// Not there. The path is from the skill's folder, and may climb out of it.
    Missing(String),
}

impl Skill {
    /// Follows a link's destination, as written in `from`.
    pub fn follow<'a>(&'a self, from: &'a File, written: &str) -> Destination<'a> {
        let (target, fragment) = written.split_once('#').unwrap_or((written, ""));
        let has_scheme = target.split_once(':').is_some_and(|(scheme, _)| !scheme.contains(['/', '.']));
        if has_scheme || target.starts_with(['/', '~']) {
            return Destination::Elsewhere;
        }
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        if target.is_empty() {
            return Destination::File(from, decode(fragment));
        }
        // A query or a line number does not change which file is meant.
        let target = decode(target.split(['?', ':']).next().unwrap_or(target)).replace('\\', "/");
        let (base, target) = match mentions::after_skill_variable(&target) {
            Some(rest) => ("", rest),
            None => (paths::parent(&from.path), target.as_str()),
        };
        let path = self.reenter(paths::join(base, target));
        // A model is told the skill's folder, so a path from there works in any of its files.
        let from_top = self.reenter(paths::join("", target));
        for path in [&path, &from_top].into_iter().filter(|path| !paths::climbs_out(path)) {
            if let Some(file) = self.files.get(path).or_else(|| self.file_in_other_form(path)) {
                return Destination::File(file, decode(fragment));
            }
            if !self.files.under(path).is_empty() {
                return Destination::Folder;
            }
        }
        if mentions::has_placeholder(target) {
            return Destination::Elsewhere;
        }
        let on_disk = self.folder().map(|folder| paths::absolute(&folder.join(&path)));
        match on_disk {
            Some(disk) if paths::climbs_out(&path) => match self.outside(&disk, &path) {
                Some(found) => Destination::Outside(found),
                None => Destination::Missing(path),
            },
            Some(disk) if self.folder().is_some_and(|folder| exists_as_written(folder, &disk)) => {
                match self.files.leaving_out(&path) {
                    Some(left_out) => Destination::LeftOut(left_out),
                    // The skill file's old name, while a fix that renames it is planned.
                    None if path.eq_ignore_ascii_case(&self.main().path) => Destination::Missing(path),
                    None => Destination::Folder,
                }
            }
            _ => self
                .files
                .leaving_out(&path)
                .filter(|entry| entry.path == path)
                .map_or(Destination::Missing(path), Destination::LeftOut),
        }
    }

    /// Behind a symlinked folder, `..` may be taken from the link or from where it leads.
    fn outside(&self, disk: &Path, path: &str) -> Option<PathBuf> {
        let folder = self.folder()?;
        // dunce leaves off Windows' `\\?\` prefix, with which the path would lie below no other.
        let from_real =
            || (self.root.behind_link || folder.is_symlink()).then(|| dunce::canonicalize(folder.join(path)).ok())?;
        exists_as_written(folder, disk).then(|| disk.to_owned()).or_else(from_real)
    }

    /// `../own-name/x` is the skill's own `x`.
    fn reenter(&self, path: String) -> String {
        match path.strip_prefix("../").and_then(|rest| rest.strip_prefix(self.folder_name.as_str())) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => rest.trim_start_matches('/').to_owned(),
            _ => path,
        }
    }

    /// macOS may store an accented name decomposed, where git and the text have it composed.
    fn file_in_other_form(&self, path: &str) -> Option<&File> {
        let forms = (!path.is_ascii()).then(|| [path.nfc().collect::<String>(), path.nfd().collect()])?;
        forms.iter().find_map(|form| self.files.get(form))
    }
}

/// Whether `path` is there with exactly this letter case, also on a disk that ignores case.
fn exists_as_written(from: &Path, path: &Path) -> bool {
    let is_listed = |part: &Path| {
        let entries = part.parent().and_then(|folder| fs::read_dir(folder).ok());
        entries.is_none_or(|entries| {
            entries.flatten().any(|entry| Some(entry.file_name().as_os_str()) == part.file_name())
        })
    };
    let ignores_case = || {
        let other_case = path.to_str().map(|text| [text.to_uppercase(), text.to_lowercase()]);
        other_case.is_some_and(|forms| forms.iter().all(|form| Path::new(form).exists()))
    };
    path.exists() && (!ignores_case() || path.ancestors().take_while(|part| !from.starts_with(part)).all(is_listed))
}
