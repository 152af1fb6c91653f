//! Where a link leads.

use std::path::PathBuf;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};

use super::file::File;
use super::mentions;
use super::model::Skill;
use crate::package::left_out::LeftOut;
use crate::paths;

#[derive(Debug)]
pub enum Destination<'a> {
    /// An address, a placeholder or anything else that names no file of the skill or project.
    Elsewhere,
    /// With the link's fragment, which may be empty.
    File(&'a File, String),
    Folder,
    /// In the skill's folder, but not shipped.
    LeftOut(&'a LeftOut),
    /// In the project, outside the skill's folder.
    Outside(PathBuf),
    /// Not there. The path is from the skill's folder, and may escape it.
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
        for path in [&path, &from_top].into_iter().filter(|path| !paths::escapes(path)) {
            if let Some(file) = self.files.get(path) {
                return Destination::File(file, decode(fragment));
            }
            if !self.files.under(path).is_empty() {
                return Destination::Folder;
            }
        }
        if mentions::has_placeholder(target) {
            return Destination::Elsewhere;
        }
        let (Some(project), Some(folder)) = (self.project(), self.folder()) else { return Destination::Missing(path) };
        let absolute = self.locate(&path);
        if !project.exists(&absolute) {
            // Behind a symlinked folder, `..` may also start from the folder that the link leads to.
            let is_linked = self.root.behind_link || project.is_symlink(folder);
            if paths::escapes(&path)
                && is_linked
                && let Ok(real) = project.canonicalize(&folder.join(&path))
            {
                return Destination::Outside(real);
            }
            return match self.files.left_out_entry(&path) {
                Some(entry) if entry.path == path && self.root.archive.is_none() => Destination::LeftOut(entry),
                _ => Destination::Missing(path),
            };
        }
        match self.files.left_out_entry(&path) {
            _ if paths::escapes(&path) => Destination::Outside(absolute),
            Some(entry) => Destination::LeftOut(entry),
            // This is the skill file's old name, while a fix that renames it is planned.
            None if path.eq_ignore_ascii_case(&self.main().path) => Destination::Missing(path),
            None => Destination::Folder,
        }
    }

    /// `../own-name/x` is the skill's own `x`.
    fn reenter(&self, path: String) -> String {
        match path.strip_prefix("../").and_then(|rest| rest.strip_prefix(self.folder_name.as_str())) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => rest.trim_start_matches('/').to_owned(),
            _ => path,
        }
    }
}

/// A path as the destination of a Markdown link. [`Skill::follow`] reads it back.
pub fn escaped(path: &str) -> String {
    const ESCAPED: &AsciiSet =
        &CONTROLS.add(b' ').add(b'(').add(b')').add(b'#').add(b'?').add(b'%').add(b'<').add(b'>');
    // Letters of other scripts stay readable.
    let each = |c: char| if c.is_ascii() { percent_encode(&[c as u8], ESCAPED).to_string() } else { c.to_string() };
    path.chars().map(each).collect()
}
