//! OpenAI's Skills API as its SDK describes it, over the same skills as Anthropic's.

use serde_json::{Value, json};

use super::api::{Api, Files, PAGE_SIZE, Skill, invalid, not_found, uploaded, zip};
use super::http::{Reply, Request};

const TIME: u64 = 1_795_465_452;

pub fn answer(api: &mut Api, request: &Request, route: &str) -> Result<Reply, Reply> {
    match (request.method.as_str(), route.split('/').collect::<Vec<_>>().as_slice()) {
        ("GET", ["skills"]) => page(request, api.skills.iter().map(skill_json).collect()),
        ("POST", ["skills"]) => {
            let (name, files) = files(request)?;
            api.add(&name, &name, files);
            Ok(Reply::json(200, &skill_json(api.skills.last().unwrap())))
        }
        (_, ["skills", id, rest @ ..]) => match api.skills.iter_mut().find(|skill| skill.id == *id) {
            Some(skill) => answer_for_skill(skill, request, rest),
            None => Err(not_found(&format!("No such skill: {id}"))),
        },
        _ => Err(not_found("Not found")),
    }
}

fn answer_for_skill(skill: &mut Skill, request: &Request, route: &[&str]) -> Result<Reply, Reply> {
    let numbers = 1..=skill.versions.len();
    let number = |text: &str| {
        numbers.clone().find(|number| number.to_string() == text).ok_or_else(|| not_found("No such version"))
    };
    match (request.method.as_str(), route) {
        ("GET", []) => Ok(Reply::json(200, &skill_json(skill))),
        ("POST", []) => {
            skill.default = number(request.json()["default_version"].as_str().unwrap_or_default())?;
            Ok(Reply::json(200, &skill_json(skill)))
        }
        ("GET", ["versions"]) => {
            page(request, numbers.clone().rev().map(|number| version_json(skill, number)).collect())
        }
        ("GET", ["versions", version, "content"]) => {
            Ok(Reply::new(200, zip(&skill.name, &skill.versions[number(version)? - 1])))
        }
        ("POST", ["versions"]) => {
            skill.versions.push(files(request)?.1);
            if request.parts("default").iter().any(|(_, value)| value == b"true") {
                skill.default = skill.versions.len();
            }
            Ok(Reply::json(200, &version_json(skill, skill.versions.len())))
        }
        _ => Err(not_found("Not found")),
    }
}

fn files(request: &Request) -> Result<(String, Files), Reply> {
    uploaded([request.parts("files"), request.parts("files[]")].concat())
}

fn skill_json(skill: &Skill) -> Value {
    json!({
        "object": "skill", "id": skill.id, "name": skill.name, "description": "A skill.", "created_at": TIME,
        "default_version": skill.default.to_string(), "latest_version": skill.versions.len().to_string(),
    })
}

fn version_json(skill: &Skill, number: usize) -> Value {
    json!({
        "object": "skill.version", "id": format!("skillver_{number}"), "skill_id": skill.id,
        "version": number.to_string(), "name": skill.name, "description": "A skill.", "created_at": TIME,
    })
}

fn page(request: &Request, all: Vec<Value>) -> Result<Reply, Reply> {
    let start = match request.query("after") {
        Some(id) => all.iter().position(|item| item["id"] == id).ok_or_else(|| invalid("Invalid 'after'"))? + 1,
        None => 0,
    };
    let data = &all[start..all.len().min(start + PAGE_SIZE)];
    let [first_id, last_id] = [data.first(), data.last()].map(|item| item.map(|item| &item["id"]));
    let has_more = start + PAGE_SIZE < all.len();
    let page =
        json!({ "object": "list", "data": data, "first_id": first_id, "last_id": last_id, "has_more": has_more });
    Ok(Reply::json(200, &page))
}
