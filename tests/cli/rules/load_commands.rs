//! Load-time commands, tool rules and variables. Claude Code 2.1.358 aborted or loaded each command as it is listed here.

use serde_json::Value;

use crate::support::Project;

const SKILL: &str = ".claude/skills/demo";

/// `allowed-tools`, the command, and a part of the help.
const ABORTS: &[[&str; 3]] = &[
    ["Read", "gh pr diff", "`Bash(gh pr diff)`"],
    ["Read", "gh pr view $ARGUMENTS 2>/dev/null || true", "`Bash(gh pr view *)`"],
    ["Read", "git -C . status", "`Bash(git -C . status)`"],
    ["Read", "python3 -c 'print(3)'", "`Bash(python3 -c *)`"],
    ["Read", "NO_COLOR=1 npm ls", "`Bash(NO_COLOR=1 npm ls)`"],
    ["Read", "npm ls | awk 1 && gh status", "`Bash(npm ls)`, `Bash(awk 1)` and `Bash(gh status)`"],
    ["Read", "${CLAUDE_SKILL_DIR}/scripts/x.sh", "`Bash(${CLAUDE_SKILL_DIR}/scripts/x.sh)`"],
    ["Read", "node ${CLAUDE_PROJECT_DIR}/a.js", "`Bash(node ${CLAUDE_PROJECT_DIR}/a.js)`"],
    ["Bash(npm)", "npm ls", "`Bash(npm ls)`"],
    ["Bash(np:*)", "npm ls", "`Bash(npm ls)`"],
    ["Bash(npm *)", "npm ls; make", "add `Bash(make)` to"],
    ["Bash(${CLAUDE_SKILL_DIR}/scripts/x.sh *)", "sh ${CLAUDE_SKILL_DIR}/scripts/x.sh", "`Bash(sh ${CLAUDE_SKILL"],
    ["Bash(sh ${CLAUDE_SKILL_DIR}/scripts/x.sh *)", "sh \"${CLAUDE_SKILL_DIR}/scripts/x.sh\"", "`Bash(sh \"${CLAUDE"],
    ["Bash(npm *)", "npm ls $DEPTH", "move the command to a script"],
    ["Read", "echo \"on ${BRANCH:-main}\"", "move the command to a script"],
    ["Read", "git log $(git rev-parse HEAD)", "move the command to a script"],
    ["Bash(sh *)", "sh $CLAUDE_SKILL_DIR/scripts/x.sh", "exactly `${CLAUDE_SKILL_DIR}`"],
    ["Bash(sh *)", "sh ${CLAUDE_SKILL_ROOT}/scripts/x.sh", "exactly `${CLAUDE_SKILL_DIR}`"],
    ["Bash(sh *)", "sh scripts/x.sh", "`${CLAUDE_SKILL_DIR}/scripts/x.sh`"],
    ["Bash", "./scripts/x.sh && echo done", "`${CLAUDE_SKILL_DIR}/scripts/x.sh`"],
    ["Read", "cat scripts/x.sh", "`${CLAUDE_SKILL_DIR}/scripts/x.sh`"],
];

/// `allowed-tools` and the command.
const LOADS: &[[&str; 2]] = &[
    ["Read", "git log -1 | head -3"],
    ["Read", "node --version"],
    ["Read", "docker ps"],
    ["Read", "echo $HOME 'a | npm $B' \"in $(pwd)\" # it's npm"],
    ["Read", "echo ${CLAUDE_SESSION_ID} $ARGUMENTS"],
    ["Bash", "npm ls $DEPTH"],
    ["Bash(npm ls $DEPTH)", "npm ls $DEPTH"],
    ["Bash(npm ls && make)", "npm ls && make"],
    ["Bash(npm:*)", "npm"],
    ["Bash(np*)", "npm ls"],
    ["Bash(npm * --json)", "npm ls --json"],
    ["Bash(npm ls)", "npm ls 2>&1"],
    ["Bash(npm *)", "NO_COLOR=1 npm ls || echo none"],
    ["Bash(gh pr view *)", "gh pr $ARGUMENTS"],
    ["Bash(sh */skills/*/scripts/*)", "sh ${CLAUDE_SKILL_DIR}/scripts/x.sh"],
    ["Bash(${CLAUDE_SKILL_DIR}/scripts/x.sh *)", "\"${CLAUDE_SKILL_DIR}/scripts/x.sh\""],
    ["Bash(sh *)", "cd ${CLAUDE_SKILL_DIR} && sh scripts/x.sh"],
    ["Bash(sh *)", "sh scripts/x.sh | head -1"],
    ["Read", "cat scripts/x.sh || true"],
];

fn project(fields: &str, body: &str) -> Project {
    let project = Project::new();
    project.skill(SKILL, fields, body).write(&format!("{SKILL}/scripts/x.sh"), "echo x\n");
    project
}

fn with_command(allowed: &str, command: &str) -> Project {
    project(&format!("allowed-tools: {}\n", Value::from(allowed)), &format!("State: !`{command}`\n"))
}

/// Each finding as `rule: help`.
fn found(project: &Project) -> Vec<String> {
    let report = project.run(&["lint", "--format", "json", "--ignore", "script-not-executable"]).json();
    let brief = |found: &Value| format!("{}: {}", found["rule"].as_str().unwrap(), found["help"].as_str().unwrap());
    report["diagnostics"].as_array().unwrap().iter().map(brief).collect()
}

