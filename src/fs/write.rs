//! Writes to disk. A write that fails or is killed leaves the old file whole, unless it is another user's file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tempfile::NamedTempFile;

use super::{git, write};
use crate::paths;

/// Starts the name of a file that is still being written. Bundles leave such files out.
pub const TEMPORARY_PREFIX: &str = ".skillcheck-tmp-";

/// Replaces or creates a user's file, and keeps its mode, owner and group. A symlink stays, and its target is replaced.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut file = temporary_beside(&path)?;
    if let Ok(old) = fs::metadata(&path) {
        if copy_owner(&old, file.as_file()).is_err() {
            return overwrite(&path, bytes);
        }
        // After the owner, because a change of owner clears some bits.
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_data()?;
    persist(file, &path)
}

fn persist(file: NamedTempFile, path: &Path) -> io::Result<()> {
    let temporary = file.into_temp_path().keep()?;
    move_over(&temporary, path).inspect_err(|_| _ = fs::remove_file(&temporary))
}

/// Windows refuses to replace a file that is open, as it is for a moment in another run or a virus scanner.
pub(super) fn move_over(from: &Path, to: &Path) -> io::Result<()> {
    let retries = if cfg!(windows) { 50 } else { 0 };
    for _ in 0..retries {
        match fs::rename(from, to) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => sleep(Duration::from_millis(20)),
            result => return result,
        }
    }
    fs::rename(from, to)
}

/// Only root may give a file away, so this fails for a file that a user may write but does not own.
#[cfg(unix)]
fn copy_owner(old: &fs::Metadata, file: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let new = file.metadata()?;
    if (new.uid(), new.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    fchown(file, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn copy_owner(_: &fs::Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

/// Writes in place. The file is cut last, so that it is never empty.
fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_data()
}

/// Lets everyone who may read the file run it.
#[cfg(unix)]
pub fn make_executable(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    use super::{Disk, FileSource};

    let repository = Disk.repository_root(path).map(git::Repository::open);
    if repository.is_some_and(|it| !it.has_executable_bits && it.tracked(path).is_some()) {
        return Err(only_git_has_the_bit());
    }
    let mode = fs::metadata(path)?.permissions().mode();
    fs::set_permissions(path, fs::Permissions::from_mode(mode | 0o100 | ((mode & 0o044) >> 2)))
}

#[cfg(not(unix))]
pub fn make_executable(_: &Path) -> io::Result<()> {
    Err(only_git_has_the_bit())
}

fn only_git_has_the_bit() -> io::Error {
    io::Error::other("in this checkout only git has the executable bit; run `git add --chmod=+x` on the file")
}

/// Changes a file from `old` to `new`, which are as a checkout gives them. The file keeps the line endings that git gave it.
pub fn update(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    // Without this check, the rename would replace it.
    if fs::metadata(path)?.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    match fs::read(path)? {
        on_disk if on_disk == old => replace(path, new),
        on_disk if git::with_lf(&on_disk) == old => replace(path, &git::with_crlf(new)),
        _ => Err(io::Error::other("it has changed since it was read")),
    }
}

/// Writes a file that can be made again, so it does not wait for the disk. A symlink is replaced, not followed.
pub fn output(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = temporary_beside(path)?;
    file.as_file_mut().write_all(bytes)?;
    persist(file, path)
}

/// Fails if the file exists.
pub fn create_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    create_parent(path)?;
    File::create_new(path)?.write_all(bytes)
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    // Some disks that ignore case do nothing if only the case changes. There, the file goes by way of another name.
    let mut entries = fs::read_dir(to.with_file_name(""))?.flatten();
    if entries.any(|entry| Some(&*entry.file_name()) == to.file_name()) {
        return Ok(());
    }
    let between = from.with_added_extension("renamed");
    fs::rename(from, &between)?;
    fs::rename(&between, to)
}

/// Waits until no other run holds `folder`, and holds it until the result is dropped. `None` if the system cannot.
pub fn lock(folder: &Path) -> Option<File> {
    // Windows cannot lock a folder, and a file in it would be published with the archives.
    let stand_in = || {
        let name = crate::text::digest::sha256(fs::canonicalize(folder)?.as_os_str().as_encoded_bytes());
        File::create(std::env::temp_dir().join(format!("skillcheck-{name}.lock")))
    };
    let file = if cfg!(windows) { stand_in() } else { File::open(folder) }.ok()?;
    file.lock().ok()?;
    Some(file)
}

pub(super) fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    create_parent(path)?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX);
    // A temporary file is private by default, but a new file should follow the umask.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.tempfile_in(path.parent().unwrap_or(path))
}

