//! `triggers --installed`.

use serde_json::json;

use super::{MANUAL, command, describe, machine, run, write_json};
use crate::support::Project;
use crate::support::mock::Mock;

/// The skills' lines in the request that tests the skills in `project/draft`.
fn listing(machine: &Project) -> Vec<String> {
    let mock = Mock::start();
    let args = ["triggers", "draft", "--installed", "--runs", "1", "--request", "use:pdf"];
    let run = run(command(machine, &args).envs(mock.env()));
    assert_eq!(run.code, 0, "{}", run.stderr);
    let body = mock.state().requests.last().unwrap().json();
    let lines = body["system"][0]["text"].as_str().unwrap().lines();
    lines.filter(|line| line.starts_with("- ")).map(str::to_owned).collect()
}

#[test]
fn the_tested_skills_replace_installed_ones_and_compete_with_the_rest() {
    let machine = machine();
    for name in ["charts", "pdf", "short"] {
        describe(&machine, &format!("home/.claude/skills/{name}"), "Installed.");
    }
    machine.skill("home/.claude/skills/manual", MANUAL, "");
    describe(&machine, "project/draft/pdf", "Tested.");
    describe(&machine, "project/draft/added", "Tested.");
    write_json(&machine, "home/.claude/settings.json", json!({ "skillOverrides": { "short": "name-only" } }));
    assert_eq!(listing(&machine), ["- charts: Installed.", "- pdf: Tested.", "- short", "- added: Tested."]);
}

#[test]
fn the_users_budget_cuts_the_listing() {
    let machine = machine();
    describe(&machine, "home/.claude/skills/charts", &"x".repeat(600));
    describe(&machine, "project/draft/pdf", &"y".repeat(600));
    write_json(&machine, "home/.claude/settings.json", json!({ "env": { "SLASH_COMMAND_TOOL_CHAR_BUDGET": "7200" } }));
    assert_eq!(listing(&machine), [format!("- charts: {}", "x".repeat(600)), "- pdf".to_owned()]);
}
