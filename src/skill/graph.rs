//! Which files a model can get to from SKILL.md, and through which others.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use super::files::Files;
use super::mentions;
use crate::base::paths;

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
}

/// For each of the skill's files, by index, how it is reached.
#[derive(Clone, Debug)]
pub struct Graph(Vec<Option<Reach>>);

impl Graph {
    /// Searches until every file that is `wanted` has been reached.
    pub(super) fn build(files: &Files, main: usize, wanted: impl Fn(usize) -> bool) -> Self {
        let mut graph = Self(vec![None; files.kept.len()]);
        graph.0[main] = Some(Reach { from: main, span: 0..0, hops: 0, is_named: true });
        let mut missing = (0..files.kept.len()).filter(|index| *index != main && wanted(*index)).count();
        if missing == 0 {
            return graph;
        }
        let names = Names::of(files);
        let mut queue = VecDeque::from([(main, 0)]);
        while let Some((from, hops)) = queue.pop_front().filter(|_| missing > 0) {
            names.find_in(from, from == main, &mut |index, span, is_named| match &mut graph.0[index] {
                Some(known) if is_named && !known.is_named && known.from == from => {
                    (known.span, known.is_named) = (span, true)
                }
                Some(_) => {}
                unreached => {
                    *unreached = Some(Reach { from, span, hops: hops + 1, is_named });
                    missing -= usize::from(wanted(index));
                    if files.kept[index].is_markdown() && !files.kept[index].in_inner_skill {
                        queue.push_back((index, hops + 1));
                    }
                }
            });
        }
        graph
    }

    pub fn reach(&self, index: usize) -> Option<&Reach> {
        self.0.get(index)?.as_ref()
    }

    /// The files from SKILL.md down to `index`.
    pub fn chain(&self, index: usize) -> Vec<usize> {
        let step = |index: &usize| self.reach(*index).filter(|reach| reach.hops > 0).map(|reach| reach.from);
        let mut chain: Vec<usize> = std::iter::successors(Some(index), step).collect();
        chain.reverse();
        chain
    }
}

/// Finds a skill's files by the ways in which people name them.
pub struct Names<'a> {
    files: &'a Files,
    by_name: HashMap<&'a str, Vec<usize>>,
    /// Documents by their path in lower case. A slip of case is one fault, not an unused file as well.
    by_lower_path: HashMap<String, usize>,
    /// Folder paths by their last part.
    folders: HashMap<&'a str, Vec<&'a str>>,
    /// Names with spaces or other scripts, whose ends no scan can tell.
    odd: Vec<&'a str>,
    odd_finder: Option<AhoCorasick>,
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
        let mut odd: Vec<&str> =
            by_name.keys().chain(folders.keys()).copied().filter(|name| !mentions::is_plain_name(name)).collect();
        odd.sort_unstable();
        let odd_finder = if odd.is_empty() { None } else { AhoCorasick::new(&odd).ok() };
        let documents = files.kept.iter().enumerate().filter(|(_, file)| file.is_markdown());
        let by_lower_path = documents.map(|(index, file)| (file.path.to_ascii_lowercase(), index)).collect();
        Self { files, by_name, by_lower_path, folders, odd, odd_finder }
    }

    /// Calls `found` with each file that the file `from` names, where, and whether by its own name.
    pub fn find_in(&self, from: usize, by_stem_too: bool, found: &mut dyn FnMut(usize, Range<usize>, bool)) {
        let file = &self.files.kept[from];
        let (text, here) = (file.text(), paths::parent(&file.path));
        // Each is looked up once, or a text that repeats a large folder's name would take quadratic time.
        let mut seen: HashSet<&str> = HashSet::default();
        let mut opened: HashSet<&str> = HashSet::default();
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
                let in_other_case = [here, ""]
                    .iter()
                    .find_map(|base| self.by_lower_path.get(&paths::join(base, path).to_ascii_lowercase()));
                in_other_case.into_iter().for_each(|index| found(*index, mention.span.clone(), true));
            }
            if (files.is_none() && folders.is_none()) || !seen.insert(mention.text) {
                continue;
            }
            let path = path.trim_start_matches('@');
            let (beside, plain) = (paths::join(here, path), paths::join("", path));
            let exact = self.files.index_of(&beside).or_else(|| self.files.index_of(&plain));
            let agrees =
                |known: &str| known == beside || ends_with_path(&plain, known) || ends_with_path(known, &plain);
            let loose = files
                .into_iter()
                .flatten()
                .copied()
                .filter(|index| exact.is_none() && agrees(&self.files.kept[*index].path));
            exact.into_iter().chain(loose).for_each(|index| found(index, mention.span.clone(), true));
            for folder in folders.into_iter().flatten().filter(|folder| agrees(folder) && opened.insert(folder)) {
                self.files.under(folder).for_each(|index| found(index, mention.span.clone(), false));
            }
        }
        for hit in self.odd_finder.iter().flat_map(|finder| finder.find_overlapping_iter(text)) {
            let name = self.odd[hit.pattern()];
            let is_whole_folder =
                text[hit.end()..].strip_prefix('/').is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
            if seen.insert(name) {
                self.by_name.get(name).into_iter().flatten().for_each(|index| found(*index, hit.range(), true));
            }
            for folder in
                self.folders.get(name).into_iter().flatten().filter(|folder| is_whole_folder && opened.insert(folder))
            {
                self.files.under(folder).for_each(|index| found(index, hit.range(), false));
            }
        }
        if by_stem_too {
            self.find_stems(text, found);
        }
    }

    /// An index often lists `` `error-handling` `` for error-handling.md, and `` `templates` `` for the folder.
    fn find_stems(&self, text: &str, found: &mut dyn FnMut(usize, Range<usize>, bool)) {
        let ticks: Vec<usize> = memchr::memchr_iter(b'`', text.as_bytes()).collect();
        let mut seen = HashSet::default();
        for span in ticks.windows(2).map(|pair| pair[0] + 1..pair[1]).filter(|span| (3..80).contains(&span.len())) {
            let word = &text[span.clone()];
            if word.contains(' ') || !seen.insert(word) {
                continue;
            }
            let stem = paths::file_name(word);
            let documents = self.by_name.get(format!("{stem}.md").as_str()).into_iter().chain(self.by_name.get(word));
            let in_folders = self.folders.get(word).into_iter().flatten().flat_map(|folder| self.files.under(folder));
            documents.flatten().copied().chain(in_folders).for_each(|index| found(index, span.clone(), false));
        }
    }
}

fn ends_with_path(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}
