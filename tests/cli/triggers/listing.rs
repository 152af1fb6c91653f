//! Which skills the model is shown, and how.

use serde_json::json;

use super::{describe, outcomes, report, start, triggers, write_cases};
use crate::support::Project;
use crate::support::mock::Mock;

/// The skills' lines in the last request.
fn listed(mock: &Mock) -> Vec<String> {
    let body = mock.state().requests.last().unwrap().json();
    body["system"][0]["text"]
        .as_str()
        .unwrap()
        .lines()
        .filter(|line| line.starts_with("- "))
        .map(str::to_owned)
        .collect()
}

#[test]
fn one_skill_competes_with_its_own_set_only() {
    let (project, mock) = start();
    describe(&project, ".claude/skills/elsewhere", "Is in another set.");
    write_cases(&project, "skills/pdf", &[("use:slides", true)]);
    write_cases(&project, "skills/slides", &[("not asked", true)]);
    assert_eq!(outcomes(&report(&project, &mock, &["skills/pdf"], 1)), ["fail"]);
    assert_eq!(listed(&mock), ["- pdf: Fills in and merges PDF forms.", "- slides: Builds slide decks for talks."]);
}

#[test]
fn a_manual_only_skill_is_not_offered() {
    let (project, mock) = start();
    project.skill("skills/deploy", "disable-model-invocation: true\n", "A.\n");
    write_cases(&project, "skills/deploy", &[("ship it", true)]);
    assert!(triggers(&project, &mock, &[], 1).stdout.contains("not offered to the model: only the user can start it"));
    assert_eq!(listed(&mock).len(), 2);
    triggers(&project, &mock, &["--request", "use:deploy"], 2);
}

#[test]
fn a_plugins_skill_has_the_plugins_prefix() {
    let (project, mock) = (Project::new(), Mock::start());
    project.write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    project.write(
        "skills/pdf/SKILL.md",
        "---\nname: forms\ndescription: Fills <forms>.\nwhen_to_use: For PDFs.\n---\nA.\n",
    );
    write_cases(&project, "skills/pdf", &[("use:kit:pdf", true), ("use:kit:forms", true), ("use:pdf", true)]);
    let report = report(&project, &mock, &["--runs", "1"], 2);
    assert_eq!(outcomes(&report), ["pass", "pass", "error"]);
    assert_eq!([&report["results"][1]["skill"], &report["results"][1]["picked"][0]], ["kit:pdf"; 2]);
    assert_eq!(listed(&mock), ["- kit:pdf (kit:forms): Fills &lt;forms&gt;. - For PDFs."]);
}

/// The real Claude Code keeps 106 descriptions of this set.
#[test]
fn claude_codes_budget_drops_the_last_descriptions() {
    let (project, mock) = (Project::new(), Mock::start());
    for number in 0..300 {
        describe(&project, &format!(".claude/skills/s{number:03}"), &"word ".repeat(40).replace("d ", "ds"));
    }
    write_cases(&project, ".claude/skills/s299", &[("use:s299", true)]);
    let report = report(&project, &mock, &[".claude/skills/s299", "--runs", "1"], 0);
    assert_eq!(report["skills"][0]["status"], json!("name-only"));
    let lines = listed(&mock);
    assert_eq!((lines.len(), lines.iter().position(|line| !line.contains(':'))), (300, Some(106)));
}

#[test]
fn codexs_budget_shortens_every_long_description() {
    let (project, mock) = (Project::new(), Mock::start());
    for number in 0..30 {
        describe(&project, &format!(".codex/skills/s{number:02}"), &"x".repeat(1000));
    }
    describe(&project, ".codex/skills/tiny", "Short.");
    triggers(&project, &mock, &["--request", "hello", "--runs", "1"], 0);
    let lines = listed(&mock);
    // The descriptions grow in turns, so the first ones get the last tokens.
    let lengths: Vec<usize> = lines[..30].iter().map(|line| line.len()).collect();
    assert_eq!(lengths, [[667; 18].as_slice(), &[663; 12]].concat());
    assert!(lines[30].contains("Short."));
    // The budget is 21,760 bytes, of which Codex's own skills take 1,728.
    let size: usize = lines.iter().map(|line| line.len() + 1).sum();
    assert!((19_800..=20_100).contains(&size), "{size}");
}
