//! No command or format prints a secret, a terminal escape or a CI command that comes from a skill.

use serde_json::Value;

use crate::support::mock::Mock;
use crate::support::{Project, Run};

const TOKEN: &str = "q7Rv2LmZ9cKd4WbT8nYh3JfP6sGa1XeU5q7R";
const KEY: &str = "Zp4Kx9Wd2Hs7Bn5Vc8Qm3Lt6Ry1Gf0JuEo4Ia9Xk2Dw7Sh5Nb8Cv3Mq6Tl1Yr0Fg";
/// It is in every hostile text, so a test can tell that the text reached the output.
const MARKER: &str = "[31;5m";
const LINT_FORMATS: [&str; 6] = ["full", "concise", "json", "github", "sarif", "gitlab"];

/// One line with secrets next to quotes and backslashes, terminal escapes, and a CI command.
fn hostile_line() -> String {
    let private_key = ["-----BEGIN PRIVATE", "KEY-----"].join(" ") + KEY;
    format!("\u{1b}{MARKER}\u{202e}\u{9b} ##[group] \\\"ghp_{TOKEN}\\\" \"{private_key}\" \\")
}

/// `skills/bad` has hostile text in every part that a command prints. `skills/good` can be packed, so it has no secret.
pub fn hostile_project() -> Project {
    let line = hostile_line();
    let lines = format!("{line}\n::error::injected\n\r{line}");
    let quoted = Value::from(lines.as_str()).to_string().replace('\u{9b}', "\\x9b");
    let hooks = format!("hooks:\n  Stop: [{{ hooks: [{{ type: command, command: {quoted} }}] }}]");
    let fields = format!("description: {quoted}\nname: Bad\n{quoted}: 1\nallowed-tools: [{quoted}]\n{hooks}");
    let body = format!("# {line}\n\n!`echo {line}`\n\n{lines}\n\nSee [this](\u{202e}ghp_{TOKEN}.md).\n");
    let project = Project::new();
    // The byte-order mark has a fix, so `--diff` prints the first lines.
    project.write("skills/bad/SKILL.md", format!("\u{feff}---\n{fields}\n---\n{body}"));
    project.write("skills/bad/notes.md", &lines).skill("skills/good", "", "Write.\n");
    if cfg!(unix) {
        project.write(&format!("skills/bad/\u{1b}{MARKER} ghp_{TOKEN}\n::error::injected.md"), "Text.\n");
        project.write(&format!("skills/good/\u{1b}{MARKER} ##[group]\n::error::injected.pyc"), "");
    }
    project
}

#[track_caller]
pub fn assert_safe(printed: &str, what: &str) {
    // A part of a secret is enough to fail, because text that is cut before it is masked leaks only the start.
    for forbidden in [&TOKEN[..10], &KEY[..10], &format!("\u{1b}{MARKER}"), "\u{202e}", "\u{9b}", "\r", "##["] {
        assert!(!printed.contains(forbidden), "{what} prints {forbidden:?}: {printed}");
    }
    let is_command = |line: &str| line.trim_start().starts_with("::error::");
    assert!(!printed.lines().any(is_command), "{what} prints a CI command: {printed}");
}

/// Runs a command with and without colour, because stripping colours would hide an escape that got through.
#[track_caller]
fn run_safely(project: &Project, mock: &Mock, command_line: &str) -> Run {
    let args: Vec<&str> = command_line.split(' ').collect();
    let [_, coloured] = ["NO_COLOR", "CLICOLOR_FORCE"].map(|variable| {
        let run = Run::from(project.command(&args).envs(mock.env()).env(variable, "1").output().unwrap());
        assert_safe(&run.stdout, command_line);
        assert_safe(&run.stderr, command_line);
        if matches!(args.last(), Some(&("json" | "sarif" | "gitlab"))) {
            assert!(run.json().is_object() || run.json().is_array(), "{command_line}");
        }
        run
    });
    coloured
}

#[test]
fn every_command_and_format_prints_a_hostile_skill_safely() {
    let (project, mock) = (hostile_project(), Mock::start());
    // For Claude Code, the dashes of the private key end the frontmatter, and the description starts inside the key.
    assert!(run_safely(&project, &mock, "show --prompt").stdout.contains("PRIVATE KEY"));
    let mut commands = vec!["lint --diff".to_owned(), "show --prompt --target opencode".to_owned()];
    for command in ["lint --target all", "pack", "pack --list --adapt", "upload"] {
        commands.extend(LINT_FORMATS.map(|format| format!("{command} --format {format}")));
    }
    for command in ["hosts", "hosts skills/bad", "tokens skills/bad", "tokens skills/bad --exact", "show"] {
        commands.extend(["text", "json"].map(|format| format!("{command} --format {format}")));
    }
    for command in commands {
        let run = run_safely(&project, &mock, &command);
        assert!(run.code < 2, "{command}: {}", run.stderr);
        // Where no file can have a hostile name, a CI format has that text only in the result, on stderr.
        let is_printed = run.stdout.contains(MARKER) || (cfg!(windows) && run.stderr.contains(MARKER));
        assert!(is_printed, "{command} prints none of the hostile text: {}", run.stdout);
    }
}

#[test]
fn error_messages_print_hostile_arguments_safely() {
    let (project, line) = (Project::new(), hostile_line() + "\n::error::injected");
    // `new` quotes only the last part of a path.
    let line = line.replace(std::path::MAIN_SEPARATOR, "");
    for command in ["lint", "hosts", "pack", "tokens", "show", "explain", "new"] {
        let run = Run::from(project.command(&[command, &line]).env("CLICOLOR_FORCE", "1").output().unwrap());
        assert!(run.code == 2 && run.stderr.contains(MARKER), "{command}: {}", run.stderr);
        assert_safe(&run.stderr, command);
    }
}

#[test]
fn a_masked_private_key_leaves_the_rest_of_a_json_string_intact() {
    let project = Project::new();
    let command = |key: &str| format!("echo \"-----BEGIN PRIVATE {}{key}\" > k", "KEY-----");
    project.skill("forms", "", &format!("Key: !`{}`\n", command(KEY)));
    let shown = project.run(&["show", "--format", "json"]).json();
    assert_eq!(shown["skills"][0]["commands"][0]["command"], command(&"*".repeat(KEY.len())));
}
