//! Replays what real loaders and parsers did with generated files. `scripts/loaders` records the rows.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::support::Project;

/// Each recorded reader, the target that models it, and how many rows in a thousand may differ on loading at all.
const READERS: [(&str, &str, usize); 6] = [
    ("codex", "codex", 2),
    ("gemini", "gemini", 2),
    ("skills-ref", "spec", 5),
    ("yaml", "npx-skills", 5),
    ("gray-matter", "opencode", 10),
    ("pyyaml", "claude-ai", 5),
];

/// What these rules find comes after parsing, so the recorded readers do not show it.
const AFTER_PARSING: [&str; 12] = [
    "description-too-long", "invalid-compatibility", "invalid-name", "misspelled-key", "missing-description",
    "missing-name", "name-folder-mismatch", "name-too-long", "reserved-name", "tag-in-description", "unknown-key",
    "unsupported-key",
];

/// The rows that the tests with many runs take.
const SAMPLE: usize = 200;

/// The recorded rows, each written to `NUMBER/FOLDER/SKILL.md`. `LOADER_ROWS` names another recording.
fn recorded(most: usize) -> (Project, Vec<Value>) {
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/loaders/outcomes.jsonl");
    let lines = std::fs::read_to_string(std::env::var("LOADER_ROWS").unwrap_or(committed.into())).unwrap();
    let rows: Vec<Value> = lines.lines().take(most).map(|line| serde_json::from_str(line).unwrap()).collect();
    let project = Project::new();
    for (number, row) in rows.iter().enumerate() {
        let hex = row["hex"].as_str().unwrap_or_default();
        let from_hex = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
        let bytes = row["text"].as_str().map_or_else(|| from_hex.collect(), Vec::from);
        project.write(&format!("{number}/{}/SKILL.md", row["folder"].as_str().unwrap()), bytes);
    }
    (project, rows)
}

fn number_of(path: &Value) -> usize {
    path.as_str().unwrap().split('/').next().unwrap().parse().unwrap()
}

fn predictions(project: &Project) -> HashMap<usize, Value> {
    let report = project.run(&["hosts", "--format", "json"]).json();
    let skills = report["skills"].as_array().unwrap().iter();
    skills.map(|skill| (number_of(&skill["path"]), skill["hosts"].clone())).collect()
}

/// Whether the reader lost the body, or got another name or description than was meant, blanks apart.
fn is_changed(row: &Value, read: &Value) -> bool {
    let shown =
        |value: &Value| value.as_str().unwrap_or_default().replace(|c: char| c.is_whitespace() || c.is_control(), "");
    let differs = |key: &str| shown(&read[key]) != shown(&row["meant"][key]);
    let lost_body = read["has_body"] == false && row["text"].as_str().is_some_and(|text| text.contains("Do it"));
    lost_body || differs("description") || (differs("name") && read["name"] != row["folder"])
}

#[derive(Debug, Default)]
struct Tally {
    agree: usize,
    /// Agrees that the skill loads, but not on whether it is altered.
    wording_differs: usize,
    loading_differs: usize,
    unknown: usize,
    /// Refused for a reason that lies after parsing, where only the parser was recorded.
    not_comparable: usize,
}

#[test]
#[expect(clippy::print_stderr, reason = "the tallies are the figures in docs/hosts.md")]
fn hosts_agrees_with_the_recorded_loaders() {
    let (project, rows) = recorded(usize::MAX);
    let predictions = predictions(&project);
    for (reader, target, per_thousand) in READERS {
        let (mut tally, mut misses) = (Tally::default(), Vec::new());
        for (number, row) in rows.iter().enumerate() {
            let (read, predicted) = (&row[reader], &predictions[&number][target]);
            let (outcome, rules) = (predicted["outcome"].as_str().unwrap(), predicted["rules"].as_array().unwrap());
            let is_after_parsing = rules.first().is_some_and(|rule| AFTER_PARSING.contains(&rule.as_str().unwrap()));
            let is_wording_wrong = match outcome {
                "loads" => is_changed(row, read),
                _ => !is_changed(row, read) && !is_after_parsing,
            };
            *match outcome {
                "unknown" => &mut tally.unknown,
                "rejected" if reader == "pyyaml" && !read.is_null() && is_after_parsing => &mut tally.not_comparable,
                _ if (outcome == "rejected") != read.is_null() => {
                    misses.push(format!("{outcome}: {}", row["text"]));
                    &mut tally.loading_differs
                }
                _ if !read.is_null() && !row["meant"].is_null() && is_wording_wrong => &mut tally.wording_differs,
                _ => &mut tally.agree,
            } += 1;
        }
        eprintln!("{reader}: {tally:?}");
        assert!(tally.loading_differs * 1_000 <= rows.len() * per_thousand, "{reader}:\n{}", misses.join("\n"));
        assert!((tally.loading_differs + tally.wording_differs) * 40 <= rows.len(), "{reader}: {tally:?}");
        assert!(tally.unknown == 0 || matches!(reader, "gray-matter" | "pyyaml"), "{reader}: {tally:?}");
    }
}

#[test]
fn lint_fails_what_hosts_calls_rejected_and_passes_what_loads() {
    let (project, rows) = recorded(SAMPLE);
    let predictions = predictions(&project);
    for target in predictions[&0].as_object().unwrap().keys() {
        let report = project
            .run(&["lint", "--format", "json", "--target", target, "--ignore", "duplicate-name,similar-descriptions"])
            .json();
        let errors = report["diagnostics"].as_array().unwrap().iter().filter(|found| found["severity"] == "error");
        let failed: HashSet<usize> = errors.map(|found| number_of(&found["path"])).collect();
        for (number, row) in rows.iter().enumerate() {
            match predictions[&number][target]["outcome"].as_str().unwrap() {
                "rejected" => assert!(failed.contains(&number), "no error for {target}: {row}"),
                "loads" | "unknown" => assert!(!failed.contains(&number), "an error for {target}: {row}"),
                _ => {}
            }
        }
    }
}

#[test]
fn fixing_settles_and_costs_no_host_a_skill() {
    let (project, rows) = recorded(SAMPLE);
    let before = predictions(&project);
    project.run(&["lint", "--target", "all", "--fix"]);
    assert_eq!(project.run(&["lint", "--target", "all", "--diff"]).stdout, "");
    let after = predictions(&project);
    // Lone carriage returns hide the fields, and with them any other fault.
    let shows_fields = |row: &Value| !row["mistake"].as_str().unwrap().contains("lone-cr");
    for (number, row) in rows.iter().enumerate().filter(|(_, row)| shows_fields(row)) {
        for target in ["spec", "codex", "gemini", "opencode", "npx-skills"] {
            let [before, after] = [&before, &after].map(|all| &all[&number][target]["outcome"]);
            assert!(before != "loads" || after != "rejected", "{target}: {row}");
        }
    }
}
