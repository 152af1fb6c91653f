//! What the text around a path says about it: that it is an example, an output, or somebody else's file.

use std::ops::Range;

use crate::hosts::claude_code::shell::INTERPRETERS;
use crate::hosts::names;
use crate::package::skill::{File, Skill};
use crate::paths;
use crate::rules::cues::Cue;
use crate::text::lines;

fn is_item(line: &str) -> bool {
    let marker = line.split_whitespace().next().unwrap_or_default();
    matches!(marker, "-" | "*" | "+") || marker.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u32>().is_ok())
}

/// A path in a document, with the text on its line.
pub struct PathContext<'a> {
    file: &'a File,
    span: Range<usize>,
    /// In lower case.
    before: String,
    after: &'a str,
}

impl<'a> PathContext<'a> {
    pub fn new(file: &'a File, span: &Range<usize>) -> Self {
        let (before, after) = lines::context(file.text(), span);
        Self { file, span: span.clone(), before: before.to_lowercase(), after }
    }

    /// Whether the path does not continue in a placeholder or a wildcard.
    pub fn is_whole(&self) -> bool {
        !self.before.trim_end_matches("**").ends_with(['>', ']', '*', ')'])
            && !self.after.trim_start_matches("**").starts_with(['<', '[', '*'])
    }

    /// A line of a tree drawing is relative to a line above it.
    pub fn is_in_tree_drawing(&self) -> bool {
        self.before.contains(['├', '└', '│'])
            || ["|--", "+--", "`--"].iter().any(|it| self.before.trim_end().ends_with(it))
    }

    pub fn is_run(&self) -> bool {
        let before = self.before.trim_end_matches(|c: char| !c.is_alphanumeric());
        let word = before.rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        INTERPRETERS.contains(&word) || matches!(word, "run" | "execute" | "source")
    }

    /// "Write it to X" and "create X" make a file; "to write the report, read X" does not.
    pub fn is_output(&self) -> bool {
        let clause = self.before.rsplit([',', ';', '|']).next().and_then(|clause| clause.rsplit(". ").next());
        let clause = clause.unwrap_or_default();
        let follows_verb = match words(clause).next_back() {
            Some("to" | "into" | "as" | "at") => Cue::Output.is_in(clause),
            Some(last) => Cue::Output.is_in(last),
            None => false,
        };
        // In Korean and Japanese, the verb comes after the path.
        let precedes_verb = words(self.after).take(2).any(|word| !word.is_ascii() && Cue::Output.is_in(word));
        follows_verb || precedes_verb || [" > ", ">> ", "-o ", "--out"].iter().any(|it| self.before.contains(it))
    }

    /// Whether the line says that the file may not be there.
    pub fn is_optional(&self) -> bool {
        let is_condition = words(&self.before).any(|word| word == "if");
        (is_condition && words(self.after).take(2).any(|word| word.starts_with("exist")))
            || self.is_tested()
            || Cue::Optional.is_in(&self.before)
            || Cue::Optional.is_in(self.after)
    }

    /// Whether a shell asks if the file exists.
    pub fn is_tested(&self) -> bool {
        self.before.contains("[ -") || self.before.contains("test -")
    }

    pub fn follows(&self, cue: Cue) -> bool {
        cue.is_in(&self.before)
    }

    /// The earlier lines of the path's paragraph or list item, in lower case. A sentence may be wrapped anywhere.
    fn earlier_lines(&self) -> String {
        let text = self.file.text();
        let line = lines::line_at(text, self.span.start);
        let (mut lines, mut current) = (Vec::new(), &text[line.clone()]);
        for above in self.lines_above() {
            if is_item(current) || above.trim().is_empty() || above.trim_start().starts_with(['#', '|', '`']) {
                break;
            }
            lines.push(above);
            current = above;
        }
        if self.file.markdown().fence_at(self.span.start).is_some() {
            String::new()
        } else {
            lines.join(" ").to_lowercase()
        }
    }

    /// The line above the list that the path is in, in lower case.
    fn introduction(&self) -> Option<String> {
        let mut above = self.lines_above().filter(|line| !line.trim().is_empty() && !line.starts_with(' '));
        above.find(|line| !is_item(line)).filter(|_| is_item(&self.before)).map(str::to_lowercase)
    }

