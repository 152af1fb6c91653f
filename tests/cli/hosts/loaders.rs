//! Runs the commands on the generated files that the real hosts were asked about.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::support::Project;

const SAMPLE_ROWS: usize = 200;

/// The recorded rows, each written to `NUMBER/FOLDER/SKILL.md`.
fn recorded(max_rows: usize) -> (Project, Vec<Value>) {
    let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/loaders/outcomes.jsonl");
    let lines = std::fs::read_to_string(committed).unwrap();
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

/// What these rules find comes after parsing, so the recorded parser does not show it.
const AFTER_PARSING: [&str; 12] = [
    "description-too-long", "invalid-compatibility", "invalid-name", "misspelled-key", "missing-description",
    "missing-name", "name-folder-mismatch", "name-too-long", "reserved-name", "tag-in-description", "unknown-key",
    "unsupported-key",
];

/// claude.ai cannot be run, so it is compared with the parser that it probably uses. Each miss is pinned.
#[test]
fn claude_ai_agrees_with_pyyaml() {
    let (project, rows) = recorded(usize::MAX);
    let predictions = predictions(&project);
    let visible =
        |value: &Value| value.as_str().unwrap_or_default().replace(|c: char| c.is_whitespace() || c.is_control(), "");
    let mut misses = Vec::new();
    for (number, row) in rows.iter().enumerate() {
        let (meant, predicted) = (&row["meant"], &predictions[&number]["claude-ai"]);
        let read = if row["pyyaml"] == true { meant } else { &row["pyyaml"] };
        let outcome = predicted["outcome"].as_str().unwrap();
        let is_after_parsing = predicted["rules"][0].as_str().is_some_and(|rule| AFTER_PARSING.contains(&rule));
        let differs = |key: &str| visible(&read[key]) != visible(&meant[key]);
        let is_changed = differs("description") || (differs("name") && read["name"] != row["folder"]);
        let is_text_miss = if outcome == "loads" { is_changed } else { !is_changed && !is_after_parsing };
        match outcome {
            "unknown" => {}
            "rejected" if !read.is_null() && is_after_parsing => {}
            _ if (outcome == "rejected") != read.is_null() => misses.push(format!("{number} loading")),
            _ if !read.is_null() && !meant.is_null() && is_text_miss => misses.push(format!("{number} text")),
            _ => {}
        }
    }
    assert!(misses.iter().filter(|miss| miss.ends_with("loading")).count() * 200 <= rows.len(), "{misses:?}");
    assert!(misses.len() * 40 <= rows.len(), "{misses:?}");
    crate::support::assert_snapshot("pyyaml_misses", &misses.join("\n"));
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

/// A skill of the recorded layouts, with `{root}` as a folder that implies no host.
#[cfg(unix)] // Needs symlinks.
fn project_with_layout(row: &Value) -> Project {
    let project = Project::new();
    let path = |path: &str| path.replace("{root}", ".agents/skills");
    std::fs::create_dir(project.path("store")).unwrap();
    for (link, target) in row["links"].as_object().unwrap() {
        let link = project.path(&path(link));
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(project.path(target.as_str().unwrap()), link).unwrap();
    }
    for file in row["files"].as_array().unwrap().iter().chain([&row["skill"]]) {
        let file = path(file.as_str().unwrap());
        let name = file.rsplit('/').nth(1).unwrap().trim_start_matches('.').replace('_', "-");
        let description = if file == path(row["skill"].as_str().unwrap()) { "The one" } else { "Another" };
        project.write(&file, format!("---\nname: {name}\ndescription: {description}\n---\nDo it.\n"));
    }
    project
}

fn layouts() -> Vec<Value> {
    let lines = include_str!("../../../testdata/loaders/layouts.jsonl").lines();
    let rows = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
    rows.filter(|row| row["layout"].as_str().unwrap().ends_with(", beside another skill")).collect()
}

fn recorded_hosts(row: &Value) -> impl Iterator<Item = (&String, bool)> {
    row.as_object().unwrap().iter().filter_map(|(host, is_found)| Some((host, is_found.as_bool()?)))
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn hosts_agrees_with_the_recorded_layouts() {
    let mut misses = Vec::new();
    for row in layouts() {
        let (label, skill) =
            (row["layout"].as_str().unwrap().split(',').next().unwrap(), row["skill"].as_str().unwrap());
        let link = row["links"].as_object().unwrap().keys().next();
        // skillcheck itself never searches `node_modules`.
        if !(skill.starts_with("{root}") || link.is_some()) || skill.contains("node_modules") {
            continue;
        }
        let report = project_with_layout(&row).run(&["hosts", ".agents", "--format", "json"]).json();
        let folder =
            skill.trim_end_matches("/SKILL.md").rsplit('/').find(|part| !part.eq_ignore_ascii_case("SKILL.md"));
        let folder = folder.unwrap().replace("{root}", "skills");
        let mut skills = report["skills"].as_array().unwrap().iter();
        let predicted = &skills.find(|it| it["path"].as_str().unwrap().ends_with(&folder)).expect(label)["hosts"];
        for (host, is_found) in recorded_hosts(&row) {
            if is_found == (predicted[host]["outcome"] == "rejected") {
                misses.push(format!("{label}: {host}"));
            }
        }
    }
    crate::support::assert_snapshot("layout_misses", &misses.join("\n"));
}

#[test]
fn hosts_names_the_hosts_that_do_not_read_a_folder() {
    let mut folders = 0;
    for row in layouts().iter().filter(|row| row["layout"].as_str().unwrap().starts_with("in .")) {
        let folder = row["skill"].as_str().unwrap().trim_end_matches("/SKILL.md");
        let report = Project::new().skill(folder, "", "Text.\n").run(&["hosts", "--format", "json"]).json();
        let Some(not_read_by) = report["skills"][0]["folder"]["not_read_by"].as_array() else { continue };
        // `npx skills` installs from a folder, and is not an agent that reads it.
        for (host, is_found) in recorded_hosts(row).filter(|(host, _)| *host != "npx-skills") {
            assert_eq!(not_read_by.contains(&host.as_str().into()), !is_found, "{host} in {folder}");
        }
        folders += 1;
    }
    assert_eq!(folders, 11);
}
