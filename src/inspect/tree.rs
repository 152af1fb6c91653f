//! A skill's files in the order in which a model is led to them.

use foldhash::HashMap;
use serde::Serialize;

use super::cost::Cost;
use super::file::{Location, Role};
use crate::skill::Skill;

#[derive(Serialize)]
pub struct Branch {
    #[serde(flatten)]
    pub file: Location,
    /// `text`, `script`, `binary` or `unreadable`.
    pub kind: &'static str,
    /// Only for text.
    pub tokens: Option<usize>,
    /// 0 for SKILL.md, and `None` for a file that nothing leads to.
    pub hops: Option<usize>,
    /// The file that names it.
    pub from: Option<Location>,
    /// Whether it is the last that its file names.
    #[serde(skip)]
    pub is_last: bool,
}

/// Each file under the one that is the shortest way to it, and then the files that nothing leads to.
pub fn of(skill: &Skill, cost: &Cost) -> Vec<Branch> {
    let (graph, files) = (skill.full_graph(), &skill.files.kept);
    let (mut children, mut unreached) = (vec![Vec::new(); files.len()], Vec::new());
    for (index, _) in skill.own_files().filter(|(index, _)| *index != skill.main_index) {
        graph.reach(index).map_or(&mut unreached, |reach| &mut children[reach.from]).push(index);
    }
    let (mut order, mut pending) = (Vec::new(), vec![skill.main_index]);
    while let Some(index) = pending.pop() {
        order.push(index);
        pending.extend(children[index].iter().rev());
    }
    let resources = cost.resources.iter().map(|resource| (&resource.file.inside, resource.tokens));
    let tokens: HashMap<&String, usize> = resources.chain([(&skill.main().path, cost.body)]).collect();
    let branch = |index: usize| {
        let (file, reach) = (&files[index], graph.reach(index));
        let from = reach.filter(|reach| reach.hops > 0).map(|reach| reach.from);
        Branch {
            file: Location::new(skill, &file.path),
            kind: if index == skill.main_index { Role::Text } else { Role::from_file(file) }.name(),
            tokens: tokens.get(&file.path).copied(),
            hops: reach.map(|reach| reach.hops),
            from: from.map(|from| Location::new(skill, &files[from].path)),
            is_last: from.is_none_or(|from| children[from].last() == Some(&index)),
        }
    };
    order.into_iter().chain(unreached).map(branch).collect()
}
