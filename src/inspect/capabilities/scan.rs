//! Collects the capabilities in one file.

use std::cell::OnceCell;
use std::path::PathBuf;

use foldhash::HashSet;
use regex::bytes::Regex;

use super::{Capability, CapabilityKind, Place, declared, hidden, keys, remote_code, sensitive};
use crate::frontmatter::Frontmatter;
use crate::frontmatter::yaml::Node;
use crate::hosts::claude_code::body;
use crate::inspect::file::FileUse;
use crate::package::skill::File;
use crate::package::skill::programs::{self, UseKind};
use crate::paths;
use crate::text::network;
use crate::text::secrets;

const BINARY_PROGRAMS: [&str; 9] = ["", "exe", "dll", "so", "dylib", "jar", "wasm", "node", "pyc"];

/// Whether it is a script, or a binary file that is named like a program.
pub fn is_program(file: &File) -> bool {
    match FileUse::from_file(file) {
        FileUse::Script => true,
        FileUse::Binary => has_program_name(&file.path),
        FileUse::Text | FileUse::Unreadable(_) => false,
    }
}

pub fn has_program_name(path: &str) -> bool {
    paths::has_extension(path, &BINARY_PROGRAMS) && paths::file_name(path) != ".DS_Store"
}

/// Compiles one of this module's patterns. `^` and `$` match at each line, and classes are ASCII.
#[expect(clippy::expect_used, reason = "the patterns are constant and tested, and a safety check must not fail open")]
pub fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?mR-u){source}")).expect("the pattern is valid")
}

/// Gives the line of an offset, without counting from the top each time.
pub struct LineIndex<'a> {
    text: &'a str,
    endings: OnceCell<Vec<usize>>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, endings: OnceCell::new() }
    }

    pub fn line_of(&self, offset: usize) -> usize {
        let endings = self.endings.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        endings.partition_point(|ending| *ending < offset) + 1
    }
}

pub struct Scan<'a> {
    file: PathBuf,
    text: &'a str,
    lines: LineIndex<'a>,
    seen: HashSet<(CapabilityKind, String, Place)>,
    pub found: Vec<Capability>,
}

impl<'a> Scan<'a> {
    pub fn new(file: PathBuf, text: &'a str) -> Self {
        Self { file, text, lines: LineIndex::new(text), seen: HashSet::default(), found: Vec::new() }
    }

    fn add(&mut self, kind: CapabilityKind, value: &str, offset: usize, is_ordinary: bool, place: Place) {
        let value = value.replace("\r\n", "\n");
        if self.seen.insert((kind, value.clone(), place)) {
            let (value, line) = (secrets::redact(&value).into_owned(), Some(self.lines.line_of(offset)));
            self.found.push(Capability { kind, value, file: self.file.clone(), line, is_ordinary, place });
        }
    }

    /// Adds something that a host acts on.
    pub fn add_setting(&mut self, kind: CapabilityKind, value: &str, offset: usize) {
        self.add(kind, value, offset, false, Place::Program);
    }

    /// Adds what a host reads from a skill file, or from a plugin's command or agent.
    pub fn add_declared(&mut self, frontmatter: &Frontmatter) {
        for node in declared::values(frontmatter, "allowed-tools") {
            self.add_tools(node);
        }
        for command in body::commands_in(self.text, frontmatter) {
            self.add_action(CapabilityKind::Command, command.text, command.text, command.span.start);
        }
        for node in declared::values(frontmatter, "hooks") {
            self.add_hooks(node);
        }
        for key in keys::RISKY_IN_FRONTMATTER {
            declared::values(frontmatter, key).for_each(|node| keys::add_value(self, key, node));
        }
    }

    pub fn add_tools(&mut self, node: &Node) {
        for (offset, rule) in declared::tools(node) {
            self.add(CapabilityKind::Tool, &rule, offset, !declared::is_broad(&rule), Place::Program);
        }
    }

    pub fn add_hooks(&mut self, node: &Node) {
        for hook in declared::hooks(self.text, node) {
            self.add_action(CapabilityKind::Hook, &hook.describe(), &hook.action, hook.span.start);
        }
        keys::add_of_hooks(self, node);
    }

    /// Adds something that runs by itself. The `action` is searched too, because escapes can disguise it in the file.
    pub fn add_action(&mut self, kind: CapabilityKind, value: &str, action: &str, offset: usize) {
        self.add_setting(kind, value, offset);
        self.add_mentions(&secrets::redact(action), |_| offset, |_| Place::Program);
    }

    /// Adds what any file can hold.
    pub fn add_contents(&mut self, file: &File) {
        // Claude Code puts a plugin's `bin` on the PATH.
        if is_program(file) || (paths::parent(&file.path) == "bin" && !file.is_markdown()) {
            self.found.push(Capability::script(&file.path, self.file.clone()));
        }
        if paths::file_name(&file.path) == "package.json" {
            keys::add_install_scripts(self, self.text);
        }
        // Masked before parts are cut out, because half a secret would not be recognised.
        let text = secrets::redact(self.text);
        let place = |at| match file.is_markdown() {
            true if file.markdown().code_at(at).is_some() => Place::Example,
            true => Place::Prose,
            false => Place::Program,
        };
        self.add_mentions(&text, |offset| offset, place);
        for (offset, value) in hidden::characters(&text, file.is_markdown()) {
            self.add(CapabilityKind::HiddenText, &value, offset, false, Place::Prose);
        }
        if file.is_markdown() {
            for (offset, value) in hidden::markup(&text, |at| file.markdown().code_at(at).is_some()) {
                self.add(CapabilityKind::HiddenText, &value, offset, true, Place::Prose);
            }
        }
    }

    fn add_mentions(&mut self, text: &str, in_file: impl Fn(usize) -> usize, place: impl Fn(usize) -> Place) {
        let is_prose = |offset| place(offset) == Place::Prose;
        let mut add =
            |kind, value: &str, offset, is_ordinary| self.add(kind, value, in_file(offset), is_ordinary, place(offset));
        for (offset, command) in remote_code::commands(text) {
            add(CapabilityKind::RemoteCode, &command, offset, false);
        }
        for (offset, name) in sensitive::find(text) {
            add(CapabilityKind::SensitivePath, &name, offset, is_prose(offset));
        }
        for (offset, host) in network::addresses(text) {
            add(CapabilityKind::Network, &host, offset, is_local_or_example(&host) || is_prose(offset));
        }
        for programs::Use { kind, value, offset, is_ordinary } in programs::uses(text, |offset| !is_prose(offset)) {
            let kind = match kind {
                UseKind::Login => CapabilityKind::SensitivePath,
                UseKind::Host => CapabilityKind::Network,
                UseKind::RemoteCode => CapabilityKind::RemoteCode,
            };
            let is_local = kind == CapabilityKind::Network && is_local_or_example(&value);
            add(kind, &value, offset, is_ordinary || is_local);
        }
    }
}

fn is_local_or_example(host: &str) -> bool {
    network::is_local(host) || host.rsplit('.').take(2).eq(["com", "example"])
}
