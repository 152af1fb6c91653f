//! What stops a release, and what the output folder holds after one.

use std::fs;
use std::process::Stdio;

use super::{entries, findings, pack, sha256};
use crate::support::git::git;
use crate::support::{Project, skill_text};

const CHANNELS: [&str; 3] = ["claude-ai", "index", "plugin"];

#[track_caller]
fn assert_stopped(project: &Project, error: &str) {
    for channel in CHANNELS {
        let mut errors = findings(project, &["--as", channel]);
        errors.retain(|finding| finding.starts_with("error"));
        assert_eq!(errors, [error], "{channel}");
        assert!(!project.path("dist").exists());
    }
}

#[test]
fn all_or_nothing_writes_nothing_if_one_skill_fails() {
    let project = Project::new();
    project.skill("one", "", "A.\n").skill("two", "", "[a](references/gone.md)\n");
    for channel in CHANNELS {
        let report = pack(&project, &["--as", channel, "--all-or-nothing", "--format", "json"], 1).json();
        assert_eq!([&report["skills"][0]["action"], &report["skills"][1]["action"]], ["skipped", "failed"]);
        assert!(!project.path("dist").exists());
    }
    pack(project.skill("two", "", "B.\n"), &["--all-or-nothing"], 0);
    assert_eq!(fs::read_dir(project.path("dist")).unwrap().count(), 3);
}

#[test]
fn strict_stops_a_skill_with_a_warning() {
    let project = Project::new();
    project.skill("one", "metadata:\n  version: 1.10\n", "A.\n").skill("two", "", "Use $ARGUMENTS.\n");
    let run = pack(&project, &["--strict"], 1);
    assert!(run.stdout.contains("(version 1.10, ") && run.stdout.contains("two: it has 1 warning"), "{}", run.stdout);
    assert!(!project.path("dist/two.zip").exists());
    assert_eq!(pack(&project, &["--format", "json"], 0).json()["skills"][0]["version"], "1.10");
}

#[test]
fn a_file_that_cannot_work_stops_the_skill_on_every_channel() {
    let lone_cr = skill_text("report", "", "A.\n").replace('\n', "\r");
    for (path, content, error) in [
        ("a.png", "version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 4\n", "lfs-pointer report/a.png"),
        ("latest.md", "v2.md", "symlink-as-text report/latest.md"),
        ("go.sh", "#!/bin/sh\r\ntrue\r\n", "line-endings report/go.sh:1"),
    ] {
        let project = Project::new();
        project.skill("report", "", "Run `./run.sh`.\n").write("report/v2.md", "A.\n");
        assert_stopped(project.write(&format!("report/{path}"), content), &format!("error {error}"));
    }
    let project = Project::new();
    project.write("report/SKILL.md", lone_cr).write("skillcheck.toml", "ignore = ['line-endings']");
    assert_stopped(&project, "error line-endings report/SKILL.md:1");
}

