//! What a git repository says about its files: which are tracked, and where its exclude files are.
//!
//! gix reads the config and the index. No program is run, so a repository's config cannot make skillcheck run one.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gix_config::file::{Metadata, includes, init};
use gix_config::path::interpolate;
use gix_config::{File as Config, Source as ConfigSource};
use gix_ignore::glob::pattern::Case;
use gix_index::entry::Mode;
use gix_index::hash;
use unicode_normalization::UnicodeNormalization;

use super::patterns::slash_bytes;
use super::source::FileSource;
use crate::limits;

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
    root: PathBuf,
    /// False for a `.git` that git would not accept as a repository.
    pub is_valid: bool,
    /// `core.excludesFile` and `info/exclude`, in rising precedence. They may not exist.
    pub exclude_files: Vec<PathBuf>,
    pub case: Case,
    pub config_error: Option<UnreadableRules>,
    /// `core.fileMode`, `core.symlinks` and `core.autocrlf`.
    pub(super) has_executable_bits: bool,
    pub(super) has_symlinks: bool,
    pub(super) has_autocrlf: bool,
    index_file: PathBuf,
    hash: hash::Kind,
    /// macOS lists accented names decomposed, and git stores them composed.
    composes_names: bool,
    /// Sorted. The index is read only once some path matches an ignore pattern.
    tracked: OnceLock<Result<Vec<Vec<u8>>, UnreadableRules>>,
    /// Each symlink and submodule in the index. Only `pack` and `upload` need them.
    links: OnceLock<Vec<(PathBuf, Mode)>>,
}

impl Repository {
    /// The repository, worktree or submodule whose top folder is `root`.
    pub fn open(source: &dyn FileSource, root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        if !source.exists(&dot_git) {
            return None;
        }
        // In a worktree or a submodule, `.git` is a file that names the real folder.
        let git_dir = read_path(source, &dot_git, "gitdir: ").unwrap_or(dot_git);
        let common_dir = read_path(source, &git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.clone());
        let (config, config_error) = match read_config(source, &git_dir, &common_dir) {
            Ok(config) => (config, None),
            Err(error) => (Config::default(), Some(error)),
        };
        let is_sha256 = config.string("extensions.objectFormat").is_some_and(|format| format == "sha256");
        let global_excludes = match config.path("core.excludesFile") {
            Some(path) => path.interpolate(interpolation(home().as_deref())).ok().map(|path| root.join(path)),
            None => default_excludes_file(),
        };
        Some(Self {
            root: root.to_owned(),
            is_valid: source.has_entry(&git_dir.join("HEAD"))
                && ["objects", "refs"].iter().all(|name| source.is_dir(&common_dir.join(name))),
            exclude_files: global_excludes.into_iter().chain([common_dir.join("info/exclude")]).collect(),
            case: if is_on(&config, "core.ignoreCase") { Case::Fold } else { Case::Sensitive },
            config_error,
            has_executable_bits: !is_off(&config, "core.fileMode"),
            has_symlinks: !is_off(&config, "core.symlinks"),
            has_autocrlf: is_on(&config, "core.autocrlf")
                || config.string("core.autocrlf").is_some_and(|it| it == "input"),
            index_file: git_dir.join("index"),
            hash: if is_sha256 { hash::Kind::Sha256 } else { hash::Kind::Sha1 },
            composes_names: cfg!(target_os = "macos") && is_on(&config, "core.precomposeUnicode"),
            tracked: OnceLock::new(),
            links: OnceLock::new(),
        })
    }

    /// Whether `path` is a tracked file or submodule, or a folder that holds one.
    pub fn tracks(&self, path: &Path) -> Result<bool, UnreadableRules> {
        let tracked = self.tracked.get_or_init(|| self.read_index()).as_ref().map_err(Clone::clone)?;
        let mut key = self.key(path);
        if tracked.binary_search(&key).is_ok() {
            return Ok(true);
        }
        key.push(b'/');
        let first_below = tracked.get(tracked.partition_point(|entry| *entry < key));
        Ok(first_below.is_some_and(|entry| entry.starts_with(&key)))
    }

    /// A folder is in the index only if it is a submodule.
    pub fn has_submodule(&self, folder: &Path) -> bool {
        let tracked = self.tracked.get_or_init(|| self.read_index());
        tracked.as_ref().is_ok_and(|tracked| tracked.binary_search(&self.key(folder)).is_ok())
    }

    /// The symlinks and submodules that the index has at or below `folder`.
    pub(super) fn links_in(&self, folder: &Path) -> impl Iterator<Item = &(PathBuf, Mode)> {
        let links = self.links.get_or_init(|| {
            let Ok(Some(index)) = self.index() else { return Vec::new() };
            let links = index.entries().iter().filter(|entry| [Mode::SYMLINK, Mode::COMMIT].contains(&entry.mode));
            links.map(|entry| (self.root.join(entry.path(&index).to_string()), entry.mode)).collect()
        });
        links.iter().filter(move |(path, _)| path.starts_with(folder))
    }

    fn key(&self, path: &Path) -> Vec<u8> {
        self.comparable(slash_bytes(path.strip_prefix(&self.root).unwrap_or(path)))
    }

    /// gix reads the index from the disk by itself, because a split index is in two files.
    pub(super) fn index(&self) -> Result<Option<gix_index::File>, UnreadableRules> {
        // A repository has no index until its first `git add`.
        if !self.index_file.is_file() {
            return Ok(None);
        }
        let options =
            gix_index::decode::Options { alloc_limit_bytes: Some(limits::GIT_INDEX_BYTES), ..Default::default() };
        let index = gix_index::File::at(&self.index_file, self.hash, true, options)
            .map_err(|error| UnreadableRules::damaged(&self.index_file, "index", error))?;
        Ok(Some(index))
    }

    fn read_index(&self) -> Result<Vec<Vec<u8>>, UnreadableRules> {
        let Some(index) = self.index()? else { return Ok(Vec::new()) };
        let mut paths: Vec<_> =
            index.entries().iter().map(|entry| self.comparable(entry.path(&index).to_vec())).collect();
        paths.sort_unstable();
        Ok(paths)
    }

    fn comparable(&self, mut path: Vec<u8>) -> Vec<u8> {
        if self.case == Case::Fold {
            path.make_ascii_lowercase();
        }
        match str::from_utf8(&path) {
            Ok(text) if self.composes_names => text.nfc().collect::<String>().into_bytes(),
            _ => path,
        }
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
fn read_path(source: &dyn FileSource, file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = source.read_text(file, limits::PATTERN_FILE_BYTES).ok()?;
    let written = text.strip_prefix(prefix)?.trim_end_matches(['\r', '\n']);
    source.canonicalize(&file.parent()?.join(written)).ok()
}

/// The system's, the user's, the repository's and the environment's config, with their includes.
fn read_config(source: &dyn FileSource, git_dir: &Path, common_dir: &Path) -> Result<Config, UnreadableRules> {
    let options = init::Options { includes: includes::Options::no_follow(), lossy: true, ignore_io_errors: true };
    let append = |config: &mut Config, kind: ConfigSource, file: &Path| {
        // Git, too, goes on without a config that is missing or not readable.
        let Ok(mut bytes) = source.read(file, limits::TEXT_FILE_BYTES) else { return Ok(()) };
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
    let head = source.read_text(&git_dir.join("HEAD"), limits::PATTERN_FILE_BYTES).unwrap_or_default();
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

fn default_excludes_file() -> Option<PathBuf> {
    let folder = match std::env::var_os("XDG_CONFIG_HOME") {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => home()?.join(".config"),
    };
    Some(folder.join("git/ignore"))
}
