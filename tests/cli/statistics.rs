//! `lint --statistics`, and the summary of a run with many findings.

use serde_json::json;

use crate::support::{Project, assert_snapshot};

fn many_findings() -> Project {
    let project = Project::new();
    let body = format!("{}[b](Style.md)\n", "[a](gone.md)\n".repeat(60));
    project.skill("report", "version: 1\n", &body).write("report/style.md", "Be brief.\n");
    project
}

#[test]
fn statistics_count_every_finding_by_rule() {
    let project = many_findings();
    let run = project.run(&["lint", "--statistics"]);
    assert_eq!(run.code, 1);
    assert_snapshot("lint_statistics", &run.stdout);
    let report = project.run(&["lint", "--statistics", "--format", "json"]).json();
    assert_eq!(
        report["statistics"][0],
        json!({ "rule": "broken-link", "count": 61, "errors": 61, "warnings": 0, "fixable": 1 })
    );
}

#[test]
fn many_findings_end_in_what_to_do_first() {
    let project = many_findings();
    let [for_people, for_github] = ["concise", "github"].map(|format| project.run(&["lint", "--format", format]));
    assert!(for_people.stdout.ends_with(&for_github.stderr));
    assert_snapshot("lint_summary", &for_github.stderr);
}
