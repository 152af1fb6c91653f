//! Codex's folders, config, plugins and budget.

use serde_json::json;

use super::{describe, doctor, json_command, machine, rows, run, statuses, write_json};

const HOST: &str = "codex";
const CONFIG: &str = "home/.codex/config.toml";
const DESCRIBED: &str = "[features]\nomit_skill_descriptions = false\n";

#[test]
fn skills_with_one_name_are_all_listed_and_by_default_without_descriptions() {
    let machine = machine();
    for folder in ["home/.agents", "home/config", "project/.agents", "project/.codex"] {
        machine.skill(&format!("{folder}/skills/group/notes"), "", "");
    }
    machine.skill("home/.codex/skills/old", "", "").write("project/.agents/skills/bare/SKILL.md", "No frontmatter.");
    let report = run(json_command(&machine, HOST).env("CODEX_HOME", machine.path("home/config"))).json();
    assert_eq!(
        rows(&report),
        [
            "bare project not-listed frontmatter",
            "notes personal name-only",
            "notes personal name-only",
            "notes project name-only",
            "notes project name-only",
            "old personal not-listed wrong-folder",
        ]
    );
    let run = doctor(&machine, &["notes", "--target", HOST]);
    assert!(run.code == 0 && run.stdout.contains("omit_skill_descriptions"), "{}", run.stdout);
}

#[test]
fn the_last_matching_entry_of_the_users_config_decides() {
    let machine = machine();
    for name in ["again", "by-name", "by-path", "in-project", "manual"] {
        machine.skill(&format!("project/.agents/skills/{name}"), "", "");
    }
    machine.write("project/.agents/skills/manual/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n");
    let entry =
        |key: &str, value: &str, is_on: bool| format!("[[skills.config]]\n{key} = '{value}'\nenabled = {is_on}\n");
    let path = |name: &str| machine.path(&format!("project/.agents/skills/{name}/SKILL.md")).display().to_string();
    let project = dunce::canonicalize(machine.path("project")).unwrap();
    let config = [
        format!("[projects.'{}']\ntrust_level = 'trusted'\n", project.display()),
        entry("name", "again", false),
        entry("path", &path("again"), true),
        entry("name", "by-name", false),
        entry("path", &path("by-path"), false),
    ];
    machine.write(CONFIG, config.concat());
    machine.write("project/.codex/config.toml", format!("{DESCRIBED}{}", entry("name", "in-project", false)));
    assert_eq!(
        statuses(&machine, HOST),
        [
            "again project listed",
            "by-name project not-listed disabled",
            "by-path project not-listed disabled",
            "in-project project listed",
            "manual project not-listed manual-only",
        ]
    );
}

#[test]
fn a_plugin_loads_from_its_highest_version_and_only_the_folders_that_it_lists() {
    let machine = machine();
    for (root, skill) in [("on/1.9.0", "stale"), ("on/1.10.0", "current"), ("off/1.0.0", "hidden")] {
        let folder = format!("home/.codex/plugins/cache/m/{root}");
        machine.skill(&format!("{folder}/more/{skill}"), "", "");
        let manifest = json!({ "name": root.split('/').next(), "skills": "./more" });
        write_json(&machine, &format!("{folder}/.claude-plugin/plugin.json"), manifest);
    }
    machine.skill("home/.codex/plugins/cache/m/on/1.10.0/skills/unlisted", "", "");
    machine.write(CONFIG, format!("{DESCRIBED}[plugins.'on@m']\n[plugins.'off@m']\nenabled = false\n"));
    assert_eq!(
        statuses(&machine, HOST),
        [
            "off:hidden plugin not-listed plugin-disabled",
            "on:current plugin listed",
            "on:unlisted plugin not-listed wrong-folder",
        ]
    );
}

#[test]
fn over_the_budget_descriptions_are_shortened_and_then_skills_are_left_out() {
    let machine = machine();
    (0..60).for_each(|index| describe(&machine, &format!("project/.agents/skills/s{index:03}"), &"x".repeat(500)));
    // With one folder, the table of folders is short enough to cost nothing, wherever the test runs.
    let no_bundled = "[skills.bundled]\nenabled = false\n";
    let report = run(&mut json_command(machine.write(CONFIG, format!("{DESCRIBED}{no_bundled}")), HOST)).json();
    assert_eq!(rows(&report)[0], "s000 project listed over-budget");
    assert_eq!(report["skills"][0]["description"], "x".repeat(330));

    let rows = statuses(machine.write(CONFIG, format!("[skills]\nmax_context_tokens = 300\n{no_bundled}")), HOST);
    assert_eq!(rows[32..34], ["s032 project name-only", "s033 project not-listed over-budget"]);
}

#[test]
fn long_folder_paths_take_from_the_budget() {
    let machine = machine();
    let bundled = |length: usize| {
        let home = machine.path(&format!("home/{}", "c".repeat(length)));
        run(json_command(&machine, HOST).env("CODEX_HOME", home)).json()["listing"]["bundled"].as_u64().unwrap()
    };
    assert_eq!(bundled(180) - bundled(140), 40);
}

#[test]
fn a_damaged_config_is_named_and_not_quoted() {
    let machine = machine();
    for (text, cause) in [
        ("a = 1\ntoken = \"private", "not valid TOML at line 2"),
        ("[skills]\nmax_context_tokens = 'private'", "`skills.max_context_tokens` must be a whole number"),
    ] {
        let run = doctor(machine.write(CONFIG, text), &["--target", HOST]);
        assert!(run.stderr.contains("~/.codex/config.toml is damaged") && run.stderr.contains(cause), "{}", run.stderr);
        assert!(run.code == 2 && !(run.stdout + &run.stderr).contains("private"));
    }
}
