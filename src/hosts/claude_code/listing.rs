//! Claude Code's listing of skills.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_width::UnicodeWidthStr;

use super::loader::utf16_head;
use super::names;
use crate::hosts::budget::{Budget, Fit, Fitted, ListingLimit};
use crate::hosts::entry::{Installed, ListingEntry};
use crate::hosts::limits;
use crate::text::{constant_regex, secrets, words};

pub use super::loader::first_line;

/// A longer `name` is left out of the listing.
const MAX_ALIAS_LEN: usize = 256;

pub const BUDGET: Budget = Budget {
    percent: 1,
    default_window: 1_000_000,
    unit: "characters",
    // The default model gets three characters for a token. The older ones, with windows up to 200,000, get four.
    window_size: |tokens| tokens.saturating_mul(3).max(tokens.min(200_000) * 4),
    // The last two get a description only from what is left over, so only their names count.
    bundled: &[
        ("dataviz", 1_448),
        ("update-config", 708),
        ("keybindings-help", 249),
        ("code-review", 1_076),
        ("simplify", 189),
        ("fewer-permission-prompts", 192),
        ("loop", 345),
        ("claude-api", 1_185),
        ("workflow-authoring", 253),
        ("run", 369),
        ("plugin-authoring", 276),
        ("init", 7),
        ("security-review", 17),
    ],
    sort_key,
    fit,
    drops_descriptions: true,
};

/// Every name stays. In order, each skill gets its description if that still fits. Bundled skills keep theirs, unless a
/// user's skill with the same name replaces them.
fn fit(entries: &[&ListingEntry], limit: &ListingLimit) -> Fitted {
    // It measures columns in a terminal, so a Chinese character or an emoji counts as two.
    let line_size = |line: String| line.width() + "\n".len();
    let is_replaced = |name: &str| entries.iter().any(|entry| entry.id() == name);
    let own = limit.bundled.iter().filter(|(name, _)| !is_replaced(name)).map(|(_, size)| size);
    let bundled = limit.reserved + own.sum::<usize>();
    let names: Vec<usize> = entries.iter().map(|entry| line_size(entry.line_without_description())).collect();
    let mut left = limit.size.saturating_sub(bundled + names.iter().sum::<usize>());
    let entries = entries.iter().zip(names).map(|(entry, name)| {
        let size = if entry.description.is_empty() { name } else { line_size(entry.line()) };
        let Some(rest) = left.checked_sub(size.saturating_sub(name)) else { return (size, Fit::NameOnly) };
        left = rest;
        (size, Fit::Whole)
    });
    Fitted { bundled, entries: entries.collect() }
}

/// The size of the context window of `model` in characters, as Claude Code estimates it.
pub fn window_size(model: &str, allows_large_window: bool) -> usize {
    const OLDER: [&str; 7] = ["claude-3", "-4-0", "-4-1", "-4-2025", "-4@", "-4-5", "-4-6"];
    let model = model.to_lowercase();
    let is_older = OLDER.iter().any(|part| model.contains(part));
    let is_large = allows_large_window && (!is_older || model.ends_with("[1m]"));
    let tokens = if is_large { BUDGET.default_window } else { 200_000 };
    tokens * if is_older { 4 } else { 3 }
}

pub fn entry(skill: Installed) -> ListingEntry {
    entry_cut_at(skill, limits::CLAUDE_CODE_ENTRY)
}

/// `max_len` is in UTF-16 units. The setting `skillListingMaxDescChars` changes it.
pub fn entry_cut_at(skill: Installed, max_len: usize) -> ListingEntry {
    let description = skill.loaded.description.as_deref().unwrap_or_default();
    let whole = match &skill.loaded.when_to_use {
        Some(triggers) => Cow::from(format!("{description} - {triggers}")),
        None => description.into(),
    };
    let escaped = if skill.file.plugin.is_some() { escape(&replace_lookalikes(&whole)) } else { escape(&whole) };
    let mut entry = ListingEntry::new(skill.name(), &escaped).manual_only(skill.loaded.is_manual_only);
    if entry.description.encode_utf16().nth(max_len).is_some() {
        // Secrets are masked first, because truncation could leave a secret too short to be recognised.
        let kept = utf16_head(&secrets::redact(&entry.description), max_len.saturating_sub(1));
        entry.truncated_chars = entry.description.chars().count().saturating_sub(kept.chars().count());
        entry.description = kept + "…";
    }
    if entry.description != whole {
        entry.unescaped = Some(words::head(&secrets::redact(whole.trim()), max_len).to_owned());
    }
    if skill.loaded.has_paths && skill.file.plugin.is_none() {
        entry.unlisted_reason = Some("it is listed only after the model uses a file that matches `paths`");
    }
    let (id, alias) = names_in_listing(&skill);
    ListingEntry { id: Some(id), alias, ..entry }
}

/// The folder names the skill. A different `name` follows it in brackets, if it can be used as a command.
fn names_in_listing(skill: &Installed) -> (String, Option<String>) {
    let name = skill.loaded.name.as_deref().filter(|name| is_valid_alias(name));
    let (id, alias) = match skill.file.plugin {
        Some(plugin) => {
            let prefix = format!("{plugin}:");
            let folder = skill.file.folder.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
            let alias = name.map(|name| [&prefix, name.strip_prefix(&prefix).unwrap_or(name)].concat());
            (prefix + &folder, alias)
        }
        None => (skill.file.folder.to_owned(), name.filter(|name| !names::is_command(name)).map(str::to_owned)),
    };
    let alias = alias.filter(|alias| *alias != id);
    (id, alias)
}

fn is_valid_alias(name: &str) -> bool {
    use GeneralCategoryGroup::{Letter, Mark, Number};
    let is_allowed = |c: char| "-_.:".contains(c) || matches!(c.general_category_group(), Letter | Mark | Number);
    name.chars().count() <= MAX_ALIAS_LEN && name.chars().all(is_allowed)
}

/// In a plugin's text, characters that look like `<` are escaped too, and double angle quotes are replaced.
fn replace_lookalikes(text: &str) -> String {
    let replace = |character| match character {
        '«' | '《' => '“',
        '»' | '》' => '”',
        '‹' | '＜' | '〈' | '⟨' | '❮' | '˂' | '≪' => '<',
        _ => character,
    };
    text.chars().map(replace).collect()
}

/// Removes terminal escape sequences, turns each run of invisible characters into a space, and escapes `<` and `>`.
fn escape(text: &str) -> String {
    static SEQUENCE: LazyLock<Regex> =
        LazyLock::new(|| constant_regex(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*\x07|[@-~])"));
    static INVISIBLE: LazyLock<Regex> =
        LazyLock::new(|| constant_regex(r"[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]+"));
    let mut text = text.replace('<', "&lt;").replace('>', "&gt;");
    if text.contains('\x1b') {
        text = SEQUENCE.replace_all(&text, "").into_owned();
    }
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) { text } else { INVISIBLE.replace_all(&text, " ").into() }
}

/// Dictionary order: case and accents are ignored, and punctuation comes before digits and letters.
pub fn sort_key(id: &str) -> Vec<usize> {
    const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let letters = id.nfd().filter(|c| c.general_category_group() != GeneralCategoryGroup::Mark);
    letters
        .flat_map(char::to_lowercase)
        .map(|c| PUNCTUATION.find(c).unwrap_or(PUNCTUATION.len() + c as usize))
        .collect()
}
