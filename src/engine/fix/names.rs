//! Keeps a fix from renaming a skill in a way that breaks the skills that are installed with it.

use foldhash::{HashMap, HashSet};

use super::FixPlan;
use super::skill::{FixScope, plan};
use crate::engine::{Checker, Peers};
use crate::fs::FileTree;
use crate::package::discover::{Found, Root};
use crate::package::skill::Skill;
use crate::parallel;

/// Plans again, without the new name, for each skill whose new name is taken or whose old name another skill calls.
///
/// `plans` are those of the skills in `found`, in order.
pub fn keep_names_distinct(checker: &Checker, found: &Found, peers: &Peers, plans: &mut [FixPlan], scope: FixScope) {
    let new_names = plans.iter().map(|plan| plan.new_name.as_deref()).collect();
    let blocked = blocked_renames(checker.tree(), found.roots.iter().chain(peers.roots()), new_names);
    let scope = FixScope { may_rename: false, ..scope };
    let again = parallel::map(&blocked, |index| plan(checker.tree(), &found.roots[*index], scope));
    for (index, result) in blocked.into_iter().zip(again) {
        plans[index] = result.unwrap_or_default();
    }
}

/// The indices of the skills that must keep their names. `new_names` are those of the first `roots`.
pub(super) fn blocked_renames<'a>(
    tree: &FileTree,
    roots: impl Iterator<Item = &'a Root>,
    mut new_names: Vec<Option<&str>>,
) -> Vec<usize> {
    if new_names.iter().all(Option::is_none) {
        return Vec::new();
    }
    let roots: Vec<&Root> = roots.collect();
    let read = parallel::map(&roots, |root| {
        let skill = Skill::load(tree, root);
        (skill.name().to_owned(), called_names(&skill))
    });
    let (names, calls): (Vec<_>, Vec<_>) = read.into_iter().map(Result::unwrap_or_default).unzip();
    let set = |index: usize| &roots[index].location.set;
    let called: HashSet<_> = calls
        .iter()
        .enumerate()
        .flat_map(|(index, calls)| calls.iter().map(move |name| (set(index), &**name)))
        .collect();
    // Skills whose names start with one word are renamed together, or not at all.
    let family = |index: usize| (set(index), names[index].split(|c: char| !c.is_alphanumeric()).next());
    let mut blocked = Vec::new();
    // A skill that keeps its old name may block another, so this repeats.
    loop {
        let mut holders: HashMap<_, usize> = HashMap::default();
        for (index, old_name) in names.iter().enumerate() {
            let name = new_names.get(index).copied().flatten().unwrap_or(old_name);
            *holders.entry((set(index), name)).or_default() += 1;
        }
        let kept_families: HashSet<_> = blocked.iter().map(|index| family(*index)).collect();
        let is_blocked = |index: &usize| {
            // If another skill has the old name too, the calls go on to reach that one.
            let old = (set(*index), &*names[*index]);
            let loses_callers = called.contains(&old) && !holders.contains_key(&old);
            let leaves_family = kept_families.contains(&family(*index));
            new_names[*index].is_some_and(|name| holders[&(set(*index), name)] > 1 || loses_callers || leaves_family)
        };
        let more: Vec<usize> = (0..new_names.len()).filter(is_blocked).collect();
        if more.is_empty() {
            return blocked;
        }
        for index in more {
            new_names[index] = None;
            blocked.push(index);
        }
    }
}

/// The words of the body that are written as a skill is called: `/name`, `$name`, `plugin:name` or in backticks.
fn called_names(skill: &Skill) -> HashSet<String> {
    let body = skill.body();
    let words = body.match_indices(['/', '$', ':', '`']).filter_map(|(at, _)| {
        let rest = &body[at + 1..];
        let (word, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c))?);
        (!word.is_empty() && word != skill.name() && !after.starts_with('/')).then_some(word)
    });
    words.map(str::to_owned).collect()
}
