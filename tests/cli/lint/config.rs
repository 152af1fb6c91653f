//! `skillcheck.toml`, and the flags that win over it.

use serde_json::{Value, json};

use crate::support::{Project, Run};

const NONE: [&str; 0] = [];
const KEY: &str = "warning misspelled-key skills/a/SKILL.md:4";
const LINK: &str = "error broken-link skills/b/SKILL.md:5";

/// One warning and one error. The skills share a description, which is not the point here.
fn configured(config: &str) -> Project {
    let project = Project::new();
    project.skill("skills/a", "allowed_tools: Read\ndisable-model-invocation: true\n", "One.\nTwo.\n");
    project.skill("skills/b", "", "[it](references/gone.md)\n").write("skillcheck.toml", config);
    project
}

fn targets(project: &Project, args: &[&str]) -> Value {
    let report = project.run(&[&["lint", "--format", "json"], args].concat()).json();
    report["skills"].as_array().unwrap().iter().map(|skill| skill["targets"].clone()).collect()
}

#[test]
fn the_file_is_found_upward_and_its_paths_start_at_its_folder() {
    let project = configured("exclude = ['skills/b']");
    let run = Run::from(project.command(&["lint"]).current_dir(project.path("skills")).output().unwrap());
    assert!(run.code == 0 && run.stdout.contains("Checked 1 skill:"), "{}", run.stdout);
}

#[test]
fn only_the_nearest_file_applies_unless_a_flag_picks_one() {
    let project = configured("ignore = ['misspelled-key', 'broken-link']");
    project.write("skills/a/skillcheck.toml", "").write("ci/other.toml", "ignore = ['misspelled-key']");
    assert_eq!(project.findings(&[]), [KEY]);
    assert_eq!(project.findings(&["--config", "ci/other.toml"]), [LINK]);
    assert_eq!(project.findings(&["--isolated"]), [KEY, LINK]);
    assert_eq!(project.run(&["lint", "--config", "gone.toml"]).code, 2);
}

#[test]
fn excludes_are_written_as_in_gitignore() {
    for patterns in [
        "'b'", "'skills/b/'", "'./skills/b'", r"'skills\b'", "'**/b/**'", "'skills/b/SKILL.md'",
        "'skills/*', '!skills/a'", "'/*', '!/skills', '/skills/b'",
    ] {
        assert_eq!(configured(&format!("exclude = [{patterns}]")).findings(&[]), [KEY], "{patterns}");
    }
    for everything in ["*", "**", "SKILL.md"] {
        assert_eq!(configured(&format!("exclude = ['{everything}']")).run(&["lint"]).code, 2, "{everything}");
    }
}

#[test]
fn an_exclude_applies_to_a_named_file_but_not_to_a_named_folder() {
    let project = configured("exclude = ['skills/b']");
    assert_eq!(project.findings(&["skills/b/SKILL.md"]), NONE);
    assert_eq!(project.findings(&["skills/b"]), [LINK]);
    assert_eq!(configured("exclude = ['skills/b/**']").findings(&["skills/b"]), [LINK]);
    assert_eq!(configured("exclude = ['skills/*', '!skills/a']").findings(&["skills"]), [KEY]);
}

#[test]
fn a_file_lower_down_excludes_skills_too() {
    assert_eq!(configured("").write("skills/skillcheck.toml", "exclude = ['b']").findings(&[]), [KEY]);
}

#[test]
fn rules_are_chosen_by_the_file_and_then_by_flags() {
    let cases: [(&str, &[&str], &[&str]); 7] = [
        ("", &[], &[KEY, LINK]),
        ("select = ['broken-link']", &[], &[LINK]),
        ("select = ['broken-link']\nextend-select = ['misspelled-key']", &[], &[KEY, LINK]),
        ("select = ['broken-link', 'misspelled-key']\nignore = ['broken-link']", &[], &[KEY]),
        ("ignore = ['broken-link']", &["--select", "broken-link"], &[LINK]),
        ("ignore = ['broken-link']", &["--extend-select", "broken-link"], &[KEY, LINK]),
        ("ignore = ['broken-link']", &["--ignore", "misspelled-key"], &[]),
    ];
    for (config, flags, expected) in cases {
        assert_eq!(configured(config).findings(flags), expected, "{config} {flags:?}");
    }
}

#[test]
fn a_severity_changes_the_exit_code_and_adds_no_finding() {
    let project = configured("[severity]\nbroken-link = 'warning'\nunsupported-key = 'error'");
    assert_eq!(project.findings(&[]), [KEY, &LINK.replace("error", "warning")]);
    assert_eq!(project.run(&["lint"]).code, 0);
    assert_eq!(configured("severity.misspelled-key = 'error'").run(&["lint", "skills/a"]).code, 1);
}

