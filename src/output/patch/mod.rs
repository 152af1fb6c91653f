//! Changes to files, as a patch that `git apply` takes in the working directory.
//!
//! An edit or a new file is a plain unified diff, whose paths start with `./` so that `patch -p0` takes it too. Only
//! what that format cannot say gets git's extended headers, whose paths git reads from the top of the repository.

mod binary;
mod hunks;

use std::path::{Path, PathBuf};

use crate::engine::fix::Rewrite;
use crate::fs::FileSource;
use crate::paths;
use crate::text::safe::{SafeText, safe};
use crate::text::source::{Encoding, Source};
use crate::text::{secrets, words};
use hunks::Hunks;

/// What happens to one file. Its paths are absolute.
pub struct FileChange<'a> {
    pub path: &'a Path,
    /// `None` for a new file.
    pub old: Option<&'a [u8]>,
    pub new: &'a [u8],
    pub renamed_to: Option<&'a Path>,
    pub makes_executable: bool,
}

impl<'a> From<&'a Rewrite> for FileChange<'a> {
    fn from(file: &'a Rewrite) -> Self {
        let (old, renamed_to) = (Some(file.old.bytes()), file.renamed_to.as_deref());
        Self { path: &file.path, old, new: &file.new, renamed_to, makes_executable: file.makes_executable }
    }
}

pub fn render<'a>(files: &dyn FileSource, changes: impl IntoIterator<Item = FileChange<'a>>) -> SafeText {
    let top = files.repository_root(paths::working_directory()).unwrap_or(paths::working_directory());
    let mut patches: Vec<Patch> = changes.into_iter().map(|change| Patch::new(files, top, &change)).collect();
    // Git and `patch` would read the `---` line of a plain diff as a part of an extended header above it.
    patches.sort_by_key(|patch| patch.is_extended);
    patches.into_iter().map(|patch| patch.text).collect()
}

struct Patch {
    text: SafeText,
    is_extended: bool,
}

impl Patch {
    fn new(files: &dyn FileSource, top: &Path, change: &FileChange) -> Self {
        let [old, new] = [change.old.unwrap_or_default(), change.new].map(|bytes| Source::decode(bytes.to_vec()));
        let hunks = Hunks::new(&old, &new);
        // A binary patch would carry the secret, only encoded.
        let is_binary = !hunks.is_exact && secrets::redact(&new.text) == new.text;
        let [from, to] = [change.path, change.renamed_to.unwrap_or(change.path)].map(|it| without_symlinks(files, it));
        let is_extended = is_binary
            || from != to
            || change.makes_executable
            || (change.old.is_none() && change.new.is_empty())
            || may_be_read_from_top(&from, top);

        let mut text = notes(&paths::display(&to), &old, &new, !hunks.is_exact && !is_binary);
        let base = if is_extended { top } else { paths::working_directory() };
        let [from, to] = [from, to].map(|path| paths::relative(&path, base));
        if is_binary {
            text += hunks.text.map(|text| text.lines().map(|line| format!("# {line}\n")).collect());
        }
        if is_extended {
            text += extended_header(change, &from, &to);
        }
        if is_binary {
            text += binary::render(files.repository_at(top).as_deref(), change.old, change.new);
        } else if !hunks.text.is_empty() {
            let from = if change.old.is_some() { label(&from) } else { safe!("/dev/null") };
            text += safe!("--- {}\n+++ {}\n{}", from, label(&to), hunks.text);
        }
        Self { text, is_extended }
    }
}

/// Comments on what a reader cannot see in the lines. Git and `patch` skip them.
fn notes(path: &str, old: &Source, new: &Source, is_masked: bool) -> SafeText {
    let mut text = SafeText::default();
    if old.encoding == Encoding::Utf16 && new.encoding == Encoding::Utf8 {
        text += safe!("# save {} as UTF-8\n", path);
    } else if old.has_bom && !new.has_bom {
        text += safe!("# remove the byte-order mark from {}\n", path);
    }
    if is_masked {
        text += safe!("# {} holds a secret, so this patch is masked and does not apply\n", path);
    }
    text
}

fn extended_header(change: &FileChange, from: &str, to: &str) -> SafeText {
    let mut text = safe!("diff --git {} {}\n", quoted(&format!("./{from}")), quoted(&format!("./{to}")));
    match (change.old, change.makes_executable) {
        (None, true) => text += safe!("new file mode 100755\n"),
        (None, false) => text += safe!("new file mode 100644\n"),
        (Some(_), true) => text += safe!("old mode 100644\nnew mode 100755\n"),
        (Some(_), false) => {}
    }
    if from != to {
        text += safe!("rename from {}\nrename to {}\n", quoted(from), quoted(to));
    }
    text
}

/// Git changes no file behind a symlink, so such a file gets its real path if that is in the working directory.
fn without_symlinks(files: &dyn FileSource, path: &Path) -> PathBuf {
    let resolve = |folder: &Path| Some(files.canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?));
    let real = path.ancestors().skip(1).find_map(resolve);
    real.filter(|real| real.starts_with(paths::working_directory())).unwrap_or_else(|| path.to_owned())
}

/// In the subfolder `a`, git takes `./a/b` in a plain diff as a path from the top of the repository.
fn may_be_read_from_top(path: &Path, top: &Path) -> bool {
    let here = paths::working_directory();
    here != top && here.strip_prefix(top).is_ok_and(|prefix| path.starts_with(here.join(prefix)))
}

/// A path on a `---` or `+++` line, where only a tab ends a name that has a space.
fn label(path: &str) -> SafeText {
    quoted(&format!("./{path}")) + SafeText::literal(if path.contains(' ') { "\t" } else { "" })
}

/// In C's quotes, as git writes it, if it has a character that cannot be printed as it is.
fn quoted(path: &str) -> SafeText {
    let is_special = |c: char| matches!(c, '"' | '\\' | '#') || words::is_unprintable(c);
    if !path.contains(is_special) {
        return SafeText::line(path);
    }
    let octal = |c: char| c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect();
    // Masked first, because a secret that follows an escape would not be recognised.
    let masked = secrets::redact(path);
    safe!("\"{}\"", masked.chars().map(|c| if is_special(c) { octal(c) } else { c.to_string() }).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fs::Memory;

    #[test]
    fn a_new_file_comes_from_dev_null_and_a_mode_change_comes_last() {
        let [script, notes] = ["run.sh", "my notes.md"].map(|name| paths::absolute(Path::new(name)));
        let new = FileChange { path: &notes, old: None, new: b"a\n", renamed_to: None, makes_executable: false };
        let mode = FileChange { path: &script, old: Some(b"a\n"), makes_executable: true, ..new };
        assert_eq!(
            render(&Memory::default(), [mode, new]).as_str(),
            "--- /dev/null\n+++ ./my notes.md\t\n@@ -0,0 +1 @@\n+a\n\
             diff --git ./run.sh ./run.sh\nold mode 100644\nnew mode 100755\n"
        );
    }
}
