//! The types and limits of the frontmatter's values.

use std::ops::Range;

use crate::frontmatter::yaml::{MapEntry, Node, Style, Type};
use crate::frontmatter::{Frontmatter, write};
use crate::hosts::condition::{Field, Yaml};
use crate::hosts::keys::{self, Shape};
use crate::hosts::{Effects, ExampleRuns, Severity, limits, parsers};
use crate::rules::convention;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::words::{self, number, quote};

pub const WRONG_TYPE: Rule = rule!("wrong-type", Check::Skill(wrong_type)).about_loading();
pub const INVALID_COMPATIBILITY: Rule =
    rule!("invalid-compatibility", Check::Skill(invalid_compatibility)).about_loading();
pub const INVALID_METADATA: Rule = rule!("invalid-metadata", Check::Skill(invalid_metadata)).about_loading();

/// Quotes a value that is written on one line, so that YAML reads it as text.
pub fn quote_edit(text: &str, node: &Node) -> Option<Edit> {
    let typed = &text[node.span.clone()];
    let is_quotable = matches!(node.style, Style::Plain | Style::Flow)
        && !node.is_decorated
        && !typed.is_empty()
        && !typed.contains('\n');
    is_quotable.then(|| Edit::replace(node.span.clone(), write::quoted(typed)))
}

/// Writes a list of scalars as one string: `a, b`, or JSON if an item has a comma. `None` if a comment would be lost.
pub fn join_edit(text: &str, entry: &MapEntry) -> Option<Edit> {
    let (list, items) = (&entry.value, entry.value.items());
    let is_simple = |item: &Node| matches!(item.style, Style::Plain | Style::Quoted) && !item.is_decorated;
    if list.kind() != Type::List || list.is_decorated || !items.iter().all(is_simple) {
        return None;
    }
    let span = entry.key.span.end..if list.style == Style::Flow { list.span.end } else { items.last()?.span.end };
    let hashes = |span: &Range<usize>| text.get(span.clone()).unwrap_or_default().matches('#').count();
    if hashes(&span) != items.iter().map(|item| hashes(&item.span)).sum::<usize>() {
        return None;
    }
    let items: Vec<&str> = items.iter().map(Node::text).collect::<Option<_>>()?;
    let has_comma = items.iter().any(|item| item.contains(','));
    let joined = if has_comma { serde_json::to_string(&items).ok()? } else { items.join(", ") };
    Some(Edit::replace(span, format!(": {}", write::scalar(&joined))))
}

