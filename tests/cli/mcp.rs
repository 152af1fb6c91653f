//! `skillcheck mcp`.

use serde_json::{Value, json};

use crate::output::safety::{assert_safe, hostile_project};
use crate::support::process::{self, Process};
use crate::support::{DESCRIPTION, Project, skill_text};

const PRIVATE: &str = "private words";

struct Agent(Process);

impl Agent {
    fn start(project: &Project, paths: &[&str]) -> Self {
        let mut command = project.command(&[&["mcp"], paths].concat());
        command.envs(project.as_home("home")).env("SKILLCHECK_SYSTEM_DIR", project.path("system"));
        let mut agent = Self(Process::start(command, process::line));
        let client = json!({ "name": "test", "version": "1" });
        agent.request(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        agent.0.write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n");
        agent
    }

    fn send(&mut self, line: &str) -> Value {
        self.0.write(format!("{line}\n"));
        serde_json::from_str(&self.0.next()).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string())
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    #[track_caller]
    fn text(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.call(tool, arguments);
        assert_eq!(reply["result"]["isError"], false, "{reply}");
        reply["result"]["content"][0]["text"].as_str().unwrap().into()
    }

    #[track_caller]
    fn assert_refused(&mut self, tool: &str, arguments: Value) {
        let reply = self.call(tool, arguments);
        assert!(reply["result"]["isError"] == true || reply["error"]["code"] == -32602, "{reply}");
        assert!(!reply.to_string().contains(PRIVATE), "{reply}");
    }
}

fn project() -> Project {
    let project = Project::new();
    project.skill("skills/notes", "", "\nSee [style](references/style.md).\n");
    project.write("skills/notes/references/style.md", "Be brief.\n");
    project
}

#[test]
fn the_read_only_tools_are_listed() {
    let reply = Agent::start(&project(), &[]).request("tools/list", json!({}));
    let tools = reply["result"]["tools"].as_array().unwrap();
    let names: Vec<&Value> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(
        names,
        [
            "list_skills", "read_skill", "read_skill_file", "rank_skills", "lint_skill", "count_tokens",
            "explain_rule", "doctor"
        ]
    );
    assert!(tools.iter().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    assert_eq!(tools[2]["inputSchema"]["required"], json!(["name", "path"]));
}

#[test]
fn doctor_says_why_a_skill_is_not_offered() {
    let project = project();
    project.skill("home/.claude/skills/deploy", "disable-model-invocation: true\n", "");
    let mut agent = Agent::start(&project, &[]);
    let text = agent.text("doctor", json!({ "name": "deploy" }));
    assert!(text.starts_with("not listed: deploy (personal, ~/.claude/skills/deploy)\n  it is manual only"), "{text}");
    assert!(agent.text("doctor", json!({ "target": "codex" })).starts_with("Codex lists 0 skills"));
    assert_eq!(agent.call("doctor", json!({ "target": "nope" }))["result"]["isError"], true);
}

#[test]
fn a_skill_is_read_level_by_level() {
    let project = project();
    let mut agent = Agent::start(&project, &[]);
    assert_eq!(agent.text("list_skills", json!({})), format!("notes: {DESCRIPTION}"));
    assert_eq!(agent.text("read_skill", json!({ "name": "notes" })), "See [style](references/style.md).");
    assert_eq!(
        agent.text("read_skill_file", json!({ "name": "notes", "path": "./references/style.md" })),
        "Be brief.\n"
    );
}

#[test]
fn skills_written_after_the_start_are_seen() {
    let project = Project::new();
    let mut agent = Agent::start(&project, &[]);
    assert_eq!(agent.text("list_skills", json!({})), "No skills yet.");
    project.skill("notes", "", "See [this](gone.md).\n");
    let findings = agent.text("lint_skill", json!({ "name": "notes" }));
    assert!(
        findings.starts_with("notes/SKILL.md:5:12: error[broken-link]: ") && findings.contains("help: "),
        "{findings}"
    );
    project.write("notes/gone.md", "Here.\n");
    assert_eq!(
        agent.text("lint_skill", json!({ "path": "notes/SKILL.md" })),
        "Checked 1 skill: no findings. Targets: spec."
    );
}

#[test]
fn linting_uses_the_target_the_config_and_the_other_skills() {
    let project = project();
    project.write("skills/minutes/SKILL.md", skill_text("notes", "model: opus\n", "Listen.\n"));
    let mut agent = Agent::start(&project, &["skills"]);
    assert!(agent.text("lint_skill", json!({ "path": "minutes", "target": "claude-ai,codex" })).contains("`model`"));
    assert!(agent.text("lint_skill", json!({ "path": "skills/minutes" })).contains("duplicate-name"));
    project.write("skillcheck.toml", "ignore = [\"duplicate-name\"]\n");
    assert!(agent.text("lint_skill", json!({ "path": project.path("skills/notes") })).contains("no findings"));
    project.write("skillcheck.toml", "ignore = [\n");
    let reply = agent.call("lint_skill", json!({ "path": "skills/notes" }));
    assert!(reply["result"]["isError"] == true && reply.to_string().contains("skillcheck.toml:"), "{reply}");
}

#[test]
fn skills_that_share_a_name_are_told_apart_by_path() {
    let project = project();
    project.skill("drafts/notes", "", "Draft.\n");
    let mut agent = Agent::start(&project, &[]);
    assert!(agent.text("list_skills", json!({})).starts_with("notes (drafts/notes): "));
    agent.assert_refused("read_skill", json!({ "name": "notes" }));
    assert_eq!(agent.text("read_skill", json!({ "name": "drafts/notes" })), "Draft.");
}

#[test]
fn only_bundle_files_are_read() {
    let project = project();
    project.write("skills/notes/.gitignore", "ignored.md\n").skill("other/diary", "", PRIVATE);
    for path in ["outside.md", "skills/notes/.env", "skills/notes/ignored.md", "skills/notes/.git/config"] {
        project.write(path, PRIVATE);
    }
    let mut agent = Agent::start(&project, &["skills"]);
    let absolute = project.path("outside.md");
    for path in [
        "../../outside.md",
        "..\\..\\outside.md",
        absolute.to_str().unwrap(),
        "/SKILL.md",
        ".env",
        "ignored.md",
        ".git/config",
        "references",
    ] {
        agent.assert_refused("read_skill_file", json!({ "name": "notes", "path": path }));
    }
    for path in ["other/diary", "skills/../other/diary", "..", "skills/notes/gone.md"] {
        agent.assert_refused("lint_skill", json!({ "path": path }));
        agent.assert_refused("count_tokens", json!({ "path": path }));
        agent.assert_refused("read_skill", json!({ "name": path }));
    }
}

#[cfg(unix)] // Needs symlinks.
#[test]
fn symlinks_lead_to_nothing_that_is_not_served() {
    let project = project();
    project.write("skills/inner/.env", PRIVATE).write("skills/near/notes.md", "").write("skills/.env", PRIVATE);
    project.write("skills/notes/.env", PRIVATE).skill("other/diary", "", PRIVATE).write("skills/twin/a.txt", "");
    for (link, target) in [
        ("notes/out.md", "../../other/diary/SKILL.md"),
        ("notes/in.md", ".env"),
        ("inner/SKILL.md", ".env"),
        ("near/SKILL.md", "../.env"),
        ("diary", "../other/diary"),
        ("twin/SKILL.md", "../notes/SKILL.md"),
    ] {
        std::os::unix::fs::symlink(target, project.path("skills").join(link)).unwrap();
    }
    let mut agent = Agent::start(&project, &["skills"]);
    for path in ["out.md", "in.md"] {
        agent.assert_refused("read_skill_file", json!({ "name": "skills/notes", "path": path }));
    }
    for name in ["inner", "near", "diary"] {
        agent.assert_refused("read_skill", json!({ "name": name }));
        agent.assert_refused("lint_skill", json!({ "path": name }));
    }
    assert!(
        agent
            .text("list_skills", json!({}))
            .ends_with("Not served, because a symlink leads outside the served skills: 3 skills.")
    );
    assert!(agent.text("read_skill", json!({ "name": "twin" })).starts_with("See"));
    assert_eq!(Agent::start(&project, &["skills/diary"]).text("read_skill", json!({ "name": "diary" })), PRIVATE);
}

#[test]
fn binary_files_huge_files_and_secrets_are_not_sent() {
    let project = project();
    let token = ["ghp", "R7kQ2mXv9LpT4wZc8NbY3hJd6FsA1uGe5KoW"].join("_");
    project.write("skills/notes/logo.dat", [0xff, 0, 1]).write("skills/notes/all.txt", "word ".repeat(60_000));
    project.write("skills/notes/setup.md", format!("Use {token}.\n"));
    let mut agent = Agent::start(&project, &[]);
    let mut read = |path: &str| agent.text("read_skill_file", json!({ "name": "notes", "path": path }));
    assert_eq!(read("logo.dat"), "`logo.dat` is a binary file of 3 B.");
    assert_eq!(read("all.txt"), "`all.txt` is 300.0 kB, too large to send (over 200.0 kB).");
    assert!(!read("setup.md").contains(&token));
}

#[test]
fn bad_messages_get_protocol_errors_and_the_server_carries_on() {
    let project = project();
    let mut agent = Agent::start(&project, &[]);
    assert_eq!(agent.send("{oops")["error"]["code"], -32700);
    assert_eq!(agent.send("[]")["error"]["code"], -32600);
    let reply = agent.send(r#"{"jsonrpc":"2.0","id":7}"#);
    assert_eq!((&reply["id"], &reply["error"]["code"]), (&json!(7), &json!(-32600)));
    assert_eq!(agent.request("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(agent.request("tools/call", json!({ "arguments": 1 }))["error"]["code"], -32602);
    for (tool, arguments) in [
        ("run_script", json!({})),
        ("read_skill", json!({})),
        ("read_skill", json!({ "name": 1 })),
        ("lint_skill", json!({})),
        ("lint_skill", json!({ "name": "notes", "targets": "all" })),
    ] {
        assert_eq!(agent.call(tool, arguments.clone())["error"]["code"], -32602, "{tool} {arguments}");
    }
    assert!(agent.text("list_skills", json!({})).starts_with("notes"));
}

#[test]
fn it_answers_what_it_was_asked_and_exits_when_its_input_closes() {
    let project = project();
    let mut agent = Agent::start(&project, &[]);
    agent.0.write(r#"{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"list_skills"}}"#);
    assert_eq!(agent.0.finish(), 0);
    assert!(agent.0.next().contains(DESCRIPTION));

    let unused = project.run(&["mcp"]);
    assert_eq!((unused.code, unused.stdout.as_str()), (0, ""));
    assert_eq!(project.run(&["mcp", "mistyped"]).code, 2);
}

#[test]
fn the_configs_baseline_hides_its_findings() {
    let project = Project::new();
    project.skill("notes", "", "See [this](gone.md).\n");
    project.write("skillcheck.toml", "baseline = \"known.json\"\n").run(&["lint", "--write-baseline"]);
    let reply = Agent::start(&project, &[]).text("lint_skill", json!({ "name": "notes" }));
    assert!(reply.starts_with("Checked 1 skill: no"), "{reply}");
}

#[test]
fn counts_and_explanations_are_those_of_the_commands() {
    let project = project();
    let mut agent = Agent::start(&project, &[]);
    let skill = project.run(&["tokens", "--format", "json"]).json()["skills"][0].take();
    let (metadata, body, style) = (&skill["metadata"], &skill["body"], &skill["resources"][0]["tokens"]);
    assert_eq!(
        agent.text("count_tokens", json!({ "name": "notes" })),
        format!(
            "notes (claude-4.7 tokens): metadata {metadata}, body {body} (budget 5000), resources {style}\n  \
             references/style.md {style}\n"
        )
    );
    let draft = json!({ "text": "See [style](references/style.md)." });
    assert_eq!(agent.text("count_tokens", draft), format!("claude-4.7 tokens: {body}"));
    agent.assert_refused("count_tokens", json!({ "name": "notes", "text": "Both." }));
    let page = include_str!("../../rules/broken-link.md");
    assert_eq!(agent.text("explain_rule", json!({ "rule": "broken-link" })), page);
}

#[test]
fn every_tool_replies_safely_about_a_hostile_skill() {
    let project = hostile_project();
    let mut agent = Agent::start(&project, &[]);
    for (tool, arguments) in [
        ("list_skills", json!({})),
        ("read_skill", json!({ "name": "bad" })),
        ("read_skill_file", json!({ "name": "bad", "path": "notes.md" })),
        ("lint_skill", json!({ "name": "bad", "target": "all" })),
        ("count_tokens", json!({ "name": "bad" })),
    ] {
        // A reply is not a CI log, so CI commands stay as they are.
        let text = agent.text(tool, arguments).replace("##[", "").replace("::error::", "");
        assert_safe(&text, tool);
    }
}

#[test]
fn a_message_over_a_limit_gets_an_error_and_the_server_carries_on() {
    let project = project();
    let mut agent = Agent::start(&project, &[]);
    for (params, expected) in [
        (format!("\"{}\"", "a".repeat(32 << 20)), "the message is over 32 MiB"),
        (format!("[{}0]", "0,".repeat(100_000)), "the message has over 100,000 JSON values"),
        (format!("[{}0]", "[],{},".repeat(50_000)), "the message has over 100,000 JSON values"),
    ] {
        let reply = agent.send(&format!(r#"{{"jsonrpc":"2.0","id":1,"method":"ping","params":{params}}}"#));
        assert_eq!(reply["error"]["message"], expected);
    }
    assert!(agent.text("list_skills", json!({})).starts_with("notes"));
}

#[test]
fn skills_are_ranked_by_the_words_that_they_share_with_a_request() {
    let project = project();
    project.skill("skills/invoices", "", "Go.\n");
    let mut agent = Agent::start(&project, &[]);
    assert!(agent.text("rank_skills", json!({ "request": "report on an invoice" })).starts_with("invoices (score "));
    assert!(agent.text("rank_skills", json!({ "request": "bake bread" })).starts_with("No skill"));
}

#[test]
fn an_unknown_skill_target_or_rule_is_a_result_that_the_model_sees() {
    let project = project();
    let mut agent = Agent::start(&project, &[]);
    for (tool, arguments) in [
        ("read_skill", json!({ "name": "nobody" })),
        ("lint_skill", json!({ "name": "notes", "target": "nowhere" })),
        ("explain_rule", json!({ "rule": "no-such-rule" })),
    ] {
        assert_eq!(agent.call(tool, arguments.clone())["result"]["isError"], true, "{tool} {arguments}");
    }
}

#[test]
fn the_skills_extension_serves_each_file_with_its_digest() {
    use sha2::{Digest, Sha256};

    let project = project();
    let token = ["ghp", "R7kQ2mXv9LpT4wZc8NbY3hJd6FsA1uGe5KoW"].join("_");
    project.write("skills/notes/set up #1.md", format!("Use {token}.\n")).write("skills/notes/logo.dat", [0xff, 0, 1]);
    project.write("skills/notes/.env", PRIVATE).skill("skills/broken", "title: a: b\n", "Go.\n");
    let mut agent = Agent::start(&project, &[]);
    let skills = agent.request("skills/list", json!({}))["result"]["skills"].take();
    assert_eq!(skills.as_array().unwrap().len(), 1);
    assert_eq!(skills[0]["frontmatter"], json!({ "name": "notes", "description": DESCRIPTION }));
    assert_eq!(agent.request("skills/get", json!({ "uri": "skill://notes/SKILL.md" }))["result"]["skill"], skills[0]);
    assert_eq!(agent.request("resources/list", json!({}))["result"]["resources"][0]["uri"], skills[0]["uri"]);
    let files = skills[0]["resources"].as_array().unwrap();
    assert_eq!(files.len(), 4);
    for file in files {
        let content = agent.request("resources/read", json!({ "uri": file["uri"] }))["result"]["contents"][0].take();
        assert!(content["text"].is_string() || content["blob"] == "/wAB", "{content}");
        let bytes = content["text"].as_str().map_or(&[0xff, 0, 1][..], str::as_bytes);
        let digest: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!([&file["digest"], &file["size"]], [&json!(format!("sha256:{digest}")), &json!(bytes.len())]);
        assert!(!content.to_string().contains(&token));
    }
    for uri in ["skill://notes/.env", "skill://notes/../broken/SKILL.md", "skill://nobody/SKILL.md", "file:///"] {
        assert_eq!(agent.request("resources/read", json!({ "uri": uri }))["error"]["code"], -32602, "{uri}");
    }
    assert_eq!(agent.request("skills/get", json!({ "uri": "skill://broken/SKILL.md" }))["error"]["code"], -32602);
}

#[test]
fn skills_that_share_a_name_have_different_uris() {
    let project = project();
    project.skill("team/notes", "", "Another.\n");
    let mut agent = Agent::start(&project, &[]);
    let skills = agent.request("skills/list", json!({}))["result"]["skills"].take();
    assert_ne!(skills[0]["uri"], skills[1]["uri"]);
    let content = agent.request("resources/read", json!({ "uri": skills[1]["uri"] }))["result"]["contents"][0].take();
    assert!(content["text"].as_str().unwrap().ends_with("Another.\n"), "{content}");
}

#[test]
fn an_excluded_skill_is_not_served() {
    let project = project();
    project.skill("skills/drafts", "", PRIVATE);
    for paths in [&["skills"][..], &["skills/notes", "skills/drafts"]] {
        let mut agent = Agent::start(&project, &[paths, &["--exclude", "drafts"]].concat());
        let list = agent.text("list_skills", json!({}));
        assert!(list.contains("notes") && !list.contains("drafts"), "{list}");
        agent.assert_refused("read_skill", json!({ "name": "drafts" }));
    }
}

#[test]
fn linting_ends_with_the_counts_when_a_baseline_entry_is_stale() {
    let project = project();
    let entry = json!({ "path": "skills/notes/SKILL.md", "rule": "broken-link", "severity": "error" });
    project.write("known.json", json!({ "version": 1, "findings": [entry] }).to_string());
    project.write("skillcheck.toml", "baseline = \"known.json\"\n");
    let reply = Agent::start(&project, &[]).text("lint_skill", json!({ "name": "notes" }));
    assert!(reply.starts_with("Checked 1 skill: no findings."), "{reply}");
}
