//! Follows what skills, commands and agents refer to. It finds the changed files that they use, and the names that the
//! change leaves with nothing behind them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Change;
use super::base::DiffInput;
use super::run::Sides;
use super::skill::SkillChange;
use crate::engine::diagnostic::Diagnostic;
use crate::engine::{self, Policy};

use crate::inspect::capabilities::prompt_files;
use crate::package::discover::{Root, RootKind};
use crate::package::plugin::PLUGIN_PATHS;
use crate::package::skill::{File, Skill, mentions};
use crate::rules::{self, Finding, Rule};
use crate::text::words::quote;
use crate::{parallel, paths};

#[derive(Default)]
pub struct References {
    /// The changed files that something refers to.
    pub used: BTreeSet<PathBuf>,
    pub findings: Vec<Diagnostic>,
}

pub fn follow(input: &DiffInput, sides: &Sides, skills: &[SkillChange]) -> References {
    let roots = &sides.new.found.roots;
    let mut owners: Vec<(&Path, &Root)> = roots.iter().map(|root| (owner(input, root), root)).collect();
    owners.sort_by_key(|(folder, _)| *folder);
    owners.dedup_by_key(|(folder, _)| *folder);
    let prompts = owners.iter().flat_map(|(folder, root)| {
        let files = prompt_files(&*sides.new.tree, folder).into_iter();
        files.map(|file| (Root::new(file, RootKind::LooseFile, root.config.clone()), *folder))
    });
    let all: Vec<(Root, &Path)> = roots.iter().map(|root| (root.clone(), owner(input, root))).chain(prompts).collect();

    let old_prompts = owners.iter().flat_map(|(folder, _)| prompt_files(&*sides.old.tree, folder));
    let mut gone: BTreeSet<String> = old_prompts.map(|file| stem(&file).to_owned()).collect();
    let (removed, kept): (Vec<_>, Vec<_>) = skills.iter().partition(|skill| skill.change == Change::Removed);
    gone.extend(removed.iter().map(|skill| skill.name.clone()).chain(kept.iter().flat_map(|it| it.old_name.clone())));
    // A skill's folder may keep the old name, but hosts list it under the new one.
    let is_renamed = |root: &Root| kept.iter().any(|it| it.old_name.is_some() && it.path == root.path());
    let present = all.iter().filter(|(root, _)| !is_renamed(root)).map(|(root, _)| stem(root.path()));
    for name in present.chain(kept.iter().map(|skill| skill.name.as_str())).chain([""]) {
        gone.remove(name);
    }

    let each = parallel::map(&all, |(root, owner)| in_skill(input, sides, &sides.new.load(root), owner, &gone));
    let mut references = References::default();
    // A skill that hits a bug here has hit it in its own check, which reports it.
    for found in each.into_iter().flatten() {
        references.used.extend(found.used);
        references.findings.extend(found.findings);
    }
    references
}

/// The skill's plugin, or else its project.
fn owner<'a>(input: &'a DiffInput, root: &'a Root) -> &'a Path {
    root.location.any_plugin().unwrap_or(&input.path)
}

fn stem(path: &Path) -> &str {
    paths::name_of(path).trim_end_matches(".md")
}

fn in_skill(input: &DiffInput, sides: &Sides, skill: &Skill, owner: &Path, gone: &BTreeSet<String>) -> References {
    let mut used = BTreeSet::new();
    let mut findings: Vec<(&'static Rule, Finding)> = Vec::new();
    let is_in_plugin = owner != input.path || PLUGIN_PATHS.iter().any(|name| sides.new.tree.exists(&owner.join(name)));
    let is_history = |file: &File| paths::file_name(&file.path).to_lowercase().starts_with("changelog");
    for file in skill.documents().filter(|file| !is_history(file)) {
        let beside = file.origin.parent().unwrap_or(owner);
        for (span, link) in mentions::written_paths(file) {
            let written = &file.text()[span.clone()];
            let after_variable = written.split_once('/').filter(|(first, _)| first.contains('$')).map(|(_, rest)| rest);
            // Any other path is about the user's project, even if this repository has such a file too.
            let may_leave = link.is_some()
                || after_variable.is_some()
                || written.starts_with('.')
                || rules::PathContext::new(file, &span).is_run();
            let bases = [beside, skill.root.path(), owner, &input.path];
            let bases = &bases[..if may_leave || is_in_plugin { 3 + usize::from(may_leave) } else { 2 }];
            let path = after_variable.unwrap_or(written);
            let targets: Vec<PathBuf> = bases.iter().map(|base| paths::normalize(&base.join(path))).collect();
            let Some(changed) = targets.iter().find(|target| input.difference.contains(target)) else { continue };
            let is_exact = may_leave || path.contains('/');
            used.extend(is_exact.then(|| changed.clone()));
            if is_exact && !targets.iter().any(|target| sides.new.tree.has_entry(target)) {
                let finding = Finding::warning(format!(
                    "the change removes or renames {}, which is still named here",
                    quote(path)
                ));
                let finding = finding.in_file(&file.path).at(span, "no longer there").subject([path]);
                findings.push((&rules::MISSING_FILE, finding.help("correct the path, or remove it")));
            }
        }
        for (span, name) in gone.iter().filter_map(|name| Some((first_use(file.text(), name)?, name))) {
            let finding =
                Finding::warning(format!("the change removes or renames {}, which is still named here", quote(name)));
            let finding = finding.in_file(&file.path).at(span, "no longer there").subject([name]);
            findings.push((&rules::MISSING_SKILL, finding.help("correct the name, or remove it")));
        }
    }
    References { used, findings: engine::resolve(skill, findings, Policy::for_skill(&skill.root)).diagnostics }
}

/// Where `name` is written as a name, and not as an ordinary word or as a part of a path.
fn first_use(text: &str, name: &str) -> Option<Range<usize>> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '/');
    let mut spans = text.match_indices(name).map(|(at, _)| at..at + name.len());
    spans.find(|span| {
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let call = before.strip_suffix('/').filter(|rest| !rest.ends_with(|c| is_in_word(c) || ".}<>)".contains(c)));
        let has_extension = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_in_word));
        if (call.is_none() && before.ends_with(is_in_word)) || after.starts_with(is_in_word) || has_extension {
            return false;
        }
        let is_marked = before.ends_with(['`', '*']) && after.starts_with(['`', '*']);
        let noun = after.trim_start_matches(['`', '*']);
        let has_noun = [" skill", " agent", " subagent"].iter().any(|it| noun.starts_with(it));
        let is_prefixed = before.strip_suffix(':').is_some_and(|rest| rest.ends_with(is_in_word));
        match name.contains('-') {
            true => call.is_some() || is_marked || has_noun || is_prefixed || before.ends_with(['$', '@']),
            false => call.is_some() || (is_marked && has_noun),
        }
    })
}
