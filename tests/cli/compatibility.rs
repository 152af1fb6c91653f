//! The config and the baseline that each release wrote, with a finding of every rule that it had, still work.
//!
//! The files in `testdata/release-*` stand for what users have stored. Never regenerate them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{Cursor, Write};

use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::rules::examples;
use crate::support::{Project, repository, skill_text};

/// The examples that are too large, or not text, so `files.json` does not hold them.
const BUILT: [&str; 20] = [
    "archive-layout", "body-too-long", "body-too-many-tokens", "bundle-too-large", "byte-order-mark",
    "description-cut", "description-too-long", "exposed-secret", "invalid-encoding", "invisible-character",
    "limit-exceeded", "line-endings", "listing-overflow", "missing-contents", "script-not-executable",
    "symlink-in-bundle", "symlink-outside-skill", "symlinked-skill-file", "too-many-files", "unreadable-file",
];

const RELEASES: [&str; 2] = ["0.1.0", "0.2.0"];
const BASELINE: &str = "skillcheck-baseline.json";

fn stored(release: &str, name: &str) -> String {
    fs::read_to_string(repository(&format!("testdata/release-{release}")).join(name)).unwrap()
}

/// A release has the files of those before it, and its own.
fn project(release: &str) -> Project {
    let project = Project::new();
    for release in RELEASES.into_iter().filter(|other| *other <= release) {
        for (path, text) in serde_json::from_str::<BTreeMap<String, String>>(&stored(release, "files.json")).unwrap() {
            project.write(&path, text);
        }
    }
    let mut built = BUILT.to_vec();
    if release != "0.1.0" {
        built.extend(["body-cut", "symlink-as-text", "windows-file-name"]);
        add_subjects_that_were_shortened(&project);
    }
    for rule in built {
        let example = Project::new();
        examples::build(rule, true, &example).unwrap();
        fs::rename(example.root(), project.path(rule)).unwrap();
    }
    for name in ["skillcheck.toml", BASELINE] {
        project.write(name, stored(release, name));
    }
    project
}

fn add_subjects_that_were_shortened(project: &Project) {
    // Joined here, so that secret scanners find nothing in this file.
    project.skill("subjects/password/query", "", &["mysql://app:", "q7Rv2LmZ9cKd4WbT", "!Rw84@db\n"].concat());
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for name in ('a'..='k').map(String::from).chain(["report/SKILL.md".to_owned()]) {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
    }
    zip.write_all(skill_text("report", "", "Go.\n").as_bytes()).unwrap();
    project.write("archive-layout-names.zip", zip.finish().unwrap().into_inner());
}

fn lint(project: &Project, release: &str, flags: &[&str]) -> Value {
    let args = ["lint", ".", "unreadable-file/report.zip", "archive-layout/report.zip"];
    // Many of the stored skills have no body, which 0.1.0 did not report.
    let own: &[&str] = if release == "0.1.0" { &["--ignore", "empty-body"] } else { &["archive-layout-names.zip"] };
    project.run(&[&args, own, flags].concat()).json()
}

#[test]
fn each_baseline_has_a_finding_of_every_released_rule() {
    for (release, rules) in RELEASES.into_iter().zip([76, 94]) {
        let baseline: Value = serde_json::from_str(&stored(release, BASELINE)).unwrap();
        let entries = baseline["findings"].as_array().unwrap();
        let recorded: BTreeSet<&str> = entries.iter().map(|entry| entry["rule"].as_str().unwrap()).collect();
        assert_eq!(recorded.len(), rules);
        for rule in recorded {
            assert!(repository("rules").join(format!("{rule}.md")).is_file(), "the rule {rule} is gone");
        }
    }
}

#[test]
fn each_baseline_hides_every_finding_before_and_after_a_part_is_recorded_again() {
    // Unknown keys are silent now where no target minds them. Their entries still match for a target that does.
    for (release, silent) in RELEASES.into_iter().zip([&["unknown-key"][..], &[]]) {
        let project = project(release);
        for version in [1, 2] {
            assert!(project.read(BASELINE).contains(&format!("\"version\": {version},")));
            let report = lint(&project, release, &["--format", "json"]);
            assert_eq!(report["diagnostics"], Value::Array(Vec::new()), "{release}");
            let stale = report["baseline"]["stale"].as_array().unwrap();
            let stale: BTreeSet<_> = stale.iter().map(|entry| entry["rule"].as_str().unwrap()).collect();
            assert_eq!(Vec::from_iter(stale), silent, "{release}");
            if release == "0.1.0" {
                let flags = ["--format", "json", "--target", "spec", "--select", "unknown-key"];
                assert_eq!(lint(&project, release, &flags)["diagnostics"], Value::Array(Vec::new()));
            }
            assert_eq!(
                project.run(&["lint", "subjects/long-link", "--select", "broken-link", "--write-baseline"]).code,
                0
            );
        }
        lint(&project, release, &["--format", "json", "--write-baseline"]);
        assert!(!project.read(BASELINE).contains("\"version\":1"), "{}", project.read(BASELINE));
    }
}

#[test]
fn a_fingerprint_differs_from_the_released_one_only_if_its_subject_was_shortened() {
    let in_both = [
        "broken-link backticks", "broken-link long-link", "comment-cuts-value backticks", "invalid-name backtick-name",
    ];
    let in_newer = [
        "archive-layout archive-layout-names.zip",
        "exposed-secret password",
        "invalid-manifest entry",
        "invalid-yaml leading-backtick",
        "unknown-key long-key",
    ];
    for (release, shortened) in RELEASES.into_iter().zip([in_both.to_vec(), [&in_both[..], &in_newer].concat()]) {
        let project = project(release);
        let issues =
            |flags: &[&str]| lint(&project, release, &[&["--format", "gitlab", "--no-baseline"], flags].concat());
        let mut runs = vec![issues(&[])];
        if release == "0.1.0" {
            runs.push(issues(&["--target", "spec", "--select", "unknown-key"]));
        }
        let describe = |issue: &Value| {
            let [rule, fingerprint, path] = [&issue["check_name"], &issue["fingerprint"], &issue["location"]["path"]]
                .map(|it| it.as_str().unwrap());
            let example = path.trim_start_matches("subjects/").split('/').next().unwrap();
            (format!("{rule} {fingerprint}"), format!("{rule} {example}"))
        };
        let mut found: BTreeMap<_, _> = runs.iter().flat_map(|run| run.as_array().unwrap()).map(describe).collect();
        let released: BTreeSet<String> = stored(release, "fingerprints.txt").lines().map(String::from).collect();
        assert_eq!(found.len(), released.len());
        found.retain(|fingerprint, _| !released.contains(fingerprint));
        assert_eq!(BTreeSet::from_iter(found.values().map(String::as_str)), BTreeSet::from_iter(shortened));
    }
}
