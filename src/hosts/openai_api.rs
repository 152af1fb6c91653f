//! OpenAI's Skills API.

use super::condition::Parsing;
use super::condition::Yaml;
use super::condition::{Bundle, Condition, Field, Layout};
use super::effect::{Effect, FILE_MISSING, OK, POINTER_ONLY, REFUSED, RISK, UNKNOWN};
use super::entry::ListingEntry;
use super::host::{Host, HostKind, Loader};
use super::usual;
use crate::tokens::Tokenizer;

pub const HOST: Host = Host {
    id: "openai-api",
    title: "OpenAI's API",
    kind: HostKind::Upload { max_files: MAX_FILES, max_bytes: MAX_BYTES },
    sources: "its documentation and the Python SDK 3.76.1; no request was sent",
    own_folders: &[],
    project_folders: &[],
    home_folders: &[],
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

fn effect(condition: Condition) -> Effect {
    match condition {
        // Its guide says that frontmatter is validated by the spec.
        Condition::Field(
            Field::UnusualName { is_valid_in_spec: false, .. }
            | Field::LongName
            | Field::LongDescription(_)
            | Field::LongCompatibility,
        ) => REFUSED,
        Condition::Field(Field::MetadataNotMap) => UNKNOWN,
        Condition::Key(_) | Condition::Feature(_) => UNKNOWN,
        Condition::Layout(Layout::FileName | Layout::SecondSkillFile | Layout::SecondSkillFileInOtherCase) => REFUSED,
        Condition::Layout(Layout::FileNameCase) => OK,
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
        _ => usual::effect(condition),
    }
}

fn parsing(parsing: Parsing) -> Effect {
    match parsing {
        Parsing::NoFrontmatter
        | Parsing::NoName
        | Parsing::NoDescription
        | Parsing::Yaml { mistake: Yaml::Invalid | Yaml::Empty, .. } => REFUSED,
        _ => usual::undocumented_parsing(parsing),
    }
}
