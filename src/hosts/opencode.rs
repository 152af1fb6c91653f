//! OpenCode.
//!
//! OpenCode parses with gray-matter. If that fails, it turns some values into block scalars and tries again.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::condition::{Condition, Feature, Layout};
use super::effect::{DROPPED, Effect, SEPARATE_SKILL};
use super::entry::ListingEntry;
use super::host::{Host, HostKind, Loader};
use super::loaded::{LoadError, Loaded, SkillFile, strict_block};
use super::parsers::javascript;
use super::parsers::library::Library;
use super::usual;
use crate::frontmatter::yaml::MapEntry;
use crate::text::{constant_regex, lines};

pub const HOST: Host = Host {
    id: "opencode",
    title: "OpenCode",
    kind: HostKind::Agent,
    sources: "release 1.19.5, run, and its source",
    own_folders: &[".opencode/skills", ".opencode/skill"],
    project_folders: &[".agents/skills", ".claude/skills", ".opencode/skills", ".opencode/skill"],
    home_folders: &[".config/opencode/skills", ".opencode/skills", ".agents/skills", ".claude/skills"],
    keys: &[],
    loose_keys: &[],
    loader: Loader::Simulated { load, failure: DROPPED },
    effect,
    entry: ListingEntry::unchanged,
    budget: None,
    tokenizer: None,
};

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Layout(Layout::SecondSkillFile) => SEPARATE_SKILL,
        // When the user starts the skill, it runs the commands and replaces `$ARGUMENTS`, but no variable.
        Condition::Feature(Feature::LoadCommand) => Effect::altered("will not run it when the model starts the skill"),
        Condition::Feature(Feature::Placeholder) => {
            Effect::altered("will not replace it when the model starts the skill")
        }
        _ => usual::effect(condition),
    }
}

pub fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = file.lossy_utf8()?;
    let block = block(text).ok_or_else(LoadError::no_block)?;
    // The repair finds the frontmatter by stricter rules than gray-matter does.
    let can_repair = !file.source.has_bom && strict_block(text).is_some();
    let repaired = || text[block.clone()].lines().map(|line| repair(line) + "\n").collect::<String>();
    let entries = parse(&text[block.clone()]).or_else(|| if can_repair { parse(&repaired()) } else { None });
    let entries = entries.ok_or_else(|| error(text, block))?;
    let string =
        |key| Library::JsYaml3.string(&entries, key).map(str::to_owned).ok_or_else(|| LoadError::no_text(text, key));
    let description = MapEntry::find(&entries, "description").map(|_| string("description")).transpose()?;
    Ok(Loaded { name: Some(string("name")?), description, ..Loaded::default() })
}

/// gray-matter reads text after the opening `---` as the name of a language, and needs no closing line.
fn block(text: &str) -> Option<Range<usize>> {
    let start = lines::next_start(text, 0);
    let language = text[..start].strip_prefix("---")?;
    let is_yaml = language.trim_ascii().is_empty()
        || ["yaml", "yml"].iter().any(|name| name.eq_ignore_ascii_case(javascript::trim(language)));
    is_yaml.then(|| start..text.find("\n---").map_or(text.len(), |at| at + 1))
}

fn parse(yaml: &str) -> Option<Vec<MapEntry>> {
    let load = |yaml: &str| Library::JsYaml3.load(yaml, 0..yaml.len()).ok();
    let yaml = without_tab_indents(yaml);
    load(&yaml).or_else(|| load(&one_key_per_line(&yaml)?))
}

/// [`parse`] changes offsets, so the location comes from the text as it is written.
fn error(text: &str, block: Range<usize>) -> LoadError {
    let tab = block.start + text[block.clone()].find('\t').unwrap_or(0);
    Library::JsYaml3.load(text, block).err().unwrap_or_else(|| LoadError::new(tab, "a tab is not read as an indent"))
}

/// In js-yaml 3, an indent ends at its first tab. Only before the first key does a tab count as a space.
fn without_tab_indents(yaml: &str) -> String {
    let mut is_first = true;
    let lines = yaml.trim_ascii_end().lines().map(|line| {
        let (indent, content) = line.split_at(lines::indent(line));
        let spaces = match indent.find('\t') {
            _ if content.is_empty() => return format!("{line}\n"),
            Some(tab) if !is_first => tab,
            _ => indent.len(),
        };
        is_first &= content.starts_with('#');
        format!("{}{content}\n", " ".repeat(spaces))
    });
    lines.collect()
}

/// js-yaml 3 lets the next key follow a closing quote or bracket: `a: "b" c: d` is two fields. `None` if no key does.
fn one_key_per_line(yaml: &str) -> Option<String> {
    static TWO_FIELDS: LazyLock<Regex> = LazyLock::new(|| {
        constant_regex(
            r#"(?m)^( *)([^:\n]+: +(?:"[^"\n]*"|'[^'\n]*'|\[[^\]\n]*\]|\{[^}\n]*\})) *([^ \n:#].*:(?:[ \t].*)?)$"#,
        )
    });
    TWO_FIELDS.is_match(yaml).then(|| TWO_FIELDS.replace_all(yaml, "${1}${2}\n${1}${3}").into_owned())
}

/// Only top-level keys with no hyphen are repaired.
fn repair(line: &str) -> String {
    let is_word = |key: &str| {
        key.starts_with(|c: char| !c.is_ascii_digit()) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    match line.split_once(':').map(|(key, value)| (key.trim_end(), value.trim())) {
        Some((key, value)) if is_word(key) && value.contains(':') && !value.starts_with(['"', '\'']) => {
            format!("{key}: |-\n  {value}")
        }
        _ => line.to_owned(),
    }
}
