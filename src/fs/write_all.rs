//! Writes several files, or none.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, anyhow};

use super::write;
use crate::paths;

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
    for (index, change) in changes.iter().enumerate() {
        let Err(error) = change.make() else { continue };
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
    fn make(&self) -> io::Result<()> {
        match self.old {
            Some(old) => write::update(self.path, old, self.new),
            None => {
                write::create_parent(self.path)?;
                let mut file = fs::File::create_new(self.path)?;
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
