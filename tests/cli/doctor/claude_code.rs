//! Claude Code's folders, settings and budget.

use serde_json::{Value, json};

use super::{MANUAL, describe, doctor, json_command, machine, rows, run, statuses, write_json};
use crate::support::{Project, skill_text};

const HOST: &str = "claude-code";

#[test]
fn the_first_offered_skill_with_a_name_wins() {
    let machine = machine();
    for folder in ["system/claude-code", "home", "project"] {
        machine.skill(&format!("{folder}/.claude/skills/all"), "", "");
    }
    machine.skill("home/.claude/skills/manual", MANUAL, "").skill("project/.claude/skills/manual", "", "");
    machine.skill("project/.claude/skills/waits", "paths: '*.py'\n", "");
    machine.write("home/.claude/commands/manual.md", "Run.").write("home/.claude/commands/git/push.md", "Push.");
    assert_eq!(
        statuses(&machine, HOST),
        [
            "all managed listed",
            "all personal not-listed shadowed",
            "all project not-listed shadowed",
            "git:push personal listed",
            "manual personal not-listed manual-only",
            "manual personal not-listed shadowed",
            "manual project listed",
            "waits project not-listed paths",
        ]
    );
}

#[test]
fn parents_count_up_to_the_top_of_the_repository() {
    let machine = machine();
    for (folder, name) in [(".", "above"), ("project", "top"), ("project/app", "here"), ("project/app/web", "below")] {
        machine.skill(&format!("{folder}/.claude/skills/{name}"), "", "");
    }
    machine.skill("project/.claude/skills/local", "", "");
    // From a parent, only the local settings count.
    write_json(&machine, "project/.claude/settings.json", json!({ "skillOverrides": { "top": "off" } }));
    write_json(&machine, "project/.claude/settings.local.json", json!({ "skillOverrides": { "local": "off" } }));
    assert_eq!(
        rows(&run(json_command(&machine, HOST).current_dir(machine.path("project/app"))).json()),
        [
            "below project not-listed subfolder",
            "here project listed",
            "local project not-listed disabled",
            "top project listed",
        ]
    );
}

#[test]
fn the_config_folder_can_be_moved() {
    let machine = machine();
    machine.skill("home/.claude/skills/old", "", "").skill("home/config/skills/new", "", "");
    let run = run(json_command(&machine, HOST).env("CLAUDE_CONFIG_DIR", machine.path("home/config")));
    assert_eq!(rows(&run.json()), ["new personal listed", "old personal not-listed wrong-folder"]);
}

