//! Picks the skills that a change may affect, without parsing any. Only those are checked, before and after.

use std::collections::BTreeSet;
use std::path::Path;

use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::Result;
use foldhash::{HashMap, HashSet};

use super::pairs::Pair;
use super::settings;
use super::sides::Side;
use crate::discover::{Root, Set};
use crate::engine::Options;
use crate::fs::FileTree;
use crate::fs::earlier::Difference;
use crate::paths;
use crate::skill::Skill;
use crate::skill::files::Reason;

/// In a set up to this size, some rules read the other skills even if a skill does not name them.
const MAX_SUITE_SIZE: usize = 150;

pub struct Affected<'a> {
    difference: &'a Difference,
    /// Everything below these may be affected: changed skills, and the folders of changed settings.
    folders: HashSet<&'a Path>,
    suites: HashSet<&'a Set>,
    /// Of the changed skills. A copy for another host has the same one.
    folder_names: HashSet<&'a str>,
    /// Finds the words by which a skill can refer to something that changed.
    names: AhoCorasick,
    is_everything: bool,
}

impl<'a> Affected<'a> {
    pub fn new(difference: &'a Difference, old: &FileTree, pairs: &[Pair<'a>], options: &Options) -> Result<Self> {
        let changed: Vec<&Root> =
            pairs.iter().filter(|pair| is_touched(difference, pair)).flat_map(Pair::roots).collect();
        let mut folders: HashSet<&Path> = changed.iter().map(|root| root.path()).collect();
        let folder_names: HashSet<&str> = folders.iter().map(|folder| paths::name_of(folder)).collect();
        let mut names: BTreeSet<String> = folder_names.iter().map(|name| (*name).to_owned()).collect();
        for file in difference.paths().filter(|file| !file.ancestors().any(|above| folders.contains(above))) {
            // A link may also lead to a folder that came or went with the file.
            let is_on_one_side = |folder: &&Path| old.exists(folder) != difference.current().exists(folder);
            for path in std::iter::once(file).chain(file.ancestors().skip(1).take_while(is_on_one_side)) {
                names.extend(path.file_stem().map(|stem| stem.to_string_lossy().into_owned()));
            }
        }
        // A link may encode a space or an accent, so the plain part of a name stands for it.
        let may_be_encoded = |c: char| !is_in_name(c) && !matches!(c, '-' | '_' | '.');
        let plain_part = |name: &String| name.split(may_be_encoded).max_by_key(|part| part.len()).map(str::to_owned);
        let plain_parts: Vec<String> = names.iter().filter_map(plain_part).collect();
        names.extend(plain_parts);
        names.remove("");
        folders.extend(difference.paths().filter_map(settings::folder_of_effect));
        let mut sizes: HashMap<&Set, usize> = HashMap::default();
        for root in pairs.iter().filter_map(|pair| pair.roots().last()) {
            *sizes.entry(&root.location.set).or_default() += 1;
        }
        let sets = changed.iter().map(|root| &root.location.set);
        Ok(Self {
            difference,
            folders,
            suites: sets.filter(|set| sizes.get(set).is_none_or(|size| *size <= MAX_SUITE_SIZE)).collect(),
            folder_names,
            names: AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(names)?,
            is_everything: difference.paths().any(|file| settings::is_named_config(file, options)),
        })
    }

    /// `skill` is the new one of `pair`.
    pub fn includes(&self, pair: &Pair, skill: &Skill) -> bool {
        let root = &skill.root;
        self.is_everything
            || is_touched(self.difference, pair)
            || pair.old.is_some_and(|old| old.targets() != root.targets() || old.location.set != root.location.set)
            || root.path().ancestors().any(|above| self.folders.contains(above))
            || self.suites.contains(&root.location.set)
            || self.folder_names.contains(&*skill.folder_name)
            || has_files_elsewhere(skill)
            || skill.own_files().any(|(_, file)| self.is_named_in(file.text()))
    }

    fn is_named_in(&self, text: &str) -> bool {
        self.names.find_iter(text).any(|found| {
            let (before, after) = (&text[..found.start()], &text[found.end()..]);
            let follows_escape = before.bytes().nth_back(2) == Some(b'%');
            (follows_escape || !before.ends_with(is_in_name)) && !after.starts_with(is_in_name)
        })
    }
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric()
}

fn is_touched(difference: &Difference, pair: &Pair) -> bool {
    let is_touched_behind_link = |&(side, root): &(&Side, &Root)| {
        root.real_config.is_some() && side.tree.canonicalize(root.path()).is_ok_and(|real| difference.touches(&real))
    };
    !pair.stays()
        || pair.roots().any(|root| root.path().ancestors().any(|above| difference.contains(above)))
        || pair.new.iter().any(|new| difference.touches(new.1.path()) || is_touched_behind_link(new))
}

fn has_files_elsewhere(skill: &Skill) -> bool {
    skill.files.left_out.iter().any(|entry| matches!(entry.reason, Reason::LinkOutside | Reason::DanglingLink))
        || !skill.shared_files().is_empty()
        || skill.project().is_some_and(|project| project.is_symlink(&skill.root.file))
}
