//! Paths on disk, and the slash-separated paths used inside a skill and in output.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

static WORKING_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());

pub fn working_directory() -> &'static Path {
    &WORKING_DIRECTORY
}

/// Absolute and free of `.`, `..` and Windows' `\\?\`. Symlinks stay, as a link's name is the folder a host sees.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in dunce::simplified(&WORKING_DIRECTORY.join(path)).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(clean.pop()),
            other => clean.push(other),
        }
    }
    clean
}

/// The way from `base` to `path`, both absolute, with `/` on every system.
pub fn relative(path: &Path, base: &Path) -> String {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().replace('\\', "/");
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    let joined = up.chain(down).collect::<Vec<_>>().join("/");
    if joined.is_empty() { ".".to_owned() } else { joined }
}

/// An absolute path as every output shows it: relative to the working directory.
pub fn display(path: &Path) -> String {
    relative(path, &WORKING_DIRECTORY)
}

/// The last part of `path`, or nothing where that is not UTF-8.
pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The nearest folder at or above `path` that holds `.git`.
pub fn repository_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// `path` as seen from `folder`, without `.` parts; it starts with `..` if it climbs out.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// How a file in `folder` writes `path`; both are relative to the same skill.
pub fn link_from(folder: &str, path: &str) -> String {
    let anchor = Path::new("/");
    relative(&anchor.join(path), &anchor.join(folder))
}

pub fn climbs_out(path: &str) -> bool {
    path == ".." || path.starts_with("../")
}

pub fn parent(path: &str) -> &str {
    last(b'/', path).map_or("", |at| &path[..at])
}

pub fn file_name(path: &str) -> &str {
    last(b'/', path).map_or(path, |at| &path[at + 1..])
}

pub fn extension(path: &str) -> &str {
    let name = file_name(path);
    last(b'.', name).map_or("", |at| &name[at + 1..])
}

/// `str::rfind` takes longer to set up than a path takes to search.
fn last(mark: u8, path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == mark)
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = extension(path);
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// Whether `path` lies somewhere below `folder`.
pub fn is_under(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_resolves_dots_and_keeps_a_climb() {
        assert_eq!(join("references", "./a/../b.md"), "references/b.md");
        assert_eq!(join("references", "../../../x.md"), "../../x.md");
        assert_eq!(join("", "."), "");
    }

    #[test]
    fn links_climb_to_the_shared_folder() {
        assert_eq!(link_from("references/en", "assets/a.png"), "../../assets/a.png");
        assert_eq!(link_from("", "assets/a.png"), "assets/a.png");
    }
}
