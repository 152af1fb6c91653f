//! Comments that silence a rule: `skillcheck: ignore RULE` for a line, `skillcheck: ignore-file RULE` for a file.

use std::collections::BTreeMap;
use std::ops::Range;

use memchr::memmem;
use serde::Serialize;

use super::skill::run_rules;
use crate::config::{similar_rule, unknown_rule};
use crate::frontmatter::Frontmatter;
use crate::frontmatter::yaml::MapEntry;
use crate::hosts::Targets;
use crate::limits::SUPPRESSIONS_PER_FILE;
use crate::package::skill::{File, Skill};
use crate::rules::{self, Check, Context, Finding, Rule};
use crate::text::lines::{self, Position};
use crate::text::words::{self, quote};

const PREFIX: &str = "skillcheck:";

#[derive(Default)]
pub struct Suppressions {
    /// By the path of the file that holds them.
    by_file: BTreeMap<String, Vec<Suppression>>,
    /// The findings that would have been reported without them.
    pub hidden: usize,
}

struct Suppression {
    /// Empty if the comment names none.
    rule: String,
    span: Range<usize>,
    /// The text that it covers; `None` is the whole file.
    covers: Option<Range<usize>>,
    is_used: bool,
}

impl Suppressions {
    pub fn from_skill(skill: &Skill) -> Self {
        let fields = |file: &File| if file.path == skill.main().path { &skill.frontmatter.entries[..] } else { &[] };
        Self::new(skill.own_files().map(|(_, file)| (file, fields(file))))
    }

    /// Each file comes with the fields of its frontmatter, if that is parsed.
    pub fn new<'a>(files: impl Iterator<Item = (&'a File, &'a [MapEntry])>) -> Self {
        let finder = memmem::Finder::new(PREFIX);
        let by_file = files.filter_map(|(file, fields)| {
            let mut prefixes = finder.find_iter(file.text().as_bytes()).take(SUPPRESSIONS_PER_FILE).peekable();
            prefixes.peek()?;
            let parser = CommentParser::new(file, fields);
            let found: Vec<_> = prefixes.flat_map(|at| parser.comment(at)).take(SUPPRESSIONS_PER_FILE).collect();
            if found.is_empty() { None } else { Some((file.path.clone(), found)) }
        });
        Self { by_file: by_file.collect(), hidden: 0 }
    }

    pub fn hides(&mut self, skill_file: &str, path: &str, rule: &Rule, finding: &Finding) -> bool {
        // A finding with no line may be in a file that cannot hold a comment, so a comment in SKILL.md covers it too.
        let main = if finding.span.is_none() { Some(skill_file) } else { None };
        let start = finding.span.as_ref().map(|span| span.start);
        let mut is_hidden = false;
        for file_path in std::iter::once(path).chain(main) {
            let comments = self.by_file.get_mut(file_path).into_iter().flatten();
            for suppression in comments.filter(|suppression| suppression.rule == rule.name) {
                if suppression.covers.as_ref().is_none_or(|covers| start.is_some_and(|start| covers.contains(&start))) {
                    suppression.is_used = true;
                    is_hidden = true;
                }
            }
        }
        is_hidden
    }

    pub fn unused<'a>(&'a mut self, skill: &'a Skill) -> impl Iterator<Item = Finding> + 'a {
        if self.by_file.values().flatten().any(|suppression| !suppression.is_used) {
            // A comment may be there for a target or a rule that this run leaves out.
            let context = Context { skill, settings: &skill.root.settings(), targets: Targets::ALL };
            for (rule, finding) in run_rules(&context, |_| true) {
                self.hides(&skill.main().path, finding.path.as_ref().unwrap_or(&skill.main().path), rule, &finding);
            }
        }
        let all = self
            .by_file
            .iter()
            .flat_map(|(path, suppressions)| suppressions.iter().map(move |suppression| (path, suppression)));
        all.filter(|(_, suppression)| !suppression.is_used).filter_map(|(path, Suppression { rule, span, .. })| {
            let finding = match rules::find(rule) {
                None if rule.is_empty() => {
                    Finding::warning("the comment names no rule").help("write the rule's name after `ignore`")
                }
                None => Finding::warning(unknown_rule(rule, &rules::names()))
                    .subject([rule.as_str(), similar_rule(rule, &rules::names()).unwrap_or("skillcheck explain")])
                    .help("correct the name, or remove the comment"),
                // Whether it is needed depends on which other skills are linted in the same run.
                Some(Rule { check: Check::Set(_), .. }) => return None,
                Some(_) => Finding::warning(format!("there is no {} finding here to ignore", quote(rule)))
                    .subject([rule])
                    .help("remove it from the comment"),
            };
            Some(finding.in_file(path).at(span.clone(), ""))
        })
    }
}

