//! Which skills a path selects.

use serde_json::json;

use crate::support::archive::zip_of;
use crate::support::{Project, Run, skill_text};

fn project_with(folders: &[&str]) -> Project {
    let project = Project::new();
    project.write(".git/HEAD", "");
    for folder in folders {
        project.skill(folder, "", "Write it.\n");
    }
    project
}

fn skills(project: &Project, paths: &[&str]) -> Vec<String> {
    let report = project.run(&[&["lint", "--format", "json"], paths].concat()).json();
    report["skills"].as_array().unwrap().iter().map(|skill| skill["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn skills_are_found_at_any_depth_and_in_hidden_folders() {
    let folders = [".claude/skills/a", "b", "b/examples/c", "x/.y/z/1/2/3/4/5/6/7/d"];
    assert_eq!(skills(&project_with(&folders), &[]), folders);
}

#[test]
fn an_install_location_implies_its_host() {
    for (folder, host) in [
        (".claude/skills/a", "claude-code"),
        ("plugin/skills/a", "claude-code"),
        ("app/.codex/skills/a", "codex"),
        (".gemini/skills/a", "gemini"),
        (".opencode/skill/a", "opencode"),
        (".github/skills/a", "vscode"),
        (".copilot/skills/a", "copilot-cli"),
        (".agents/skills/a", "spec"),
        ("skills/a", "spec"),
    ] {
        let project = project_with(&[folder]);
        project.write("plugin/.claude-plugin/plugin.json", r#"{"name": "plugin"}"#);
        assert_eq!(project.run(&["lint", "--format", "json"]).json()["skills"][0]["targets"], json!([host]));
    }
}

#[test]
fn ignored_paths_are_skipped_unless_named() {
    let skipped = ["node_modules/pkg/a", ".git/b", "build/c", "app/old/d", "private/e"];
    let project = project_with(&[&skipped[..], &["app/kept", "old/kept"]].concat());
    project.write(".gitignore", "build/\r\n").write("app/.gitignore", "/*\n!kept\n");
    project.write(".git/info/exclude", "private\n");
    assert_eq!(skills(&project, &[]), ["app/kept", "old/kept"]);
    for folder in skipped {
        for named in [folder, folder.rsplit_once('/').unwrap().0, &format!("{folder}/SKILL.md")] {
            assert_eq!(skills(&project, &[named]), [folder]);
        }
    }
}

#[test]
fn an_ignore_file_above_the_named_folder_applies() {
    let project = project_with(&["skills/a", "skills/draft"]);
    assert_eq!(skills(project.write(".gitignore", "skills/draft\n"), &["skills"]), ["skills/a"]);
}

#[test]
fn a_file_or_folder_inside_a_skill_means_that_skill_once() {
    let project = project_with(&["a", "a/inner", "b"]);
    project.write("a/assets/deep/logo.png", "").write("a/inner/notes.md", "");
    assert_eq!(skills(&project, &["a/assets"]), ["a"]);
    assert_eq!(skills(&project, &["a/assets/deep/logo.png", "./b/../a/SKILL.md"]), ["a"]);
    assert_eq!(
        skills(&project, &["b/", "a/inner/notes.md", project.path("b").canonicalize().unwrap().to_str().unwrap()]),
        ["a/inner", "b"]
    );
}

#[test]
fn a_skill_is_known_by_its_folder_from_inside() {
    let project = project_with(&["a"]);
    project.write("a/assets/logo.png", "");
    for folder in ["a", "a/assets"] {
        let run = Run::from(project.command(&["lint"]).current_dir(project.path(folder)).output().unwrap());
        assert_eq!(run.stdout, "Checked 1 skill: no findings. Targets: spec.\n");
    }
}

#[test]
fn a_file_outside_every_skill_is_skipped_with_a_note() {
    let run = project_with(&["a"]).write("README.md", "").run(&["lint", "README.md"]);
    assert_eq!((run.code, &*run.stderr), (0, "Skipped README.md: excluded, or not part of a skill.\n"));
}

#[test]
fn a_missing_path_or_a_folder_with_no_skill_fails_the_run() {
    let project = project_with(&["a"]);
    project.write("docs/skill.md", "A page about skills.\n");
    for (path, message) in [("docs", "error: no skill in docs:"), ("skils", "error: cannot read skils:")] {
        let run = project.run(&["lint", "a", path]);
        assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.starts_with(message), "{}", run.stderr);
    }
    assert_eq!(Project::new().run(&["lint"]).code, 2);
}

#[test]
fn a_broken_skill_stops_neither_its_body_nor_the_others() {
    let (project, link) = (Project::new(), "[it](references/gone.md)\n");
    project.write("a/SKILL.md", b"\x89PNG\0\xff").skill("b", "]]]\n", link).write("c/SKILL.md", "");
    let rules: Vec<String> =
        project.findings(&[]).iter().map(|found| found.split(':').next().unwrap().into()).collect();
    let expected = [
        "error invalid-encoding a/SKILL.md",
        "error invalid-yaml b/SKILL.md",
        "error broken-link b/SKILL.md",
        "error missing-frontmatter c/SKILL.md",
    ];
    assert_eq!(rules, expected);
}

#[cfg(unix)] // Needs symlinks.
mod symlinks {
    use super::*;

    #[test]
    fn a_linked_folder_counts_once_for_the_hosts_of_every_path_to_it() {
        let project = project_with(&["skills/a"]);
        project.symlink(".claude/skills/a", "../../skills/a").symlink(".codex/skills", "../skills");
        let expected = json!([{ "path": "skills/a", "name": "a", "targets": ["spec", "claude-code", "codex"] }]);
        assert_eq!(project.run(&["lint", "--format", "json"]).json()["skills"], expected);
        assert_eq!(skills(&project, &[".claude"]), [".claude/skills/a"]);
    }

    #[test]
    fn loops_and_dangling_links_do_no_harm() {
        let project = project_with(&["x/a", "y/b"]);
        project.symlink("x/up", "..").symlink("x/over", "../y").symlink("y/over", "../x");
        project.symlink("itself", "itself").symlink("gone", "nowhere").symlink("x/a/here", ".");
        assert_eq!(skills(&project, &[]), ["x/a", "y/b"]);
        assert_eq!(project.run(&["lint"]).code, 0);
    }

    #[test]
    fn naming_a_dangling_link_fails_like_a_missing_path() {
        let run = project_with(&["a"]).symlink("skills", "nowhere").run(&["lint", "skills"]);
        assert!(run.code == 2 && run.stderr.starts_with("error: cannot read skills:"), "{}", run.stderr);
    }

    #[test]
    fn a_dangling_skill_file_is_that_skills_finding() {
        let project = project_with(&["b"]);
        project.symlink("a/SKILL.md", "nowhere");
        for path in [".", "a/SKILL.md"] {
            assert_eq!(project.findings(&[path]), ["error unreadable-file a/SKILL.md"]);
        }
    }
}

#[test]
fn a_category_may_be_called_archive_backup_or_test() {
    for folder in ["skills/archive/unzip", "ops/backup/restore", "skills/test/coverage"] {
        let project = Project::new();
        project.skill("skills/office/report", "", "Write it.\n").skill(folder, "", "[a](references/gone.md)\n");
        assert_eq!(project.findings(&["--select", "broken-link"]), [format!("error broken-link {folder}/SKILL.md:5")]);
        assert_eq!(project.run(&["pack", "--all-or-nothing"]).code, 1, "{folder}");
    }
}

#[test]
fn a_named_zip_is_an_archive_whatever_its_extension() {
    for name in ["report.zip.1", "download"] {
        let project = Project::new();
        project.write(name, zip_of(&[("report/SKILL.md", &skill_text("report", "", "[a](references/gone.md)\n"))]));
        assert_eq!(project.findings(&[name]), [format!("error broken-link {name}/report/SKILL.md:5")]);
    }
}
