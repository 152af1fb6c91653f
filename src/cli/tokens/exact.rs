//! `skillcheck tokens --exact`.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, anyhow, bail};

use super::{Counted, count_all};
use crate::cli::{connection, print};
use crate::commands::api::{Client, DEFAULT_MODEL, PARALLEL_REQUESTS, Service};
use crate::engine::Checker;
use crate::package::discover::Found;
use crate::text::safe::safe;
use crate::text::secrets;
use crate::text::words::counted;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Send the texts to Anthropic's API to be counted; needs ANTHROPIC_API_KEY
    #[arg(long, conflicts_with = "tokenizer")]
    exact: bool,
    #[arg(long, requires = "exact", help = format!("The model that --exact counts for [default: {DEFAULT_MODEL}]"))]
    model: Option<String>,
}

impl Args {
    /// `None` without `--exact`.
    pub fn model<'a>(&'a self, found: &'a Found) -> Option<&'a str> {
        let configured = found.roots.iter().find_map(|root| root.config.options.model.as_deref());
        self.exact.then(|| self.model.as_deref().or(configured).unwrap_or(DEFAULT_MODEL))
    }
}

/// The first failed request ends the run, so that a report never has only some of its counts.
pub fn count(checker: &Checker, found: &Found, model: &str) -> Result<Counted> {
    let client = Client::from_env(Service::Anthropic)?;
    let texts = AtomicUsize::new(0);
    // A dry run, for the length of the progress bar.
    count_all(checker, found, &|_| Ok(texts.fetch_add(1, Ordering::Relaxed)));
    let texts = texts.into_inner();
    print::note(&safe!("Counting {} with {}.", counted(texts, "text"), model));
    let bar = connection::bar(texts, "{bar:30} {pos}/{len}")?;
    let client = client.with_observer(connection::print_retries(bar.clone()));
    // One request goes first, so that a bad key or an outage fails once and not in every thread.
    client.count_tokens(model, "ready")?;
    let failure = OnceLock::new();
    let count = |text: &str| {
        if failure.get().is_some() {
            bail!("not sent");
        }
        let tokens = client.count_tokens(model, &secrets::redact(text));
        bar.inc(1);
        tokens.map_err(|error| anyhow!("{}", failure.get_or_init(|| error)))
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(PARALLEL_REQUESTS).build()?;
    let counted = pool.install(|| count_all(checker, found, &count));
    failure.into_inner().map_or(Ok(counted), Err)
}
