//! Tells when something changes on disk that findings depend on.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{ErrorKind, Event, EventKindMask, PathOp, RecommendedWatcher, Watcher};

use crate::discover::{IgnoreFile, Root, manifest};
use crate::skill::files::Reason;
use crate::{config, paths};

/// How long to wait after a change, as one save is often several writes and a rename.
pub const SETTLING_TIME: Duration = Duration::from_millis(50);

/// Files and folders to watch, by absolute path. A folder stands for its own entries, not for those further down.
#[derive(Clone, Default)]
pub struct Interest(BTreeSet<PathBuf>);

impl Interest {
    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.0.extend(paths);
    }

    /// Adds `top` and the folders below it, but for ignored ones and caches, which can use up the system's watches.
    pub fn add_tree(&mut self, top: &Path) {
        self.0.insert(top.to_owned());
        let mut walk = ignore::WalkBuilder::new(top);
        walk.standard_filters(false).git_ignore(true).require_git(false).filter_entry(|entry| {
            let reason = Reason::by_name(paths::name_of(entry.path()), true);
            entry.file_type().is_some_and(|kind| kind.is_dir())
                && !matches!(reason, Some(Reason::VersionControl | Reason::Cache))
        });
        self.0.extend(walk.build().flatten().map(ignore::DirEntry::into_path));
    }

    pub fn add_skill(&mut self, root: &Root) {
        self.add_tree(root.path());
        self.0.extend(fs::canonicalize(&root.file));
        self.0.extend(root.location.plugin.iter().map(|plugin| plugin.join(manifest::FOLDER)));
    }

    /// Calls `changed` from another thread at each change, until the watch is dropped.
    ///
    /// It does not follow folders as they come and go: start another after each change, and then drop this one.
    pub fn watch(self, changed: impl Fn() + Send + 'static) -> Result<Watch> {
        let ways: BTreeSet<PathBuf> = self.0.iter().flat_map(|path| path.ancestors()).map(Path::to_owned).collect();
        let mut pending: Vec<_> = ways.iter().filter(|path| path.is_dir()).map(PathOp::watch_non_recursive).collect();
        let matters = move |path: &PathBuf| {
            ways.contains(path) || path.parent().is_some_and(|folder| self.0.contains(folder)) || holds_settings(path)
        };
        let handler = move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(&matters)) {
                changed();
            }
        };
        // Without access events, or each check would set off the next.
        let options = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(handler, options).context("cannot watch for changes")?;
        while let Err(error) = watcher.update_paths(pending) {
            // A folder that is gone or closed to us is passed over.
            if matches!(error.source.kind, ErrorKind::MaxFilesWatch) || error.origin.is_none() {
                return Err(error.source).context("cannot watch for changes");
            }
            pending = error.remaining;
        }
        Ok(Watch { _watcher: watcher })
    }
}

pub struct Watch {
    _watcher: RecommendedWatcher,
}

/// Whether a file bears on the skills anywhere below its folder.
fn holds_settings(path: &Path) -> bool {
    let name = paths::name_of(path);
    [config::FILE_NAME, manifest::FOLDER].contains(&name) || IgnoreFile::ALL.iter().any(|kind| kind.name() == name)
}
