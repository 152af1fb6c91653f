//! What the text around a path says about it: that it is an example, an output, or somebody else's file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::package::skill::{File, Skill};
use crate::paths;
use crate::text::lines;

/// A group of `example_cues.toml`.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cue {
    Clear,
    Weak,
    Warning,
}

impl Cue {
    #[expect(clippy::expect_used, reason = "the file is constant and tested")]
    fn is_in(&self, lower_case: &str) -> bool {
        static CUES: LazyLock<BTreeMap<Cue, Vec<String>>> =
            LazyLock::new(|| toml::from_str(include_str!("example_cues.toml")).expect("the cues are valid"));
        CUES[self].iter().any(|words| lower_case.contains(words))
    }
}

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
        const RUNNERS: [&str; 12] =
            ["python", "bash", "sh", "node", "run", "execute", "ruby", "bun", "tsx", "pwsh", "source", "perl"];
        words(&self.before).next_back().is_some_and(|word| RUNNERS.contains(&word))
    }

    /// "Write it to X" and "create X" make a file; "to write the report, read X" does not.
    pub fn is_output(&self) -> bool {
        const VERBS: [&str; 8] = ["create", "generate", "save", "write", "add", "put", "store", "record"];
        let clause = self.before.rsplit([',', ';', '|']).next().and_then(|clause| clause.rsplit(". ").next());
        let words: Vec<&str> = words(clause.unwrap_or_default()).collect();
        let is_verb = |word: &&str| VERBS.iter().any(|verb| word.starts_with(verb));
        let follows_verb = match words[..] {
            [.., "to" | "into" | "as" | "at"] => words.iter().any(is_verb),
            [.., last] => is_verb(&last),
            [] => false,
        };
        follows_verb
            || [" > ", ">> ", "-o ", "--out", "保存", "写入", "生成"].iter().any(|cue| self.before.contains(cue))
            || ["에 저장", "に保存"].iter().any(|cue| self.after.contains(cue))
    }

    /// Whether the line says that the file may not be there.
    pub fn is_optional(&self) -> bool {
        let after = self.after.to_lowercase();
        let is_condition = words(&self.before).any(|word| word == "if");
        (is_condition && words(&after).next().is_some_and(|word| word.starts_with("exist")))
            || ["if present", "if it exists", "if exists", "if available"].iter().any(|cue| after.contains(cue))
            || ["optional", "[ -", "test -"].iter().any(|cue| self.before.contains(cue))
            || ["optional", "(planned", "(todo", "(future"].iter().any(|cue| after.contains(cue))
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
            || self.follows(Cue::Clear)
            || self.follows(Cue::Weak)
            || self.introduction().is_some_and(|line| Cue::Clear.is_in(&line))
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
        words(&self.before)
            .chain(words(&self.earlier_lines()))
            .any(|word| matches!(word, "project" | "repo" | "repository" | "your"))
            || is_other_skill(&self.before)
            || is_other_skill(self.after)
    }

    /// A script that is given the skill's name installs it, from outside.
    pub fn is_installer_of(&self, skill: &Skill) -> bool {
        self.after.split(' ').any(|word| word == skill.name())
    }

    /// Whether its code block has commands that work on a project.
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
        let is_item = |line: &&str| line.starts_with("  ") || ["- ", "* ", "+ "].iter().any(|it| line.starts_with(it));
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
