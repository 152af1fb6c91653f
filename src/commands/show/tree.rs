//! Arranges a skill's files as a tree of references, starting from SKILL.md.

use foldhash::HashMap;
use serde::Serialize;

use crate::inspect::cost::Cost;
use crate::inspect::file::{FilePath, FileUse};
use crate::package::skill::Skill;

#[derive(Serialize)]
pub struct TreeNode {
    #[serde(flatten)]
    pub file: FilePath,
    /// `text`, `script`, `binary` or `unreadable`.
    pub kind: &'static str,
    /// Only for text.
    pub tokens: Option<usize>,
    /// The number of references from SKILL.md to the file; `None` if the file cannot be reached.
    pub hops: Option<usize>,
    /// The file that refers to this one.
    pub from: Option<FilePath>,
    /// Whether this is the last child of `from`.
    #[serde(skip)]
    pub is_last: bool,
}

/// Lists the files depth first, each under its parent on the shortest path from SKILL.md. Unreachable files come last.
pub fn build(skill: &Skill, cost: &Cost) -> Vec<TreeNode> {
    let (graph, files) = (skill.full_graph(), &skill.files.kept);
    let (mut children, mut unreachable) = (vec![Vec::new(); files.len()], Vec::new());
    for (index, _) in skill.own_files().filter(|(index, _)| *index != skill.main_index) {
        match graph.route(index) {
            Some(route) => children[route.from].push(index),
            None => unreachable.push(index),
        }
    }
    let (mut order, mut pending) = (Vec::new(), vec![skill.main_index]);
    while let Some(index) = pending.pop() {
        order.push(index);
        pending.extend(children[index].iter().rev());
    }
    let resources = cost.resources.iter().map(|resource| (&resource.file.in_skill, resource.tokens));
    let tokens: HashMap<&String, usize> = resources.chain([(&skill.main().path, cost.body)]).collect();
    let node = |index: usize| {
        let (file, route) = (&files[index], graph.route(index));
        let from = route.filter(|route| route.hops > 0).map(|route| route.from);
        TreeNode {
            file: FilePath::new(skill, &file.path),
            kind: if index == skill.main_index { FileUse::Text } else { FileUse::from_file(file) }.name(),
            tokens: tokens.get(&file.path).copied(),
            hops: route.map(|route| route.hops),
            from: from.map(|from| FilePath::new(skill, &files[from].path)),
            is_last: from.is_none_or(|from| children[from].last() == Some(&index)),
        }
    };
    order.into_iter().chain(unreachable).map(node).collect()
}
