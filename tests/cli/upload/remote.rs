//! `remote list` and `remote get`.

use std::fs;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{SERVICES, add_remote, run, start, upload};
use crate::output::safety::assert_safe;
use crate::support::mock::{Failure, Reply, unzip};
use crate::support::{assert_snapshot, skill_text};

fn zip(files: &[(&str, &str)], more: impl FnOnce(&mut ZipWriter<Cursor<Vec<u8>>>)) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        writer.start_file(*path, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    more(&mut writer);
    writer.finish().unwrap().into_inner()
}

#[test]
fn the_list_has_every_skill_and_version() {
    let mut printed = String::new();
    for to in SERVICES {
        let (project, mock) = start();
        assert_eq!(run(&project, &mock, &["remote", "list", "--to", to], 0).stdout, "No skill is deployed.\n");
        for body in ["A.\n", "B.\n", "C.\n"] {
            upload(project.skill("report", "", body), &mock, &["--to", to], 0);
        }
        mock.state().api.skills[0].default = 2;
        add_remote(&mock, "tables", "Tables");
        add_remote(&mock, "forms", "Forms");
        mock.fail("GET /skill_02/versions", Failure::Reply(Reply::error(403, "permission_error", "No")));
        printed += &run(&project, &mock, &["remote", "list", "--to", to], 0).stdout;
        mock.state().api.skills.truncate(1);
        printed += &run(&project, &mock, &["remote", "--to", to, "list", "--format", "json"], 0).stdout;
    }
    assert_snapshot("remote_list", &printed);
}

#[test]
fn a_rollback_is_a_download_and_an_upload() {
    for (to, first) in SERVICES.into_iter().zip(["skver_01v1", "1"]) {
        let (project, mock) = start();
        upload(&project, &mock, &["--to", to], 0);
        upload(project.skill("report", "", "Second.\n").write("report/new.txt", "A"), &mock, &["--to", to], 0);
        let preview = run(&project, &mock, &["remote", "get", "report", "--to", to, "--dry-run"], 0);
        assert!(preview.stdout.starts_with("would download") && !project.path("report.zip").exists());
        let current = run(&project, &mock, &["remote", "get", "report", "--to", to], 0);
        assert!(current.stdout.starts_with("downloaded report: skill_01, version "), "{}", current.stdout);
        upload(&project, &mock, &["report.zip", "--to", to, "--check"], 0);

        let args = ["remote", "get", "report", "--to", to, "--version", first, "--out", "old", "--format", "json"];
        let got = &run(&project, &mock, &args, 0).json()["skills"][0];
        assert_eq!([&got["version_id"], &got["archive"]], [first, "old/report.zip"]);
        upload(&project, &mock, &["old/report.zip", "--to", to], 0);
        let state = mock.state();
        assert_eq!(state.api.skills[0].versions[2], state.api.skills[0].versions[0]);
        assert!(to != "openai" || state.api.skills[0].default == 3);
    }
}

#[test]
fn a_wrong_name_or_version_says_what_to_do() {
    let (project, mock) = start();
    add_remote(&mock, "report", "a");
    let error = |args: &[&str]| run(&project, &mock, &[&["remote", "get"], args].concat(), 2).stderr;
    assert!(error(&["reprot"]).contains("did you mean `report`?"));
    assert!(error(&["report", "--version", "9"]).contains("remote list"));
    assert!(error(&["report", "--version", ".."]).contains("not a usable id"));
    add_remote(&mock, "report", "b");
    assert!(error(&["report"]).contains("--skill-id"));
    assert!(!project.path("report.zip").exists());
    run(&project, &mock, &["remote", "get", "report", "--skill-id", "skill_02", "--version", "latest"], 0);
    assert!(project.path("report.zip").exists());
}

#[test]
fn an_unsafe_download_is_not_saved() {
    let (project, mock) = start();
    add_remote(&mock, "report", "report");
    project.write("report.zip", "earlier");
    let text = skill_text("report", "", "A.\n");
    let with = |path| zip(&[("report/SKILL.md", &text), (path, "A")], |_| {});
    let link = zip(&[("report/SKILL.md", &text)], |writer| {
        writer.add_symlink("report/link", "../..", SimpleFileOptions::default()).unwrap();
    });
    // The directory claims that the last file unpacks to 2 GiB.
    let mut huge = with("report/huge");
    let header = memchr::memmem::rfind(&huge, b"PK\x01\x02").unwrap();
    huge[header + 27] = 0x7f;
    for (download, problem) in [
        (b"<html>".to_vec(), "not a zip"),
        (with("report/../../x"), "leads out"),
        (with("/x"), "leads out"),
        (with("other/x"), "outside the skill"),
        (with("report/a\u{1b}"), "control character"),
        (with("report/./SKILL.md"), "twice"),
        (link, "symlink"),
        (huge, "unpacks to over"),
        (zip(&[("report/x", "A")], |_| {}), "no SKILL.md"),
        (zip(&[("report/SKILL.md", &skill_text("other", "", "A.\n"))], |_| {}), "contains the skill `other`"),
    ] {
        mock.fail("GET /content", Failure::Reply(Reply::new(200, download)));
        let error = run(&project, &mock, &["remote", "get", "report"], 2).stderr;
        assert!(error.contains(problem), "{problem}: {error}");
        assert_eq!(project.read("report.zip"), "earlier");
    }
}

#[test]
fn a_download_with_no_folder_gets_one_and_the_server_does_not_name_the_file() {
    let (project, mock) = start();
    add_remote(&mock, "report", "report");
    let download = zip(&[("SKILL.md", &skill_text("report", "", "A.\n")), ("a/b.txt", "B")], |_| {});
    let reply = Reply::new(200, download).header("content-disposition", "attachment; filename=\"other.zip\"");
    mock.fail("GET /content", Failure::Reply(reply));
    run(&project, &mock, &["remote", "get", "report"], 0);
    let files = unzip(&fs::read(project.path("report.zip")).unwrap());
    assert_eq!(Vec::from_iter(files.keys()), ["report/SKILL.md", "report/a/b.txt"]);
}

#[test]
fn remote_names_stay_text() {
    let (project, mock) = start();
    let hostile = "x\u{1b}[31;5m\n::error::injected ##[group]";
    add_remote(&mock, hostile, hostile);
    add_remote(&mock, "../escape", "escape");
    mock.state().api.add("report", "report", [(hostile.to_owned(), Vec::new())].into());
    for to in SERVICES {
        for command in [&["remote", "list"][..], &["remote", "list", "--format", "json"], &["upload", "--dry-run"]] {
            let printed = run(&project, &mock, &[command, &["--to", to]].concat(), 0).stdout;
            assert!(printed.contains("injected"), "{printed}");
            assert_safe(&printed, command[0]);
        }
    }
    let error = run(&project, &mock, &["remote", "get", "../escape", "--out", "out"], 2).stderr;
    assert!(error.contains("not a valid skill name") && !project.path("escape.zip").exists(), "{error}");
}