#[track_caller]
fn assert_one(project: &Project, rule: &str, help: &str) {
    let found = found(project);
    assert!(matches!(&found[..], [only] if only.starts_with(rule) && only.contains(help)), "{help}: {found:?}");
}

#[track_caller]
fn assert_none(project: &Project) {
    assert_eq!(found(project), [""; 0], "{}", project.read(&format!("{SKILL}/SKILL.md")));
}

#[test]
fn a_command_that_aborts_the_skill_is_one_finding_with_advice() {
    for [allowed, command, help] in ABORTS {
        assert_one(&with_command(allowed, command), "failing-command", help);
    }
}

#[test]
fn a_command_that_runs_is_not_reported() {
    for [allowed, command] in LOADS {
        assert_none(&with_command(allowed, command));
    }
}

#[test]
fn each_line_of_a_block_needs_a_rule() {
    let block = "```!\n# State\nnpm ls \\\n  --json\nmake\n```\n";
    assert_one(&project("allowed-tools: Bash(npm *)\n", block), "failing-command", "add `Bash(make)` to");
}

#[test]
fn the_project_can_make_a_command_work() {
    let settings = r#"{"permissions": {"allow": ["Bash(gh pr:*)"]}}"#;
    assert_none(with_command("Read", "gh pr diff").write(".claude/settings.json", settings));
    assert_one(with_command("Read", "gh status").write(".claude/settings.json", settings), "failing-command", "gh");
    assert_none(with_command("Bash(sh *)", "sh scripts/x.sh").write("scripts/x.sh", ""));
}

#[test]
fn hosts_shows_that_the_skill_aborts() {
    let run = with_command("Read", "gh pr diff").run(&["hosts", SKILL]);
    assert!(run.stdout.contains("abort the skill"), "{}", run.stdout);
}

#[test]
fn bash_rules_that_match_nothing() {
    for [rule, instead] in [
        ["Bash(python3:-c:*)", "`Bash(python3 -c *)`"],
        ["Bash(git:status)", "`Bash(git status)`"],
        ["Bash(git:*, gh:*)", "`Bash(git:*) Bash(gh:*)`"],
        ["Bash(sh */x.sh:*)", "`Bash(sh */x.sh *)`"],
        ["Bash(git :*)", "`Bash(git *)`"],
    ] {
        assert_one(&project(&format!("allowed-tools: {rule}\n"), "Go.\n"), "invalid-tool-rule", instead);
    }
    assert_none(&project("allowed-tools: Bash(npm run test:*) Bash(npm run a:b) Bash(C:/bin/a.exe *)\n", "Go.\n"));
}

#[test]
fn variables_without_a_value() {
    let real = "`${CLAUDE_SKILL_DIR}`";
    assert_one(&project("", "Run `sh ${CLAUDE_SKILL_ROOT}/scripts/x.sh`.\n"), "unset-variable", real);
    assert_one(&project("", "Run `sh \"$CLAUDE_SKILL_DIR\"/scripts/x.sh`.\n"), "unset-variable", real);
    assert_one(&with_command("Bash", "sh $CLAUDE_SKILL_DIR/scripts/x.sh"), "unset-variable", real);
    let (line, link) = ("sh ${CLAUDE_SKILL_DIR}/scripts/x.sh\n", "See [more](more.md).\n");
    assert_one(project("", link).write(&format!("{SKILL}/more.md"), line), "unset-variable", "relative path");
    assert_one(project("", "Go.\n").write(&format!("{SKILL}/scripts/y.sh"), line), "unset-variable", "dirname");
}

#[test]
fn variables_that_are_set_explained_or_only_shown() {
    for body in [
        "Set `CLAUDE_SKILL_ROOT` to this folder, and run `sh $CLAUDE_SKILL_ROOT/scripts/x.sh`.\n",
        "Run `sh ${SKILL_DIR}/scripts/x.sh` or `sh ${CLAUDE_SKILL_DIR}/scripts/x.sh`.\n",
        "A hook can run `$CLAUDE_PROJECT_DIR/check.sh`.\n",
    ] {
        assert_none(&project("", body));
    }
}

#[test]
fn a_hook_has_the_plugin_root_but_not_the_skill_folder() {
    let hook = |variable: &str| {
        let handler = format!("    - type: command\n      command: sh \"{variable}/scripts/x.sh\"\n");
        project(&format!("hooks:\n  Stop:\n  - hooks:\n{handler}"), "Go.\n")
    };
    assert_none(&hook("${CLAUDE_PLUGIN_ROOT}"));
    assert_one(&hook("$CLAUDE_SKILL_DIR"), "invalid-hook", "`${CLAUDE_PLUGIN_ROOT}`");
}

#[test]
fn a_forked_skill_cannot_ask_the_user() {
    let (fork, ask) = ("context: fork\n", "Use AskUserQuestion to learn the week.\n");
    assert_one(&project(fork, ask), "ineffective-key", "remove `context: fork`");
    assert_one(&project("context: fork\nallowed-tools: AskUserQuestion\n", ask), "ineffective-key", "arguments");
    assert_none(&project(fork, "Don't use AskUserQuestion.\n"));
    assert_none(&project("", ask));
}

#[test]
fn other_forms_of_effort_work() {
    for effort in ["HIGH", "med", "3"] {
        assert_none(&project(&format!("effort: {effort}\n"), "Go.\n"));
    }
}
