//! Brings one remote skill up to date, with no state file and no duplicates. Both services use this algorithm.

use super::catalog::RemoteCatalog;
use super::client::Client;
use super::contents::{self, FileChanges};
use super::error::Error;
use super::retry::Retry;
use super::skills::Deployed;

pub struct Upload<'a> {
    pub name: &'a str,
    pub archive: &'a [u8],
}

impl Upload<'_> {
    /// OpenAI requires these fields, but the rules only warn, because it is not known what it does without them. If it
    /// chose another name, each run would create the skill again.
    pub fn check_fields(&self) -> Result<(), Error> {
        let frontmatter = contents::frontmatter(self.name, self.archive).ok();
        for key in ["name", "description"] {
            if frontmatter.as_ref().and_then(|fields| fields.text(key)).is_none_or(|text| text.trim().is_empty()) {
                let message = format!("it has no `{key}`, which the API requires");
                return Err(Error::new(message, "add it to the frontmatter of SKILL.md; the skill was not uploaded"));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Created,
    Updated,
    Unchanged,
}

/// What was done, or what a plan would do. A plan has no ids for things that do not exist yet.
pub struct UploadOutcome {
    pub action: Action,
    pub skill_id: Option<String>,
    pub version_id: Option<String>,
    /// Why a version is added although it may equal the deployed one, or why none is added.
    pub note: Option<String>,
    /// From the deployed version to the upload. `None` if the two could not be compared.
    pub files: Option<FileChanges>,
}

pub struct UploadPlan {
    pub outcome: UploadOutcome,
    step: UploadStep,
}

enum UploadStep {
    Nothing,
    /// Adds a version to this skill, or creates the skill.
    Publish(Option<Deployed>),
    MakeLatestTheDefault(Deployed),
}

enum ContentCheck {
    Same,
    Different(FileChanges),
    /// The string says why.
    Impossible(String),
}

/// When a deployed skill gets a new version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    /// If its files differ, or if the key may never download them.
    Changed,
    /// Only if its files are seen to differ.
    Certain,
    Always,
}

pub struct RemoteWorkspace<'a> {
    client: &'a Client,
    when: When,
    pub catalog: RemoteCatalog<'a>,
}

impl<'a> RemoteWorkspace<'a> {
    pub fn new(client: &'a Client, when: When) -> Self {
        Self { client, when, catalog: RemoteCatalog::new(client) }
    }

    /// Works out what the upload needs. It only reads. An id replaces the search by name.
    pub fn plan(&mut self, upload: &Upload<'_>, skill_id: Option<&str>) -> Result<UploadPlan, Error> {
        let mut outcome =
            UploadOutcome { action: Action::Updated, skill_id: None, version_id: None, note: None, files: None };
        let Some(skill) = self.catalog.find(upload.name, skill_id)? else {
            let files = contents::all_added(upload.archive).ok();
            return Ok(UploadPlan {
                outcome: UploadOutcome { action: Action::Created, files, ..outcome },
                step: UploadStep::Publish(None),
            });
        };
        outcome.skill_id = Some(skill.skill_id.clone());
        if self.when == When::Always {
            outcome.note = Some("not compared with the deployed version, because of `--force`".into());
            return Ok(UploadPlan { outcome, step: UploadStep::Publish(Some(skill)) });
        }
        match self.compare(upload, &skill, &skill.version_id)? {
            ContentCheck::Same => {
                let (version_id, files) = (Some(skill.version_id), Some(FileChanges::default()));
                let outcome = UploadOutcome { action: Action::Unchanged, version_id, files, ..outcome };
                return Ok(UploadPlan { outcome, step: UploadStep::Nothing });
            }
            ContentCheck::Different(files) => outcome.files = Some(files),
            ContentCheck::Impossible(reason) => outcome.note = Some(reason),
        }
        let latest = &skill.latest_version_id;
        if *latest != skill.version_id && matches!(self.compare(upload, &skill, latest)?, ContentCheck::Same) {
            outcome.version_id = Some(latest.clone());
            outcome.note = Some("the latest version already has these files, so it becomes the default".into());
            return Ok(UploadPlan { outcome, step: UploadStep::MakeLatestTheDefault(skill) });
        }
        Ok(UploadPlan { outcome, step: UploadStep::Publish(Some(skill)) })
    }

