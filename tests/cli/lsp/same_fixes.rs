//! The editor offers the fixes that `--fix` and `--unsafe-fixes` would make, and no others.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::editor::Editor;
use crate::support::Project;

const SKILL: &str = "skills/forms/SKILL.md";
const UNLINKED: &str = "skills/forms/references/more.md";

/// Each has its own line, so the fixes do not depend on each other. Correcting `allowed_tools` would add a finding.
const FIELDS: &[&str] =
    &["license:MIT\n", "metdata: {a: b}\n", "allowed_tools: Bash(ls))\n", "compatibility: Needs: git\n"];
const LINES: &[&str] = &["[a](references/Tone.md)\n", "[b](references\\tone.md)\n", "a\u{200b}b\n", "[c](gone.md)\n"];

fn text(name: &str, topic: &str, fields: &str, body: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Use when the user says {topic}.\n{fields}---\nSee [it](references/tone.md).\n{body}"
    )
}

fn apply(text: &str, edits: &Value) -> String {
    let offset = |at: &Value| {
        let [line, character] = ["line", "character"].map(|key| at[key].as_u64().unwrap() as usize);
        text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + character
    };
    let mut edits: Vec<&Value> = edits.as_array().unwrap().iter().collect();
    edits.sort_by_key(|edit| offset(&edit["range"]["start"]));
    let mut text = text.to_owned();
    for edit in edits.into_iter().rev() {
        text.replace_range(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap(),
        );
    }
    text
}

/// SKILL.md after the user has taken quick fixes until none is left.
fn fixed_in_editor(project: &Project, includes_unsafe: bool) -> String {
    let mut editor = Editor::with_capabilities(project, json!({ "general": { "positionEncodings": ["utf-8"] } }));
    let mut text = project.read(SKILL);
    editor.open(SKILL, &text);
    let mut seen = BTreeSet::new();
    while seen.insert(text.clone()) {
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
        let request =
            json!({ "textDocument": { "uri": editor.uri(SKILL) }, "range": range, "context": { "diagnostics": [] } });
        let actions = editor.request("textDocument/codeAction", request)["result"].take();
        let actions = actions.as_array().unwrap();
        let safe = actions.iter().find(|action| action["isPreferred"] == true);
        let Some(action) = safe.or(actions.first().filter(|_| includes_unsafe)) else { return text };
        text = apply(&text, &action["edit"]["changes"][editor.uri(SKILL)]);
        editor.change(SKILL, json!({ "text": text }));
    }
    panic!("the fixes undo each other: {text}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn taking_every_quick_fix_gives_the_text_that_lint_writes(
        name in select(&["forms", "old-name", "old-name"][..]),
        fields in subsequence(FIELDS, 0..3),
        lines in subsequence(LINES, 0..3),
        // The other skill may hold the name that a fix gives, or call the one that it takes away.
        other_name in select(&["maps", "maps", "forms"][..]),
        other_body in select(&["", "Use the `/old-name` skill.\n"][..]),
        includes_unsafe in prop::bool::weighted(0.7),
    ) {
        let project = Project::new();
        project.write("skillcheck.toml", "targets = ['spec', 'claude-code']");
        project.write(SKILL, text(name, "forms", &fields.concat(), &lines.concat()));
        project.write("skills/forms/references/tone.md", "Be brief.\n");
        // With no fix of its own, the other skill keeps its name.
        project.write("skills/maps/SKILL.md", text(other_name, "maps", "", other_body));
        project.write("skills/maps/skillcheck.toml", "ignore = ['name-folder-mismatch']");
        let in_editor = fixed_in_editor(&project, includes_unsafe);
        project.run(&["lint", if includes_unsafe { "--unsafe-fixes" } else { "--fix" }]);
        prop_assert_eq!(in_editor, project.read(SKILL));
    }
}

#[test]
fn a_fix_that_adds_a_finding_is_not_offered() {
    let project = Project::new();
    // The folder's name would get a `vague-name` finding.
    let (file, text) = ("utils/SKILL.md", text("forms", "forms", "", ""));
    project.write(file, &text).write("skillcheck.toml", "targets = ['spec']");
    assert!(project.run(&["lint", "--diff", "--unsafe-fixes"]).stderr.contains("Left 1 finding unfixed"));
    let mut editor = Editor::start(&project);
    editor.open(file, &text);
    assert_eq!(editor.ask("codeAction", file, 1, 0), json!([]));
}

#[test]
fn a_fix_may_edit_the_skill_file_from_another_file() {
    let project = Project::new();
    project.write(SKILL, text("forms", "forms", "", "\n## References\n\n- [Tone](references/tone.md)\n"));
    project.write("skills/forms/references/tone.md", "Be brief.\n").write(UNLINKED, "# More\n");
    let mut editor = Editor::start(&project);
    editor.open(UNLINKED, "# More\n");
    let action = editor.ask("codeAction", UNLINKED, 0, 0)[0].take();
    let in_editor = apply(&project.read(SKILL), &action["edit"]["changes"][editor.uri(SKILL)]);
    project.run(&["lint", "--unsafe-fixes"]);
    assert_eq!(in_editor, project.read(SKILL));
}
