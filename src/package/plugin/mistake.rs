//! Something in a manifest that its host does not accept.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::shape::Mismatch;
use crate::hosts::condition;

#[derive(Clone, Debug)]
pub struct Mistake {
    pub kind: MistakeKind,
    pub condition: condition::Plugin,
    /// The name of the marketplace entry that it is in, or else that entry's source.
    pub entry: Option<String>,
}

#[derive(Clone, Debug)]
pub enum MistakeKind {
    NotUtf8,
    ByteOrderMark,
    InvalidJson {
        line: usize,
        message: String,
    },
    Shape(Mismatch),
    /// A hooks file has this event at its top.
    EventOutsideHooks {
        event: String,
    },
    /// A `.mcp.json` has `servers` for `mcpServers`.
    ServersKey,
    ReservedName {
        name: String,
    },
    MissingDependency {
        name: String,
    },
    /// With the plugin's folder, from the top of the marketplace.
    Unlisted {
        folder: String,
    },
    NoPluginAtSource {
        written: String,
        right: Option<String>,
    },
    OtherVersion {
        own: String,
        for_claude: String,
    },
    BinFolder,
    InvalidName {
        name: String,
    },
    /// `right` is the path to write instead, if what the author meant exists.
    Path {
        key: &'static str,
        written: String,
        problem: PathProblem,
        right: Option<String>,
    },
    /// The entry has `strict: false` and this key, and the plugin has a plugin.json.
    StrictConflict {
        source: String,
        key: &'static str,
    },
    /// The entry's `source` is an object with no `source` string.
    NoSourceType,
    UnknownSourceType {
        written: String,
    },
    IncompleteSource {
        source_type: &'static str,
        key: &'static str,
    },
    /// The entry's version is higher than the one in its plugin.json.
    IgnoredVersion {
        in_entry: String,
        in_plugin: String,
    },
    /// An entry's `hooks` names a file.
    HooksPathInEntry {
        written: String,
    },
    /// A hook or a server names a file of the plugin. `text` is the string that holds `path`.
    Program {
        text: String,
        path: String,
        problem: ProgramProblem,
        is_hook: bool,
        has_shell: bool,
    },
    MisplacedMarketplace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathProblem {
    NoDot,
    HasParentPart,
    Outside,
    Backslash,
    Missing,
    IsFile,
    NotMarkdown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProgramProblem {
    Relative,
    Missing,
    NotExecutable,
    Unquoted,
}

impl Mistake {
    pub(super) fn new(condition: condition::Plugin, kind: MistakeKind) -> Self {
        Self { kind, condition, entry: None }
    }

    /// Whether the host refuses the manifest, and not just an entry or a field in it.
    pub fn is_about_whole_file(&self) -> bool {
        matches!(
            self.condition,
            condition::Plugin::InvalidManifest
                | condition::Plugin::InvalidMarketplace
                | condition::Plugin::InvalidCodexManifest
        )
    }

    /// Whether none of the plugin's skills loads because of it.
    pub fn is_fatal(&self) -> bool {
        self.is_about_whole_file()
            || matches!(
                self.condition,
                condition::Plugin::InvalidEntry
                    | condition::Plugin::ConflictingManifests
                    | condition::Plugin::InvalidGuardHook
            )
    }
}

/// A mistake that keeps a skill from loading, and the manifest that it is in.
#[derive(Debug)]
pub struct ManifestFailure {
    pub file: PathBuf,
    pub mistake: Mistake,
}

impl ManifestFailure {
    pub(super) fn new(file: &Path, mistake: &Mistake) -> Arc<Self> {
        Arc::new(Self { file: file.to_owned(), mistake: mistake.clone() })
    }
}
