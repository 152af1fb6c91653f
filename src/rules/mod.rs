//! The rules, and their registry.

mod archive;
mod body;
mod claude_code_body;
mod claude_code_keys;
mod delimiters;
mod description;
mod encoding;
mod fields;
mod finding;
mod invisible;
mod keys;
mod likeness;
mod links;
mod loaders;
mod lookalikes;
mod manifests;
mod missing_file;
mod name;
mod occasion;
mod outside;
mod paths;
mod placement;
mod quirks;
mod reach;
mod safety;
mod sets;
mod upload;
mod yaml;

use std::ops::Range;
use std::path::Path;

pub use encoding::{LIMIT_EXCEEDED, UNREADABLE_FILE, too_many_findings};
pub use finding::{Change, Fault, Finding, Fix};
pub use loaders::{is_about_loading, reconcile};
pub use name::{is_portable as is_portable_name, kebab_case};
pub use safety::{EXPOSED_SECRET, SYMLINK_OUTSIDE_SKILL};
pub use sets::{DUPLICATE_NAME, Member};

use crate::base::lines;
use crate::base::target::Targets;
use crate::config::Settings;
use crate::discover::manifest::Manifest;
use crate::skill::Skill;
use crate::skill::frontmatter::yaml::Node;

pub struct Rule {
    pub name: &'static str,
    /// The text of `rules/NAME.md`.
    pub page: &'static str,
    pub is_default: bool,
    pub check: Check,
}

#[derive(Clone, Copy)]
pub enum Check {
    Skill(fn(&Context) -> Vec<Finding>),
    /// Sees the skills that are installed together, and says which of them each finding is for.
    Set(fn(&[&Member]) -> Vec<(usize, Finding)>),
    Manifest(fn(&Path, &Manifest) -> Vec<Finding>),
    /// Reported by the linter itself, once the other rules have run.
    Suppressions,
}

/// What a rule may look at.
pub struct Context<'a> {
    pub skill: &'a Skill,
    pub settings: &'a Settings,
    /// A rule uses these only to spare itself work or to choose its words; its fates decide the severity.
    pub targets: Targets,
}

/// A rule that is on by default, with its page.
macro_rules! rule {
    ($name:literal, $check:expr) => {
        $crate::rules::Rule {
            name: $name,
            page: include_str!(concat!("../../rules/", $name, ".md")),
            is_default: true,
            check: $check,
        }
    };
}
use rule;

pub const UNUSED_SUPPRESSION: Rule = rule!("unused-suppression", Check::Suppressions);

/// The rules for the limits on a bundle's files, most of which are known only from users' reports.
pub const UPLOAD_GROUP: &str = "Upload";

