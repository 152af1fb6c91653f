//! What one host shows to the model: a skill's entry, its body and its tree of references.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use foldhash::HashMap;
use serde::Serialize;

use crate::engine::outcomes::{self, OutcomeReason};
use crate::frontmatter::Frontmatter;
use crate::hosts::claude_code::body;
use crate::hosts::{ListingEntry, Outcome, Target, loading};
use crate::inspect::capabilities::Capabilities;
use crate::inspect::cost::{Cost, require_readable};
use crate::inspect::file::{FilePath, FileUse};
use crate::package::skill::{Skill, entries};
use crate::rules::{DESCRIPTION_CUT, DESCRIPTION_TOO_LONG, UNREADABLE_FILE};
use crate::text::secrets;
use crate::text::words::counted;
use crate::tokens::Tokenizer;

/// A skill in its host's listing.
pub struct HostEntry {
    pub host: Target,
    pub entry: ListingEntry,
    /// The SKILL.md.
    pub location: PathBuf,
    pub outcome: Outcome,
    /// Why the model is not told about the skill, if it is not.
    pub unlisted_reason: Option<String>,
    /// How the host's entry differs from what the author wrote.
    pub notes: Vec<String>,
}

pub struct View {
    pub host_entry: HostEntry,
    pub cost: Cost,
    /// With arguments filled in and secrets masked.
    pub body: String,
    /// Where the commands that run at load are in `body`.
    pub commands: Vec<Range<usize>>,
    pub files: Vec<TreeNode>,
    pub capabilities: Capabilities,
}

impl HostEntry {
    pub fn from_skill(skill: &Skill) -> Result<Self> {
        Ok(load(skill)?.0)
    }
}

impl View {
    pub fn new(skill: &Skill, tokenizer: Tokenizer, arguments: Option<&str>) -> Result<Self> {
        let (host_entry, loaded) = load(skill)?;
        let mut cost = Cost::new(&loaded, host_entry.host, &|text| Ok(tokenizer.count(text)))?;
        let files = build(&loaded, &cost);
        let filled =
            arguments.map_or(loaded.body().into(), |typed| Cow::from(body::with_arguments(loaded.skill_file(), typed)));
        if arguments.is_some() {
            cost.body = tokenizer.count(filled.trim());
        }
        let body = secrets::redact(filled.trim_start_matches(['\n', '\r']).trim_end()).into_owned();
        let commands = body::commands(&body, 0).into_iter().map(|command| command.span).collect();
        Ok(Self { host_entry, cost, body, commands, files, capabilities: Capabilities::from_skill(skill) })
    }
}

/// The skill's entry, and the skill as its host reads it.
fn load(written: &Skill) -> Result<(HostEntry, Cow<'_, Skill>)> {
    require_readable(written)?;
    let host = written.root.host();
    let reasons: Vec<OutcomeReason> =
        outcomes::for_hosts(written, host.into()).into_iter().flat_map(|on| on.reasons).collect();
    let entry = entries::entry(written, host);
    let explain = |reason: &OutcomeReason| reason.explain(host);
    let outcome = reasons.first().map_or(Outcome::Loads, |worst| worst.effect.outcome);
    let unlisted_reason = match reasons.first() {
        Some(worst) if outcome == Outcome::Rejected => Some(explain(worst)),
        _ if entry.is_manual_only => Some("only the user can start it".to_owned()),
        _ if entry.description.is_empty() => Some("it has no description".to_owned()),
        _ => entry.unlisted_reason.map(str::to_owned),
    };
    // The note below says more about the length than these rules do.
    let is_about_length =
        |reason: &OutcomeReason| [DESCRIPTION_CUT.name, DESCRIPTION_TOO_LONG.name].contains(&reason.rule);
    let altered = reasons.iter().filter(|reason| reason.effect.outcome == Outcome::Altered);
    let mut notes: Vec<String> =
        altered.filter(|reason| !is_about_length(reason) || entry.truncated_chars == 0).map(explain).collect();
    if entry.truncated_chars > 0 {
        notes.push(format!("truncated: the model never sees the last {}", counted(entry.truncated_chars, "character")));
    }
    // Unreadable files are left out here, because `Capabilities::not_examined` lists them.
    let is_unknown =
        |reason: &&OutcomeReason| reason.effect.outcome == Outcome::Unknown && reason.rule != UNREADABLE_FILE.name;
    notes.extend(reasons.iter().filter(is_unknown).map(explain));
    notes.dedup();
    let location = written.locate(&written.main().path);
    Ok((HostEntry { host, entry, location, outcome, unlisted_reason, notes }, as_loaded_by_host(written, host)))
}

