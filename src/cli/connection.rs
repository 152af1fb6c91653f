//! What `upload` and `remote` share: the choice of a Skills API, and the client for it.

use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;

use super::{print, progress};
use crate::commands::api::{Client, DEFAULT_TIMEOUT_SECONDS, Service, UnreadableSkill};
use crate::commands::remote;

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
        let bar = progress::bar(1, "{prefix}{msg} {bar:30} {percent}%")?;
        let client = Client::from_env(self.to)?
            .with_timeout(Duration::from_secs(self.timeout))
            .with_observer(progress::follow_client(bar.clone()));
        Ok((client, bar))
    }
}

pub fn warn_about(unreadable: &[UnreadableSkill]) {
    for skill in unreadable {
        print::note(&remote::unreadable(skill));
    }
}