pub struct FileWrite<'a> {
    pub path: &'a Path,
    /// What the file must hold now; `None` if it must not exist.
    pub old: Option<&'a [u8]>,
    pub new: &'a [u8],
}

/// Makes the changes in order. If one fails, those before it are undone.
///
/// A process that is killed cannot undo, so put new files before the files that lose text to them.
pub fn write_all(changes: &[FileWrite]) -> Result<()> {
    let new_folders: Vec<&Path> = changes.iter().filter_map(|it| it.path.parent()).filter(|it| !it.exists()).collect();
    // A new file holds text from the last one, so it must be no more open, and belong to the same user.
    let source = changes.last().filter(|last| last.old.is_some()).and_then(|last| fs::metadata(last.path).ok());
    let source = source.as_ref();
    for (index, change) in changes.iter().enumerate() {
        let Err(error) = change.make(source) else { continue };
        let failure = format!("cannot write {}: {error}", paths::display(change.path));
        // Stop at the first that cannot be undone: it may need the new files before it.
        for done in changes[..index].iter().rev() {
            done.undo().map_err(|error| anyhow!("{failure}; cannot restore {}: {error}", paths::display(done.path)))?;
        }
        for folder in new_folders {
            // This fails only if the folder was never made, or if something else has put a file there.
            let _ = fs::remove_dir(folder);
        }
        return Err(anyhow!("{failure}; nothing was changed"));
    }
    Ok(())
}

impl FileWrite<'_> {
    fn make(&self, source: Option<&fs::Metadata>) -> io::Result<()> {
        match self.old {
            Some(old) => write::update(self.path, old, self.new),
            None => {
                let new_folder = self.path.parent().filter(|folder| !folder.exists());
                write::create_parent(self.path)?;
                let mut file = fs::File::create_new(self.path)?;
                if let Some(source) = source {
                    // Only root may give files away, and only root needs to.
                    let _ = copy_owner(source, &file);
                    let _ = new_folder.map(|folder| File::open(folder).and_then(|it| copy_owner(source, &it)));
                    // On Windows they only say read-only, and such a file could not be removed again.
                    if cfg!(unix) {
                        file.set_permissions(source.permissions()).or_else(|error| self.undo().and(Err(error)))?;
                    }
                }
                file.write_all(self.new).and_then(|()| file.sync_data()).or_else(|error| self.undo().and(Err(error)))
            }
        }
    }

    fn undo(&self) -> io::Result<()> {
        match self.old {
            Some(old) => write::update(self.path, self.new, old),
            None => fs::remove_file(self.path),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_undoes_the_others() {
        let folder = tempfile::tempdir().unwrap();
        let [new, first, second] = ["new/a.md", "first.md", "second.md"].map(|name| folder.path().join(name));
        fs::write(&first, "old").unwrap();
        fs::write(&second, "edited").unwrap();
        let change = |path, old| FileWrite { path, old, new: b"new" };
        let error = write_all(&[change(&new, None), change(&first, Some(b"old")), change(&second, Some(b"old"))]);
        assert!(error.unwrap_err().to_string().ends_with("it has changed since it was read; nothing was changed"));
        assert_eq!([first, second].map(|path| fs::read_to_string(path).unwrap()), ["old", "edited"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
