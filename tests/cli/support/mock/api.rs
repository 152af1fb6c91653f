//! Anthropic's API as its documentation and SDK describe it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};

use super::http::{Reply, Request};
use super::{model, openai};

pub const KEY: &str = "dummy-key-for-the-mock";
/// Small, so that every listing has pages.
pub const PAGE_SIZE: usize = 2;
/// The tokens that `count_tokens` adds for a message, besides one for each word.
const MESSAGE_FRAME: usize = 7;
const TIME: &str = "2026-11-23T20:24:12.647016Z";

/// Bytes by path, from the skill's root.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Skill {
    pub id: String,
    pub name: String,
    pub label: String,
    /// Oldest first.
    pub versions: Vec<Files>,
    /// The number of the default version, from 1. Only OpenAI has one.
    pub default: usize,
}

#[derive(Default)]
pub struct Api {
    pub skills: Vec<Skill>,
}

impl Api {
    /// Adds a skill as if someone else had, and gives its id.
    pub fn add(&mut self, name: &str, label: &str, files: Files) -> String {
        let id = format!("skill_{:02}", self.skills.len() + 1);
        self.skills.push(Skill {
            id: id.clone(),
            name: name.into(),
            label: label.into(),
            versions: vec![files],
            default: 1,
        });
        id
    }

    /// How many versions each skill has.
    pub fn versions(&self) -> Vec<usize> {
        self.skills.iter().map(|skill| skill.versions.len()).collect()
    }

    pub fn answer(&mut self, request: &Request) -> Reply {
        if request.header("authorization") != Some(&format!("Bearer {KEY}")) {
            return Reply::error(401, "authentication_error", "invalid API key");
        }
        if request.path() == "/v1/chat/completions" {
            return model::answer_chat(request);
        }
        if let Some(route) = request.path().strip_prefix("/openai/v1/") {
            return openai::answer(self, request, route).unwrap_or_else(|refusal| refusal);
        }
        if request.header("anthropic-version").is_none() {
            return invalid("anthropic-version: header is required");
        }
        let route: Vec<&str> = request.path().split('/').skip_while(|part| *part != "v1").skip(1).collect();
        let answer = match (request.method.as_str(), route.as_slice()) {
            ("POST", ["messages"]) => Ok(model::answer_message(request)),
            ("POST", ["messages", "count_tokens"]) => count_tokens(request),
            ("GET", ["skills"]) => page(request, self.skills.iter().map(Skill::json).collect()),
            ("POST", ["skills"]) => uploaded(request.files()).map(|(name, files)| {
                self.add(&name, &name, files);
                Reply::json(200, &self.skills.last().unwrap().json())
            }),
            (_, ["skills", id, rest @ ..]) => match self.skills.iter_mut().find(|skill| skill.id == *id) {
                Some(skill) => skill.answer(request, rest),
                None => Err(not_found(&format!("Skill not found: {id}"))),
            },
            _ => Err(not_found("Not found")),
        };
        answer.unwrap_or_else(|refusal| refusal)
    }
}

impl Skill {
    fn answer(&mut self, request: &Request, route: &[&str]) -> Result<Reply, Reply> {
        match (request.method.as_str(), route) {
            ("GET", []) => Ok(Reply::json(200, &self.json())),
            ("GET", ["versions"]) => {
                page(request, (1..=self.versions.len()).rev().map(|number| self.version_json(number)).collect())
            }
            ("GET", ["versions", "latest"]) => Ok(Reply::json(200, &self.version_json(self.versions.len()))),
            ("GET", ["versions", id, "content"]) => {
                let number = (1..=self.versions.len()).find(|number| self.version_id(*number) == *id);
                let number = number.ok_or_else(|| invalid(&format!("Invalid version id: '{id}'")))?;
                Ok(Reply::new(200, zip(&self.name, &self.versions[number - 1])))
            }
            ("POST", ["versions"]) => {
                let (name, files) = uploaded(request.files())?;
                if name != self.name {
                    return Err(invalid("Skill name in SKILL.md must be consistent across all versions"));
                }
                self.versions.push(files);
                Ok(Reply::json(200, &self.version_json(self.versions.len())))
            }
            _ => Err(not_found("Not found")),
        }
    }

    fn version_id(&self, number: usize) -> String {
        format!("{}v{number}", self.id.replace("skill", "skver"))
    }

    fn json(&self) -> Value {
        json!({
            "type": "skill", "id": self.id, "display_name": self.label, "source": { "type": "custom" },
            "latest_version_id": self.version_id(self.versions.len()), "created_at": TIME, "updated_at": TIME,
        })
    }

    fn version_json(&self, number: usize) -> Value {
        json!({
            "type": "skill_version", "id": self.version_id(number), "skill_id": self.id,
            "name": self.name, "description": "A skill.", "created_at": TIME,
        })
    }
}

fn page(request: &Request, all: Vec<Value>) -> Result<Reply, Reply> {
    let start = match request.query("page") {
        Some(token) => token.strip_prefix("page+/=").and_then(|start| start.parse().ok()),
        None => Some(0),
    };
    let start = start.ok_or_else(|| invalid("page is not a valid page token."))?;
    let next = Some(start + PAGE_SIZE).filter(|next| *next < all.len());
    let data: Vec<Value> = all.into_iter().skip(start).take(PAGE_SIZE).collect();
    Ok(Reply::json(200, &json!({ "data": data, "next_page": next.map(|next| format!("page+/={next}")) })))
}

pub fn invalid(message: &str) -> Reply {
    Reply::error(400, "invalid_request_error", message)
}

pub fn not_found(message: &str) -> Reply {
    Reply::error(404, "not_found_error", message)
}

fn count_tokens(request: &Request) -> Result<Reply, Reply> {
    let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    body["model"].as_str().filter(|model| model.starts_with("claude-")).ok_or_else(|| not_found("model"))?;
    match body["messages"][0]["content"].as_str().unwrap_or_default().split_whitespace().count() {
        0 => Err(invalid("messages: text content blocks must contain non-whitespace text")),
        words => Ok(Reply::json(200, &json!({ "input_tokens": MESSAGE_FRAME + words }))),
    }
}

/// The name and files of an upload, sent as loose files or as one zip.
pub fn uploaded(parts: Vec<(String, Vec<u8>)>) -> Result<(String, Files), Reply> {
    let parts = match parts.as_slice() {
        [] => return Err(invalid("files[]: Field required")),
        [(name, bytes)] if name.ends_with(".zip") => unzip(bytes),
        loose => loose.iter().cloned().collect(),
    };
    let in_folder = |(path, bytes): (String, Vec<u8>)| Some((path.split_once('/')?.1.to_owned(), bytes));
    let files: Files = parts.into_iter().filter_map(in_folder).collect();
    let text = String::from_utf8_lossy(files.get("SKILL.md").ok_or_else(|| invalid("SKILL.md not found"))?);
    let name = text.lines().find_map(|line| line.strip_prefix("name:")).ok_or_else(|| invalid("no name"))?;
    Ok((name.trim().trim_matches(['"', '\'']).to_owned(), files))
}

pub fn unzip(bytes: &[u8]) -> Files {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let entries = (0..archive.len()).map(|index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (String::from_utf8_lossy(entry.name_raw()).into_owned(), bytes)
    });
    entries.collect()
}

/// Zipped again, in another order and with a folder entry: a download need not have the upload's bytes.
pub fn zip(name: &str, files: &Files) -> Vec<u8> {
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    writer.add_directory(name, options).unwrap();
    for (path, bytes) in files.iter().rev() {
        writer.start_file(format!("{name}/{path}"), options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