fn wrong_type(context: &Context) -> Vec<Finding> {
    let mut runs = ExampleRuns::default();
    let findings = context.skill.frontmatter.entries.iter().filter_map(|entry| {
        let (key, kind) = (keys::find(entry.name())?, entry.value.kind());
        let legacy_type =
            if matches!(key.name, "name" | "description") { parsers::legacy_type(&entry.value) } else { None };
        let kind = legacy_type.unwrap_or(kind);
        let mut effects = |mistake| runs.effects(context.yaml(mistake, entry.key.span.start));
        if let Some(finding) = wrong_option(context, entry, || effects(Yaml::NotPortable)) {
            return Some(finding.subject([key.name]));
        }
        if matches!(kind, Type::Text | Type::Null | Type::Unreadable) {
            return None;
        }
        let is_collection = kind.is_collection();
        let cause = format!("{} is {}, not text", quote(key.name), kind.noun());
        let finding = match (key.name, kind) {
            _ if legacy_type.is_some() => Finding::mistake(
                effects(Yaml::NotText),
                format!("older YAML parsers read {} as {}, not text", quote(key.name), kind.noun()),
            ),
            ("name" | "description", _) if is_collection => Finding::mistake(effects(Yaml::Collection), cause),
            ("name" | "description", _) => Finding::mistake(effects(Yaml::NotText), cause),
            ("argument-hint", _) if is_collection => Finding::mistake(effects(Yaml::HintIsCollection), cause),
            ("argument-hint" | "allowed-tools", Type::Number | Type::Boolean) => {
                Finding::mistake(effects(Yaml::NotPortable), cause)
            }
            ("compatibility", _) if is_collection => Finding::mistake(effects(Yaml::CompatibilityIsCollection), cause),
            // A list in brackets is reported by `unsupported-yaml`.
            ("allowed-tools", Type::List) if entry.value.style == Style::Block => {
                let finding =
                    Finding::on_hosts(effects(Yaml::ToolsAsList), "`allowed-tools` is a list").subject([key.name]);
                return Some(
                    finding
                        .at(entry.key.span.clone(), "")
                        .help("write the tools as one string, with spaces between them"),
                );
            }
            (_, Type::Map) if key.shape == Shape::TextOrList => {
                Finding::mistake(effects(Yaml::NotPortable), cause).at_least(Severity::Warning)
            }
            ("license", _) if is_collection => Finding::on_hosts(
                Field::LicenseIsCollection { is_in_brackets: entry.value.style == Style::Flow },
                cause,
            ),
            // Claude Code joins the items.
            ("when_to_use", Type::List) => return None,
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

/// A value that most hosts accept or ignore, but a host that checks types refuses.
fn wrong_option(context: &Context, entry: &MapEntry, effects: impl FnOnce() -> Effects) -> Option<Finding> {
    let (text, frontmatter) = (context.skill.text(), &context.skill.frontmatter);
    let (key, value) = (entry.name(), &entry.value);
    let is_flag = matches!(key, "disable-model-invocation" | "user-invocable");
    if !is_flag && key != "allowed-tools" {
        return None;
    }
    if value.kind() == Type::Null || (is_flag && value.text().is_some_and(|text| text.trim().is_empty())) {
        let removal = Fix::unsafe_edits("Remove the key", [Edit::delete(Frontmatter::entry_lines(text, entry))]);
        let help =
            if is_flag { "write `true` or `false`, or remove the key" } else { "list the tools, or remove the key" };
        let finding = Finding::mistake(effects(), format!("`{key}` is empty"));
        return Some(finding.at(entry.key.span.clone(), "").help(help).fix(removal));
    }
    if !is_flag {
        let item =
            value.items().iter().find(|item| !matches!(item.kind(), Type::Text | Type::Date | Type::Unreadable))?;
        let finding = Finding::mistake(effects(), format!("an item of `{key}` is {}, not text", item.kind().noun()));
        return Some(finding.at(context.start_of(item), "").help("put the item in quotes, or remove it"));
    }
    // `invalid-value` reports a value that no host reads as a boolean.
    let meant = frontmatter.flag(key).filter(|_| frontmatter.get(key) == Some(value))?.to_string();
    let typed = &text[value.span.clone()];
    if typed == meant {
        return None;
    }
    let can_replace = matches!(value.style, Style::Plain | Style::Quoted) && !value.is_decorated;
    let fix = Fix::safe_edits(format!("Write `{meant}`"), [Edit::replace(value.span.clone(), &meant)]);
    let cause = format!("`{key}` is {}, which not every host reads as a boolean", quote(typed));
    let finding = Finding::mistake(effects(), cause).at(context.start_of(value), "");
    Some(finding.help(format!("write `{meant}`, in lower case and without quotes")).fix(can_replace.then_some(fix)))
}

fn invalid_compatibility(context: &Context) -> Vec<Finding> {
    let Some(text) = context.skill.frontmatter.get("compatibility").and_then(Node::text) else { return Vec::new() };
    let (length, limit) = (text.chars().count(), limits::COMPATIBILITY);
    let finding = match length {
        0 => Finding::on_hosts(Field::EmptyCompatibility, "`compatibility` is empty").help("remove the key"),
        _ if length > limit => Finding::mistake(
            Field::LongCompatibility,
            format!("`compatibility` is {} characters, over the limit of {limit}", number(length)),
        )
        .help("list only the requirements, and move the rest to the body"),
        _ => return Vec::new(),
    };
    vec![finding.subject(["compatibility"]).at(context.value_span("compatibility"), "")]
}

/// Whether `metadata` has lists or maps, and a known host reads all of them.
pub fn is_nested_only_for_hosts(metadata: &Node) -> bool {
    let is_nested = |entry: &&MapEntry| entry.value.kind().is_collection();
    let mut nested = metadata.entries().iter().filter(is_nested).peekable();
    nested.peek().is_some() && nested.all(|entry| keys::is_host_metadata(entry.name()))
}

fn invalid_metadata(context: &Context) -> Vec<Finding> {
    let Some(metadata) = context.skill.frontmatter.get("metadata") else { return Vec::new() };
    if metadata.kind() == Type::Null && !metadata.span.is_empty() {
        let finding = Finding::mistake(Field::NullMetadata, "`metadata` is null, not a map");
        return vec![finding.subject(["metadata"]).at(context.value_span("metadata"), "").help("remove the key")];
    }
    if !matches!(metadata.kind(), Type::Map | Type::Null | Type::Unreadable) {
        let finding =
            Finding::mistake(Field::MetadataNotMap, format!("`metadata` is {}, not a map", metadata.kind().noun()));
        return vec![
            finding
                .subject(["metadata"])
                .at(context.value_span("metadata"), "")
                .help("write indented `key: value` lines below it"),
        ];
    }
    // Every parser that expects text here reads a number or a boolean as text, so only collections are reported.
    let nested: Vec<&MapEntry> = metadata.entries().iter().filter(|entry| entry.value.kind().is_collection()).collect();
    let Some(first) = nested.first() else { return Vec::new() };
    let has_short_description = nested.iter().any(|entry| entry.name() == "short-description");
    let is_in_brackets = metadata.any(&mut |node| node.style == Style::Flow);
    let effects = Field::NestedMetadata { is_in_brackets, has_short_description };
    let names = words::list(nested.iter().map(|entry| quote(entry.name())));
    // A host that has its own key here expects it to be nested.
    let joined = nested.iter().filter(|entry| !keys::is_host_metadata(entry.name()));
    let edits: Option<Vec<Edit>> = joined.map(|entry| join_edit(context.skill.text(), entry)).collect();
    let fix =
        edits.filter(|edits| !edits.is_empty()).map(|edits| Fix::unsafe_edits("Write each list as a string", edits));
    let is_nested = |_: &_, other: &crate::frontmatter::Frontmatter| {
        other.get("metadata").is_some_and(|it| it.entries().iter().any(|entry| entry.value.kind().is_collection()))
    };
    let finding = Finding::on_hosts(effects, format!("`metadata` has a list or a map under {names}"))
        .subjects(nested.iter().map(|entry| entry.name()))
        .needs_chosen_target(is_nested_only_for_hosts(metadata) || convention::is_usual(context.skill, is_nested))
        .at(first.key.span.clone(), first.value.kind().noun())
        .help("write each value as one string, such as `\"a, b\"`; a host that expects text may drop the skill")
        .fix(fix);
    vec![if has_short_description { finding.at_least(Severity::Warning) } else { finding }]
}
