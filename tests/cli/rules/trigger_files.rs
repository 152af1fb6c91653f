//! What `lint` and `new` do about trigger files.

use crate::support::{DESCRIPTION, Project};

fn findings(path: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    Project::new().skill("report", "", "Go.\n").write(&format!("report/{path}"), content).findings(&[])
}

#[test]
fn a_broken_file_is_reported_at_its_line() {
    for (path, text, line) in [
        ("evals/triggers.json", "[\n{\"query\": \"a\", \"should_trigger\": true},\n]\n", 3),
        ("evals/triggers.json", "[\n{\"query\": \"weekly\"}\n]", 2),
        ("evals/triggers.json", "{}", 1),
        ("evals/triggers.json", "", 1),
        ("evals/set.json", "[\n\n{\"query\": \"weekly\", \"should_trigger\": \"no\"}]", 3),
        ("evals/set.json", r#"[{"query": " ", "should_trigger": true}]"#, 1),
        ("evals/set.jsonl", "// Cases\n{\"intent\": \"a\", \"expected_skill\": null}\n{\"intent\":\n", 3),
        ("evals/set.yaml", "should_trigger_prompts:\n  - prompt: a: b\n", 2),
    ] {
        assert_eq!(findings(path, text), [format!("warning invalid-trigger-file report/{path}:{line}")], "{text}");
    }
}

#[test]
fn other_files_under_evals_are_left_alone() {
    for (path, text) in [
        ("evals/evals.json", r#"{"skill_name": "report", "evals": [{"id": 1, "prompt": "a"}]}"#),
        ("evals/evals.json", r#"{"evals": [{"prompt": "a"}, {"prompt": "b", "should_trigger": false}]}"#),
        ("evals/input.json", "{broken on purpose"),
        ("evals/fixtures/triggers.json", "{should_trigger"),
        ("evals/last-run.json", r#"{"results": [{"should_trigger": 1}]}"#),
    ] {
        assert_eq!(findings(path, text), [""; 0], "{path}");
    }
}

#[test]
fn the_usual_ways_of_saving_a_file_are_read() {
    let text = "\u{feff}[\r\n\t{\"query\": \"週報 \\ud83d\\ude00\", \"should_trigger\": true}\r\n]";
    assert_eq!(findings("evals/triggers.json", text), [""; 0]);
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(findings("evals/triggers.json", utf16), [""; 0]);
}

#[test]
fn a_new_skill_has_a_case_of_each_kind() {
    let project = Project::new();
    assert_eq!(project.run(&["new", "report", "--description", DESCRIPTION]).code, 0);
    let cases: serde_json::Value = serde_json::from_str(&project.read("report/evals/triggers.json")).unwrap();
    assert_eq!([&cases[0]["should_trigger"], &cases[1]["should_trigger"]], [true, false]);
}
