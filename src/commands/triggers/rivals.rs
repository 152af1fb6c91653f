//! Finds the skills that compete for a request.

use std::path::Path;

use anyhow::Result;

use crate::commands::show::view::HostEntry;
use crate::engine::Checker;
use crate::package::discover::{Found, Root, Set};
use crate::package::skill::{Skill, trigger_files};
use crate::text::lines::Position;
use crate::{limits, parallel, paths};

/// One skill, as its host offers it to the model.
pub struct Rival {
    /// Only the skills of one set compete with each other.
    pub set: Set,
    pub path: String,
    pub host_entry: HostEntry,
    pub context_window: Option<usize>,
    /// Whether the user asked about this skill. The others only compete with it.
    pub is_tested: bool,
    pub cases: Vec<trigger_files::Case>,
    /// What is wrong with each trigger file that cannot be used.
    pub broken_files: Vec<String>,
}

/// The skills in `found`, and those that are installed with them, sorted by path. Also returns what could not be read.
pub fn rivals(checker: &mut Checker, mut found: Found) -> (Vec<Rival>, Vec<String>) {
    let peers = checker.find_peers(&mut found);
    let (mut rivals, failures) = checker.map_skills(&found, |skill| Rival::tested(&skill));
    let peers: Vec<&Root> = peers.roots().collect();
    // A host skips a skill that it cannot read, so such a peer is no rival.
    let loaded = parallel::map(&peers, |root| Rival::untested(&checker.load(root)));
    rivals.extend(loaded.into_iter().flatten().flatten());
    rivals.sort_by(|a, b| a.path.cmp(&b.path));
    (rivals, failures)
}

impl Rival {
    fn untested(skill: &Skill) -> Result<Self> {
        Ok(Self {
            set: skill.root.location.set.clone(),
            path: paths::display(skill.root.path()),
            host_entry: HostEntry::from_skill(skill)?,
            context_window: skill.root.settings().limits.context_window,
            is_tested: false,
            cases: Vec::new(),
            broken_files: Vec::new(),
        })
    }

    fn tested(skill: &Skill) -> Result<Self> {
        let mut rival = Self { is_tested: true, ..Self::untested(skill)? };
        for file in trigger_files::read(skill) {
            match file.cases {
                Ok(cases) => rival.cases.extend(cases),
                Err(broken) => rival.broken_files.push(describe(skill, &file.path, &broken)),
            }
        }
        Ok(rival)
    }

    /// What the listing calls the skill.
    pub fn name(&self) -> &str {
        self.host_entry.entry.id()
    }
}

fn describe(skill: &Skill, path: &Path, broken: &trigger_files::Broken) -> String {
    let text = skill.project().and_then(|project| project.read_text(path, limits::TRIGGER_FILE_BYTES).ok());
    let line = text.map_or(1, |text| Position::at(&text, broken.span.start).line);
    format!("{}:{line}: {}", paths::display(path), broken.message)
}
