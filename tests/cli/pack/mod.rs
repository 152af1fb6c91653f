//! `pack`: the archives, their folder, and what is reported.

mod adapt;
mod contents;
mod gate;
mod index;
mod plugin;
mod release;
mod round_trip;
mod shared;
mod whole;

use std::collections::BTreeMap;
use std::fs;

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::archive::read_zip;
use crate::support::{Project, Run, assert_snapshot, skill_text};

/// Runs `pack`, which must end with `code`.
#[track_caller]
fn pack(project: &Project, args: &[&str], code: i32) -> Run {
    let run = project.run(&[&["pack"], args].concat());
    assert_eq!(run.code, code, "{}{}", run.stdout, run.stderr);
    run
}

/// What `pack` finds, each as `severity rule path:line`.
fn findings(project: &Project, args: &[&str]) -> Vec<String> {
    project.run(&[&["pack", "--format", "json"], args].concat()).findings()
}

/// An archive's text files, by entry name.
fn unzip(project: &Project, path: &str) -> BTreeMap<String, String> {
    read_zip(&project.path(path)).into_iter().map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

fn entries(project: &Project, path: &str) -> Vec<String> {
    read_zip(&project.path(path)).into_keys().collect()
}

fn sha256(project: &Project, path: &str) -> String {
    Sha256::digest(fs::read(project.path(path)).unwrap()).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(unix)] // Needs symlinks.
fn symlink(project: &Project, target: &str, link: &str) {
    std::os::unix::fs::symlink(target, project.path(link)).unwrap();
}

fn mixed() -> Project {
    let project = Project::new();
    project.skill("skills/report", "", "Read [the style](style.md).\n").write("skills/report/style.md", "Be brief.\n");
    project.write("skills/report/.env", "A=1\n").write("skills/report/__pycache__/a.pyc", "");
    project.skill("skills/broken", "", "Read [this](references/gone.md).\n");
    project
}

#[test]
fn a_skill_with_errors_is_not_packed_and_the_others_are() {
    let project = mixed();
    assert_snapshot("pack_text", &pack(&project, &[], 1).stdout);
    assert_eq!(entries(&project, "dist/report.zip"), ["report/SKILL.md", "report/style.md"]);
    assert!(!project.path("dist/broken.zip").exists());
    assert_snapshot("pack_json", &pack(&project, &["--format", "json"], 1).stdout);
    assert_eq!(project.run(&["lint", "dist/report.zip", "--strict"]).code, 0);
}

#[test]
fn listing_and_failing_write_nothing() {
    let project = mixed();
    assert_snapshot("pack_list", &pack(&project, &["--list", "--format", "concise"], 1).stdout);
    pack(&project, &["skills/broken"], 1);
    assert!(!project.path("dist").exists());
}

#[test]
fn a_format_for_programs_has_stdout_to_itself() {
    let run = pack(&mixed(), &["--format", "sarif"], 1);
    assert_eq!(run.json()["runs"][0]["results"][0]["ruleId"], "broken-link");
    assert!(run.stderr.contains("Packed 1 of 2 skills."), "{}", run.stderr);
}

#[test]
fn the_bytes_depend_only_on_paths_contents_and_executable_bits() {
    let project = Project::new();
    let lines: String = (0..5_000).map(|line| format!("echo {}\n", line * line % 977)).collect();
    project.write("any/run.sh", format!("#!/bin/sh\n{lines}")).write("any/a-b.txt", "1").write("any/a/b.txt", "2");
    project.write("any/SKILL.md", skill_text("report", "", "Run `./run.sh`.\n"));
    #[cfg(unix)]
    for (path, mode) in [("any/run.sh", 0o700), ("any/a-b.txt", 0o666), ("any/SKILL.md", 0o400)] {
        fs::set_permissions(project.path(path), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
    }
    let skill = &pack(&project, &["--format", "json"], 0).json()["skills"][0];
    let mut archive = zip::ZipArchive::new(fs::File::open(project.path("dist/report.zip")).unwrap()).unwrap();
    let modes: Vec<_> = (0..archive.len()).map(|index| archive.by_index(index).unwrap().unix_mode().unwrap()).collect();
    assert_eq!(modes, [0o100644, 0o100644, 0o100644, 0o100755]);
    // If an update of the compressor changes this, every user's checksums change: say so in the release.
    let pinned = "d7c630856ab26a7c09ed49948bf3307f85d080c0ad59f027419046d6963a9d64";
    assert_eq!((sha256(&project, "dist/report.zip").as_str(), &skill["sha256"]), (pinned, &json!(pinned)));
}

#[test]
fn checksums_stay_true_when_only_some_skills_are_packed_again() {
    let project = Project::new();
    project.skill("one", "", "A.\n").skill("two", "", "B.\n").skill("three", "", "C.\n");
    pack(&project, &[], 0);
    fs::remove_file(project.path("dist/three.zip")).unwrap();
    project.skill("one", "", "Changed.\n").write("dist/two.zip", "as if by a run that was killed");
    pack(&project, &["one"], 0);
    pack(&project, &["one", "--extension", "skill"], 0);
    let line = |name: &str| format!("{}  {name}\n", sha256(&project, &format!("dist/{name}")));
    assert_eq!(project.read("dist/SHA256SUMS"), ["one.skill", "one.zip", "two.zip"].map(line).concat());
    assert_eq!(fs::read_dir(project.path("dist")).unwrap().count(), 4);
}

#[test]
fn an_archive_that_is_now_out_of_date_is_kept_and_named() {
    let project = Project::new();
    pack(project.skill("report", "", "Good.\n"), &[], 0);
    let before = sha256(&project, "dist/report.zip");
    let run = pack(project.skill("report", "version: 2\n", "Bad.\n"), &[], 1);
    assert!(run.stdout.contains("dist/report.zip is from an earlier run"), "{}", run.stdout);
    assert_eq!(sha256(&project, "dist/report.zip"), before);
}

#[test]
fn two_skills_with_one_name_are_both_errors() {
    let project = Project::new();
    project.skill("a/report", "", "A.\n").skill("b/report", "", "B.\n").skill("b/other", "", "C.\n");
    assert_eq!(
        findings(&project, &[]),
        ["error duplicate-name a/report/SKILL.md", "error duplicate-name b/report/SKILL.md"]
    );
    assert!(!project.path("dist/report.zip").exists() && project.path("dist/other.zip").exists());
    pack(&project, &["b"], 0);
}

#[test]
fn an_output_that_cannot_be_written_fails_the_run() {
    let project = Project::new();
    project.skill("one", "", "A.\n").skill("two", "", "B.\n").write("taken", "").write("dist/one.zip/file", "");
    assert!(pack(&project, &["--out", "taken/dist"], 2).stderr.contains("taken is a file"));
    assert!(pack(&project, &[], 2).stderr.contains("cannot write dist/one.zip"));
    assert_eq!(project.read("dist/SHA256SUMS"), format!("{}  two.zip\n", sha256(&project, "dist/two.zip")));
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn a_symlink_in_the_output_folder_is_not_written_through() {
    let project = Project::new();
    project.skill("report", "", "A.\n").write("notes.txt", "mine").write("dist/.keep", "");
    symlink(&project, "../notes.txt", "dist/report.zip");
    pack(&project, &[], 0);
    assert_eq!(project.read("notes.txt"), "mine");
}
