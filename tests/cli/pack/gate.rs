//! Which errors the config and comments can let through.

use super::{findings, pack};
use crate::support::{Project, skill_text};

fn secret() -> String {
    format!("token = 'ghp_{}'\n", "aZ3kQ9xW1mB7cV5nL2pR8tY4uH6jD0sF3gE1")
}

#[test]
fn what_the_host_is_known_to_refuse_cannot_be_silenced() {
    for config in ["ignore = ['unknown-key']", "severity.unknown-key = 'warning'", "select = ['broken-link']"] {
        let project = Project::new();
        project
            .skill("report", "version: 1 # skillcheck: ignore unknown-key\n", "A.\n")
            .write("skillcheck.toml", config);
        assert_eq!(findings(&project, &[]), ["error unknown-key report/SKILL.md:4"], "{config}");
    }
}

#[test]
fn an_upload_limit_or_an_error_that_no_host_raises_can_be_silenced_by_name() {
    let project = Project::new();
    project.skill("report", "", "Read [this](references/gone.md).\n").write("report/data.zip", "");
    assert_eq!(
        findings(&project, &[]),
        ["error broken-link report/SKILL.md:5", "error nested-archive report/data.zip"]
    );
    project.skill("report", "", "Read [this](references/gone.md). <!-- skillcheck: ignore broken-link -->\n");
    project.write("skillcheck.toml", "ignore = ['nested-archive']");
    assert_eq!(findings(&project, &[]), [""; 0]);
    assert!(project.path("dist/report.zip").exists());
}

#[test]
fn narrowing_what_lint_checks_lets_no_secret_out() {
    for config in ["exclude = ['vendor']", "select = ['broken-link']"] {
        let project = Project::new();
        project.skill("report", "", "A.\n").write("report/vendor/a.py", secret()).write("skillcheck.toml", config);
        assert_eq!(project.findings(&[]), [""; 0]);
        assert_eq!(findings(&project, &[]), ["error exposed-secret report/vendor/a.py:1"], "{config}");
    }
}

#[test]
fn a_secret_in_an_inner_skill_stops_the_outer_one() {
    let project = Project::new();
    project.skill("report", "", "A.\n").skill("report/inner", "", "B.\n").write("report/inner/a.py", secret());
    project.write("skillcheck.toml", "ignore = ['second-skill-file']");
    assert_eq!(findings(&project, &["report/SKILL.md"]), ["error exposed-secret report/inner/a.py:1"]);
}

#[test]
fn a_name_never_becomes_a_path() {
    let project = Project::new();
    project.write("report/SKILL.md", skill_text("../escape", "", "A.\n"));
    project.write("skillcheck.toml", "ignore = ['invalid-name']");
    assert_eq!(findings(&project, &[]), ["error invalid-name report/SKILL.md:2"]);
    assert!(!project.path("escape.zip").exists());
}

#[test]
fn conflict_markers_stop_a_skill() {
    let project = Project::new();
    project.skill("report", "", "<<<<<<< HEAD\nAlways ask.\n=======\nNever ask.\n>>>>>>> other\n");
    assert_eq!(pack(&project, &["--format", "json"], 1).findings(), ["error conflict-markers report/SKILL.md:5"]);
    assert!(!project.path("dist/report.zip").exists());
}
