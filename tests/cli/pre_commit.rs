//! `lint --pre-commit`, and the hooks that run it.

use crate::support::Project;

fn broken() -> Project {
    let project = Project::new();
    project.skill("skills/report", "", "[a](references/gone.md)\n").write("skills/report/notes.txt", "A note.\n");
    project.write("README.md", "Hello.\n");
    project
}

#[test]
fn a_file_stands_for_its_skill_and_others_are_passed_over_quietly() {
    let project = broken();
    let found = project.findings(&["--pre-commit", "README.md", "skills/report/notes.txt", "skills/report/SKILL.md"]);
    assert_eq!(found, ["error broken-link skills/report/SKILL.md:5"]);
    for args in [&["lint", "--pre-commit"][..], &["lint", "--pre-commit", "README.md"]] {
        let run = project.run(args);
        assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    }
}

#[test]
fn excludes_hold_for_named_files() {
    let project = broken();
    project.write("skillcheck.toml", "exclude = ['skills/report']");
    assert_eq!(project.run(&["lint", "--pre-commit", "skills/report/SKILL.md"]).code, 0);
}

#[test]
fn a_changed_skill_is_compared_with_the_unchanged_ones() {
    let project = broken();
    project.skill("skills/status", "", "Go.\n");
    let found = project.findings(&["--pre-commit", "skills/status/SKILL.md"]);
    assert_eq!(found, ["warning similar-descriptions skills/status/SKILL.md:3"]);
}

#[cfg(unix)]
#[test]
fn a_deleted_file_rechecks_its_skill() {
    use crate::support::Run;

    let project = broken();
    project.write(".git/HEAD", "");
    // A stand-in for git: the shell, which takes git's first argument for the name of its script.
    std::os::unix::fs::symlink("/bin/sh", project.path("git")).unwrap();
    let run_with = |script: &str| {
        let mut command = project.write("diff", script).command(&["lint", "--pre-commit"]);
        Run::from(command.env("PATH", project.root()).output().unwrap())
    };
    let run = run_with(r"printf 'old.txt\0skills/report/references/gone.md\0'");
    assert!(run.code == 1 && run.stdout.contains("broken-link"), "{}{}", run.stdout, run.stderr);
    let run = run_with("echo 'bad index' >&2; exit 128");
    assert!(run.code == 2 && run.stderr.contains("bad index"), "{}", run.stderr);
}

#[test]
fn each_hook_runs_a_command_that_finds_a_fault() {
    let hooks: Vec<serde_yaml::Value> = serde_yaml::from_str(include_str!("../../.pre-commit-hooks.yaml")).unwrap();
    assert_eq!(hooks.len(), 3);
    for hook in hooks {
        let entry = hook["entry"].as_str().unwrap().split(' ').skip(1);
        assert_eq!(broken().run(&entry.chain(["skills/report/notes.txt"]).collect::<Vec<_>>()).code, 1);
    }
}
