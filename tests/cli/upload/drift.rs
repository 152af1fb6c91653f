//! `upload --dry-run` and `--check`.

use serde_json::json;

use super::{SERVICES, add_remote, start, upload};
use crate::support::assert_snapshot;

#[test]
fn a_plan_names_the_files_that_differ_and_a_check_fails_on_them() {
    for to in SERVICES {
        let (project, mock) = start();
        upload(&project, &mock, &["--to", to, "--check"], 1);
        project.skill("report", "", "Use assets/.\n").write("report/assets/same.txt", "A");
        project.write("report/assets/edited.txt", "A").write("report/assets/old.txt", "A");
        upload(&project, &mock, &["--to", to], 0);
        add_remote(&mock, "old-name", "old-name");
        assert!(upload(&project, &mock, &["--to", to, "--check"], 0).stdout.contains("old-name"));

        project.write("report/assets/edited.txt", "B");
        std::fs::rename(project.path("report/assets/old.txt"), project.path("report/assets/new.txt")).unwrap();
        let plan = upload(&project, &mock, &["--to", to, "--dry-run", "--format", "json"], 0).json();
        let diff =
            json!({ "added": ["assets/new.txt"], "changed": ["assets/edited.txt"], "removed": ["assets/old.txt"] });
        assert_eq!(plan["skills"][0]["diff"], diff);
        assert_eq!(plan["remote_only"].as_array().unwrap().len(), 1);
        assert_eq!(plan["remote_only"][0]["skill_id"], "skill_02");
        assert_snapshot("upload_check", &upload(&project, &mock, &["--to", to, "--check"], 1).stdout);
        assert_eq!([mock.count("POST"), mock.count("DELETE")], [1, 0]);
    }
}

#[test]
fn a_run_that_creates_a_skill_mentions_the_one_that_it_may_replace() {
    let (project, mock) = start();
    add_remote(&mock, "old-name", "old-name");
    assert!(upload(&project, &mock, &[], 0).stdout.contains("no local source at the given paths: old-name."));
    assert!(!upload(&project, &mock, &[], 0).stdout.contains("old-name"));
}

#[test]
fn a_skill_with_errors_still_counts_as_a_local_source() {
    let (project, mock) = start();
    upload(&project, &mock, &[], 0);
    project.skill("report", "", "See [this](missing.md).\n");
    assert_eq!(upload(&project, &mock, &["--check", "--format", "json"], 1).json()["remote_only"], json!([]));
}
