//! One commit gives the same findings and the same archives in any checkout. What a checkout lacks is an error.

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestCaseResult;
use serde_json::Value;

use super::parts::{Content, File};
use super::repository::{Repository, Skill, TOP, below, build, join, repository};
use super::{CHANNELS, check, list, report, run, same, text};
use crate::support::Project;
use crate::support::git::{add_empty_submodule, git};

/// It has the name of `TOP`, because a plugin may be named after its folder.
const CLONE: &str = "clone/shop";

/// The findings of `lint`, and the hash of each archive, when they run in `folder` on the checkout in `top`.
fn results(project: &Project, repository: &Repository, top: &str, folder: &str) -> Vec<String> {
    let up = |path: &str| "../".repeat(path.split('/').count());
    let path = match below(top, folder) {
        Some("") => ".".to_owned(),
        Some(inside) => up(inside),
        None => up(folder) + top,
    };
    let from_top = |reported: &str| {
        let mut path = PathBuf::from(folder);
        for name in reported.split('/') {
            if name == ".." {
                path.pop();
            } else {
                path.push(name);
            }
        }
        repository.real_path(below(top, path.to_str().unwrap()).unwrap_or(reported))
    };
    let brief = |found: &Value| {
        let [severity, rule, path] = ["severity", "rule", "path"].map(|field| text(&found[field]));
        format!("{severity} {rule} {}:{}:{}", from_top(path), found["line"], found["column"])
    };
    let mut results: Vec<String> =
        list(&report(project, folder, &["lint", &path])["diagnostics"]).iter().map(brief).collect();
    for channel in CHANNELS {
        let out = Project::new();
        let code = run(project, folder, &["pack", &path, "--as", channel, "--out", out.root().to_str().unwrap()]).code;
        results.push(format!("{channel}: exit {code}"));
        let sums = out.path(if channel == "index" { ".well-known/agent-skills/SHA256SUMS" } else { "SHA256SUMS" });
        assert!(code != 0 || sums.exists());
        results.extend(fs::read_to_string(sums).unwrap_or_default().lines().map(|line| format!("{channel}: {line}")));
    }
    results
}

fn check_clones_with(settings: &[&str]) {
    check(8, (repository(), any::<u64>()), |(repository, bits)| {
        let files = repository.tracked_files();
        let project = build(&files);
        let options = settings.iter().flat_map(|setting| ["--config", setting]);
        git(&project, "", &["clone", "--quiet", TOP, CLONE].into_iter().chain(options).collect::<Vec<_>>());
        if settings.contains(&"core.fileMode=false") {
            // `clone` also writes a value of its own, from what the disk can do.
            git(&project, CLONE, &["config", "--replace-all", "core.fileMode", "false"]);
            let paths = files.keys().map(|path| join(CLONE, path)).filter(|path| !project.path(path).is_symlink());
            for (index, path) in paths.enumerate() {
                project.set_mode(&path, if (bits >> (index % 64)) & 1 == 0 { 0o755 } else { 0o644 });
            }
        }
        let [plain, clone] = [TOP, CLONE].map(|top| results(&project, &repository, top, top));
        same("results", ["in a plain checkout", "in the clone"], &plain, &clone)
    });
}

#[test]
fn converted_line_endings_change_nothing() {
    check_clones_with(&["core.autocrlf=true"]);
}

#[test]
fn modes_that_git_does_not_trust_change_nothing() {
    check_clones_with(&["core.fileMode=false"]);
}

#[test]
fn symlinks_as_text_change_nothing() {
    check_clones_with(&["core.symlinks=false"]);
}

#[test]
fn the_defaults_of_git_for_windows_change_nothing() {
    check_clones_with(&["core.autocrlf=true", "core.fileMode=false", "core.symlinks=false"]);
}

#[test]
fn the_working_directory_changes_nothing() {
    check(8, (repository(), any::<Option<Index>>()), |(repository, skill)| {
        let project = build(&repository.files());
        let folder = skill.map_or("work".to_owned(), |skill| join(TOP, &skill.get(&repository.all_skills()).folder));
        let [top, other] = [TOP, &folder].map(|folder| results(&project, &repository, TOP, folder));
        same("results", ["at the top", &format!("in {folder}")], &top, &other)
    });
}

fn well_named_skill(repository: &Repository, index: Index) -> &Skill {
    let skills: Vec<&Skill> =
        repository.all_skills().into_iter().filter(|skill| skill.file_name() == "SKILL.md").collect();
    skills[index.index(skills.len())]
}

/// `lint` and `pack` have an error that names `missing`, a path in `skill`, and the skill is not packed.
fn is_stopped(
    project: &Project,
    repository: &Repository,
    skill: &Skill,
    missing: &str,
    channel: &str,
) -> TestCaseResult {
    for args in [&["lint"][..], &["pack", "--as", channel, "--out", "../out"]] {
        let run = run(project, TOP, &[args, &["--format", "json"]].concat());
        let report = run.json();
        let names_it = |found: &Value| {
            let path = repository.real_path(text(&found["path"]));
            (found["rule"] == "unreadable-file" && found["severity"] == "error")
                && below(&skill.folder, &path)
                    .is_some_and(|rest| rest == missing || text(&found["message"]).contains(missing))
        };
        let is_named = list(&report["diagnostics"]).iter().any(names_it);
        ensure!(is_named && run.code != 0, "{args:?} does not stop at {}/{missing}", skill.folder);
        let mut packed = list(&report["skills"]).iter().filter(|entry| entry["action"] == "packed");
        ensure!(
            packed.all(|entry| repository.real_path(text(&entry["path"])) != skill.folder),
            "{} is packed",
            skill.folder
        );
    }
    Ok(())
}

#[test]
fn a_file_that_a_sparse_checkout_lacks_stops_its_skill() {
    check(16, (repository(), any::<[Index; 2]>(), select(&CHANNELS[..])), |(repository, [skill, file], channel)| {
        let (skill, mut files) = (well_named_skill(&repository, skill), repository.tracked_files());
        files.insert(join(&skill.folder, "assets/form.txt"), File::new("Name:\n"));
        let shipped = files.iter().filter(|(_, file)| file.ships && !matches!(file.content, Content::Symlink(_)));
        let paths: Vec<&str> =
            shipped.filter_map(|(path, _)| below(&skill.folder, path)).filter(|path| *path != "SKILL.md").collect();
        let (project, missing) = (build(&files), file.get(&paths));
        git(&project, TOP, &["sparse-checkout", "set", "--no-cone", "/*", &format!("!/{}/{missing}", skill.folder)]);
        assert!(!project.path(TOP).join(&skill.folder).join(missing).exists());
        is_stopped(&project, &repository, skill, missing, channel)
    });
}

#[test]
fn an_empty_submodule_stops_its_skill() {
    check(16, (repository(), any::<Index>(), select(&CHANNELS[..])), |(repository, skill, channel)| {
        let (project, skill) = (build(&repository.tracked_files()), well_named_skill(&repository, skill));
        add_empty_submodule(&project, TOP, &join(&skill.folder, "library"));
        is_stopped(&project, &repository, skill, "library", channel)
    });
}
