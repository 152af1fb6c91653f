//! A path into the skill's plugin, or into a sibling skill, where no such file is.

use std::path::PathBuf;

use foldhash::HashSet;

use super::{is_instruction, is_plain_file};
use crate::hosts::claude_code::names::PLUGIN_ROOT;
use crate::package::SKILL_FILE;
use crate::package::skill::{Skill, mentions};
use crate::paths;
use crate::rules::Finding;
use crate::rules::body::path_context::{PathContext, is_placeholder_or_private};
use crate::text::words::quote;

/// A build or an install step makes these.
const BUILT_FOLDERS: [&str; 6] = ["dist", "build", "target", "out", "node_modules", "venv"];

pub fn findings(skill: &Skill) -> impl Iterator<Item = Finding> {
    let mut seen = HashSet::default();
    skill.body_mentions().filter_map(move |mention| {
        let (owner, folder, path) = split(skill, mention.text).filter(|_| seen.insert(mention.text))?;
        let is_made_later = path.split('/').any(|part| part.starts_with('.') || BUILT_FOLDERS.contains(&part))
            || paths::has_extension(path, &["json", "jsonl", "log", "db", "yaml", "yml", "toml"]);
        let is_missing = is_plain_file(path)
            && !is_made_later
            && !is_placeholder_or_private(path)
            && !skill.project_has(&folder.join(path))
            && is_instruction(skill.main(), &mention.span)
            && !PathContext::new(skill.main(), &mention.span).is_example();
        if !is_missing {
            return None;
        }
        let help = match skill.files.get(path) {
            Some(_) => format!("it is in this skill; write {}", quote(&format!("${{CLAUDE_SKILL_DIR}}/{path}"))),
            None => "add the file, or correct the path".to_owned(),
        };
        let finding = Finding::warning(format!("{} is not in {owner}", quote(path)));
        Some(finding.subject([mention.text]).at(mention.span, "").help(help))
    })
}

/// What the written path starts in, as words and as a folder, and the rest of the path.
fn split<'a>(skill: &Skill, written: &'a str) -> Option<(String, PathBuf, &'a str)> {
    if let Some(path) = written.strip_prefix(PLUGIN_ROOT) {
        // The plugin's other files are not known to a bundle.
        skill.project()?;
        return Some(("the plugin".into(), skill.root.location.plugin.clone()?, path.strip_prefix('/')?));
    }
    let (sibling, path) =
        mentions::after_skill_variable(written).unwrap_or(written).strip_prefix("../")?.split_once('/')?;
    let folder = skill.in_sibling(sibling.as_ref(), "");
    let is_skill = sibling != ".." && skill.project_has(&folder.join(SKILL_FILE));
    is_skill.then(|| (format!("the skill {}", quote(sibling)), folder, path))
}
