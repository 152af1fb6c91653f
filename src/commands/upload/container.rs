//! The list of skills for a request to a model, with each skill pinned to a version.

use foldhash::HashSet;
use serde::Serialize;

use super::{Earlier, UploadReport, UploadRow};
use crate::commands::api::Service;
use crate::text::safe::{SafeText, safe};

const MAX_IN_REQUEST: usize = 20;

#[derive(Default, Serialize)]
pub struct Container<'a> {
    skills: Vec<ContainerEntry<'a>>,
    /// The skills that have no version to name.
    #[serde(skip)]
    pub missing: Vec<&'a UploadRow>,
}

/// It has only the fields that the APIs define, so that it can be sent as it is.
#[derive(Serialize)]
struct ContainerEntry<'a> {
    r#type: &'static str,
    skill_id: &'a str,
    version: &'a str,
    #[serde(skip)]
    row: &'a UploadRow,
}

impl<'a> Container<'a> {
    pub fn new(release: &UploadReport<'a>) -> Self {
        let r#type = match release.service {
            Service::Anthropic => "custom",
            Service::OpenAi => "skill_reference",
        };
        let (mut container, mut seen) = (Self::default(), HashSet::default());
        for row in release.rows {
            let ids = match (row.outcome(), &row.earlier) {
                (Some(outcome), _) => outcome.skill_id.as_ref().zip(outcome.version_id.as_ref()),
                (None, Earlier::Deployed(skill)) => Some((&skill.skill_id, &skill.version_id)),
                (None, _) => None,
            };
            match ids {
                // Two local skills with one name have the same remote skill.
                Some((skill_id, _)) if !seen.insert(skill_id) => {}
                Some((skill_id, version)) => container.skills.push(ContainerEntry { r#type, skill_id, version, row }),
                None => container.missing.push(row),
            }
        }
        container
    }

    /// Empty if there is no entry.
    pub fn text(&self, service: Service) -> SafeText {
        if self.skills.is_empty() {
            return SafeText::default();
        }
        let mut text = SafeText::literal(match service {
            Service::Anthropic => "\nFor `container.skills` in a Messages request:\n",
            Service::OpenAi => "\nFor the shell tool's `environment.skills` in a Responses request:\n",
        });
        for (index, entry) in self.skills.iter().enumerate() {
            let json = serde_json::to_string(entry).unwrap_or_default();
            let comma = if index + 1 < self.skills.len() { "," } else { " " };
            let remark =
                if entry.row.outcome().is_some() { "" } else { ": not uploaded, so this is its older version" };
            text += safe!("  {}{} // {}{}\n", json, comma, entry.row.contents.name, remark);
        }
        if service == Service::Anthropic && self.skills.len() > MAX_IN_REQUEST {
            text += safe!("  // a request takes at most {} of these\n", MAX_IN_REQUEST);
        }
        for row in &self.missing {
            let why = match row.earlier {
                Earlier::NotDeployed => "no version is deployed",
                _ => "its deployed version is not known",
            };
            text += safe!("  // {} is missing: not uploaded, and {}\n", row.contents.name, why);
        }
        text
    }
}
