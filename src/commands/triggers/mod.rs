//! Tests whether a model picks the right skill: `skillcheck triggers`.
//!
//! A [`Suite`] is the listing of one set of skills, and the requests to try on it. A [`Backend`] shows both to a model,
//! [`run`] makes the calls, and [`CaseResult`] scores the picks.

mod api_model;
mod backend;
mod claude_code;
mod offers;
mod outcome;
pub mod report;
mod rivals;
mod runner;
mod suite;

pub use api_model::ApiModel;
pub use backend::{Backend, ErrorKind, Via};
pub use claude_code::ClaudeCode;
pub use offers::Offer;
pub use outcome::{CaseOutcome, CaseResult};
pub use rivals::{Rival, rivals};
pub use runner::{Spent, count_calls, estimate, rank, run};
pub use suite::suites_with_installed;
pub use suite::{Suite, TestedSkill};
