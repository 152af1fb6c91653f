//! Applies fixes in memory, and then writes each changed file once. A fix that would add a finding is left out.

mod names;
mod rewrite;
mod skill;

use std::sync::Arc;

use crate::config::Config;
use crate::engine;
use crate::fs::FileTree;
use crate::package::plugin::ManifestFile;
use crate::text::source::Source;

pub use names::keep_names_distinct;
pub use rewrite::Rewrite;
#[cfg(feature = "lsp")]
pub use skill::fixable;
pub use skill::{FixScope, plan};

#[derive(Default)]
pub struct FixPlan {
    pub files: Vec<Rewrite>,
    /// The number of findings that it fixes.
    pub count: usize,
    /// The number of fixes that would do more harm than good.
    pub left_out: usize,
    /// The skill's new name, if it gets one.
    new_name: Option<String>,
}

/// Fixes that overlap wait for the next round. The limit stops two that undo each other.
const MAX_ROUNDS: usize = 20;

/// What fixing would do to a plugin's manifest. Nothing is written.
pub fn plan_manifest(tree: &FileTree, manifest: &ManifestFile, config: &Arc<Config>, includes_unsafe: bool) -> FixPlan {
    let path = &manifest.file;
    let Ok(old) = tree.read_source(path) else { return FixPlan::default() };
    let mut file = Rewrite::new(path, &old);
    let mut count = 0;
    for _ in 0..MAX_ROUNDS {
        let fixed = tree.with_changes([(path.to_owned(), file.new.clone())].into_iter().collect());
        let findings = engine::check_manifest(&fixed, manifest, config);
        let fixes = findings.iter().filter_map(|found| found.fix.as_ref()).filter(|fix| fix.is_safe || includes_unsafe);
        match file.apply(&Source::decode(file.new.clone()), fixes) {
            0 => break,
            applied => count += applied,
        }
    }
    if count == 0 || tree.is_symlink(path) {
        FixPlan::default()
    } else {
        FixPlan { files: vec![file], count, ..FixPlan::default() }
    }
}
