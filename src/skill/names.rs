//! Finds a skill's files by the ways in which people name them.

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

/// Takes a file's index, where it is named, and whether by its own name.
type Found<'a> = &'a mut dyn FnMut(usize, Range<usize>, bool);

/// What stands for many files is looked up only where it is first met, as every file may repeat it.
pub struct Names<'a> {
    files: &'a Files,
    /// Namesakes are sorted by [`from_the_end`], here and in `folders`.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// Documents by their [`folded`] path. A syntax error of case is one fault, not an unused file as well.
    by_lower_path: OnceCell<HashMap<String, usize>>,
    /// Folder paths by their last part.
    folders: HashMap<&'a str, Vec<&'a str>>,
    /// Names with spaces or other scripts, whose ends no scan can tell.
    odd: Vec<&'a str>,
    odd_finder: Option<AhoCorasick>,
    met_odd: HashSet<&'a str>,
    met_ends: HashSet<String>,
    opened: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    pub fn new(files: &'a Files) -> Self {
        let (mut by_name, mut folders) = (HashMap::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::default());
        let mut seen = HashSet::default();
        for (index, file) in files.kept.iter().enumerate() {
            by_name.entry(paths::file_name(&file.path)).or_default().push(index);
            for folder in paths::folders_above(&file.path).rev().take_while(|folder| seen.insert(*folder)) {
                folders.entry(paths::file_name(folder)).or_default().push(folder);
            }
        }
        by_name
            .values_mut()
            .for_each(|all| all.sort_by(|a, b| from_the_end(&files.kept[*a].path, &files.kept[*b].path)));
        folders.values_mut().for_each(|all| all.sort_by(|a, b| from_the_end(a, b)));
        let mut odd: Vec<&str> =
            by_name.keys().chain(folders.keys()).copied().filter(|name| !mentions::is_plain_name(name)).collect();
        odd.sort_unstable();
        // macOS may store an accented name decomposed, where the text has it composed.
        let forms = |name: &'a str| {
            let mut forms = vec![name.to_owned(), name.nfc().collect(), name.nfd().collect()];
            forms.sort_unstable();
            forms.dedup();
            forms.into_iter().map(move |form| (name, form))
        };
        let (odd, forms): (Vec<&str>, Vec<String>) = odd.into_iter().flat_map(forms).unzip();
        // The default, a DFA, takes longer to build than these searches take.
        let build = || AhoCorasick::builder().kind(Some(AhoCorasickKind::ContiguousNFA)).build(forms).ok();
        let odd_finder = if odd.is_empty() { None } else { build() };
        let (by_lower_path, met_odd, met_ends, opened) = Default::default();
        Self { files, by_name, by_lower_path, folders, odd, odd_finder, met_odd, met_ends, opened }
    }

    /// Calls `found` with each file that the file `from` names.
    pub fn find_in(&mut self, from: usize, found: Found) {
        let file = &self.files.kept[from];
        let (text, here) = (file.text(), paths::parent(&file.path));
        let mut seen: HashSet<&str> = HashSet::default();
        for mention in mentions::scan(text, 0) {
            let path = self.path_in(&mention, &text[mention.span.end..]);
            let name = paths::file_name(&path).trim_start_matches('@');
            let is_file = self.by_name.contains_key(name);
            if !is_file && paths::has_extension(name, &["md"]) {
                self.in_other_case(here, &path).into_iter().for_each(|index| found(index, mention.span.clone(), true));
            }
            if (is_file || self.folders.contains_key(name)) && seen.insert(mention.text) {
                self.find_namesakes(here, path.trim_start_matches('@'), name, &mention.span, found);
            }
        }
        self.find_odd_names(text, found);
    }

    /// The file or folder that a mention stands for, given the text `after` it. A pattern stands for its folder.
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
            documents.map(|(index, file)| (folded(file.path.clone()), index)).collect()
        });
        let from = |base| by_lower_path.get(&folded(paths::join(base, path))).copied();
        from(here).or_else(|| (!here.is_empty()).then(|| from(""))?)
    }

    /// The files and folders called `name` that `path`, written in the folder `here`, may mean.
    fn find_namesakes(&mut self, here: &str, path: &str, name: &str, span: &Range<usize>, found: Found) {
        let (files, folders) = (self.by_name.get(name), self.folders.get(name));
        let (beside, plain) = (paths::join(here, path), paths::join("", path));
        let exact = self.files.index_of(&beside).or_else(|| self.files.index_of(&plain));
        let is_shared = [files.map(Vec::len), folders.map(Vec::len)].iter().any(|count| *count > Some(1));
        let is_new = !is_shared || self.met_ends.insert(format!("{}{plain}", if exact.is_some() { "/" } else { "" }));
        let loose = files.filter(|_| exact.is_none()).into_iter();
        let loose =
            loose.flat_map(|files| agreeing(files, |index| &self.files.kept[index].path, [&beside, &plain], is_new));
        exact.into_iter().chain(loose).for_each(|index| found(index, span.clone(), true));
        let folders = folders.into_iter().flat_map(|folders| agreeing(folders, |path| path, [&beside, &plain], is_new));
        for folder in folders.filter(|folder| self.opened.insert(folder)) {
            self.files.under(folder).for_each(|index| found(index, span.clone(), false));
        }
    }

    fn find_odd_names(&mut self, text: &str, found: Found) {
        let hits = self.odd_finder.iter().flat_map(|finder| finder.find_overlapping_iter(text));
        for hit in hits.take(limits::MENTIONS_PER_FILE) {
            let name = self.odd[hit.pattern()];
            let is_whole_folder =
                text[hit.end()..].strip_prefix('/').is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
            if self.met_odd.insert(name) {
                self.by_name.get(name).into_iter().flatten().for_each(|index| found(*index, hit.range(), true));
            }
            if is_whole_folder && self.met_ends.insert(format!("{name}/")) {
                for folder in self.folders.get(name).into_iter().flatten().filter(|folder| self.opened.insert(folder)) {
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
        let ticks: Vec<usize> = memchr::memchr_iter(b'`', text.as_bytes()).collect();
        let (mut seen, mut stems) = (HashSet::default(), HashSet::default());
        for span in ticks.windows(2).map(|pair| pair[0] + 1..pair[1]).filter(|span| (3..80).contains(&span.len())) {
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
            let of_stem = self.by_name.get_key_value([stem, ".md"].concat().as_str());
            let documents = of_stem
                .filter(|(name, _)| stems.insert(**name))
                .map(|(_, all)| all)
                .into_iter()
                .chain(self.by_name.get(word));
            let in_folders = self.folders.get(word).into_iter().flatten().flat_map(|folder| self.files.under(folder));
            documents.flatten().copied().chain(in_folders).for_each(|index| found(index, span.clone(), false));
        }
    }
}

/// In lower case, with accents composed.
fn folded(mut path: String) -> String {
    path.make_ascii_lowercase();
    if path.is_ascii() { path } else { path.nfc().collect() }
}

/// An order in which the paths that end alike stand together.
fn from_the_end(a: &str, b: &str) -> Ordering {
    a.rsplit('/').cmp(b.rsplit('/'))
}

/// The namesakes that a path may mean: the one `beside` its file, one that it ends with, and if `longer_too`, those
/// that end with it.
fn agreeing<'a, T: Copy + Ord>(
    namesakes: &[T],
    path_of: impl Fn(T) -> &'a str,
    [beside, plain]: [&str; 2],
    longer_too: bool,
) -> Vec<T> {
    let from = |end: &str| {
        let start = namesakes.partition_point(|known| from_the_end(path_of(*known), end).is_lt());
        namesakes[start..].iter().copied()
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
