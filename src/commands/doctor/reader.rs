//! Reads installed skills with a host's loader. Of a skill's other files, only Codex's settings are opened.

use std::path::Path;

use super::machine::Machine;
use super::misplaced;
use super::scan::{self, CandidateKind};
use super::skill::{Cause, InstallScope, InstallSource, InstalledSkill, ListingStatus, Problem};
use crate::frontmatter::Frontmatter;
use crate::hosts::{Installed, ListingEntry, Loader, SkillFile, Target, loading};
use crate::text::lines;

const CODEX_SETTINGS: &str = "agents/openai.yaml";

pub struct InstalledReader<'a> {
    pub machine: &'a Machine<'a>,
    pub target: Target,
    /// Makes the host's entry, with the user's settings applied.
    pub entry: &'a dyn Fn(Installed) -> ListingEntry,
}

impl<'a> InstalledReader<'a> {
    pub fn new(machine: &'a Machine<'a>, target: Target) -> Self {
        Self { machine, target, entry: &target.host().entry }
    }

    /// The skills in one of the user's own folders.
    pub fn own_folder(&self, root: &Path, scope: InstallScope) -> Vec<InstalledSkill> {
        self.folder(root, &InstallSource { scope, origin: self.machine.show(root) }, None)
    }

    /// The skills in `root`, with those that the host would not find there. `plugin` is a Claude Code plugin's name.
    pub fn folder(&self, root: &Path, source: &InstallSource, plugin: Option<&str>) -> Vec<InstalledSkill> {
        let mut skills = Vec::new();
        for candidate in scan::candidates(self.machine, root) {
            let mut skill = match candidate.kind {
                CandidateKind::InFolder | CandidateKind::LooseFile => {
                    self.file(&candidate.file, &candidate.name, source, plugin)
                }
                _ => InstalledSkill::new(&candidate.file, source, ListingEntry::new(&candidate.name, "")),
            };
            if let Some(problem) = misplaced::problem(self, root, &candidate, plugin.is_some()) {
                skill.hide(problem);
            }
            skills.push(skill);
        }
        skills
    }

    /// The skill in `path`, for a host that takes `folder` as the name of its folder.
    pub fn file(&self, path: &Path, folder: &str, source: &InstallSource, plugin: Option<&str>) -> InstalledSkill {
        let text = match self.machine.files.read_source(path) {
            Ok(text) => text,
            Err(error) => {
                let name = plugin.map_or_else(|| folder.to_owned(), |plugin| format!("{plugin}:{folder}"));
                let mut skill = InstalledSkill::new(path, source, ListingEntry::new(&name, ""));
                let reason = format!("its file cannot be read: {error}");
                skill.hide(Problem::new(Cause::Unreadable, reason, "make it a text file that you may read"));
                return skill;
            }
        };
        let frontmatter = Frontmatter::parse(&text.text);
        let file = SkillFile { source: &text, frontmatter: &frontmatter, folder, plugin };
        let settings = match self.target {
            Target::Codex => self.machine.files.read_source(&path.with_file_name(CODEX_SETTINGS)).ok(),
            _ => None,
        };
        let read = |name: &str| settings.as_ref().filter(|_| name == CODEX_SETTINGS).map(|file| file.text.as_str());
        let loaded = loading::load(self.target.host(), file);
        let has_no_description = loaded.description.is_none() && loaded.when_to_use.is_none();
        let mut skill = InstalledSkill::new(path, source, (self.entry)(Installed { file, read: &read, loaded }));
        self.check_loading(&mut skill, file, has_no_description);
        self.check_entry(&mut skill);
        skill
    }

    fn check_loading(&self, skill: &mut InstalledSkill, file: SkillFile, has_no_description: bool) {
        let host = self.target.host();
        let problem = if loading::is_within_limits(file) { loading::problem(host, file) } else { None };
        let is_refused =
            problem.is_some() && matches!(host.loader, Loader::Simulated { load, .. } if load(file).is_err());
        let status = if is_refused || (has_no_description && !skill.entry.is_manual_only) {
            ListingStatus::NotListed
        } else if skill.entry.description.is_empty() && !skill.entry.is_manual_only {
            ListingStatus::NameOnly
        } else {
            ListingStatus::Listed
        };
        let reason = match problem {
            Some(loading::Problem { effect, .. }) if file.frontmatter.block.is_none() => {
                format!("it has no frontmatter; {} {}", host.title, effect.what)
            }
            Some(loading::Problem { effect, error }) => {
                let line = lines::with_offsets(file.text()).take_while(|(at, _)| *at <= error.offset).count().max(1);
                format!(
                    "its frontmatter has a mistake (line {line}: {}); {} {}",
                    error.message, host.title, effect.what
                )
            }
            None if status != ListingStatus::Listed => "its frontmatter has no `description`".to_owned(),
            None => return,
        };
        let help = format!("run `skillcheck lint --target {} {}`", host.id, self.machine.show(skill.path()));
        skill.report(status, Problem::new(Cause::Frontmatter, reason, help));
    }

    fn check_entry(&self, skill: &mut InstalledSkill) {
        let is_codex = self.target == Target::Codex;
        if skill.entry.is_manual_only {
            let setting = match is_codex {
                true => "`allow_implicit_invocation: false` in agents/openai.yaml",
                false => "`disable-model-invocation: true`",
            };
            let reason = format!("it is manual only: it has {setting}");
            let help = "start it yourself by name, or remove that line";
            skill.report(ListingStatus::NotListed, Problem::new(Cause::ManualOnly, reason, help));
        }
        if let Some(reason) = skill.entry.unlisted_reason {
            let (cause, help) = match self.target {
                Target::ClaudeCode => (Cause::Paths, "remove `paths` from its frontmatter to offer it from the start"),
                _ => (Cause::Disabled, "change or remove that setting"),
            };
            skill.report(ListingStatus::NotListed, Problem::new(cause, reason, help));
        }
    }
}
