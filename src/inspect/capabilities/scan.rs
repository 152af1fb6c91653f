//! Collects the capabilities in one file.

use std::cell::OnceCell;
use std::path::PathBuf;

use foldhash::HashSet;
use regex::bytes::Regex;

use super::{Capability, CapabilityKind, declared, hidden, remote_code, sensitive};
use crate::frontmatter::Frontmatter;
use crate::frontmatter::yaml::Node;
use crate::inspect::file::FileUse;
use crate::inspect::network;
use crate::package::skill::File;
use crate::paths;
use crate::text::secrets;

const BINARY_PROGRAMS: [&str; 9] = ["", "exe", "dll", "so", "dylib", "jar", "wasm", "node", "pyc"];
const RARE_SCRIPTS: [&str; 9] = ["psm1", "vbs", "applescript", "command", "ksh", "pyw", "cts", "csx", "fsx"];

/// Whether it is a script, or a binary file that is named like a program.
pub fn is_program(file: &File) -> bool {
    match FileUse::from_file(file) {
        FileUse::Script => true,
        FileUse::Binary => {
            paths::has_extension(&file.path, &BINARY_PROGRAMS) && paths::file_name(&file.path) != ".DS_Store"
        }
        FileUse::Text | FileUse::Unreadable(_) => paths::has_extension(&file.path, &RARE_SCRIPTS),
    }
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
    seen: HashSet<(CapabilityKind, String, bool)>,
    pub found: Vec<Capability>,
}

impl<'a> Scan<'a> {
    pub fn new(file: PathBuf, text: &'a str) -> Self {
        Self { file, text, lines: LineIndex::new(text), seen: HashSet::default(), found: Vec::new() }
    }

    fn add(&mut self, kind: CapabilityKind, value: &str, offset: usize, is_ordinary: bool) {
        let value = value.replace("\r\n", "\n");
        if self.seen.insert((kind, value.clone(), is_ordinary)) {
            let (value, line) = (secrets::redact(&value).into_owned(), Some(self.lines.line_of(offset)));
            self.found.push(Capability { kind, value, file: self.file.clone(), line, is_ordinary });
        }
    }

    /// Adds what a host reads from a skill file, or from a plugin's command or agent.
    pub fn add_declared(&mut self, frontmatter: &Frontmatter) {
        for node in declared::values(frontmatter, "allowed-tools") {
            self.add_tools(node);
        }
        for command in declared::commands(self.text, frontmatter) {
            self.add_action(CapabilityKind::Command, command.text, command.text, command.span.start);
        }
        for node in declared::values(frontmatter, "hooks") {
            self.add_hooks(node);
        }
    }

    pub fn add_tools(&mut self, node: &Node) {
        for (offset, rule) in declared::tools(node) {
            self.add(CapabilityKind::Tool, &rule, offset, !declared::is_broad(&rule));
        }
    }

    pub fn add_hooks(&mut self, node: &Node) {
        for hook in declared::hooks(self.text, node) {
            self.add_action(CapabilityKind::Hook, &hook.describe(), &hook.action, hook.span.start);
        }
    }

    /// Adds something that runs by itself. The `action` is searched too, because escapes can disguise it in the file.
    pub fn add_action(&mut self, kind: CapabilityKind, value: &str, action: &str, offset: usize) {
        self.add(kind, value, offset, false);
        self.add_mentions(&secrets::redact(action), |_| offset, |_| true);
    }

    /// Adds what any file can hold.
    pub fn add_contents(&mut self, file: &File) {
        if is_program(file) {
            let (value, line) = (file.path.clone(), None);
            self.found.push(Capability {
                kind: CapabilityKind::Script,
                value,
                file: self.file.clone(),
                line,
                is_ordinary: false,
            });
        }
        // Masked before parts are cut out, because half a secret would not be recognised.
        let text = secrets::redact(self.text);
        self.add_mentions(&text, |offset| offset, |at| !file.is_markdown() || file.markdown().code_at(at).is_some());
        for (offset, value) in hidden::characters(&text, file.is_markdown()) {
            self.add(CapabilityKind::HiddenText, &value, offset, false);
        }
        if file.is_markdown() {
            for (offset, value) in hidden::markup(&text, |at| file.markdown().code_at(at).is_some()) {
                self.add(CapabilityKind::HiddenText, &value, offset, true);
            }
        }
    }

    /// `in_file` turns an offset in `text` into one in the file.
    fn add_mentions(&mut self, text: &str, in_file: impl Fn(usize) -> usize, is_code: impl Fn(usize) -> bool) {
        for (offset, command) in remote_code::commands(text) {
            self.add(CapabilityKind::RemoteCode, &command, in_file(offset), false);
        }
        for (offset, command) in remote_code::packages(text).filter(|(offset, _)| is_code(*offset)) {
            self.add(CapabilityKind::RemoteCode, &command, in_file(offset), true);
        }
        for (offset, name) in sensitive::find(text) {
            self.add(CapabilityKind::SensitivePath, &name, in_file(offset), !is_code(offset));
        }
        for (offset, host) in network::addresses(text) {
            self.add(CapabilityKind::Network, &host, in_file(offset), is_local_or_example(&host) || !is_code(offset));
        }
    }
}

fn is_local_or_example(host: &str) -> bool {
    matches!(host, "localhost" | "127.0.0.1" | "0.0.0.0" | "::1") || host.rsplit('.').take(2).eq(["com", "example"])
}
