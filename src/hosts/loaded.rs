//! What a simulated loader is given, and what it returns.

use std::ops::Range;

use crate::frontmatter::Frontmatter;
use crate::text::lines;
use crate::text::source::{Encoding, Source};

/// A SKILL.md. Every offset is into [`SkillFile::text`], which has no byte-order mark.
#[derive(Clone, Copy)]
pub struct SkillFile<'a> {
    pub source: &'a Source,
    /// What the author meant, as skillcheck's own forgiving parser reads it.
    pub frontmatter: &'a Frontmatter,
    /// The name of the skill's folder.
    pub folder: &'a str,
    /// The name of the Claude Code plugin that it is loaded from.
    pub plugin: Option<&'a str>,
}

impl<'a> SkillFile<'a> {
    pub fn text(self) -> &'a str {
        &self.source.text
    }

    pub fn body(self) -> &'a str {
        &self.text()[self.frontmatter.body_start()..]
    }

    /// The text, for a host that fails on bytes that are not UTF-8, as Python and Rust do.
    pub fn utf8(self) -> Result<&'a str, LoadError> {
        if self.source.encoding == Encoding::Utf8 { Ok(self.text()) } else { Err(LoadError::no_block()) }
    }

    /// The text, for a host that replaces bytes that are not UTF-8, as Node.js does.
    pub fn lossy_utf8(self) -> Result<&'a str, LoadError> {
        match self.source.encoding {
            Encoding::Utf8 | Encoding::InvalidUtf8(_) => Ok(self.text()),
            Encoding::Utf16 | Encoding::Binary => Err(LoadError::no_block()),
        }
    }

    /// For a host that does not skip a byte-order mark, and so does not see the `---` after it.
    pub fn without_bom(self) -> Result<Self, LoadError> {
        if self.source.has_bom { Err(LoadError::no_block()) } else { Ok(self) }
    }
}

/// What a loader read from a file.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    /// `None` if the host uses the folder's name.
    pub name: Option<String>,
    pub description: Option<String>,
    /// Whether the host made up the description from the body.
    pub is_description_from_body: bool,
    pub when_to_use: Option<String>,
    /// Whether the host read `disable-model-invocation` as true.
    pub is_manual_only: bool,
    /// Whether the host read a `paths` that limits the skill to some files.
    pub has_paths: bool,
    pub is_body_lost: bool,
    /// Where the host stopped reading fields, if it may stop before the closing line.
    pub frontmatter_end: Option<usize>,
    /// Why the host went on with none of the fields, if it did.
    pub fields_lost: Option<LoadError>,
}

impl Loaded {
    pub fn new(name: impl Into<String>, description: impl Into<String>) -> Self {
        Self { name: Some(name.into()), description: Some(description.into()), ..Self::default() }
    }

    /// What the author meant.
    pub fn as_written(frontmatter: &Frontmatter) -> Self {
        let text = |key| frontmatter.text(key).map(str::to_owned);
        Self {
            name: text("name"),
            description: text("description"),
            when_to_use: text("when_to_use"),
            is_manual_only: frontmatter.flag("disable-model-invocation") == Some(true),
            ..Self::default()
        }
    }
}

/// Why a loader failed.
#[derive(Clone, Debug)]
pub struct LoadError {
    pub offset: usize,
    pub message: String,
    /// The key or YAML syntax that the error is about. `None` if `message` comes from a parser.
    pub subject: Option<&'static str>,
}

impl LoadError {
    pub fn new(offset: usize, message: &str) -> Self {
        Self::about("", offset, message)
    }

    pub fn about(subject: &'static str, offset: usize, message: &str) -> Self {
        Self { offset, message: message.to_owned(), subject: Some(subject) }
    }

    pub fn from_parser(offset: usize, message: String) -> Self {
        Self { offset, message, subject: None }
    }

    pub fn no_block() -> Self {
        Self::about("---", 0, "the `---` lines are not found")
    }

    pub fn no_text(text: &str, key: &'static str) -> Self {
        Self::in_field(text, key, "is not read as text")
    }

    pub fn in_field(text: &str, key: &'static str, what: &str) -> Self {
        let line = lines::with_offsets(text).find(|(_, line)| line.starts_with(key));
        Self::about(key, line.map_or(0, |(at, _)| at), &format!("`{key}` {what}"))
    }
}

/// The YAML between a first line of exactly `---` and the next line that starts with `---`.
pub fn strict_block(text: &str) -> Option<Range<usize>> {
    let rest = text.strip_prefix("---\n").or_else(|| text.strip_prefix("---\r\n"))?;
    let block = &rest[..rest.find("\n---")?];
    let start = text.len() - rest.len();
    Some(start..start + block.strip_suffix('\r').unwrap_or(block).len())
}
