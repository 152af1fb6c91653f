//! Checkouts that differ from the commit, or lack a part of it.

use std::fs;

use crate::support::archive::read_zip;
use crate::support::git::{add_empty_submodule, commit, git};
use crate::support::{Project, each};

const SCRIPT: &str = "skills/report/scripts/go.sh";
const SHELL: &str = "#!/bin/sh\necho done\n";

fn with_script(body: &str) -> Project {
    let project = Project::new();
    commit(project.skill("skills/report", "", body).write(SCRIPT, SHELL));
    project
}

/// `lint` has one error, for `path`, and `pack` names it and writes no archive.
#[track_caller]
fn assert_unreadable(project: &Project, path: &str) {
    assert_eq!(project.findings(&[]), [format!("error unreadable-file {path}")]);
    let run = project.run(&["pack", "--all-or-nothing"]);
    let printed = run.stdout + &run.stderr;
    assert!(run.code != 0 && printed.contains(path), "{printed}");
    assert!(!project.path("dist/report.zip").exists());
}

#[test]
fn a_script_that_git_converted_has_its_committed_line_endings() {
    let project = with_script("Run `bash scripts/go.sh`.\n");
    git(&project, "", &["config", "core.autocrlf", "true"]);
    fs::remove_dir_all(project.path("skills")).unwrap();
    git(&project, "", &["checkout", "--quiet", "."]);
    assert!(project.read(SCRIPT).contains("\r\n"));
    assert_eq!(project.findings(&["--pre-commit", "skills/report/SKILL.md"]), [""; 0]);
    assert_eq!(project.run(&["pack", "--strict"]).code, 0);
    assert_eq!(read_zip(&project.path("dist/report.zip"))["report/scripts/go.sh"], SHELL.as_bytes());
}

#[test]
fn the_executable_bit_comes_from_git_if_git_does_not_trust_the_disk() {
    let project = with_script("Run `./scripts/go.sh`.\n");
    git(&project, "", &["config", "core.fileMode", "false"]);
    git(&project, "", &["update-index", "--chmod=+x", SCRIPT]);
    assert_eq!(project.findings(&[]), [""; 0]);
    git(&project, "", &["update-index", "--chmod=-x", SCRIPT]);
    #[cfg(unix)]
    project.set_mode(SCRIPT, 0o755);
    let report = project.run(&["lint", "--format", "json"]).json();
    assert_eq!(each(&report["diagnostics"], ["rule", "path"]), ["script-not-executable skills/report/SKILL.md"]);
}

#[test]
fn a_file_that_a_sparse_checkout_lacks_is_an_error() {
    let project = with_script("Write it.\n");
    git(&project, "", &["sparse-checkout", "set", "--no-cone", "/*", "!scripts/"]);
    assert_unreadable(&project, SCRIPT);
}

#[test]
fn an_empty_submodule_where_a_skill_belongs_is_an_error() {
    let project = with_script("Write it.\n");
    add_empty_submodule(&project, "", "skills/forms");
    assert_unreadable(&project, "skills/forms");
}
