//! Absolute paths, and the slash-separated paths that are used inside a skill and in output. Nothing here reads a file.

use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

/// Outside a git repository, this file also marks the top of a project.
pub const CONFIG_FILE: &str = "skillcheck.toml";

/// Used to resolve the paths that the user typed, and to shorten those that are shown.
/// It never decides whether a file is ignored, or whether there is a finding.
pub fn working_directory() -> &'static Path {
    static WORKING_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());
    &WORKING_DIRECTORY
}

/// A path that the user typed, made absolute and normalized.
pub fn absolute(path: &Path) -> PathBuf {
    normalize(&working_directory().join(path))
}

/// Removes `.`, `..` and Windows' `\\?\`. Symlinks stay, because a link's name is the folder name that a host sees.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in dunce::simplified(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                normal.pop();
            }
            other => normal.push(other),
        }
    }
    normal
}

/// `path` relative to `base`, both absolute, with `/` on every system.
pub fn relative(path: &Path, base: &Path) -> String {
    if let Some(inside) = below(path, base).filter(|_| cfg!(unix)) {
        return inside.to_string_lossy().into_owned();
    }
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.to_string_lossy().replace('\\', "/");
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    let joined = up.chain(down).collect::<Vec<_>>().join("/");
    if joined.is_empty() { ".".to_owned() } else { joined }
}

/// The part of `path` below `folder`, if both are written in the same normal form. Comparing them part by part, as
/// `Path` does, takes ten times as long.
pub fn below<'a>(path: &'a Path, folder: &Path) -> Option<&'a Path> {
    let quickly = || path.to_str()?.strip_prefix(folder.to_str()?)?.strip_prefix(std::path::MAIN_SEPARATOR);
    let is_normal = |rest: &&str| {
        !rest.is_empty()
            && !rest.starts_with('/')
            && !rest.ends_with(['/', '.'])
            && !rest.contains("./")
            && !rest.contains("//")
    };
    quickly().filter(is_normal).map(Path::new)
}

/// An absolute path as every output shows it: relative to the working directory.
pub fn display(path: &Path) -> String {
    relative(path, working_directory())
}

/// The last part of `path`; empty if that is not UTF-8.
pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// `path` as seen from `folder`, without `.` parts. The result starts with `..` if it escapes.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The folders above `path`, from the top: `a` and `a/b` for `a/b/c`.
pub fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

/// The link from a file in `folder` to `path`. Both are relative to the same skill.
pub fn link_from(folder: &str, path: &str) -> String {
    let anchor = Path::new("/");
    relative(&anchor.join(path), &anchor.join(folder))
}

/// Whether a result of [`join`] is outside the folder that it started from.
pub fn escapes(path: &str) -> bool {
    path == ".." || path.starts_with("../")
}

/// As `rsplit_once` with an ASCII `separator`, which is several times slower on text this short.
fn split_at_last(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

pub fn parent(path: &str) -> &str {
    split_at_last(path, b'/').map_or("", |(parent, _)| parent)
}

pub fn file_name(path: &str) -> &str {
    split_at_last(path, b'/').map_or(path, |(_, name)| name)
}

pub fn extension(path: &str) -> &str {
    split_at_last(file_name(path), b'.').map_or("", |(_, extension)| extension)
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = extension(path);
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// Whether `path` is somewhere below `folder`.
pub fn is_under(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// Whether a name in `path` has one of these words, or its plural. `latest.md` has no word `test`.
pub fn has_word(path: &str, words: &[&str]) -> bool {
    let mut all = path.split(['/', '.', '-', '_']);
    all.any(|word| words.iter().any(|known| word.trim_end_matches('s').eq_ignore_ascii_case(known)))
}

pub fn is_test(path: &str) -> bool {
    has_word(path, &["test", "testdata", "conftest", "fixture"])
}

/// As a file system that ignores case compares it: in lower case, with accents composed.
pub fn folded(path: &str) -> String {
    if path.is_ascii() { path.to_ascii_lowercase() } else { path.nfc().collect::<String>().to_lowercase() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_resolves_dots_and_keeps_an_escape() {
        assert_eq!(join("references", "./a/../b.md"), "references/b.md");
        assert_eq!(join("references", "../../../x.md"), "../../x.md");
        assert_eq!(join("", "."), "");
    }

    #[test]
    fn links_go_up_to_the_shared_folder() {
        assert_eq!(link_from("references/en", "assets/a.png"), "../../assets/a.png");
        assert_eq!(link_from("", "assets/a.png"), "assets/a.png");
    }
}
