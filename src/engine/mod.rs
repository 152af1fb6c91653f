//! Finds skills, runs the rules, and applies severities, suppression comments and baselines.
//!
//! The command line, the servers and `pack` all go through [`Checker`].

mod baseline;
pub mod fix;

mod checker;
pub mod diagnostic;
mod fix_safety;
pub mod outcomes;
mod plugin;
mod report;
mod sets;
mod severity;
mod skill;
mod suppress;
mod tally;

pub use baseline::{BaselineChoice, DEFAULT_FILE as DEFAULT_BASELINE, describe_entries as describe_baseline};
pub use checker::{Checker, Options, check};
pub use plugin::{check_manifest, unreadable};
pub use report::{BaselineResult, CheckedSkill, Report, StaleEntry};
pub use sets::{Peers, member as set_member};
pub use severity::Policy;
pub use skill::{check_and_tally, check_skill, check_with, resolve};
pub use suppress::{SuppressionComment, suppression_comments};
pub use tally::Tally;
