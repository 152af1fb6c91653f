//! What `upload` and `remote` share: the choice of a Skills API, and the progress of requests to it.

use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::print;
use crate::api::{Client, DEFAULT_TIMEOUT_SECONDS, Event, Service, UnreadableSkill};
use crate::report;

pub const ENVIRONMENT: &str = "\
Environment:
  ANTHROPIC_API_KEY        the key; if it is not set, ANTHROPIC_AUTH_TOKEN
  ANTHROPIC_WORKSPACE_ID   needed if the key works in several workspaces
  ANTHROPIC_BASE_URL       another address for the API
  OPENAI_API_KEY           the key for `--to openai`
  OPENAI_ORG_ID, OPENAI_PROJECT_ID
                           needed if the key works in several organizations or projects
  OPENAI_BASE_URL          another address for the API, with its /v1";

// A doc comment here would replace the commands' first line of help.
#[derive(clap::Args)]
pub struct ConnectionArgs {
    /// Whose Skills API to use
    #[arg(long, value_enum, value_name = "SERVICE", default_value_t, global = true)]
    pub to: Service,
    /// How long to wait for the server before a request is tried again
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT_SECONDS, global = true)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

impl ConnectionArgs {
    /// The bar is only drawn on a terminal, but a retry is always printed.
    pub fn connect(&self) -> Result<(Client, ProgressBar)> {
        let progress = ProgressBar::new(1)
            .with_style(ProgressStyle::with_template("{prefix}{msg} {bar:30} {percent}%")?)
            .with_finish(ProgressFinish::AndClear);
        let client = Client::from_env(self.to)?
            .with_timeout(Duration::from_secs(self.timeout))
            .with_observer(observer(progress.clone()));
        Ok((client, progress))
    }
}

fn observer(progress: ProgressBar) -> impl Fn(Event<'_>) + Send + Sync {
    move |event| {
        let (message, done, total) = match event {
            Event::Searching { done, total } => ("reading the deployed skills", done, total),
            Event::Sending { done, total } => ("sending", done, total),
            Event::Retrying { error, wait } => return progress.suspend(|| print::retrying(error, wait)),
        };
        progress.set_length(total as u64);
        progress.set_position(done as u64);
        progress.set_message(message);
    }
}

pub fn warn_about(unreadable: &[UnreadableSkill]) {
    for skill in unreadable {
        print::note(&report::remote::unreadable(skill));
    }
}
