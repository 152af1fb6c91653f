//! Characters that the model reads and a reviewer cannot see.

use std::ops::Range;

use crate::hosts::{Effects, Severity};
use crate::limits;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, is_variation_selector};

pub const INVISIBLE_CHARACTER: Rule = rule!("invisible-character", Check::Skill(invisible_character)).about_loading();

fn invisible_character(context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, file) in context.skill.own_files().filter(|(_, file)| file.is_markdown() || file.is_script()) {
        let text = file.text();
        let is_main = index == context.skill.main_index;
        if !may_have_invisible(text, is_main) {
            continue;
        }
        let mut runs: Vec<(Range<usize>, char, &str)> = Vec::new();
        // A control character in the frontmatter is reported as a YAML error.
        let is_in_yaml = |at: &usize| {
            is_main && context.skill.frontmatter.block.as_ref().is_some_and(|block| block.yaml.contains(at))
        };
        let is_suspect = |(at, c): &(usize, char)| !c.is_ascii() || (is_main && is_control(*c) && !is_in_yaml(at));
        let remaining = limits::FINDINGS_PER_RULE + 1 - findings.len();
        for (at, character) in text.char_indices().filter(is_suspect) {
            if runs.len() > remaining {
                break;
            }
            let span = at..at + character.len_utf8();
            match (runs.last_mut(), kind_of_invisible(text, &span, character, file.is_markdown())) {
                (Some((run, _, known)), Some(kind)) if run.end == at && *known == kind => run.end = span.end,
                (_, Some(kind)) => runs.push((span, character, kind)),
                (_, None) => {}
            }
        }
        // Pages that were copied from the web are full of single zero-width spaces, which hide nothing.
        runs.retain(|(span, ..)| is_main || &text[span.clone()] != "\u{200b}");
        findings.extend(runs.into_iter().take(remaining).map(|(span, first, kind)| {
            let code_point = words::code_point(first);
            let effects = if is_in_yaml(&span.start) { Effects::MAY_BREAK_PARSING } else { Effects::NONE };
            Finding::on_hosts(effects, format!("the text contains {kind} (`{code_point}`)"))
                .at_least(Severity::Warning)
                .subject([&code_point])
                .in_file(&file.path)
                .at(span.clone(), "the model reads this, but a reviewer cannot see it")
                .help("remove it")
                .fix(Fix::unsafe_edits("Remove the invisible character", [Edit::delete(span)]))
        }));
    }
    findings
}

/// A quick test that nearly every file fails. It must pass for all that [`kind_of_invisible`] reports.
fn may_have_invisible(text: &str, checks_controls: bool) -> bool {
    // U+FE0F follows many emoji.
    let is_suspect = |character: char| words::is_invisible(character) && character != '\u{fe0f}';
    // In UTF-8, each of those starts with one of these bytes.
    let mut starts = memchr::memchr3_iter(0xe2, 0xef, 0xf3, text.as_bytes());
    // Unlike `any`, `fold` compiles to vector instructions.
    let has_control = || text.bytes().fold(false, |found, byte| found | is_control(byte.into()));
    starts.any(|at| text[at..].starts_with(is_suspect)) || (checks_controls && has_control())
}

fn is_control(character: char) -> bool {
    character < ' ' && !matches!(character, '\t' | '\n' | '\r' | '\x0c')
}

pub fn kind_of_invisible(text: &str, span: &Range<usize>, character: char, is_prose: bool) -> Option<&'static str> {
    let previous = text[..span.start].chars().next_back();
    let next = text[span.end..].chars().next();
    let is_beside = |test: fn(char) -> bool| previous.is_some_and(test) || next.is_some_and(test);
    let is_right_to_left = |part: &str| {
        part.contains(|c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'))
    };
    let line_is_right_to_left = || <[&str; 2]>::from(lines::context(text, span)).into_iter().any(is_right_to_left);
    // The flags of England, Scotland and Wales are a black flag and up to seven tags.
    let is_in_flag =
        || text[..span.start].chars().rev().take(7).find(|c| !('\u{e0020}'..='\u{e007f}').contains(c)) == Some('🏴');
    // Thai, Lao, Burmese and Khmer end words with a zero-width space, and Markdown authors escape fences with one.
    let needs_zero_width =
        |c: char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '`');
    match character {
        '\u{202d}' | '\u{202e}' => Some("a character that reverses the text after it"),
        '\u{202a}' | '\u{202b}' | '\u{2066}'..='\u{2068}' if !line_is_right_to_left() => {
            Some("a character that changes the text's direction")
        }
        '\u{e0000}'..='\u{e007f}' if !is_in_flag() => Some("hidden tag characters"),
        // One selector picks a glyph for the character before it; only a sequence of them can hide text.
        _ if is_variation_selector(character) && is_beside(is_variation_selector) && character != '\u{fe0f}' => {
            Some("a sequence of variation selectors")
        }
        '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{feff}' if is_prose && !is_beside(needs_zero_width) => {
            Some("a zero-width character")
        }
        '\u{200c}' | '\u{200d}'
            if is_prose
                && [previous, next].iter().all(|side| {
                    side.is_some_and(|c| c.is_ascii_alphanumeric() || matches!(c, ' ' | '\u{200b}'..='\u{200d}'))
                }) =>
        {
            Some("a zero-width character")
        }
        _ if is_control(character) => Some("a control character"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_misses_no_character() {
        for character in '\0'..=char::MAX {
            let text = format!("a{character}{character}a");
            let span = 1..1 + character.len_utf8();
            let alone = format!("a{character}a");
            let is_reported = [&text, &alone].iter().any(|it| kind_of_invisible(it, &span, character, true).is_some());
            assert!(!is_reported || may_have_invisible(&alone, true), "{character:?}");
        }
    }
}
