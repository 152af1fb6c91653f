//! The part of `unsupported-yaml` that is about valid YAML which some host's parser trips over.

use std::cell::LazyCell;
use std::ops::Range;

use super::fields;
use crate::hosts::loaders::FieldLoader;
use crate::hosts::loaders::quirks::{self, Quirk};
use crate::hosts::{Effects, keys};
use crate::rules::{Context, Finding, Fix};
use crate::skill::frontmatter::yaml::{MapEntry, Style};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::quote;

const QUOTE_IT: &str = "put the value in quotes";

/// What the field does, and what to do about it. `None` where another finding says so.
fn wording(quirk: Quirk, typed: &str) -> Option<(String, &'static str)> {
    let code = || quote(&code_point(typed));
    Some(match quirk {
        Quirk::Flow | Quirk::Decoration | Quirk::RepeatedKey => return None,
        Quirk::Control | Quirk::ShieldedControl => (format!("holds the control character {}", code()), "remove it"),
        Quirk::UnicodeLineEnd => (format!("holds {}, which some parsers take for a line end", code()), "use a space"),
        Quirk::Tab => ("holds a tab outside quotes".into(), "use a space"),
        Quirk::BadTag => ("has a YAML tag that does not fit it".into(), "remove the word that starts with `!`"),
        Quirk::UnevenIndent => ("is indented unlike the map before it".into(), "indent both by the same amount"),
        Quirk::CollectionAsKey => ("has braces that YAML reads as a map inside a key".into(), QUOTE_IT),
        Quirk::QuestionMarkInFlow => ("has a `?` inside brackets".into(), QUOTE_IT),
        Quirk::ImpossibleDate => (format!("has {}, a date that does not exist", quote(typed)), "correct the date"),
        Quirk::ReservedValue => (format!("has {}, which old YAML reserves", quote(typed)), QUOTE_IT),
        Quirk::ShallowLine => ("goes on in a line that is not indented".into(), "indent this line"),
    })
}

/// The first character of `text`, as in `U+001B`.
fn code_point(text: &str) -> String {
    format!("U+{:04X}", text.chars().next().map_or(0, u32::from))
}

fn subject(key: &str, quirk: Quirk, typed: &str) -> Vec<String> {
    let detail = match quirk {
        Quirk::Control | Quirk::ShieldedControl | Quirk::UnicodeLineEnd => code_point(typed),
        Quirk::QuestionMarkInFlow => "?".to_owned(),
        Quirk::ImpossibleDate | Quirk::ReservedValue => typed.to_owned(),
        _ => return vec![key.to_owned()],
    };
    vec![key.to_owned(), detail]
}

/// One finding for each field that has a quirk and no syntax error.
pub fn findings(context: &Context) -> Vec<Finding> {
    let (text, frontmatter) = (context.skill.text(), &context.skill.frontmatter);
    let Some(block) = frontmatter.block.as_ref().filter(|_| frontmatter.over_limit.is_none()) else {
        return Vec::new();
    };
    let (entries, judge) = (&frontmatter.entries, LazyCell::new(|| FieldLoader::new(context.skill)));
    let found = quirks::find(text, block.yaml.clone(), entries);
    let owner = |span: &Range<usize>| entries.partition_point(|entry| entry.key.span.start <= span.start).max(1) - 1;
    let findings = found.chunk_by(|a, b| owner(&a.1) == owner(&b.1)).filter_map(|of_field| {
        let index = owner(&of_field[0].1);
        let entry = entries.get(index)?;
        let line_start = |entry: &MapEntry| lines::around(text, entry.key.span.start).start;
        let start = if index == 0 { block.yaml.start } else { line_start(entry) };
        let field = start..entries.get(index + 1).map_or(block.yaml.end, line_start).max(start);
        let next_syntax_error =
            frontmatter.syntax_errors.partition_point(|syntax_error| syntax_error.field.end <= field.start);
        if frontmatter
            .syntax_errors
            .get(next_syntax_error)
            .is_some_and(|syntax_error| syntax_error.field.start < field.end)
            || has_other_finding(entry, of_field)
        {
            return None;
        }
        let (quirk, span, (what, help)) =
            of_field.iter().find_map(|(quirk, span)| Some((*quirk, span, wording(*quirk, &text[span.clone()])?)))?;
        // Only for unevenness does the fault lie between fields.
        let effects = match quirk {
            Quirk::UnevenIndent => Effects::FINE,
            _ => judge.of_field(&field),
        };
        let finding = Finding::mistake(effects, format!("{} {what}", quote(entry.name()))).subject(subject(
            entry.name(),
            quirk,
            &text[span.clone()],
        ));
        Some(finding.at(span.clone(), "").help(help).fix(fix(text, quirk, entry, of_field)))
    });
    findings.collect()
}

/// Brackets and tags are already a finding in the spec's keys, and where text belongs, whatever they hold.
fn has_other_finding(entry: &MapEntry, of_field: &[quirks::Found]) -> bool {
    let wants_text = keys::find(entry.name()).is_some_and(|key| key.shape == keys::Shape::Text);
    let has = |wanted: Quirk| of_field.iter().any(|(quirk, _)| *quirk == wanted);
    (keys::is_in_spec(entry.name()) && (has(Quirk::Flow) || has(Quirk::Decoration))) || (wants_text && has(Quirk::Flow))
}

fn fix(text: &str, quirk: Quirk, entry: &MapEntry, of_field: &[quirks::Found]) -> Option<Fix> {
    let spans = of_field.iter().filter(|found| found.0 == quirk).map(|found| found.1.clone());
    let is_in_value = spans.clone().any(|span| entry.value.span.contains(&span.start));
    match quirk {
        Quirk::Tab | Quirk::ReservedValue if is_in_value && !text[entry.value.span.clone()].contains('\n') => {
            let edit = fields::quoting(text, &entry.value).filter(|_| entry.value.style == Style::Plain)?;
            Some(Fix::safe_edits("Quote the value", [edit]))
        }
        Quirk::Tab if !is_in_value => Some(Fix::safe_edits("Use a space", spans.map(|span| Edit::replace(span, " ")))),
        Quirk::ShallowLine => {
            Some(Fix::safe_edits("Indent the line", spans.map(|span| Edit::insert(span.start, "  "))))
        }
        _ => None,
    }
}
