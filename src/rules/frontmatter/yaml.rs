//! YAML that does not say what its author meant.

use std::ffi::OsStr;

use foldhash::HashMap;

use super::fields::is_nested_only_for_hosts;
use crate::frontmatter::yaml::{MapEntry, Node, Style, Type};
use crate::frontmatter::{Frontmatter, SyntaxError, SyntaxErrorKind, cut_by_comment, write};
use crate::hosts::Targets;
use crate::hosts::condition::{Parsing, Yaml};
use crate::hosts::{Effects, ExampleRuns, Severity, keys};
use crate::rules::claude_code::plugin_files;
use crate::rules::convention;
use crate::rules::{Check, Context, Finding, Fix, Rule, finding, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{code_point, quote};

pub const INVALID_YAML: Rule =
    rule!("invalid-yaml", Check::Skill(invalid_yaml)).for_prompts(plugin_files::invalid_frontmatter).about_loading();
pub const COMMENT_CUTS_VALUE: Rule = rule!("comment-cuts-value", Check::Skill(comment_cuts_value)).about_loading();
pub const DASHES_IN_FRONTMATTER: Rule =
    rule!("dashes-in-frontmatter", Check::Skill(dashes_in_frontmatter)).about_loading();
pub const UNSUPPORTED_YAML: Rule = rule!("unsupported-yaml", Check::Skill(unsupported_yaml)).about_loading();
pub const DUPLICATE_KEY: Rule = rule!("duplicate-key", Check::Skill(duplicate_key)).about_loading();

const QUOTE_HELP: &str = "put the whole value in quotes";

fn invalid_yaml(context: &Context) -> Vec<Finding> {
    let mut runs = ExampleRuns::default();
    let finding = |syntax_error: &SyntaxError| {
        let key = quote(&syntax_error.key);
        let (cause, label, help) = match &syntax_error.kind {
            SyntaxErrorKind::Colon => {
                (format!("{key} has a colon that is not in quotes"), "YAML reads this as the end of a key", QUOTE_HELP)
            }
            SyntaxErrorKind::ListItem => (
                format!("an item of {key} has a special character and is not in quotes"),
                "YAML gives this a special meaning",
                "put each item in quotes",
            ),
            SyntaxErrorKind::Leading(first) => {
                let first = if *first == '`' { "a backtick".to_owned() } else { format!("`{first}`") };
                (
                    format!("{key} starts with {first} and is not in quotes"),
                    "YAML gives this a special meaning",
                    QUOTE_HELP,
                )
            }
            SyntaxErrorKind::TextAfterQuote => {
                (format!("{key} continues after its closing quote"), "YAML ends the value here", QUOTE_HELP)
            }
            SyntaxErrorKind::UnclosedQuote => {
                (format!("{key} opens a quote and never closes it"), "opened here", "close the quote")
            }
            SyntaxErrorKind::BadEscape => (
                format!("{key} has a backslash in double quotes"),
                "YAML reads an escape here",
                "use single quotes, or double the backslash",
            ),
            SyntaxErrorKind::Unindented => (
                format!("{key} continues on a line that is not indented"),
                "YAML expects a key here",
                "indent this line by two spaces",
            ),
            SyntaxErrorKind::Tab => {
                (format!("{key} is indented with a tab"), "YAML allows only spaces here", "indent with spaces")
            }
            SyntaxErrorKind::NoSpaceAfterColon
                if context.skill.text()[syntax_error.span.end..].starts_with(char::is_whitespace) =>
            {
                (
                    format!("{key} has a no-break or wide space after its colon"),
                    "YAML does not read this as a space",
                    "type a plain space after the colon",
                )
            }
            SyntaxErrorKind::NoSpaceAfterColon => {
                (format!("{key} has no space after its colon"), "", "add a space after the colon")
            }
            SyntaxErrorKind::WideColon => (
                format!("{key} is followed by a full-width colon"),
                "YAML does not read this as a colon",
                "write `:` and a space",
            ),
            SyntaxErrorKind::Misaligned => (
                format!("{key} is indented differently from the keys next to it"),
                "",
                "start all keys of the same level in the same column",
            ),
            SyntaxErrorKind::NoSpaceBeforeComment => {
                (format!("{key} has a comment right after its closing quote"), "", "add a space before the `#`")
            }
            SyntaxErrorKind::Control(character) => {
                (format!("{key} contains the control character `{}`", code_point(*character)), "", "remove it")
            }
            SyntaxErrorKind::NotAField => (
                "a line in the frontmatter is not a field".to_owned(),
                "YAML expects `key: value` here",
                "give it a key, indent it if it continues the line above, or make it a comment with `#`",
            ),
            SyntaxErrorKind::Other(message) if !syntax_error.key.is_empty() => {
                (format!("{key} is not valid YAML"), "", message.as_str())
            }
            SyntaxErrorKind::Other(message) => (
                format!("the frontmatter is not valid YAML: {message}"),
                "",
                "write each field as `key: value`, indent with spaces, and quote values that contain punctuation",
            ),
        };
        let title = match syntax_error.kind {
            SyntaxErrorKind::Colon | SyntaxErrorKind::Leading(_) | SyntaxErrorKind::TextAfterQuote => "Quote the value",
            SyntaxErrorKind::ListItem => "Quote each item",
            SyntaxErrorKind::BadEscape => "Use single quotes",
            SyntaxErrorKind::WideColon => "Write a plain colon",
            SyntaxErrorKind::Control(_) => "Remove the character",
            _ => "Correct the spacing",
        };
        let lines = &context.skill.text()[syntax_error.field.clone()];
        let effects = runs.effects(Parsing::Yaml { mistake: Yaml::Invalid, key: &syntax_error.key, lines });
        let finding = with_subject(Finding::mistake(effects, cause), syntax_error)
            .at(syntax_error.span.clone(), label)
            .help(help)
            .fix(
                syntax_error
                    .repair
                    .clone()
                    .map(|edit| Fix { is_safe: syntax_error.is_certain, ..Fix::safe_edits(title, [edit]) }),
            );
        crate::rules::frontmatter::yaml::explain(finding, context.skill.text(), syntax_error)
    };
    context.skill.frontmatter.syntax_errors.iter().map(finding).collect()
}

fn with_subject(finding: Finding, error: &SyntaxError) -> Finding {
    let key = &error.key;
    match &error.kind {
        SyntaxErrorKind::Leading(first) => finding.subject([key, &first.to_string()]),
        SyntaxErrorKind::ListItem => finding.subject([key, "["]),
        SyntaxErrorKind::Control(character) => finding.subject([key, &code_point(*character)]),
        SyntaxErrorKind::NotAField => finding,
        SyntaxErrorKind::Other(message) if key.is_empty() => finding.subjects([finding::from_parser_message(message)]),
        _ => finding.subject([key]),
    }
}

fn comment_cuts_value(context: &Context) -> Vec<Finding> {
    let (text, frontmatter) = (context.skill.text(), &context.skill.frontmatter);
    let findings = frontmatter.entries.iter().filter_map(|entry| {
        let (whole, hash) = cut_by_comment(text, entry)?;
        let comment = &text[hash..whole.end];
        let effects = match entry.name() {
            "description" if whole.start == hash => context.yaml(Yaml::Empty, hash).into(),
            "description" => context.yaml(Yaml::CutByComment, hash).into(),
            _ => Effects::NONE,
        };
        let fix =
            Fix::safe_edits("Quote the value", [Edit::replace(whole.clone(), write::quoted(&text[whole.clone()]))]);
        let finding = Finding::on_hosts(
            effects,
            format!("YAML reads {} in {} as a comment", quote(comment), quote(entry.name())),
        )
        .subject([entry.name(), comment])
        .at_least(Severity::Warning)
        .at(hash..whole.end, "a space and `#` start a comment")
        .help(QUOTE_HELP)
        .fix(Fix { is_safe: !comment.starts_with("# "), ..fix });
        Some(finding)
    });
    findings.collect()
}

fn dashes_in_frontmatter(context: &Context) -> Vec<Finding> {
    let (text, frontmatter) = (context.skill.text(), &context.skill.frontmatter);
    let Some(block) = &frontmatter.block else { return Vec::new() };
    if !frontmatter.syntax_errors.is_empty() {
        return Vec::new();
    }
    let Some(at) = memchr::memmem::find(text[block.yaml.clone()].as_bytes(), b"---").map(|at| block.yaml.start + at)
    else {
        return Vec::new();
    };
    let finding = Finding::mistake(context.yaml(Yaml::Dashes, at), "the frontmatter contains `---`").subject(["---"]);
    vec![
        finding
            .at(at..at + 3, "skills-ref, the spec's validator, ends the frontmatter here")
            .help("use an em dash or two hyphens instead"),
    ]
}

/// Valid YAML that skills-ref's strict parser refuses. Only the spec's keys are checked.
fn unsupported_yaml(context: &Context) -> Vec<Finding> {
    let text = context.skill.text();
    let is_checked = |entry: &&MapEntry| {
        let is_metadata_list = entry.name() == "metadata" && entry.value.kind() == Type::List;
        keys::is_in_spec(entry.name())
            && !is_metadata_list
            && !(keys::expects_text(entry.name()) && entry.value.kind().is_collection())
    };
    let findings = context.skill.frontmatter.entries.iter().filter(is_checked).filter_map(|entry| {
        let node = entry.value.descendants().into_iter().find(|node| node.style == Style::Flow || node.is_decorated)?;
        let is_tool_list = entry.name() == "allowed-tools" && node.kind() == Type::List;
        let (form, help) = match node.kind() {
            _ if node.is_decorated => ("a YAML anchor, alias or tag", "write the value out, in quotes"),
            _ if is_tool_list => ("a list in brackets", "write the tools as one string, with spaces between them"),
            Type::List => ("a list in brackets", "write it as one string in quotes"),
            _ => ("a map in braces", "write each `key: value` on its own indented line"),
        };
        let fix = if is_tool_list { one_tool_per_line(text, entry) } else { None };
        let cause = format!("{} uses {form}, which skills-ref cannot parse", quote(entry.name()));
        let failing = Targets::matching(|host| context.skill.loader_problem(host).is_some());
        let has_brackets = |_: &OsStr, other: &Frontmatter| {
            other.get("metadata").is_some_and(|it| it.any(&mut |node| node.style == Style::Flow))
        };
        // Every host reads these, and some document them.
        let is_usual = match entry.name() {
            "metadata" => is_nested_only_for_hosts(&entry.value) || convention::is_usual(context.skill, has_brackets),
            _ => is_tool_list && node.items().is_empty(),
        };
        let mistake = if is_tool_list { Yaml::ToolsAsList } else { Yaml::NotPortable };
        Some(
            Finding::on_hosts(Effects::of_mistake(context.yaml(mistake, entry.key.span.start), failing), cause)
                .needs_chosen_target(is_usual)
                .subject([entry.name()])
                .at(context.start_of(node), "")
                .help(help)
                .fix(fix),
        )
    });
    findings.chain(super::portability::findings(context)).collect()
}

fn one_tool_per_line(text: &str, MapEntry { key, value }: &MapEntry) -> Option<Fix> {
    // A comma inside a tool's parentheses cuts it into two items, which the author did not mean.
    let is_whole = |tool: &&str| tool.matches('(').count() == tool.matches(')').count();
    let lines = value.items().iter().map(|item| {
        let tool = item.text().filter(is_whole)?;
        Some(format!("{}  - {}", lines::ending(text), write::scalar(tool)))
    });
    let span = key.span.end..value.span.end;
    let is_plain = value.style == Style::Flow && !value.is_decorated && !text.get(span.clone())?.contains('#');
    let lines = lines.collect::<Option<String>>().filter(|lines| is_plain && !lines.is_empty())?;
    Some(Fix::safe_edits("Write one tool on each line", [Edit::replace(span, format!(":{lines}"))]))
}

fn duplicate_key(context: &Context) -> Vec<Finding> {
    let (text, top) = (context.skill.text(), &context.skill.frontmatter.entries);
    let nested = top
        .iter()
        .filter(|entry| entry.value.text().is_none())
        .flat_map(|entry| entry.value.descendants())
        .filter(|node| !node.is_decorated)
        .map(Node::entries);
    let mut runs = ExampleRuns::default();
    let mut findings = Vec::new();
    for (depth, entries) in std::iter::once(&top[..]).chain(nested).enumerate() {
        let mut seen: HashMap<&str, &MapEntry> = HashMap::default();
        for entry in entries.iter().filter(|entry| entry.key.text().is_some()) {
            let first = *seen.entry(entry.name()).or_insert(entry);
            if std::ptr::eq(first, entry) {
                continue;
            }
            let (lines, first_lines) = (Frontmatter::entry_lines(text, entry), Frontmatter::entry_lines(text, first));
            let (key, example) = match depth {
                0 => (entry.name(), [&text[first_lines.clone()], &text[lines.clone()]].concat()),
                _ => ("metadata", format!("metadata:\n  {0}: a\n  {0}: b\n", write::quoted(entry.name()))),
            };
            let effects = runs.effects(Parsing::Yaml { mistake: Yaml::DuplicateKey, key, lines: &example });
            let is_copy = depth == 0 && lines != first_lines && text[lines.clone()] == text[first_lines];
            let finding = Finding::mistake(effects, format!("{} is defined twice", quote(entry.name())))
                .subject([entry.name()])
                .at(
                    entry.key.span.clone(),
                    format!("first defined on line {}", lines::Position::at(text, first.key.span.start).line),
                )
                .help("keep one of them")
                .fix(is_copy.then(|| Fix::safe_edits("Remove the copy", [Edit::delete(lines)])));
            findings.push(finding);
        }
    }
    findings
}

/// Rewrites the finding for a syntax error, if its real cause is a key that is indented or has no colon.
pub fn explain(mut finding: Finding, text: &str, error: &SyntaxError) -> Finding {
    let line = lines::line_at(text, error.span.start);
    let is_later_line = line.start > error.field.start;
    let is_in_text = matches!(error.kind, SyntaxErrorKind::Colon | SyntaxErrorKind::Unindented);
    let Some(key) = keys::starting(&text[line.clone()]).filter(|_| is_later_line && is_in_text) else { return finding };
    let start = line.start + lines::indent(&text[line.clone()]);
    let (span, above) = (start..start + key.len(), quote(&error.key));
    let (cause, help, fix) = if text[span.end..].starts_with(':') {
        let margin = " ".repeat(lines::indent(&text[lines::line_at(text, error.field.start)]));
        (
            format!("`{key}` is indented, so YAML reads it as a part of {above}"),
            format!("start it in the same column as {above}; if it is text, put the whole value in quotes"),
            Fix::unsafe_edits("Remove the indent", [Edit::replace(line.start..start, margin)]),
        )
    } else {
        (
            format!("`{key}` has no colon after it"),
            format!("write `{key}:`; if the line continues {above}, indent it"),
            Fix::unsafe_edits("Add the colon", [Edit::insert(span.end, ":")]),
        )
    };
    finding.cause = cause;
    finding.at(span, "").help(help).fix(fix)
}
