//! `explain` for frontmatter keys, hosts and config keys.

use serde_json::json;

use crate::support::{Project, assert_snapshot};

#[test]
fn each_kind_has_a_page_and_a_word_of_two_kinds_has_both() {
    let project = Project::new();
    let pages = ["model", "codex", "tokenizer", "limits.body-lines"].map(|name| project.run(&["explain", name]).stdout);
    assert_snapshot("explain_pages", &pages.join("\n"));
    assert!(project.run(&["explain", "hermes"]).stdout.contains("at most 60 characters"));
    assert!(project.run(&["explain", "body-lines"]).stdout.starts_with("limits.body-lines "));
}

#[test]
fn json_has_a_list_for_each_kind() {
    let project = Project::new();
    let explain = |name| project.run(&["explain", name, "--format", "json"]).json();
    let context = explain("context");
    assert_eq!(context["rules"], json!([]));
    assert_eq!(context["frontmatter_keys"][0]["values"], json!(["fork"]));
    assert_eq!(context["frontmatter_keys"][0]["read_by"][0], "claude-code");
    assert_eq!(explain("cursor")["hosts"][0]["folders"][0], ".cursor/skills");
    assert_eq!(explain("strict")["config_keys"][0]["default"], false);
}

#[test]
fn the_list_names_every_kind() {
    let list = Project::new().run(&["explain"]).stdout;
    for name in ["broken-link", "allowed-tools", "platforms", "openclaw", "pack.include.from"] {
        assert!(list.contains(name), "{name}");
    }
}

#[test]
fn a_near_name_of_any_kind_is_suggested() {
    for (typed, message) in [
        ("allowedTools", "unknown frontmatter key `allowedTools`; did you mean `allowed-tools`?"),
        ("codx", "unknown host `codx`; did you mean `codex`?"),
        ("body_lines", "unknown config key `body_lines`; did you mean `body-lines`?"),
        ("zzz", "unknown rule, key or host `zzz`; `skillcheck explain` lists them"),
    ] {
        let run = Project::new().run(&["explain", typed]);
        assert_eq!((run.code, run.stderr), (2, format!("error: {message}\n")));
    }
}
