//! Lists a skill's folder, sorting what ships from what does not.

use std::fs::FileType;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use foldhash::HashSet;
use walkdir::WalkDir;

use super::file::{File, Unread};
use super::files::Files;
use super::left_out::{LeftOut, Reason};
use crate::discover::{ARCHIVE_EXTENSIONS, Entry, Ignores, Kind, Listing, Root};
use crate::fs::checksums;
use crate::text::words;
use crate::{limits, paths};

/// A folder that has yet to be gone through.
struct Folder {
    disk: PathBuf,
    /// Inside the skill.
    path: String,
    listing: Option<Arc<Listing>>,
    ignores: Ignores,
    behind_link: bool,
}

/// The files in the folder of `root`, unsorted and without the skill file. Fails if what the skill holds cannot be
/// told.
pub(super) fn list(root: &Root) -> io::Result<Files> {
    let listing = root.listing.clone().filter(|_| root.kind == Kind::Folder);
    let (disk, ignores) = (root.path().to_owned(), root.ignores.clone());
    let mut pending = vec![Folder { disk, path: String::new(), listing, ignores, behind_link: false }];
    let (mut files, mut entries_seen) = (Files::default(), 0);
    while let Some(mut folder) = pending.pop() {
        let read = || read_listing(&folder.disk).map(Arc::new);
        let listing = match folder.listing.take().map_or_else(read, Ok) {
            Ok(listing) => listing,
            Err(error) => {
                files.unread.push((folder.path, error.into()));
                continue;
            }
        };
        entries_seen += listing.0.len();
        if entries_seen > limits::SKILL_FILES {
            return Err(limits::over_limit(format!("it holds over {} files", words::number(limits::SKILL_FILES))));
        }
        if paths::parts(&folder.path).count() > limits::FOLDER_DEPTH {
            return Err(too_deep());
        }
        folder.sort_entries(root, &listing, &mut files, &mut pending);
    }
    Ok(files)
}

/// For a folder that the search did not list, such as that of a skill named by one of its files.
fn read_listing(folder: &Path) -> io::Result<Listing> {
    let entries =
        WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().take(limits::SKILL_FILES + 1).map(|entry| {
            let entry = entry.map_err(|error| error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into()))?;
            Ok(Entry { name: entry.file_name().to_owned(), kind: entry.file_type(), inside: None })
        });
    entries.collect::<io::Result<_>>().map(Listing)
}

impl Folder {
    fn sort_entries(self, root: &Root, listing: &Listing, files: &mut Files, pending: &mut Vec<Self>) {
        let is_top = self.path.is_empty();
        let packed = listing.get(checksums::FILE).map(|_| pack_output(&self.disk)).unwrap_or_default();
        let is_output = |name: &str| packed.contains(name) || name.starts_with('.');
        if !is_top && !packed.is_empty() && listing.0.iter().all(|entry| entry.name.to_str().is_some_and(is_output)) {
            return files.left_out.push(LeftOut { path: self.path, is_folder: true, reason: Reason::PackOutput });
        }
        let ignores = self.ignores.with_listed(&self.disk, listing);
        let unread = ignores.unread().filter(|(file, _)| is_top || file.starts_with(&self.disk));
        files.unread.extend(unread.map(|(file, error)| (paths::relative(file, root.path()), error.into())));

        let skill_file = root.file.file_name().filter(|_| is_top && root.kind == Kind::Folder);
        for entry in listing.0.iter().filter(|entry| Some(entry.name.as_os_str()) != skill_file) {
            let (name, disk) = (entry.name.to_string_lossy(), self.disk.join(&entry.name));
            let path = [self.path.as_str(), if is_top { "" } else { "/" }, &name].concat();
            let is_link = entry.kind.is_symlink();
            let kind = if is_link { disk.metadata().ok().map(|found| found.file_type()) } else { Some(entry.kind) };
            let (is_folder, is_file) =
                (kind.as_ref().is_some_and(FileType::is_dir), kind.as_ref().is_some_and(FileType::is_file));
            let reason = Reason::by_name(&path, is_folder)
                .or_else(|| packed.contains(&*name).then_some(Reason::PackOutput))
                .or_else(|| by_pattern(root, &ignores, &disk, is_folder))
                .or_else(|| if is_link { link_fault(root, &disk, self.behind_link && is_folder) } else { None })
                .or_else(|| (!is_folder && !is_file).then_some(Reason::NotAFile));
            let behind_link = self.behind_link || is_link;
            if let Some(reason) = reason {
                files.left_out.push(LeftOut { path, is_folder, reason });
            } else if entry.name.to_str().is_none() {
                files.unread.push((path, Unread { cause: "its name is not UTF-8".into(), is_over_limit: false }));
            } else if is_folder {
                pending.push(Self { disk, path, listing: entry.inside.clone(), ignores: ignores.clone(), behind_link });
            } else {
                let mut file = File::on_disk(path, disk);
                (file.is_link, file.is_listed) = (behind_link, true);
                files.kept.push(file);
            }
        }
    }
}

/// Why the author's own patterns keep `disk` out, if they do.
fn by_pattern(root: &Root, ignores: &Ignores, disk: &Path, is_folder: bool) -> Option<Reason> {
    let ignored = ignores.leaves_out(disk, is_folder).map(Reason::Ignored);
    ignored.or_else(|| root.config.pack_exclude.matches(disk, is_folder).then_some(Reason::Config))
}

pub(super) fn too_deep() -> io::Error {
    limits::over_limit(format!("its folders nest over {} deep", limits::FOLDER_DEPTH))
}

/// The names of what `pack` wrote in `folder`, as its list of checksums tells them.
fn pack_output(folder: &Path) -> HashSet<String> {
    let listed = checksums::read(folder).unwrap_or_default().into_keys();
    let mut names: HashSet<String> = listed.filter(|name| paths::has_extension(name, &ARCHIVE_EXTENSIONS)).collect();
    names.extend((!names.is_empty()).then(|| checksums::FILE.to_owned()));
    names
}

/// Why the symlink at `link` is not stored as its content.
fn link_fault(root: &Root, link: &Path, is_second_folder_link: bool) -> Option<Reason> {
    let (Ok(target), Ok(skill)) = (fs::canonicalize(link), fs::canonicalize(root.path())) else {
        return Some(Reason::DanglingLink);
    };
    if !target.starts_with(&skill) {
        return Some(Reason::LinkOutside);
    }
    if is_second_folder_link || link.parent().and_then(|folder| fs::canonicalize(folder).ok())?.starts_with(&target) {
        return Some(Reason::NotAFile);
    }
    // A link must not carry in what is left out under its own name.
    let inside = paths::relative(&target, &skill);
    let (mut ignores, mut above) = (root.ignores.clone(), root.path().to_owned());
    let folders = paths::folders_above(&inside).map(|folder| (folder, true));
    folders.chain([(inside.as_str(), target.is_dir())]).find_map(|(path, is_folder)| {
        ignores = ignores.with_all(&above);
        let disk = root.path().join(path);
        above.clone_from(&disk);
        Reason::by_name(path, is_folder).or_else(|| by_pattern(root, &ignores, &disk, is_folder))
    })
}
