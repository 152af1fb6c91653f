//! Anthropic's Skills API. It has the documented rules of claude.ai, but the users' reports are about claude.ai alone.

use super::claude_ai;
use super::condition::{Bundle, Condition, Layout, Parsing};
use super::effect::{Effect, OK, UNKNOWN};
use super::entry::ListingEntry;
use super::host::{Host, Loader};
use crate::tokens::Tokenizer;

pub const HOST: Host = Host {
    id: "api",
    title: "the Skills API",
    kind: claude_ai::HOST.kind,
    sources: "its documentation (2026-08-22) and the official SDKs; no request was sent",
    own_folders: &[],
    project_folders: &[],
    home_folders: &[],
    keys: &[],
    loose_keys: &[],
    loader: Loader::Documented { effect: parsing, guess: Some(claude_ai::load_with_pyyaml) },
    effect,
    entry: ListingEntry::unchanged,
    budget: None,
    tokenizer: Some(Tokenizer::Claude47),
};

fn parsing(parsing: Parsing) -> Effect {
    if matches!(parsing, Parsing::ByteOrderMark) { UNKNOWN } else { claude_ai::parsing(parsing) }
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Layout(Layout::SecondSkillFile) => UNKNOWN,
        Condition::Bundle(bundle) => match bundle {
            Bundle::NoTopFolder | Bundle::SymlinkInFolder => OK,
            Bundle::BackslashInPath
            | Bundle::Files { .. }
            | Bundle::TooManyEntries
            | Bundle::DeepPath
            | Bundle::RefusedCharacter
            | Bundle::DoubtfulCharacter
            | Bundle::Zip
            | Bundle::ZipBasedFile
            | Bundle::SymlinkInArchive
            | Bundle::PluginManifest => UNKNOWN,
            Bundle::WrongTopFolder
            | Bundle::Size { .. }
            | Bundle::FileLeftOut
            | Bundle::NoContent
            | Bundle::LinkOutsideSkill
            | Bundle::InstallPath => claude_ai::effect(condition),
        },
        _ => claude_ai::effect(condition),
    }
}
