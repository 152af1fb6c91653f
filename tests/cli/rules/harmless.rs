//! What `lint` leaves alone because it does no harm where the skill ships.

use crate::support::{Project, skill_text};

const NONE: [&str; 0] = [];

fn with_fields(fields: &str, flags: &[&str]) -> Vec<String> {
    Project::new().skill("report", fields, "Write.").findings(flags)
}

#[test]
fn harmless_keys_are_silent_until_a_target_minds() {
    for fields in ["version: 1.0.0\nauthor: A\ntags: [a, b]\n", "platforms: [linux]\n", "user_invocable: true\n"] {
        assert_eq!(with_fields(fields, &[]), NONE, "{fields}");
        assert_eq!(with_fields(fields, &["--target", "claude-code,codex"]), NONE, "{fields}");
        assert!(with_fields(fields, &["--target", "spec"])[0].starts_with("warning"), "{fields}");
        assert!(with_fields(fields, &["--target", "claude-ai"])[0].starts_with("error"), "{fields}");
    }
    assert_eq!(with_fields("user_invocable: false\n", &[]), ["warning misspelled-key report/SKILL.md:4"]);
}

#[test]
fn only_a_chosen_spec_makes_an_error_of_what_no_host_refuses() {
    let brackets = "allowed-tools: [Read, Grep]\n";
    assert_eq!(with_fields(brackets, &[]), ["warning unsupported-yaml report/SKILL.md:4"]);
    assert_eq!(with_fields(brackets, &["--target", "spec"]), ["error unsupported-yaml report/SKILL.md:4"]);
    assert_eq!(with_fields("license: a: b\n", &[]), ["error invalid-yaml report/SKILL.md:4"]);
}

#[test]
fn metadata_that_a_host_reads_may_use_brackets() {
    for fields in ["metadata:\n  hermes:\n    tags: [a]\n", "metadata: {\"clawdbot\": {\"os\": [\"linux\"]}}\n"] {
        assert_eq!(with_fields(fields, &[]), NONE, "{fields}");
        assert_eq!(with_fields(fields, &["--target", "spec"]).len(), 1, "{fields}");
    }
}

#[test]
fn the_folder_of_a_clone_or_of_an_inner_skill_need_not_have_the_name() {
    let project = Project::new();
    project.write("clone/.git/HEAD", "").write("clone/SKILL.md", skill_text("report", "", "[a](weekly/SKILL.md)"));
    project.write("clone/weekly/SKILL.md", skill_text("report-weekly", "", "Write."));
    let mismatches = |flags: &[&str]| project.findings(&[&["--select", "name-folder-mismatch"], flags].concat()).len();
    assert_eq!([mismatches(&[]), mismatches(&["--target", "spec"])], [0, 2]);
}

#[test]
fn what_nothing_ships_is_counted_and_checked_only_when_named() {
    for (folder, reason, noun) in [
        ("skills/.archive/old", "retired", "1 retired skill"),
        ("skills/deprecated/old", "retired", "1 retired skill"),
        (".claude/skills/_archived/old", "retired", "1 retired skill"),
        ("templates/basic", "template", "1 template"),
        ("skills/_template", "template", "1 template"),
        ("skills/report/assets/sample", "template", "1 template"),
        ("tests/fixtures/bad", "fixture", "1 test fixture"),
        ("tests/project/.claude/skills/bad", "fixture", "1 test fixture"),
    ] {
        let project = Project::new();
        project.skill("skills/report", "", "Write.").skill(folder, "", "[gone](references/gone.md)");
        let report = project.run(&["lint", "--format", "json"]).json();
        assert_eq!(report["diagnostics"], serde_json::json!([]), "{folder}");
        assert_eq!(report["skipped"], serde_json::json!([{"path": folder, "reason": reason}]));
        assert!(project.run(&["lint"]).stdout.contains(&format!("Skipped {noun}. ")), "{folder}");
        assert!(project.findings(&[folder]).contains(&format!("error broken-link {folder}/SKILL.md:5")), "{folder}");
    }
}

#[test]
fn a_skill_that_something_ships_is_checked_whatever_its_folder_is_called() {
    for folder in [
        "skills/test/unit",
        "skills/template",
        ".claude/skills/archive",
        ".agents/skills/deprecated/old",
        "templates/app/.claude/skills/build",
        "legacy/kit/skills/old",
    ] {
        let project = Project::new();
        project.write(
            ".claude-plugin/marketplace.json",
            r#"{"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "kit", "source": "./legacy/kit"}]}"#,
        );
        project.skill("legacy/kit/skills/report", "", "Write.").skill(folder, "", "[gone](references/gone.md)");
        let expected = [format!("error broken-link {folder}/SKILL.md:5")];
        assert_eq!(project.findings(&["--select", "broken-link"]), expected);
    }
}

#[test]
fn a_link_to_a_sibling_skill_holds_unless_the_skill_ships_alone() {
    for set in ["skills/", ""] {
        let project = Project::new();
        project.skill(&format!("{set}report"), "", "[a](../charts/SKILL.md)").skill(
            &format!("{set}charts"),
            "",
            "Draw.",
        );
        let links = |flags: &[&str]| project.findings(&[&["--select", "link-outside-skill"], flags].concat()).len();
        assert_eq!([links(&[]), links(&["--target", "claude-ai"]), links(&["--target", "npx-skills"])], [0, 1, 1]);
    }
}

#[test]
fn a_body_is_counted_with_its_hosts_tokenizer() {
    let project = Project::new();
    project.skill(".codex/skills/report", "", &"Water the seedlings, and check the drainage afterwards. ".repeat(400));
    assert_eq!(project.findings(&[]), NONE);
    assert_eq!(project.run(&["tokens", "--format", "json"]).json()["tokenizer"], "o200k");
    for flags in [["--target", "codex,claude-code"], ["--tokenizer", "claude-4.7"]] {
        assert_eq!(project.findings(&flags), ["warning body-too-many-tokens .codex/skills/report/SKILL.md:5"]);
    }
}

#[test]
fn descriptions_that_each_name_their_own_subject_differ() {
    let project = Project::new();
    for kind in ["misting", "pulsed"] {
        let description = format!(
            "Chooses, installs and adjusts {kind} emitters in beds, orchards or greenhouses. Use when fitting emitters. \
             Not for pulsed misting."
        );
        project.write(
            &format!("skills/{kind}/SKILL.md"),
            format!("---\nname: {kind}\ndescription: {description}\n---\nGo.\n"),
        );
    }
    assert_eq!(project.findings(&[]), NONE);
}

#[test]
fn a_category_that_the_plugin_leaves_out_is_checked_for_an_installer() {
    let project = Project::new();
    project.write(".claude-plugin/plugin.json", r#"{"name": "kit", "skills": ["./skills/public"]}"#);
    project.skill("skills/public/report", "", "Write.");
    project.write("skills/own/checks/SKILL.md", skill_text("Checks 検証", "", "[gone](references/gone.md)"));
    assert_eq!(project.findings(&[]), ["error broken-link skills/own/checks/SKILL.md:5"]);
    assert_eq!(project.findings(&["--target", "spec", "--select", "invalid-name"]).len(), 1);
}
