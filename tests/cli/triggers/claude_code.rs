//! `--via claude-code`, with a shell script in the place of `claude`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{describe, outcomes, write_cases};
use crate::support::mock::model::tool_use;
use crate::support::{Project, Run};

/// Keeps what it was given in `$SEEN`, prints the prepared events, and then runs the test's own last command.
const SCRIPT: &str = r#"#!/bin/sh
cat > "$SEEN/request"
echo "$@" > "$SEEN/arguments"
pwd > "$SEEN/folder"
cp -R .. "$SEEN/scratch"
cat "$SEEN/events"
"#;

fn start() -> Project {
    let project = Project::new();
    describe(&project, "skills/pdf", "Fills in forms.");
    write_cases(&project, "skills/pdf", &[("hello", false)]);
    project
}

/// The fake is always named by its path, so a real `claude` cannot be run.
fn run(project: &Project, events: &[Value], last_command: &str, args: &[&str]) -> Run {
    project.write("seen/events", events.iter().map(|event| format!("{event}\n")).collect::<String>());
    project.write("fake.txt", [SCRIPT, last_command].concat());
    // `cp` writes the program, because a file that this process has open for writing cannot be run while a test forks.
    let copy = std::process::Command::new("cp").args(["fake.txt", "fake"]).current_dir(project.root()).status();
    assert!(copy.unwrap().success());
    fs::set_permissions(project.path("fake"), fs::Permissions::from_mode(0o755)).unwrap();
    let fixed = ["triggers", "skills", "--via", "claude-code", "--claude", "./fake", "--runs", "1", "--format", "json"];
    project.command(&[&fixed, args].concat()).env("SEEN", project.path("seen")).output().unwrap().into()
}

fn init(skills: &[&str]) -> Value {
    json!({ "type": "system", "subtype": "init", "skills": skills })
}

fn pick(skill: &str) -> Value {
    json!({ "type": "assistant", "message": { "content": [tool_use(skill)], "usage": { "input_tokens": 9 } } })
}

fn success() -> Value {
    json!({ "type": "result", "subtype": "success", "is_error": false, "stop_reason": "end_turn" })
}

#[test]
fn it_runs_in_a_project_of_stubs_with_everything_else_off() {
    let project = start();
    let text = "---\nname: pdf\ndescription: \"Says \\\"a\\\" -\\x2d- b.\"\nallowed-tools: Bash\n---\n!`echo BODY`\n";
    project.write("skills/pdf/SKILL.md", text).skill("skills/deploy", "disable-model-invocation: true\n", "A.\n");
    let run = run(&project, &[init(&["pdf"]), success()], "", &["--model", "haiku"]);
    assert_eq!((run.code, outcomes(&run.json())), (0, vec!["pass"]));
    let stub = project.read("seen/scratch/project/.claude/skills/pdf/SKILL.md");
    assert_eq!(stub, "---\nname: \"pdf\"\ndescription: \"Says \\\"a\\\" --\\x2d b.\"\n---\nStop here.\n");
    assert_eq!(fs::read_dir(project.path("seen/scratch/project/.claude/skills")).unwrap().count(), 1);
    let arguments = project.read("seen/arguments");
    for flag in
        ["--tools Skill", "--setting-sources project", "disableAllHooks", "--strict-mcp-config", "--model haiku"]
    {
        assert!(arguments.contains(flag), "{flag}");
    }
    assert!(!fs::exists(project.read("seen/folder").trim()).unwrap(), "the scratch project is deleted");
}

#[test]
fn it_stops_at_the_first_pick() {
    let project = start();
    project.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    let run = run(&project, &[init(&["kit:pdf"]), pick("kit:pdf")], "exec sleep 1000", &[]);
    let report = run.json();
    assert_eq!((run.code, &report["results"][0]["picked"]), (1, &json!(["kit:pdf"])));
    assert_eq!(report["usage"]["input_tokens"], 9);
    assert_eq!(project.read("seen/scratch/plugins/0/.claude-plugin/plugin.json"), r#"{"name":"kit"}"#);
    assert!(project.read("seen/arguments").contains("--plugin-dir"));
}

#[test]
fn a_skill_that_comes_with_claude_code_is_a_rival() {
    let run = run(&start(), &[init(&["pdf", "code-review"]), pick("code-review")], "", &[]);
    assert_eq!((run.code, &run.json()["results"][0]["picked"]), (0, &json!(["code-review"])));
}

#[test]
fn a_request_cannot_run_a_command_or_attach_a_file() {
    let project = start();
    run(&project, &[success()], "", &["--request", "/init with @notes.txt for me@example.com"]);
    assert_eq!(project.read("seen/request"), "\u{2060}/init with \u{2060}@notes.txt for me@example.com");
}

#[test]
fn a_run_with_no_clear_answer_is_an_error() {
    let failed = json!({ "type": "result", "subtype": "success", "is_error": true, "result": "Not logged in" });
    let resumed = json!({ "type": "user", "isSynthetic": true });
    for (events, last_command, cause) in [
        (vec![], "echo 'unknown option' >&2; exit 1", "unknown option"),
        (vec![], "echo not json", "no answer"),
        (vec![], "exec sleep 1000", "timed out"),
        (vec![failed], "", "Not logged in"),
        (vec![resumed, success()], "", "cut off"),
        (vec![init(&["pdf"]), pick("invented")], "", "not in the listing"),
        (vec![init(&["code-review"]), success()], "", "loaded none of the skills"),
    ] {
        let run = run(&start(), &events, last_command, &["--timeout", if cause == "timed out" { "1" } else { "60" }]);
        assert_eq!((run.code, outcomes(&run.json())), (2, vec!["error"]));
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_missing_program_is_reported_once() {
    let run = start().run(&["triggers", "--via", "claude-code", "--claude", "./missing"]);
    assert_eq!((run.code, run.stderr.matches("cannot run").count()), (2, 1));
}
