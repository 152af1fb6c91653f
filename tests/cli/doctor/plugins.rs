//! Claude Code's plugins.

use serde_json::{Value, json};

use super::{doctor, machine, statuses, write_json};
use crate::support::Project;

const PLUGINS: &str = "home/.claude/plugins";
const NAMES: [&str; 5] = ["on", "off", "unset", "elsewhere", "available"];

/// Each plugin has the skill `current` at its installed version, `stale` at an older one and `latest` in the marketplace.
fn with_plugins(source: &str) -> Project {
    let machine = machine();
    let (market, mut installed) = (format!("{PLUGINS}/marketplaces/m"), json!({}));
    for name in NAMES {
        machine.skill(&format!("{market}/{name}/skills/latest"), "", "");
        if name != "available" {
            let cache = format!("{PLUGINS}/cache/m/{name}");
            machine.skill(&format!("{cache}/2/skills/current"), "", "").skill(
                &format!("{cache}/1/skills/stale"),
                "",
                "",
            );
            let scope = if name == "elsewhere" { "project" } else { "user" };
            let (path, project) = (machine.path(&format!("{cache}/2")), machine.path("other"));
            installed[format!("{name}@m")] = json!([{ "scope": scope, "installPath": path, "projectPath": project }]);
        }
    }
    let entries: Value = NAMES.iter().map(|name| json!({ "name": name, "source": format!("./{name}") })).collect();
    write_json(&machine, &format!("{market}/.claude-plugin/marketplace.json"), json!({ "plugins": entries }));
    let known = json!({ "m": { "source": { "source": source }, "installLocation": machine.path(&market) } });
    write_json(&machine, &format!("{PLUGINS}/known_marketplaces.json"), known);
    write_json(&machine, &format!("{PLUGINS}/installed_plugins.json"), json!({ "version": 2, "plugins": installed }));
    let enabled = json!({ "on@m": true, "off@m": false, "elsewhere@m": true });
    let settings = json!({ "enabledPlugins": enabled, "skillOverrides": { "on:current": "off" } });
    write_json(&machine, "home/.claude/settings.json", settings);
    machine
}

fn rows_of_enabled_plugin(machine: &Project) -> Vec<String> {
    statuses(machine, "claude-code").into_iter().filter(|row| row.starts_with("on:")).collect()
}

#[test]
fn only_the_installed_version_of_an_enabled_plugin_is_listed() {
    assert_eq!(
        statuses(&with_plugins("github"), "claude-code"),
        [
            "elsewhere:current plugin not-listed plugin-not-installed",
            "off:current plugin not-listed plugin-disabled",
            "on:current plugin listed",
            "unset:current plugin not-listed plugin-disabled",
        ]
    );
}

#[test]
fn a_marketplace_folder_is_loaded_in_place() {
    assert_eq!(rows_of_enabled_plugin(&with_plugins("directory")), ["on:latest plugin listed"]);
}

#[test]
fn a_name_needs_no_prefix_and_may_be_in_a_plugin_that_is_not_installed() {
    let machine = with_plugins("github");
    let codes = ["current", "on:current", "off:current"].map(|name| doctor(&machine, &[name]).code);
    assert_eq!(codes, [0, 0, 1]);
    let run = doctor(&machine, &["latest"]);
    assert!(run.code == 1 && run.stdout.contains("claude plugin install available@m"), "{}", run.stdout);
}

#[test]
fn the_manifest_adds_skills_or_breaks_the_plugin() {
    let (machine, root) = (with_plugins("github"), format!("{PLUGINS}/cache/m/on/2"));
    machine.skill(&format!("{root}/skills/group/extra"), "", "");
    machine.write(&format!("{root}/commands/current.md"), "---\ndescription: Wins.\n---\n");
    let manifest = format!("{root}/.claude-plugin/plugin.json");
    write_json(&machine, &manifest, json!({ "name": "on", "skills": ["./skills/group"] }));
    assert_eq!(
        rows_of_enabled_plugin(&machine),
        ["on:current plugin listed", "on:current plugin not-listed shadowed", "on:extra plugin listed"]
    );
    machine.write(&manifest, "{");
    let rows = rows_of_enabled_plugin(&machine);
    assert!(rows.len() == 3 && rows.iter().all(|row| row.ends_with("not-listed plugin-broken")), "{rows:?}");
}

#[test]
fn a_damaged_list_of_plugins_is_named() {
    let machine = with_plugins("github");
    let run = doctor(machine.write(&format!("{PLUGINS}/installed_plugins.json"), "[1"), &[]);
    assert!(run.code == 2 && run.stderr.contains("installed_plugins.json is damaged"), "{}", run.stderr);
}

#[test]
fn a_plugin_needs_its_marketplace_which_the_settings_can_add() {
    let machine = with_plugins("directory");
    machine.write(&format!("{PLUGINS}/known_marketplaces.json"), "{}");
    assert_eq!(rows_of_enabled_plugin(&machine), ["on:current plugin not-listed plugin-broken"]);
    let source = json!({ "source": "directory", "path": machine.path(&format!("{PLUGINS}/marketplaces/m")) });
    let settings =
        json!({ "enabledPlugins": { "on@m": true }, "extraKnownMarketplaces": { "m": { "source": source } } });
    write_json(&machine, "home/.claude/settings.json", settings);
    assert_eq!(rows_of_enabled_plugin(&machine), ["on:latest plugin listed"]);
}

#[test]
fn an_exact_name_sets_the_exit_code_even_if_it_is_typed_as_a_command() {
    let machine = with_plugins("github");
    machine.skill("home/.claude/skills/current", super::MANUAL, "");
    assert_eq!(["current", "/current", "$current"].map(|name| doctor(&machine, &[name]).code), [1, 1, 1]);
}
