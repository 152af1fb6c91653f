//! The only network code: Anthropic's Skills API, its token counter, and questions to a model.

mod chat;
mod client;
mod contents;
mod count;
mod endpoint;
mod error;
mod messages;
mod model;
mod multipart;
mod retry;
mod service;
mod skills;
mod workspace;

pub use client::{Client, DEFAULT_TIMEOUT_SECONDS, Event, PARALLEL_REQUESTS};
pub use count::DEFAULT_MODEL;
pub use error::Error;
pub use model::{Answer, Prompt, Tool, Usage};
pub use service::Service;
pub use workspace::{Action, Outcome, Upload, Workspace};
