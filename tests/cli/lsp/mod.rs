//! `skillcheck lsp`.

mod editor;
mod same_fixes;

use std::fs;

use editor::{Editor, rules};
use serde_json::{Value, json};

use crate::output::safety::{assert_safe, hostile_project};
use crate::support::{Project, skill_text};

const FILE: &str = "skills/notes/SKILL.md";
const BROKEN: &str = "See [the guide](guide.md).\n";

fn project(body: &str) -> Project {
    let project = Project::new();
    project.skill("skills/notes", "", body);
    project
}

fn range(line: u32, start: usize, end: usize) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn findings_follow_the_buffer_and_go_when_it_closes() {
    let project = project("Write.\n");
    let mut editor = Editor::start(&project);
    let found = editor.open(FILE, &skill_text("notes", "", BROKEN));
    assert_eq!((rules(&found), &found[0]["severity"]), (vec!["broken-link"], &json!(1)));
    assert_eq!(editor.change(FILE, json!({ "text": project.read(FILE) })), json!([]));
    assert_eq!(rules(&editor.change(FILE, json!({ "range": range(4, 0, 6), "text": BROKEN }))), ["broken-link"]);
    editor.close(FILE);
    assert_eq!(editor.published(FILE), json!([]));
}

#[test]
fn references_have_findings_and_other_markdown_has_none() {
    let project = project("See [style](references/style.md).\n");
    project.write("skills/notes/references/style.md", "Be brief.\n").write("README.md", BROKEN);
    let mut editor = Editor::start(&project);
    assert_eq!(rules(&editor.open("skills/notes/references/style.md", BROKEN)), ["broken-link"]);
    assert_eq!(editor.open("README.md", BROKEN), json!([]));
    assert_eq!(editor.ask("hover", "README.md", 0, 0), Value::Null);
}

#[test]
fn columns_count_the_agreed_unit_with_any_line_ending() {
    let project = Project::new();
    let file = "내 폴더/notes/SKILL.md";
    project.skill("내 폴더/notes", "", "");
    for (offered, start) in [(json!([]), 9), (json!(["utf-8", "utf-16"]), 15), (json!(["other", "utf-32"]), 8)] {
        let mut editor = Editor::with_capabilities(&project, json!({ "general": { "positionEncodings": offered } }));
        let text = skill_text("notes", "", &format!("{}\n한글😀 [a](b.md)\n", "긴 줄 ".repeat(200)));
        for text in [text.clone(), text.replace('\n', "\r\n")] {
            let found = editor.open(file, &text);
            assert_eq!((rules(&found), &found[0]["range"]), (vec!["broken-link"], &range(5, start, start + 4)));
        }
    }
}

#[test]
fn a_byte_order_mark_is_reported_whether_or_not_the_editor_shows_it() {
    let project = project("Write.\n");
    let plain = project.read(FILE);
    project.write(FILE, format!("\u{feff}{plain}"));
    let mut editor = Editor::start(&project);
    assert_eq!(rules(&editor.open(FILE, &plain)), ["byte-order-mark"]);
    assert_eq!(editor.ask("codeAction", FILE, 0, 0), json!([]));

    assert_eq!(rules(&editor.open(FILE, &project.read(FILE))), ["byte-order-mark"]);
    let edit = editor.ask("codeAction", FILE, 0, 0)[0]["edit"]["changes"][editor.uri(FILE)][0].take();
    assert_eq!(edit, json!({ "range": range(0, 0, 1), "newText": "" }));
    assert_eq!(editor.change(FILE, json!({ "range": edit["range"], "text": "" })), json!([]));
}

#[test]
fn files_that_are_not_yet_saved_are_checked() {
    let project = Project::new();
    let mut editor = Editor::start(&project);
    assert_eq!(rules(&editor.open(FILE, &skill_text("notes", "", BROKEN))), ["broken-link"]);
    assert_eq!(rules(&editor.open("skills/notes/guide.md", "See [this](gone.md).\n")), ["broken-link"]);
    assert_eq!(editor.change(FILE, json!({ "text": skill_text("notes", "", BROKEN) })), json!([]));
}

