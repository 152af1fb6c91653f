//! Plugins and marketplaces. The expected results are those of Claude Code 2.1.358 and Codex 0.177.3.

use serde_json::{Value, json};

use crate::support::{Project, each};

const PLUGIN: &str = ".claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const NONE: [&str; 0] = [];

fn with_skills(folders: &[&str]) -> Project {
    let project = Project::new();
    for folder in folders {
        let name = folder.rsplit('/').next().unwrap();
        let text = format!("---\nname: {name}\ndescription: Use when the user says {name}.\n---\nDo it.\n");
        project.write(&format!("{folder}/SKILL.md"), text);
    }
    project
}

/// `base` with the fields of `changes`.
fn changed(mut base: Value, changes: &Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

fn marketplace(entries: &Value) -> String {
    json!({"name": "shop", "owner": {"name": "Team"}, "plugins": entries}).to_string()
}

fn outcome(project: &Project, skill: &str, host: &str) -> String {
    let report = project.run(&["hosts", skill, "--format", "json"]).json();
    report["skills"][0]["hosts"][host]["outcome"].as_str().unwrap().to_owned()
}

fn help(project: &Project) -> String {
    project.run(&["lint", "--format", "json"]).json()["diagnostics"][0]["help"].as_str().unwrap().to_owned()
}

fn assert_verdicts(project: &Project, skill: &str, manifest: &str, severity: &str, expected: &str) {
    let findings = if severity.is_empty() { vec![] } else { vec![format!("{severity} invalid-manifest {manifest}:1")] };
    let text = project.read(manifest);
    assert_eq!(project.findings(&[]), findings, "{text}");
    assert_eq!(outcome(project, skill, "claude-code"), expected, "{text}");
}

#[test]
fn lint_and_hosts_agree_on_a_plugin_manifest() {
    for (changes, severity, expected) in [
        (json!({"skills": "./skills"}), "", "loads"),
        (json!({"name": "my kit"}), "error", "rejected"),
        (json!({"name": null}), "error", "rejected"),
        (json!({"version": 1}), "error", "rejected"),
        (json!({"skills": ["skills"]}), "error", "rejected"),
        (json!({"agents": "./agents/"}), "error", "rejected"),
        (json!({"hooks": "hooks.json"}), "error", "rejected"),
        (json!({"skills": ["./gone"]}), "error", "loads"),
        (json!({"skills": ["./skills/report/SKILL.md"]}), "error", "loads"),
        (json!({"author": "Team"}), "warning", "loads"),
        (json!({"commands": "./gone"}), "warning", "loads"),
        (json!({"commands": "./../commands"}), "warning", "loads"),
        (json!({"commands": "./skills/report/SKILL.md"}), "", "loads"),
        (json!({"agents": ["./gone.md"]}), "warning", "loads"),
        (json!({"hooks": "./gone.json"}), "warning", "loads"),
        (json!({"mcpServers": "./gone.json"}), "warning", "loads"),
        (json!({"mcpServers": ["./built.mcpb", "https://example.com/server"]}), "", "loads"),
    ] {
        let project = with_skills(&["skills/report"]);
        project.write(PLUGIN, changed(json!({"name": "kit"}), &changes).to_string());
        assert_verdicts(&project, "skills/report", PLUGIN, severity, expected);
    }
}

#[test]
fn lint_and_hosts_agree_on_a_marketplace_entry() {
    for (changes, severity, expected) in [
        (json!({"strict": false}), "", "loads"),
        (json!({"skills": ["./skills"]}), "", "loads"),
        (json!({"strict": false, "skills": []}), "error", "rejected"),
        (json!({"source": "plugins/kit"}), "error", "rejected"),
        (json!({"source": "./plugins/../plugins/kit"}), "error", "rejected"),
        (json!({"author": "Team"}), "error", "rejected"),
        (json!({"commands": "./gone"}), "warning", "loads"),
        (json!({"hooks": "./more.json"}), "error", "loads"),
        (json!({"hooks": "./hooks/hooks.json"}), "warning", "loads"),
    ] {
        let project = with_skills(&["plugins/kit/skills/report"]);
        let entry = changed(json!({"name": "kit", "source": "./plugins/kit"}), &changes);
        project.write(&format!("plugins/kit/{PLUGIN}"), r#"{"name": "kit", "skills": ["./skills/report"]}"#);
        project.write(MARKETPLACE, marketplace(&json!([entry])));
        assert_verdicts(&project, "plugins/kit/skills/report", MARKETPLACE, severity, expected);
    }
}

#[test]
fn only_a_bare_source_is_under_the_plugin_root() {
    for (source, severity, expected) in [("kit", "", "loads"), ("./kit", "error", "rejected")] {
        let project = with_skills(&["plugins/kit/skills/report"]);
        let rest = json!({"metadata": {"pluginRoot": "./plugins"}, "plugins": [{"name": "kit", "source": source}]});
        project.write(MARKETPLACE, changed(json!({"name": "shop", "owner": {"name": "Team"}}), &rest).to_string());
        assert_verdicts(&project, "plugins/kit/skills/report", MARKETPLACE, severity, expected);
    }
}

#[test]
fn a_marketplace_needs_an_owner() {
    let project = with_skills(&["skills/report"]);
    project.write(MARKETPLACE, r#"{"name": "shop", "plugins": [{"name": "kit", "source": "./"}]}"#);
    assert_verdicts(&project, "skills/report", MARKETPLACE, "error", "rejected");
}

#[test]
fn a_skill_that_is_listed_only_by_its_file_is_rejected() {
    let project = with_skills(&["more/report"]);
    project.write(PLUGIN, r#"{"name": "kit", "skills": ["./more/report/SKILL.md"]}"#);
    assert_verdicts(&project, "more/report", PLUGIN, "error", "rejected");
    assert_eq!(help(&project), "write `./more/report`");
}

#[test]
fn an_entry_at_the_marketplace_root_loads_only_what_it_lists() {
    let project = with_skills(&["skills/report", "skills/chart", "skills/money/budget"]);
    project.write(MARKETPLACE, marketplace(&json!([{"name": "kit", "source": "./", "skills": ["./skills/report"]}])));
    project.write("template/SKILL.md", "---\nname: my-skill\ndescription: Fill this in.\n---\n");
    let unlisted = ["skills/chart", "skills/money/budget"];
    assert_eq!(project.findings(&[]), unlisted.map(|skill| format!("warning undiscoverable-skill {skill}/SKILL.md")));
    assert_eq!(unlisted.map(|skill| outcome(&project, skill, "claude-code")), ["rejected"; 2]);
    assert_eq!(outcome(&project, "skills/report", "claude-code"), "loads");
    assert!(!project.findings(&["template"]).is_empty());
}

#[test]
fn a_whole_category_may_be_left_out_beside_listed_ones() {
    let project = with_skills(&["skills/money/budget", "skills/money/tax", "skills/drafts/memo"]);
    project.write(PLUGIN, r#"{"name": "kit", "skills": ["./skills/money/budget"]}"#);
    assert_eq!(project.findings(&[]), ["warning undiscoverable-skill skills/money/tax/SKILL.md"]);
    assert_eq!(outcome(&project, "skills/drafts/memo", "claude-code"), "rejected");
}

#[test]
fn a_skill_file_inside_a_skill_is_a_reference_file() {
    let project = with_skills(&["skills/report", "skills/chart"]);
    project.write(PLUGIN, r#"{"name": "kit"}"#);
    project.write("skills/report/weekly/SKILL.md", "First draw a [chart](../../chart/SKILL.md).\n");
    assert_eq!(project.findings(&[]), NONE);
    assert_eq!(outcome(&project, "skills/report/weekly", "claude-code"), "altered");
}

#[test]
fn calls_that_claude_code_resolves_are_not_reported() {
    let project = with_skills(&["skills/chart-maker"]);
    project.write(PLUGIN, r#"{"name": "kit"}"#).write("commands/git/push.md", "Push.\n");
    project.write("agents/file.md", "---\nname: checker\n---\n").write("agents/plan.md", "Plan.\n");
    for call in [
        r#"Skill(skill: "kit:chart-maker")"#,
        r#"Skill("chart-maker")"#,
        r#"Skill("kit:git:push")"#,
        r#"Skill("other:gone")"#,
        r#"Skill("kit:{name}")"#,
        r#"subagent_type="kit:Checker""#,
        "subagent_type: Plan",
    ] {
        assert_eq!(project.skill("skills/report", "", call).findings(&[]), NONE, "{call}");
    }
    project.write("skills/deploy/SKILL.md", "---\ndescription: Deploys.\ndisable-model-invocation: true\n---\nGo.\n");
    for (call, expected) in [
        (r#"Skill(skill: "kit:chart-builder")"#, "did you mean `kit:chart-maker`?"),
        (r#"Skill("kit:deploy")"#, "remove that key, or ask the user to run the skill"),
        ("subagent_type: checker", "write `kit:checker`"),
        ("subagent_type: kit:file", "add the agent to the plugin, or remove the call"),
    ] {
        assert_eq!(help(project.skill("skills/report", "", call)), expected);
    }
}

#[test]
fn a_command_that_the_manifest_leaves_out_shadows_nothing() {
    let project = with_skills(&["skills/report"]);
    project.write("commands/report.md", "Go.\n").write("commands/other.md", "Go.\n");
    project.write(PLUGIN, r#"{"name": "kit", "commands": ["./commands/other.md"]}"#);
    assert_eq!(project.findings(&[]), NONE);
}

#[test]
fn a_codex_plugin_implies_codex_for_the_skills_that_it_loads() {
    let project = with_skills(&["more/money/budget", "skills/report"]);
    project.write(".codex-plugin/plugin.json", r#"{"name": "kit", "skills": "./more/"}"#);
    let report = project.run(&["lint", "--format", "json"]).json();
    assert_eq!([0, 1].map(|at| report["skills"][at]["targets"].clone()), [json!(["codex"]), json!(["spec"])]);
}

#[test]
fn an_agent_plugin_loads_only_the_skills_directly_in_its_skills_folder() {
    let project = with_skills(&["skills/money/budget", "skills/report"]);
    assert_eq!(project.write("plugin.json", r#"{"name": "kit"}"#).findings(&[]), NONE);
    let schema = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json";
    project.write("plugin.json", json!({"$schema": schema, "name": "kit"}).to_string());
    assert_eq!(project.findings(&[]), ["error undiscoverable-skill skills/money/budget/SKILL.md"]);
}

#[test]
fn a_source_object_needs_a_type_and_its_fields() {
    for (source, severity) in [
        (json!({"source": "github", "repo": "team/kit"}), ""),
        (json!({"source": "git-subdir", "url": "team/kit", "path": "kit"}), ""),
        (json!({"source": "git-subdir", "url": "team/kit"}), "error"),
        (json!({"type": "github", "repo": "team/kit"}), "error"),
        (json!({"source": "GitHub", "repo": "team/kit"}), "error"),
        (json!({"source": "local", "path": "./kit"}), "error"),
        (json!({"source": "oci"}), "warning"),
    ] {
        let project = with_skills(&["skills/report"]);
        let entries = json!([{"name": "kit", "source": "./"}, {"name": "other", "source": source}]);
        project.write(MARKETPLACE, marketplace(&entries));
        assert_verdicts(&project, "skills/report", MARKETPLACE, severity, "loads");
    }
}

#[test]
fn only_a_higher_version_in_an_entry_is_reported() {
    for (version, severity) in [("1.10.0", "warning"), ("1.9.0", ""), ("1.8.0", ""), ("latest", "")] {
        let project = with_skills(&["skills/report"]);
        project.write(PLUGIN, r#"{"name": "kit", "version": "1.9"}"#);
        project.write(MARKETPLACE, marketplace(&json!([{"name": "kit", "source": "./", "version": version}])));
        assert_verdicts(&project, "skills/report", MARKETPLACE, severity, "loads");
    }
}

#[test]
fn a_marketplace_of_claude_plugins_belongs_in_the_manifest_folder() {
    let project = with_skills(&["kit/skills/report"]);
    let text = marketplace(&json!([{"name": "kit", "source": "./kit"}]));
    assert_eq!(project.write("marketplace.json", &text).findings(&[]), NONE);
    project.write(&format!("kit/{PLUGIN}"), r#"{"name": "kit"}"#);
    assert_eq!(project.findings(&[]), ["warning invalid-manifest marketplace.json:1"]);
    assert_eq!(project.write(MARKETPLACE, &text).findings(&[]), NONE);
}

#[test]
fn skills_in_the_manifest_folder_load_only_if_they_are_listed() {
    let project = with_skills(&[".claude-plugin/skills/report"]);
    project.write(PLUGIN, r#"{"name": "kit"}"#);
    assert_eq!(project.findings(&[]), ["error undiscoverable-skill .claude-plugin/skills/report/SKILL.md"]);
    assert_eq!(project.write(PLUGIN, r#"{"name": "kit", "skills": "./.claude-plugin/skills"}"#).findings(&[]), NONE);
}

#[test]
fn direct_subfolders_are_reported_if_the_plugin_has_no_other_skills() {
    let project = with_skills(&["report"]);
    project.write(PLUGIN, r#"{"name": "kit"}"#);
    assert_eq!(project.findings(&[]), ["warning undiscoverable-skill report/SKILL.md"]);
    assert_eq!(outcome(&project, "report", "claude-code"), "rejected");
    assert_eq!(project.write(PLUGIN, r#"{"name": "kit", "skills": "./"}"#).findings(&[]), NONE);
    assert_eq!(with_skills(&["report", "skills/chart"]).write(PLUGIN, r#"{"name": "kit"}"#).findings(&[]), NONE);
}

#[test]
fn a_plugin_hook_cannot_name_its_script_by_a_relative_path() {
    for (command, is_reported) in [
        ("./hooks/check.sh", true),
        (r#"bash "hooks/check.sh" || true"#, true),
        (r#"sh "${CLAUDE_PLUGIN_ROOT}/hooks/check.sh""#, false),
        (r#"cd "${CLAUDE_PLUGIN_ROOT}" && ./hooks/check.sh"#, false),
        (r#"./hooks/check.sh || "${CLAUDE_PLUGIN_ROOT}/hooks/check.sh""#, false),
        ("./gradlew check", false),
    ] {
        let project = with_skills(&["skills/report"]);
        project.write(PLUGIN, r#"{"name": "kit", "hooks": "./hooks/hooks.json"}"#).write("hooks/check.sh", "");
        let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}});
        project.write("hooks/hooks.json", format!("\n{hooks}"));
        let expected = if is_reported { vec!["warning invalid-manifest hooks/hooks.json:2"] } else { vec![] };
        assert_eq!(project.findings(&[]), expected, "{command}");
    }
}

#[test]
fn a_skill_hook_cannot_name_its_script_by_a_relative_path() {
    let hook = "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: sh ./bin/check.sh\n";
    let is_reported = |project: &Project| project.findings(&[]).iter().any(|line| line.contains("invalid-hook"));
    for (skill, script, expected) in [
        ("skills/report", "skills/report/bin/check.sh", "skills/report/bin/check.sh"),
        ("skills/report", "bin/check.sh", "bin/check.sh"),
        (".claude/skills/report", ".claude/skills/report/bin/check.sh", "bin/check.sh"),
    ] {
        let project = Project::new();
        project.write(PLUGIN, r#"{"name": "kit"}"#).skill(skill, hook, "Do it.\n");
        assert!(!is_reported(&project));
        project.write(script, "true\n");
        assert_eq!(help(&project), format!("write `\"${{CLAUDE_PLUGIN_ROOT}}/{expected}\"`"));
        // A project's own skill runs in that project.
        assert_eq!(is_reported(project.write("bin/check.sh", "true\n")), skill == "skills/report");
    }
}

#[test]
fn a_codex_manifest_with_a_syntax_error_is_reported_and_still_implies_codex() {
    let project = with_skills(&["skills/report"]);
    let run = project.write(".codex-plugin/plugin.json", r#"{"name": "kit",}"#).run(&["lint", "--format", "json"]);
    assert_eq!(run.findings(), ["error invalid-manifest .codex-plugin/plugin.json:1"]);
    assert_eq!(run.json()["skills"][0]["targets"], json!(["codex"]));
}

/// The message and help of each finding, in a plugin with one skill and these files.
fn in_plugin(files: &[(&str, &str)]) -> Vec<String> {
    let project = with_skills(&["skills/report"]);
    project.write(PLUGIN, r#"{"name": "office"}"#).write("hooks/run.sh", "#!/bin/sh\n");
    for (path, text) in files {
        project.write(path, text);
    }
    each(&project.run(&["lint", "--format", "json"]).json()["diagnostics"], ["severity", "path", "message", "help"])
}

fn hook(event: &str, command: &str) -> String {
    json!({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}}).to_string()
}

#[cfg(unix)] // Needs file modes.
#[test]
fn each_finding_about_a_part_says_what_is_lost() {
    let (hooks, skill) = ("hooks/hooks.json", "skills/report/SKILL.md");
    use crate::support::{assert_snapshot, skill_text};

    let with_fields = |fields: &str, body: &str| skill_text("report", fields, body);
    let agent = ("agents/reviewer.md", "---\nname: reviewer\ndescription: Reviews.\n---\nReview.\n");
    let cases: [&[(&str, &str)]; 17] = [
        &[(hooks, r#"{"PreToolUse": []}"#)],
        &[(hooks, r#"{"Stop": []}"#)],
        &[(hooks, r#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "a", "timeout": "5"}]}]}}"#)],
        &[(hooks, &hook("stop", "true"))],
        &[(hooks, &hook("Stop", "sh ${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"))],
        &[(hooks, &hook("Stop", r#""${CLAUDE_PLUGIN_ROOT}/hooks/run.sh""#))],
        &[(hooks, &hook("Stop", r#"sh "${CLAUDE_PLUGIN_ROOT}/hooks/gone.sh""#))],
        &[(".mcp.json", r#"{"mcpServers": {"tasks": {"url": "https://example.com"}}}"#)],
        &[(".mcp.json", r#"{"mcpServers": {"tasks": {"command": "sh", "args": ["./hooks/run.sh"]}}}"#)],
        &[(PLUGIN, r#"{"name": "office", "userConfig": {"team": {"type": "string", "description": ""}}}"#)],
        &[("agents/a.md", "---\ndescription: \"A\" b\ntools: Read\n---\n")],
        &[("commands/a.md", "Tasks: !`gh issue list`\n")],
        &[agent, (skill, &with_fields("context: fork\nagent: reviewer\n", "Do it.\n"))],
        &[
            (".mcp.json", r#"{"mcpServers": {"tasks": {"command": "a"}}}"#),
            (skill, &with_fields("allowed-tools: mcp__tasks__find\n", "Do it.\n")),
        ],
        &[(skill, &with_fields("", "Write for ${user_config.team}.\n"))],
        &[(skill, &with_fields("", "Rules: !`cat ${CLAUDE_PLUGIN_ROOT}/hooks/run.sh`\n"))],
        &[(MARKETPLACE, r#"{"name": "agent-skills", "owner": {"name": "Docs"}, "plugins": []}"#)],
    ];
    let found = cases.map(in_plugin);
    assert!(found.iter().all(|findings| findings.len() == 1), "{found:#?}");
    assert_snapshot("plugin_parts", &found.concat().join("\n"));
}

#[test]
fn a_script_that_may_be_missing_on_purpose_is_not_reported() {
    for command in [
        r#"sh "${CLAUDE_PLUGIN_ROOT}/gone.sh" || true"#,
        r#"[ -f a ] && sh "${CLAUDE_PLUGIN_ROOT}/gone.sh""#,
        r#"node "${CLAUDE_PLUGIN_ROOT}/node_modules/a/a.js""#,
    ] {
        assert_eq!(in_plugin(&[("hooks/hooks.json", &hook("Stop", command))]), NONE, "{command}");
    }
}

#[test]
fn fixes_and_archives_keep_a_load_time_command_working() {
    let project = Project::new();
    project
        .skill(".claude/skills/tides", "", "Table: !`cat references/t.md`\n")
        .write(".claude/skills/tides/references/t.md", "Row.\n");
    project.run(&["lint", "--unsafe-fixes"]);
    let fixed = project.read(".claude/skills/tides/SKILL.md");
    assert!(fixed.contains("allowed-tools: Read(/${CLAUDE_SKILL_DIR}/**)"), "{fixed}");
    assert_eq!(project.run(&["pack", "--as", "plugin", "--strict"]).code, 0);

    project.skill(".claude/skills/tides", "", "Table: !`cat ${CLAUDE_SKILL_DIR}/references/t.md`\n");
    assert_eq!(project.findings(&[]), NONE);
    assert_eq!(project.run(&["pack", "--as", "plugin"]).code, 1);
}
