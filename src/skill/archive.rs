//! A skill read from a zip, in memory, with what is wrong in its layout.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Read};

use foldhash::HashSet;
use zip::ZipArchive;

use super::budget::Budget;
use super::file::File;
use super::files::Files;
use super::folder;
use crate::discover::SKILL_FILE;
use crate::limits::over_limit;
use crate::text::source::Source;
use crate::text::words;
use crate::{limits, paths};

/// How an archive is laid out.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The folder in the archive that holds the skill file; empty at the top.
    pub folder: String,
    pub has_skill_file: bool,
    /// The top-level names of entries that are not in `folder`.
    pub strays: Vec<String>,
    /// Names that are absolute or climb out with `..`. They are never read.
    pub unsafe_names: Vec<String>,
    pub repeated_names: Vec<String>,
    pub backslash_names: Vec<String>,
    pub symlinks: Vec<String>,
    pub folder_entries: usize,
}

pub struct Archive {
    pub files: Files,
    pub skill_file: String,
    pub layout: Layout,
}

pub fn read(bytes: &[u8]) -> io::Result<Archive> {
    // Counted before the zip crate allocates for every entry.
    if memchr::memmem::find_iter(bytes, CENTRAL_HEADER).nth(limits::SKILL_FILES).is_some() {
        return Err(over_limit(format!("it has over {} entries", words::number(limits::SKILL_FILES))));
    }
    let mut zip =
        ZipArchive::new(Cursor::new(bytes)).map_err(|error| io::Error::other(format!("not a zip ({error})")))?;
    let mut layout =
        Layout { repeated_names: repeated_names(bytes, zip.central_directory_start()), ..Layout::default() };
    let mut files = Vec::new();
    let (mut room, budget) = (limits::SKILL_BYTES, Budget::default());
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).map_err(io::Error::other)?;
        let written = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if entry.name_raw().len() > limits::ZIP_NAME_BYTES {
            return Err(over_limit(format!("an entry's name is over {} bytes", words::number(limits::ZIP_NAME_BYTES))));
        }
        let name = written.replace('\\', "/");
        if name.starts_with('/') || name.split('/').any(|part| part == "..") || name.get(1..3) == Some(":/") {
            layout.unsafe_names.push(written);
            continue;
        }
        let path = paths::join("", &name);
        // One of the folders is the skill's own.
        if path.matches('/').count() > limits::FOLDER_DEPTH + 1 {
            return Err(folder::too_deep());
        }
        if name.ends_with('/') {
            layout.folder_entries += 1;
        } else if entry.is_symlink() {
            layout.symlinks.push(path);
        } else if !paths::is_under(&path, "__MACOSX") {
            // The size in the header may lie, so the read is capped as well.
            let mut content = Vec::new();
            if entry.size() > room || (&mut entry).take(room + 1).read_to_end(&mut content)? as u64 > room {
                return Err(over_limit(format!("it unpacks to over {} MiB", limits::SKILL_BYTES >> 20)));
            }
            let file = File::in_memory(path, content, entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0));
            room = room.saturating_sub(file.source().map_or(file.size(), Source::size));
            file.source().map_or(Ok(()), |source| budget.spend(source, file.is_markdown()))?;
            files.push(file);
        }
        layout.backslash_names.extend(written.contains('\\').then_some(written));
    }

    let candidates =
        files.iter().map(|file| &file.path).filter(|path| paths::file_name(path).eq_ignore_ascii_case(SKILL_FILE));
    let chosen = candidates.min_by_key(|path| (path.matches('/').count(), *path)).cloned();
    layout.has_skill_file = chosen.is_some();
    layout.folder = paths::parent(chosen.as_deref().unwrap_or_default()).to_owned();
    let (mut inside, outside): (Vec<File>, _) =
        files.into_iter().partition(|file| paths::is_under(&file.path, &layout.folder));
    let strays: BTreeSet<&str> = outside.iter().filter_map(|file| file.path.split('/').next()).collect();
    layout.strays = strays.into_iter().map(str::to_owned).collect();
    let prefix = if layout.folder.is_empty() { 0 } else { layout.folder.len() + 1 };
    inside.iter_mut().for_each(|file| drop(file.path.drain(..prefix)));
    let skill_file = chosen.as_deref().map_or(SKILL_FILE, paths::file_name).to_owned();
    Ok(Archive { files: Files::new(inside), skill_file, layout })
}

const CENTRAL_HEADER: &[u8] = b"PK\x01\x02";

/// The zip crate keeps one entry for each name, so repeats show only in the central directory itself.
fn repeated_names(bytes: &[u8], directory_start: u64) -> Vec<String> {
    let (mut seen, mut repeated) = (HashSet::default(), BTreeSet::new());
    let mut rest = bytes.get(directory_start as usize..).unwrap_or_default();
    while let Some(header) = rest.get(..46).filter(|header| header.starts_with(CENTRAL_HEADER)) {
        let [name, extra, comment] =
            [28, 30, 32].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
        let written = String::from_utf8_lossy(rest.get(46..46 + name).unwrap_or_default()).replace('\\', "/");
        if !written.ends_with('/') && !seen.insert(paths::join("", &written)) {
            repeated.insert(written);
        }
        rest = rest.get(46 + name + extra + comment..).unwrap_or_default();
    }
    repeated.into_iter().collect()
}