/// The skill with only the fields and the body that the host's loader keeps.
fn as_loaded_by_host(written: &Skill, host: Target) -> Cow<'_, Skill> {
    let loaded = loading::load(host.host(), written.skill_file());
    let mut skill = Cow::Borrowed(written);
    if loaded.fields_lost.is_some() {
        let block = written.frontmatter.block.clone().filter(|_| loaded.frontmatter_end.is_some());
        skill.to_mut().frontmatter = Frontmatter { block, ..Frontmatter::default() };
    }
    let ends_early = |end: &usize| written.frontmatter.block.as_ref().is_some_and(|block| *end < block.yaml.end);
    if let Some(end) = loaded.frontmatter_end.filter(ends_early) {
        let frontmatter = &mut skill.to_mut().frontmatter;
        frontmatter.entries.retain(|entry| entry.key.span.start < end);
        if let Some(block) = &mut frontmatter.block {
            block.body_start = end + "---".len();
        }
    }
    if loaded.is_body_lost
        && let Some(block) = &mut skill.to_mut().frontmatter.block
    {
        block.body_start = written.text().len();
    }
    skill
}

#[derive(Serialize)]
pub struct TreeNode {
    #[serde(flatten)]
    pub file: FilePath,
    /// `text`, `script`, `binary` or `unreadable`.
    pub kind: &'static str,
    /// Only for text.
    pub tokens: Option<usize>,
    /// The number of references from SKILL.md to the file; `None` if the file cannot be reached.
    pub hops: Option<usize>,
    /// The file that refers to this one.
    pub from: Option<FilePath>,
    /// Whether this is the last child of `from`.
    #[serde(skip)]
    pub is_last: bool,
}

/// Lists the files depth first, each under its parent on the shortest path from SKILL.md. Unreachable files come last.
pub fn build(skill: &Skill, cost: &Cost) -> Vec<TreeNode> {
    let (graph, files) = (skill.full_graph(), &skill.files.kept);
    let (mut children, mut unreachable) = (vec![Vec::new(); files.len()], Vec::new());
    for (index, _) in skill.own_files().filter(|(index, _)| *index != skill.main_index) {
        match graph.route(index) {
            Some(route) => children[route.from].push(index),
            None => unreachable.push(index),
        }
    }
    let (mut order, mut pending) = (Vec::new(), vec![skill.main_index]);
    while let Some(index) = pending.pop() {
        order.push(index);
        pending.extend(children[index].iter().rev());
    }
    let resources = cost.resources.iter().map(|resource| (&resource.file.in_skill, resource.tokens));
    let tokens: HashMap<&String, usize> = resources.chain([(&skill.main().path, cost.body)]).collect();
    let node = |index: usize| {
        let (file, route) = (&files[index], graph.route(index));
        let from = route.filter(|route| route.hops > 0).map(|route| route.from);
        TreeNode {
            file: FilePath::new(skill, &file.path),
            kind: if index == skill.main_index { FileUse::Text } else { FileUse::from_file(file) }.name(),
            tokens: tokens.get(&file.path).copied(),
            hops: route.map(|route| route.hops),
            from: from.map(|from| FilePath::new(skill, &files[from].path)),
            is_last: from.is_none_or(|from| children[from].last() == Some(&index)),
        }
    };
    order.into_iter().chain(unreachable).map(node).collect()
}