#[test]
fn a_quick_fix_fixes_its_finding() {
    let project = project("");
    let mut editor = Editor::start(&project);
    let text =
        "---\r\nname: notes\r\ndescription: 메모😀 notes. Use when: the user asks for notes.\r\n---\r\nWrite.\r\n";
    assert_eq!(rules(&editor.open(FILE, text)), ["invalid-yaml"]);
    assert_eq!(editor.ask("codeAction", FILE, 4, 0), json!([]));
    let mut action = editor.ask("codeAction", FILE, 2, 0)[0].take();
    assert_eq!(action["kind"], "quickfix");
    let edit = action["edit"]["changes"][editor.uri(FILE)][0].take();
    assert_eq!(editor.change(FILE, json!({ "range": edit["range"], "text": edit["newText"] })), json!([]));
}

#[test]
fn a_split_is_offered_only_to_an_editor_that_can_create_files() {
    let project = project("");
    let text = skill_text("notes", "", &format!("# Notes\n\n## Examples\n\n{}", "A line.\n".repeat(501)));
    let mut editor = Editor::start(&project);
    assert_eq!(rules(&editor.open(FILE, &text)), ["body-too-long"]);
    assert_eq!(editor.ask("codeAction", FILE, 4, 0), json!([]));
    let capabilities = json!({ "workspace": { "workspaceEdit": { "resourceOperations": ["create"] } } });
    let mut editor = Editor::with_capabilities(&project, capabilities);
    editor.open(FILE, &text);
    let changes = editor.ask("codeAction", FILE, 4, 0)[0]["edit"]["documentChanges"].take();
    let new_file = FILE.replace("SKILL.md", "references/examples.md");
    assert_eq!(changes[0], json!({ "kind": "create", "uri": editor.uri(&new_file) }));
    editor.open(&new_file, changes[1]["edits"][0]["newText"].as_str().unwrap());
    let edit = &changes[2]["edits"][0];
    assert_eq!(editor.change(FILE, json!({ "range": edit["range"], "text": edit["newText"] })), json!([]));
}

#[test]
fn a_rename_is_offered_only_to_an_editor_that_can_make_it() {
    let project = Project::new();
    let (file, text) = ("skills/notes/skill.md", skill_text("notes", "", "Write.\n"));
    project.write(file, &text);
    for (operations, can_rename) in [(json!(["rename"]), true), (json!([]), false)] {
        let capabilities = json!({ "workspace": { "workspaceEdit": { "resourceOperations": operations } } });
        let mut editor = Editor::with_capabilities(&project, capabilities);
        assert_eq!(rules(&editor.open(file, &text)), ["skill-file-name"]);
        let actions = editor.ask("codeAction", file, 0, 0);
        assert_eq!(actions[0]["edit"]["documentChanges"][0]["newUri"] == editor.uri(FILE), can_rename);
    }
}

#[test]
fn hover_and_completion_name_the_hosts_of_a_key() {
    let project = project("");
    let mut editor = Editor::start(&project);
    editor.open(FILE, &skill_text("notes", "context: fork\nshell: \nallo\n\n", "name: x\n"));
    let hover = editor.ask("hover", FILE, 3, 2);
    assert!(hover["contents"]["value"].as_str().unwrap().contains("read by Claude Code and VS Code"), "{hover}");
    assert_eq!(editor.ask("hover", FILE, 8, 1), Value::Null);

    let find =
        |items: &Value, label: &str| items.as_array().unwrap().iter().find(|item| item["label"] == label).cloned();
    let keys = editor.ask("completion", FILE, 5, 4);
    let tools = find(&keys, "allowed-tools").unwrap();
    assert_eq!(tools["textEdit"], json!({ "range": range(5, 0, 4), "newText": "allowed-tools: " }));
    assert!(tools["detail"].as_str().unwrap().contains("Claude Code"));
    assert_eq!(find(&keys, "name"), None);
    assert!(find(&editor.ask("completion", FILE, 6, 0), "license").is_some());
    assert!(find(&editor.ask("completion", FILE, 4, 7), "bash").is_some());
    assert_eq!(editor.ask("completion", FILE, 8, 0), json!([]));

    editor.change(FILE, json!({ "text": "---\nname: notes\ndesc" }));
    assert!(find(&editor.ask("completion", FILE, 2, 4), "description").is_some());
}

