//! Which files a model can reach from SKILL.md, and through which others.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;

use super::files::Files;
use super::names::Names;

/// The shortest route from SKILL.md to a file.
#[derive(Clone, Debug)]
pub struct Route {
    /// The index of the file that names it.
    pub from: usize,
    /// Where that file names it.
    pub span: Range<usize>,
    /// 1 for a file that SKILL.md names.
    pub hops: usize,
    /// Whether it is named itself, rather than by a folder or a pattern.
    pub is_named: bool,
    /// The file at the second hop of the route, or this file if the route is shorter.
    second_hop: usize,
}

/// For each of the skill's files, by index, how it is reached.
#[derive(Clone, Debug)]
pub struct Graph(Vec<Option<Route>>);

impl Graph {
    /// Searches until every file that is `wanted` has been reached.
    pub(super) fn build(files: &Files, main: usize, wanted: impl Fn(usize) -> bool) -> Self {
        let mut graph = Self(vec![None; files.kept.len()]);
        graph.0[main] = Some(Route { from: main, span: 0..0, hops: 0, is_named: true, second_hop: main });
        let missing = Cell::new((0..files.kept.len()).filter(|index| *index != main && wanted(*index)).count());
        if missing.get() == 0 {
            return graph;
        }
        let mut names = Names::new(files);
        let mut queue = VecDeque::from([(main, 0, main)]);
        while missing.get() > 0
            && let Some((from, hops, second_hop)) = queue.pop_front()
        {
            let mut found = |index: usize, span, is_named: bool| match &mut graph.0[index] {
                Some(known) if is_named && !known.is_named && known.from == from => {
                    known.span = span;
                    known.is_named = true;
                }
                Some(_) => {}
                unreachable => {
                    let second_hop = if hops < 2 { index } else { second_hop };
                    *unreachable = Some(Route { from, span, hops: hops + 1, is_named, second_hop });
                    missing.set(missing.get() - usize::from(wanted(index)));
                    if files.kept[index].is_markdown() && !files.kept[index].in_inner_skill {
                        queue.push_back((index, hops + 1, second_hop));
                    }
                }
            };
            names.find_in(from, &mut found);
            if from == main && missing.get() > 0 {
                names.find_stems(files.kept[main].text(), &mut found);
            }
        }
        graph
    }

    pub fn route(&self, index: usize) -> Option<&Route> {
        self.0.get(index)?.as_ref()
    }

    /// The files from SKILL.md down to `index`. `None` replaces the middle of a long route.
    pub fn chain(&self, index: usize) -> Vec<Option<usize>> {
        let step = |index: &usize| self.route(*index).filter(|route| route.hops > 0).map(|route| route.from);
        let up_from = |index: usize| std::iter::successors(Some(index), step).map(Some);
        let mut chain: Vec<_> = match self.route(index).filter(|route| route.hops > 5) {
            Some(route) => up_from(index).take(2).chain([None]).chain(up_from(route.second_hop)).collect(),
            None => up_from(index).collect(),
        };
        chain.reverse();
        chain
    }
}
