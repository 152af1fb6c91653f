//! Progress bars for requests to an API. A bar is only drawn on a terminal, but a retry is always printed.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::print;
use crate::commands::api::Event;
use crate::text::safe::safe;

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
