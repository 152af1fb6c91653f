//! Every remote skill with its versions.

use super::client::Client;
use super::error::Error;
use super::skills::{Deployed, SkillListItem, Version};
use super::survey::{self, UnreadableSkill};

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
