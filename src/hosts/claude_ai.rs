//! Skills that are uploaded to claude.ai.

use super::condition::Plugin;
use super::condition::{Bundle, Condition, Delimiter, Field, Layout, Parsing, Yaml};
use super::effect::{Effect, FILE_MISSING, OK, POINTER_ONLY, REFUSED, RISK, TRUNCATED, UNKNOWN};
use super::entry::ListingEntry;
use super::host::{Host, HostKind, Loader};
use super::loaded::{LoadError, Loaded, SkillFile};
use super::parsers::library::Library;
use super::{limits, usual};
use crate::tokens::Tokenizer;

pub const HOST: Host = Host {
    id: "claude-ai",
    title: "claude.ai",
    kind: HostKind::Upload { max_files: limits::UPLOAD_FILES, max_bytes: limits::UPLOAD_BYTES },
    sources: "its documentation, and error messages that users report; no upload was tried",
    own_folders: &[],
    project_folders: &[],
    home_folders: &[],
    keys: &[],
    loose_keys: &[],
    loader: Loader::Documented { effect: parsing, guess: Some(load_with_pyyaml) },
    effect,
    entry: ListingEntry::unchanged,
    budget: None,
    tokenizer: Some(Tokenizer::Claude47),
};

/// Anthropic's `quick_validate.py` uses PyYAML. That is the only public evidence of how uploads are parsed.
pub fn load_with_pyyaml(file: SkillFile) -> Result<Loaded, LoadError> {
    match file.frontmatter.block.as_ref().filter(|block| block.closing.is_some()) {
        Some(block) => Library::PyYaml.load_required(file.text(), block.yaml.clone()),
        // `parsing` answers for the `---` lines.
        None => Ok(Loaded::default()),
    }
}

pub fn parsing(parsing: Parsing) -> Effect {
    match parsing {
        Parsing::Utf16
        | Parsing::ByteOrderMark
        | Parsing::NoFrontmatter
        | Parsing::TextAbove(_)
        | Parsing::Opening(Delimiter::TextAfter | Delimiter::NotDashes, _)
        | Parsing::Closing(Delimiter::NotDashes, _)
        | Parsing::Unclosed
        | Parsing::NoName
        | Parsing::NoDescription => REFUSED,
        Parsing::Opening(Delimiter::Indented | Delimiter::SpaceAfter, _) | Parsing::Closing(Delimiter::Indented, _) => {
            RISK
        }
        Parsing::NotUtf8
        | Parsing::Crlf
        | Parsing::LoneCr
        | Parsing::Closing(Delimiter::SpaceAfter | Delimiter::TextAfter, _) => UNKNOWN,
        Parsing::Yaml { mistake, lines, .. } => {
            let parses = || Library::PyYaml.load(lines, 0..lines.len()).is_ok();
            match mistake {
                Yaml::Invalid if parses() => UNKNOWN,
                Yaml::NotPortable if parses() => OK,
                Yaml::Invalid | Yaml::Empty | Yaml::Collection => REFUSED,
                Yaml::NotPortable | Yaml::NotText | Yaml::CompatibilityIsCollection => RISK,
                Yaml::CutByComment => TRUNCATED,
                Yaml::Dashes | Yaml::DuplicateKey | Yaml::ToolsAsList => UNKNOWN,
                Yaml::HintIsCollection => OK,
            }
        }
    }
}

pub fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Plugin(Plugin::BinFolder) => Effect::rejected("will not sync the plugin"),
        Condition::Field(field) => match field {
            // Only the hyphens are unusual.
            Field::UnusualName { name, .. } if name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-')) => RISK,
            Field::UnusualName { .. }
            | Field::LongName
            | Field::ReservedName
            | Field::LongDescription(_)
            | Field::AngleBrackets { is_tag: true }
            | Field::LongCompatibility => REFUSED,
            // Outside an archive the folder does not matter, because `pack` names it after the skill.
            Field::NameNotFolder { is_in_archive: true } => RISK,
            Field::PaddedDescription | Field::AngleBrackets { is_tag: false } => RISK,
            Field::MetadataNotMap | Field::NestedMetadata { .. } => UNKNOWN,
            _ => usual::effect(condition),
        },
        Condition::Key(_) | Condition::Layout(Layout::FileName | Layout::SecondSkillFile) => REFUSED,
        Condition::Layout(Layout::FileNameCase) => RISK,
        Condition::Bundle(bundle) => match bundle {
            Bundle::Files { count } if count > limits::UPLOAD_FILES => REFUSED,
            Bundle::Size { bytes } if bytes > limits::UPLOAD_BYTES_BINARY => REFUSED,
            Bundle::Size { bytes } if bytes > limits::UPLOAD_BYTES => RISK,
            Bundle::Files { .. } | Bundle::Size { .. } => OK,
            Bundle::NoTopFolder
            | Bundle::WrongTopFolder
            | Bundle::BackslashInPath
            | Bundle::DeepPath
            | Bundle::RefusedCharacter
            | Bundle::Zip
            | Bundle::SymlinkInArchive
            | Bundle::PluginManifest => REFUSED,
            Bundle::TooManyEntries | Bundle::DoubtfulCharacter | Bundle::ZipBasedFile => RISK,
            Bundle::SymlinkInFolder => Effect::advice("will refuse a zip that contains a symlink"),
            Bundle::FileLeftOut | Bundle::LinkOutsideSkill => FILE_MISSING,
            Bundle::NoContent => POINTER_ONLY,
            Bundle::InstallPath => Effect::advice("will install it elsewhere"),
        },
        _ => usual::effect(condition),
    }
}
