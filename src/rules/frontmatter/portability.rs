//! The part of `unsupported-yaml` that reports valid YAML which some host's parser refuses.

use std::ops::Range;

use super::fields;
use crate::frontmatter::yaml::{MapEntry, Style};
use crate::hosts::condition::{Parsing, Yaml};
use crate::hosts::parsers::constructs::{self, Construct};
use crate::hosts::{ExampleRuns, keys};
use crate::rules::{Context, Finding, Fix};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, quote};

const QUOTE_HELP: &str = "put the value in quotes";

/// What is wrong with the field, and the help line. `None` if another finding reports the construct.
fn problem_and_help(construct: Construct, typed: &str) -> Option<(String, &'static str)> {
    let code = || quote(&code_point(typed));
    Some(match construct {
        Construct::Flow | Construct::AnchorOrTag | Construct::RepeatedKey => return None,
        Construct::Control | Construct::ControlInQuotesOrComment => {
            (format!("contains the control character {}", code()), "remove it")
        }
        Construct::UnicodeLineBreak => {
            (format!("contains {}, which some parsers read as a line break", code()), "use a space")
        }
        Construct::Tab | Construct::TabStartsLine => ("contains a tab outside quotes".into(), "use a space"),
        Construct::BadTag => {
            ("has a YAML tag that does not match its value".into(), "remove the word that starts with `!`")
        }
        Construct::UnevenIndent => {
            ("is indented differently from the map before it".into(), "indent both by the same amount")
        }
        Construct::CollectionAsKey => ("has braces that YAML reads as a map inside a key".into(), QUOTE_HELP),
        Construct::QuestionMarkInFlow => ("has a `?` inside brackets".into(), QUOTE_HELP),
        Construct::ImpossibleDate => (format!("has {}, a date that does not exist", quote(typed)), "correct the date"),
        Construct::ReservedValue => (format!("has {}, which YAML 1.1 reserves", quote(typed)), QUOTE_HELP),
        Construct::UnindentedLine => ("continues on a line that is not indented".into(), "indent this line"),
        Construct::SyntaxStartsLine => (
            format!("continues on a line that starts with {}", quote(typed)),
            "write `>-` after the key, and start the text on the next line",
        ),
        Construct::NoKey => ("has a colon with no key before it".into(), "add a key, or remove the colon"),
        Construct::HugeInteger => ("has a number that is too large for some parsers".into(), QUOTE_HELP),
    })
}

/// The first character of `text`, as in `U+001B`.
fn code_point(text: &str) -> String {
    words::code_point(text.chars().next().unwrap_or_default())
}

fn subject(key: &str, construct: Construct, typed: &str) -> Vec<String> {
    let detail = match construct {
        Construct::Control | Construct::ControlInQuotesOrComment | Construct::UnicodeLineBreak => code_point(typed),
        Construct::QuestionMarkInFlow => "?".to_owned(),
        Construct::ImpossibleDate | Construct::ReservedValue => typed.to_owned(),
        _ => return vec![key.to_owned()],
    };
    vec![key.to_owned(), detail]
}

/// One finding for each field that has such a construct and no syntax error.
pub fn findings(context: &Context) -> Vec<Finding> {
    let (text, frontmatter) = (context.skill.text(), &context.skill.frontmatter);
    let Some(block) = &frontmatter.block else { return Vec::new() };
    if frontmatter.over_limit.is_some() {
        return Vec::new();
    }
    let entries = &frontmatter.entries;
    let mut runs = ExampleRuns::default();
    let found = constructs::find(text, block.yaml.clone(), entries);
    let owner = |span: &Range<usize>| entries.partition_point(|entry| entry.key.span.start <= span.start).max(1) - 1;
    let findings = found.chunk_by(|a, b| owner(&a.1) == owner(&b.1)).filter_map(|in_field| {
        let index = owner(&in_field[0].1);
        let entry = entries.get(index)?;
        let line_start = |entry: &MapEntry| lines::line_at(text, entry.key.span.start).start;
        let start = if index == 0 { block.yaml.start } else { line_start(entry) };
        let field = start..entries.get(index + 1).map_or(block.yaml.end, line_start).max(start);
        let next_syntax_error =
            frontmatter.syntax_errors.partition_point(|syntax_error| syntax_error.field.end <= field.start);
        if frontmatter
            .syntax_errors
            .get(next_syntax_error)
            .is_some_and(|syntax_error| syntax_error.field.start < field.end)
            || has_other_finding(entry, in_field)
        {
            return None;
        }
        let (construct, span, (what, help)) = in_field.iter().find_map(|(construct, span)| {
            Some((*construct, span, problem_and_help(*construct, &text[span.clone()])?))
        })?;
        let effects =
            runs.effects(Parsing::Yaml { mistake: Yaml::NotPortable, key: entry.name(), lines: &text[field] });
        let owner = if entry.name().is_empty() { "the frontmatter".to_owned() } else { quote(entry.name()) };
        let finding = Finding::mistake(effects, format!("{owner} {what}")).subject(subject(
            entry.name(),
            construct,
            &text[span.clone()],
        ));
        Some(finding.at(span.clone(), "").help(help).fix(fix(text, construct, entry, in_field)))
    });
    findings.collect()
}

/// Other findings already report brackets and tags in the spec's keys, and brackets in keys that expect text.
fn has_other_finding(entry: &MapEntry, in_field: &[constructs::FoundConstruct]) -> bool {
    let has = |wanted: Construct| in_field.iter().any(|(construct, _)| *construct == wanted);
    (keys::is_in_spec(entry.name()) && (has(Construct::Flow) || has(Construct::AnchorOrTag)))
        || (keys::expects_text(entry.name()) && has(Construct::Flow))
}

fn fix(text: &str, construct: Construct, entry: &MapEntry, in_field: &[constructs::FoundConstruct]) -> Option<Fix> {
    let spans = in_field.iter().filter(|found| found.0 == construct).map(|found| found.1.clone());
    let is_in_value = spans.clone().any(|span| entry.value.span.contains(&span.start));
    match construct {
        Construct::Tab | Construct::ReservedValue if is_in_value && !text[entry.value.span.clone()].contains('\n') => {
            if entry.value.style != Style::Plain {
                return None;
            }
            let edit = fields::quote_edit(text, &entry.value)?;
            Some(Fix::safe_edits("Quote the value", [edit]))
        }
        Construct::Tab if !is_in_value => {
            Some(Fix::safe_edits("Use a space", spans.map(|span| Edit::replace(span, " "))))
        }
        Construct::UnindentedLine => {
            Some(Fix::safe_edits("Indent the line", spans.map(|span| Edit::insert(span.start, "  "))))
        }
        _ => None,
    }
}
