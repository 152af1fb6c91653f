//! Finds a skill's files in text that names them by path, name, folder or prefix.

use std::borrow::Cow;
use std::cell::{LazyCell, OnceCell};
use std::cmp::Ordering;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::files::Files;
use super::mentions::{self, Mention};
use crate::{limits, paths};

/// A callback. It takes a file's index, the span that names it, and whether that span has the file's own name.
type Found<'a> = &'a mut dyn FnMut(usize, Range<usize>, bool);

/// A name that matches many files is looked up only the first time, because every file may repeat it.
pub struct Names<'a> {
    files: &'a Files,
    /// Paths with the same last part are sorted by [`compare_from_end`], here and in `folders`.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// Documents by their [`case_folded`] path. A path in the wrong letter case must not also cause `unused-document`.
    by_lower_path: OnceCell<HashMap<String, usize>>,
    /// Folder paths by their last part.
    folders: HashMap<&'a str, Vec<&'a str>>,
    /// Names with spaces or other scripts, which [`mentions::scan`] cannot find.
    unusual_names: Vec<&'a str>,
    unusual_finder: Option<AhoCorasick>,
    seen_unusual: HashSet<&'a str>,
    seen_suffixes: HashSet<String>,
    visited_folders: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn new(files: &'a Files) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::default();
        let mut folders = HashMap::<_, Vec<_>>::default();
        let mut seen = HashSet::default();
        for (index, file) in files.kept.iter().enumerate() {
            by_name.entry(paths::file_name(&file.path)).or_default().push(index);
            for folder in paths::folders_above(&file.path).rev().take_while(|folder| seen.insert(*folder)) {
                folders.entry(paths::file_name(folder)).or_default().push(folder);
            }
        }
        by_name
            .values_mut()
            .for_each(|all| all.sort_by(|a, b| compare_from_end(&files.kept[*a].path, &files.kept[*b].path)));
        folders.values_mut().for_each(|all| all.sort_by(|a, b| compare_from_end(a, b)));
        let mut unusual_names: Vec<&str> =
            by_name.keys().chain(folders.keys()).copied().filter(|name| !mentions::is_plain_name(name)).collect();
        unusual_names.sort_unstable();
        // macOS may store an accented name decomposed, where the text has it composed.
        let forms = |name: &'a str| {
            let mut forms = vec![name.to_owned(), name.nfc().collect(), name.nfd().collect()];
            forms.sort_unstable();
            forms.dedup();
            forms.into_iter().map(move |form| (name, form))
        };
        let (unusual_names, forms): (Vec<&str>, Vec<String>) = unusual_names.into_iter().flat_map(forms).unzip();
        // The default, a DFA, takes longer to build than these searches take.
        let build = || AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(forms).ok();
        let unusual_finder = if unusual_names.is_empty() { None } else { build() };
        let (by_lower_path, seen_unusual, seen_suffixes, visited_folders) = Default::default();
        Self {
            files,
            by_name,
            by_lower_path,
            folders,
            unusual_names,
            unusual_finder,
            seen_unusual,
            seen_suffixes,
            visited_folders,
        }
    }

    /// Calls `found` with each file that the file `from` names.
    pub fn find_in(&mut self, from: usize, found: Found) {
        let file = &self.files.kept[from];
        let text = file.text();
        let here = paths::parent(&file.path);
        let mut seen: HashSet<&str> = HashSet::default();
        for mention in mentions::scan(text, 0) {
            let path = self.path_in(&mention, &text[mention.span.end..]);
            let name = paths::file_name(&path).trim_start_matches('@');
            let is_file = self.by_name.contains_key(name);
            if !is_file && paths::has_extension(name, &["md"]) {
                self.in_other_case(here, &path).into_iter().for_each(|index| found(index, mention.span.clone(), true));
            }
            if (is_file || self.folders.contains_key(name)) && seen.insert(mention.text) {
                self.find_by_name(here, path.trim_start_matches('@'), name, &mention.span, found);
            }
        }
        self.find_unusual_names(text, found);
    }

    /// The file or folder that a mention refers to, given the text `after` it. A pattern refers to its folder.
    fn path_in<'t>(&self, mention: &Mention<'t>, after: &str) -> Cow<'t, str> {
        let is_pattern = after.starts_with(['<', '*', '[']) && !after.starts_with("</");
        if !is_pattern && !mention.text.contains(['%', '\\', '{']) {
            return mention.text.trim_end_matches('/').into();
        }
        let written = percent_decode_str(mention.text).decode_utf8_lossy().replace("\\_", "_").replace('\\', "/");
        let is_bold = after.starts_with("**") && !written.ends_with('/');
        let path = match written.rfind('{').filter(|at| written[..*at].contains('/')) {
            Some(at) => paths::parent(&written[..at]),
            None if is_pattern && !is_bold && !self.by_name.contains_key(paths::file_name(&written)) => {
                paths::parent(&written)
            }
            None => written.trim_end_matches('/'),
        };
        path.to_owned().into()
    }

    fn in_other_case(&self, here: &str, path: &str) -> Option<usize> {
        let by_lower_path = self.by_lower_path.get_or_init(|| {
            let documents = self.files.kept.iter().enumerate().filter(|(_, file)| file.is_markdown());
            documents.map(|(index, file)| (case_folded(file.path.clone()), index)).collect()
        });
        let from = |base| by_lower_path.get(&case_folded(paths::join(base, path))).copied();
        from(here).or_else(|| from(""))
    }

    /// The files and folders called `name` that `path`, written in the folder `here`, may mean.
    fn find_by_name(&mut self, here: &str, path: &str, name: &str, span: &Range<usize>, found: Found) {
        let (files, folders) = (self.by_name.get(name), self.folders.get(name));
        let (beside, plain) = (paths::join(here, path), paths::join("", path));
        let exact = self.files.index_of(&beside).or_else(|| self.files.index_of(&plain));
        let is_shared = [files.map(Vec::len), folders.map(Vec::len)].iter().any(|count| *count > Some(1));
        let is_new =
            !is_shared || self.seen_suffixes.insert(format!("{}{plain}", if exact.is_some() { "/" } else { "" }));
        if let Some(index) = exact {
            found(index, span.clone(), true);
        } else if let Some(files) = files {
            for index in matching_paths(files, |index| &self.files.kept[index].path, [&beside, &plain], is_new) {
                found(index, span.clone(), true);
            }
        }
        let folders =
            folders.into_iter().flat_map(|folders| matching_paths(folders, |path| path, [&beside, &plain], is_new));
        for folder in folders.filter(|folder| self.visited_folders.insert(folder)) {
            self.files.under(folder).for_each(|index| found(index, span.clone(), false));
        }
    }

    fn find_unusual_names(&mut self, text: &str, found: Found) {
        let hits = self.unusual_finder.iter().flat_map(|finder| finder.find_overlapping_iter(text));
        for hit in hits.take(limits::MENTIONS_PER_FILE) {
            let name = self.unusual_names[hit.pattern()];
            let is_whole_folder =
                text[hit.end()..].strip_prefix('/').is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
            if self.seen_unusual.insert(name) {
                self.by_name.get(name).into_iter().flatten().for_each(|index| found(*index, hit.range(), true));
            }
            if is_whole_folder && self.seen_suffixes.insert(format!("{name}/")) {
                for folder in
                    self.folders.get(name).into_iter().flatten().filter(|folder| self.visited_folders.insert(folder))
                {
                    self.files.under(folder).for_each(|index| found(index, hit.range(), false));
                }
            }
        }
    }

    /// An index often lists `` `error-handling` `` for error-handling.md, and `` `templates` `` for the folder.
    pub fn find_stems(&self, text: &str, found: Found) {
        let documents_by_name = LazyCell::new(|| {
            let mut names: Vec<&str> = self.by_name.keys().copied().filter(|name| name.ends_with(".md")).collect();
            names.sort_unstable();
            names
        });
        let backticks: Vec<usize> = memchr::memchr_iter(b'`', text.as_bytes()).collect();
        let mut seen = HashSet::default();
        let mut stems = HashSet::default();
        for span in backticks.windows(2).map(|pair| pair[0] + 1..pair[1]).filter(|span| (3..80).contains(&span.len())) {
            let word = &text[span.clone()];
            if word.contains(' ') || !seen.insert(word) {
                continue;
            }
            let stem = paths::file_name(word);
            // A table of `query-` and `index-` tells the model how the files of a large folder are named.
            if word.ends_with('-') {
                let start = documents_by_name.partition_point(|name| *name < word);
                let named = documents_by_name[start..].iter().take_while(|name| name.starts_with(word));
                named
                    .filter(|name| stems.insert(**name))
                    .flat_map(|name| &self.by_name[name])
                    .for_each(|index| found(*index, span.clone(), false));
            }
            let mut files: Vec<usize> = Vec::new();
            if let Some((name, indices)) = self.by_name.get_key_value(format!("{stem}.md").as_str())
                && stems.insert(*name)
            {
                files.extend(indices);
            }
            files.extend(self.by_name.get(word).into_iter().flatten());
            let in_folders = self.folders.get(word).into_iter().flatten().flat_map(|folder| self.files.under(folder));
            for index in files.into_iter().chain(in_folders) {
                found(index, span.clone(), false);
            }
        }
    }
}

