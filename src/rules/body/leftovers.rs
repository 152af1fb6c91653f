//! What a merge, an edit, a paste or a template has left in a skill.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;
use memchr::memmem;
use regex::Regex;

use crate::frontmatter::is_skill_field;
use crate::package::skill::{File, outline};
use crate::paths;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::constant_regex;
use crate::text::lines;
use crate::text::words::quote;

pub const CONFLICT_MARKERS: Rule =
    rule!("conflict-markers", Check::Skill(conflict_markers)).for_plugins(|plugin| plugin.each_file(in_conflict));
pub const SECOND_FRONTMATTER: Rule = rule!("second-frontmatter", Check::Skill(second_frontmatter));
pub const STRAY_TAG: Rule = rule!("stray-tag", Check::Skill(stray_tag));
pub const SKIPPED_STEP: Rule = rule!("skipped-step", Check::Skill(skipped_step));
pub const EMPTY_BODY: Rule = rule!("empty-body", Check::Skill(empty_body));

/// How lines of the usual starter skills begin: Anthropic's template, skill-creator's, and that of `npx skills init`.
const TEMPLATE_LINES: [&str; 7] = [
    "1. Say what to do, a step at a time.",
    "Insert instructions below",
    "[Add your instructions here",
    "[TODO: 1-2 sentences explaining",
    "[TODO: Choose the structure that best fits",
    "[TODO: Replace with the first main section",
    "Instructions for the agent to follow when this skill is activated",
];

/// The first line that git wrote around a conflict. In a code block, such a line is an example.
pub fn conflict_marker(file: &File) -> Option<Range<usize>> {
    let text = file.text();
    if !["<<<<<<< ", ">>>>>>> "].iter().any(|marker| memmem::find(text.as_bytes(), marker.as_bytes()).is_some()) {
        return None;
    }
    let is_marker = |(start, line): &(usize, &str)| {
        // Tools that edit files use these two words in their own format.
        let label = line.strip_prefix("<<<<<<< ").or_else(|| line.strip_prefix(">>>>>>> "));
        let is_example = || file.markdown().fence_at(*start).is_some() || file.markdown().fences.is_in_example(*start);
        label.is_some_and(|label| !matches!(label, "SEARCH" | "REPLACE")) && !(file.is_markdown() && is_example())
    };
    lines::with_offsets(text).find(is_marker).map(|(start, line)| start..start + line.len())
}

fn conflict_markers(context: &Context) -> Vec<Finding> {
    context.skill.own_files().filter_map(|(_, file)| in_conflict(file)).collect()
}

/// A test or a sample may have the markers on purpose.
fn in_conflict(file: &File) -> Option<Finding> {
    let is_sample = || paths::is_test(&file.path) || paths::has_word(&file.path, &["example", "sample"]);
    let marker = conflict_marker(file).filter(|_| !is_sample())?;
    let finding = Finding::warning("the file has a git conflict marker").breaks_bundle().at(marker, "");
    Some(finding.in_file(&file.path).help("keep one side of the conflict, and remove the marker lines"))
}

fn second_frontmatter(context: &Context) -> Vec<Finding> {
    const MAX_LINES: usize = 50;
    let skill = context.skill;
    let (body, offset) = (skill.body(), skill.frontmatter.body_start());
    if skill.frontmatter.block.is_none() || !body.contains("\ndescription:") {
        return Vec::new();
    }
    let lines: Vec<(usize, &str)> =
        lines::with_offsets(body).map(|(at, line)| (offset + at, line.trim_end())).collect();
    let own_name =
        |line: &str| line.strip_prefix("name:").is_some_and(|it| it.trim().trim_matches(['"', '\'']) == skill.name());
    let is_block = |index: usize| {
        let rest = &lines[index + 1..lines.len().min(index + MAX_LINES)];
        let Some(end) = rest.iter().position(|(_, line)| *line == "---") else { return false };
        let fields = || rest[..end].iter().map(|(_, line)| *line);
        // Further down, a block with another name shows how to write a skill or an agent.
        let is_first = lines[..index].iter().rev().all(|(_, line)| line.is_empty());
        fields().next().is_some_and(is_skill_field)
            && fields().any(|line| line.starts_with("description:"))
            && (is_first || fields().any(own_name))
    };
    let markdown = skill.main().markdown();
    let found = lines.iter().enumerate().find(|(index, (start, line))| {
        *line == "---"
            && is_block(*index)
            && markdown.code_at(*start).is_none()
            && !markdown.fences.is_in_example(*start)
    });
    let Some((_, (start, _))) = found else { return Vec::new() };
    vec![
        Finding::warning("the file has a second frontmatter block, which hosts read as part of the body")
            .at(*start..start + 3, "these fields have no effect")
            .help("move the fields that you need into the first block, and remove this one"),
    ]
}

fn stray_tag(context: &Context) -> Vec<Finding> {
    /// An agent that writes a file sometimes includes the end of its own tool call.
    const TAGS: [&str; 5] = ["content", "invoke", "parameter", "function_calls", "file_text"];
    let findings = context.skill.documents().filter_map(|file| {
        let text = file.text().trim_end();
        let line = lines::line_at(text, text.len());
        let tag = text[line.clone()].strip_prefix("</")?.strip_suffix('>').filter(|tag| TAGS.contains(tag))?;
        if text.contains(&format!("<{tag}")) {
            return None;
        }
        let finding = Finding::warning(format!("the file ends with `</{tag}>`, which nothing opens"));
        Some(finding.in_file(&file.path).at(line, "").help("remove it, and check that the end of the file is complete"))
    });
    findings.collect()
}

