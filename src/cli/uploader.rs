//! Takes the skills of one `upload` through their steps: check, plan and send.

use anyhow::anyhow;
use foldhash::HashSet;
use indicatif::ProgressBar;

use super::print::{self, Status};
use super::upload::Args;
use crate::commands::api::When;
use crate::commands::api::{
    Action, Client, Deployed, Error, RemoteWorkspace, Service, UnreadableSkill, Upload, UploadPlan,
};
use crate::commands::pack::{Contents, Packer};
use crate::commands::upload::{Earlier, UploadResult, UploadRow};
use crate::output::style::{YELLOW, paint};
use crate::package::discover::Root;
use crate::parallel;
use crate::text::safe::{SafeText, safe};

/// One outage may affect only one skill. After this many in a row, the remaining skills would only time out too.
const MAX_OUTAGES: usize = 2;

pub struct Uploader<'a> {
    args: &'a Args,
    packer: &'a Packer<'a>,
    progress: &'a ProgressBar,
    workspace: RemoteWorkspace<'a>,
    /// How many skills in a row have failed because of an outage.
    outages: usize,
    /// Whether a skill of the current batch has failed.
    is_batch_stopped: bool,
    pub status: Status,
}

/// A skill that has been checked, but not sent.
pub struct Job {
    contents: Contents,
    archive: Vec<u8>,
    /// `None` if the API was not asked, because another skill of the batch has failed.
    plan: Result<Option<UploadPlan>, Error>,
}

impl<'a> Uploader<'a> {
    pub fn new(args: &'a Args, packer: &'a Packer<'a>, client: &'a Client, progress: &'a ProgressBar) -> Self {
        let when = if args.force {
            When::Always
        } else if args.check {
            When::Certain
        } else {
            When::Changed
        };
        let workspace = RemoteWorkspace::new(client, when);
        Self { args, packer, progress, workspace, outages: 0, is_batch_stopped: false, status: Status::Clean }
    }

    /// Checks and plans skills that ship together. It changes nothing.
    pub fn prepare(&mut self, batch: &[Root]) -> Vec<Job> {
        let bundles = parallel::map(batch, |root| self.packer.check(root).into_archive(true));
        let mut jobs = Vec::new();
        for (root, bundle) in batch.iter().zip(bundles) {
            let (contents, archive) = bundle.unwrap_or_else(|bug| (Contents::unknown(root), Err(anyhow!(bug))));
            let (archive, plan) = match archive {
                Ok(Some(archive)) if self.args.connection.to == Service::OpenAi => {
                    let checked = Upload { name: &contents.name, archive: &archive }.check_fields();
                    (archive, checked.map(|()| None))
                }
                Ok(Some(archive)) => (archive, Ok(None)),
                Ok(None) => {
                    let why = contents.failure();
                    (Vec::new(), Err(Error::new(why, "fix the skill; it was not uploaded")))
                }
                Err(error) => {
                    self.status = Status::Failed;
                    (Vec::new(), Err(Error::new(format!("{error:#}"), "fix that, and run the command again")))
                }
            };
            jobs.push(Job { contents, archive, plan });
        }
        if jobs.iter().all(|job| job.plan.is_ok()) {
            for (root, job) in batch.iter().zip(&mut jobs) {
                job.plan = self.plan(root, &job.contents.name, &job.archive).map(Some);
            }
        }
        self.is_batch_stopped = jobs.iter().any(|job| job.plan.is_err());
        jobs
    }

    pub fn finish(&mut self, Job { contents, archive, plan }: Job) -> UploadRow {
        let result = match plan {
            Err(error) => UploadResult::Failed(error),
            Ok(Some(plan)) if !self.is_batch_stopped || plan.outcome.action == Action::Unchanged => {
                self.apply(&contents.name, &archive, plan)
            }
            Ok(_) => UploadResult::Skipped,
        };
        if matches!(result, UploadResult::Failed(_)) {
            self.is_batch_stopped = true;
            self.status = self.status.max(Status::Findings);
        }
        UploadRow { contents, result, earlier: Earlier::Unknown }
    }

