//! `npx skills`, Vercel's installer. It parses with the npm package `yaml`, and repairs nothing.

use std::sync::LazyLock;

use regex::Regex;

use super::condition::{Bundle, Condition, Field, Key, Layout};
use super::effect::{Effect, FILE_MISSING, NOT_FOUND, OK, REFUSED};
use super::entry::{Installed, ListingEntry};
use super::host::{Host, HostKind, Loader};
use super::loaded::{LoadError, Loaded, SkillFile, strict_block};
use super::parsers::javascript;
use super::parsers::library::Library;
use super::usual;
use crate::text::constant_regex;

pub const HOST: Host = Host {
    id: "npx-skills",
    title: "npx skills",
    kind: HostKind::Installer,
    sources: "release 1.7.4, run, and its source",
    own_folders: &[],
    project_folders: &[],
    home_folders: &[],
    keys: &["metadata"],
    loose_keys: &[],
    loader: Loader::Simulated { load, failure: REFUSED },
    effect,
    entry,
    budget: None,
    tokenizer: None,
};

/// It searches deeper only if it finds no other skill.
const MAX_DEPTH: usize = 3;

fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = file.lossy_utf8()?;
    Library::Yaml2.load_required(text, strict_block(text).ok_or_else(LoadError::no_block)?)
}

fn entry(skill: Installed) -> ListingEntry {
    ListingEntry::new(&printable(skill.name()), &printable(skill.description()))
}

/// It prints names and descriptions on one line, with no terminal escapes or control characters.
fn printable(text: &str) -> String {
    static REMOVED: LazyLock<Regex> = LazyLock::new(|| {
        constant_regex(
            r"\x1b(?:\][^\x07\x1b]*(?:\x07|\x1b\\)|[P^_][^\x1b]*\x1b\\|\[[0-?]*[ -/]*[@-~]|[ -~])|[\p{Cc}--\t\n]",
        )
    });
    if !text.contains(char::is_control) {
        return javascript::trim(text).to_owned();
    }
    let kept = REMOVED.replace_all(text, "");
    javascript::trim(&kept).split('\n').filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

fn effect(condition: Condition) -> Effect {
    match condition {
        Condition::Field(Field::UnusualName { name, .. }) if !name.is_ascii() => {
            Effect::altered("will install the skill under another name")
        }
        Condition::Key(Key::Needed) | Condition::Feature(_) => OK,
        Condition::Layout(Layout::InCategory { depth }) if depth > MAX_DEPTH => NOT_FOUND,
        Condition::Layout(Layout::InAnotherSkill { .. } | Layout::LinkedFolder) => NOT_FOUND,
        Condition::Layout(Layout::BelowRootSkill) => {
            Effect::altered("will offer only that one, unless the user passes `--full-depth`")
        }
        Condition::Layout(Layout::MetadataFile) => {
            Effect::altered("will not copy a file of this name from a repository")
        }
        // That is what the key is for.
        Condition::Field(Field::Internal) => Effect { severity: None, ..Effect::altered("will hide the skill") },
        Condition::Bundle(Bundle::LinkOutsideSkill) => FILE_MISSING,
        _ => usual::effect(condition),
    }
}
