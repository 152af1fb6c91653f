//! `skillcheck diff`.

mod bases;
mod changes;
mod findings;
mod markdown;

use serde_json::Value;

use crate::support::git::git;
use crate::support::{Project, Run};

/// Commits all files of the project, on the branch `main` if it is the first commit.
fn commit(project: &Project) {
    if !project.path(".git").exists() {
        git(project, ".", &["init", "-q", "-b", "main"]);
    }
    git(project, ".", &["add", "-A"]);
    git(project, ".", &["commit", "-qm", "change", "--allow-empty"]);
}

/// A repository whose only commit has `skills/report`.
fn with_one_skill() -> Project {
    let project = Project::new();
    commit(project.skill("skills/report", "", "Write it.\n"));
    project
}

fn diff(project: &Project, args: &[&str]) -> Run {
    project.run(&[&["diff", "--format", "json"], args].concat())
}

/// Each skill of a report, as `change path`.
fn skills(run: &Run) -> Vec<String> {
    each(&run.json()["skills"], ["change", "path"])
}

/// What a skill or a plugin gained, each as `kind value`.
fn gained(entry: &Value) -> Vec<String> {
    each(&entry["capabilities"]["added"], ["kind", "value"])
}

fn each(list: &Value, fields: [&str; 2]) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| fields.map(|field| item[field].as_str().unwrap()).join(" ")).collect()
}

#[track_caller]
fn assert_unchanged(project: &Project, base: &str) {
    let run = project.run(&["diff", base]);
    assert_eq!((run.code, run.stdout + &run.stderr), (0, format!("No skill changed since {base}.\n")));
}
