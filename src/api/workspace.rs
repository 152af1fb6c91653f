//! Brings one remote skill up to date, with no state file and no duplicates.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::client::{Client, Event, PARALLEL_REQUESTS};
use super::contents;
use super::error::Error;
use super::multipart::Form;
use super::retry::Retry;
use super::skills::Version;
use crate::text::words;

pub struct Upload<'a> {
    pub name: &'a str,
    pub archive: &'a [u8],
    /// The remote skill to update, instead of searching by name.
    pub skill_id: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Created,
    Updated,
    Unchanged,
}

/// What was done, or what a plan would do. A plan has no ids for things that do not exist yet.
pub struct Outcome {
    pub action: Action,
    pub skill_id: Option<String>,
    pub version_id: Option<String>,
    /// Why a version is added although it may equal the latest one.
    pub note: Option<String>,
}

enum Comparison {
    Same,
    Different,
    /// The string says why.
    Impossible(String),
}

/// The skills that a key can see.
pub struct Workspace<'a> {
    client: &'a Client,
    /// Each remote skill's name, by id. A skill cannot be renamed, so each name is fetched only once.
    names: BTreeMap<String, String>,
    has_names: bool,
}

impl<'a> Workspace<'a> {
    pub fn new(client: &'a Client) -> Self {
        Self { client, names: BTreeMap::new(), has_names: false }
    }

    /// What [`Workspace::apply`] would do. It only reads.
    pub fn plan(&mut self, upload: &Upload<'_>) -> Result<Outcome, Error> {
        self.plan_from_latest(upload).map(|(plan, _)| plan)
    }

    pub fn apply(&mut self, upload: &Upload<'_>) -> Result<Outcome, Error> {
        let (plan, latest) = self.plan_from_latest(upload)?;
        if plan.action == Action::Unchanged {
            return Ok(plan);
        }
        let version = self.publish(upload, latest)?;
        self.names.insert(version.skill_id.clone(), version.name);
        Ok(Outcome { skill_id: Some(version.skill_id), version_id: Some(version.id), ..plan })
    }

    fn plan_from_latest(&mut self, upload: &Upload<'_>) -> Result<(Outcome, Option<Version>), Error> {
        let Some(latest) = self.find(upload)? else {
            return Ok((Outcome { action: Action::Created, skill_id: None, version_id: None, note: None }, None));
        };
        let (action, version_id, note) = match self.compare(upload, &latest)? {
            Comparison::Same => (Action::Unchanged, Some(latest.id.clone()), None),
            Comparison::Different => (Action::Updated, None, None),
            Comparison::Impossible(reason) => (Action::Updated, None, Some(reason)),
        };
        Ok((Outcome { action, skill_id: Some(latest.skill_id.clone()), version_id, note }, Some(latest)))
    }

    /// Posts the archive. The API has no idempotency key, so if a failed post may have succeeded, this checks before it
    /// retries.
    fn publish(&mut self, upload: &Upload<'_>, mut latest: Option<Version>) -> Result<Version, Error> {
        let form = Form::from_archive(upload.name, upload.archive);
        let mut failures = 0;
        loop {
            let posted = match &latest {
                Some(latest) => self.client.create_version(&latest.skill_id, &form),
                None => self.client.create_skill(upload.name, &form),
            };
            let Err(error) = posted else { return posted };
            failures += 1;
            // The wait comes first, to give a slow server time to finish.
            let tries_again = self.client.wait_to_retry(&error, failures);
            if error.may_have_succeeded {
                let arrived = self.find_posted_version(upload, &mut latest).map_err(|_| Error {
                    help: "the upload may still have succeeded; run the command again, which checks before it uploads"
                        .into(),
                    ..error.clone()
                });
                if let Some(version) = arrived? {
                    return Ok(version);
                }
            }
            if !tries_again {
                return Err(error);
            }
        }
    }

