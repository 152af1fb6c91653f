//! The output of `--diff`, applied by the real git.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::support::git::git;
use crate::support::{Project, Run, skill_text};

fn fixable(name: &str, body: &str) -> String {
    skill_text(name, "argument-hint: [week]\n", body)
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Each kind of change, in `top/sub`.
fn project() -> Project {
    let files: [(&str, Vec<u8>); 16] = [
        ("a-renamed/skill.md", skill_text("a-renamed", "", "Go.\n").into()),
        ("b-plain/SKILL.md", fixable("b-plain", "Go.\n").into()),
        ("bom/SKILL.md", format!("\u{feff}{}", fixable("bom", "Go.\n")).into()),
        ("boms/SKILL.md", format!("\u{feff}\u{feff}{}", fixable("boms", "Go.\n")).into()),
        ("crlf/SKILL.md", fixable("crlf", "Go.\n").replace('\n', "\r\n").into()),
        ("cr/SKILL.md", fixable("cr", "Go.\n").replace('\n', "\r").into()),
        ("escape/SKILL.md", fixable("escape", "\x1b[1m [a](skill.md)\n").into()),
        ("log/SKILL.md", fixable("log", "##[group] [a](skill.md)\n").into()),
        ("no-ending/SKILL.md", fixable("no-ending", "Go.").into()),
        ("my skills/보고서/SKILL.md", fixable("보고서", "Go.\n").into()),
        ("my skills/été/skill.md", fixable("été", "Go.\n").into()),
        ("my skills/wide/SKILL.md", utf16(&fixable("wide", "Go.\n"))),
        ("odd \"\t\\/quoted/SKILL.md", fixable("quoted", "Go.\n").into()),
        ("odd \"\t\\/renamed/skill.md", utf16(&fixable("renamed", "Go.\n"))),
        ("secret/SKILL.md", fixable("secret", &format!("\nghp_{}\n", "q7Rv2LmZ9cKd".repeat(3))).into()),
        ("sub/again/SKILL.md", fixable("again", "Go.\n").into()),
    ];
    let project = Project::new();
    for (path, bytes) in files {
        project.write(&format!("top/sub/{path}"), bytes);
    }
    project
}

/// Each file's content, and whether it is executable.
fn contents(project: &Project) -> BTreeMap<PathBuf, (Vec<u8>, bool)> {
    let entries = walkdir::WalkDir::new(project.path("top/sub")).into_iter().map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let is_executable = entry.metadata().unwrap().permissions().mode() & 0o100 != 0;
        (
            entry.path().strip_prefix(project.root()).unwrap().to_owned(),
            (fs::read(entry.path()).unwrap(), is_executable),
        )
    };
    entries.filter(|entry| entry.file_type().is_file()).map(read).collect()
}

fn apply_diff(project: &Project, folder: &str, paths: &[&str]) {
    let mut command = project.command(&[&["lint", "--diff"], paths].concat());
    let run = Run::from(command.current_dir(project.path(folder)).output().unwrap());
    project.write("fix.patch", run.stdout);
    git(project, folder, &["apply", project.path("fix.patch").to_str().unwrap()]);
}

#[test]
fn git_apply_gives_what_fix_gives() {
    let fixed = project();
    let before = contents(&fixed);
    fixed.run(&["lint", "--fix"]);
    let expected = contents(&fixed);
    assert!(before.iter().all(|(path, old)| expected.get(path) != Some(old)));
    for (folder, hash) in [("top", None), ("top", Some("sha1")), ("top/sub", Some("sha1")), ("top/sub", Some("sha256"))]
    {
        let project = project();
        if let Some(hash) = hash {
            git(&project, "top", &["init", "--object-format", hash]);
        }
        apply_diff(&project, folder, &[]);
        assert_eq!(contents(&project), expected, "in {folder} with {hash:?}");
    }
}

#[test]
fn a_skill_behind_a_symlink_is_patched_at_its_real_path() {
    let project = Project::new();
    project.write("skills/report/SKILL.md", fixable("report", "Go.\n")).symlink("links/report", "../skills/report");
    apply_diff(&project, ".", &["links/report"]);
    assert!(project.read("skills/report/SKILL.md").contains("\"[week]\""));
}

#[test]
fn a_binary_patch_never_carries_a_secret() {
    let project = Project::new();
    project.write("report/SKILL.md", utf16(&fixable("report", &format!("ghp_{}\n", "q7Rv2LmZ9cKd".repeat(3)))));
    let diff = project.run(&["lint", "--diff"]).stdout;
    assert!(diff.contains("does not apply") && diff.contains("ghp_***") && !diff.contains("GIT binary"), "{diff}");
}
