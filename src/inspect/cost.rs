//! Counts one skill's tokens at each of the three levels: metadata, body and resources.

use std::cmp::Reverse;

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde::Serialize;

use super::file::{FilePath, FileUse};
use crate::hosts::limits::METADATA_TOKENS;
use crate::hosts::{ListingEntry, Target, Targets};
use crate::package::SKILL_FILE;
use crate::package::discover::{RootKind, Set};
use crate::package::skill::entries::{self, ListingShare};
use crate::package::skill::{File, Skill, outline};
use crate::paths;
use crate::text::lines::Position;
use crate::text::secrets;

/// Gives the tokens in a text, offline or from the API.
pub type Counter<'a> = &'a (dyn Fn(&str) -> Result<usize> + Sync);

/// Serialises as one of the `skills` of `tokens --format json`.
#[derive(Serialize)]
pub struct Cost {
    pub path: String,
    pub name: String,
    /// The name and description as the host lists them. They only cost tokens if the skill `is_listed`.
    pub metadata: usize,
    pub body: usize,
    /// Largest first.
    pub resources: Vec<Resource>,
    #[serde(rename = "listed")]
    pub is_listed: bool,
    /// Largest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sections: Option<Vec<SectionCost>>,
    pub not_loaded: Vec<NotLoaded>,
    pub unreadable: Vec<Unreadable>,
    /// Files that are counted with a skill inside this one.
    pub inner_skill_files: usize,
    /// Why the figures may not be what the author expects.
    pub note: Option<&'static str>,
    #[serde(skip)]
    pub body_budget: usize,
    #[serde(skip)]
    pub metadata_budget: usize,
    #[serde(skip)]
    pub plugin: Option<String>,
    /// `None` for a loose file, which no host finds.
    #[serde(skip)]
    pub set: Option<Set>,
    #[serde(skip)]
    pub share: ListingShare,
}

#[derive(Serialize)]
pub struct Resource {
    #[serde(flatten)]
    pub file: FilePath,
    pub tokens: usize,
}

#[derive(Serialize)]
pub struct NotLoaded {
    #[serde(flatten)]
    pub file: FilePath,
    /// `script` or `binary`.
    pub kind: &'static str,
    pub bytes: u64,
}

#[derive(Serialize)]
pub struct Unreadable {
    #[serde(flatten)]
    pub file: FilePath,
    pub cause: String,
}

#[derive(Serialize)]
pub struct SectionCost {
    /// `None` for the text above the first heading.
    pub title: Option<String>,
    pub line: usize,
    pub tokens: usize,
}

impl Cost {
    /// The three levels and the body's sections, counted offline. Fails if the SKILL.md cannot be read.
    #[cfg(feature = "mcp")]
    pub fn estimate(skill: &Skill, tokenizer: crate::tokens::Tokenizer) -> Result<Self> {
        let count = |text: &str| Ok(tokenizer.count(text));
        Self::new(skill, skill.root.host(), &count)?.with_sections(skill, &count)
    }

    pub fn new(skill: &Skill, host: Target, count: Counter) -> Result<Self> {
        require_readable(skill)?;
        let entry = entries::entry(skill, host);
        let mut cost = Self {
            path: paths::display(skill.root.path()),
            name: secrets::redact(skill.name()).into_owned(),
            metadata: count(&entries::listed_text(&entry))?,
            body: count(skill.body().trim())?,
            resources: Vec::new(),
            is_listed: entry.is_listed(),
            sections: None,
            not_loaded: Vec::new(),
            unreadable: Vec::new(),
            inner_skill_files: skill.files.kept.len() - skill.own_files().count(),
            note: note(skill, &entry),
            body_budget: skill.root.settings().limits.body_tokens,
            metadata_budget: skill.root.settings().limits.metadata_tokens.unwrap_or(METADATA_TOKENS),
            plugin: skill.root.location.plugin_name.as_deref().map(str::to_owned),
            set: (skill.root.kind != RootKind::LooseFile).then(|| skill.root.location.set.clone()),
            share: ListingShare::new(skill, Targets::ALL),
        };
        cost.add_files(skill, count)?;
        Ok(cost)
    }

