//! Which files a model can get to from SKILL.md, and through which others.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::cmp::Ordering;
use std::collections::VecDeque;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::files::Files;
use super::mentions;
use crate::base::{limits, paths};

/// The shortest way to a file.
#[derive(Clone, Debug)]
pub struct Reach {
    /// The index of the file that names it.
    pub from: usize,
    /// Where it does.
    pub span: Range<usize>,
    /// 1 for a file that SKILL.md names.
    pub hops: usize,
    /// Whether it is named itself, rather than by a folder or a pattern.
    pub is_named: bool,
    /// The file two hops down on the way here; nearer the top, the file itself.
    second: usize,
}

/// For each of the skill's files, by index, how it is reached.
#[derive(Clone, Debug)]
pub struct Graph(Vec<Option<Reach>>);

impl Graph {
    /// Searches until every file that is `wanted` has been reached.
    pub(super) fn build(files: &Files, main: usize, wanted: impl Fn(usize) -> bool) -> Self {
        let mut graph = Self(vec![None; files.kept.len()]);
        graph.0[main] = Some(Reach { from: main, span: 0..0, hops: 0, is_named: true, second: main });
        let mut missing = (0..files.kept.len()).filter(|index| *index != main && wanted(*index)).count();
        if missing == 0 {
            return graph;
        }
        let mut names = Names::of(files);
        let mut queue = VecDeque::from([(main, 0, main)]);
        while let Some((from, hops, second)) = queue.pop_front().filter(|_| missing > 0) {
            names.find_in(from, from == main, &mut |index, span, is_named| match &mut graph.0[index] {
                Some(known) if is_named && !known.is_named && known.from == from => {
                    (known.span, known.is_named) = (span, true)
                }
                Some(_) => {}
                unreached => {
                    let second = if hops < 2 { index } else { second };
                    *unreached = Some(Reach { from, span, hops: hops + 1, is_named, second });
                    missing -= usize::from(wanted(index));
                    if files.kept[index].is_markdown() && !files.kept[index].in_inner_skill {
                        queue.push_back((index, hops + 1, second));
                    }
                }
            });
        }
        graph
    }

    pub fn reach(&self, index: usize) -> Option<&Reach> {
        self.0.get(index)?.as_ref()
    }

    /// The files from SKILL.md down to `index`. `None` stands for the middle of a long way.
    pub fn chain(&self, index: usize) -> Vec<Option<usize>> {
        let step = |index: &usize| self.reach(*index).filter(|reach| reach.hops > 0).map(|reach| reach.from);
        let up_from = |index: usize| std::iter::successors(Some(index), step).map(Some);
        let mut chain: Vec<_> = match self.reach(index).filter(|reach| reach.hops > 5) {
            Some(reach) => up_from(index).take(2).chain([None]).chain(up_from(reach.second)).collect(),
            None => up_from(index).collect(),
        };
        chain.reverse();
        chain
    }
}

