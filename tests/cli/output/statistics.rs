//! `lint --statistics`, and the summary of a run with many findings.

use serde_json::json;

use crate::support::{Project, assert_snapshot};

fn many_findings() -> Project {
    let project = Project::new();
    let body = format!("{}[b](Style.md)\n", "[a](gone.md)\n".repeat(60));
    project.skill("report", "version: 1\n", &body).write("report/style.md", "Be brief.\n");
    project.write("skillcheck.toml", "targets = ['spec']");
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
        json!({ "rule": "broken-link", "count": 61, "errors": 61, "warnings": 0, "fixable": 1, "unsafe_fixable": 0 })
    );
}

#[test]
fn many_findings_end_in_what_to_do_first() {
    let project = many_findings();
    let [for_people, for_github] = ["concise", "github"].map(|format| project.run(&["lint", "--format", format]));
    assert!(for_people.stdout.ends_with(&for_github.stderr));
    assert_snapshot("lint_summary", &for_github.stderr);
}

/// The sums of the table's columns: findings, errors, warnings, safe fixes and unsafe fixes.
fn column_sums(text: &str) -> [usize; 5] {
    let mut sums = [0; 5];
    for row in text.lines().skip(1).take_while(|line| !line.is_empty()) {
        for (sum, count) in sums.iter_mut().zip(row.split_whitespace().filter_map(|cell| cell.parse::<usize>().ok())) {
            *sum += count;
        }
    }
    sums
}

#[test]
fn the_columns_add_up_to_the_summary() {
    let project = Project::new();
    let config = "select = ['broken-link', 'accidental-argument']\n[[overrides]]\npaths = ['notes']\n";
    project.write("skillcheck.toml", format!("targets = ['claude-code']\n{config}severity.broken-link = 'warning'\n"));
    project.skill("notes", "", "[a](Style.md)\n").write("notes/style.md", "Be brief.\n");
    project.run(&["lint", "--write-baseline"]);
    project.skill("report", "", "[a](Style.md) [b](gone.md)\n\n```sh\nawk '{print $1}'\n```\n");
    project.write("report/style.md", "Be brief.\n");
    for (flag, sums, counts, fixes) in [
        ("--no-baseline", [4, 2, 2, 2, 1], "2 errors, 2 warnings.", "can fix 2 findings, and 1 more with"),
        ("--quiet", [2, 2, 0, 1, 0], "2 errors, 2 warnings not shown.", "can fix 1 finding."),
        (
            "--baseline=skillcheck-baseline.json",
            [3, 2, 1, 1, 1],
            "2 new errors, 1 new warning (",
            "1 finding, and 1 more",
        ),
    ] {
        let text = project.run(&["lint", "--statistics", flag]).stdout;
        assert!(column_sums(&text) == sums && text.contains(counts) && text.contains(fixes), "{flag}: {text}");
        let report = project.run(&["lint", "--statistics", flag, "--format", "json"]).json();
        let rows = report["statistics"].as_array().unwrap();
        let sum = |field| rows.iter().map(|row| row[field].as_u64().unwrap() as usize).sum::<usize>();
        assert_eq!(["count", "errors", "warnings", "fixable", "unsafe_fixable"].map(sum), sums);
    }
}
