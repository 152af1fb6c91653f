//! What one host shows to the model.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;

use super::capabilities::Capabilities;
use super::cost::Cost;
use super::host::host_of;
use super::readable::require_readable;
use super::tree::{self, TreeNode};
use crate::engine::outcomes::{self, Reason};
use crate::hosts::claude_code::body;
use crate::hosts::{ListingEntry, Outcome, Target, effect, listing};
use crate::rules::UNREADABLE_FILE;
use crate::skill::Skill;
use crate::skill::frontmatter::Frontmatter;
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
        let files = tree::build(&loaded, &cost);
        let filled = arguments.map_or(loaded.body().into(), |typed| Cow::from(body::with_arguments(&loaded, typed)));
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
    let host = host_of(&written.root);
    let reasons: Vec<Reason> =
        outcomes::for_hosts(written, host.into()).into_iter().flat_map(|on| on.reasons).collect();
    let skill = as_loaded_by_host(written, &reasons);
    let entry = listing::entry(&skill, host);
    let explain = |reason: &Reason| reason.explain(host);
    let outcome = reasons.first().map_or(Outcome::Loads, |worst| worst.effect.outcome);
    let unlisted_reason = match reasons.first() {
        Some(worst) if outcome == Outcome::Rejected => Some(explain(worst)),
        _ if listing::is_manual_only(&skill, host) => Some("only the user can start it".to_owned()),
        _ if !entry.is_listed() => Some("it has no description".to_owned()),
        _ => None,
    };
    let altered = reasons.iter().filter(|reason| reason.effect.outcome == Outcome::Altered);
    let mut notes: Vec<String> = altered
        .filter(|reason| reason.effect != effect::TRUNCATED || entry.truncated_chars == 0)
        .map(explain)
        .collect();
    if entry.truncated_chars > 0 {
        notes.push(format!("truncated: the model never sees the last {}", counted(entry.truncated_chars, "character")));
    }
    // Unreadable files are left out here, because `Capabilities::not_examined` lists them.
    let is_unknown =
        |reason: &&Reason| reason.effect.outcome == Outcome::Unknown && reason.rule != UNREADABLE_FILE.name;
    notes.extend(reasons.iter().filter(is_unknown).map(explain));
    notes.dedup();
    let location = written.locate(&written.main().path);
    Ok((HostEntry { host, entry, location, outcome, unlisted_reason, notes }, skill))
}

/// Some syntax errors make a host lose every field, or the body.
fn as_loaded_by_host<'a>(written: &'a Skill, reasons: &[Reason]) -> Cow<'a, Skill> {
    let has_effect = |effect| reasons.iter().any(|reason| reason.effect == effect);
    let mut skill = Cow::Borrowed(written);
    if has_effect(effect::NO_FIELDS) {
        let block = written.frontmatter.block.clone().filter(|block| block.is_at_top(written.text()));
        skill.to_mut().frontmatter = Frontmatter { block, ..Frontmatter::default() };
    }
    if has_effect(effect::NO_BODY)
        && let Some(block) = &mut skill.to_mut().frontmatter.block
    {
        block.body_start = written.text().len();
    }
    skill
}