/// One rule that a comment names.
#[derive(Serialize)]
pub struct SuppressionComment {
    /// Inside the skill.
    pub path: String,
    pub line: usize,
    pub rule: String,
    #[serde(rename = "whole_file")]
    pub is_for_file: bool,
}

pub fn suppression_comments(skill: &Skill) -> Vec<SuppressionComment> {
    let mut comments = Vec::new();
    for (path, suppressions) in Suppressions::from_skill(skill).by_file {
        let text = skill.files.get(&path).map_or("", File::text);
        let (mut position, mut offset) = (Position::at(text, 0), 0);
        for Suppression { rule, span, covers, .. } in suppressions {
            position = position.after(text.get(offset..span.start).unwrap_or_default());
            offset = offset.max(span.start);
            comments.push(SuppressionComment {
                path: path.clone(),
                line: position.line,
                rule,
                is_for_file: covers.is_none(),
            });
        }
    }
    comments
}

/// Parses the suppression comments of one file.
struct CommentParser<'a> {
    file: &'a File,
    /// Where its Markdown starts; the end of the text if it has none.
    markdown_start: usize,
    /// Its frontmatter's fields.
    fields: &'a [MapEntry],
}

impl<'a> CommentParser<'a> {
    fn new(file: &'a File, fields: &'a [MapEntry]) -> Self {
        let text = file.text();
        let markdown_start = if file.is_markdown() { Frontmatter::find_body_start(text) } else { text.len() };

        Self { file, markdown_start, fields }
    }

    /// Whether the comment whose prefix is at `at` is alone on its line; `None` if no comment starts there.
    fn is_alone_on_line(&self, at: usize) -> Option<bool> {
        let before = lines::context(self.file.text(), &(at..at)).0.trim_end();
        let is_markdown = at >= self.markdown_start;
        let openers: &[&str] = if is_markdown { &["<!--"] } else { &["<!--", "#", "//", "/*", "--"] };
        let code = openers.iter().find_map(|opener| before.strip_suffix(opener))?;
        // In Markdown code, the comment is only an example.
        if is_markdown && self.file.markdown().code_at(at).is_some() {
            return None;
        }
        Some(code.chars().all(|c| c.is_whitespace() || (is_markdown && c == '>')))
    }

    /// The suppressions of the comment whose prefix is at `at`; none if the prefix is not in a comment.
    fn comment(&self, at: usize) -> Vec<Suppression> {
        let text = self.file.text();
        let prefix = at..at + PREFIX.len();
        let Some(is_alone_on_line) = self.is_alone_on_line(at) else { return Vec::new() };
        // A reason may follow the names, after `--`.
        let words = ["--", "*/"]
            .iter()
            .fold(lines::context(text, &prefix).1, |words, end| words.split(end).next().unwrap_or(words));
        let mut words = words
            .split([',', ' ', '\t'])
            .scan(prefix.end, |next, word| {
                let span = *next..*next + word.len();
                *next = span.end + 1;
                Some(span)
            })
            .filter(|span| !span.is_empty());
        let covers = match words.next().map(|verb| &text[verb]) {
            Some("ignore-file") => None,
            Some("ignore") => {
                let item = if is_alone_on_line { self.next_line(at) } else { at };
                Some(lines::line_at(text, at).start..self.end_of_item(item))
            }
            _ => return Vec::new(),
        };
        let new =
            |rule: &str, span| Suppression { rule: rule.to_owned(), span, covers: covers.clone(), is_used: false };
        let named: Vec<_> = words.map(|span| new(&text[span.clone()], span)).collect();
        if named.is_empty() { vec![new("", prefix)] } else { named }
    }

    /// Where the text starts on the next line that is not blank or another suppression comment.
    fn next_line(&self, at: usize) -> usize {
        let below = lines::next_start(self.file.text(), at);
        let lines = lines::with_offsets(&self.file.text()[below..])
            .take(SUPPRESSIONS_PER_FILE)
            .map(|(at, line)| (below + at, line));
        let is_comment = |at: usize, line: &str| {
            words::head(line, 200).find(PREFIX).and_then(|prefix| self.is_alone_on_line(at + prefix)) == Some(true)
        };
        let mut content = lines.filter(|(at, line)| !line.trim().is_empty() && !is_comment(*at, line));
        content.next().map_or(at, |(at, line)| at + lines::indent(line))
    }

    /// The end of the line at `at`, or of the code block or frontmatter field that starts on it.
    fn end_of_item(&self, at: usize) -> usize {
        let text = self.file.text();
        let line = lines::line_at(text, at);
        let block = if at >= self.markdown_start { self.file.markdown().code_at(at) } else { None };
        let field = self.fields.get(self.fields.partition_point(|field| field.key.span.start < line.start));
        let field = field.filter(|field| line.contains(&field.key.span.start));
        let ends = [block.map(|code| code.span.end), field.map(|field| Frontmatter::entry_lines(text, field).end)];
        ends.into_iter().flatten().fold(lines::next_start(text, at), usize::max)
    }
}
