//! GitHub Copilot in VS Code.

mod fields;
mod tokens;

use super::condition::{Condition, Field, Layout};
use super::effect::{DROPPED, Effect, NOT_FOUND, TRUNCATED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::loaded::{LoadError, Loaded, SkillFile};
use super::parsers::javascript;
use super::{limits, usual};

pub const HOST: Host = Host {
    id: "vscode",
    title: "VS Code",
    kind: HostKind::Agent,
    sources: "the parser and discovery code of release 1.148.0, run without the editor, and its source",
    own_folders: &[".github/skills"],
    project_folders: &[".agents/skills", ".claude/skills", ".github/skills"],
    home_folders: &[".copilot/skills", ".agents/skills", ".claude/skills"],
    keys: &["argument-hint", "disable-model-invocation", "user-invocable", "context"],
    loose_keys: &[],
    loader: Loader::Simulated { load, failure: DROPPED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

fn entry(skill: Installed) -> ListingEntry {
    listed(skill.file.folder, skill.description()).manual_only(skill.loaded.is_manual_only)
}

/// It deletes whatever is in angle brackets, and then cuts the description by UTF-16 units.
fn listed(name: &str, mut description: &str) -> ListingEntry {
    let mut kept = String::new();
    while let Some((before, rest)) = description.split_once('<')
        && let Some((inside, after)) = rest.split_once('>')
    {
        kept.extend([before, if inside.is_empty() { "<>" } else { "" }]);
        description = after;
    }
    kept.push_str(description);
    ListingEntry::new(name, &kept).truncate(javascript::chars_within(&kept, limits::DESCRIPTION), "")
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(Field::LongDescription(text)) if listed("", text).truncated_chars > 0 => TRUNCATED,
        Condition::Field(Field::NameNotFolder { .. }) => Effect::altered("will use the folder's name"),
        Condition::Field(Field::AngleBrackets { .. }) => Effect::altered("will remove that text"),
        Condition::Layout(Layout::NoOwnFolder | Layout::InCategory { .. } | Layout::InAnotherSkill { .. }) => NOT_FOUND,
        _ => usual::effect(condition),
    }
}

/// VS Code has a YAML parser of its own, which never fails. It reads every scalar as text, and knows no tags or anchors.
fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let yaml = file.without_bom().and_then(SkillFile::lossy_utf8).map(block).unwrap_or_default();
    let tokens = tokens::scan(&yaml);
    let fields = fields::read(&tokens);
    let text = |key: &str| fields.iter().find(|(name, _)| *name == key).and_then(|(_, value)| value.as_deref());
    Ok(Loaded {
        description: text("description").filter(|description| !description.is_empty()).map(str::to_owned),
        is_manual_only: text("disable-model-invocation") == Some("true"),
        ..Loaded::default()
    })
}

/// The frontmatter, with LF line endings. If it is never closed, it is the whole file.
fn block(text: &str) -> String {
    let is_delimiter = |line: &&str| line.trim_end_matches(javascript::is_whitespace) == "---";
    let mut lines = text.lines().flat_map(|line| line.split('\r'));
    if !lines.next().as_ref().is_some_and(is_delimiter) {
        return String::new();
    }
    lines.take_while(|line| !is_delimiter(line)).flat_map(|line| [line, "\n"]).collect()
}