#[test]
fn limits_replace_the_default_budgets() {
    let found =
        |limit: &str| configured(&format!("ignore = ['misspelled-key']\nlimits.{limit}")).findings(&["skills/a"]);
    assert_eq!(found("body-lines = 2"), NONE);
    assert_eq!(found("body-lines = 1"), ["warning body-too-long skills/a/SKILL.md:7"]);
    assert_eq!(found("body-tokens = 1"), ["warning body-too-many-tokens skills/a/SKILL.md:7"]);
    let project = configured("targets = ['claude-code']\nselect = ['listing-overflow']\nlimits.context-window = 100");
    assert_eq!(project.findings(&[]), ["warning listing-overflow skills/a/SKILL.md:3"]);
    assert_eq!(project.findings(&["--context-window", "200000"]), NONE);
}

#[test]
fn targets_come_from_a_flag_an_override_the_file_or_the_install_location() {
    let project = configured("targets = ['codex', 'api']\n[[overrides]]\npaths = ['b']\ntargets = ['gemini']");
    project.skill(".claude/skills/c", "", "");
    assert_eq!(targets(&project, &["--target", "vscode"]), json!([["vscode"], ["vscode"], ["vscode"]]));
    assert_eq!(targets(&project, &[]), json!([["api", "codex"], ["api", "codex"], ["gemini"]]));
    assert_eq!(targets(&project, &["--isolated"]), json!([["claude-code"], ["spec"], ["spec"]]));
}

#[test]
fn overrides_apply_to_their_paths_and_later_ones_win() {
    let project = configured(
        "ignore = ['broken-link']
        [[overrides]]
        paths = ['skills']
        ignore = ['misspelled-key', 'unused-document']
        limits.body-lines = 1
        severity.body-too-long = 'error'
        [[overrides]]
        paths = ['new.md']
        extend-select = ['broken-link']
        [[overrides]]
        paths = ['skills/a']
        extend-select = ['misspelled-key']",
    );
    project.write("skills/b/references/new.md", "[it](references/gone.md)\n");
    let expected = [KEY, "error body-too-long skills/a/SKILL.md:7", "error broken-link skills/b/references/new.md:1"];
    assert_eq!(project.findings(&[]), expected);
}

#[test]
fn an_override_sets_the_limit_of_one_reference() {
    let config = "select = ['missing-contents']\n[[overrides]]\npaths = ['long.md']\nlimits.reference-lines = 2";
    let (project, text) = (configured(config), "## A\n## B\n## C\n");
    project.write("skills/a/references/long.md", text).write("skills/a/references/other.md", text);
    assert_eq!(project.findings(&[]), ["warning missing-contents skills/a/references/long.md:1"]);
}

#[test]
fn a_mistake_fails_the_run_and_says_what_was_meant() {
    for (config, message) in [
        ("exclud = []", ":1:1: unknown key `exclud`; did you mean `exclude`?"),
        ("target = ['api']", ":1:1: unknown key `target`; did you mean `targets`?"),
        ("[limits]\nbody_lines = 9", ":2:1: unknown key `body_lines`; did you mean `body-lines`?"),
        ("[[overrides]]\npath = ['a']", ":2:1: unknown key `path`; did you mean `paths`?"),
        ("severity.broken-link = 'warn'", ":1:24: unknown value `warn`"),
        ("tokenizer = 'o200'", ":1:13: unknown value `o200`; did you mean `o200k`?"),
        ("ignore = ['broken-links']", ": unknown rule `broken-links`; did you mean `broken-link`?"),
        ("severity.zzz = 'error'", ": unknown rule `zzz`; `skillcheck explain` lists the rules"),
        (
            "[[overrides]]\npaths = ['a']\nignore = ['nested-ref']",
            ": unknown rule `nested-ref`; did you mean `nested-reference`?",
        ),
        ("targets = ['claude_code']", ": unknown target `claude_code`; did you mean `claude-code`?"),
        ("exclude = ['{a']", ": `{a` is not a valid pattern"),
        ("targets = 'api'", ":1:11: invalid type: string \"api\", expected a list"),
        ("limits.body-lines = -1", ":1:21: invalid value: integer `-1`, expected a whole number"),
        ("ignore = [", ":1:11: unclosed array"),
    ] {
        let run = configured(config).run(&["lint"]);
        assert!(run.stderr.starts_with(&format!("error: skillcheck.toml{message}")), "{config}: {}", run.stderr);
        assert_eq!((run.code, &*run.stdout), (2, ""));
    }
    let run = configured("").run(&["lint", "--select", "broken-links"]);
    assert_eq!((run.code, &*run.stderr), (2, "error: unknown rule `broken-links`; did you mean `broken-link`?\n"));
}

#[test]
fn a_file_saved_on_windows_is_read() {
    assert_eq!(configured("\u{feff}# Ours\r\nignore = ['broken-link']\r\n").findings(&[]), [KEY]);
}
