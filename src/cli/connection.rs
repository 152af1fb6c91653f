//! What the commands that use an API share: the choice of the API, its client, and progress bars.

use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::print;
use crate::commands::api::{Client, DEFAULT_TIMEOUT_SECONDS, Event, Service, UnreadableSkill};
use crate::commands::remote;
use crate::text::safe::safe;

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
    pub fn connect(&self) -> Result<(Client, ProgressBar)> {
        let bar = bar(1, "{prefix}{msg} {bar:30} {percent}%")?;
        let client = Client::from_env(self.to)?
            .with_timeout(Duration::from_secs(self.timeout))
            .with_observer(follow_client(bar.clone()));
        Ok((client, bar))
    }
}

pub fn warn_about(unreadable: &[UnreadableSkill]) {
    for skill in unreadable {
        print::note(&remote::unreadable(skill));
    }
}

/// A bar that is cleared when it is dropped.
pub fn bar(length: usize, template: &str) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template(template)?;
    Ok(ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear))
}

/// An observer for a client, which says why a request is about to be made again.
pub fn print_retries(bar: ProgressBar) -> impl Fn(Event<'_>) + Send + Sync {
    move |event| {
        if let Event::Retrying { error, wait } = event {
            bar.suspend(|| print::note(&safe!("{}; trying again in {}", error.message, format!("{wait:.0?}"))));
        }
    }
}

/// Like [`print_retries`], but the client's searches and uploads also move the bar.
pub fn follow_client(bar: ProgressBar) -> impl Fn(Event<'_>) + Send + Sync {
    let print_retry = print_retries(bar.clone());
    move |event| {
        let (message, done, total) = match event {
            Event::Searching { done, total } => ("reading the deployed skills", done, total),
            Event::Sending { done, total } => ("sending", done, total),
            Event::Retrying { .. } => return print_retry(event),
        };
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(message);
    }
}
