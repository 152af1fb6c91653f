//! The user's folders and environment variables.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::fs::FileSource;
use crate::text::source::{Encoding, Source};
use crate::{limits, paths};

/// Stands for `/etc`, so that a test does not depend on the machine's managed settings.
const SYSTEM_DIR: &str = "SKILLCHECK_SYSTEM_DIR";

pub struct Machine<'a> {
    pub files: &'a dyn FileSource,
    pub home: PathBuf,
    /// The folder in which the host would be started.
    pub start: PathBuf,
}

impl<'a> Machine<'a> {
    pub fn from_environment(files: &'a dyn FileSource) -> Result<Self> {
        // Git Bash sets HOME on Windows, but the hosts do not read it there.
        let variable = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
        let home =
            folder_in(files, variable).with_context(|| format!("cannot find your home folder; set {variable}"))?;
        Ok(Self { files, home, start: paths::absolute(Path::new(".")) })
    }

    /// The folder that `variable` names, or else `default` in the home folder.
    pub fn config_folder(&self, variable: &str, default: &str) -> PathBuf {
        folder_in(self.files, variable).unwrap_or_else(|| self.home.join(default))
    }

    /// A path from the home folder, whose first part a variable may move.
    pub fn in_home(&self, path: &str) -> PathBuf {
        match path.split_once('/') {
            Some((".config", rest)) => self.config_folder("XDG_CONFIG_HOME", ".config").join(rest),
            Some((".hermes", rest)) => self.config_folder("HERMES_HOME", ".hermes").join(rest),
            _ => self.home.join(path),
        }
    }

    /// The folder in which an administrator sets up the host with this `name`.
    pub fn system_folder(&self, name: &str, default: &str) -> PathBuf {
        folder_in(self.files, SYSTEM_DIR).map_or_else(|| default.into(), |system| system.join(name))
    }

    pub fn repository(&self) -> Option<&Path> {
        self.files.repository_root(&self.start)
    }

    /// The top of the repository, or else the start folder.
    pub fn project(&self) -> &Path {
        self.repository().unwrap_or(&self.start)
    }

    /// The start folder and its parents up to `top`, nearest first.
    pub fn folders_up_to(&self, top: &Path) -> Vec<&Path> {
        self.start.ancestors().take_while(|folder| folder.starts_with(top)).collect()
    }

    /// The entries of `folder`, sorted. Empty if it cannot be listed.
    pub fn children(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = self.files.list(folder, limits::SKILL_FILES).unwrap_or_default();
        let mut children: Vec<PathBuf> = entries.into_iter().map(|(name, _)| folder.join(name)).collect();
        children.sort();
        children
    }

    pub fn real_path(&self, path: &Path) -> PathBuf {
        real_path(self.files, path)
    }

    /// A path for a message: relative inside the project, and with `~` inside the home folder.
    pub fn show(&self, path: &Path) -> String {
        let project = self.project();
        if path.starts_with(project) && !self.home.starts_with(project) {
            paths::relative(path, &self.start)
        } else if path.starts_with(&self.home) {
            format!("~/{}", paths::relative(path, &self.home))
        } else {
            path.to_string_lossy().replace('\\', "/")
        }
    }

    /// `None` if there is no such file.
    pub fn read_text(&self, file: &Path, kind: HostFile) -> Result<Option<String>, String> {
        match self.files.read_source(file) {
            Ok(source) => kind.encoding_problem(&source).map_or(Ok(Some(source.text)), |problem| Err(problem.into())),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Err(error) => Err(format!("it cannot be read: {error}")),
        }
    }

    /// An object, or `null` if the file is missing or empty. An error quotes nothing from the file.
    pub fn read_json(&self, file: &Path, kind: HostFile) -> Result<Value, String> {
        let Some(text) = self.read_text(file, kind)?.filter(|text| !text.trim().is_empty()) else {
            return Ok(Value::Null);
        };
        match serde_json::from_str::<Value>(&text) {
            Ok(json) if json.is_object() => Ok(json),
            Ok(_) => Err("it is not a JSON object".to_owned()),
            Err(error) => Err(format!("it is not valid JSON: {error}")),
        }
    }
}

fn real_path(files: &dyn FileSource, path: &Path) -> PathBuf {
    files.canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// Symlinks are resolved, because they are resolved in the working directory too.
fn folder_in(files: &dyn FileSource, variable: &str) -> Option<PathBuf> {
    let value = std::env::var_os(variable).filter(|value| !value.is_empty())?;
    Some(real_path(files, &paths::absolute(Path::new(&value))))
}

#[derive(Clone, Copy)]
pub enum HostFile {
    ClaudeSettings,
    /// A plugin.json or a marketplace.json.
    ClaudeManifest,
    /// The lists of installed plugins and of known marketplaces.
    ClaudePluginList,
    CodexConfig,
}

impl HostFile {
    /// Why the host cannot read `source`, if it cannot.
    pub fn encoding_problem(self, source: &Source) -> Option<&'static str> {
        match (source.encoding, self) {
            (Encoding::Utf16, Self::ClaudeSettings) if !source.is_big_endian() => None,
            (Encoding::Utf16 | Encoding::Binary, _) | (Encoding::InvalidUtf8(_), Self::CodexConfig) => {
                Some("it is not UTF-8; save it as UTF-8")
            }
            (_, Self::ClaudePluginList) if source.has_bom => {
                Some("it starts with a byte-order mark; save it as UTF-8 without one")
            }
            _ => None,
        }
    }
}
