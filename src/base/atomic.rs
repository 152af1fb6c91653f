//! Writes that leave the old file whole if they fail or are killed.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Starts the name of a file that is still being written; bundles leave such files out.
pub const TEMPORARY_PREFIX: &str = ".skillcheck-tmp-";

/// Replaces or creates `path`, keeping its mode. A symlink stays, and its target is replaced.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX);
    // A temporary file is private by default; a new result should follow the umask.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(&path))?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_data()?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
