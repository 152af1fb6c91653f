//! `lint --pre-commit`, and the hooks that run it.

use crate::support::git::git;
use crate::support::{Project, Run};

fn broken() -> Project {
    let project = Project::new();
    project.skill("skills/report", "", "[a](references/gone.md)\n").write("skills/report/notes.txt", "A note.\n");
    project.write("README.md", "Hello.\n");
    project
}

#[test]
fn a_file_selects_its_skill_and_other_files_are_skipped_silently() {
    let project = broken();
    let found = project.findings(&["--pre-commit", "README.md", "skills/report/notes.txt", "skills/report/SKILL.md"]);
    assert_eq!(found, ["error broken-link skills/report/SKILL.md:5"]);
    for args in [&["lint", "--pre-commit"][..], &["lint", "--pre-commit", "README.md"]] {
        let run = project.run(args);
        assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    }
}

#[test]
fn excludes_apply_to_named_files() {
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

#[test]
fn a_deleted_file_rechecks_its_skill() {
    let project = broken();
    project.write("skills/report/references/gone.md", "Text.\n");
    git(&project, "", &["init", "--quiet"]);
    git(&project, "", &["add", "--all"]);
    git(&project, "", &["commit", "--quiet", "--message=start"]);
    git(&project, "", &["rm", "--quiet", "README.md", "skills/report/references/gone.md"]);
    assert_eq!(project.findings(&["--pre-commit"]), ["error broken-link skills/report/SKILL.md:5"]);
    let run = project.write(".git/index", "damaged").run(&["lint", "--pre-commit"]);
    assert!(run.code == 2 && run.stderr.contains("git cannot list the deleted files"), "{}", run.stderr);
}

#[test]
fn each_hook_runs_a_command_that_finds_a_mistake() {
    let hooks: Vec<serde_yaml::Value> = serde_yaml::from_str(include_str!("../../../.pre-commit-hooks.yaml")).unwrap();
    assert_eq!(hooks.len(), 4);
    for hook in hooks {
        let entry = hook["entry"].as_str().unwrap().split(' ').skip(1);
        assert_eq!(broken().run(&entry.chain(["skills/report/notes.txt"]).collect::<Vec<_>>()).code, 1);
    }
}

#[test]
fn a_file_whose_name_starts_with_a_hyphen_is_no_flag() {
    let project = Project::new();
    project.write("-notes.md", "A note.\n").skill("-team/report", "", "[a](gone.md)\n");
    let found = project.findings(&["--pre-commit", "--strict", "-notes.md", "-team/report/SKILL.md"]);
    assert_eq!(found, ["error broken-link -team/report/SKILL.md:5"]);
}

#[test]
fn commits_with_no_merge_base_are_compared_directly() {
    let project = broken();
    project.write("skills/report/references/gone.md", "Text.\n");
    git(&project, "", &["init", "--quiet", "--initial-branch=old"]);
    git(&project, "", &["add", "--all"]);
    git(&project, "", &["commit", "--quiet", "--message=start"]);
    git(&project, "", &["checkout", "--quiet", "--orphan=new"]);
    git(&project, "", &["rm", "--quiet", "--force", "skills/report/references/gone.md"]);
    git(&project, "", &["commit", "--quiet", "--message=again"]);
    let mut command = project.command(&["lint", "--pre-commit"]);
    command.envs([("PRE_COMMIT_FROM_REF", "old"), ("PRE_COMMIT_TO_REF", "new")]);
    assert_eq!(command.output().unwrap().status.code(), Some(1));
}

#[test]
fn a_repository_that_git_refuses_gives_gits_reason_and_not_its_usage() {
    let project = broken();
    git(&project, "", &["init", "--quiet"]);
    let mut command = project.command(&["lint", "--pre-commit", "skills/report/SKILL.md"]);
    command.env("HOME", project.root()).env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    let run = Run::from(command.output().unwrap());
    assert!(run.code != 0 && run.stderr.len() < 1000, "{}", run.stderr);
    assert!(run.code == 1 || run.stderr.contains("safe.directory"), "{}", run.stderr);
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn a_hook_takes_targets_and_neighbours_from_the_index() {
    let project = Project::new();
    project
        .skill("skills/report", "", "Tasks: !`gh issue list`\n")
        .symlink(".claude/skills/report", "../../skills/report");
    project.skill("tools/one", "", "Go.\n").skill("other/two", "", "Go.\n");
    git(&project, "", &["init", "--quiet"]);
    git(&project, "", &["add", "--all"]);
    let whole = project.findings(&[]);
    assert_eq!(
        whole,
        ["warning failing-command skills/report/SKILL.md:5", "warning similar-descriptions tools/one/SKILL.md:3"]
    );
    assert_eq!(project.findings(&["--pre-commit", "skills/report/SKILL.md", "tools/one/SKILL.md"]), whole);
}
