//! The listings of Claude Code and Codex. Each expected line was seen in the real host's request.

use serde_json::{Value, json};

use crate::support::{DESCRIPTION, Project};

/// The line of the one skill in `folder`, whose frontmatter is `fields`.
fn entry(folder: &str, fields: &str) -> Value {
    let project = Project::new();
    project.write("plug/.claude-plugin/plugin.json", r#"{"name": "plug"}"#);
    project.write(&format!("{folder}/SKILL.md"), format!("---\n{fields}\n---\n# Body\n"));
    project.run(&["show", folder, "--format", "json"]).json()["skills"][0]["entry"].clone()
}

#[test]
fn claude_code_names_a_skill_by_its_folder_and_escapes_its_text() {
    for (fields, expected) in [
        ("name: b\ndescription: <p>", json!("- a (b): &lt;p&gt;")),
        ("name: Two words\ndescription: p", json!("- a: p")),
        ("name: help\ndescription: p", json!("- a: p")),
        ("description: \"p\\n\\nq\\u200br\"\nwhen_to_use: [s, t]", json!("- a: p q r - s,t")),
        ("description: 1.50", json!("- a: 1.5")),
        ("description: [p]", json!("- a: Body")),
        ("description: p\npaths: \"**\"", json!("- a: p")),
        ("description: p\npaths: src/*.rs", Value::Null),
    ] {
        assert_eq!(entry(".claude/skills/a", fields), expected, "{fields}");
    }
    let long = entry(".claude/skills/a", &format!("description: {}", "<".repeat(500)));
    assert_eq!(long, format!("- a: {}&lt…", "&lt;".repeat(383)));
}

#[test]
fn a_plugin_skill_has_a_prefix_and_needs_a_description() {
    assert_eq!(entry("plug/skills/a.b", "name: c\ndescription: «p»\npaths: a.rs"), "- plug:a-b (plug:c): “p”");
    assert_eq!(entry("plug/skills/a", "when_to_use: w"), "- plug:a: Body - w");
    assert_eq!(entry("plug/skills/a", "name: a"), Value::Null);

    let project = Project::new();
    project.write(".claude-plugin/plugin.json", r#"{"name": "plug"}"#);
    project.write("skills/report/SKILL.md", "---\nname: report\n---\nDo it.\n");
    assert_eq!(project.findings(&[]), ["error missing-description skills/report/SKILL.md:1"]);
}

#[test]
fn lost_fields_are_an_error_that_says_what_is_lost() {
    const NOT_MANUAL: &str = "so the model can start the skill";
    for (fields, expected) in [
        ("argument-hint: \"week\" team\ndisable-model-invocation: true\n", NOT_MANUAL),
        // The repair of the first line also quotes the second, with its comment.
        ("argument-hint: a: b\ndisable-model-invocation: true # always\n", NOT_MANUAL),
        ("# ---\ndisable-model-invocation: true\n", NOT_MANUAL),
        ("argument-hint: a --- b\nallowed-tools: Read\n", "lose the fields below"),
        ("argument-hint: a: b\nwhen_to_use: >\n  After a merge\n", "with no fields"),
    ] {
        let run = Project::new().skill(".claude/skills/report", fields, "Do it.\n").run(&["lint"]);
        assert!(run.code == 1 && run.stdout.contains(expected), "{fields}{}", run.stdout);
    }
}

#[test]
fn over_the_budget_each_description_that_still_fits_is_kept() {
    let project = Project::new();
    for (folder, description) in [("a", "x".repeat(50)), ("B", "会".repeat(10)), ("c", "x".repeat(19))] {
        project.write(&format!(".claude/skills/{folder}/SKILL.md"), format!("---\ndescription: {description}\n---\n"));
    }
    // Bundled skills and the three names take 6,326 characters. A window of 160,000 tokens leaves 74 more.
    let lines = |window: &str| {
        let report = project.run(&["show", "--format", "json", "--context-window", window]).json();
        let skills = report["skills"].as_array().unwrap().iter();
        let mut lines: Vec<String> = skills.map(|skill| skill["entry"].as_str().unwrap().to_lowercase()).collect();
        lines.sort();
        lines.iter().map(|line| line.contains(':')).collect::<Vec<_>>()
    };
    assert_eq!(lines("160000"), [true, true, false]);
    assert_eq!(lines("159975"), [true, false, true]);
    let lint = project.run(&["lint", "--select", "listing-overflow", "--context-window", "159975"]).stdout;
    assert!(lint.contains("too little for `B`;"), "{lint}");
}

#[test]
fn codex_ignores_all_of_openai_yaml_after_any_error() {
    const MANUAL: &str = "policy: {allow_implicit_invocation: false}\n";
    let listed = json!(format!("- report: {DESCRIPTION} (file: r1/report/SKILL.md)"));
    for (settings, expected) in [
        (MANUAL.to_owned(), &Value::Null),
        (format!("{MANUAL}interface: {{display_name: 5, other: [a]}}"), &Value::Null),
        (format!("{MANUAL}interface: {{display_name: [a]}}"), &listed),
        (format!("{MANUAL}interface:\n  default_prompt: a: b"), &listed),
        ("allow_implicit_invocation: false".to_owned(), &listed),
        ("policy: {products: [chatgpt]}".to_owned(), &Value::Null),
    ] {
        let project = Project::new();
        project.skill("report", "", "Do it.\n").write("report/agents/openai.yaml", &settings);
        let report = project.run(&["show", "--target", "codex", "--format", "json"]).json();
        assert_eq!(&report["skills"][0]["entry"], expected, "{settings}");
    }
}
