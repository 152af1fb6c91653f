//! `diff` is the difference of two runs: of `lint` for findings, and of `audit` for capabilities.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use super::parts::{self, Part};
use super::repository::{Repository, TOP, build, repository, write};
use super::{check, list, report, same, text, without};
use crate::support::git::git;

#[derive(Clone, Debug)]
enum Edit {
    /// Adds the part to a skill, or removes it.
    Skill(Index, Part),
    Plugin(Index, Part),
    RemoveSkill(Index),
}

#[derive(Clone, Debug)]
struct Change {
    repository: Repository,
    edits: Vec<Edit>,
    /// The edited repository is the earlier one.
    is_reversed: bool,
    is_staged: bool,
}

fn change() -> impl Strategy<Value = Change> {
    // With a renamed skill, `diff` matches findings across two paths, which two runs of `lint` cannot do.
    let mut for_skills = [parts::skill_features(), parts::skill_risks()].concat();
    for_skills.retain(|part| part.file_name.is_none());
    let mut for_plugins = [parts::plugin_features(), parts::plugin_risks()].concat();
    // Loose files seldom change a result, so a plugin's edits are spent on its components.
    let loose = parts::loose_files();
    for_plugins.retain(|part| loose.iter().all(|other| other.name != part.name));
    let edit = prop_oneof![
        4 => (any::<Index>(), select(for_skills)).prop_map(|(index, part)| Edit::Skill(index, part)),
        4 => (any::<Index>(), select(for_plugins)).prop_map(|(index, part)| Edit::Plugin(index, part)),
        1 => any::<Index>().prop_map(Edit::RemoveSkill),
    ];
    (repository(), prop::collection::vec(edit, 1..16), any::<[bool; 2]>())
        .prop_map(|(repository, edits, [is_reversed, is_staged])| Change { repository, edits, is_reversed, is_staged })
}

fn toggle(parts: &mut Vec<Part>, part: &Part) {
    match parts.iter().position(|other| other.name == part.name) {
        Some(index) => drop(parts.remove(index)),
        None => parts.push(part.clone()),
    }
}

fn apply(repository: &mut Repository, edit: &Edit) {
    let Repository { skills, plugins, .. } = repository;
    match edit {
        Edit::Skill(index, part) => {
            let mut all: Vec<_> =
                skills.iter_mut().chain(plugins.iter_mut().flat_map(|plugin| &mut plugin.skills)).collect();
            toggle(&mut index.get_mut(&mut all).parts, part);
        }
        Edit::Plugin(index, part) if !plugins.is_empty() => toggle(&mut index.get_mut(plugins).parts, part),
        // The first skill stays, so that there is always one.
        Edit::RemoveSkill(index) if skills.len() > 1 => drop(skills.remove(1 + index.index(skills.len() - 1))),
        Edit::Plugin(..) | Edit::RemoveSkill(_) => {}
    }
}

/// The reports of `command` before and after the change, and that of `diff`.
fn reports(change: &Change, command: &str) -> [Value; 3] {
    let mut edited = change.repository.clone();
    change.edits.iter().for_each(|edit| apply(&mut edited, edit));
    let mut sides = [change.repository.tracked_files(), edited.tracked_files()];
    if change.is_reversed {
        sides.reverse();
    }
    let project = build(&sides[0]);
    let before = report(&project, TOP, &[command]);
    for entry in
        fs::read_dir(project.path(TOP)).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".git")
    {
        if entry.path().is_dir() { fs::remove_dir_all(entry.path()) } else { fs::remove_file(entry.path()) }.unwrap();
    }
    write(&project, &sides[1]);
    if change.is_staged {
        git(&project, TOP, &["add", "--all", "--force"]);
    }
    [before, report(&project, TOP, &[command]), report(&project, TOP, &["diff", "HEAD"])]
}

