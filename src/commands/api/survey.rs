//! Reads something about every remote skill. One skill that cannot be read does not stop the others.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::client::{Client, Event, PARALLEL_REQUESTS};
use super::error::Error;
use super::retry::Retry;
use super::skills::{Deployed, SkillListItem, Version};
use super::survey;

/// After this many temporary failures in a row, the problem is the service and not single skills.
const MAX_FAILURES: usize = 4 * PARALLEL_REQUESTS;

/// A remote skill whose name could not be read.
pub struct UnreadableSkill {
    pub skill_id: String,
    pub label: Option<String>,
    pub error: Error,
}

impl UnreadableSkill {
    /// A label is the skill's name unless someone chose another. So a label in the form of a name is taken as the name.
    /// Any other label could hide a skill that is missing from the readable ones.
    pub(super) fn could_be(&self, name: &str, is_missing: bool) -> bool {
        // The skill was deleted after it was listed.
        if self.error.status == Some(404) {
            return false;
        }
        let label = self.label.as_deref().unwrap_or_default();
        let as_name = label.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "-");
        let is_a_name = !label.is_empty() && label == as_name;
        label == name || as_name == name || (is_missing && !is_a_name)
    }
}

/// The skills that the key can see, sorted by id. A page may repeat a skill if the list changes while it is read.
pub fn list(client: &Client) -> Result<Vec<SkillListItem>, Error> {
    let mut skills = client.skills().list(client)?;
    skills.sort_by(|a, b| a.skill_id.cmp(&b.skill_id));
    skills.dedup_by(|a, b| a.skill_id == b.skill_id);
    Ok(skills)
}

/// Calls `read` for each skill. An error is a problem with the key or the service.
pub fn read_each<T: Send>(
    client: &Client,
    skills: &[SkillListItem],
    read: impl Fn(&SkillListItem) -> Result<T, Error> + Sync,
) -> Result<(Vec<T>, Vec<UnreadableSkill>), Error> {
    let (done, failures) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let read_one = |skill: &SkillListItem| {
        let result = read(skill);
        (client.observer)(Event::Searching { done: done.fetch_add(1, Ordering::Relaxed) + 1, total: skills.len() });
        match &result {
            Ok(_) => failures.store(0, Ordering::Relaxed),
            Err(error) if error.is_about_the_key() => return Err(error.clone()),
            Err(error) if error.retry == Retry::Never => {}
            Err(error) if failures.fetch_add(1, Ordering::Relaxed) + 1 >= MAX_FAILURES => return Err(error.clone()),
            Err(_) => {}
        }
        Ok(result)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_REQUESTS).build();
    let pool = pool.map_err(|error| Error::new(format!("cannot start a thread: {error}"), "run the command again"))?;
    let results: Vec<_> = pool.install(|| skills.par_iter().map(read_one).collect::<Result<_, _>>())?;
    let (mut found, mut unreadable) = (Vec::new(), Vec::new());
    for (skill, result) in skills.iter().zip(results) {
        match result {
            Ok(value) => found.push(value),
            Err(error) => unreadable.push(UnreadableSkill {
                skill_id: client.sanitize(&skill.skill_id),
                label: skill.label.as_deref().map(|label| client.sanitize(label)),
                error,
            }),
        }
    }
    Ok((found, unreadable))
}

pub struct Inventory {
    /// Sorted by name.
    pub skills: Vec<History>,
    pub unreadable: Vec<UnreadableSkill>,
}

pub struct History {
    pub skill: Deployed,
    /// Newest first.
    pub versions: Result<Vec<Version>, Error>,
}

impl Client {
    pub fn inventory(&self) -> Result<Inventory, Error> {
        let (mut skills, unreadable) = survey::read_each(self, &survey::list(self)?, |listed| self.history(listed))?;
        skills.sort_by(|a, b| a.skill.name.cmp(&b.skill.name));
        Ok(Inventory { skills, unreadable })
    }

    fn history(&self, listed: &SkillListItem) -> Result<History, Error> {
        let versions = match self.skills().versions(self, &listed.skill_id) {
            Err(error) if error.is_about_the_key() => return Err(error),
            versions => versions,
        };
        // The latest version has the name, which saves a request.
        let latest = versions.iter().flatten().find(|it| Some(&it.version_id) == listed.latest_version_id.as_ref());
        let skill = match (&listed.deployed, latest) {
            (Some(skill), _) => skill.clone(),
            (None, Some(Version { version_id, name: Some(name), .. })) => {
                Deployed::new(name, &listed.skill_id, version_id.clone()).checked(self)?
            }
            (None, _) => self.skills().get(self, &listed.skill_id)?,
        };
        Ok(History { skill, versions })
    }
}
