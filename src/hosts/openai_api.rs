//! OpenAI's Skills API.

use super::condition::{Bundle, Condition, Field, Layout, Parsing};
use super::effect::{Effect, FILE_MISSING, OK, POINTER_ONLY, REFUSED, RISK, UNKNOWN};
use super::entry::ListingEntry;
use super::host::{Host, HostKind, Loader};
use crate::tokens::Tokenizer;

pub const HOST: Host = Host {
    id: "openai-api",
    title: "OpenAI's API",
    kind: HostKind::Upload { max_files: MAX_FILES, max_bytes: MAX_BYTES },
    sources: "its documentation and the Python SDK 3.76.1; no request was sent",
    own_folders: &[],
    project_folders: &[],
    keys: &[],
    loose_keys: &[],
    loader: Loader::Documented { effect: parsing, guess: None },
    effect,
    entry: ListingEntry::unchanged,
    budget: None,
    tokenizer: Some(Tokenizer::O200k),
};

const MAX_FILES: usize = 500;
/// The documentation does not say whether this is for each file or for all.
const MAX_BYTES: u64 = 25_000_000;

fn parsing(parsing: Parsing) -> Effect {
    match parsing {
        // The documentation requires a name and a description, but does not say what happens without them.
        Parsing::NoFrontmatter | Parsing::NoName | Parsing::NoDescription => RISK,
        Parsing::Utf16
        | Parsing::NotUtf8
        | Parsing::ByteOrderMark
        | Parsing::Crlf
        | Parsing::LoneCr
        | Parsing::TextAbove(_)
        | Parsing::Opening(..)
        | Parsing::Closing(..)
        | Parsing::Unclosed
        | Parsing::Yaml { .. } => UNKNOWN,
    }
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(field) => match field {
            Field::UnusualName { .. }
            | Field::LongName
            | Field::LongDescription(_)
            | Field::LongCompatibility
            | Field::MetadataNotMap => UNKNOWN,
            Field::ReservedName
            | Field::NameNotFolder { .. }
            | Field::PaddedDescription
            | Field::AngleBrackets { .. }
            | Field::LongDescriptionInUtf16
            | Field::EmptyCompatibility
            | Field::LicenseIsCollection { .. }
            | Field::NullMetadata
            | Field::NestedMetadata { .. } => OK,
        },
        Condition::Key(_) => UNKNOWN,
        Condition::Layout(layout) => match layout {
            Layout::Unreadable | Layout::FileName | Layout::SecondSkillFile => REFUSED,
            Layout::FileNameCase
            | Layout::NoOwnFolder
            | Layout::InCategory { .. }
            | Layout::InAnotherSkill { .. }
            | Layout::DotFolder
            | Layout::ReservedFolder
            | Layout::LinkedFolder
            | Layout::LinkedFile => OK,
        },
        Condition::Bundle(bundle) => match bundle {
            Bundle::Files { count } if count > MAX_FILES => REFUSED,
            Bundle::Size { bytes } if bytes > MAX_BYTES => RISK,
            Bundle::NoTopFolder | Bundle::WrongTopFolder => RISK,
            Bundle::BackslashInPath | Bundle::SymlinkInArchive => UNKNOWN,
            Bundle::FileLeftOut | Bundle::LinkOutsideSkill => FILE_MISSING,
            Bundle::NoContent => POINTER_ONLY,
            Bundle::InstallPath => Effect::advice("will install it elsewhere"),
            Bundle::Files { .. }
            | Bundle::Size { .. }
            | Bundle::TooManyEntries
            | Bundle::DeepPath
            | Bundle::RefusedCharacter
            | Bundle::DoubtfulCharacter
            | Bundle::Zip
            | Bundle::ZipBasedFile
            | Bundle::SymlinkInFolder
            | Bundle::PluginManifest => OK,
        },
        Condition::Feature(_) => UNKNOWN,
        Condition::Setting(_) | Condition::Body(_) | Condition::Plugin(_) => OK,
    }
}
