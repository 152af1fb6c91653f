//! What is deployed, and what was downloaded.

use serde::Serialize;

use super::api::{Deployed, Error, History, Inventory, Service, UnreadableSkill, Version};
use crate::output::json;
use crate::output::safe_json::SafeJson;
use crate::output::style::{BOLD, DIM, GREEN, YELLOW, pad, paint};
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, counted, quote};

#[derive(Serialize)]
pub struct Download<'a> {
    pub name: &'a str,
    pub skill_id: &'a str,
    pub version_id: &'a str,
    pub archive: String,
    pub size: u64,
    pub sha256: String,
    #[serde(skip)]
    pub has_replaced: bool,
    #[serde(skip)]
    pub is_written: bool,
}

pub fn list_text(inventory: &Inventory) -> SafeText {
    let skills: SafeText = inventory.skills.iter().map(history).collect();
    match (inventory.skills.len(), inventory.unreadable.len()) {
        (0, 0) => safe!("No skill is deployed.\n"),
        (count, 0) => skills + safe!("{} deployed.\n", counted(count, "skill")),
        (count, unread) => {
            skills + safe!("{} deployed, of which {} could not be read.\n", counted(count + unread, "skill"), unread)
        }
    }
}

fn history(History { skill, versions }: &History) -> SafeText {
    let heading = safe!("{}: {}\n", paint(BOLD, &skill.name), skill.skill_id);
    let current = paint(GREEN, "current");
    let all = versions.as_deref().unwrap_or_default();
    let width = all.iter().map(|version| version.version_id.len()).max().unwrap_or(0);
    let line = |version: &Version| {
        let mut cells = vec![safe!("  version {}", pad(&version.version_id, width))];
        cells.extend(version.created_at.as_ref().map(|time| paint(DIM, time)));
        if version.version_id == skill.version_id {
            cells.push(current.clone());
        }
        SafeText::join(cells, "  ") + safe!("\n")
    };
    let mut text = heading + all.iter().map(line).collect();
    if !all.iter().any(|version| version.version_id == skill.version_id) {
        text += safe!("  version {}  {}\n", skill.version_id, current);
    }
    if let Err(error) = versions {
        text += safe!("  note: cannot list its other versions: {}\n", error.message);
    }
    text
}

pub fn download_text(download: &Download<'_>) -> SafeText {
    let (name, archive) = (paint(BOLD, download.name), paint(BOLD, &download.archive));
    let size = words::size(download.size) + if download.has_replaced { ", replacing the earlier file" } else { "" };
    let ids = safe!("{}, version {}", download.skill_id, download.version_id);
    safe!(
        "{} {}: {} → {} ({})\n",
        paint(GREEN, if download.is_written { "downloaded" } else { "would download" }),
        name,
        ids,
        archive,
        size
    )
}

pub fn unreadable(skill: &UnreadableSkill) -> SafeText {
    let label = skill.label.as_deref().map(|label| format!(" (labelled {})", quote(label))).unwrap_or_default();
    let warning = paint(YELLOW, "warning:");
    safe!("{} cannot read the deployed skill {}{}: {}", warning, skill.skill_id, label, skill.error.message)
}

#[derive(Serialize)]
pub(super) struct JsonDeployed<'a> {
    name: &'a str,
    skill_id: &'a str,
    version_id: &'a str,
}

impl<'a> From<&'a Deployed> for JsonDeployed<'a> {
    fn from(skill: &'a Deployed) -> Self {
        Self { name: &skill.name, skill_id: &skill.skill_id, version_id: &skill.version_id }
    }
}

#[derive(Serialize)]
pub(super) struct JsonError<'a> {
    message: &'a str,
    help: &'a str,
    status: Option<u16>,
    request_id: Option<&'a str>,
}

impl<'a> From<&'a Error> for JsonError<'a> {
    fn from(error: &'a Error) -> Self {
        let request_id = error.request_id.as_deref();
        Self { message: &error.message, help: &error.help, status: error.status, request_id }
    }
}

#[derive(Serialize)]
pub(super) struct JsonUnreadable<'a> {
    skill_id: &'a str,
    label: Option<&'a str>,
    error: JsonError<'a>,
}

impl<'a> From<&'a UnreadableSkill> for JsonUnreadable<'a> {
    fn from(skill: &'a UnreadableSkill) -> Self {
        Self { skill_id: &skill.skill_id, label: skill.label.as_deref(), error: (&skill.error).into() }
    }
}

#[derive(Serialize)]
struct JsonHistory<'a> {
    #[serde(flatten)]
    skill: JsonDeployed<'a>,
    latest_version_id: &'a str,
    versions: Option<Vec<JsonVersion<'a>>>,
    error: Option<JsonError<'a>>,
}

#[derive(Serialize)]
struct JsonVersion<'a> {
    version_id: &'a str,
    created_at: Option<&'a str>,
}

impl<'a> From<&'a Version> for JsonVersion<'a> {
    fn from(version: &'a Version) -> Self {
        Self { version_id: &version.version_id, created_at: version.created_at.as_deref() }
    }
}

#[derive(Serialize)]
struct Document<'a, T> {
    to: Service,
    skills: Vec<T>,
    unreadable: Vec<JsonUnreadable<'a>>,
}

pub fn list_json(inventory: &Inventory, to: Service) -> SafeJson {
    let skills = inventory.skills.iter().map(|History { skill, versions }| JsonHistory {
        skill: skill.into(),
        latest_version_id: &skill.latest_version_id,
        versions: versions.as_ref().ok().map(|versions| versions.iter().map(Into::into).collect()),
        error: versions.as_ref().err().map(Into::into),
    });
    let unreadable = inventory.unreadable.iter().map(Into::into).collect();
    json::versioned(&Document { to, skills: skills.collect(), unreadable })
}

pub fn download_json(download: &Download<'_>, to: Service, unreadable: &[UnreadableSkill]) -> SafeJson {
    json::versioned(&Document { to, skills: vec![download], unreadable: unreadable.iter().map(Into::into).collect() })
}