/// Finds a skill's files by the ways in which people name them.
///
/// What stands for many files is looked up only where it is first met, as every file may repeat it.
pub struct Names<'a> {
    files: &'a Files,
    /// Namesakes are sorted by [`from_the_end`], here and in `folders`.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// Documents by their [`folded`] path. A slip of case is one fault, not an unused file as well.
    by_lower_path: HashMap<String, usize>,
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
    pub fn of(files: &'a Files) -> Self {
        let (mut by_name, mut folders) = (HashMap::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::default());
        let mut seen = HashSet::default();
        for (index, file) in files.kept.iter().enumerate() {
            by_name.entry(paths::file_name(&file.path)).or_default().push(index);
            let above = file.path.rmatch_indices('/').map(|(at, _)| &file.path[..at]);
            for folder in above.take_while(|folder| seen.insert(*folder)) {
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
        let odd_finder = if odd.is_empty() { None } else { AhoCorasick::new(forms).ok() };
        let documents = files.kept.iter().enumerate().filter(|(_, file)| file.is_markdown());
        let by_lower_path = documents.map(|(index, file)| (folded(&file.path), index)).collect();
        let (met_odd, met_ends, opened) = Default::default();
        Self { files, by_name, by_lower_path, folders, odd, odd_finder, met_odd, met_ends, opened }
    }

    /// Calls `found` with each file that the file `from` names, where, and whether by its own name.
    pub fn find_in(&mut self, from: usize, by_stem_too: bool, found: &mut dyn FnMut(usize, Range<usize>, bool)) {
        let file = &self.files.kept[from];
        let (text, here) = (file.text(), paths::parent(&file.path));
        let mut seen: HashSet<&str> = HashSet::default();
        for mention in mentions::scan(text, 0) {
            let written = match mention.text.contains(['%', '\\']) {
                true => Cow::Owned(
                    percent_decode_str(mention.text).decode_utf8_lossy().replace("\\_", "_").replace('\\', "/"),
                ),
                false => Cow::Borrowed(mention.text),
            };
            let is_pattern =
                text[mention.span.end..].starts_with(['<', '*', '[']) && !text[mention.span.end..].starts_with("</");
            let is_bold = text[mention.span.end..].starts_with("**") && !written.ends_with('/');
            let path = match written.rfind('{').filter(|at| written[..*at].contains('/')) {
                Some(at) => paths::parent(&written[..at]),
                None if is_pattern && !is_bold && !self.by_name.contains_key(paths::file_name(&written)) => {
                    paths::parent(&written)
                }
                None => written.trim_end_matches('/'),
            };
            let name = paths::file_name(path).trim_start_matches('@');
            let (files, folders) = (self.by_name.get(name), self.folders.get(name));
            if files.is_none() && paths::has_extension(name, &["md"]) {
                let in_other_case =
                    [here, ""].iter().find_map(|base| self.by_lower_path.get(&folded(&paths::join(base, path))));
                in_other_case.into_iter().for_each(|index| found(*index, mention.span.clone(), true));
            }
            if (files.is_none() && folders.is_none()) || !seen.insert(mention.text) {
                continue;
            }
            let path = path.trim_start_matches('@');
            let (beside, plain) = (paths::join(here, path), paths::join("", path));
            let exact = self.files.index_of(&beside).or_else(|| self.files.index_of(&plain));
            let is_shared = [files.map(Vec::len), folders.map(Vec::len)].iter().any(|count| *count > Some(1));
            let is_new =
                !is_shared || self.met_ends.insert(format!("{}{plain}", if exact.is_some() { "/" } else { "" }));
            let loose = files
                .filter(|_| exact.is_none())
                .into_iter()
                .flat_map(|files| agreeing(files, |index| &self.files.kept[index].path, [&beside, &plain], is_new));
            exact.into_iter().chain(loose).for_each(|index| found(index, mention.span.clone(), true));
            let folders =
                folders.into_iter().flat_map(|folders| agreeing(folders, |path| path, [&beside, &plain], is_new));
            for folder in folders.filter(|folder| self.opened.insert(folder)) {
                self.files.under(folder).for_each(|index| found(index, mention.span.clone(), false));
            }
        }
        for hit in
            self.odd_finder.iter().flat_map(|finder| finder.find_overlapping_iter(text)).take(limits::MENTIONS_PER_FILE)
        {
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
        if by_stem_too {
            self.find_stems(text, found);
        }
    }

    /// An index often lists `` `error-handling` `` for error-handling.md, and `` `templates` `` for the folder.
    fn find_stems(&self, text: &str, found: &mut dyn FnMut(usize, Range<usize>, bool)) {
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
fn folded(path: &str) -> String {
    if path.is_ascii() { path.to_ascii_lowercase() } else { path.to_ascii_lowercase().nfc().collect() }
}

/// An order in which the paths that end alike stand together.
fn from_the_end(a: &str, b: &str) -> Ordering {
    a.rsplit('/').cmp(b.rsplit('/'))
}

/// The namesakes that a path may mean: the one `beside` its file, one that it ends with, and if `longer_too`, those that
/// end with it.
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
