//! Asks the user's own Claude Code, which shows whether the real agent loads a skill.

mod process;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::backend::{Ask, Backend, Call, CallError, ErrorKind};
use super::offers::OfferedSkills;
use crate::frontmatter::write::escaped;
use crate::fs::Scratch;
use crate::hosts::ListingEntry;
use crate::text::words;
use process::{Process, Transcript};

pub struct ClaudeCode<'a> {
    /// A name to look for in `PATH`, or an absolute path.
    pub program: &'a Path,
    pub model: Option<&'a str>,
    /// How long the program may print nothing.
    pub timeout: Duration,
}

const ARGUMENTS: &[&[&str]] = &[
    &["-p", "--output-format", "stream-json", "--verbose"],
    // With these, a long answer does not look like a stall.
    &["--include-partial-messages"],
    &["--tools", "Skill", "--permission-mode", "dontAsk", "--max-turns", "1"],
    // Only the scratch project's settings: none of the user's skills, plugins or hooks. `--bare` would also turn off
    // the subscription's sign-in, and `--safe-mode` the stubs.
    &["--setting-sources", "project", "--settings", r#"{"disableAllHooks":true}"#],
    &["--strict-mcp-config", "--no-session-persistence"],
];

const VARIABLES: [(&str, &str); 3] = [
    ("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1"),
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    // By default it tries for minutes, even with a wrong key.
    ("CLAUDE_CODE_MAX_RETRIES", "2"),
];

impl Backend for ClaudeCode<'_> {
    fn prepare<'a>(&'a self, listing: &'a OfferedSkills) -> Result<Ask<'a>> {
        let stubs = Stubs::write(listing).context("cannot write the scratch project for Claude Code")?;
        Ok(Box::new(move |request| self.ask(&stubs, listing, request).unwrap_or_else(Call::from)))
    }
}

impl ClaudeCode<'_> {
    fn ask(&self, stubs: &Stubs, listing: &OfferedSkills, request: &str) -> Result<Call, CallError> {
        let mut process =
            Process::start(self.command(stubs), as_plain_text(request), self.timeout).map_err(|error| {
                let program = self.program.display();
                ErrorKind::Fatal
                    .error(format!("cannot run `{program}`: {error}; install Claude Code, or pass `--claude PATH`"))
            })?;
        let mut transcript = Transcript::new(listing);
        loop {
            if let Some(pick) = transcript.read(&process.next_line()?) {
                return Ok(Call { pick, usage: transcript.usage });
            }
        }
    }

    fn command(&self, stubs: &Stubs) -> Command {
        let mut command = Command::new(self.program);
        command.current_dir(stubs.project()).args(ARGUMENTS.concat()).envs(VARIABLES);
        // If an agent runs skillcheck, this would make the new session count as a part of the agent's own.
        command.env_remove("CLAUDECODE");
        if let Some(model) = self.model {
            command.args(["--model", model]);
        }
        for plugin in &stubs.plugins {
            command.arg("--plugin-dir").arg(plugin);
        }
        command
    }
}

/// Claude Code runs a request that starts with `/` as a command, and sends the file that `@PATH` names to the model.
/// A trigger file may be a stranger's, so an invisible character turns both into plain text.
fn as_plain_text(request: &str) -> String {
    const WORD_JOINER: char = '\u{2060}';
    let mut text = String::new();
    if request.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').starts_with(['/', '!']) {
        text.push(WORD_JOINER);
    }
    for character in request.chars() {
        let is_in_word = text.ends_with(|last: char| last.is_ascii_alphanumeric());
        if character == '@' && !is_in_word {
            text.push(WORD_JOINER);
        }
        text.push(character);
    }
    text
}

pub struct Stubs {
    scratch: Scratch,
    /// The folder of each plugin. Only a real plugin gives its skills the names `PLUGIN:NAME`.
    pub plugins: Vec<PathBuf>,
}

impl Stubs {
    /// The descriptions are whole, because Claude Code applies its own budget.
    pub fn write(listing: &OfferedSkills) -> Result<Self> {
        let scratch = Scratch::new()?;
        // Claude Code also loads the skills of the folders above, up to the top of a repository.
        scratch.write("project/.git/HEAD", "ref: refs/heads/main\n")?;
        let mut plugins: BTreeMap<&str, String> = BTreeMap::new();
        for entry in listing.offered() {
            let (parent, folder) = match entry.id().rsplit_once(':') {
                Some((plugin, folder)) => {
                    let unused = format!("plugins/{}", plugins.len());
                    (plugins.entry(plugin).or_insert(unused).as_str(), folder)
                }
                None => ("project/.claude", entry.id()),
            };
            ensure!(is_folder_name(folder), "the skill name {} cannot be the name of a folder", words::quote(folder));
            scratch.write(&format!("{parent}/skills/{folder}/SKILL.md"), &stub(entry))?;
        }
        for (name, folder) in &plugins {
            scratch.write(&format!("{folder}/.claude-plugin/plugin.json"), &json!({ "name": name }).to_string())?;
        }
        let plugins = plugins.values().map(|folder| scratch.path().join(folder)).collect();
        Ok(Self { scratch, plugins })
    }

    pub fn project(&self) -> PathBuf {
        self.scratch.path().join("project")
    }
}

fn is_folder_name(name: &str) -> bool {
    !name.contains(['/', '\\']) && matches!(Path::new(name).components().next(), Some(Component::Normal(_)))
}

fn stub(entry: &ListingEntry) -> String {
    let name = entry.alias.as_deref().unwrap_or(entry.id());
    let name = name.rsplit_once(':').filter(|_| entry.id().contains(':')).map_or(name, |(_, own)| own);
    format!("---\nname: {}\ndescription: {}\n---\nStop here.\n", escaped(name), escaped(&entry.description))
}
