//! `--quiet`, `--exclude`, and `strict` in the config.

use crate::support::Project;

const WARNING: &str = "Write.\n\n```sh\nls\n";
const ERROR: &str = "See [the guide](gone.md).\n";

#[test]
fn quiet_shows_only_errors_in_every_format() {
    let project = Project::new();
    project.skill("notes", "", WARNING).skill("report", "", ERROR);
    project.write("skillcheck.toml", "ignore = ['similar-descriptions']\n");
    for format in ["full", "concise", "json", "github", "sarif", "gitlab"] {
        let run = project.run(&["lint", "-q", "--format", format]);
        assert!(run.code == 1 && run.stdout.contains("report/") && !run.stdout.contains("notes/"), "{format}");
    }
    assert!(project.run(&["lint", "--quiet"]).stdout.contains("1 error, 1 warning not shown."));
    assert_eq!(project.run(&["lint", "-q", "--format", "json"]).json()["hidden_warnings"], 1);
}

#[test]
fn quiet_changes_neither_the_exit_code_nor_a_baseline() {
    let project = Project::new();
    project.skill("notes", "", WARNING);
    assert_eq!(project.run(&["lint", "-q"]).code, 0);
    let run = project.run(&["lint", "-q", "--strict"]);
    assert_eq!(run.code, 1);
    assert!(run.stdout.ends_with("so it fails on 1 warning. Run without `--quiet` to see the warnings.\n"));
    project.run(&["lint", "-q", "--write-baseline"]);
    assert!(project.read("skillcheck-baseline.json").contains("unclosed-fence"));
}

#[test]
fn each_skill_is_as_strict_as_its_config_unless_a_flag_says_otherwise() {
    let project = Project::new();
    project.skill("new/notes", "", WARNING).skill("old/report", "", WARNING);
    project.write("new/skillcheck.toml", "strict = true\n");
    assert!(project.run(&["lint"]).stdout.contains("The run is strict, so it fails on 1 warning."));
    for (command, code) in [
        ("lint", 1),
        ("lint old", 0),
        ("lint old --strict", 1),
        ("lint --no-strict", 0),
        ("lint --strict --no-strict", 0),
        ("lint --no-strict --strict", 1),
        ("lint --isolated", 0),
        ("pack new", 0),
    ] {
        assert_eq!(project.run(&command.split(' ').collect::<Vec<_>>()).code, code, "{command}");
    }
}

fn four_skills() -> Project {
    let project = Project::new();
    for folder in ["skills/notes", "skills/old", "vendor/report", "drafts/plan"] {
        project.skill(folder, "", "Write.\n");
    }
    project.write("skillcheck.toml", "exclude = ['drafts']\n");
    project
}

fn skill_count(project: &Project, args: &[&str]) -> usize {
    project.run(&[args, &["--format", "json"]].concat()).json()["skills"].as_array().unwrap().len()
}

#[test]
fn exclude_adds_to_the_config_in_each_command() {
    let project = four_skills();
    for command in ["lint", "hosts", "tokens", "show", "pack"] {
        assert_eq!(skill_count(&project, &[command, "--exclude", "vendor", "--exclude", "skills/{old,x}"]), 1);
    }
}

#[test]
fn exclude_holds_for_named_paths_and_outside_the_working_directory() {
    let project = four_skills();
    assert_eq!(skill_count(&project, &["lint", "skills/notes", "skills/old", "--exclude", "old"]), 1);
    assert_eq!(skill_count(&project, &["lint", "--pre-commit", "skills/old/SKILL.md", "--exclude", "old"]), 0);
    let root = project.root().to_str().unwrap();
    for pattern in ["old", "skills/old", &format!("{root}/skills/old")] {
        assert_eq!(skill_count(&Project::new(), &["lint", root, "--exclude", pattern]), 2, "{pattern}");
    }
}

#[test]
fn exclude_hides_the_findings_in_a_file() {
    let project = Project::new();
    project.skill("notes", "", "See [the guide](guide.md).\n").write("notes/guide.md", WARNING);
    assert_eq!(project.findings(&[]).len(), 1);
    assert_eq!(project.findings(&["--exclude", "guide.md"]), [""; 0]);
}

#[test]
fn a_bad_pattern_or_one_that_leaves_nothing_fails_the_run() {
    let project = four_skills();
    for (path, pattern, message) in [(".", "{a", "not a valid pattern"), ("vendor", "vendor", "no skill is left")] {
        let run = project.run(&["lint", path, "--exclude", pattern]);
        assert!(run.code == 2 && run.stderr.contains(message), "{}", run.stderr);
    }
}
