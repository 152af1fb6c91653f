//! Uploads of several skills, of which some may fail.

use serde_json::json;

use super::{actions, add_remote, start, upload};
use crate::support::assert_snapshot;
use crate::support::mock::{Failure, Reply};

const BROKEN: &str = "See [this](missing.md).\n";
const ALL: &[&str] = &["--all-or-nothing"];

#[test]
fn all_or_nothing_sends_nothing_unless_every_skill_can_ship() {
    let (project, mock) = start();
    project.skill("summary", "", BROKEN);
    assert_eq!(actions(&project, &mock, ALL, 1), ["report skipped - -", "summary failed - -"]);
    project.skill("summary", "", "A.\n");
    add_remote(&mock, "summary", "a");
    add_remote(&mock, "summary", "b");
    assert_eq!(actions(&project, &mock, ALL, 1), ["report skipped - -", "summary failed - -"]);
    assert_eq!(mock.count("POST"), 0);

    mock.state().api.skills.pop();
    mock.fail("POST /skills", Failure::Reply(Reply::error(400, "invalid_request_error", "No")));
    assert_eq!(actions(&project, &mock, ALL, 1), ["report failed - -", "summary skipped - -"]);
    assert_eq!(mock.state().api.versions(), [1]);
    assert_eq!(
        actions(&project, &mock, ALL, 0),
        ["report created skill_02 skver_02v1", "summary updated skill_01 skver_01v2"]
    );
}

#[test]
fn strict_stops_a_skill_with_a_warning() {
    let (project, mock) = start();
    project.skill("summary", "", "Run $ARGUMENTS.\n");
    assert_eq!(
        actions(&project, &mock, &["--strict", "--all-or-nothing"], 1),
        ["report skipped - -", "summary failed - -"]
    );
    assert_eq!(
        actions(&project, &mock, &["--strict"], 1),
        ["report created skill_01 skver_01v1", "summary failed - -"]
    );
    assert_eq!(actions(&project, &mock, &["summary"], 0), ["summary created skill_02 skver_02v1"]);
}

#[test]
fn the_container_keeps_the_older_version_of_a_failed_skill() {
    let (project, mock) = start();
    project.skill("summary", "", "A.\n").skill("tables", "", "A.\n");
    upload(&project, &mock, &[], 0);
    project.skill("report", "", BROKEN).skill("new", "", BROKEN).skill("tables", "", "B.\n");
    project.skill("summary", "metadata:\n  version: \"3.10\"\n", "A.\n");
    let refuse =
        || mock.fail("POST /skill_03/versions", Failure::Reply(Reply::error(400, "invalid_request_error", "No")));
    refuse();
    assert_snapshot("upload_partly_failed", &upload(&project, &mock, &["--format", "concise"], 1).stdout);
    refuse();
    let report = upload(&project, &mock, &["--format", "json"], 1).json();
    let versions = report["container"]["skills"].as_array().unwrap().iter().map(|entry| &entry["version"]);
    assert_eq!(Vec::from_iter(versions), ["skver_01v1", "skver_02v2", "skver_03v1"]);
    assert_eq!(report["missing_from_container"], json!(["new"]));
    assert_eq!(report["skills"][1]["still_deployed"]["version_id"], "skver_01v1");
    assert_eq!(report["skills"][2]["version"], "3.10");
}

#[test]
fn a_folder_of_archives_stands_for_them_unless_it_has_a_source() {
    let (project, mock) = start();
    project.skill("summary", "", "A.\n");
    assert_eq!(project.run(&["pack"]).code, 0);
    assert_eq!(
        actions(&project, &mock, &["dist"], 0),
        ["report created skill_01 skver_01v1", "summary created skill_02 skver_02v1"]
    );
    project.skill("dist/skills/other", "", "A.\n");
    assert_eq!(actions(&project, &mock, &["dist"], 0), ["other created skill_03 skver_03v1"]);
}
