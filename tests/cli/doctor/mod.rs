//! `skillcheck doctor`, in a scratch folder that holds `home`, `system` and a repository named `project`.
//!
//! The expected listings of Claude Code and Codex are those that the real programs give.

mod agreement;
mod claude_code;
mod codex;
mod encodings;
mod installed_rivals;
mod plugins;

use std::process::Command;

use serde_json::{Value, json};

use crate::output::safety::{assert_safe, hostile_project};
use crate::support::{Project, Run, assert_snapshot};

const MANUAL: &str = "disable-model-invocation: true\n";

fn machine() -> Project {
    let machine = Project::new();
    machine.write("project/.git/HEAD", "").write("project/app/README.md", "").write("home/.profile", "");
    machine
}

fn command(machine: &Project, args: &[&str]) -> Command {
    let mut command = machine.command(args);
    command.envs(machine.as_home("home")).env("SKILLCHECK_SYSTEM_DIR", machine.path("system"));
    command.current_dir(machine.path("project"));
    command
}

fn run(command: &mut Command) -> Run {
    command.output().unwrap().into()
}

fn doctor(machine: &Project, args: &[&str]) -> Run {
    run(&mut command(machine, &[&["doctor"], args].concat()))
}

fn json_command(machine: &Project, host: &str) -> Command {
    command(machine, &["doctor", "--format", "json", "--target", host])
}

/// Each skill as `name source status`, and then the cause of its first problem, sorted.
fn rows(report: &Value) -> Vec<String> {
    let row = |skill: &Value| {
        let fields = [&skill["name"], &skill["source"], &skill["status"], &skill["problems"][0]["cause"]];
        fields.iter().filter_map(|field| field.as_str()).collect::<Vec<_>>().join(" ")
    };
    let mut rows: Vec<String> = report["skills"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows
}

fn statuses(machine: &Project, host: &str) -> Vec<String> {
    rows(&run(&mut json_command(machine, host)).json())
}

fn write_json(machine: &Project, path: &str, json: Value) {
    machine.write(path, json.to_string());
}

fn describe(machine: &Project, folder: &str, description: &str) {
    machine.write(&format!("{folder}/SKILL.md"), format!("---\ndescription: {description}\n---\nBody\n"));
}

fn example() -> Project {
    let machine = machine();
    machine.skill("home/.claude/skills/notes", "", "").skill("home/.claude/skills/release-notes", "", "");
    machine.skill("project/.claude/skills/notes", "", "").skill("project/.claude/skills/deploy", MANUAL, "");
    machine.skill("project/.claude/skills/report", "", "");
    machine.skill("project/.agents/skills/charts", "", "").skill("project/.agents/skills/slides", "", "");
    describe(&machine, "project/.claude/skills/triage", "Sorts issues. Use when:");
    machine
}

#[test]
fn the_report_gives_the_budget_and_then_only_problems() {
    let run = doctor(&example(), &[]);
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    assert_snapshot("doctor", &run.stdout);
}

#[test]
fn a_name_is_explained_and_sets_the_exit_code() {
    let machine = example();
    let explain = |name: &str| {
        let run = doctor(&machine, &[name]);
        format!("$ doctor {name}\n{}exit {}\n\n", run.stdout, run.code)
    };
    assert_snapshot(
        "doctor_name",
        &["notes", "/deploy", "triage", "repotr", "release", "simplify", "zzz"].map(explain).concat(),
    );
    let report = doctor(&machine, &["repotr", "--format", "json"]).json();
    assert_eq!((&report["skills"], &report["suggestions"]), (&json!([]), &json!(["report"])));
}

#[test]
fn json_has_the_fixed_fields() {
    let report = doctor(&example(), &["deploy", "--format", "json"]).json();
    assert_eq!((&report["version"], &report["host"]), (&json!(1), &json!("claude-code")));
    assert_eq!(report["listing"]["room"], 30_000);
    let sizes = report["sources"].as_array().unwrap().iter().map(|source| source["size"].as_u64().unwrap());
    assert_eq!(report["listing"]["used"], sizes.sum::<u64>() + report["listing"]["bundled"].as_u64().unwrap());
    assert_eq!(report["skills"][0]["path"], ".claude/skills/deploy");
    assert!(report["skills"][0]["reason"].as_str().unwrap().contains("disable-model-invocation"));
}

#[test]
fn another_host_is_checked_by_its_folders() {
    let machine = example();
    machine.skill("home/.gemini/skills/charts", "", "").skill("project/.gemini/skills/group/deep", "", "");
    let rows = statuses(&machine, "gemini");
    for row in [
        "charts project listed",
        "charts personal not-listed shadowed",
        "deep project not-listed wrong-folder",
        "report project not-listed wrong-folder",
    ] {
        assert!(rows.contains(&row.to_owned()), "{row}: {rows:?}");
    }
    assert_eq!(run(&mut json_command(&machine, "gemini")).json()["listing"]["room"], Value::Null);
}

#[test]
fn a_run_that_cannot_start_says_why() {
    let machine = machine();
    for target in ["claude-ai", "all", "nope"] {
        let run = doctor(&machine, &["--target", target]);
        assert!(run.code == 2 && run.stderr.contains("choose one of claude-code, codex"), "{}", run.stderr);
    }
    let run = run(command(&machine, &["doctor"]).env_remove("HOME").env_remove("USERPROFILE"));
    assert!(
        run.code == 2 && run.stderr.contains(if cfg!(windows) { "set USERPROFILE" } else { "set HOME" }),
        "{}",
        run.stderr
    );
}

#[test]
fn nothing_is_written() {
    let machine = example();
    let list = || {
        let entries = walkdir::WalkDir::new(machine.root()).sort_by_file_name().into_iter().flatten();
        entries.map(|entry| (entry.metadata().unwrap().modified().unwrap(), entry.into_path())).collect::<Vec<_>>()
    };
    let before = list();
    assert_eq!([doctor(&machine, &[]).code, doctor(&machine, &["--target", "codex"]).code], [0, 0]);
    assert_eq!(list(), before);
}

#[test]
fn a_skills_text_is_masked_and_escaped() {
    let machine = machine();
    machine.write("home/.claude/skills/bad/SKILL.md", hostile_project().read("skills/bad/SKILL.md"));
    for args in [&["bad"][..], &[], &["--format", "json"], &["bad", "--target", "opencode"]] {
        let run = doctor(&machine, args);
        assert!(run.stdout.contains("bad") || args.is_empty(), "{}", run.stdout);
        assert_safe(&run.stdout, "doctor");
    }
}
