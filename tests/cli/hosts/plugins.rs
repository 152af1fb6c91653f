//! Replays what the real Claude Code did with generated plugins and load-time commands.
//!
//! `scripts/loaders/plugins.py` records the rows. `PLUGIN_ROWS=FOLDER` replays another recording.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::{Project, repository};

fn rows(name: &str) -> Vec<Value> {
    let folder = std::env::var_os("PLUGIN_ROWS").map_or_else(|| repository("testdata/loaders"), PathBuf::from);
    let text = std::fs::read_to_string(folder.join(name)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The parts of the path of each finding that passes `test`.
fn reported(report: &Value, test: impl Fn(&Value) -> bool) -> BTreeSet<String> {
    let found = report["diagnostics"].as_array().unwrap().iter().filter(|it| test(it));
    found.flat_map(|it| it["path"].as_str().unwrap().split('/').map(str::to_owned)).collect()
}

#[track_caller]
fn assert_few(misses: &[String], false_alarms: &[String], total: usize) {
    let (missed, wrong) = (misses.join("\n"), false_alarms.join("\n"));
    assert!(false_alarms.is_empty() && misses.len() * 100 <= total, "false alarms:\n{wrong}\nmisses:\n{missed}");
}

#[test]
fn we_know_which_plugins_lose_their_skills() {
    let (rows, project) = (rows("plugins.jsonl"), Project::new());
    let mut entries = vec![json!({"name": "base", "source": "./base"})];
    project.write("base/.claude-plugin/plugin.json", r#"{"name": "base"}"#);
    for row in &rows {
        for (path, text) in row["files"].as_object().unwrap() {
            project.write(&format!("{}/{path}", row["entry"]["name"].as_str().unwrap()), text.as_str().unwrap());
        }
        entries.push(row["entry"].clone());
    }
    let marketplace = json!({"name": "market", "owner": {"name": "Docs"}, "plugins": entries});
    project.write(".claude-plugin/marketplace.json", format!("{marketplace:#}"));

    let hosts = project.run(&["hosts", "--format", "json"]).json();
    let is_lost = |skill: &&Value| skill["hosts"]["claude-code"]["outcome"] == "rejected";
    let lost = hosts["skills"].as_array().unwrap().iter().filter(is_lost);
    let lost: BTreeSet<&str> = lost.map(|skill| skill["path"].as_str().unwrap().split('/').next().unwrap()).collect();
    let lint = project.run(&["lint", "--format", "json"]).json();
    let with_finding = reported(&lint, |it| it["rule"] == "invalid-manifest");
    let (mut misses, mut false_alarms) = (Vec::new(), Vec::new());
    for row in &rows {
        let name = row["entry"]["name"].as_str().unwrap();
        match (row["skills"] == true, lost.contains(name)) {
            (true, true) => false_alarms.push(row.to_string()),
            (false, false) => misses.push(row.to_string()),
            // A server that the host dropped needs a finding too.
            (true, false) if row["files"][".mcp.json"].as_str().is_some_and(|it| it.contains("tasks")) => {
                let is_silent = row["server"] == false && !with_finding.contains(name);
                misses.extend(is_silent.then(|| row.to_string()));
            }
            _ => {}
        }
    }
    assert_few(&misses, &false_alarms, rows.len());
}

#[test]
fn we_know_which_commands_abort_their_skill() {
    let (rows, project) = (rows("commands.jsonl"), Project::new());
    project.write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    for (number, row) in rows.iter().enumerate() {
        let (command, top) =
            (row["command"].as_str().unwrap(), if row["place"] == "plugin" { "kit" } else { ".claude" });
        let call = if command.contains('\n') { format!("```!\n{command}\n```") } else { format!("!`{command}`") };
        let text =
            format!("---\ndescription: Use when asked.\nallowed-tools: {}\n---\nBody.\n\n{call}\n", row["rules"]);
        project.write(&format!("{top}/skills/s{number}/SKILL.md"), text);
    }

    let lint = project.run(&["lint", "--select", "failing-command", "--format", "json"]).json();
    let aborted = reported(&lint, |_| true);
    let (mut misses, mut false_alarms) = (Vec::new(), Vec::new());
    for (number, row) in rows.iter().enumerate() {
        match (row["loads"] == true, aborted.contains(&format!("s{number}"))) {
            (true, true) => false_alarms.push(row.to_string()),
            (false, false) => misses.push(row.to_string()),
            _ => {}
        }
    }
    assert_few(&misses, &false_alarms, rows.len());
}
