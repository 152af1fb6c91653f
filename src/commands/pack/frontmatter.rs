//! Edits that leave a frontmatter with only the spec's keys, in the plain YAML that every parser accepts.

use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::contents::{BundleChange, Loss};
use crate::frontmatter::Frontmatter;
use crate::frontmatter::write::{escaped, scalar};
use crate::frontmatter::yaml::{MapEntry, Node, Style, Type};
use crate::hosts::{keys, limits};
use crate::package::skill::Skill;
use crate::text::constant_regex;
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, quote};

const WHEN_TO_USE: &str = "when_to_use";
const METADATA: &str = "metadata";

/// Fields that need no change keep their bytes. Frontmatter whose meaning is not certain is left for the rules to report.
pub fn adapt(skill: &Skill, name: &str) -> (Vec<Edit>, Vec<BundleChange>) {
    let (text, frontmatter) = (skill.text(), &skill.frontmatter);
    let indent_of = |entry: &MapEntry| &text[lines::line_at(text, entry.key.span.start).start..entry.key.span.start];
    let is_editable = |entry: &MapEntry| {
        indent_of(entry).trim().is_empty() && !entry.value.any(&mut |node| node.kind() == Type::Unreadable)
    };
    let (Some(block), Some(first)) = (&frontmatter.block, frontmatter.entries.first()) else {
        return Default::default();
    };
    if !frontmatter.is_complete() || !frontmatter.entries.iter().all(is_editable) {
        return Default::default();
    }
    let mut editor = Editor { text, frontmatter, indent: indent_of(first), edits: Vec::new(), changes: Vec::new() };
    editor.fill_in_name(name, block.yaml.start);
    let is_appended = editor.append_triggers();
    editor.join_tools();
    let is_outside_spec = |entry: &&MapEntry| match entry.name() {
        WHEN_TO_USE => !is_appended,
        // The spec takes only text here.
        "compatibility" | "license" => entry.value.kind().is_collection(),
        key => !keys::is_in_spec(key),
    };
    editor.move_under_metadata(frontmatter.entries.iter().filter(is_outside_spec).collect(), block.yaml.end);
    (editor.edits, editor.changes)
}

/// An upload refuses a description with `<name>`, so that becomes `[name]`.
pub fn without_tags(skill: &Skill) -> (Vec<Edit>, Vec<BundleChange>) {
    let fields = &skill.frontmatter;
    let Some((entry, text)) = fields
        .entry("description")
        .zip(fields.text("description"))
        .filter(|_| fields.is_complete() && fields.syntax_errors.is_empty())
    else {
        return Default::default();
    };
    static TAG: LazyLock<Regex> = LazyLock::new(|| constant_regex(r"<([\p{Alphabetic}/][^<>]*)>"));
    let new = TAG.replace_all(text, "[$1]");
    if new == text {
        return Default::default();
    }
    let edit = Edit::replace(entry.key.span.end..entry.value.span.end, format!(": {}", escaped(&new)));
    (vec![edit], vec!["wrote the tags in the description with `[` and `]`".to_owned().into()])
}

struct Editor<'a> {
    text: &'a str,
    frontmatter: &'a Frontmatter,
    /// The whitespace before each top-level key.
    indent: &'a str,
    edits: Vec<Edit>,
    changes: Vec<BundleChange>,
}

