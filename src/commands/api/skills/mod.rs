//! The Skills API calls, in a form that both services fit. None of them deletes anything.

mod anthropic;
mod openai;

use foldhash::HashSet;
use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::client::Client;
use super::error::Error;
use super::service::Service;
use crate::text::{digest, words};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// Stops a server that returns pages forever.
const MAX_PAGES: usize = 10_000;
const MAX_ID_BYTES: usize = 256;

/// A remote skill.
#[derive(Clone)]
pub struct Deployed {
    pub name: String,
    pub skill_id: String,
    /// The version that a request gets if it names none.
    pub version_id: String,
    /// Only OpenAI lets this differ from `version_id`.
    pub latest_version_id: String,
}

pub struct Version {
    pub version_id: String,
    /// In UTC, to the second, as in `2026-11-23T20:24:12Z`.
    pub created_at: Option<String>,
    pub(super) name: Option<String>,
}

/// An entry of the list of skills.
pub(super) struct SkillListItem {
    pub skill_id: String,
    /// What the service shows for the skill. It need not be the name.
    pub label: Option<String>,
    pub latest_version_id: Option<String>,
    /// `None` if it takes another request to find out.
    pub deployed: Option<Deployed>,
}

/// The calls that differ between the services. A call that creates something makes one attempt, because a retry could
/// create a duplicate.
pub(super) trait SkillsApi: Sync {
    fn list(&self, client: &Client) -> Result<Vec<SkillListItem>, Error>;
    fn get(&self, client: &Client, skill_id: &str) -> Result<Deployed, Error>;
    /// Newest first.
    fn versions(&self, client: &Client, skill_id: &str) -> Result<Vec<Version>, Error>;
    fn download(&self, client: &Client, skill_id: &str, version_id: &str) -> Result<Vec<u8>, Error>;
    fn create(&self, client: &Client, name: &str, archive: &[u8]) -> Result<Deployed, Error>;
    /// Adds a version that is also the default.
    fn add_version(&self, client: &Client, skill: &Deployed, archive: &[u8]) -> Result<Deployed, Error>;
    fn make_latest_the_default(&self, client: &Client, skill: &Deployed) -> Result<Deployed, Error>;
}

impl Client {
    pub(super) fn skills(&self) -> &'static dyn SkillsApi {
        match self.endpoint.service {
            Service::Anthropic => &anthropic::Anthropic,
            Service::OpenAi => &openai::OpenAi,
        }
    }
}

impl Deployed {
    /// A skill whose latest version is the default.
    pub(super) fn new(name: &str, skill_id: &str, version_id: String) -> Self {
        Self { name: name.into(), skill_id: skill_id.into(), latest_version_id: version_id.clone(), version_id }
    }

    /// Refuses text from the server that must not go into a URL or the output.
    pub(super) fn checked(self, client: &Client) -> Result<Self, Error> {
        for id in [&self.skill_id, &self.version_id, &self.latest_version_id] {
            check_id(client, id)?;
        }
        if self.name.len() > MAX_ID_BYTES || client.endpoint.is_key_in(&self.name) {
            return Err(unusable(client, "name", &self.name));
        }
        Ok(self)
    }
}

impl Version {
    /// The services differ in the field that has the id, and in the form of the time.
    fn from_reply(client: &Client, version: &Value, id_field: &str) -> Result<Self, Error> {
        let version_id = field(client, version, id_field)?;
        check_id(client, &version_id)?;
        let seconds = match &version["created_at"] {
            Value::String(text) => text.parse().ok().map(Timestamp::as_second),
            other => other.as_i64(),
        };
        let created_at = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()).map(|time| time.to_string());
        Ok(Self { version_id, created_at, name: version["name"].as_str().map(str::to_owned) })
    }
}

fn field(client: &Client, object: &Value, name: &str) -> Result<String, Error> {
    match &object[name] {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(Error::invalid_reply(&client.endpoint, &format!("has no `{name}`"))),
    }
}

fn check_id(client: &Client, id: &str) -> Result<(), Error> {
    let is_plain = id.len() <= MAX_ID_BYTES && id.bytes().all(|byte| byte.is_ascii_graphic());
    // Encoding leaves dots alone, and a server reads `..` as the parent path.
    if !is_plain || matches!(id, "" | "." | "..") || client.endpoint.is_key_in(id) {
        return Err(unusable(client, "id", id));
    }
    Ok(())
}

fn unusable(client: &Client, what: &str, text: &str) -> Error {
    let message = format!("{} is not a usable {what}", words::quote(&client.sanitize(text)));
    Error::new(message, "check the skill in the service's console")
}

/// An id as one segment of a path.
fn segment(client: &Client, id: &str) -> Result<String, Error> {
    check_id(client, id).map(|()| encode(id))
}

fn encode(part: &str) -> String {
    utf8_percent_encode(part, RESERVED).to_string()
}

/// A list that is cut short would make a deployed skill look new.
fn empty_page(client: &Client) -> Error {
    Error::invalid_reply(&client.endpoint, "is an empty page that says that there is more")
}

/// Joins all pages. `fetch` takes an encoded cursor, and returns that page with the next cursor.
fn all_pages<T>(
    client: &Client,
    fetch: impl Fn(Option<&str>) -> Result<(Vec<T>, Option<String>), Error>,
) -> Result<Vec<T>, Error> {
    let (mut items, mut cursors) = (Vec::new(), HashSet::default());
    let mut cursor = None;
    loop {
        let (page, next) = fetch(cursor.as_deref())?;
        items.extend(page);
        let Some(next) = next.filter(|next| !next.is_empty()) else { return Ok(items) };
        cursor = Some(encode(&next));
        if !cursors.insert(next) || cursors.len() > MAX_PAGES {
            return Err(Error::invalid_reply(&client.endpoint, "is a list that never ends"));
        }
    }
}

pub struct Form {
    pub content_type: String,
    pub body: Vec<u8>,
}

impl Form {
    /// `fields` are text parts, which come before the archive.
    pub fn new(fields: &[(&str, &str)], file_field: &str, name: &str, archive: &[u8]) -> Self {
        // An archive cannot hold its own hash, so it cannot hold the boundary.
        let boundary = &digest::sha256(archive)[..32];
        let name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        let mut head = String::new();
        for (field, value) in fields {
            head += &format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{field}\"\r\n\r\n{value}\r\n");
        }
        head += &format!(
            "--{boundary}\r\n\
             Content-Disposition: form-data; name=\"{file_field}\"; filename=\"{name}.zip\"\r\n\
             Content-Type: application/zip\r\n\r\n"
        );
        let tail = format!("\r\n--{boundary}--\r\n");
        Self {
            content_type: format!("multipart/form-data; boundary={boundary}"),
            body: [head.as_bytes(), archive, tail.as_bytes()].concat(),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ids_and_page_tokens_are_encoded_as_the_sdk_encodes_them() {
        assert_eq!(["a/b c", "page_MjAy+/=="].map(super::encode), ["a%2Fb%20c", "page_MjAy%2B%2F%3D%3D"]);
    }

    #[test]
    fn the_form_has_the_bytes_that_the_python_sdk_sends() {
        let form = super::Form::new(&[], "files[]", "demo-skill", b"PK");
        let boundary = form.content_type.strip_prefix("multipart/form-data; boundary=").unwrap();
        assert_eq!(
            String::from_utf8_lossy(&form.body).replace(boundary, "B"),
            "--B\r\nContent-Disposition: form-data; name=\"files[]\"; filename=\"demo-skill.zip\"\r\n\
             Content-Type: application/zip\r\n\r\nPK\r\n--B--\r\n"
        );
    }
}
