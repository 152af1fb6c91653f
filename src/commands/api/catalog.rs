//! The skills that a key can see, and the search for one by name.

use std::collections::BTreeMap;

use super::client::Client;
use super::error::Error;
use super::service::Service;
use super::skills::Deployed;
use super::survey::{self, UnreadableSkill};
use crate::text::words;

/// It is read when it is first needed, and each skill only once: a skill cannot be renamed.
pub struct RemoteCatalog<'a> {
    client: &'a Client,
    /// By id.
    skills: BTreeMap<String, Deployed>,
    unreadable: Vec<UnreadableSkill>,
    is_loaded: bool,
}

impl<'a> RemoteCatalog<'a> {
    pub fn new(client: &'a Client) -> Self {
        Self { client, skills: BTreeMap::new(), unreadable: Vec::new(), is_loaded: false }
    }

    /// Sorted by name.
    pub fn all(&mut self) -> Result<Vec<Deployed>, Error> {
        self.load()?;
        let mut skills: Vec<Deployed> = self.skills.values().cloned().collect();
        skills.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(skills)
    }

    /// Whether a search by name needs no more requests.
    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    /// Those that were met so far.
    pub fn unreadable(&self) -> &[UnreadableSkill] {
        &self.unreadable
    }

    /// The skill with this name. An id replaces the search.
    pub fn find(&mut self, name: &str, skill_id: Option<&str>) -> Result<Option<Deployed>, Error> {
        let Some(id) = skill_id else { return self.search(name) };
        let skill = match self.skills.get(id) {
            Some(skill) => skill.clone(),
            None => self.fetch(id)?,
        };
        if skill.name != name {
            let (theirs, ours) = (words::quote(&skill.name), words::quote(name));
            let message = self.client.sanitize(&format!("{id} is the skill {theirs}, not {ours}"));
            let help = "a skill cannot be renamed; give the right id, or give no id to search by name";
            return Err(Error::new(message, help));
        }
        Ok(Some(skill))
    }

    /// Asks the server, even if the skill is known.
    pub(super) fn fetch(&mut self, skill_id: &str) -> Result<Deployed, Error> {
        self.client.skills().get(self.client, skill_id).inspect(|skill| self.remember(skill.clone()))
    }

    pub(super) fn remember(&mut self, skill: Deployed) {
        self.skills.insert(skill.skill_id.clone(), skill);
    }

    /// Makes the next search look for skills that are new.
    pub(super) fn mark_outdated(&mut self) {
        self.is_loaded = false;
    }

    fn search(&mut self, name: &str) -> Result<Option<Deployed>, Error> {
        self.load()?;
        let matches: Vec<&Deployed> = self.skills.values().filter(|skill| skill.name == name).collect();
        if matches.len() > 1 {
            let ids = words::list(matches.iter().map(|skill| &skill.skill_id));
            let message = format!("{} remote skills are named {}: {ids}", matches.len(), words::quote(name));
            return Err(Error::new(self.client.sanitize(&message), &self.how_to_choose()));
        }
        match self.unreadable.iter().find(|skill| skill.could_be(name, matches.is_empty())) {
            Some(UnreadableSkill { skill_id, error, .. }) => Err(Error {
                message: format!("{skill_id} could be this skill, but cannot be read: {}", error.message),
                help: format!("try again later, or repair {skill_id}; if you know the right id, give `--skill-id ID`"),
                is_about_one_skill: true,
                ..error.clone()
            }),
            None => Ok(matches.first().copied().cloned()),
        }
    }

    fn how_to_choose(&self) -> String {
        let table = match self.client.endpoint.service {
            Service::Anthropic => "upload.skill-ids",
            Service::OpenAi => "upload.openai-skill-ids",
        };
        format!("choose one with `--skill-id ID`; `upload` also reads `[{table}]` in skillcheck.toml")
    }

    fn load(&mut self) -> Result<(), Error> {
        if !self.is_loaded {
            self.read_list().map_err(|error| Error { affects_all_skills: true, ..error })?;
            self.is_loaded = true;
        }
        Ok(())
    }

    fn read_list(&mut self) -> Result<(), Error> {
        let client = self.client;
        let (mut skills, mut unnamed) = (Vec::new(), Vec::new());
        for listed in survey::list(client)? {
            match listed.deployed.as_ref().or(self.skills.get(&listed.skill_id)) {
                Some(skill) => skills.push(skill.clone()),
                None => unnamed.push(listed),
            }
        }
        let (named, unreadable) =
            survey::read_each(client, &unnamed, |listed| client.skills().get(client, &listed.skill_id))?;
        self.skills = skills.into_iter().chain(named).map(|skill| (skill.skill_id.clone(), skill)).collect();
        self.unreadable = unreadable;
        Ok(())
    }
}
