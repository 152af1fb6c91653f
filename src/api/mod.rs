//! The only network code: Anthropic's Skills API and its token counter.

mod client;
mod contents;
mod count;
mod endpoint;
mod error;
mod multipart;
mod retry;
mod skills;
mod workspace;

pub use client::{Client, DEFAULT_TIMEOUT_SECONDS, Event, PARALLEL_REQUESTS};
pub use count::DEFAULT_MODEL;
pub use error::Error;
pub use workspace::{Action, Outcome, Upload, Workspace};
