//! A SKILL.md with just one mistake. Loading it shows which hosts that mistake affects, independent of the real file.

use super::condition::Parsing;
use super::loaded::SkillFile;
use crate::frontmatter::Frontmatter;
use crate::text::lines;
use crate::text::source::Source;

const NAME: &str = "name: example\n";
const DESCRIPTION: &str = "description: An example\n";
const BODY: &str = "The body\n";

pub struct Example {
    source: Source,
    frontmatter: Frontmatter,
}

impl Example {
    pub fn new(parsing: Parsing) -> Self {
        let source = Source::decode(bytes(parsing));
        Self { frontmatter: Frontmatter::parse(&source.text), source }
    }

    pub fn file(&self) -> SkillFile<'_> {
        // The folder has the skill's name, so that a mismatch is not a second mistake.
        let folder = self.frontmatter.text("name").unwrap_or("example");
        SkillFile { source: &self.source, frontmatter: &self.frontmatter, folder, plugin: None }
    }
}

fn bytes(parsing: Parsing) -> Vec<u8> {
    let valid = format!("---\n{NAME}{DESCRIPTION}---\n{BODY}");
    let text = match parsing {
        Parsing::Utf16 => return format!("\u{feff}{valid}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Parsing::NotUtf8 => {
            return [b"---\n", NAME.as_bytes(), b"description: Caf\xe9\n---\n", BODY.as_bytes()].concat();
        }
        Parsing::ByteOrderMark => format!("\u{feff}{valid}"),
        Parsing::Crlf => valid.replace('\n', "\r\n"),
        Parsing::LoneCr => valid.replace('\n', "\r"),
        Parsing::NoFrontmatter => BODY.to_owned(),
        Parsing::TextAbove(above) => format!("{above}{valid}"),
        Parsing::Opening(_, line) => format!("{line}\n{NAME}{DESCRIPTION}---\n{BODY}"),
        Parsing::Closing(_, line) => format!("---\n{NAME}{DESCRIPTION}{line}\n{BODY}"),
        Parsing::Unclosed => format!("---\n{NAME}{DESCRIPTION}\n{BODY}"),
        Parsing::NoName => format!("---\n{DESCRIPTION}---\n{BODY}"),
        Parsing::NoDescription => format!("---\n{NAME}---\n{BODY}"),
        Parsing::Yaml { key, lines, .. } => with_field(key, lines),
    };
    text.into_bytes()
}

fn with_field(key: &str, field: &str) -> String {
    // All the fields of a file may be indented.
    let indent = field[..lines::indent(field)].trim_end_matches('\t');
    let mut text = String::from("---\n");
    for (required, line) in [("name", NAME), ("description", DESCRIPTION)] {
        if required != key {
            text += &format!("{indent}{line}");
        }
    }
    text + field + if field.ends_with('\n') { "" } else { "\n" } + "---\n" + BODY
}
