//! What Claude Code runs and replaces in a body before the model sees it.

use std::ops::Range;

use foldhash::HashMap;
use memchr::memmem;

use crate::frontmatter::Frontmatter;
use crate::hosts::loaded::SkillFile;
use crate::text::edit::{self, Edit};
use crate::text::lines;

/// A command that runs when the skill loads.
pub struct Command<'a> {
    pub text: &'a str,
    /// From the `!`, or the opening fence, to the last backtick.
    pub span: Range<usize>,
    pub is_block: bool,
}

impl Command<'_> {
    /// The first line of its span in `text`, the text that it was found in.
    pub fn first_line(&self, text: &str) -> Range<usize> {
        self.span.start..self.span.start + text[self.span.clone()].lines().next().map_or(0, str::len)
    }
}

/// The load-time commands in `text` from `start` on. Markdown plays no part: Claude Code does not parse it.
pub fn commands(text: &str, start: usize) -> Vec<Command<'_>> {
    let mut found = Vec::new();
    let mut scanned_to = start;
    for at in memchr::memchr_iter(b'!', &text.as_bytes()[start..]).map(|at| start + at) {
        let (before, after) = (&text[start..at], &text[at + 1..]);
        let is_block = before.ends_with("```")
            && after.starts_with(['\n', '\r', ' '])
            && lines::context(text, &(at..at)).0.trim() == "```";
        let is_inline = after.starts_with('`') && before.chars().next_back().is_none_or(char::is_whitespace);
        if at < scanned_to || !(is_block || is_inline) {
            continue;
        }
        let (opening, inside, closer) = if is_block { (at - 3, at + 1, "```") } else { (at, at + 2, "`") };
        let Some(length) = memmem::find(&text.as_bytes()[inside..], closer.as_bytes()) else { continue };
        scanned_to = inside + length + closer.len();
        if length > 0 {
            found.push(Command { text: text[inside..inside + length].trim(), span: opening..scanned_to, is_block });
        }
    }
    found
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// `$ARGUMENTS`.
    All,
    /// `$0`, counted from zero.
    Short(usize),
    /// `$ARGUMENTS[0]`.
    Indexed(usize),
    /// `$name`, by its position in the `arguments` field.
    Named(usize),
}

pub struct Placeholder {
    pub argument: Argument,
    pub span: Range<usize>,
    /// Whether exactly one backslash comes before it.
    pub is_escaped: bool,
}

/// The argument placeholders in the skill's body, with spans into its whole text.
pub fn placeholders(file: SkillFile) -> Vec<Placeholder> {
    let (text, start) = (file.text(), file.frontmatter.body_start());
    let declared = super::tools::rules(file.frontmatter, "arguments");
    let positions: HashMap<&str, usize> =
        declared.iter().enumerate().rev().map(|(at, (_, name))| (*name, at)).collect();
    let found = memchr::memchr_iter(b'$', &text.as_bytes()[start..]).filter_map(|at| {
        let (before, after) = (&text[..start + at], &text[start + at + 1..]);
        let word = &after[..after.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()];
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let (argument, length) = if word == "ARGUMENTS" {
            let index = after[word.len()..].strip_prefix('[').filter(|rest| rest[digits(rest)..].starts_with(']'));
            let index = index.and_then(|rest| Some((rest[..digits(rest)].parse().ok()?, digits(rest) + 2)));
            index.map_or((Argument::All, word.len()), |(index, length)| (Argument::Indexed(index), word.len() + length))
        } else if let Ok(index) = word.parse() {
            (Argument::Short(index), word.len())
        } else {
            (Argument::Named(*positions.get(word)?), word.len())
        };
        let is_escaped = before.ends_with('\\') && !before.ends_with("\\\\");
        Some(Placeholder { argument, span: before.len()..before.len() + 1 + length, is_escaped })
    });
    found.collect()
}

/// The body as the model gets it when the user types `typed` after the skill's name.
pub fn with_arguments(file: SkillFile, typed: &str) -> String {
    let words = shlex::split(typed).unwrap_or_else(|| typed.split_whitespace().map(str::to_owned).collect());
    let mut is_used = false;
    let edits = placeholders(file).into_iter().filter_map(|Placeholder { argument, span, is_escaped }| {
        let value = match argument {
            _ if is_escaped => return Some(Edit::delete(span.start - 1..span.start)),
            Argument::All => typed,
            Argument::Short(index) | Argument::Indexed(index) => words.get(index)?,
            Argument::Named(index) => words.get(index).map_or("", String::as_str),
        };
        is_used |= !value.is_empty();
        Some(Edit::replace(span, value))
    });
    let edits: Vec<Edit> = edits.chain([Edit::delete(0..file.frontmatter.body_start())]).collect();
    let body = edit::apply(file.text(), &edits);
    if is_used || typed.is_empty() { body } else { format!("{}\n\nARGUMENTS: {typed}\n", body.trim_end()) }
}

/// The load-time commands of a whole file.
pub fn commands_in<'a>(text: &'a str, frontmatter: &Frontmatter) -> Vec<Command<'a>> {
    // Claude Code treats frontmatter that does not start on line 1 as part of the body.
    let is_at_top = frontmatter.block.as_ref().is_some_and(|block| block.is_at_top(text));
    commands(text, if is_at_top { frontmatter.body_start() } else { 0 })
}
