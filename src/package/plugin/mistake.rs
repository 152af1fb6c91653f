//! Something in a manifest that its host does not accept.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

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
    MissingField {
        key: &'static str,
        shape: JsonShape,
    },
    WrongType {
        key: &'static str,
        shape: JsonShape,
    },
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
    /// The command names the plugin's file at `path` relative to the plugin.
    RelativeHook {
        command: String,
        path: String,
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

/// The JSON that a field must hold.
#[derive(Clone, Copy, Debug)]
pub enum JsonShape {
    Text,
    Boolean,
    Person,
    Words,
    Paths,
    Entries,
    Source,
}

impl JsonShape {
    pub(super) fn fits(self, value: &Value) -> bool {
        let is_list_of_strings = || value.as_array().is_some_and(|items| items.iter().all(Value::is_string));
        match self {
            Self::Text => value.is_string(),
            Self::Boolean => value.is_boolean(),
            Self::Person => value["name"].is_string(),
            Self::Words => is_list_of_strings(),
            Self::Paths => value.is_string() || is_list_of_strings(),
            Self::Entries => value.is_array(),
            Self::Source => value.is_string() || value.is_object(),
        }
    }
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
            || matches!(self.condition, condition::Plugin::InvalidEntry | condition::Plugin::ConflictingManifests)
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
