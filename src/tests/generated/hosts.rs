//! `docs/hosts.md`: the prose of `hosts.md.in`, with tables from the host model.

use crate::engine::{Checker, Options, outcomes};
use crate::fs::{FileTree, Memory};
use crate::hosts::keys::{self, KEYS, Key};
use crate::hosts::{Target, Targets, limits};
use crate::paths;
use crate::text::words::{self, number};

/// Each mistake's label, a text in a valid file, and the text that replaces it.
const MISTAKES: [(&str, &str, &str); 19] = [
    ("A byte-order mark", "---\nname", "\u{feff}---\nname"),
    ("A blank line before `---`", "---\nname", "\n---\nname"),
    ("A space after the opening `---`", "---\nname", "--- \nname"),
    ("A space after the closing `---`", "---\nBody", "--- \nBody"),
    ("CRLF line endings", "\n", "\r\n"),
    ("No `name`", "name: pdf\n", ""),
    ("A name that is not the folder's", "pdf", "other"),
    ("No `description`", "description: Text\n", ""),
    ("`description: Use when: asked`", "Text", "Use when: asked"),
    ("The same, with a second line", "Text", "Use when: asked\n  or told"),
    ("`description: \"Hi\" then more`", "Text", "\"Hi\" then more"),
    ("`description: Fixes #12 fast`", "Text", "Fixes #12 fast"),
    ("`description: Before --- after`", "Text", "Before --- after"),
    ("`description: [a, b]`", "Text", "[a, b]"),
    ("`description` twice", "Text", "Old\ndescription: Text"),
    ("A tab after a colon", " Text", "\tText"),
    ("`argument-hint: [a] [b]`", "Text", "Text\nargument-hint: [a] [b]"),
    ("`metadata: text`", "Text", "Text\nmetadata: text"),
    ("`disable-model-invocation: true`", "Text", "Text\ndisable-model-invocation: true"),
];

fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows = rows.into_iter().map(|cells| format!("\n| {} |", cells.join(" | ")));
    format!("| {} |\n|{}{}", headings.join(" | "), "---|".repeat(headings.len()), rows.collect::<String>())
}

fn targets() -> String {
    let row = |target: Target| {
        let list = |folders: &[&str]| folders.iter().map(|folder| format!("`{folder}`")).collect::<Vec<_>>().join(", ");
        vec![
            format!("`{}`", target.id()),
            target.title().into(),
            list(target.host().own_folders),
            list(target.host().project_folders),
            target.host().sources.into(),
        ]
    };
    table(&["Target", "Host", "Implied by", "Reads in a project", "Known from"], Target::ALL.map(row))
}

fn mistakes() -> String {
    let row = |(label, valid, mistaken): (&str, &str, &str)| {
        let folder = paths::absolute("pdf".as_ref());
        let text = "---\nname: pdf\ndescription: Text\n---\nBody\n".replace(valid, mistaken);
        let files = Memory::from_iter([(folder.join("SKILL.md"), text.into_bytes())]);
        let mut checker = Checker::new(FileTree::new(files), Options::default()).unwrap();
        let found = checker.discover(&[folder]).unwrap();
        let skill = checker.load(&found.roots[0]);
        let cells = outcomes::for_hosts(&skill, Targets::ALL).into_iter().map(|on_host| on_host.outcome.name());
        std::iter::once(label).chain(cells).map(str::to_owned).collect()
    };
    table(&[&["Mistake"], &Target::ALL.map(Target::id)[..]].concat(), MISTAKES.map(row))
}

fn limits() -> String {
    let rows = [
        ("Characters in `name`", limits::NAME, "the spec, uploads, Codex and Copilot CLI refuse more"),
        (
            "Characters in `description`",
            limits::DESCRIPTION,
            "the spec, uploads and Copilot CLI refuse more; Codex and VS Code truncate it",
        ),
        ("Characters in `compatibility`", limits::COMPATIBILITY, "the spec and uploads refuse more"),
        ("Characters in `description` and `when_to_use`", limits::CLAUDE_CODE_ENTRY, "Claude Code truncates the rest"),
        (
            "Folders below a skills folder",
            limits::CODEX_DEPTH,
            "Codex looks no deeper; Claude Code, Gemini CLI and VS Code look one level down",
        ),
        ("Files in an upload", limits::UPLOAD_FILES, "claude.ai refuses more"),
        ("Bytes in an upload, unpacked", limits::UPLOAD_BYTES as usize, "uploads may refuse more"),
        ("Slashes in an uploaded path", limits::UPLOAD_SLASHES, "claude.ai may refuse more"),
    ];
    table(
        &["What", "Limit", "Effect"],
        rows.map(|(what, limit, effect)| vec![what.into(), number(limit), effect.into()]),
    )
}

fn keys() -> String {
    let row = |key: &Key| {
        let readers = Targets::reading(key.name);
        let readers =
            if readers == Targets::ALL { "all".into() } else { words::list(readers.iter().map(Target::title)) };
        vec![format!("`{}`", key.name), readers, key.summary.into()]
    };
    let own_keys = Target::ALL.into_iter().filter_map(|target| {
        let own = target.host().keys.iter().filter(|key| keys::find(key).is_none());
        let own: Vec<String> = own.map(|key| format!("`{key}`")).collect();
        (!own.is_empty()).then(|| vec![own.join(", "), target.title().into(), "See the host's manual.".into()])
    });
    table(&["Key", "Read by", "Meaning"], KEYS.iter().map(row).chain(own_keys))
}

#[test]
fn the_page_on_hosts_is_current() {
    let parts = [("{targets}", targets()), ("{mistakes}", mistakes()), ("{limits}", limits()), ("{keys}", keys())];
    let template = include_str!("hosts.md.in").replace("\r\n", "\n");
    super::assert_current(
        "docs/hosts.md",
        &parts.iter().fold(template, |page, (placeholder, part)| page.replace(placeholder, part)),
    );
}