impl Editor<'_> {
    fn line(&self, content: &str) -> String {
        [self.indent, content, lines::ending(self.text)].concat()
    }

    fn replace(&mut self, entry: &MapEntry, with: String) {
        self.edits.push(Edit::replace(Frontmatter::entry_lines(self.text, entry), with));
    }

    fn set(&mut self, entry: &MapEntry, value: &str) {
        self.replace(entry, self.line(&format!("{}: {}", entry.name(), escaped(value))));
    }

    fn fill_in_name(&mut self, name: &str, start: usize) {
        let line = self.line(&format!("name: {}", scalar(name)));
        match self.frontmatter.entry("name") {
            None => self.edits.push(Edit::insert(start, line)),
            Some(entry) if entry.value.text().is_some() && self.frontmatter.text("name") != Some(name) => {
                self.replace(entry, line)
            }
            Some(_) => return,
        }
        if let Some(old) = self.frontmatter.text("name") {
            return self.changes.push(format!("renamed {} to {}", quote(old), quote(name)).into());
        }
        self.changes.push(format!("added {}, from the folder's name", quote(&format!("name: {name}"))).into());
    }

    /// Adds `when_to_use` to the description, as Claude Code lists them, unless an upload would refuse the result.
    fn append_triggers(&mut self) -> bool {
        let fields = self.frontmatter;
        let (Some(entry), Some(description), Some(triggers)) =
            (fields.entry("description"), fields.text("description"), fields.get(WHEN_TO_USE))
        else {
            return false;
        };
        let triggers = match scalars(triggers) {
            Some(items) => items.join("; "),
            None => fields.text(WHEN_TO_USE).unwrap_or_default().to_owned(),
        };
        let whole = format!("{description} {triggers}");
        let is_refused = whole.chars().count() > limits::DESCRIPTION || words::in_angle_brackets(&whole).is_some();
        if triggers.is_empty() || is_refused {
            return false;
        }
        self.set(entry, &whole);
        for entry in fields.entries.iter().filter(|entry| entry.name() == WHEN_TO_USE) {
            self.replace(entry, String::new());
        }
        self.changes.push(format!("appended `{WHEN_TO_USE}` to the description").into());
        true
    }

    /// The spec asks for a string, and users report that an upload with a list was refused.
    fn join_tools(&mut self) {
        let Some(entry) = self.frontmatter.entry("allowed-tools") else { return };
        if let Some(tools) = scalars(&entry.value) {
            self.set(entry, &tools.join(" "));
            self.changes.push("wrote `allowed-tools` as one string".to_owned().into());
        }
    }

    fn move_under_metadata(&mut self, moved: Vec<&MapEntry>, end: usize) {
        let metadata = self.frontmatter.entry(METADATA);
        let own = metadata.map_or(&[][..], |metadata| metadata.value.entries());
        let is_nested = |entry: &MapEntry| entry.value.text().is_none();
        let is_plain =
            metadata.is_none_or(|metadata| metadata.value.style != Style::Flow) && !own.iter().any(is_nested);
        // A `metadata` that is not a map cannot take more keys, so its value becomes one of them.
        let non_map = metadata.filter(|metadata| !matches!(metadata.value.kind(), Type::Map | Type::Null));
        if moved.is_empty() && is_plain && non_map.is_none() {
            return;
        }
        let mut values = Values::default();
        for entry in own.iter().chain(non_map) {
            values.add(entry.name(), self.as_text(&entry.value));
        }
        if non_map.is_some() || !is_plain || own.iter().any(|entry| entry.value.kind() != Type::Text) {
            self.changes.push(format!("wrote `{METADATA}` as a map of strings").into());
        }
        for entry in moved {
            let name = entry.name();
            let key = values.add(name, self.as_text(&entry.value));
            let mut what = format!("moved {} to {}", quote(name), quote(&format!("{METADATA}.{key}")));
            if name == WHEN_TO_USE {
                let limit = words::number(limits::DESCRIPTION);
                what += &format!(", because a description allows only {limit} characters and no tags");
            }
            let is_unsafe = name == "disable-model-invocation";
            let loss = keys::loss(self.frontmatter, name).map(|what| Loss { what, is_unsafe });
            self.changes.push(BundleChange { what, loss });
            self.replace(entry, String::new());
        }
        let rows = values.rows.iter().map(|(key, value)| self.line(&format!("  {}: {}", scalar(key), escaped(value))));
        let mut block: String = rows.collect();
        if !block.is_empty() {
            block.insert_str(0, &self.line(&format!("{METADATA}:")));
        }
        match metadata {
            Some(metadata) => self.replace(metadata, block),
            None => self.edits.push(Edit::insert(end, block)),
        }
    }

    /// A scalar's text. Brackets on one line stay as typed, as in `argument-hint: [file]`; other collections are JSON.
    fn as_text(&self, node: &Node) -> String {
        let typed = &self.text[node.span.clone()];
        match node.text() {
            Some(text) => text.to_owned(),
            None if node.style == Style::Flow && !node.is_decorated && !typed.contains('\n') => typed.to_owned(),
            None => node.to_json().to_string(),
        }
    }
}

/// The rows of `metadata`, each under a key of its own.
#[derive(Default)]
struct Values {
    rows: Vec<(String, String)>,
    /// For each key that is taken: its row, and the last number tried after it.
    taken: HashMap<String, (usize, usize)>,
}

impl Values {
    /// Adds the value and returns its key. That is `key`, or `key-2` if `key` already has a different value.
    fn add(&mut self, key: &str, value: String) -> String {
        let mut free = key.to_owned();
        while let Some((row, _)) = self.taken.get(&free) {
            if self.rows[*row].1 == value {
                return free;
            }
            let (_, number) = self.taken.entry(key.to_owned()).or_default();
            *number += 1;
            free = format!("{key}-{number}");
        }
        self.taken.insert(free.clone(), (self.rows.len(), 1));
        self.rows.push((free.clone(), value));
        free
    }
}

/// The items of a list that holds nothing but scalars.
fn scalars(node: &Node) -> Option<Vec<&str>> {
    if node.kind() != Type::List {
        return None;
    }
    node.items().iter().map(|item| item.text().map(str::trim)).collect()
}
