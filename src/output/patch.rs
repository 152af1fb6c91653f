//! Changes to files, as a patch that `git apply` takes in the working directory.
//!
//! An edit or a new file is a plain unified diff, whose paths start with `./` so that `patch -p0` takes it too. Only
//! what that format cannot say gets git's extended headers, whose paths git reads from the top of the repository.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use flate2::Compression;
use flate2::read::ZlibEncoder;
use similar::TextDiff;

use super::escape::escape_commands;
use crate::engine::fix::Rewrite;
use crate::fs::FileSource;
use crate::fs::git::{Repository, blob_id};
use crate::paths;
use crate::text::safe::{SafeText, safe};
use crate::text::source::{Encoding, Source};
use crate::text::{secrets, words};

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
            text += binary(files.repository_at(top).as_deref(), change.old, change.new);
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

const BASE85: &[u8; 85] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/// A line starts with the letter that gives its number of bytes, from 1.
const LENGTHS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Git's binary patch, for a file whose lines cannot be printed as they are.
fn binary(repository: Option<&Repository>, old: Option<&[u8]>, new: &[u8]) -> SafeText {
    try_binary(repository, old, new).unwrap_or_else(|error| safe!("# cannot make a patch: {}\n", error.to_string()))
}

fn try_binary(repository: Option<&Repository>, old: Option<&[u8]>, new: &[u8]) -> io::Result<SafeText> {
    let new_id = blob_id(repository, new)?;
    let old_id = old.map_or_else(|| Ok("0".repeat(new_id.len())), |old| blob_id(repository, old))?;
    let mut compressed = Vec::new();
    ZlibEncoder::new(new, Compression::default()).read_to_end(&mut compressed)?;
    let lines: SafeText = compressed.chunks(LENGTHS.len()).map(|bytes| safe!("{}\n", line(bytes))).collect();
    Ok(safe!("index {}..{}\nGIT binary patch\nliteral {}\n{}\n", old_id, new_id, new.len(), lines))
}

fn line(bytes: &[u8]) -> String {
    let digits = bytes.chunks(4).flat_map(|group| {
        let value = u32::from_be_bytes(std::array::from_fn(|at| group.get(at).copied().unwrap_or(0)));
        (0..5).rev().map(move |place| BASE85[(value / 85_u32.pow(place) % 85) as usize])
    });
    [LENGTHS[bytes.len() - 1]].into_iter().chain(digits).map(char::from).collect()
}

const CONTEXT_LINES: usize = 3;

pub struct Hunks {
    pub text: SafeText,
    /// Whether they turn the old bytes into the new. They do not if anything in them is masked, escaped or UTF-16.
    pub is_exact: bool,
}

impl Hunks {
    pub fn new(old: &Source, new: &Source) -> Self {
        if old.bytes() == new.bytes() {
            return Self { text: SafeText::default(), is_exact: true };
        }
        let [before, after] = [old, new].map(printable_text);
        let shown = |context| SafeText::lay_out([&before, &after], [context], unified);
        if let [Ok(old), Ok(new)] = [old, new].map(|source| str::from_utf8(source.bytes())) {
            let is_unchanged = [before.as_str(), after.as_str()] == [old, new];
            // Less context may leave out the line that cannot be printed. Git needs at least one line of it.
            for context in (1..=CONTEXT_LINES).rev() {
                let text = shown(context);
                if escape_commands(text.as_str()) == text.as_str()
                    && (is_unchanged || text.as_str() == unified([old, new], [context]))
                {
                    return Self { text, is_exact: true };
                }
            }
        }
        Self { text: shown(CONTEXT_LINES), is_exact: false }
    }
}

fn unified([before, after]: [&str; 2], [context]: [usize; 1]) -> String {
    let lines = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(before, after);
    lines.unified_diff().context_radius(context).to_string()
}

/// The text is escaped before it is compared, or a lone carriage return would end a line. CRLF and a byte-order mark
/// are kept, because the patch must match the file.
fn printable_text(source: &Source) -> SafeText {
    let bom = if source.has_bom && source.encoding == Encoding::Utf8 { "\u{feff}" } else { "" };
    SafeText::literal(bom) + SafeText::file_contents(&source.text)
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