/// Every rule, in the groups that the manual lists them in.
pub static GROUPS: [(&str, &[Rule]); 9] = [
    (
        "The file",
        &[
            encoding::UNREADABLE_FILE,
            encoding::LIMIT_EXCEEDED,
            encoding::INVALID_ENCODING,
            encoding::BYTE_ORDER_MARK,
            encoding::LINE_ENDINGS,
            delimiters::MISSING_FRONTMATTER,
            delimiters::MISPLACED_FRONTMATTER,
            delimiters::MALFORMED_DELIMITER,
            delimiters::UNCLOSED_FRONTMATTER,
            placement::SKILL_FILE_NAME,
            placement::LOOSE_SKILL_FILE,
            placement::UNDISCOVERABLE_SKILL,
            placement::SYMLINKED_SKILL_FILE,
        ],
    ),
    (
        "YAML and keys",
        &[
            yaml::INVALID_YAML,
            yaml::COMMENT_CUTS_VALUE,
            yaml::DASHES_IN_FRONTMATTER,
            yaml::UNSUPPORTED_YAML,
            yaml::DUPLICATE_KEY,
            fields::WRONG_TYPE,
            fields::INVALID_COMPATIBILITY,
            fields::INVALID_METADATA,
            keys::MISSPELLED_KEY,
            keys::UNKNOWN_KEY,
            keys::UNSUPPORTED_KEY,
        ],
    ),
    (
        "Name and description",
        &[
            name::MISSING_NAME,
            name::INVALID_NAME,
            name::NAME_TOO_LONG,
            name::NAME_FOLDER_MISMATCH,
            name::RESERVED_NAME,
            name::VAGUE_NAME,
            name::SHADOWED_COMMAND,
            description::MISSING_DESCRIPTION,
            description::DESCRIPTION_TOO_LONG,
            description::DESCRIPTION_CUT,
            description::TAG_IN_DESCRIPTION,
            description::DESCRIPTION_POINT_OF_VIEW,
            description::MISSING_WHEN_TO_USE,
        ],
    ),
    ("Skills installed together", &[sets::DUPLICATE_NAME, sets::SIMILAR_DESCRIPTIONS, sets::LISTING_OVERFLOW]),
    (
        "Body and references",
        &[
            body::BODY_TOO_LONG,
            body::BODY_TOO_MANY_TOKENS,
            body::UNCLOSED_FENCE,
            body::MISSING_CONTENTS,
            links::BROKEN_LINK,
            outside::LINK_OUTSIDE_SKILL,
            reach::NESTED_REFERENCE,
            reach::UNUSED_DOCUMENT,
            reach::EXCLUDED_FILE,
            missing_file::MISSING_FILE,
            paths::BACKSLASH_PATH,
            paths::HARDCODED_PATH,
            paths::SCRIPT_NOT_EXECUTABLE,
        ],
    ),
    (
        "Claude Code",
        &[
            claude_code_keys::INVALID_VALUE,
            claude_code_keys::INEFFECTIVE_KEY,
            claude_code_keys::INVALID_TOOL_RULE,
            claude_code_keys::INVALID_HOOK,
            claude_code_body::ACCIDENTAL_ARGUMENT,
            claude_code_body::ACCIDENTAL_COMMAND,
            claude_code_body::PLUGIN_VARIABLE_OUTSIDE_PLUGIN,
            claude_code_body::UNSUPPORTED_FEATURE,
            manifests::INVALID_MANIFEST,
        ],
    ),
    (
        UPLOAD_GROUP,
        &[
            upload::TOO_MANY_FILES,
            upload::BUNDLE_TOO_LARGE,
            upload::PATH_TOO_DEEP,
            upload::INVALID_PATH_CHARACTER,
            upload::SECOND_SKILL_FILE,
            upload::NESTED_ARCHIVE,
            upload::SYMLINK_IN_BUNDLE,
            upload::PLUGIN_MANIFEST_IN_SKILL,
            archive::ARCHIVE_LAYOUT,
        ],
    ),
    (
        "Safety",
        &[
            safety::EXPOSED_SECRET,
            invisible::INVISIBLE_CHARACTER,
            safety::PIPED_DOWNLOAD,
            safety::SYMLINK_OUTSIDE_SKILL,
        ],
    ),
    ("skillcheck", &[UNUSED_SUPPRESSION]),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| *rules)
}

pub fn names() -> Vec<&'static str> {
    all().map(|rule| rule.name).collect()
}

pub fn find(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

/// A few faults get a finding each; many are one cause, and share one.
fn in_groups<T>(faults: &[T]) -> impl Iterator<Item = &[T]> {
    faults.chunks(if faults.len() > 3 { faults.len() } else { 1 })
}

impl Rule {
    const fn opt_in(self) -> Self {
        Self { is_default: false, ..self }
    }

    /// The first paragraph of its page, on one line.
    pub fn summary(&self) -> String {
        let paragraph = self.page.lines().skip(2).take_while(|line| !line.is_empty());
        paragraph.collect::<Vec<_>>().join(" ")
    }
}

impl Context<'_> {
    fn first_line(&self) -> Range<usize> {
        lines::around(self.skill.text(), 0)
    }

    /// Where to point for a field's value: its first line, or the key where the value starts below it.
    fn value_span(&self, key: &str) -> Range<usize> {
        self.skill.frontmatter.entry(key).map_or(self.first_line(), |entry| {
            let line = lines::around(self.skill.text(), entry.key.span.start);
            let value = &entry.value.span;
            if value.is_empty() || !line.contains(&value.start) {
                entry.key.span.clone()
            } else {
                value.start..value.end.min(line.end)
            }
        })
    }

    /// Where `part` is written in `node`; the node's start, if quoting or folding hides it.
    fn span_in(&self, node: &Node, part: &str) -> Range<usize> {
        let found = self.skill.text()[node.span.clone()].find(part).map(|at| node.span.start + at);
        found.map_or_else(|| self.start_of(node), |at| at..at + part.len())
    }

    /// The first line of `node`.
    fn start_of(&self, node: &Node) -> Range<usize> {
        let span = &node.span;
        span.start..span.end.min(lines::around(self.skill.text(), span.start).end).max(span.start)
    }
}
