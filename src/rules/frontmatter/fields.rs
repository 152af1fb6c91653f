//! The types and limits of the frontmatter's values.

use std::cell::LazyCell;

use crate::hosts::keys::{self, Shape};
use crate::hosts::loaders::{self, FieldLoader};
use crate::hosts::{Effects, effects, limits};
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::skill::frontmatter::write;
use crate::skill::frontmatter::yaml::{MapEntry, Node, Style, Type};
use crate::target::{Severity, Target, Targets};
use crate::text::edit::Edit;
use crate::text::words::{self, number, quote};

pub const WRONG_TYPE: Rule = rule!("wrong-type", Check::Skill(wrong_type));
pub const INVALID_COMPATIBILITY: Rule = rule!("invalid-compatibility", Check::Skill(invalid_compatibility));
pub const INVALID_METADATA: Rule = rule!("invalid-metadata", Check::Skill(invalid_metadata));

/// Quotes a value that is written on one line, so that YAML reads it as text.
pub fn quote_edit(text: &str, node: &Node) -> Option<Edit> {
    let typed = &text[node.span.clone()];
    let is_quotable = matches!(node.style, Style::Plain | Style::Flow)
        && !node.is_decorated
        && !typed.is_empty()
        && !typed.contains('\n');
    is_quotable.then(|| Edit::replace(node.span.clone(), write::quoted(typed)))
}

fn wrong_type(context: &Context) -> Vec<Finding> {
    let loader = LazyCell::new(|| FieldLoader::new(context.skill));
    let findings = context.skill.frontmatter.entries.iter().filter_map(|entry| {
        let (key, kind) = (keys::find(entry.name())?, entry.value.kind());
        let legacy_type =
            if matches!(key.name, "name" | "description") { loaders::legacy_type(&entry.value) } else { None };
        let kind = legacy_type.unwrap_or(kind);
        if matches!(kind, Type::Text | Type::Null | Type::Unreadable) {
            return None;
        }
        let is_collection = matches!(kind, Type::List | Type::Map);
        let cause = format!("{} is {}, not text", quote(key.name), kind.noun());
        let with_gemini_fallback = |effects: Effects| effects.with(Target::Gemini, loader.gemini_after_failure);
        let finding = match (key.name, kind) {
            // The simulated loaders decide which hosts this affects.
            _ if legacy_type.is_some() => Finding::mistake(
                Effects::FINE,
                format!("older YAML parsers read {} as {}, not text", quote(key.name), kind.noun()),
            ),
            ("name", _) if is_collection => Finding::mistake(with_gemini_fallback(effects::NAME_IS_COLLECTION), cause),
            ("name", _) => Finding::mistake(with_gemini_fallback(effects::NAME_NOT_TEXT), cause),
            ("description", _) if is_collection => {
                Finding::mistake(with_gemini_fallback(effects::DESCRIPTION_LIST), cause)
            }
            ("description", _) => Finding::mistake(with_gemini_fallback(effects::DESCRIPTION_SCALAR), cause),
            ("argument-hint", _) if is_collection => Finding::mistake(effects::HINT_IS_LIST, cause),
            ("compatibility", _) if is_collection => Finding::mistake(effects::BAD_COMPATIBILITY, cause),
            // A list in brackets is reported by `unsupported-yaml`.
            ("allowed-tools", Type::List) if entry.value.style == Style::Block => {
                let finding =
                    Finding::on_hosts(effects::TOOLS_AS_LIST, "`allowed-tools` is a list").subject([key.name]);
                return Some(
                    finding
                        .at(entry.key.span.clone(), "")
                        .help("write the tools as one string, with spaces between them"),
                );
            }
            (_, Type::Map) if key.shape == Shape::TextOrList => Finding::warning(cause),
            ("license", _) if is_collection => Finding::on_hosts(spec_only(&entry.value), cause),
            _ if is_collection && key.shape == Shape::Text => Finding::warning(cause),
            _ => return None,
        };
        let fix = quote_edit(context.skill.text(), &entry.value).map(|edit| Fix::safe_edits("Quote the value", [edit]));
        let help = if fix.is_some() { "put the whole value in quotes" } else { "write it as one string" };
        Some(
            finding
                .subject([key.name])
                .at(context.value_span(key.name), format!("YAML reads this as {}", kind.noun()))
                .help(help)
                .fix(fix),
        )
    });
    findings.collect()
}

/// skills-ref refuses a collection in brackets or braces, and accepts any other.
fn spec_only(node: &Node) -> Effects {
    Effects::only(Target::Spec, if node.style == Style::Flow { effects::INVALID } else { effects::OFF_SPEC })
}

fn invalid_compatibility(context: &Context) -> Vec<Finding> {
    let Some(text) = context.skill.frontmatter.get("compatibility").and_then(Node::text) else { return Vec::new() };
    let (length, limit) = (text.chars().count(), limits::COMPATIBILITY);
    let finding = match length {
        0 => Finding::on_hosts(Effects::only(Target::Spec, effects::OFF_SPEC), "`compatibility` is empty")
            .help("remove the key"),
        _ if length > limit => {
            let effects = effects::BAD_COMPATIBILITY.with_all(Targets::UPLOADS, effects::REFUSED);
            Finding::mistake(
                effects,
                format!("`compatibility` is {} characters, over the limit of {limit}", number(length)),
            )
            .help("list only the requirements, and move the rest to the body")
        }
        _ => return Vec::new(),
    };
    vec![finding.subject(["compatibility"]).at(context.value_span("compatibility"), "")]
}

fn invalid_metadata(context: &Context) -> Vec<Finding> {
    let Some(metadata) = context.skill.frontmatter.get("metadata") else { return Vec::new() };
    if metadata.kind() == Type::Null && !metadata.span.is_empty() {
        let finding = Finding::mistake(Effects::only(Target::Codex, effects::REFUSED), "`metadata` is null, not a map");
        return vec![finding.subject(["metadata"]).at(context.value_span("metadata"), "").help("remove the key")];
    }
    if !matches!(metadata.kind(), Type::Map | Type::Null | Type::Unreadable) {
        let finding =
            Finding::mistake(effects::METADATA_NOT_MAP, format!("`metadata` is {}, not a map", metadata.kind().noun()));
        return vec![
            finding
                .subject(["metadata"])
                .at(context.value_span("metadata"), "")
                .help("write indented `key: value` lines below it"),
        ];
    }
    // Every parser that expects text here reads a number or a boolean as text, so only collections are reported.
    let nested: Vec<&MapEntry> =
        metadata.entries().iter().filter(|entry| matches!(entry.value.kind(), Type::List | Type::Map)).collect();
    let Some(first) = nested.first() else { return Vec::new() };
    let breaks_codex = nested.iter().any(|entry| entry.name() == "short-description");
    let is_reported_as_flow = metadata.any(&mut |node| node.style == Style::Flow);
    let effects = Effects::only(Target::Spec, if is_reported_as_flow { effects::OK } else { effects::OFF_SPEC })
        .with(Target::Codex, if breaks_codex { effects::REFUSED } else { effects::OK })
        .with_all(Targets::UPLOADS, effects::UNK);
    let names = words::list(nested.iter().map(|entry| quote(entry.name())));
    let finding = Finding::on_hosts(effects, format!("`metadata` has a list or a map under {names}"))
        .subjects(nested.iter().map(|entry| entry.name()))
        .at(first.key.span.clone(), first.value.kind().noun())
        .help("write each value as one string, such as `\"a, b\"`; a host that expects text may drop the skill");
    vec![if breaks_codex { finding.at_least(Severity::Warning) } else { finding }]
}
