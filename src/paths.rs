//! Paths on disk, and the slash-separated paths used inside a skill and in output.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf, is_separator};
use std::sync::LazyLock;

static WORKING_DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| std::env::current_dir().unwrap_or_default());

pub fn working_directory() -> &'static Path {
    &WORKING_DIRECTORY
}

/// Absolute and free of `.`, `..` and Windows' `\\?\`. Symlinks stay, as a link's name is the folder a host sees.
pub fn absolute(path: &Path) -> PathBuf {
    let whole = WORKING_DIRECTORY.join(path);
    let mut clean = PathBuf::with_capacity(whole.as_os_str().len());
    for component in dunce::simplified(&whole).components() {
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
    if let Some(below) = plainly_below(path, base) {
        return below.replace(MAIN_SEPARATOR, "/");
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

/// The rest of `path`, if it is spelled as `base` and then plain names. Comparing by components takes many times as
/// long.
fn plainly_below<'a>(path: &'a Path, base: &Path) -> Option<&'a str> {
    let below = path.to_str()?.strip_prefix(base.to_str().filter(|base| !base.is_empty())?)?;
    let below = below.strip_prefix(MAIN_SEPARATOR)?;
    below
        .as_bytes()
        .split(|byte| is_separator(char::from(*byte)))
        .all(|name| !matches!(name, b"" | b"."))
        .then_some(below)
}

/// As `path.starts_with(folder)`, and far quicker, for paths that are as [`absolute`] gives them.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let (path, folder) = (path.as_os_str().as_encoded_bytes(), folder.as_os_str().as_encoded_bytes());
    let is_gap = |byte: &u8| is_separator(char::from(*byte));
    path.strip_prefix(folder).is_some_and(|rest| rest.first().is_none_or(is_gap) || folder.last().is_some_and(is_gap))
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
    let mut joined = String::with_capacity(folder.len() + 1 + path.len());
    for part in parts(folder).chain(parts(path)) {
        match part {
            "" | "." => {}
            ".." if !matches!(file_name(&joined), "" | "..") => joined.truncate(parent(&joined).len()),
            _ => joined.extend([if joined.is_empty() { "" } else { "/" }, part]),
        }
    }
    joined
}

/// As `split('/')`, which takes longer to set up than a path takes to search.
pub fn parts(path: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(path);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = text.bytes().position(|byte| byte == b'/').unwrap_or(text.len());
        rest = text.get(end + 1..);
        Some(&text[..end])
    })
}

/// The folders that `path` lies in, from the top: `a` and `a/b` for `a/b/c`.
pub fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.bytes().enumerate().filter(|(_, byte)| *byte == b'/').map(|(at, _)| &path[..at])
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

/// As `rfind`, and quicker for the same reason as [`parts`].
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