/// In lower case, with accents composed.
fn case_folded(mut path: String) -> String {
    path.make_ascii_lowercase();
    if path.is_ascii() { path } else { path.nfc().collect() }
}

/// Compares paths from their last part, so that paths with the same ending sort together.
fn compare_from_end(a: &str, b: &str) -> Ordering {
    a.rsplit('/').cmp(b.rsplit('/'))
}

/// The candidates that a path may mean: the one `beside` its file, any that the path ends with, and if `longer_too`,
/// those that end with the path.
fn matching_paths<'a, T: Copy + Ord>(
    candidates: &[T],
    path_of: impl Fn(T) -> &'a str,
    [beside, plain]: [&str; 2],
    longer_too: bool,
) -> Vec<T> {
    let from = |end: &str| {
        let start = candidates.partition_point(|known| compare_from_end(path_of(*known), end).is_lt());
        candidates[start..].iter().copied()
    };
    let ends = plain.rmatch_indices('/').take(limits::FOLDER_DEPTH + 1).map(|(at, _)| &plain[at + 1..]);
    let whole = ends.chain([beside, plain]).filter_map(|end| from(end).next().filter(|known| path_of(*known) == end));
    let longer = from(plain).take_while(|known| longer_too && ends_with_path(path_of(*known), plain));
    let mut found: Vec<T> = whole.chain(longer).collect();
    found.sort_unstable();
    found
}

fn ends_with_path(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}
