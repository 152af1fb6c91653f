//! What a git repository says about its files: which are tracked or ignored, and how a checkout changes them.
//!
//! gix reads the config and the index. Only [`program`] runs git, and never in a way that runs a hook or a filter.

mod index;
mod line_endings;
pub mod program;

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gix_config::file::{Metadata, includes, init};
use gix_config::path::interpolate;
use gix_config::{File as Config, Source as ConfigSource};
use gix_ignore::glob::pattern::Case;
use gix_index::hash;

use super::{Disk, FileSource};
use crate::limits;
use index::NameRules;
use line_endings::Attributes;

pub use index::{Index, Tracked};
pub use line_endings::{LineEndings, has_crlf, with_crlf, with_lf};

/// A file that decides what is ignored, and that could not be read.
#[derive(Clone, Debug)]
pub struct UnreadableRules {
    pub file: PathBuf,
    pub error: Arc<io::Error>,
}

impl UnreadableRules {
    pub fn new(file: &Path, error: io::Error) -> Self {
        Self { file: file.to_owned(), error: Arc::new(error) }
    }

    fn damaged(file: &Path, what: &str, error: impl Display) -> Self {
        Self::new(file, io::Error::other(format!("not a valid git {what} ({error})")))
    }
}

#[derive(Debug)]
pub struct Repository {
    pub root: PathBuf,
    /// False for a `.git` that git would not accept as a repository.
    pub is_valid: bool,
    /// `core.excludesFile` and `info/exclude`, in rising precedence. They may not exist.
    pub exclude_files: Vec<PathBuf>,
    pub config_error: Option<UnreadableRules>,
    pub attributes: Attributes,
    pub(super) names: NameRules,
    /// `core.fileMode`, `core.symlinks` and `core.sparseCheckout`.
    pub has_executable_bits: bool,
    pub(super) has_symlinks: bool,
    pub(super) is_sparse: bool,
    /// Whether git writes text files with CRLF here, where on Linux it writes LF.
    pub(super) writes_crlf: bool,
    index_file: PathBuf,
    hash: hash::Kind,
    /// Most runs never need it.
    index: OnceLock<Result<Index, UnreadableRules>>,
}

impl Repository {
    /// The repository, worktree or submodule whose top folder is `root`, which has a `.git`.
    pub(super) fn open(root: &Path) -> Self {
        let dot_git = root.join(".git");
        // In a worktree or a submodule, `.git` is a file that names the real folder.
        let git_dir = read_path(&dot_git, "gitdir: ").unwrap_or(dot_git);
        let common_dir = read_path(&git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.clone());
        let (config, config_error) = match read_config(&git_dir, &common_dir) {
            Ok(config) => (config, None),
            Err(error) => (Config::default(), Some(error)),
        };
        let is = |key: &str, value: &str| config.string(key).is_some_and(|found| found == value);
        let global_file = |key: &str, default: &str| match config.path(key) {
            Some(path) => path.interpolate(interpolation(home().as_deref())).ok().map(|path| root.join(path)),
            None => Some(config_home()?.join(default)),
        };
        let has_autocrlf = is_on(&config, "core.autocrlf");
        Self {
            root: root.to_owned(),
            is_valid: Disk.has_entry(&git_dir.join("HEAD"))
                && ["objects", "refs"].iter().all(|name| Disk.is_dir(&common_dir.join(name))),
            exclude_files: global_file("core.excludesFile", "git/ignore")
                .into_iter()
                .chain([common_dir.join("info/exclude")])
                .collect(),
            config_error,
            attributes: Attributes::new(
                root,
                global_file("core.attributesFile", "git/attributes"),
                common_dir.join("info/attributes"),
                has_autocrlf || is("core.autocrlf", "input"),
            ),
            names: NameRules {
                case: if is_on(&config, "core.ignoreCase") { Case::Fold } else { Case::Sensitive },
                are_composed: cfg!(target_os = "macos") && is_on(&config, "core.precomposeUnicode"),
            },
            has_executable_bits: cfg!(unix) && !is_off(&config, "core.fileMode"),
            has_symlinks: !is_off(&config, "core.symlinks"),
            is_sparse: is_on(&config, "core.sparseCheckout"),
            writes_crlf: has_autocrlf || is("core.eol", "crlf") || cfg!(windows),
            index_file: git_dir.join("index"),
            hash: if is("extensions.objectFormat", "sha256") { hash::Kind::Sha256 } else { hash::Kind::Sha1 },
            index: OnceLock::new(),
        }
    }

    pub fn index(&self) -> Result<&Index, &UnreadableRules> {
        self.index.get_or_init(|| Index::read(&self.root, &self.index_file, self.hash, self.names)).as_ref()
    }