#[test]
fn findings_are_the_difference_of_two_lint_runs() {
    let changed = Cell::new(0);
    check(16, change(), |change| {
        let [before, after, diff] = reports(&change, "lint");
        let (before, after) = (&before["diagnostics"], &after["diagnostics"]);
        let briefs = |findings: &Value, fields: &[&str]| -> Vec<String> {
            let brief = |found: &Value| {
                let values: Vec<&str> = fields.iter().map(|field| text(&found[field])).collect();
                format!("{} {}", values.join(" "), change.repository.real_path(text(&found["path"])))
            };
            list(findings).iter().map(brief).collect()
        };
        // `diff` matches findings by subject, which reports do not show. A subject says more than the rule, and no
        // more than the message.
        for (field, with, others) in [("diagnostics", after, before), ("resolved", before, after)] {
            let difference = |fields| without(&briefs(with, fields), &briefs(others, fields));
            let (coarse, fine) = (&["rule"][..], &["rule", "severity", "message"][..]);
            changed.update(|count| count + difference(coarse).len());
            let missed = without(&difference(coarse), &briefs(&diff[field], coarse));
            ensure!(missed.is_empty(), "`{field}` lacks {missed:?}");
            let extra = without(&briefs(&diff[field], fine), &difference(fine));
            ensure!(extra.is_empty(), "`{field}` should not have {extra:?}");
        }
        let graded = |findings| briefs(findings, &["severity", "rule"]);
        let missed = without(&without(&graded(after), &graded(before)), &graded(&diff["diagnostics"]));
        ensure!(!missed.iter().any(|found| found.starts_with("error")), "new errors are missing: {missed:?}");
        Ok(())
    });
    assert!(changed.get() >= 8, "only {} findings changed", changed.get());
}

/// Each capability once, as `owner kind value`. Of a plugin's own files, `diff` reads only its components.
fn capabilities<'a>(repository: &Repository, owners: impl Iterator<Item = (&'a Value, &'a Value)>) -> Vec<String> {
    let skills = repository.all_skills();
    let mut all = BTreeSet::new();
    for (owner, capabilities) in owners {
        let owner = repository.real_path(text(&owner["path"]));
        let is_skill = skills.iter().any(|skill| skill.folder == owner);
        for capability in list(capabilities) {
            let [kind, value, path] = ["kind", "value", "path"].map(|field| text(&capability[field]));
            if is_skill || path.ends_with(".json") || path.ends_with(".md") {
                all.insert(format!("{owner}: {kind} {value}"));
            }
        }
    }
    all.into_iter().collect()
}

#[test]
fn capabilities_are_the_difference_of_two_audits() {
    let changed = Cell::new(0);
    check(16, change(), |change| {
        let [before, after, diff] = reports(&change, "audit");
        let [before, after] = [&before, &after].map(|audit| {
            let owners = list(&audit["skills"]).iter().filter(|owner| owner["type"] != "other-files");
            capabilities(&change.repository, owners.map(|owner| (owner, &owner["capabilities"])))
        });
        for (field, expected) in [("added", without(&after, &before)), ("removed", without(&before, &after))] {
            let owners = list(&diff["skills"]).iter().chain(list(&diff["plugins"]));
            let found = capabilities(&change.repository, owners.map(|owner| (owner, &owner["capabilities"][field])));
            changed.update(|count| count + expected.len());
            same(field, ["audit", "diff"], &expected, &found)?;
        }
        Ok(())
    });
    assert!(changed.get() >= 8, "only {} capabilities changed", changed.get());
}

#[test]
fn every_change_to_a_file_that_ships_is_in_the_report() {
    let checked = Cell::new(0);
    check(8, repository(), |repository| {
        let project = build(&repository.tracked_files());
        let mut shipped = BTreeSet::new();
        for channel in ["claude-ai", "plugin"] {
            let packed = project
                .command(&["pack", "--list", "--as", channel, "--format", "json"])
                .current_dir(project.path(TOP))
                .output();
            let packed: Value = serde_json::from_slice(&packed.unwrap().stdout).unwrap_or_default();
            shipped.extend(files_in(&packed));
        }
        // A symlink ships under its own name, and git sees the change under its target's.
        let top = project.path(TOP).canonicalize().unwrap();
        shipped.retain(|path| top.join(path).canonicalize().is_ok_and(|real| real == top.join(path)));
        for path in &shipped {
            fs::write(top.join(path), [fs::read(top.join(path)).unwrap(), b" ".to_vec()].concat()).unwrap();
        }
        let reported = files_in(&report(&project, TOP, &["diff", "HEAD"]));
        let missed: Vec<_> = shipped.difference(&reported).collect();
        ensure!(missed.is_empty(), "the report lacks {missed:?}");
        checked.update(|count| count + shipped.len());
        Ok(())
    });
    assert!(checked.get() >= 50, "only {} files changed", checked.get());
}

/// The files of the skills and plugins in a report of `pack` or of `diff`.
fn files_in(report: &Value) -> BTreeSet<String> {
    let owners = ["skills", "plugins"].into_iter().flat_map(|key| report[key].as_array().into_iter().flatten());
    let paths = owners.flat_map(|owner| {
        list(&owner["files"]).iter().map(|file| [text(&owner["path"]), text(&file["path"])].join("/"))
    });
    paths.map(|path| path.trim_start_matches("./").to_owned()).collect()
}
