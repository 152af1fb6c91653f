//! The size and shape of the Markdown.

use crate::hosts::condition::Plugin;
use crate::hosts::limits::AGENT_PLUGIN_SKILL_BYTES;
use crate::package::skill::fences::{self, FenceMistake};
use crate::package::skill::{File, Skill, outline};
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::lines;
use crate::text::words::{self, number, quote};

pub const BODY_TOO_LONG: Rule = rule!("body-too-long", Check::Skill(body_too_long));
pub const BODY_TOO_MANY_TOKENS: Rule = rule!("body-too-many-tokens", Check::Skill(body_too_many_tokens));
pub const UNCLOSED_FENCE: Rule = rule!("unclosed-fence", Check::Skill(unclosed_fence));
pub const MISSING_CONTENTS: Rule = rule!("missing-contents", Check::Skill(missing_contents)).opt_in();

/// Advice that names the three largest sections by `measure`, each with its `size` in words.
fn move_sections_out(skill: &Skill, measure: fn(&str) -> usize, size: impl Fn(usize) -> String) -> String {
    let text = skill.text();
    let sections = outline::sections(text, skill.main().markdown());
    let mut measured: Vec<_> =
        sections.iter().map(|section| (measure(&text[section.span.clone()]), section.title)).collect();
    measured.sort_by_key(|(amount, _)| std::cmp::Reverse(*amount));
    let largest = measured.iter().take(3).map(|(amount, title)| format!("{} ({})", quote(title), size(*amount)));
    match measured.len() {
        0 => "move what is not needed on every use to files under references/".to_owned(),
        _ => format!("run `skillcheck split` to move sections to references/; the largest: {}", words::list(largest)),
    }
}

/// The body's first non-empty line, so that a finding has a location and a comment can suppress it.
fn start_of_body(skill: &Skill) -> std::ops::Range<usize> {
    lines::line_at(skill.text(), skill.text().len() - skill.body().trim_start().len())
}

fn body_too_long(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let limit = context.settings.limits.body_lines;
    let count = lines::count(skill.body());
    if count <= limit {
        return Vec::new();
    }
    vec![
        Finding::warning(format!("the body is {} lines, over the limit of {}", number(count), number(limit)))
            .at(start_of_body(skill), "the whole body is loaded on every use")
            .help(move_sections_out(skill, lines::count, |lines| words::counted(lines, "line"))),
    ]
}

fn body_too_many_tokens(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let limit = context.settings.limits.body_tokens;
    let tokenizer = context.settings.tokenizer.unwrap_or_else(|| context.targets.tokenizer());
    let Some(count) = tokenizer.count_if_over(skill.body().trim(), limit) else { return Vec::new() };
    let share = |bytes: usize| format!("{}%", bytes * 100 / skill.body().len());
    vec![
        Finding::warning(format!(
            "the body is an estimated {} tokens, over the limit of {}",
            number(count),
            number(limit)
        ))
        .at(start_of_body(skill), format!("loaded on every use (counted as {})", tokenizer.name()))
        .help(move_sections_out(skill, str::len, share)),
    ]
}

fn unclosed_fence(context: &Context) -> Vec<Finding> {
    let check = |file: &File| {
        let text = file.text();
        if fences::are_paired(text) {
            return None;
        }
        let fences = &file.markdown().fences;
        let label = match &fences.unclosed {
            Some(block) => {
                let (_, inside) = text[block.clone()].trim_end().split_once('\n')?;
                format!("the end of the file ({}) is read as code", words::counted(lines::count(inside), "line"))
            }
            None => "the text up to the end of the next block is read as code".to_owned(),
        };
        let (start, cause, help) = match fences.mistake? {
            FenceMistake::NeverClosed(start) => {
                (start, "a code fence is never closed", "add a closing fence where the code ends")
            }
            FenceMistake::Nested(start) => (
                start,
                "this block is inside another with a fence of the same length, and ends that one early",
                "open and close the outer block with four backticks",
            ),
        };
        let line = lines::line_at(text, start);
        Some(Finding::warning(cause).in_file(&file.path).at(start..line.end.max(start), label).help(help))
    };
    context.skill.documents().filter_map(check).collect()
}

fn missing_contents(context: &Context) -> Vec<Finding> {
    const TOP_LINES: usize = 40;
    let limit =
        |file: &File| context.skill.root.config.settings(&context.skill.locate(&file.path)).limits.reference_lines;
    let references = context.skill.documents().filter(|file| file.path != context.skill.main().path);
    let findings = references.filter(|file| lines::count(file.text()) > limit(file)).filter_map(|file| {
        let text = file.text();
        let sections = outline::sections(text, file.markdown());
        let top: Vec<&str> = text.lines().take(TOP_LINES).filter(|line| !line.starts_with('#')).collect();
        let listed = sections.iter().filter(|section| top.iter().any(|line| line.contains(section.title))).count();
        let has_contents = top.iter().filter(|line| line.contains("](#")).count() > 2 || listed * 2 > sections.len();
        if sections.len() <= 2 || has_contents {
            return None;
        }
        Some(
            Finding::warning(format!("a reference of {} lines has no table of contents", number(lines::count(text))))
                .in_file(&file.path)
                .at(lines::line_at(text, 0), "a model may read only the start of the file")
                .help("list its sections at the top"),
        )
    });
    findings.collect()
}

pub const BODY_CUT: Rule = rule!("body-cut", Check::Skill(body_cut));

fn body_cut(context: &Context) -> Vec<Finding> {
    let text = context.skill.text();
    if !context.skill.root.location.is_in_agent_plugin || text.len() <= AGENT_PLUGIN_SKILL_BYTES {
        return Vec::new();
    }
    let cut = text.floor_char_boundary(AGENT_PLUGIN_SKILL_BYTES);
    let cause = format!(
        "SKILL.md is {} bytes, over the limit of {} in an Agent Plugin",
        number(text.len()),
        number(AGENT_PLUGIN_SKILL_BYTES)
    );
    vec![
        Finding::on_hosts(Plugin::LongAgentPluginSkill, cause)
            .at(lines::line_at(text, cut), "the text is cut in this line")
            .help("run `skillcheck split` to move what is not needed on every use to references/"),
    ]
}
