//! Lists of patterns in the syntax of `.gitignore`. gix parses and matches them, as git does.

use std::io;
use std::path::Path;
use std::sync::OnceLock;

use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};

use super::pattern_filter::PatternFilter;
use crate::limits;
use crate::text::words;

/// Up to this many patterns, trying each is quicker than building a filter.
const SHORT_LIST: usize = 64;

#[derive(Debug, Default)]
pub struct PatternList {
    patterns: Vec<Pattern>,
    filter: OnceLock<PatternFilter>,
    /// The lines that braces have expanded to. Some may be blank or comments, which are not among `patterns`.
    expansions: usize,
}

impl PatternList {
    /// The lines of a file that git reads.
    pub(super) fn from_git_file(text: &str) -> io::Result<Self> {
        let mut list = Self::default();
        text.split('\n').try_for_each(|line| list.add(line.strip_suffix('\r').unwrap_or(line)))?;
        Ok(list)
    }

    pub(super) fn from_skillignore(text: &str) -> io::Result<Self> {
        let mut list = Self::default();
        for line in text.split(['\r', '\n']).filter(|line| !line.starts_with('#')) {
            // PowerShell's `>>` appends UTF-16. Such a pattern would match nothing, and the file would ship.
            if line.contains(['\0', char::REPLACEMENT_CHARACTER]) {
                return Err(io::Error::other("a pattern is not UTF-8; save the file as UTF-8"));
            }
            list.add_with_braces(line)?;
        }
        Ok(list)
    }

    /// Adds a pattern of `skillcheck.toml`, which may also be written as `./vendor` or `vendor\old`.
    pub fn add_from_config(&mut self, written: &str) -> io::Result<()> {
        let with_slashes = written.replace('\\', "/");
        let path = if with_slashes.starts_with("./") { &with_slashes[1..] } else { &with_slashes };
        self.add_with_braces(path)?;
        if path.matches('{').count() != path.matches('}').count() && !written.contains("\\{") {
            return Err(io::Error::other("its braces do not match"));
        }
        // In `drafts\*`, the backslash may be a separator or an escape. Both meanings count.
        let escapes_punctuation = |rest: &str| rest.starts_with(['*', '?', '[', ']', '{', '}', '!', '#', ' ']);
        if written.contains('\\') && written.split('\\').skip(1).all(escapes_punctuation) {
            self.add_with_braces(if written.starts_with("./") { &written[1..] } else { written })?;
        }
        Ok(())
    }

    /// skillcheck's own files also take `*.{psd,key}`, as they did in release 0.1.0.
    fn add_with_braces(&mut self, line: &str) -> io::Result<()> {
        if line.starts_with('#') {
            return Ok(());
        }
        self.add(line)?;
        let mut pending = alternatives(line);
        while let Some(pattern) = pending.pop() {
            let more = alternatives(&pattern);
            if more.is_empty() {
                self.expansions += 1;
                self.add(&pattern)?;
            }
            if self.expansions > limits::PATTERNS_PER_LIST {
                return over_limit("there are", limits::PATTERNS_PER_LIST, "patterns");
            }
            pending.extend(more);
        }
        Ok(())
    }

    fn add(&mut self, line: &str) -> io::Result<()> {
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        if line.len() > limits::PATTERN_BYTES {
            return over_limit("a pattern is", limits::PATTERN_BYTES, "bytes");
        }
        if line.matches("**/").count() > limits::PATTERN_GLOBSTARS {
            return over_limit("a pattern has", limits::PATTERN_GLOBSTARS, "`**`");
        }
        if self.patterns.len() >= limits::PATTERNS_PER_LIST {
            return over_limit("there are", limits::PATTERNS_PER_LIST, "patterns");
        }
        self.patterns.extend(gix_ignore::parse(line.as_bytes(), false).map(|(pattern, ..)| pattern));
        Ok(())
    }

    /// Whether the last pattern that matches `path` excludes it; `None` if none matches.
    ///
    /// Paths are relative to the folder of the patterns. A pattern that excludes every file or every folder inside
    /// the folder `exempt`, as `*` does, does not count.
    pub(super) fn excludes(&self, path: &Path, is_folder: bool, case: Case, exempt: Option<&Path>) -> Option<bool> {
        let path = Candidate::new(path, is_folder, case);
        // Only a wildcard can match a name with a NUL.
        let any_entry = exempt.map(|exempt| Candidate::new(&exempt.join("\0"), true, case));
        let decides = |pattern: &&Pattern| {
            path.matches(pattern)
                && (pattern.is_negative() || !any_entry.as_ref().is_some_and(|it| it.matches(pattern)))
        };
        let last = if self.patterns.len() <= SHORT_LIST {
            self.patterns.iter().rfind(decides)
        } else {
            let filter = self.filter.get_or_init(|| PatternFilter::new(self.texts().enumerate()));
            filter.candidates(&path.bytes).into_iter().map(|index| &self.patterns[index]).rfind(decides)
        };
        Some(!last?.is_negative())
    }

