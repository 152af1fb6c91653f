//! Parses a trigger file as JSON, JSON Lines or YAML.

use serde_json::Value;

use super::Broken;
use crate::frontmatter::yaml::{self, Node, Type};
use crate::text::{lines, words};

pub const EXTENSIONS: [&str; 4] = ["json", "jsonl", "yaml", "yml"];

pub fn parse(text: &str, extension: &str) -> Result<Value, Broken> {
    match extension.to_ascii_lowercase().as_str() {
        "json" => parse_json(text, 0, text),
        "jsonl" => {
            let is_case = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
            let text = &*lines::without_lone_cr(text);
            let mut cases = Vec::new();
            for (start, line) in lines::with_offsets(text).filter(|(_, line)| is_case(line)) {
                match parse_json(text, start, line)? {
                    Value::Array(several) => cases.extend(several),
                    case => cases.push(case),
                }
            }
            Ok(cases.into())
        }
        _ => match yaml::parse(text, 0..text.len()) {
            Ok(root) => Ok(root.as_ref().map(from_yaml).unwrap_or_default()),
            Err(error) => Err(Broken::at(text, error.offset, format!("invalid YAML: {}", error.message))),
        },
    }
}

/// Parses `json`, which is the part of `text` from `start`.
fn parse_json(text: &str, start: usize, json: &str) -> Result<Value, Broken> {
    serde_json::from_str(json).map_err(|error| {
        let line_start = lines::with_offsets(json).take(error.line()).last().map_or(0, |(offset, _)| offset);
        Broken::at(text, start + line_start, format!("invalid JSON: {}", words::without_position(&error)))
    })
}

/// A number stays text, because it may be a request.
fn from_yaml(node: &Node) -> Value {
    let text = node.text().unwrap_or_default();
    match node.kind() {
        Type::Null | Type::Unreadable => Value::Null,
        Type::Boolean => text.eq_ignore_ascii_case("true").into(),
        Type::Text | Type::Number | Type::Date => text.into(),
        Type::List => node.items().iter().map(from_yaml).collect(),
        Type::Map => node.entries().iter().map(|entry| (entry.name(), from_yaml(&entry.value))).collect(),
    }
}