    /// `None` also if the index is damaged.
    pub fn tracked(&self, path: &Path) -> Option<Tracked<'_>> {
        self.index().ok()?.get(path)
    }

    /// Whether the file at the real path `file` holds these `bytes` with CRLF only in this checkout.
    pub(super) fn has_converted(&self, file: &Path, bytes: &[u8]) -> bool {
        // A file that was committed with CRLF has it in every checkout.
        let is_committed =
            || self.tracked(file).is_some_and(|tracked| Some(tracked.id()) == blob_id(Some(self), bytes).ok());
        has_crlf(bytes) && self.attributes.line_endings(file, bytes) == LineEndings::Lf && !is_committed()
    }
}

/// The name that git gives a file with this content. Outside a repository, git uses SHA-1.
pub fn blob_id(repository: Option<&Repository>, bytes: &[u8]) -> io::Result<String> {
    let mut hasher = hash::hasher(repository.map_or(hash::Kind::Sha1, |repository| repository.hash));
    hasher.update(format!("blob {}\0", bytes.len()).as_bytes());
    hasher.update(bytes);
    hasher.try_finalize().map(|id| id.to_string()).map_err(|error| io::Error::other(error.to_string()))
}

/// The path that a one-line `file` holds after `prefix`.
fn read_path(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = Disk.read_text(file, limits::PATTERN_FILE_BYTES).ok()?;
    let written = text.strip_prefix(prefix)?.trim_end_matches(['\r', '\n']);
    Disk.canonicalize(&file.parent()?.join(written)).ok()
}

/// The system's, the user's, the repository's and the environment's config, with their includes.
fn read_config(git_dir: &Path, common_dir: &Path) -> Result<Config, UnreadableRules> {
    let options = init::Options { includes: includes::Options::no_follow(), lossy: true, ignore_io_errors: true };
    let append = |config: &mut Config, kind: ConfigSource, file: &Path| {
        // Git, too, goes on without a config that is missing or not readable.
        let Ok(mut bytes) = Disk.read(file, limits::TEXT_FILE_BYTES) else { return Ok(()) };
        Config::from_bytes_owned(&mut bytes, Metadata::from(kind).at(file), options)
            .and_then(|part| config.append(part).map(|_| ()))
            .map_err(|error| UnreadableRules::damaged(file, "config", error))
    };
    let mut config = Config::default();
    for kind in [ConfigSource::System, ConfigSource::Git, ConfigSource::User] {
        if let Some(file) = kind.storage_location(&mut |name| std::env::var_os(name)) {
            append(&mut config, kind, &file)?;
        }
    }
    append(&mut config, ConfigSource::Local, &common_dir.join("config"))?;
    if is_on(&config, "extensions.worktreeConfig") {
        append(&mut config, ConfigSource::Worktree, &git_dir.join("config.worktree"))?;
    }
    let damaged = |error| UnreadableRules::damaged(&common_dir.join("config"), "config", error);
    if let Some(from_environment) = Config::from_env(options).map_err(damaged)? {
        config.append(from_environment).map_err(damaged)?;
    }
    // Includes come last, because the condition of one in the user's config may be about the repository's remotes.
    let home = home();
    let head = Disk.read_text(&git_dir.join("HEAD"), limits::PATTERN_FILE_BYTES).unwrap_or_default();
    let branch_name = head.strip_prefix("ref: ").and_then(|name| name.trim_end().try_into().ok());
    let conditional = includes::conditional::Context { git_dir: Some(git_dir), branch_name };
    let includes = includes::Options::follow(interpolation(home.as_deref()), conditional);
    config.resolve_includes(init::Options { includes, ..options }).map_err(damaged)?;
    Ok(config)
}

fn is_on(config: &Config, key: &str) -> bool {
    matches!(config.boolean(key), Ok(Some(true)))
}

fn is_off(config: &Config, key: &str) -> bool {
    matches!(config.boolean(key), Ok(Some(false)))
}

fn interpolation(home_dir: Option<&Path>) -> interpolate::Context<'_> {
    interpolate::Context { home_dir, ..Default::default() }
}

/// On Unix, git looks only at `HOME`.
fn home() -> Option<PathBuf> {
    match std::env::var_os("HOME") {
        None if cfg!(windows) => std::env::home_dir(),
        home => home.map(PathBuf::from),
    }
}

fn config_home() -> Option<PathBuf> {
    match std::env::var_os("XDG_CONFIG_HOME") {
        Some(folder) if !folder.is_empty() => Some(folder.into()),
        _ => Some(home()?.join(".config")),
    }
}
