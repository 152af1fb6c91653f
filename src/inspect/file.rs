//! The path and the kind of one of a skill's files.

use serde::Serialize;

use crate::package::skill::{File, Skill};
use crate::paths;

/// A file's path from the working directory (`path`), and from its skill's folder (`in_skill`).
#[derive(Clone, Serialize)]
pub struct FilePath {
    pub path: String,
    #[serde(skip)]
    pub in_skill: String,
}

impl FilePath {
    pub fn new(skill: &Skill, in_skill: &str) -> Self {
        Self { path: paths::display(&skill.locate(in_skill)), in_skill: in_skill.to_owned() }
    }
}

/// How the model can use a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileUse<'a> {
    Text,
    Script,
    Binary,
    Unreadable(&'a str),
}

impl<'a> FileUse<'a> {
    pub fn from_file(file: &'a File) -> Self {
        if file.is_script() {
            Self::Script
        } else if file.is_binary() || file.text().contains('\0') {
            Self::Binary
        } else {
            file.source().map_or_else(|error| Self::Unreadable(&error.cause), |_| Self::Text)
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Script => "script",
            Self::Binary => "binary",
            Self::Unreadable(_) => "unreadable",
        }
    }
}