    fn add_files(&mut self, skill: &Skill, count: Counter) -> Result<()> {
        let unreadable = |path: &str, cause: &str| Unreadable { file: FilePath::new(skill, path), cause: cause.into() };
        let mut texts = Vec::new();
        for (_, file) in skill.own_files().filter(|(index, _)| *index != skill.main_index) {
            match FileUse::from_file(file) {
                FileUse::Text => texts.push(file),
                FileUse::Unreadable(cause) => self.unreadable.push(unreadable(&file.path, cause)),
                kind => self.not_loaded.push(NotLoaded {
                    file: FilePath::new(skill, &file.path),
                    kind: kind.name(),
                    bytes: file.size(),
                }),
            }
        }
        self.unreadable.extend(skill.files.unreadable.iter().map(|(path, error)| unreadable(path, &error.cause)));
        let resource =
            |file: &File| Ok(Resource { file: FilePath::new(skill, &file.path), tokens: count(file.text())? });
        self.resources = texts.into_par_iter().map(resource).collect::<Result<_>>()?;
        self.resources.sort_by_key(|resource| Reverse(resource.tokens));
        Ok(())
    }

    pub fn with_sections(self, skill: &Skill, count: Counter) -> Result<Self> {
        let text = skill.text();
        let headed = outline::sections(text, skill.main().markdown());
        let body_start = text.len() - skill.body().trim_start().len();
        let first_heading = headed.first().map_or(text.len(), |first| first.span.start);
        let mut parts = Vec::new();
        if body_start < first_heading {
            parts.push((None, body_start..first_heading));
        }
        parts.extend(headed.into_iter().map(|section| (Some(section.title), section.span)));
        let mut sections = Vec::new();
        let mut position = Position::at(text, 0);
        let mut offset = 0;
        for (title, span) in parts {
            position = position.after(&text[offset..span.start]);
            offset = span.start;
            let tokens = count(text[span].trim())?;
            sections.push(SectionCost { title: title.map(str::to_owned), line: position.line, tokens });
        }
        sections.sort_by_key(|section| Reverse(section.tokens));
        Ok(Self { sections: Some(sections), ..self })
    }

    /// The tokens that the skill adds to every conversation.
    pub fn listed_tokens(&self) -> usize {
        if self.is_listed { self.metadata } else { 0 }
    }

    pub fn resource_tokens(&self) -> usize {
        self.resources.iter().map(|resource| resource.tokens).sum()
    }
}

fn note(skill: &Skill, entry: &ListingEntry) -> Option<&'static str> {
    let frontmatter = &skill.frontmatter;
    let is_valid = frontmatter.is_complete() && frontmatter.syntax_errors.is_empty();
    match &frontmatter.block {
        _ if skill.layout.as_ref().is_some_and(|layout| !layout.outside_names.is_empty()) => {
            Some("other entries of the archive are not counted")
        }
        None => Some("no frontmatter"),
        Some(block) if !block.is_at_top(skill.text()) || !is_valid => Some("invalid frontmatter"),
        Some(_) if frontmatter.text("description").is_none() => Some("no description"),
        Some(_) if entry.truncated_chars > 0 => Some("description truncated"),
        Some(_) => None,
    }
}

/// Fails if the skill cannot be read. Otherwise its counts would be reported as zero.
pub fn require_readable(skill: &Skill) -> Result<()> {
    let shown = |path: &str| paths::display(&skill.locate(path));
    if let Some((_, error)) = skill.files.unreadable.iter().find(|(path, _)| path.is_empty()) {
        bail!("cannot read {}: {}", shown(""), error.cause);
    }
    if skill.layout.as_ref().is_some_and(|layout| !layout.has_skill_file) {
        bail!("no skill in {}: it contains no {SKILL_FILE}", shown(""));
    }
    match skill.main().source() {
        Err(error) => bail!("cannot read {}: {}", shown(&skill.main().path), error.cause),
        Ok(_) if !skill.is_readable() => bail!("cannot read {}: it is not text", shown(&skill.main().path)),
        Ok(_) => Ok(()),
    }
}
