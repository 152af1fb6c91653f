//! `skillcheck diff`.

mod bases;
mod changes;
mod findings;
mod gate;
mod markdown;

use serde_json::Value;

use crate::support::git::{commit, git};
use crate::support::{Project, Run, each};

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

#[track_caller]
fn assert_unchanged(project: &Project, base: &str) {
    let run = project.run(&["diff", base]);
    assert_eq!((run.code, run.stdout + &run.stderr), (0, format!("No skill changed since {base}.\n")));
}
