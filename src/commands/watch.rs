//! Reports changes on disk to the files that findings depend on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{ErrorKind, Event, EventKindMask, PathOp, RecommendedWatcher, Watcher};

use crate::fs::{Disk, FileKind, FileSource, FileTree, Filter, IgnoreFile, Next};
use crate::package::discover::Root;
use crate::package::left_out::Reason;
use crate::package::plugin;
use crate::{config, paths};

/// How long to wait after a change. One save is often several writes and a rename.
pub const DEBOUNCE: Duration = Duration::from_millis(50);

/// Files and folders to watch, by absolute path. Watching a folder covers only its direct entries.
#[derive(Clone, Default)]
pub struct WatchList(BTreeSet<PathBuf>);

impl WatchList {
    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.0.extend(paths);
    }

    /// Adds `top`, and the folders below it where a skill may appear.
    pub fn add_search(&mut self, tree: &FileTree, top: &Path) {
        self.add_folders(tree, top, tree.search_filter(top));
    }

    pub fn add_skill(&mut self, tree: &FileTree, root: &Root) {
        self.add_folders(
            tree,
            root.path(),
            tree.bundle_filter(root.path(), root.path(), Some(paths::name_of(&root.file))),
        );
        self.0.extend(tree.canonicalize(&root.file));
        self.0.extend(root.location.plugin.iter().map(|plugin| plugin.join(plugin::FOLDER)));
    }

    /// Skips ignored folders and caches, which could use up the system's watches.
    fn add_folders(&mut self, tree: &FileTree, top: &Path, mut filter: Filter) {
        self.0.insert(top.to_owned());
        tree.walk(top, &mut |entry| {
            let Ok(entry) = entry else { return Next::Continue };
            let reason = Reason::by_name(paths::name_of(&entry.path), true);
            if entry.kind != FileKind::Folder
                || matches!(reason, Some(Reason::VersionControl | Reason::Cache))
                || filter.excludes(&entry.path, entry.kind).is_some()
            {
                return Next::Skip;
            }
            self.0.insert(entry.path.clone());
            Next::Continue
        });
    }

    /// Calls `changed` from another thread at each change, until the watch is dropped.
    ///
    /// It does not notice new folders' contents. After each change, start another watch and then drop this one.
    pub fn watch(self, changed: impl Fn() + Send + 'static) -> Result<Watch> {
        let with_ancestors: BTreeSet<PathBuf> =
            self.0.iter().flat_map(|path| path.ancestors()).map(Path::to_owned).collect();
        let folders = with_ancestors.iter().filter(|path| Disk.is_dir(path));
        let mut pending: Vec<_> = folders.map(PathOp::watch_non_recursive).collect();
        let is_relevant = move |path: &PathBuf| {
            with_ancestors.contains(path)
                || path.parent().is_some_and(|folder| self.0.contains(folder))
                || is_settings_file(path)
        };
        let handler = move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(&is_relevant)) {
                changed();
            }
        };
        // Access events are left out, or each check would trigger the next.
        let options = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(handler, options).context("cannot watch for changes")?;
        while let Err(error) = watcher.update_paths(pending) {
            // A folder that is gone or not readable is skipped.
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

/// Whether a file affects all the skills below its folder.
fn is_settings_file(path: &Path) -> bool {
    [config::FILE_NAME, plugin::FOLDER, IgnoreFile::GITIGNORE, IgnoreFile::SKILLIGNORE].contains(&paths::name_of(path))
}
