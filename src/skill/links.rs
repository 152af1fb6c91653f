//! Where a link leads.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::files::LeftOut;
use super::{File, Skill, mentions};
use crate::base::paths;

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

/// The places in a document that a fragment can name.
pub struct Anchors(HashSet<String>);

impl Anchors {
    /// Generous, as renderers differ in how they make a heading an anchor, and a model needs no exact match.
    pub fn of(text: &str) -> Self {
        let mut anchors = HashSet::default();
        let mut previous = "";
        // To Markdown, a carriage return alone ends a line too.
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]) {
            let line = &text[std::mem::replace(&mut start, end + 1)..end];
            if line.is_empty() && text[..end].ends_with('\r') {
                continue;
            }
            let bare = line.trim_start_matches([' ', '>', '\t']);
            if bare.starts_with('#') && !bare.contains([']', '{', '<']) {
                anchors.insert(letters(bare));
            } else if bare.starts_with('#') {
                let without_addresses: String = bare
                    .split("](")
                    .enumerate()
                    .map(
                        |(index, part)| {
                            if index == 0 { part } else { part.split_once(')').map_or(part, |(_, rest)| rest) }
                        },
                    )
                    .collect();
                let (title, id) = without_addresses.split_once("{#").unwrap_or((&without_addresses, ""));
                let untagged: String =
                    title.split('<').map(|part| part.split_once('>').map_or(part, |(_, rest)| rest)).collect();
                anchors.extend([title, id, &untagged].map(letters));
            } else if bare.starts_with("===") || bare.starts_with("---") {
                anchors.insert(letters(previous));
            }
            previous = line;
        }
        for attribute in ["id=", "name="] {
            for at in memchr::memmem::find_iter(text.as_bytes(), attribute) {
                let rest = &text[at + attribute.len()..text.floor_char_boundary(at + 200)];
                anchors.extend(rest.trim_start_matches(['"', '\'']).split(['"', '\'', '>', '\n']).next().map(letters));
            }
        }
        Self(anchors)
    }

    pub fn contains(&self, fragment: &str) -> bool {
        let unnumbered =
            fragment.rsplit_once('-').filter(|(_, number)| number.parse::<u8>().is_ok()).map(|(start, _)| start);
        let is_line = fragment.strip_prefix('L').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let forms = [Some(fragment), unnumbered, fragment.strip_prefix("user-content-")];
        is_line
            || fragment == "top"
            || forms.into_iter().flatten().map(letters).any(|form| form.is_empty() || self.0.contains(&form))
    }
}

fn letters(text: &str) -> String {
    if text.is_ascii() && !text.contains('&') {
        return text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    }
    text.replace("&amp;", "").nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