    fn plan(&mut self, root: &Root, name: &str, archive: &[u8]) -> Result<UploadPlan, Error> {
        if self.outages >= MAX_OUTAGES {
            let message = "skipped, because the API failed for the previous skills".to_owned();
            return Err(Error::new(message, "run the command again; it continues where this run stopped"));
        }
        self.start(name, "comparing");
        let skill_id = self.skill_id(root, name);
        let plan = skill_id.and_then(|id| self.workspace.plan(&Upload { name, archive }, id.as_deref()));
        plan.inspect_err(|error| self.count_failure(error))
    }

    fn apply(&mut self, name: &str, archive: &[u8], plan: UploadPlan) -> UploadResult {
        self.start(name, "sending");
        let result = match self.args.is_dry_run() {
            true => Ok(plan.outcome),
            false => self.workspace.apply(&Upload { name, archive }, plan),
        };
        match result {
            Ok(outcome) => {
                self.outages = 0;
                UploadResult::Done(outcome)
            }
            Err(error) => {
                self.count_failure(&error);
                UploadResult::Failed(error)
            }
        }
    }

    fn start(&self, name: &str, step: &'static str) {
        self.progress.set_prefix(format!("{}: ", SafeText::line(name)));
        self.progress.set_position(0);
        self.progress.set_message(step);
    }

    fn count_failure(&mut self, error: &Error) {
        self.outages = if error.may_repeat() { self.outages + 1 } else { 0 };
    }

    /// The id that the user chose for this skill, if any.
    fn skill_id(&mut self, root: &Root, name: &str) -> Result<Option<String>, Error> {
        let options = &root.config.options.upload;
        let configured = match self.args.connection.to {
            Service::Anthropic => options.skill_ids.get(name),
            Service::OpenAi => options.openai_skill_ids.get(name),
        };
        if let Some(id) = self.args.skill_id.as_ref().or(configured) {
            return Ok(Some(id.clone()));
        }
        // An id under `skill-ids` is taken to be Anthropic's, unless OpenAI lists it.
        let Some(id) = options.skill_ids.get(name) else { return Ok(None) };
        let is_listed = self.workspace.catalog.all()?.iter().any(|skill| skill.skill_id == *id);
        Ok(is_listed.then(|| id.clone()))
    }

    /// The deployed skills that are not part of this run. A real run reports them only if it created a skill, which may
    /// be one of them under a new name.
    pub fn remote_only(&mut self, rows: &[UploadRow]) -> Option<Vec<Deployed>> {
        let has_created = rows.iter().filter_map(UploadRow::outcome).any(|outcome| outcome.action == Action::Created);
        if !(self.args.is_dry_run() || has_created) || (self.outages > 0 && !self.workspace.catalog.is_loaded()) {
            return None;
        }
        let local: HashSet<&str> = rows.iter().map(|row| row.contents.name.as_str()).collect();
        match self.workspace.catalog.all() {
            Ok(all) => Some(all.into_iter().filter(|skill| !local.contains(skill.name.as_str())).collect()),
            Err(error) => {
                self.count_failure(&error);
                let line = safe!("{} cannot list the deployed skills: {}", paint(YELLOW, "warning:"), error.message);
                self.progress.suspend(|| print::note(&line));
                None
            }
        }
    }

    /// Finds what is still deployed for each skill that did not ship. A run that has had nothing to send asks nothing.
    pub fn find_earlier_versions(&mut self, roots: &[Root], rows: &mut [UploadRow]) {
        let has_results = rows.iter().any(|row| row.outcome().is_some());
        for (root, row) in roots.iter().zip(rows).filter(|(_, row)| row.outcome().is_none()) {
            let is_loaded = self.workspace.catalog.is_loaded();
            if !is_loaded && (!has_results || self.outages > 0) {
                return;
            }
            let name = &row.contents.name;
            let found = self.skill_id(root, name).and_then(|id| self.workspace.catalog.find(name, id.as_deref()));
            match found {
                Ok(Some(skill)) => row.earlier = Earlier::Deployed(skill),
                Ok(None) => row.earlier = Earlier::NotDeployed,
                Err(error) => self.count_failure(&error),
            }
        }
    }

    pub fn unreadable(&self) -> &[UnreadableSkill] {
        self.workspace.catalog.unreadable()
    }
}
