//! What the set rules need to know of one skill.

use std::hash::BuildHasher;
use std::ops::Range;
use std::path::PathBuf;

use super::similarity::Signature;
use crate::hosts::{Target, Targets};
use crate::package::skill::entries::{self, ListingShare};
use crate::paths;
use crate::rules::context::Context;
use crate::text::words;

/// What the set rules need of a skill, so that the skill itself need not stay in memory.
#[derive(Clone)]
pub struct Member {
    pub(super) path: String,
    /// The folder that identifies the set.
    pub(super) set: PathBuf,
    pub(super) file: PathBuf,
    pub(super) name: String,
    pub(super) folder_name: String,
    pub(super) content_hash: u64,
    pub(super) targets: Targets,
    /// `None` if the model is not told about the skill.
    pub(super) signature: Option<Signature>,
    /// For its targets.
    pub share: ListingShare,
    pub(super) name_span: Range<usize>,
    pub(super) description_span: Range<usize>,
}

impl Member {
    pub fn new(context: &Context) -> Self {
        let skill = context.skill;
        let is_listed = !entries::is_manual_only(skill, Target::ClaudeCode);
        let description = if is_listed { skill.frontmatter.text("description") } else { None };
        // A deprecated skill is kept only for old callers, so the model need not tell it from the others.
        let description = description.filter(|text| !words::head(text, 12).to_lowercase().contains("deprecated"));
        let triggers = skill.frontmatter.text("when_to_use").unwrap_or_default();
        Self {
            path: paths::display(skill.root.path()),
            set: skill
                .root
                .location
                .set
                .folder
                .as_deref()
                .or(skill.root.path().parent())
                .map(PathBuf::from)
                .unwrap_or_default(),
            file: skill.root.file.clone(),
            name: words::head(skill.name(), 200).to_owned(),
            folder_name: skill.folder_name.clone(),
            content_hash: foldhash::quality::FixedState::default().hash_one(skill.text()),
            targets: context.targets,
            signature: description.map(|description| Signature::new(skill.name(), &[description, triggers])),
            share: ListingShare::new(skill, context.targets),
            name_span: context.value_span("name"),
            description_span: context.value_span("description"),
        }
    }
}