#[test]
fn links_and_paths_lead_to_their_files() {
    let project = project("[한](안내%201.md#second-part)\nRun `python scripts/run.py`.\nRead `안내 1.md`.\nNo path.\n");
    project.write("skills/notes/안내 1.md", "# First\n\n## Second part\n").write("skills/notes/scripts/run.py", "");
    let mut editor = Editor::start(&project);
    editor.open(FILE, &project.read(FILE));
    let (guide, script) = (editor.uri("skills/notes/안내 1.md"), editor.uri("skills/notes/scripts/run.py"));
    assert_eq!(editor.ask("definition", FILE, 4, 1), json!({ "uri": guide, "range": range(2, 0, 0) }));
    assert_eq!(editor.ask("definition", FILE, 5, 15)["uri"], script);
    assert_eq!(editor.ask("definition", FILE, 6, 7)["uri"], guide);
    assert_eq!(editor.ask("definition", FILE, 7, 3), Value::Null);
    assert_eq!(editor.ask("definition", FILE, 999, 999), Value::Null);
}

#[test]
fn changes_on_disk_are_seen_without_the_editors_help() {
    let project = project("See [the guide](references/guide.md).\n");
    let mut editor = Editor::start(&project);
    assert_eq!(rules(&editor.open(FILE, &project.read(FILE))), ["broken-link"]);
    project.write("skills/notes/references/guide.md", "Be brief.\n");
    assert_eq!(editor.published(FILE), json!([]));
    fs::remove_file(project.path("skills/notes/references/guide.md")).unwrap();
    assert_eq!(rules(&editor.published(FILE)), ["broken-link"]);
    project.write("skillcheck.toml", "ignore = [\"broken-link\"]\n");
    assert_eq!(editor.published(FILE), json!([]));
}

#[test]
fn a_broken_config_is_a_message_until_it_is_fixed() {
    let project = project(BROKEN);
    let mut editor = Editor::start(&project);
    editor.open(FILE, &project.read(FILE));
    project.write("skillcheck.toml", "ignore = [\n");
    let shown = editor.wait_for(|message| message["method"] == "window/showMessage");
    assert!(shown["params"]["message"].as_str().unwrap().contains("skillcheck.toml:"), "{shown}");
    assert_eq!(editor.published(FILE), json!([]));
    project.write("skillcheck.toml", "");
    assert_eq!(rules(&editor.published(FILE)), ["broken-link"]);
}

#[test]
fn set_rules_see_the_skills_that_are_not_open() {
    let project = project("Write.\n");
    project.write("skills/minutes/notes/SKILL.md", skill_text("notes", "", "Listen.\n"));
    assert!(project.findings(&[]).contains(&format!("warning duplicate-name {FILE}:2")));
    let mut editor = Editor::start(&project);
    assert_eq!(rules(&editor.open(FILE, &project.read(FILE))), ["duplicate-name"]);
    fs::remove_dir_all(project.path("skills/minutes")).unwrap();
    assert_eq!(editor.published(FILE), json!([]));
}

