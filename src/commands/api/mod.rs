//! The only network code: the two Skills APIs, Anthropic's token counter, and questions to a model.

mod catalog;
mod chat;
mod client;
mod contents;
mod download;
mod endpoint;
mod error;
mod messages;
mod model;
mod retry;
mod service;
mod skills;
mod survey;
mod workspace;

pub use catalog::RemoteCatalog;
pub use client::{Client, DEFAULT_TIMEOUT_SECONDS, Event, PARALLEL_REQUESTS};
pub use contents::FileChanges;
pub use error::Error;
pub use messages::DEFAULT_MODEL;
pub use model::{ModelAnswer, Prompt, Tool, Usage};
pub use service::Service;
pub use skills::{Deployed, Version};
pub use survey::UnreadableSkill;
pub use survey::{History, Inventory};
pub use workspace::{Action, RemoteWorkspace, Upload, UploadOutcome, UploadPlan, When};
