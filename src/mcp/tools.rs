//! The tools and their arguments. Every word of a description costs the agent context.

use anyhow::{Context, Result, bail};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::bad_call::BadCall;
use super::catalog::{Catalog, Source};
use super::{checking, reading};
use crate::config::{self, Flags};
use crate::discover::Root;
use crate::rules;
use crate::text::safe::SafeText;
use crate::text::words::{self, quote};

struct Definition {
    name: &'static str,
    description: &'static str,
    required: &'static [&'static str],
    optional: &'static [&'static str],
    run: fn(&Source, &Arguments) -> Result<SafeText>,
}

const TOOLS: [Definition; 6] = [
    Definition {
        name: "list_skills",
        description: "List the skills, each with its description.",
        required: &[],
        optional: &[],
        run: |source, _| Ok(reading::list(&source.catalog(Flags::default())?)),
    },
    Definition {
        name: "read_skill",
        description: "Read a skill's instructions. Use when its description fits the task.",
        required: &["name"],
        optional: &[],
        run: |source, given| reading::body(&source.catalog(Flags::default())?.named(given.get("name"))?),
    },
    Definition {
        name: "read_skill_file",
        description: "Read one of a skill's files, by its path inside the skill.",
        required: &["name", "path"],
        optional: &[],
        run: |source, given| {
            reading::file(&source.catalog(Flags::default())?.named(given.get("name"))?, given.get("path"))
        },
    },
    Definition {
        name: "lint_skill",
        description: "Check a skill, by name or path. target: hosts, such as `claude-ai,codex` or `all`.",
        required: &[],
        optional: &["name", "path", "target"],
        run: lint_skill,
    },
    Definition {
        name: "count_tokens",
        description: "Count a skill's tokens at each level, by name or path; or those of a text.",
        required: &[],
        optional: &["name", "path", "text"],
        run: count_tokens,
    },
    Definition {
        name: "explain_rule",
        description: "Explain a lint rule and how to fix its findings.",
        required: &["rule"],
        optional: &[],
        run: explain_rule,
    },
];

fn lint_skill(source: &Source, given: &Arguments) -> Result<SafeText> {
    let names: Vec<String> =
        given.get("target").split([',', ' ']).filter(|name| !name.is_empty()).map(From::from).collect();
    let targets = config::parse_targets(&names).or_else(|error| bail!(BadCall(error.to_string())))?;
    let catalog = source.catalog(Flags { targets, ..Flags::default() })?;
    checking::lint(given.skills(&catalog)?, catalog)
}

fn count_tokens(source: &Source, given: &Arguments) -> Result<SafeText> {
    match (given.get("text"), given.get("name"), given.get("path")) {
        ("", ..) => checking::count(&given.skills(&source.catalog(Flags::default())?)?),
        (text, "", "") => checking::count_text(text),
        _ => bail!(BadCall("give a skill or a `text`, not both".into())),
    }
}

fn explain_rule(_: &Source, given: &Arguments) -> Result<SafeText> {
    let name = given.get("rule");
    let rule = rules::find(name).with_context(|| BadCall(config::unknown_rule(name, &rules::names())))?;
    Ok(SafeText::literal(rule.page))
}

pub fn list() -> Vec<Tool> {
    let tool = |definition: &Definition| {
        let properties: JsonObject =
            definition.arguments().map(|name| (name.into(), json!({ "type": "string" }))).collect();
        let schema =
            [("type", json!("object")), ("properties", json!(properties)), ("required", json!(definition.required))];
        let schema: JsonObject = schema.into_iter().map(|(key, value)| (key.into(), value)).collect();
        Tool::new(definition.name, definition.description, schema)
            .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
    };
    TOOLS.iter().map(tool).collect()
}

pub fn call(source: &Source, name: &str, arguments: JsonObject) -> Result<SafeText> {
    let tool = TOOLS.iter().find(|tool| tool.name == name);
    let tool = tool.with_context(|| BadCall(format!("unknown tool {}", quote(name))))?;
    (tool.run)(source, &tool.accept(arguments)?)
}

impl Definition {
    fn arguments(&self) -> impl Iterator<Item = &'static str> {
        self.required.iter().chain(self.optional).copied()
    }

    /// A misspelled argument is refused: passed over, a lost `target` would read as a clean skill.
    fn accept(&self, given: JsonObject) -> Result<Arguments> {
        for (key, value) in &given {
            if !self.arguments().any(|known| known == key) {
                let known = Some(words::list(self.arguments().map(quote))).filter(|known| !known.is_empty());
                let known = known.unwrap_or_else(|| "none".into());
                bail!(BadCall(format!("unknown argument {}; {} takes {known}", quote(key), self.name)));
            }
            if !value.is_string() && !value.is_null() {
                bail!(BadCall(format!("`{key}` must be a string")));
            }
        }
        let given = Arguments(given);
        match self.required.iter().find(|key| given.get(key).is_empty()) {
            Some(key) => bail!(BadCall(format!("{} needs `{key}`", self.name))),
            None => Ok(given),
        }
    }
}

struct Arguments(JsonObject);

impl Arguments {
    /// Empty if it was not given.
    fn get(&self, key: &str) -> &str {
        self.0.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    fn skills(&self, catalog: &Catalog) -> Result<Vec<Root>> {
        match (self.get("name"), self.get("path")) {
            ("", "") => bail!(BadCall("give the skill's `name` or its `path`".into())),
            (name, "") => Ok(vec![catalog.named(name)?.root]),
            (_, path) => catalog.at(path),
        }
    }
}
