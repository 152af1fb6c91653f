//! Every file of a packed skill or plugin ships, or the report says why not.

use std::cell::Cell;

use proptest::test_runner::TestCaseResult;
use serde_json::Value;

use super::archives::{folder_in_archive, plugin_folder};
use super::parts::{Content, File};
use super::repository::{PROJECT_SKILLS, TOP, below, build, join, repository};
use super::{check, list, report, run, text};
use crate::support::Project;
use crate::support::archive::read_zip;

/// Checks one skill or plugin of `pack`'s report. The paths of `files` start in it, at `prefix` of the archive.
fn check_files(
    project: &Project,
    entry: &Value,
    prefix: &str,
    files: &[(&str, &File)],
    printed: &str,
) -> TestCaseResult {
    let archive = read_zip(&project.path(TOP).join(text(&entry["archive"])));
    for &(path, file) in files {
        let name = format!("{}/{path}", text(&entry["path"]));
        let stored = if path == "skill.md" { "SKILL.md" } else { path };
        let bytes = archive.get(&join(prefix, stored));
        let listed = list(&entry["files"]).iter().find(|listed| listed["path"] == stored);
        ensure!(bytes.is_some() == file.ships, "{name} {}", if file.ships { "does not ship" } else { "ships" });
        ensure!(listed.is_some() == file.ships, "the report and the archive disagree on {name}");
        let explains = |item: &Value| below(text(&item["path"]), path).is_some() && !text(&item["reason"]).is_empty();
        let Some(listed) = listed else {
            ensure!(list(&entry["left_out"]).iter().any(explains), "{name} is left out with no reason");
            continue;
        };
        ensure!(!list(&entry["left_out"]).iter().any(|item| item["path"] == path), "{name} ships and is left out");
        ensure!((listed["untracked"] == true) != file.is_tracked, "`untracked` is wrong for {name}");
        ensure!(file.is_tracked || printed.contains(path), "the text does not name the untracked {name}");
        // `pack` may remove a skill from the manifest.
        if let Content::Text(content) | Content::Executable(content) = &file.content
            && path != ".claude-plugin/plugin.json"
        {
            ensure!(bytes.unwrap() == content.as_bytes(), "{name} has other bytes");
            // The body runs that script directly, so it gets the bit.
            let is_executable = matches!(file.content, Content::Executable(_)) || path == "scripts/start.sh";
            ensure!(listed["executable"] == is_executable, "{name} has another mode");
        }
    }
    Ok(())
}

fn check_channel(channel: &str) {
    let packed = Cell::new(0);
    check(20, repository(), |repository| {
        let files = repository.files();
        let project = build(&files);
        // The output goes to `dist`, where a plugin at the top may have files of its own. The second run also finds
        // the first one's archives there.
        let printed = run(&project, TOP, &["pack", "--as", channel]).stdout;
        let report = report(&project, TOP, &["pack", "--as", channel]);
        let folder = |entry: &Value| repository.real_path(text(&entry["path"]));
        let files_in = |folder: &str| -> Vec<(&str, &File)> {
            files.iter().filter_map(|(path, file)| Some((below(folder, path)?, file))).collect()
        };
        let skills = list(&report["skills"]);
        for skill in repository.all_skills().into_iter().filter(|skill| skill.file_name() == "SKILL.md") {
            ensure!(skills.iter().any(|entry| folder(entry) == skill.folder), "the report lacks {}", skill.folder);
        }
        for entry in skills.iter().filter(|entry| entry["action"] == "packed") {
            packed.set(packed.get() + 1);
            let prefix = folder_in_archive(&repository, &report, entry, channel);
            check_files(&project, entry, &prefix, &files_in(&folder(entry)), &printed)?;
        }
        for entry in list(&report["plugins"]).iter().filter(|entry| entry["action"] == "packed") {
            let Some(root) = plugin_folder(&repository, &report, &entry["archive"]) else { continue };
            // A skill that the plugin does not load ships as plain files. These two rules hold only in a skill.
            let is_rule_of_skill = |path: &str, file: &File| {
                !file.ships && (path.contains("/evals/") || matches!(file.content, Content::Symlink(_)))
            };
            // For the plugin, a project's skills folder is a hidden folder like any other.
            let is_local = |path: &str, file: &File| !file.is_tracked && below(PROJECT_SKILLS, path).is_some();
            let is_in_skill = |path: &str| {
                skills.iter().any(|skill| skill["action"] != "skipped" && below(&folder(skill), path).is_some())
            };
            let mut own = files_in(&root);
            own.retain(|(path, file)| {
                *path != PROJECT_SKILLS
                    && !is_local(path, file)
                    && !is_rule_of_skill(path, file)
                    && !is_in_skill(&join(&root, path))
            });
            check_files(&project, entry, "", &own, &printed)?;
            for path in read_zip(&project.path(TOP).join(text(&entry["archive"]))).keys() {
                let source = repository.real_path(&join(&root, path));
                let is_made = path == ".claude-plugin/plugin.json" || path.ends_with("/SKILL.md");
                let may_ship = files.get(&source).is_some_and(|file| file.ships || is_rule_of_skill(&source, file));
                ensure!(is_made || may_ship, "{} has {path}", entry["archive"]);
            }
        }
        Ok(())
    });
    assert!(packed.get() >= 20, "only {} skills were packed", packed.get());
}

#[test]
fn for_claude_ai() {
    check_channel("claude-ai");
}

#[test]
fn for_a_plugin() {
    check_channel("plugin");
}

#[test]
fn for_an_index() {
    check_channel("index");
}
