//! A config and a baseline that release 0.1.0 wrote, with a finding of every rule, still work.
//!
//! The files in `testdata/release-0.1.0` stand for what users have stored. Never regenerate them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use crate::rules::examples;
use crate::support::{Project, repository};

/// The examples that are too large, or not text, so `files.json` does not hold them.
const BUILT: [&str; 20] = [
    "archive-layout", "body-too-long", "body-too-many-tokens", "bundle-too-large", "byte-order-mark",
    "description-cut", "description-too-long", "exposed-secret", "invalid-encoding", "invisible-character",
    "limit-exceeded", "line-endings", "listing-overflow", "missing-contents", "script-not-executable",
    "symlink-in-bundle", "symlink-outside-skill", "symlinked-skill-file", "too-many-files", "unreadable-file",
];

fn stored(name: &str) -> String {
    fs::read_to_string(repository("testdata/release-0.1.0").join(name)).unwrap()
}

fn project() -> Project {
    let project = Project::new();
    for (path, text) in serde_json::from_str::<BTreeMap<String, String>>(&stored("files.json")).unwrap() {
        project.write(&path, text);
    }
    for rule in BUILT {
        let example = Project::new();
        examples::build(rule, true, &example).unwrap();
        fs::rename(example.root(), project.path(rule)).unwrap();
    }
    for name in ["skillcheck.toml", "skillcheck-baseline.json"] {
        project.write(name, stored(name));
    }
    project
}

/// Many of the stored skills have no body, which only a newer rule reports.
fn lint(project: &Project, flags: &[&str]) -> Value {
    let args = ["lint", ".", "unreadable-file/report.zip", "archive-layout/report.zip", "--ignore", "empty-body"];
    project.run(&[&args, flags].concat()).json()
}

#[test]
fn the_baseline_has_a_finding_of_every_released_rule() {
    let baseline: Value = serde_json::from_str(&stored("skillcheck-baseline.json")).unwrap();
    let entries = baseline["findings"].as_array().unwrap();
    let recorded: BTreeSet<&str> = entries.iter().map(|entry| entry["rule"].as_str().unwrap()).collect();
    assert_eq!(recorded.len(), 76);
    for rule in recorded {
        assert!(repository("rules").join(format!("{rule}.md")).is_file(), "the rule {rule} is gone");
    }
}

#[test]
fn the_baseline_still_hides_every_finding() {
    let report = lint(&project(), &["--format", "json"]);
    assert_eq!(report["diagnostics"], Value::Array(Vec::new()));
    // Unknown keys are silent now where no target minds them. Their entries still match for a target that does.
    let stale = report["baseline"]["stale"].as_array().unwrap();
    assert_eq!(
        stale.iter().map(|entry| entry["rule"].as_str().unwrap()).collect::<BTreeSet<_>>(),
        ["unknown-key"].into()
    );
    let for_spec = lint(&project(), &["--format", "json", "--target", "spec", "--select", "unknown-key"]);
    assert_eq!(for_spec["diagnostics"], Value::Array(Vec::new()));
}

#[test]
fn fingerprints_that_do_not_depend_on_wording_are_unchanged() {
    let issues = |flags: &[&str]| lint(&project(), &[&["--format", "gitlab", "--no-baseline"], flags].concat());
    let issues = [issues(&[]), issues(&["--target", "spec", "--select", "unknown-key"])];
    let line =
        |issue: &Value| format!("{} {}", issue["check_name"].as_str().unwrap(), issue["fingerprint"].as_str().unwrap());
    let found: BTreeSet<String> = issues.iter().flat_map(|issues| issues.as_array().unwrap()).map(line).collect();
    let released: BTreeSet<String> = stored("fingerprints.txt").lines().map(String::from).collect();
    assert_eq!(found.len(), released.len());
    // The text that these three quote has an unpaired backtick, so the release hashed part of their message as well.
    let changed: Vec<&str> = released.difference(&found).map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(changed, ["broken-link", "comment-cuts-value", "invalid-name"]);
}
