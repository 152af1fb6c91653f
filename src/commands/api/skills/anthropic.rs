//! Anthropic's `/v1/skills`. Only a version has the skill's name, and the latest version is always the default.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Deployed, Form, SkillListItem, SkillsApi, Version, all_pages, segment};
use crate::commands::api::client::Client;
use crate::commands::api::error::Error;

const FILE_FIELD: &str = "files[]";

pub struct Anthropic;

#[derive(Deserialize)]
struct Page<T> {
    data: Vec<T>,
    next_page: Option<String>,
}

#[derive(Deserialize)]
struct ListedSkill {
    id: String,
    display_name: Option<String>,
    latest_version_id: Option<String>,
}

#[derive(Deserialize)]
struct CreatedSkill {
    id: String,
    latest_version_id: String,
}

#[derive(Deserialize)]
struct NamedVersion {
    id: String,
    name: String,
}

impl SkillsApi for Anthropic {
    fn list(&self, client: &Client) -> Result<Vec<SkillListItem>, Error> {
        let skills: Vec<ListedSkill> = pages(client, "/v1/skills?limit=1000&source=custom")?;
        let listed = |skill: ListedSkill| SkillListItem {
            skill_id: skill.id,
            label: skill.display_name,
            latest_version_id: skill.latest_version_id,
            deployed: None,
        };
        Ok(skills.into_iter().map(listed).collect())
    }

    fn get(&self, client: &Client, skill_id: &str) -> Result<Deployed, Error> {
        let latest: NamedVersion = client.get(&format!("{}/latest", versions_path(client, skill_id)?))?;
        Deployed::new(&latest.name, skill_id, latest.id).checked(client)
    }

    fn versions(&self, client: &Client, skill_id: &str) -> Result<Vec<Version>, Error> {
        let versions: Vec<Value> = pages(client, &format!("{}?limit=1000", versions_path(client, skill_id)?))?;
        versions.iter().map(|version| Version::from_reply(client, version, "id")).collect()
    }

    fn download(&self, client: &Client, skill_id: &str, version_id: &str) -> Result<Vec<u8>, Error> {
        client.download(&format!("{}/{}/content", versions_path(client, skill_id)?, segment(client, version_id)?))
    }

    fn create(&self, client: &Client, name: &str, archive: &[u8]) -> Result<Deployed, Error> {
        let skill: CreatedSkill = client.post_form("/v1/skills", &Form::new(&[], FILE_FIELD, name, archive))?;
        Deployed::new(name, &skill.id, skill.latest_version_id).checked(client)
    }

    fn add_version(&self, client: &Client, skill: &Deployed, archive: &[u8]) -> Result<Deployed, Error> {
        let form = Form::new(&[], FILE_FIELD, &skill.name, archive);
        let version: NamedVersion = client.post_form(&versions_path(client, &skill.skill_id)?, &form)?;
        Deployed::new(&skill.name, &skill.skill_id, version.id).checked(client)
    }

    fn make_latest_the_default(&self, _: &Client, skill: &Deployed) -> Result<Deployed, Error> {
        Ok(skill.clone())
    }
}

fn versions_path(client: &Client, skill_id: &str) -> Result<String, Error> {
    Ok(format!("/v1/skills/{}/versions", segment(client, skill_id)?))
}

fn pages<T: DeserializeOwned>(client: &Client, query: &str) -> Result<Vec<T>, Error> {
    all_pages(client, |cursor| {
        let cursor = cursor.map(|cursor| format!("&page={cursor}")).unwrap_or_default();
        let page: Page<T> = client.get(&format!("{query}{cursor}"))?;
        Ok((page.data, page.next_page))
    })
}
