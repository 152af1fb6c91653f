//! VS Code has a YAML parser of its own, which never fails. It reads every scalar as text, and knows no tags or anchors.

use super::{fields, tokens};
use crate::hosts::loaded::{LoadError, Loaded, SkillFile};
use crate::hosts::parsers::javascript;

pub fn load(file: SkillFile) -> Result<Loaded, LoadError> {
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