const STEP_WORDS: [&str; 10] =
    ["Step", "Phase", "Schritt", "Étape", "Paso", "Passo", "Fase", "Шаг", "步骤", "ステップ"];
static STEP: LazyLock<Regex> = LazyLock::new(|| constant_regex(&STEP_WORDS.join("|")));

/// The word and the number of a heading such as "Step 3: Test". `None` for a range such as "Step 3-4".
fn step_number(title: &str) -> Option<(&str, usize)> {
    let word = STEP_WORDS.into_iter().find(|word| title.starts_with(word))?;
    let rest = title[word.len()..].trim_start();
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_range =
        after.trim_start_matches([' ', '-', '–', '+', '&', '/', ',', '~']).starts_with(|c: char| c.is_ascii_digit());
    if is_range { None } else { Some((word, rest[..rest.len() - after.len()].parse::<u8>().ok()?.into())) }
}

/// Takes every line for a heading, so that a text with no gap needs no parse.
fn may_skip_a_step(text: &str) -> bool {
    let mut without_next = HashSet::default();
    let starts_line =
        |at: &usize| matches!(text[..*at].trim_end_matches(['#', ' ', '\t']).bytes().last(), None | Some(b'\n'));
    let starts = STEP.find_iter(text).map(|word| word.start()).filter(starts_line);
    let mut steps = starts.filter_map(|at| step_number(&text[at..lines::line_at(text, at).end]));
    steps.any(|(word, number)| {
        without_next.remove(&(word, number.wrapping_sub(1)));
        without_next.insert((word, number));
        without_next.contains(&(word, number.wrapping_sub(2)))
    })
}

fn skipped_step(context: &Context) -> Vec<Finding> {
    let (skill, text) = (context.skill, context.skill.text());
    if !may_skip_a_step(text) {
        return Vec::new();
    }
    let headings = outline::headings(text, skill.main().markdown());
    let steps: Vec<_> = headings.iter().filter_map(|heading| Some((heading, step_number(heading.title)?))).collect();
    // A step in a reference file, or with no heading of its own, leaves a section between its neighbours.
    let gap = steps.windows(2).find_map(|pair| {
        let [(first, (word, before)), (second, (other_word, after))] = pair else { return None };
        let is_gap = word == other_word && first.level == second.level && *after == before + 2;
        let is_named = || {
            [" ", "s ", ""]
                .iter()
                .any(|space| text[first.start..second.start].contains(&format!("{word}{space}{}", before + 1)))
        };
        let has_section_between =
            || headings.iter().any(|it| it.level <= first.level && (first.start + 1..second.start).contains(&it.start));
        (is_gap && !has_section_between() && !is_named()).then_some((*second, *word, *before))
    });
    let Some((heading, word, before)) = gap.filter(|_| steps.len() > 2) else { return Vec::new() };
    vec![
        Finding::warning(format!(
            "`{word} {}` follows `{word} {before}`, so one is missing or misnumbered",
            before + 2
        ))
        .at(lines::line_at(text, heading.start), "")
        .help("add the missing one, or number the headings again"),
    ]
}

fn empty_body(context: &Context) -> Vec<Finding> {
    let (skill, frontmatter) = (context.skill, &context.skill.frontmatter);
    // A skill may exist only for its hooks.
    if !frontmatter.is_complete() || frontmatter.get("hooks").is_some() {
        return Vec::new();
    }
    let help = "write what the model should do when it picks the skill";
    let lines = || lines::with_offsets(skill.body()).map(|(at, line)| (frontmatter.body_start() + at, line));
    let template = lines().take(60).find(|(start, line)| {
        let line = line.trim_start_matches(['#', ' ']);
        TEMPLATE_LINES.iter().any(|known| line.starts_with(known)) && skill.main().markdown().code_at(*start).is_none()
    });
    if let Some((start, line)) = template {
        let cause = format!("the body still has the template's text {}", quote(line.trim_start_matches(['#', ' '])));
        return vec![Finding::warning(cause).at(start..start + line.len(), "").help(help)];
    }
    let mut written = lines().map(|(_, line)| line.trim()).filter(|line| !line.is_empty() && !is_note_to_self(line));
    let cause = match (written.next(), written.next()) {
        (None, _) => "the body is empty",
        (Some(title), None) if title.starts_with("# ") && title.split(' ').count() <= 5 => "the body has only a title",
        _ => return Vec::new(),
    };
    let closing = frontmatter.block.as_ref().and_then(|block| block.closing.clone()).unwrap_or_default();
    vec![Finding::warning(cause).at(closing, "no instructions follow this line").help(help)]
}

fn is_note_to_self(line: &str) -> bool {
    let word = line.trim_matches(|c: char| !c.is_alphanumeric());
    (line.starts_with("<!--") && line.ends_with("-->"))
        || ["todo", "tbd", "wip"].iter().any(|it| it.eq_ignore_ascii_case(word))
}