    pub fn apply(&mut self, upload: &Upload<'_>, plan: UploadPlan) -> Result<UploadOutcome, Error> {
        let skill = match plan.step {
            UploadStep::Nothing => return Ok(plan.outcome),
            UploadStep::Publish(skill) => self.publish(upload, skill)?,
            UploadStep::MakeLatestTheDefault(skill) => {
                self.client.skills().make_latest_the_default(self.client, &skill)?
            }
        };
        self.catalog.remember(skill.clone());
        Ok(UploadOutcome { skill_id: Some(skill.skill_id), version_id: Some(skill.version_id), ..plan.outcome })
    }

    /// Posts the archive. The APIs have no idempotency key, so if a failed post may have succeeded, this checks before
    /// it retries.
    fn publish(&mut self, upload: &Upload<'_>, mut skill: Option<Deployed>) -> Result<Deployed, Error> {
        let mut failures = 0;
        loop {
            let posted = match &skill {
                Some(skill) => self.client.skills().add_version(self.client, skill, upload.archive),
                None => self.client.skills().create(self.client, upload.name, upload.archive),
            };
            let Err(error) = posted else { return posted };
            failures += 1;
            // The wait comes first, to give a slow server time to finish.
            let tries_again = self.client.wait_to_retry(&error, failures);
            if error.may_have_succeeded {
                let arrived = self.find_posted_version(upload, &mut skill).map_err(|_| Error {
                    help: "the upload may still have succeeded; run the command again, which checks before it uploads"
                        .into(),
                    ..error.clone()
                });
                if let Some(arrived) = arrived? {
                    return Ok(arrived);
                }
            }
            // With no answer from the API itself, it may still be at work. A second create would then make a second skill.
            if skill.is_none() && error.may_have_succeeded && matches!(error.status, None | Some(408 | 502 | 504)) {
                let help =
                    "the skill may still be created; wait a minute, and run the command again, which checks first"
                        .into();
                return Err(Error { help, ..error });
            }
            if !tries_again {
                return Err(error);
            }
        }
    }

    /// Finds the version that a post created although its reply was lost. Updates `skill` if someone else created one.
    fn find_posted_version(
        &mut self,
        upload: &Upload<'_>,
        skill: &mut Option<Deployed>,
    ) -> Result<Option<Deployed>, Error> {
        let now = match skill {
            Some(before) => {
                let now = self.catalog.fetch(&before.skill_id)?;
                if now.latest_version_id == before.latest_version_id { None } else { Some(now) }
            }
            None => {
                self.catalog.mark_outdated();
                self.catalog.find(upload.name, None)?
            }
        };
        let Some(now) = now else { return Ok(None) };
        let is_default = now.version_id == now.latest_version_id;
        match self.compare(upload, &now, &now.latest_version_id)? {
            ContentCheck::Same | ContentCheck::Impossible(_) if is_default => Ok(Some(now)),
            ContentCheck::Same => self.client.skills().make_latest_the_default(self.client, &now).map(Some),
            ContentCheck::Different(_) | ContentCheck::Impossible(_) => {
                *skill = Some(now);
                Ok(None)
            }
        }
    }

    fn compare(&self, upload: &Upload<'_>, skill: &Deployed, version_id: &str) -> Result<ContentCheck, Error> {
        // A proxy's page or a cut stream may be followed by the real file.
        let attempt = || {
            let theirs = self.client.skills().download(self.client, &skill.skill_id, version_id);
            let compared = theirs.map(|theirs| contents::compare(upload.archive, &theirs));
            let no_zip =
                || Error { retry: Retry::WithBackoff, ..Error::new("its download is not a readable zip".into(), "") };
            compared.map_or_else(|error| Ok(Err(error)), |files| files.map(Ok).map_err(|_| no_zip()))
        };
        let cannot = |error: &Error| format!("cannot compare with the deployed version: {}", error.message);
        match self.client.retrying(attempt).flatten() {
            Ok(files) if files == FileChanges::default() => Ok(ContentCheck::Same),
            Ok(files) => {
                let removed = files.removed.iter().map(|path| self.client.sanitize(path)).collect();
                Ok(ContentCheck::Different(FileChanges { removed, ..files }))
            }
            Err(error) if error.status == Some(403) && self.when != When::Certain => Ok(ContentCheck::Impossible(
                format!("{}; this key may not download, so each run adds a version", cannot(&error)),
            )),
            // A temporary failure has its own help.
            Err(error) if error.retry != Retry::Never && !error.help.is_empty() => Err(error),
            Err(error) => {
                let help = "run the command again; `upload --force` adds a version without comparing".into();
                Err(Error { message: cannot(&error), help, retry: Retry::Exhausted, is_about_one_skill: true, ..error })
            }
        }
    }
}
