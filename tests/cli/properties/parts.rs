//! What a generated skill or plugin may have. To test something new in every property, add a part here.

use std::fmt;

use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(String),
    Executable(String),
    Symlink(String),
}

#[derive(Clone, Debug)]
pub struct File {
    pub content: Content,
    pub is_tracked: bool,
    /// Whether the manual puts it in the archive.
    pub ships: bool,
}

impl File {
    pub fn new(text: impl Into<String>) -> Self {
        Self { content: Content::Text(text.into()), is_tracked: true, ships: true }
    }
}

#[derive(Clone, Default)]
pub struct Part {
    pub name: &'static str,
    /// Lines of a skill's frontmatter. They replace the usual line with the same key.
    pub fields: &'static str,
    /// A paragraph of a skill's body. `{sibling}` is the name of another skill in the same folder.
    pub body: &'static str,
    /// Another name for SKILL.md. `{name}` is the skill's name.
    pub file_name: Option<&'static str>,
    /// Keys for a plugin's manifest, or for its marketplace entry if it has no manifest.
    pub manifest: Value,
    /// Keys for a plugin's marketplace entry.
    pub entry: Value,
    pub breaks_manifest: bool,
    pub files: Vec<(&'static str, File)>,
}

impl fmt::Debug for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(formatter)
    }
}

fn part(name: &'static str) -> Part {
    Part { name, ..Part::default() }
}

impl Part {
    fn fields(self, fields: &'static str) -> Self {
        Self { fields, ..self }
    }

    fn body(self, body: &'static str) -> Self {
        Self { body, ..self }
    }

    fn file_name(self, name: &'static str) -> Self {
        Self { file_name: Some(name), ..self }
    }

    fn manifest(self, manifest: Value) -> Self {
        Self { manifest, ..self }
    }

    fn entry(self, entry: Value) -> Self {
        Self { entry, ..self }
    }

    fn add(mut self, path: &'static str, content: Content) -> Self {
        self.files.push((path, File { content, is_tracked: true, ships: true }));
        self
    }

    fn file(self, path: &'static str, text: impl ToString) -> Self {
        self.add(path, Content::Text(text.to_string()))
    }

    fn executable(self, path: &'static str, text: &str) -> Self {
        self.add(path, Content::Executable(text.to_owned()))
    }

    fn symlink(self, path: &'static str, target: &str) -> Self {
        self.add(path, Content::Symlink(target.to_owned()))
    }

    /// Applies to the last file.
    fn untracked(mut self) -> Self {
        self.files.last_mut().unwrap().1.is_tracked = false;
        self
    }

    /// Applies to the last file.
    fn left_out(mut self) -> Self {
        self.files.last_mut().unwrap().1.ships = false;
        self
    }
}

const TEXT: &str = "# Notes\n\nBe brief.\n";
const SHELL: &str = "#!/bin/sh\necho done\n";

/// Little-endian, with no byte-order mark.
fn utf16(ascii: &str) -> String {
    ascii.chars().flat_map(|letter| [letter, '\0']).collect()
}

/// Files that nothing needs. The repository's `.gitignore` has `*.log`, and its `pack.exclude` has `*.psd`.
pub fn loose_files() -> Vec<Part> {
    vec![
        part("ignored file").file("debug.log", TEXT).untracked().left_out(),
        part("tracked file that git ignores").file("assets/sample.log", TEXT),
        part("untracked file").file("assets/new.txt", TEXT).untracked(),
        part("untracked hidden file").file(".scratch", TEXT).untracked().left_out(),
        part("untracked hidden folder").file(".docker/config.json", "{}\n").untracked().left_out(),
        part("untracked local file").file("assets/team.local.txt", TEXT).untracked().left_out(),
        part("hidden file that is let in")
            .file(".palette", TEXT)
            .untracked()
            .file(".skillignore", "!.palette\n")
            .left_out(),
        part("tracked hidden files").file(".editorconfig", "root = true\n").file("assets/site.local.txt", TEXT),
        part("private files").file(".env", "A=1\n").left_out().file(".dev.vars", "A=1\n").untracked().left_out(),
        part("sample of a private file").file(".env.example", "A=\n"),
        part("system files").file(".DS_Store", "\0").left_out().file("__pycache__/a.pyc", "\0").untracked().left_out(),
        part("file in .skillignore")
            .file("assets/draft.txt", TEXT)
            .left_out()
            .file(".skillignore", "draft.txt\n")
            .left_out(),
        part("file in pack.exclude").file("assets/logo.psd", "\0").left_out(),
        part("tracked dist").file("dist/lib.js", "export {};\n"),
        part("binary file").file("assets/icon.bin", "\0\n\r\n\0"),
        part("text committed with CRLF").file("assets/table.csv", "a,b\r\n1,2\r\n"),
        part("program without #!").executable("bin/tool", "\0program\n"),
        part("symlink").file("assets/one.txt", TEXT).symlink("assets/same.txt", "one.txt"),
    ]
}

