//! Symlinks that git has checked out as text files, as it does on Windows by default.

use std::path::Path;

use crate::fs::FileSource;
use crate::paths;

pub const MAX_BYTES: u64 = 300;

/// Whether `text`, the whole content of `file`, is the target of a symlink. Git writes it with no line ending.
/// Without the files around it, only a path that starts with `../` counts.
pub fn is_link_target(text: &str, file: &Path, project: Option<&dyn FileSource>) -> bool {
    if text.is_empty() || text.len() as u64 > MAX_BYTES || text.contains(char::is_whitespace) || text.starts_with('/') {
        return false;
    }
    let target = paths::normalize(&file.with_file_name(text));
    let is_path = text.contains(char::is_alphanumeric) && text.contains(['/', '.']);
    is_path && (text.starts_with("../") || (target != file && project.is_some_and(|project| project.exists(&target))))
}