    /// Finds the version that a post created although its reply was lost. Updates `latest` if someone else created one.
    fn find_posted_version(
        &mut self,
        upload: &Upload<'_>,
        latest: &mut Option<Version>,
    ) -> Result<Option<Version>, Error> {
        let now = match latest {
            Some(before) => {
                let now = self.client.latest_version(&before.skill_id)?;
                if now.id == before.id { None } else { Some(now) }
            }
            None => {
                self.has_names = false;
                self.find(upload)?
            }
        };
        let Some(now) = now else { return Ok(None) };
        if matches!(self.compare(upload, &now)?, Comparison::Different) {
            *latest = Some(now);
            return Ok(None);
        }
        Ok(Some(now))
    }

    /// The latest version of the remote skill that `upload` belongs to.
    fn find(&mut self, upload: &Upload<'_>) -> Result<Option<Version>, Error> {
        let id = match upload.skill_id {
            Some(id) => Some(id.to_owned()),
            None => self.id_by_name(upload.name)?,
        };
        let Some(id) = id else { return Ok(None) };
        let latest = self.client.latest_version(&id)?;
        if latest.name != upload.name {
            let (theirs, ours) = (words::quote(&latest.name), words::quote(upload.name));
            let message = self.client.endpoint.sanitize(&format!("{id} is the skill {theirs}, not {ours}"));
            return Err(Error::new(
                message,
                "a skill cannot be renamed; give the right id, or give no id to search by name",
            ));
        }
        Ok(Some(latest))
    }

    fn id_by_name(&mut self, name: &str) -> Result<Option<String>, Error> {
        if !self.has_names {
            self.list().map_err(|error| Error { affects_all_skills: true, ..error })?;
        }
        let ids: Vec<&String> = self.names.iter().filter(|(_, other)| *other == name).map(|(id, _)| id).collect();
        if ids.len() > 1 {
            let message = format!("{} remote skills are named {}: {}", ids.len(), words::quote(name), words::list(ids));
            let help = "choose one with `--skill-id ID`, or under `[upload.skill-ids]` in skillcheck.toml";
            return Err(Error::new(self.client.endpoint.sanitize(&message), help));
        }
        Ok(ids.first().map(|id| (*id).clone()))
    }

    /// Fetches every skill's name. Only versions have the name: a skill's label is not unique, and need not match it.
    fn list(&mut self) -> Result<(), Error> {
        let mut ids = self.client.skill_ids()?;
        self.names.retain(|id, _| ids.remove(id));
        let (client, done) = (self.client, AtomicUsize::new(0));
        let fetch_name = |id: &String| {
            let latest = client.latest_version(id);
            (client.observer)(Event::Searching { done: done.fetch_add(1, Ordering::Relaxed) + 1, total: ids.len() });
            match latest {
                Ok(version) => Some(Ok((id.clone(), version.name))),
                // The skill was deleted after it was listed. Any other failure could hide the skill that we are looking
                // for.
                Err(error) if error.status == Some(404) => None,
                Err(error) => Some(Err(error)),
            }
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_REQUESTS).build();
        let pool =
            pool.map_err(|error| Error::new(format!("cannot start a thread: {error}"), "run the command again"))?;
        self.names.extend(pool.install(|| ids.par_iter().filter_map(fetch_name).collect::<Result<Vec<_>, _>>())?);
        self.has_names = true;
        Ok(())
    }

    fn compare(&self, upload: &Upload<'_>, version: &Version) -> Result<Comparison, Error> {
        let cannot = |cause: &str| Comparison::Impossible(format!("cannot compare with the latest version: {cause}"));
        Ok(match self.client.download_version(version) {
            Ok(theirs) => match contents::are_the_same(upload.archive, &theirs) {
                Ok(true) => Comparison::Same,
                Ok(false) => Comparison::Different,
                Err(_) => cannot("its download is not a readable zip"),
            },
            Err(refusal) if refusal.retry == Retry::Never => cannot(&refusal.message),
            // A temporary failure is no reason to add a version that may not be needed.
            Err(error) => return Err(error),
        })
    }
}