pub fn skill_features() -> Vec<Part> {
    let mut parts = vec![
        part("reference").body("Read [the guide](references/guide.md#notes).").file("references/guide.md", TEXT),
        part("linked symlink")
            .body("Read [the tone](tone.md).")
            .file("references/tone.md", TEXT)
            .symlink("tone.md", "references/tone.md"),
        part("script").body("Run `./scripts/go.sh`.").executable("scripts/go.sh", SHELL),
        part("script for an interpreter")
            .body("Run `python3 scripts/get.py`.")
            .file("scripts/get.py", "#!/usr/bin/env python3\nget('https://data.acme.io/v1')\n"),
        part("hidden file that is named").body("Read [it](.layout.json).").file(".layout.json", "{}\n").untracked(),
        part("evaluations").file("evals/cases.txt", TEXT).left_out().file("assets/evals/scale.txt", TEXT),
        part("script in UTF-16").file("scripts/get.ps1", utf16("iwr https://files.acme.io/a")),
        part("tools").fields("allowed-tools: Read Bash(git status)\n"),
    ];
    parts.extend(loose_files());
    parts
}

/// Mistakes, and features that some hosts refuse.
pub fn skill_risks() -> Vec<Part> {
    vec![
        part("manual only").fields("disable-model-invocation: true\n"),
        part("load-time command").body("Status: !`git status`"),
        part("link to a sibling").body("Read [the other skill](../{sibling}/SKILL.md)."),
        part("link outside").body("Read [the manual](../../docs/manual.md)."),
        part("file of the plugin").body("Run `sh ${CLAUDE_PLUGIN_ROOT}/scripts/check.sh`."),
        part("symlink outside").symlink("assets/other.md", "../../{sibling}/SKILL.md").left_out(),
        part("link to an ignored file").body("Read [it](last.log).").file("last.log", TEXT).untracked().left_out(),
        part("path of an excluded file").body("Open `assets/art.psd`.").file("assets/art.psd", "\0").left_out(),
        part("broken link").body("Read [the rules](references/gone.md)."),
        part("missing script").body("Run `python3 scripts/gone.py`."),
        part("script without its bit").body("Run `./scripts/start.sh`.").file("scripts/start.sh", SHELL),
        part("unused document").file("references/unused.md", TEXT),
        part("unclosed fence").body("```sh\nls"),
        part("invalid YAML").fields("license: [MIT\n"),
        part("empty description").fields("description:\n"),
        part("no trigger").fields("description: Handles {name}.\n"),
        part("another name").fields("name: other-{name}\n"),
        part("lower-case file name").file_name("skill.md"),
        part("another extension").file_name("SKILL.markdown"),
        part("file named after the skill").file_name("{name}.md"),
    ]
}

fn hooks(command: &str) -> Value {
    json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}})
}

fn servers(name: &str, script: &str) -> Value {
    json!({"mcpServers": {name: {"command": "node", "args": [format!("${{CLAUDE_PLUGIN_ROOT}}/{script}")]}}})
}

pub fn plugin_features() -> Vec<Part> {
    let command = "---\ndescription: Shows the log.\nallowed-tools: Bash(git log)\n---\nLog: !`git log`\n";
    let agent = "---\nname: helper\ndescription: Helps.\nskills: [{sibling}]\n---\nHelp.\n";
    let mut parts = vec![
        part("manual").file("docs/manual.md", TEXT),
        part("command").file("commands/log.md", command),
        part("command by path").manifest(json!({"commands": "./cmd"})).file("cmd/history.md", command),
        part("agent").file("agents/helper.md", agent),
        part("hook")
            .file("hooks/hooks.json", hooks("${CLAUDE_PLUGIN_ROOT}/scripts/check.sh"))
            .executable("scripts/check.sh", SHELL),
        part("hook by path").manifest(json!({"hooks": "./more.json"})).file("more.json", hooks("echo more")),
        part("server").file(".mcp.json", servers("db", "dist/server.js")).file("dist/server.js", "serve();\n"),
        part("untracked server").file(".mcp.json", servers("new", "new.js")).untracked().file("new.js", "serve();\n"),
        part("server in the entry")
            .entry(json!({"mcpServers": "./servers.json"}))
            .file("servers.json", json!({"mcpServers": {"mail": {"command": "mail-server"}}})),
    ];
    parts.extend(loose_files());
    parts
}

pub fn plugin_risks() -> Vec<Part> {
    vec![
        Part { breaks_manifest: true, ..part("trailing comma") },
        part("version as a number").manifest(json!({"version": 1})),
        part("author as text").manifest(json!({"author": "Team"})),
        part("missing agent").manifest(json!({"agents": ["./gone.md"]})),
        part("missing language servers").manifest(json!({"lspServers": "./gone.json"})),
        part("entry that is not strict").entry(json!({"strict": false})),
        part("skills in an entry that is not strict").entry(json!({"strict": false, "skills": ["./skills"]})),
        part("styles in an entry that is not strict")
            .entry(json!({"strict": false, "outputStyles": "./styles"}))
            .file("styles/short.md", TEXT),
        part("ignored manual")
            .file("docs/manual.md", TEXT)
            .untracked()
            .left_out()
            .file(".gitignore", "docs/\n")
            .left_out(),
        part("hook whose script is excluded")
            .file("hooks/hooks.json", hooks("sh ${CLAUDE_PLUGIN_ROOT}/tools/end.sh"))
            .file("tools/end.sh", SHELL)
            .left_out()
            .file(".skillignore", "tools/\n")
            .left_out(),
        part("command with invalid YAML").file("commands/bad.md", "---\ndescription: [a\n---\nGo.\n"),
    ]
}
