//! Replays what real loaders and parsers did with generated files. `scripts/loaders` records the rows.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::support::Project;

/// A recorded loader, and the rows of the committed recording that skillcheck predicts wrongly for it.
struct Loader {
    name: &'static str,
    /// The target that simulates it.
    target: &'static str,
    /// The rows where only one of the two loads the skill.
    loading_misses: &'static [usize],
    /// The rows where both load the skill, but only one alters it.
    text_misses: &'static [usize],
}

const LOADERS: [Loader; 6] = [
    Loader { name: "codex", target: "codex", loading_misses: &[], text_misses: &[80, 343, 394, 477, 636] },
    Loader {
        name: "gemini",
        target: "gemini",
        loading_misses: &[],
        text_misses: &[
            57, 80, 131, 343, 357, 394, 406, 410, 471, 477, 509, 543, 616, 617, 636, 738, 830, 873, 980, 996,
        ],
    },
    Loader { name: "skills-ref", target: "spec", loading_misses: &[227, 564], text_misses: &[] },
    Loader { name: "yaml", target: "npx-skills", loading_misses: &[925], text_misses: &[617, 830] },
    Loader {
        name: "gray-matter",
        target: "opencode",
        loading_misses: &[25, 63, 200, 287, 316, 420, 421, 620, 840, 969],
        text_misses: &[617, 830],
    },
    Loader { name: "pyyaml", target: "claude-ai", loading_misses: &[74, 106, 226, 609], text_misses: &[] },
];

/// What these rules find comes after parsing, so the recorded loaders do not show it.
const AFTER_PARSING: [&str; 12] = [
    "description-too-long", "invalid-compatibility", "invalid-name", "misspelled-key", "missing-description",
    "missing-name", "name-folder-mismatch", "name-too-long", "reserved-name", "tag-in-description", "unknown-key",
    "unsupported-key",
];

/// How many rows the slower tests use.
const SAMPLE_ROWS: usize = 200;

/// The recorded rows, each written to `NUMBER/FOLDER/SKILL.md`. `LOADER_ROWS` names another recording.
fn recorded(max_rows: usize) -> (Project, Vec<Value>) {
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/loaders/outcomes.jsonl");
    let lines = std::fs::read_to_string(std::env::var("LOADER_ROWS").unwrap_or(committed.into())).unwrap();
    let rows: Vec<Value> = lines.lines().take(max_rows).map(|line| serde_json::from_str(line).unwrap()).collect();
    let project = Project::new();
    for (number, row) in rows.iter().enumerate() {
        let hex = row["hex"].as_str().unwrap_or_default();
        let from_hex = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
        let bytes = row["text"].as_str().map_or_else(|| from_hex.collect(), Vec::from);
        project.write(&format!("{number}/{}/SKILL.md", row["folder"].as_str().unwrap()), bytes);
    }
    (project, rows)
}

fn row_number(path: &Value) -> usize {
    path.as_str().unwrap().split('/').next().unwrap().parse().unwrap()
}

fn predictions(project: &Project) -> HashMap<usize, Value> {
    let report = project.run(&["hosts", "--format", "json"]).json();
    let skills = report["skills"].as_array().unwrap().iter();
    skills.map(|skill| (row_number(&skill["path"]), skill["hosts"].clone())).collect()
}

/// Whether the loader lost the body, or changed the name or description in more than whitespace.
fn is_changed(row: &Value, read: &Value) -> bool {
    let visible =
        |value: &Value| value.as_str().unwrap_or_default().replace(|c: char| c.is_whitespace() || c.is_control(), "");
    let differs = |key: &str| visible(&read[key]) != visible(&row["meant"][key]);
    let lost_body = read["has_body"] == false && row["text"].as_str().is_some_and(|text| text.contains("Do it"));
    lost_body || differs("description") || (differs("name") && read["name"] != row["folder"])
}

#[derive(Debug, Default)]
struct Tally {
    agree: usize,
    loading_misses: Vec<usize>,
    text_misses: Vec<usize>,
    unknown: usize,
    /// Refused for a reason found after parsing, but only the parser was recorded.
    not_comparable: usize,
}

#[test]
#[expect(clippy::print_stderr, reason = "the tallies are the figures in docs/hosts.md")]
fn hosts_agrees_with_the_recorded_loaders() {
    let (project, rows) = recorded(usize::MAX);
    let predictions = predictions(&project);
    for Loader { name, target, loading_misses, text_misses } in LOADERS {
        let mut tally = Tally::default();
        for (number, row) in rows.iter().enumerate() {
            let (read, predicted) = (&row[name], &predictions[&number][target]);
            let (outcome, rules) = (predicted["outcome"].as_str().unwrap(), predicted["rules"].as_array().unwrap());
            let is_after_parsing = rules.first().is_some_and(|rule| AFTER_PARSING.contains(&rule.as_str().unwrap()));
            let is_text_miss = match outcome {
                "loads" => is_changed(row, read),
                _ => !is_changed(row, read) && !is_after_parsing,
            };
            match outcome {
                "unknown" => tally.unknown += 1,
                "rejected" if name == "pyyaml" && !read.is_null() && is_after_parsing => tally.not_comparable += 1,
                _ if (outcome == "rejected") != read.is_null() => tally.loading_misses.push(number),
                _ if !read.is_null() && !row["meant"].is_null() && is_text_miss => tally.text_misses.push(number),
                _ => tally.agree += 1,
            }
        }
        eprintln!("{name}: {tally:?}");
        if std::env::var_os("LOADER_ROWS").is_none() {
            assert_eq!(tally.loading_misses, loading_misses, "{name}");
            assert_eq!(tally.text_misses, text_misses, "{name}");
        }
        assert!((tally.loading_misses.len() + tally.text_misses.len()) * 40 <= rows.len(), "{name}: {tally:?}");
        assert!(tally.unknown == 0 || matches!(name, "gray-matter" | "pyyaml"), "{name}: {tally:?}");
    }
}

#[test]
fn lint_fails_what_hosts_calls_rejected_and_passes_what_loads() {
    let (project, rows) = recorded(SAMPLE_ROWS);
    let predictions = predictions(&project);
    for target in predictions[&0].as_object().unwrap().keys() {
        let report = project
            .run(&["lint", "--format", "json", "--target", target, "--ignore", "duplicate-name,similar-descriptions"])
            .json();
        let errors = report["diagnostics"].as_array().unwrap().iter().filter(|found| found["severity"] == "error");
        let failed: HashSet<usize> = errors.map(|found| row_number(&found["path"])).collect();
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
fn fixes_converge_and_never_make_a_host_reject_a_skill() {
    let (project, rows) = recorded(SAMPLE_ROWS);
    let before = predictions(&project);
    project.run(&["lint", "--target", "all", "--fix"]);
    assert_eq!(project.run(&["lint", "--target", "all", "--diff"]).stdout, "");
    let after = predictions(&project);
    // Lone carriage returns hide the fields, and with them any other mistake.
    let shows_fields = |row: &Value| !row["mistake"].as_str().unwrap().contains("lone-cr");
    for (number, row) in rows.iter().enumerate().filter(|(_, row)| shows_fields(row)) {
        for target in ["spec", "codex", "gemini", "opencode", "npx-skills"] {
            let [before, after] = [&before, &after].map(|all| &all[&number][target]["outcome"]);
            assert!(before != "loads" || after != "rejected", "{target}: {row}");
        }
    }
}