#[test]
fn malformed_messages_get_errors_and_the_server_carries_on() {
    let project = project(BROKEN);
    let mut editor = Editor::uninitialized(&project);
    let code = |editor: &Editor| editor.wait_for(|message| message.get("error").is_some())["error"]["code"].take();
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    editor.request("initialize", json!({}));
    for (body, expected) in
        [("{oops", -32700), ("[1]", -32600), (r#"{"id":7}"#, -32600), (r#"{"id":[],"method":"a"}"#, -32600)]
    {
        editor.send(body);
        assert_eq!(code(&editor), expected, "{body}");
    }
    for bytes in [&b"Content-Length: 1\r\n\r\n\xff"[..], b"Content-Length: many\r\n\r\n{}"] {
        editor.server.write(bytes);
        assert_eq!(code(&editor), -32700);
    }
    assert_eq!(editor.request("textDocument/hover", json!({ "position": 1 }))["error"]["code"], -32602);
    assert_eq!(editor.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    editor.notify("textDocument/didOpen", json!(3));
    assert_eq!(rules(&editor.open(FILE, &project.read(FILE))), ["broken-link"]);
    assert_eq!(editor.server.finish(), 0);
}

#[test]
fn the_exit_code_tells_whether_a_shutdown_came_first() {
    let project = Project::new();
    for (shuts_down, code) in [(true, 0), (false, 1)] {
        let mut editor = Editor::start(&project);
        if shuts_down {
            assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
        }
        editor.notify("exit", Value::Null);
        assert_eq!(editor.server.finish(), code);
    }
    assert_eq!(Editor::uninitialized(&project).server.finish(), 0);
}

#[test]
fn the_configs_baseline_hides_its_findings() {
    let project = project(BROKEN);
    project.write("skillcheck.toml", "baseline = \"known.json\"\n").run(&["lint", "--write-baseline"]);
    let mut editor = Editor::start(&project);
    assert_eq!(editor.open(FILE, &project.read(FILE)), json!([]));
    let found = editor.change(FILE, json!({ "text": project.read(FILE) + "See [more](more.md).\n" }));
    assert_eq!((rules(&found), &found[0]["range"]["start"]["line"]), (vec!["broken-link"], &json!(5)));
}

#[test]
fn messages_about_a_hostile_skill_are_safe() {
    let (project, file) = (hostile_project(), "skills/bad/SKILL.md");
    let found = Editor::start(&project).open(file, &project.read(file));
    assert!(rules(&found).contains(&"broken-link"), "{found}");
    for diagnostic in found.as_array().unwrap() {
        // An editor is not a CI log, so CI commands stay as they are.
        assert_safe(&diagnostic["message"].as_str().unwrap().replace("##[", ""), "lsp");
    }
}

#[test]
fn one_notification_can_edit_every_line_in_any_order() {
    const LINES: u32 = 400;
    let project = project("");
    let mut editor = Editor::start(&project);
    for step in [1, LINES - 1, 173] {
        editor.open(FILE, &skill_text("notes", "", &"See [a](a.md).\n".repeat(LINES as usize)));
        // Each edit removes the link from one line. Only line 100 keeps it.
        let lines = (0..LINES).map(|index| 4 + index * step % LINES).filter(|line| *line != 100);
        let changes = lines.map(|line| json!({ "range": range(line, 4, 13), "text": "it" }));
        let found = editor.change_all(FILE, changes.collect());
        assert_eq!((rules(&found), &found[0]["range"]), (vec!["broken-link"], &range(100, 8, 12)));
    }
}

#[test]
fn a_message_over_a_limit_gets_an_error_and_the_server_carries_on() {
    let project = project(BROKEN);
    let mut editor = Editor::start(&project);
    for (params, expected) in [
        (format!("\"{}\"", "a".repeat(32 << 20)), "the message is over 32 MiB"),
        (format!("[{}0]", "0,".repeat(1_000_000)), "the message has over 1,000,000 JSON values"),
        (format!("[{}0]", "[],{},".repeat(500_000)), "the message has over 1,000,000 JSON values"),
    ] {
        editor.send(&format!(r#"{{"jsonrpc":"2.0","method":"other","params":{params}}}"#));
        assert_eq!(editor.wait_for(|message| message.get("error").is_some())["error"]["message"], expected);
    }
    assert_eq!(rules(&editor.open(FILE, &project.read(FILE))), ["broken-link"]);
}

#[test]
fn a_file_of_the_largest_size_fits_in_a_message() {
    // Each quote takes two bytes in JSON, and the commas are not values.
    let text = "\",".repeat(4 << 20);
    assert_eq!(Editor::start(&Project::new()).open("README.md", &text), json!([]));
}

#[test]
fn a_client_gets_only_what_it_says_that_it_understands() {
    let project = Project::new();
    project.skill("report", "title: a: b\n", "Go.\n");
    let mut editor = Editor::uninitialized(&project);
    editor.request("initialize", json!({ "capabilities": {} }));
    editor.notify("initialized", json!({}));
    let uri = editor.uri("report/SKILL.md");
    let document =
        json!({ "uri": uri, "languageId": "markdown", "version": 1, "text": project.read("report/SKILL.md") });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let position = json!({ "line": 1, "character": 1 });
    let hover = editor.request("textDocument/hover", json!({ "textDocument": { "uri": uri }, "position": position }));
    assert!(hover.to_string().contains(r#""kind":"plaintext","value":"name\n"#), "{hover}");
    let range = json!({ "start": position, "end": { "line": 5, "character": 0 } });
    let request = json!({ "textDocument": { "uri": uri }, "range": range, "context": { "diagnostics": [] } });
    assert!(!editor.request("textDocument/codeAction", request).to_string().contains("quickfix"));
    assert_ne!(project.run(&["lsp", "--stdio", "--clientProcessId=7"]).code, 2);
}
