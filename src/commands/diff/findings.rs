//! Tells new and resolved findings from those that were already there. Like a baseline, it goes by file, rule and subject.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::engine::diagnostic::{self, Diagnostic};
use crate::hosts::Severity;
use crate::rules::Subject;

/// The new path and name of each skill that has another one now.
#[derive(Default)]
pub struct Renames {
    pub paths: HashMap<PathBuf, PathBuf>,
    pub names: HashMap<String, String>,
}

impl Renames {
    fn path(&self, old: &Path) -> PathBuf {
        let moved = old.ancestors().find_map(|above| Some(self.paths.get(above)?.join(old.strip_prefix(above).ok()?)));
        moved.unwrap_or_else(|| old.to_owned())
    }
}

type Key = (PathBuf, &'static str, String);

fn key(diagnostic: &Diagnostic, subject: &Subject) -> Key {
    (subject.file.as_ref().unwrap_or(&diagnostic.file).clone(), diagnostic.rule.name, subject.text.clone())
}

/// The new findings and the resolved ones. A warning that became an error is new.
pub fn compare(old: Vec<Diagnostic>, mut new: Vec<Diagnostic>, renames: &Renames) -> [Vec<Diagnostic>; 2] {
    let mut unmatched: HashMap<Key, Vec<usize>> = HashMap::default();
    for (index, diagnostic) in old.iter().enumerate() {
        for subject in &diagnostic.subjects {
            let (file, rule, text) = key(diagnostic, subject);
            // A set's finding may be about a skill's old name. Its own findings about that name are resolved with it.
            let is_about_name = matches!(diagnostic.rule.check, crate::rules::Check::Set(_));
            let text = renames.names.get(&text).filter(|_| is_about_name).cloned().unwrap_or(text);
            unmatched.entry((renames.path(&file), rule, text)).or_default().push(index);
        }
    }
    for indices in unmatched.values_mut() {
        indices.sort_by_key(|index| (old[*index].severity, std::cmp::Reverse(*index)));
    }
    let mut remains = vec![false; old.len()];
    // Errors go first, and take the old errors.
    new.sort_by_key(|diagnostic| diagnostic.severity != Severity::Error);
    new.retain(|diagnostic| {
        let mut is_new = false;
        for subject in &diagnostic.subjects {
            let earlier = unmatched.get_mut(&key(diagnostic, subject)).and_then(Vec::pop);
            is_new |= earlier.is_none_or(|index| old[index].severity < diagnostic.severity);
            if let Some(index) = earlier {
                remains[index] = true;
            }
        }
        is_new
    });
    let mut resolved: Vec<_> = old.into_iter().zip(remains).filter(|(_, remains)| !remains).map(|(it, _)| it).collect();
    diagnostic::sort(&mut new);
    diagnostic::sort(&mut resolved);
    [new, resolved]
}
