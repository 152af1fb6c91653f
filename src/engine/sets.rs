//! Runs the rules that compare the skills of one set.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::severity::Policy;
use super::skill::{Checked, resolve};
use crate::fs::FileTree;
use crate::package::discover::{InstallLocation, Root, RootKind, Set};
use crate::package::skill::Skill;
use crate::parallel;
use crate::rules::{self, Check, Context, Finding, Member, Rule};

/// The skills that are installed together with the checked ones, but are not checked themselves.
#[derive(Default)]
pub struct Peers {
    members: Vec<(Root, Member)>,
    /// By skill file. Only a search of the whole project finds the symlinks that give a skill more targets.
    locations: HashMap<PathBuf, InstallLocation>,
}

impl Peers {
    /// `around` are all the skills in the projects of the `checked` ones.
    pub fn new(tree: &FileTree, checked: &[Root], around: Vec<Root>) -> Self {
        let mut others: BTreeMap<PathBuf, Root> = around.into_iter().map(|root| (root.file.clone(), root)).collect();
        let same_skills = checked.iter().filter_map(|root| others.remove(&root.file));
        let locations: HashMap<_, _> = same_skills.map(|root| (root.file, root.location)).collect();
        let sets: BTreeSet<&Set> = locations.values().map(|location| &location.set).collect();
        let peers: Vec<Root> = others.into_values().filter(|other| sets.contains(&other.location.set)).collect();
        let members = parallel::map(&peers, |root| member(&Skill::load(tree, root)));
        let members = peers.into_iter().zip(members).filter_map(|(root, member)| Some((root, member.ok()??)));
        Self { members: members.collect(), locations }
    }

    pub fn roots(&self) -> impl Iterator<Item = &Root> {
        self.members.iter().map(|(root, _)| root)
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Gives `roots` the install locations that the search of their projects found.
    pub fn update_locations(&self, roots: &mut [Root]) {
        for root in roots {
            if let Some(location) = self.locations.get(&root.file) {
                root.location = location.clone();
            }
        }
    }
}

/// `None` for a skill that no host would install, and for one in an archive, which is checked by itself.
pub fn member(skill: &Skill) -> Option<Member> {
    let root = &skill.root;
    if root.kind != RootKind::Folder || root.is_archived() || !skill.is_readable() {
        return None;
    }
    Some(Member::new(&Context { skill, settings: &root.settings(), targets: root.targets() }))
}

/// The findings for the `checked` skills. An error is a bug in skillcheck.
pub fn check(tree: &FileTree, checked: &[(&Root, Member)], peers: &Peers) -> Vec<Result<Checked, String>> {
    let mut sets: BTreeMap<&Set, Vec<(&Root, &Member)>> = BTreeMap::new();
    let own = checked.iter().map(|(root, member)| (*root, member));
    for (root, member) in own.chain(peers.members.iter().map(|(root, member)| (root, member))) {
        sets.entry(&root.location.set).or_default().push((root, member));
    }
    let mut sets: Vec<_> = sets.into_values().filter(|set| set.len() > 1).collect();
    for set in &mut sets {
        set.sort_by_key(|(root, _)| root.path().as_os_str());
    }
    let peer_paths: HashSet<&Path> = peers.roots().map(Root::path).collect();
    let (mut findings, mut results) = (Vec::new(), Vec::new());
    for result in parallel::map(&sets, |set| check_set(set)) {
        match result {
            Ok(found) => findings.extend(found.into_iter().filter(|(root, ..)| !peer_paths.contains(root.path()))),
            Err(bug) => results.push(Err(bug)),
        }
    }
    // The skills were dropped after their own checks, so those with a finding are read again.
    results.extend(parallel::map(&findings, |(root, rule, finding)| {
        resolve(&Skill::load(tree, root), vec![(*rule, finding.clone())], Policy::for_skill(root))
    }));
    results
}

fn check_set<'a>(set: &[(&'a Root, &Member)]) -> Vec<(&'a Root, &'static Rule, Finding)> {
    let members: Vec<&Member> = set.iter().map(|(_, member)| *member).collect();
    let mut findings = Vec::new();
    for rule in rules::all() {
        let Check::Set(check) = rule.check else { continue };
        for (index, finding) in check(&members) {
            let root = set[index].0;
            if root.settings().runs(rule.name, rule.is_default) {
                findings.push((root, rule, finding));
            }
        }
    }
    findings
}
