//! The only network code: the two Skills APIs, Anthropic's token counter, and questions to a model.

mod catalog;
mod chat;
mod client;
mod contents;
mod count;
mod download;
mod endpoint;
mod error;
mod inventory;
mod messages;
mod model;
mod multipart;
mod pace;
mod retry;
mod service;
mod skills;
mod survey;
mod workspace;

pub use catalog::RemoteCatalog;
pub use client::{Client, DEFAULT_TIMEOUT_SECONDS, Event, PARALLEL_REQUESTS};
pub use contents::FileChanges;
pub use count::DEFAULT_MODEL;
pub use error::Error;
pub use inventory::{History, Inventory};
pub use model::{ModelAnswer, Prompt, Tool, Usage};
pub use service::Service;
pub use skills::{Deployed, Version};
pub use survey::UnreadableSkill;
pub use workspace::{Action, RemoteWorkspace, Upload, UploadOutcome, UploadPlan};
