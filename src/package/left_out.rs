//! What is in a skill's folder and does not ship, and why.

use crate::fs::{IgnoreFile, write};
use crate::paths;

/// A tool fills these folders. If git tracks one, its author has chosen to ship it.
pub const INSTALLED: [&str; 3] = ["node_modules", ".venv", ".cache"];

#[derive(Clone, Debug)]
pub struct LeftOut {
    pub path: String,
    pub is_folder: bool,
    pub reason: Reason,
}

impl LeftOut {
    /// With a slash after a folder.
    pub fn shown(&self) -> String {
        format!("{}{}", self.path, if self.is_folder { "/" } else { "" })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    VersionControl,
    Cache,
    Environment,
    Evals,
    PackOutput,
    Tooling,
    Ignored(IgnoreFile),
    Config,
    Flag,
    /// An untracked file that is hidden, or has `.local.` in its name.
    Local,
    LinkOutside,
    DanglingLink,
    NotAFile,
    PluginManifest,
    Marketplace,
    OtherSkill,
}

impl Reason {
    pub fn describe(self) -> &'static str {
        match self {
            Self::VersionControl => "version control",
            Self::Cache => "cache or system file",
            Self::Environment => "may hold secrets",
            Self::Evals => "evaluations",
            Self::PackOutput => "output of pack",
            Self::Tooling => "skillcheck's own file",
            Self::Ignored(IgnoreFile::Git) => "ignored by .gitignore",
            Self::Ignored(IgnoreFile::GitExclude) => "ignored by git's exclude file",
            Self::Ignored(IgnoreFile::Skill) => "ignored by .skillignore",
            Self::Config => "excluded by skillcheck.toml",
            Self::Flag => "excluded by `--exclude`",
            Self::Local => "hidden or local, and not tracked by git",
            Self::LinkOutside => "symlink that leaves the skill",
            Self::DanglingLink => "symlink that leads nowhere",
            Self::NotAFile => "not a regular file",
            Self::PluginManifest => "plugin manifest",
            Self::Marketplace => "a plugin's archive is not a marketplace",
            Self::OtherSkill => "not among the skills to pack",
        }
    }

    /// The reason for a file or folder that no skill ever ships, based on its path.
    pub fn by_name(path: &str, is_folder: bool) -> Option<Self> {
        let name = paths::file_name(path);
        const SAMPLES: [&str; 5] = ["example", "sample", "template", "dist", "tpl"];
        let is_in = |folder: &str| paths::file_name(paths::parent(path)) == folder;
        let has_sample_stem = |stem: &str| {
            stem.rsplit(['.', '-', '_']).next().is_some_and(|it| SAMPLES.contains(&&*it.to_ascii_lowercase()))
        };
        Some(match name {
            ".git" | ".hg" | ".svn" | ".jj" | ".gitignore" | ".gitattributes" | ".gitmodules" => Self::VersionControl,
            "__pycache__" | "__MACOSX" | ".DS_Store" | "Thumbs.db" | "desktop.ini" | ".tox" | ".pytest_cache"
            | ".mypy_cache" | ".ruff_cache" | ".ipynb_checkpoints" => Self::Cache,
            _ if INSTALLED.contains(&name) => Self::Cache,
            ".env" | ".envrc" => Self::Environment,
            ".netrc" | "_netrc" | ".npmrc" | ".pypirc" | ".pgpass" | ".git-credentials" => Self::Environment,
            ".dev.vars" | "CLAUDE.local.md" | ".ssh" | ".aws" | ".gnupg" => Self::Environment,
            "settings.local.json" | "worktrees" | ".credentials.json" if is_in(".claude") => Self::Environment,
            "config.json" if is_in(".docker") => Self::Environment,
            ".skillignore" | "skillcheck.toml" | "skillcheck-baseline.json" => Self::Tooling,
            "evals" if is_folder && path == name => Self::Evals,
            _ if [".env.", ".env_", ".env-", ".dev.vars."].iter().any(|it| name.starts_with(it))
                && !has_sample_stem(name) =>
            {
                Self::Environment
            }
            _ if !is_folder && name.strip_suffix(".env").is_some_and(|stem| !has_sample_stem(stem)) => {
                Self::Environment
            }
            _ if name.starts_with("._") || paths::has_extension(name, &["pyc", "pyo", "swp"]) => Self::Cache,
            _ if name.starts_with(write::TEMPORARY_PREFIX) => Self::Tooling,
            _ => return None,
        })
    }

    /// As [`Reason::by_name`], but also tries the folders above the file at `path`, from the top.
    pub fn by_any_name_in(path: &str) -> Option<LeftOut> {
        let mut steps = paths::folders_above(path).map(|folder| (folder, true)).chain([(path, false)]);
        steps.find_map(|(path, is_folder)| {
            Some(LeftOut { reason: Self::by_name(path, is_folder)?, path: path.to_owned(), is_folder })
        })
    }
}