    /// Whether a pattern names the relative `path`, or a folder above it. The deepest match decides.
    pub fn covers(&self, path: &Path, is_folder: bool) -> bool {
        let mut steps = path.ancestors().filter(|step| !step.as_os_str().is_empty()).enumerate();
        steps.find_map(|(up, step)| self.excludes(step, is_folder || up > 0, Case::Sensitive, None)).unwrap_or(false)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.patterns.iter().map(|pattern| str::from_utf8(&pattern.text).unwrap_or_default())
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }
}

fn over_limit(what: &str, limit: usize, unit: &str) -> io::Result<()> {
    Err(limits::over_limit(format!("{what} over {} {unit}", words::number(limit))))
}

/// A path in the form that gix matches.
pub(super) struct Candidate {
    bytes: Vec<u8>,
    name_start: Option<usize>,
    is_folder: bool,
    case: Case,
}

impl Candidate {
    pub fn new(path: &Path, is_folder: bool, case: Case) -> Self {
        let bytes = slash_bytes(path);
        let name_start = bytes.iter().rposition(|byte| *byte == b'/').map(|slash| slash + 1);
        Self { bytes, name_start, is_folder, case }
    }

    pub fn matches(&self, pattern: &Pattern) -> bool {
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        pattern.matches_repo_relative_path(
            self.bytes[..].into(),
            self.name_start,
            Some(self.is_folder),
            self.case,
            mode,
        )
    }
}

/// A relative path as git writes it, with `/` on every system.
pub(super) fn slash_bytes(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    bytes.map(|byte| if std::path::is_separator(char::from(*byte)) { b'/' } else { *byte }).collect()
}

/// `pattern` once for each alternative of its first innermost `{a,b}`; empty if it has none.
fn alternatives(pattern: &str) -> Vec<String> {
    for (close, _) in pattern.match_indices('}') {
        let Some(open) = pattern[..close].rfind('{') else { continue };
        let (before, inside, after) = (&pattern[..open], &pattern[open + 1..close], &pattern[close + 1..]);
        if !inside.contains('}') && !before.ends_with('\\') {
            let choices = inside.split(',').filter(|choice| !choice.is_empty());
            return choices.map(|choice| [before, choice, after].concat()).collect();
        }
    }
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(written: &str, path: &str) -> bool {
        let mut list = PatternList::default();
        list.add_from_config(written).unwrap();
        let is_covered = list.covers(Path::new(path), false);
        assert!(
            !is_covered || !PatternFilter::new(list.texts().enumerate()).candidates(path.as_bytes()).is_empty(),
            "{written}"
        );
        is_covered
    }

    #[test]
    fn a_config_takes_escapes_windows_paths_and_braces() {
        for (written, path) in [
            (r"notes\[1\].md", "a/notes[1].md"),
            (r"\#draft", "a/#draft"),
            (r"\!old", "!old/x"),
            (r"vendor\old", "vendor/old/x"),
            (r".\vendor\*", "vendor/x"),
            (r"skills\**\draft", "skills/a/b/draft/x"),
            ("*.{psd,{key,pem}}", "a/b.pem"),
            ("{{name}}", "{{name}}/x"),
            ("*.{key}", "a.key"),
            ("**/a/**/b", "a/b"),
        ] {
            assert!(covers(written, path), "{written}");
        }
        assert!(!covers(r"vendor\old", "vendorold") && !covers("./a", "b/a") && !covers("*.{a,b}", "x.c"));
        assert!(!covers("vendor/{a,}", "vendor/b/x"));
    }

    #[test]
    fn patterns_that_would_take_too_long_are_refused() {
        for line in ["{a,b}".repeat(40), "**/".repeat(20) + "x"] {
            assert_eq!(PatternList::from_skillignore(&line).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
        }
    }

    #[test]
    fn braces_that_expand_to_no_pattern_count_too() {
        for line in ["{#,#}".repeat(40), "{ , }".repeat(40)] {
            assert_eq!(PatternList::from_skillignore(&line).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
        }
        assert!(!covers(&format!("#{}", "{a,b}".repeat(40)), "a"));
    }
}
