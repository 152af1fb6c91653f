//! Runs the commands on the generated files that the real hosts were asked about.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::support::Project;

const SAMPLE_ROWS: usize = 200;

/// The recorded rows, each written to `NUMBER/FOLDER/SKILL.md`.
fn recorded() -> (Project, Vec<Value>) {
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/loaders/outcomes.jsonl");
    let lines = std::fs::read_to_string(committed).unwrap();
    let rows: Vec<Value> = lines.lines().take(SAMPLE_ROWS).map(|line| serde_json::from_str(line).unwrap()).collect();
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

#[test]
fn lint_fails_what_hosts_calls_rejected_and_passes_what_loads() {
    let (project, rows) = recorded();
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
    let (project, rows) = recorded();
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
