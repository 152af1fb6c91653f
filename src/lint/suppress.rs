//! Comments that silence a rule: `skillcheck: ignore RULE` for a line, `skillcheck: ignore-file RULE` for a file.

use std::collections::BTreeMap;
use std::ops::Range;

use memchr::memmem;

use crate::base::lines;
use crate::base::words::quote;
use crate::config::unknown_rule;
use crate::rules::{self, Check, Context, Finding, Rule};
use crate::skill::frontmatter::Frontmatter;
use crate::skill::{File, Skill};

const MARK: &str = "skillcheck:";
/// Comments read in one file, which keeps matching them against findings cheap.
const MOST: usize = 1_000;

/// By the path of the file that holds them.
#[derive(Default)]
pub struct Suppressions(BTreeMap<String, Vec<Suppression>>);

struct Suppression {
    /// Empty if the comment names none.
    rule: String,
    span: Range<usize>,
    /// The text that it covers; `None` is the whole file.
    covers: Option<Range<usize>>,
    is_used: bool,
}

impl Suppressions {
    pub fn of(skill: &Skill) -> Self {
        let finder = memmem::Finder::new(MARK);
        let by_file = skill.own_files().filter_map(|(_, file)| {
            let found: Vec<_> =
                finder.find_iter(file.text().as_bytes()).take(MOST).flat_map(|at| read_comment(file, at)).collect();
            (!found.is_empty()).then(|| (file.path.clone(), found))
        });
        Self(by_file.collect())
    }

    pub fn hides(&mut self, skill: &Skill, path: &str, rule: &Rule, finding: &Finding) -> bool {
        // SKILL.md speaks for the skill, and for files that can hold no comment.
        let own = self
            .0
            .iter_mut()
            .filter(|(holder, _)| *holder == path || (finding.span.is_none() && **holder == skill.main().path));
        let start = finding.span.as_ref().map(|span| span.start);
        let mut is_hidden = false;
        for suppression in
            own.flat_map(|(_, suppressions)| suppressions).filter(|suppression| suppression.rule == rule.name)
        {
            if suppression.covers.as_ref().is_none_or(|covers| start.is_some_and(|start| covers.contains(&start))) {
                (suppression.is_used, is_hidden) = (true, true);
            }
        }
        is_hidden
    }

    pub fn unused<'a>(&'a mut self, skill: &'a Skill) -> impl Iterator<Item = Finding> + 'a {
        if self.0.values().flatten().any(|suppression| !suppression.is_used) {
            // A comment may be there for a target or a rule that this run leaves out.
            let context =
                Context { skill, settings: &skill.root.settings(), targets: crate::base::target::Targets::ALL };
            for (rule, finding) in super::skill::findings(&context, |_| true) {
                self.hides(skill, finding.path.as_ref().unwrap_or(&skill.main().path), rule, &finding);
            }
        }
        let all = self
            .0
            .iter()
            .flat_map(|(path, suppressions)| suppressions.iter().map(move |suppression| (path, suppression)));
        all.filter(|(_, suppression)| !suppression.is_used).filter_map(|(path, Suppression { rule, span, .. })| {
            let finding = match rules::find(rule) {
                None if rule.is_empty() => {
                    Finding::warning("the comment names no rule").help("write the rule's name after `ignore`")
                }
                None => Finding::warning(unknown_rule(rule, &rules::names()))
                    .help("correct the name, or remove the comment"),
                // Whether it is needed depends on which other skills are linted in the same run.
                Some(Rule { check: Check::Set(_), .. }) => return None,
                Some(_) => Finding::warning(format!("there is no {} finding here to ignore", quote(rule)))
                    .help("remove it from the comment"),
            };
            Some(finding.in_file(path).at(span.clone(), ""))
        })
    }
}

/// The suppressions of the comment whose mark is at `at`; none if the mark is only talked about.
fn read_comment(file: &File, at: usize) -> Vec<Suppression> {
    let text = file.text();
    let (before, after) = lines::context(text, &(at..at + MARK.len()));
    let is_markdown = file.is_markdown() && at >= Frontmatter::body_start_of(text);
    let openers: &[&str] = if is_markdown { &["<!--"] } else { &["<!--", "#", "//", "/*", "--"] };
    let Some(code) = openers.iter().find_map(|opener| before.trim_end().strip_suffix(opener)) else {
        return Vec::new();
    };
    let (verb, list) = after.trim_start().split_once(char::is_whitespace).unwrap_or((after.trim_start(), ""));
    if !matches!(verb, "ignore" | "ignore-file") || (is_markdown && file.markdown().code_at(at).is_some()) {
        return Vec::new();
    }
    let covers = (verb == "ignore")
        .then(|| if code.trim().is_empty() { next_item(file, at) } else { lines::around(text, at).start..at });
    let list_start = at + MARK.len() + after.len() - list.len();
    // A reason may follow the names, after `--`.
    let names = list.split("--").next().unwrap_or_default().split("*/").next().unwrap_or_default();
    let mut found = Vec::new();
    let mut start = list_start;
    for name in names.split([',', ' ', '\t']) {
        if !name.is_empty() {
            found.push(Suppression {
                rule: name.to_owned(),
                span: start..start + name.len(),
                covers: covers.clone(),
                is_used: false,
            });
        }
        start += name.len() + 1;
    }
    if found.is_empty() {
        found.push(Suppression { rule: String::new(), span: at..at + MARK.len(), covers, is_used: false });
    }
    found
}

/// From the comment to the end of the next line that holds anything, or of the code block that starts there.
fn next_item(file: &File, at: usize) -> Range<usize> {
    let text = file.text();
    let mut below = lines::with_offsets(&text[lines::next_start(text, at)..]).take(MOST);
    let next = below.find(|(_, line)| !line.trim().is_empty() && !line.contains(MARK));
    let start = next.map_or(at, |(offset, line)| lines::next_start(text, at) + offset + lines::indent(line));
    let block = file.is_markdown().then(|| file.markdown().code_at(start)).flatten();
    lines::around(text, at).start..lines::next_start(text, start).max(block.map_or(0, |code| code.span.end))
}
