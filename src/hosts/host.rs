//! What the definition of a host consists of.

use super::budget::Budget;
use super::condition::{Condition, Parsing};
use super::effect::{Effect, Outcome};
use super::entry::{Installed, ListingEntry};
use super::loaded::{LoadError, Loaded, SkillFile};
use crate::tokens::Tokenizer;

pub struct Host {
    /// As written in flags, config and JSON.
    pub id: &'static str,
    /// As written in a sentence.
    pub title: &'static str,
    pub kind: HostKind,
    /// Where the facts about it come from.
    pub sources: &'static str,
    /// A skill in one of these folders is meant for this host.
    pub own_folders: &'static [&'static str],
    /// The folders of a project in which it looks for skills.
    pub project_folders: &'static [&'static str],
    /// The same in the user's home folder. The first wins if two have a skill with one name.
    pub home_folders: &'static [&'static str],
    /// The frontmatter keys that it acts on, besides `name` and `description`.
    pub keys: &'static [&'static str],
    /// More keys, which it only accepts. They match in any case, and with `-` or `_` anywhere.
    pub loose_keys: &'static [&'static str],
    pub loader: Loader,
    pub effect: fn(Condition) -> Effect,
    /// What it tells the model about a skill.
    pub entry: fn(Installed) -> ListingEntry,
    /// The size limit of its listing, if that is known.
    pub budget: Option<Budget>,
    /// The tokenizer of its models. `None` if the user chooses the model, or skillcheck has no such vocabulary.
    pub tokenizer: Option<Tokenizer>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HostKind {
    /// It finds skills in folders and offers them to a model.
    Agent,
    /// It takes a skill as an archive.
    Upload { max_files: usize, max_bytes: u64 },
    /// It copies skills into other hosts' folders.
    Installer,
    /// A text, with the name of the program that checks skills against it.
    Standard { validator: &'static str },
}

pub type Load = fn(SkillFile) -> Result<Loaded, LoadError>;

pub enum Loader {
    /// A simulation of the real program. It alone decides whether a SKILL.md loads; conditions only explain why.
    Simulated {
        load: Load,
        /// What the host does when `load` fails.
        failure: Effect,
    },
    /// The program cannot be run, so each answer comes from documentation or users' reports.
    Documented {
        effect: fn(Parsing) -> Effect,
        /// The loader that it probably has. A file that fails there is at risk.
        guess: Option<Load>,
    },
}

impl Host {
    /// Whether it shows skills to a model.
    pub fn has_model(&self) -> bool {
        matches!(self.kind, HostKind::Agent | HostKind::Upload { .. })
    }

    pub fn reads_key(&self, key: &str) -> bool {
        let letters = || key.chars().filter(|c| !matches!(c, '-' | '_')).map(|c| c.to_ascii_lowercase());
        let is_loosely = |known: &&str| letters().eq(known.chars());
        matches!(key, "name" | "description") || self.keys.contains(&key) || self.loose_keys.iter().any(is_loosely)
    }

    /// The subject of the sentence that `effect` completes. A standard cannot alter a skill, but its validator can.
    pub fn actor(&self, effect: Effect) -> &'static str {
        match self.kind {
            HostKind::Standard { validator } if effect.outcome == Outcome::Altered => validator,
            _ => self.title,
        }
    }
}
