//! The `/v1/skills` calls that an upload needs. None of them deletes anything.

use std::collections::BTreeSet;

use foldhash::HashSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use super::client::Client;
use super::error::Error;
use super::multipart::Form;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// Stops a server that returns pages forever.
const MAX_PAGES: usize = 10_000;

#[derive(Clone, Debug, Deserialize)]
pub struct Version {
    pub id: String,
    pub skill_id: String,
    pub name: String,
}

#[derive(Deserialize)]
struct Page {
    data: Vec<ListedSkill>,
    next_page: Option<String>,
}

#[derive(Deserialize)]
struct ListedSkill {
    id: String,
}

#[derive(Deserialize)]
struct CreatedSkill {
    id: String,
    latest_version_id: String,
}

impl Client {
    /// The ids of the workspace's own skills, from every page.
    pub(super) fn skill_ids(&self) -> Result<BTreeSet<String>, Error> {
        let (mut ids, mut tokens) = (BTreeSet::new(), HashSet::default());
        let mut query = String::new();
        loop {
            let page: Page = self.get(&format!("/v1/skills?limit=1000&source=custom{query}"))?;
            ids.extend(page.data.into_iter().map(|skill| skill.id));
            let Some(token) = page.next_page.filter(|token| !token.is_empty()) else { return Ok(ids) };
            query = format!("&page={}", encode(&token));
            if !tokens.insert(token) || tokens.len() > MAX_PAGES {
                return Err(Error::invalid_reply(&self.endpoint, "is a list of skills that never ends"));
            }
        }
    }

    pub(super) fn latest_version(&self, skill_id: &str) -> Result<Version, Error> {
        self.get(&format!("/v1/skills/{}/versions/latest", encode(skill_id)))
    }

    pub(super) fn download_version(&self, version: &Version) -> Result<Vec<u8>, Error> {
        self.download(&format!("/v1/skills/{}/versions/{}/content", encode(&version.skill_id), encode(&version.id)))
    }

    /// Makes one attempt, because a retry could create a duplicate skill.
    pub(super) fn create_skill(&self, name: &str, form: &Form) -> Result<Version, Error> {
        let skill: CreatedSkill = self.post("/v1/skills", &form.content_type, &form.body)?;
        Ok(Version { id: skill.latest_version_id, skill_id: skill.id, name: name.to_owned() })
    }

    /// Makes one attempt, because a retry could create a duplicate version.
    pub(super) fn create_version(&self, skill_id: &str, form: &Form) -> Result<Version, Error> {
        self.post(&format!("/v1/skills/{}/versions", encode(skill_id)), &form.content_type, &form.body)
    }
}

fn encode(part: &str) -> String {
    utf8_percent_encode(part, RESERVED).to_string()
}

#[cfg(test)]
mod tests {
    #[test]
    fn ids_and_page_tokens_are_encoded_as_the_sdk_encodes_them() {
        assert_eq!(["a/b c", "page_MjAy+/=="].map(super::encode), ["a%2Fb%20c", "page_MjAy%2B%2F%3D%3D"]);
    }
}
