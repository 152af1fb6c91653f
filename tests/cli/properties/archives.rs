//! `pack` reports what `lint` finds in the archives that it wrote.

use std::cell::Cell;
use std::collections::BTreeSet;

use serde_json::Value;

use super::repository::{Format, Repository, TOP, below, build, join, repository};
use super::{check, list, report, same, text, without};
use crate::support::archive::read_zip;

/// The folder of the plugin that `archive` holds, unless `pack` made that plugin from lone skills.
pub fn plugin_folder(repository: &Repository, report: &Value, archive: &Value) -> Option<String> {
    let entry = list(&report["plugins"]).iter().find(|plugin| plugin["archive"] == *archive)?;
    let folder = repository.real_path(text(&entry["path"]));
    let plugin = repository.plugins.iter().find(|plugin| entry["name"] == plugin.name)?;
    (plugin.folder == folder && plugin.format != Format::Codex).then_some(folder)
}

/// Where the files of `skill`, an entry of `pack`'s report, are in its archive.
pub fn folder_in_archive(repository: &Repository, report: &Value, skill: &Value, channel: &str) -> String {
    let name = text(&skill["name"]);
    match (channel, plugin_folder(repository, report, &skill["archive"])) {
        ("claude-ai", _) => name.to_owned(),
        ("index", _) => String::new(),
        (_, Some(root)) => below(&root, &repository.real_path(text(&skill["path"]))).unwrap().to_owned(),
        (_, None) => format!("skills/{name}"),
    }
}

fn brief(found: &Value, path: &str) -> String {
    format!("{} {} {}", text(&found["severity"]), text(&found["rule"]), path.trim_end_matches('/'))
}

/// The findings of `pack` for the files in `archive`, with their paths there.
fn reported(repository: &Repository, report: &Value, archive: &str, entries: &[String], channel: &str) -> Vec<String> {
    let root = plugin_folder(repository, report, &archive.into());
    let in_archive = |found: &Value| {
        let path = repository.real_path(text(&found["path"])).replace("/skill.md", "/SKILL.md");
        let mut skills = list(&report["skills"]).iter().filter(|skill| skill["action"] != "skipped");
        let owner = skills.find_map(|skill| Some((skill, below(&repository.real_path(text(&skill["path"])), &path)?)));
        let path = match owner {
            Some((skill, _)) if skill["action"] == "failed" => return None,
            Some((skill, rest)) if skill["archive"] == archive => {
                join(&folder_in_archive(repository, report, skill, channel), rest)
            }
            _ => below(root.as_ref()?, &path)?.to_owned(),
        };
        entries.iter().any(|entry| below(&path, entry).is_some()).then(|| brief(found, &path))
    };
    let findings = list(&report["diagnostics"]).iter();
    findings.filter(|found| found["rule"] != "symlink-outside-skill").filter_map(in_archive).collect()
}

fn check_channel(channel: &str, cases: u32) {
    let written = Cell::new(0);
    check(cases, repository(), |repository| {
        let project = build(&repository.files());
        // Outside the repository, as someone who downloads an archive has it.
        let packed = report(&project, TOP, &["pack", "--as", channel, "--out", "../dist"]);
        let skills = list(&packed["skills"]).iter().filter(|skill| skill["action"] == "packed");
        for archive in skills.map(|skill| text(&skill["archive"])).collect::<BTreeSet<_>>() {
            written.set(written.get() + 1);
            let path = archive.strip_prefix("../").unwrap();
            let entries: Vec<String> = read_zip(&project.path("work").join(path)).into_keys().collect();
            let linted = report(&project, "work", &["lint", path]);
            let inside = |found: &Value| brief(found, below(path, text(&found["path"])).unwrap());
            let found: Vec<String> = list(&linted["diagnostics"]).iter().map(inside).collect();
            ensure!(!found.iter().any(|found| found.starts_with("error")), "{path} has errors: {found:?}");
            let reported = reported(&repository, &packed, archive, &entries, channel);
            // Only `pack` knows that a file was left out. To `lint`, it is missing at most.
            let (excluded, reported): (Vec<_>, Vec<_>) =
                reported.into_iter().partition(|found| found.contains(" excluded-file "));
            let missing: Vec<String> =
                excluded.iter().map(|found| found.replace("excluded-file", "missing-file")).collect();
            let (only_pack, only_lint) = (without(&reported, &found), without(&found, &reported));
            same(path, ["pack", "lint"], &only_pack, &without(&only_lint, &missing))?;
        }
        Ok(())
    });
    assert!(written.get() >= cases / 2, "only {} archives were written", written.get());
}

#[test]
fn for_claude_ai() {
    check_channel("claude-ai", 16);
}

#[test]
fn for_a_plugin() {
    check_channel("plugin", 24);
}

#[test]
fn for_an_index() {
    check_channel("index", 16);
}
