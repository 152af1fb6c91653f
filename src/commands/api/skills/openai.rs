//! OpenAI's `/skills`. The list has each name. A URL names a version by its number, so that is its id here.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Deployed, Form, SkillListItem, SkillsApi, Version, all_pages, field, segment};
use crate::commands::api::client::Client;
use crate::commands::api::error::Error;

/// The SDK writes `files[]` only for a list of files.
const FILE_FIELD: &str = "files";

pub struct OpenAi;

/// The entries are read one by one, so that a malformed entry does not hide the others.
#[derive(Deserialize)]
struct Page {
    data: Vec<Value>,
    has_more: Option<bool>,
}

impl SkillsApi for OpenAi {
    fn list(&self, client: &Client) -> Result<Vec<SkillListItem>, Error> {
        let listed = |skill: &Value| SkillListItem {
            skill_id: skill["id"].as_str().unwrap_or_default().to_owned(),
            label: skill["name"].as_str().map(str::to_owned),
            latest_version_id: field(client, skill, "latest_version").ok(),
            deployed: deployed(client, skill).ok(),
        };
        Ok(pages(client, "/skills?limit=100")?.iter().map(listed).collect())
    }

    fn get(&self, client: &Client, skill_id: &str) -> Result<Deployed, Error> {
        let skill = deployed(client, &client.get(&skill_path(client, skill_id)?)?)?;
        Ok(Deployed { skill_id: skill_id.to_owned(), ..skill })
    }

    fn versions(&self, client: &Client, skill_id: &str) -> Result<Vec<Version>, Error> {
        let versions = pages(client, &format!("{}/versions?limit=100&order=desc", skill_path(client, skill_id)?))?;
        versions.iter().map(|version| Version::from_reply(client, version, "version")).collect()
    }

    fn download(&self, client: &Client, skill_id: &str, version_id: &str) -> Result<Vec<u8>, Error> {
        let version = segment(client, version_id)?;
        client.download(&format!("{}/versions/{version}/content", skill_path(client, skill_id)?))
    }

    fn create(&self, client: &Client, name: &str, archive: &[u8]) -> Result<Deployed, Error> {
        deployed(client, &client.post_form("/skills", &Form::new(&[], FILE_FIELD, name, archive))?)
    }

    fn add_version(&self, client: &Client, skill: &Deployed, archive: &[u8]) -> Result<Deployed, Error> {
        let form = Form::new(&[("default", "true")], FILE_FIELD, &skill.name, archive);
        let version = client.post_form(&format!("{}/versions", skill_path(client, &skill.skill_id)?), &form)?;
        Deployed::new(&skill.name, &skill.skill_id, field(client, &version, "version")?).checked(client)
    }

    fn make_latest_the_default(&self, client: &Client, skill: &Deployed) -> Result<Deployed, Error> {
        let (path, body) =
            (skill_path(client, &skill.skill_id)?, json!({ "default_version": skill.latest_version_id }));
        deployed(client, &client.set(&path, &body)?)
    }
}

fn skill_path(client: &Client, skill_id: &str) -> Result<String, Error> {
    Ok(format!("/skills/{}", segment(client, skill_id)?))
}

fn deployed(client: &Client, skill: &Value) -> Result<Deployed, Error> {
    let skill = Deployed {
        name: field(client, skill, "name")?,
        skill_id: field(client, skill, "id")?,
        version_id: field(client, skill, "default_version")?,
        latest_version_id: field(client, skill, "latest_version")?,
    };
    skill.checked(client)
}

fn pages(client: &Client, query: &str) -> Result<Vec<Value>, Error> {
    all_pages(client, |cursor| {
        let cursor = cursor.map(|cursor| format!("&after={cursor}")).unwrap_or_default();
        let page: Page = client.get(&format!("{query}{cursor}"))?;
        if page.data.is_empty() && page.has_more == Some(true) {
            return Err(super::empty_page(client));
        }
        // As in the SDK, only `false` or an empty page ends the list.
        let last = page.data.last().filter(|_| page.has_more != Some(false));
        let next = last.map(|last| field(client, last, "id")).transpose()?;
        Ok((page.data, next))
    })
}
