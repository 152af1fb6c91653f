//! The tools and their arguments. Descriptions are short, because they use the agent's context.

use anyhow::{Context, Result, bail};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use super::catalog::{Catalog, ServedPaths};
use super::{BadCall, checking, reading};
use crate::commands::doctor::{self, Machine, report};
use crate::commands::search::SearchIndex;
use crate::config::{self, Flags};
use crate::fs::Disk;
use crate::hosts::Target;
use crate::output::style::without_colours;
use crate::package::discover::Root;
use crate::package::skill::entries;
use crate::rules;
use crate::text::safe::{SafeText, safe};
use crate::text::words::{self, quote};

struct ToolDefinition {
    name: &'static str,
    description: &'static str,
    required: &'static [&'static str],
    optional: &'static [&'static str],
    run: fn(&ServedPaths, &Arguments) -> Result<SafeText>,
}

const TOOLS: &[ToolDefinition] = &[
    ToolDefinition {
        name: "list_skills",
        description: "List the skills, each with its description.",
        required: &[],
        optional: &[],
        run: |served, _| Ok(reading::list(&served.catalog(Flags::default())?)),
    },
    ToolDefinition {
        name: "read_skill",
        description: "Read a skill's instructions. Use when its description fits the task.",
        required: &["name"],
        optional: &[],
        run: |served, arguments| reading::body(&served.catalog(Flags::default())?.named(arguments.get("name"))?),
    },
    ToolDefinition {
        name: "read_skill_file",
        description: "Read one of a skill's files, by its path inside the skill.",
        required: &["name", "path"],
        optional: &[],
        run: |served, arguments| {
            reading::file(&served.catalog(Flags::default())?.named(arguments.get("name"))?, arguments.get("path"))
        },
    },
    ToolDefinition {
        name: "rank_skills",
        description: "Rank the skills for a request, by shared words.",
        required: &["request"],
        optional: &[],
        run: |served, arguments| Ok(rank(&served.catalog(Flags::default())?, arguments.get("request"))),
    },
    ToolDefinition {
        name: "lint_skill",
        description: "Check a skill, by name or path. target: hosts, such as `claude-ai,codex` or `all`.",
        required: &[],
        optional: &["name", "path", "target"],
        run: lint_skill,
    },
    ToolDefinition {
        name: "count_tokens",
        description: "Count the tokens of a skill, by name or path, or of a text.",
        required: &[],
        optional: &["name", "path", "text"],
        run: count_tokens,
    },
    ToolDefinition {
        name: "explain_rule",
        description: "Explain a lint rule and how to fix its findings.",
        required: &["rule"],
        optional: &[],
        run: explain_rule,
    },
    ToolDefinition {
        name: "doctor",
        description: "Say why an installed skill is not offered to the model. target: a host, such as `codex`.",
        required: &[],
        optional: &["name", "target"],
        run: |_, arguments| doctor_report(arguments.get("name"), arguments.get("target")),
    },
];

fn lint_skill(served: &ServedPaths, arguments: &Arguments) -> Result<SafeText> {
    let names: Vec<String> =
        arguments.get("target").split([',', ' ']).filter(|name| !name.is_empty()).map(From::from).collect();
    let targets = config::parse_targets(&names)?;
    let catalog = served.catalog(Flags { targets, ..Flags::default() })?;
    checking::lint(arguments.skills(&catalog)?, catalog)
}

fn count_tokens(served: &ServedPaths, arguments: &Arguments) -> Result<SafeText> {
    match (arguments.get("text"), arguments.get("name"), arguments.get("path")) {
        ("", ..) => {
            let catalog = served.catalog(Flags::default())?;
            checking::count(&arguments.skills(&catalog)?, &catalog)
        }
        (text, "", "") => checking::count_text(text),
        _ => bail!(BadCall("give a skill or a `text`, not both".into())),
    }
}

fn explain_rule(_: &ServedPaths, arguments: &Arguments) -> Result<SafeText> {
    let name = arguments.get("rule");
    let rule = rules::find(name).with_context(|| config::unknown_rule(name, &rules::names()))?;
    Ok(SafeText::literal(rule.page))
}

pub fn list() -> Vec<Tool> {
    let tool = |definition: &ToolDefinition| {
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

pub fn call(served: &ServedPaths, name: &str, arguments: JsonObject) -> Result<SafeText> {
    let tool = TOOLS.iter().find(|tool| tool.name == name);
    let tool = tool.with_context(|| BadCall(format!("unknown tool {}", quote(name))))?;
    (tool.run)(served, &tool.validate(arguments)?)
}

impl ToolDefinition {
    fn arguments(&self) -> impl Iterator<Item = &'static str> {
        self.required.iter().chain(self.optional).copied()
    }

    /// An unknown argument is an error. If a misspelled `target` were ignored, the skill could wrongly look clean.
    fn validate(&self, arguments: JsonObject) -> Result<Arguments> {
        for (key, value) in &arguments {
            if !self.arguments().any(|known| known == key) {
                let known = words::list(self.arguments().map(quote));
                let known = if known.is_empty() { "none" } else { &known };
                bail!(BadCall(format!("unknown argument {}; {} takes {known}", quote(key), self.name)));
            }
            if !value.is_string() && !value.is_null() {
                bail!(BadCall(format!("`{key}` must be a string")));
            }
        }
        let arguments = Arguments(arguments);
        match self.required.iter().find(|key| arguments.get(key).is_empty()) {
            Some(key) => bail!(BadCall(format!("{} needs `{key}`", self.name))),
            None => Ok(arguments),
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

const MAX_RANKED: usize = 5;

/// Ranks the skills for a request.
fn rank(catalog: &Catalog, request: &str) -> SafeText {
    let mut entries = catalog.filter_map(|skill| Some(entries::entry(&skill, skill.root.host())));
    entries.retain(|entry| !entry.is_manual_only);
    let ranking =
        SearchIndex::new(entries.iter().map(|entry| (entry.name.as_str(), entry.plain_description()))).rank(request);
    let line = |(skill, score): &(usize, f64)| SafeText::line(&format!("{} (score {score:.1})", entries[*skill].name));
    let mut lines: Vec<SafeText> = ranking.iter().take(MAX_RANKED).map(line).collect();
    if lines.is_empty() {
        lines.push(safe!("No skill's name or description shares a word with this request."));
    }
    lines.push(safe!("This is a hint from shared words. A model may pick another skill."));
    SafeText::join(lines, "\n")
}

/// Says which installed skills a host offers, and why not the others. An argument that was not given is empty.
fn doctor_report(name: &str, target: &str) -> Result<SafeText> {
    let host = match target {
        "" => Target::ClaudeCode,
        id => doctor::parse_host(id)?,
    };
    let name = if name.is_empty() { None } else { Some(name) };
    let machine = Machine::from_environment(&Disk)?;
    let installation = doctor::examine(&machine, host, name);
    let errors: SafeText = installation.errors.iter().map(|error| safe!("error: {}\n", error)).collect();
    Ok(without_colours(&(errors + report::text(&machine, &installation, name))))
}