    /// The nearest first.
    fn lines_above(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        const MAX_BYTES: usize = 1_000;
        let text = self.file.text();
        let end = lines::line_at(text, self.span.start).start;
        text[text.ceil_char_boundary(end.saturating_sub(MAX_BYTES))..end].lines().rev()
    }

    pub fn is_example(&self) -> bool {
        // `script.py:42` is a line of some report.
        let is_in_report =
            self.after.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        is_in_report
            || self.follows(Cue::Example)
            || self.follows(Cue::MaybeExample)
            || self.introduction().is_some_and(|line| Cue::Example.is_in(&line))
    }

    /// Whether the line puts the file in the user's project, or in a skill with another name.
    pub fn names_another_owner(&self, skill: &Skill) -> bool {
        let is_other_skill = |text: &str| {
            text.match_indices(" skill").any(|(at, _)| {
                let word = text[..at].rsplit(' ').next().unwrap_or_default();
                let name = word.trim_matches(['`', '*', '(']);
                (name.contains('-') || word.ends_with(['`', '*'])) && name != skill.name()
            })
        };
        // As in "the `pdf-tools` guide `references/forms.md`".
        let before_path = self.before.trim_end_matches([' ', '`']).split(' ').rev().take(2);
        let mut names = before_path.filter_map(|word| word.strip_prefix('`')?.strip_suffix('`'));
        names.any(|name| name.contains('-') && names::is_portable(name) && name != skill.name())
            || self.follows(Cue::Project)
            || Cue::Project.is_in(&self.earlier_lines())
            || is_other_skill(&self.before)
            || is_other_skill(self.after)
    }

    /// Whether its code block has a command that leaves the skill's folder, or that works on a project.
    pub fn is_among_project_commands(&self) -> bool {
        const TOOLS: [&str; 12] =
            ["cd", "git", "docker", "kubectl", "helm", "make", "npm", "pnpm", "yarn", "pytest", "cargo", "terraform"];
        const MAX_BYTES: usize = 16_000;
        self.file.markdown().fence_at(self.span.start).is_some_and(|(_, block)| {
            let block = &self.file.text()[block.clone()];
            let lines = block[..block.floor_char_boundary(MAX_BYTES)].lines();
            lines.filter_map(|line| line.split_whitespace().next()).any(|command| TOOLS.contains(&command))
        })
    }

    /// The list that has the path at the start of an item, and the line that introduces that list.
    pub fn list(&self) -> Option<(&'a str, &'a str)> {
        const MAX_BYTES: usize = 4_000;
        let is_item = |line: &&str| line.starts_with("  ") || is_item(line);
        if !matches!(self.before.trim_start().trim_end_matches(['`', '*']), "- " | "* " | "+ ") {
            return None;
        }
        let text = self.file.text();
        let line = lines::line_at(text, self.span.start).start;
        let above = &text[text.ceil_char_boundary(line.saturating_sub(MAX_BYTES))..line];
        let below = &text[line..text.floor_char_boundary(line + MAX_BYTES)];
        let up: usize = above.split_inclusive('\n').rev().take_while(is_item).map(str::len).sum();
        let down: usize = below.split_inclusive('\n').take_while(is_item).map(str::len).sum();
        let introduction = above[..above.len() - up].trim_end().lines().next_back().unwrap_or_default();
        Some((&text[line - up..line + down], introduction))
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether the name stands for any file, or for one that each user makes.
pub fn is_placeholder_or_private(path: &str) -> bool {
    const PLACEHOLDERS: [&str; 10] = ["foo", "bar", "example", "filename", "file", "your", "my", "xxx", "x", "name"];
    const PRIVATE: [&str; 5] = ["credential", "secret", "token", ".local.", "private"];
    let first_word = paths::file_name(path).split(['.', '-', '_']).next().unwrap_or_default().to_ascii_lowercase();
    // `phaseN.md` and `step-NN.md`.
    let stem = paths::file_name(path).split('.').next().unwrap_or_default();
    let is_numbered = stem.ends_with(['N', 'X']) && stem.starts_with(|c: char| c.is_ascii_lowercase());
    is_numbered
        || PLACEHOLDERS.contains(&first_word.as_str())
        || (PRIVATE.iter().any(|word| path.contains(word)) && !path.ends_with(".md"))
}