#[cfg(unix)] // Needs file modes.
#[test]
fn a_byte_order_mark_before_the_interpreter_line_stops_the_skill() {
    let project = Project::new();
    project.skill("report", "", "A.\n").write("report/go.py", "\u{feff}#!/usr/bin/env python3\n");
    fs::set_permissions(project.path("report/go.py"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    assert_stopped(&project, "error byte-order-mark report/go.py:1");
}

#[test]
fn what_git_did_not_check_out_stops_the_skill() {
    let project = Project::new();
    project.skill("report", "", "A.\n");
    git(&project, "", &["init", "-q"]);
    git(&project, "", &["update-index", "--add", "--cacheinfo", &format!("160000,{},report/lib", "1".repeat(40))]);
    fs::create_dir(project.path("report/lib")).unwrap();
    assert_stopped(&project, "error unreadable-file report/lib");
    pack(project.write(".skillignore", "lib\n"), &[], 0);
}

#[test]
fn a_symlink_that_git_wrote_as_text_ships_as_its_target() {
    let project = Project::new();
    project.skill("report", "", "A.\n").write("report/common", "Shared.\n").write("report/lib", "common");
    git(&project, "", &["init", "-q"]);
    git(&project, "", &["config", "core.symlinks", "false"]);
    git(&project, "", &["update-index", "--add", "--cacheinfo", &format!("120000,{},report/lib", "1".repeat(40))]);
    pack(&project, &[], 0);
    assert_eq!(super::unzip(&project, "dist/report.zip")["report/lib"], "Shared.\n");
}

#[test]
fn private_files_stay_out_and_are_named() {
    let project = Project::new();
    project.skill("report", "", "A.\n").write("report/example.env", "");
    let private = [".netrc", "web/.npmrc", "prod.env", ".claude/settings.local.json"];
    for path in private {
        project.write(&format!("report/{path}"), "");
    }
    let run = pack(&project, &[], 0);
    assert!(private.iter().all(|path| run.stdout.contains(path)), "{}", run.stdout);
    assert_eq!(entries(&project, "dist/report.zip"), ["report/SKILL.md", "report/example.env"]);
}

#[test]
fn an_archive_is_pointed_out_only_if_its_skill_is_gone() {
    let project = Project::new();
    pack(project.skill("one", "", "A.\n").skill("two", "", "B.\n").skill("three", "", "C.\n"), &[], 0);
    fs::remove_dir_all(project.path("two")).unwrap();
    assert_eq!(pack(&project, &["one", "--format", "json"], 0).json()["stale"], serde_json::json!(["dist/two.zip"]));
    assert!(pack(&project, &[], 0).stdout.contains("dist/two.zip is from an earlier run, and its skill is gone"));
}

#[test]
fn an_input_is_never_overwritten() {
    let project = Project::new();
    pack(project.skill("report", "", "Read ${CLAUDE_SKILL_DIR}/a.md.\n").write("report/a.md", "A.\n"), &[], 0);
    let before = sha256(&project, "dist/report.zip");
    assert!(pack(&project, &["dist/report.zip", "--adapt"], 2).stderr.contains("it is an input"));
    #[cfg(unix)]
    pack(project.symlink("link", "dist"), &["dist/report.zip", "--adapt", "--out", "link"], 2);
    assert_eq!(sha256(&project, "dist/report.zip"), before);
}

#[test]
fn checksums_are_right_after_concurrent_runs() {
    let (project, names) = (Project::new(), ["a", "b", "c", "d"]);
    for (set, name) in ["v1", "v2"].iter().flat_map(|set| names.map(|name| (set, name))) {
        project.skill(&format!("{set}/{name}"), "", &format!("Do {set}.\n"));
    }
    for _ in 0..10 {
        let runs = ["v1", "v2"].map(|set| project.command(&["pack", set]).stdout(Stdio::null()).spawn().unwrap());
        assert_eq!(runs.map(|mut run| run.wait().unwrap().code()), [Some(0); 2]);
        let line = |name| format!("{}  {name}.zip\n", sha256(&project, &format!("dist/{name}.zip")));
        assert_eq!(project.read("dist/SHA256SUMS"), names.map(line).concat());
    }
}

/// A zip of one skill with the file `aXb.txt`, to be patched.
fn plain_zip() -> Vec<u8> {
    let project = Project::new();
    pack(project.skill("report", "", "A.\n").write("report/aXb.txt", ""), &[], 0);
    fs::read(project.path("dist/report.zip")).unwrap()
}

fn offsets(bytes: &[u8], needle: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|at| bytes[*at..].starts_with(needle)).collect()
}

#[test]
fn a_name_in_a_legacy_encoding_is_converted_and_named() {
    let (project, mut bytes) = (Project::new(), plain_zip());
    offsets(&bytes, b"aXb").into_iter().for_each(|at| bytes[at + 1] = 0x94);
    let run = pack(project.write("old.zip", bytes), &["old.zip"], 0);
    assert!(run.stdout.contains("converted `report/aöb.txt` from CP437"), "{}", run.stdout);
    assert_eq!(entries(&project, "dist/report.zip"), ["report/SKILL.md", "report/aöb.txt"]);
}

#[test]
fn no_host_is_said_to_refuse_a_compression_that_only_skillcheck_lacks() {
    const BZIP2: u8 = 12;
    let (project, mut bytes) = (Project::new(), plain_zip());
    offsets(&bytes, b"PK\x01\x02").into_iter().for_each(|at| bytes[at + 10] = BZIP2);
    let run = project.write("old.zip", bytes).run(&["lint", "old.zip", "--target", "api", "--format", "concise"]);
    assert!(
        run.code == 1 && run.stdout.contains("another compression") && !run.stdout.contains("refuse"),
        "{}",
        run.stdout
    );
    pack(&project, &["old.zip"], 1);
}

#[test]
fn nothing_is_written_if_the_checksums_cannot_be_read() {
    let project = Project::new();
    project.skill("report", "", "Write it.\n").write("dist/SHA256SUMS", [0, 0, 0, 0xff]);
    assert!(pack(&project, &[], 2).stderr.contains("so nothing was written"));
    assert!(!project.path("dist/report.zip").exists());
}