#[test]
fn misplaced_files_are_found() {
    let machine = machine();
    for path in [
        "skills/lower/skill.md",
        "skills/text/SKILL.md.txt",
        "skills/other/other.md",
        "skills/loose.md",
        "skills/packed.zip",
        "skills/group/deep/SKILL.md",
        "skills/synced/SKILL.md",
        "skill/singular/SKILL.md",
        "skills/fine/SKILL.md",
        "skills/fine/guide.md",
        "../.agents/skills/fine/SKILL.md",
    ] {
        machine.write(&format!("project/.claude/{path}"), skill_text("name", "", ""));
    }
    machine.write("project/.claude/skills/README.md", "# Our skills\n");
    assert_eq!(
        statuses(&machine, HOST),
        [
            "deep project not-listed wrong-folder",
            "fine project listed",
            "loose project not-listed wrong-file-name",
            "lower project not-listed wrong-file-name",
            "other project not-listed wrong-file-name",
            "packed project not-listed wrong-file-name",
            "singular project not-listed wrong-folder",
            "synced project not-listed wrong-folder",
            "text project not-listed wrong-file-name",
        ]
    );
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn a_file_loads_once_whatever_links_to_it() {
    let machine = machine();
    machine.skill("home/.claude/skills/notes", "", "").symlink("home/.claude/skills/notes/loop", "..");
    machine.symlink("project/.claude/skills/notes", "../../../home/.claude/skills/notes");
    machine.symlink("project/.claude/skills/gone", "nowhere");
    write_json(&machine, "home/.claude/skills/kit/.claude-plugin/plugin.json", json!({ "name": "kit" }));
    machine.skill("home/.claude/skills/kit/skills/own", "", "");
    machine.symlink("home/.claude/skills/kit/skills/linked", "../../notes");
    assert_eq!(
        statuses(&machine, HOST),
        [
            "gone project not-listed unreadable",
            "kit:linked plugin not-listed shadowed",
            "kit:own plugin listed",
            "notes personal listed",
        ]
    );
}

#[test]
fn settings_apply_in_order_of_precedence() {
    let machine = machine();
    for name in ["a", "b", "c", "d", "e"] {
        machine.skill(&format!("home/.claude/skills/{name}"), "", "");
    }
    for (file, overrides) in [
        ("home/.claude/settings.json", json!({ "a": "user-invocable-only", "b": "off", "c": "off", "d": "on" })),
        ("project/.claude/settings.json", json!({ "b": "on", "c": "on" })),
        ("project/.claude/settings.local.json", json!({ "c": "name-only", "d": "on" })),
        ("system/claude-code/managed-settings.json", json!({ "d": "off" })),
    ] {
        write_json(&machine, file, json!({ "skillOverrides": overrides, "permissions": { "deny": ["Skill(e)"] } }));
    }
    assert_eq!(
        statuses(&machine, HOST),
        [
            "a personal not-listed manual-only",
            "b personal listed",
            "c personal name-only disabled",
            "d personal not-listed disabled",
            "e personal listed denied",
        ]
    );
    write_json(&machine, "project/.claude/settings.json", json!({ "permissions": { "deny": ["Skill"] } }));
    assert!(statuses(&machine, HOST).iter().all(|row| row.ends_with("not-listed denied")));
}

#[test]
fn a_name_only_skill_loses_its_second_name_too() {
    let machine = machine();
    machine.write("home/.claude/skills/short/SKILL.md", skill_text("another-name", "", ""));
    write_json(&machine, "home/.claude/settings.json", json!({ "skillOverrides": { "short": "name-only" } }));
    assert_eq!(run(&mut json_command(&machine, HOST)).json()["skills"][0]["size"], "- short\n".len());
}

fn described_count(machine: &Project, settings: Value, variables: &[(&str, &str)]) -> usize {
    write_json(machine, "home/.claude/settings.json", settings);
    let report = run(json_command(machine, HOST).envs(variables.iter().copied())).json();
    rows(&report).iter().filter(|row| row.ends_with(" listed")).count()
}

#[test]
fn the_budget_follows_the_model_and_the_settings() {
    const BUDGET: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
    let machine = machine();
    (0..100).for_each(|index| describe(&machine, &format!("home/.claude/skills/s{index:03}"), &"x".repeat(500)));
    describe(&machine, "home/.claude/skills/zz", "y");
    for (settings, expected) in [
        (json!({}), 46),
        (json!({ "model": "claude-sonnet-4-5" }), 2),
        (json!({ "model": "claude-sonnet-4-5[1m]" }), 66),
        (json!({ "skillListingBudgetFraction": 0.005 }), 16),
        (json!({ "skillListingMaxDescChars": 100 }), 101),
        (json!({ "disableBundledSkills": true }), 58),
    ] {
        assert_eq!(described_count(&machine, settings.clone(), &[]), expected, "{settings}");
    }
    assert_eq!(described_count(&machine, json!({ "env": { BUDGET: "12000" } }), &[(BUDGET, "20000")]), 10);
    assert_eq!(described_count(&machine, json!({ "model": "opus" }), &[("ANTHROPIC_MODEL", "claude-sonnet-4-5")]), 2);
    assert_eq!(described_count(&machine, json!({}), &[("CLAUDE_CODE_DISABLE_1M_CONTEXT", "1")]), 0);
}

#[test]
fn damaged_settings_are_named_and_ignored_and_no_value_is_printed() {
    let machine = machine();
    machine.skill("home/.claude/skills/notes", "", "");
    let start = r#"{"env": {"KEY": "private"}, "skillOverrides": {"notes": "off"}"#;
    for (end, cause) in [
        (",\n}", "trailing comma at line 2"),
        (r#", "skillListingBudgetFraction": "private"}"#, "`skillListingBudgetFraction` must be a number"),
        (r#", "enabledPlugins": {"a@b": "private"}}"#, "`a@b` in `enabledPlugins` must be true or false"),
    ] {
        machine.write("home/.claude/settings.json", format!("{start}{end}"));
        let run = doctor(&machine, &["--format", "json"]);
        assert_eq!((run.code, rows(&run.json())), (2, vec!["notes personal listed".to_owned()]));
        assert!(
            run.stderr.contains("~/.claude/settings.json is damaged") && run.stderr.contains(cause),
            "{}",
            run.stderr
        );
        assert!(!(run.stdout + &run.stderr).contains("private"));
    }
    machine.write("home/.claude/settings.json", format!("\u{feff}{start}\r\n}}"));
    assert_eq!(statuses(&machine, HOST), ["notes personal not-listed disabled"]);
}

#[test]
fn an_invalid_managed_value_does_not_lift_the_administrators_limits() {
    let machine = machine();
    machine.skill("system/claude-code/.claude/skills/managed", "", "").skill("home/.claude/skills/own", "", "");
    let settings = json!({ "strictPluginOnlyCustomization": ["skills"], "skillListingBudgetFraction": "x" });
    write_json(&machine, "system/claude-code/managed-settings.json", settings);
    let run = doctor(&machine, &["--format", "json"]);
    assert_eq!(rows(&run.json()), ["managed managed listed", "own personal not-listed disabled"]);
    assert!(run.code == 2 && run.stderr.contains("ignores a setting"), "{}", run.stderr);
}

#[test]
fn a_second_name_is_listed_only_if_it_is_free() {
    let machine = machine();
    machine.skill("home/.claude/skills/manual", MANUAL, "");
    write_json(&machine, "home/.claude/skills/kit/.claude-plugin/plugin.json", json!({ "name": "kit" }));
    machine.write("home/.claude/skills/kit/skills/undescribed/SKILL.md", "Not listed, but loaded.");
    for (file, name, listed, label) in [
        ("skills/kit/skills/g/SKILL.md", "undescribed", "kit:g", "kit:g"),
        ("skills/a/SKILL.md", "same", "a", "a (same)"),
        ("skills/b/SKILL.md", "same", "b", "b"),
        ("skills/c/SKILL.md", "manual", "c", "c"),
        ("skills/d/SKILL.md", "simplify", "d", "d"),
        ("commands/e.md", "other", "e", "e"),
        ("skills/kit/commands/git/f.md", "other", "kit:git:f", "kit:git:f (kit:git:other)"),
    ] {
        let run = doctor(machine.write(&format!("home/.claude/{file}"), skill_text(name, "", "")), &[listed]);
        assert!(run.stdout.contains(&format!("sees: - {label}: Writes")), "{}", run.stdout);
    }
}
