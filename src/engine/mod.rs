//! Finds skills, runs the rules, and applies severities, suppression comments and baselines.
//!
//! The command line, the servers and `pack` all go through [`Checker`].

mod baseline;
mod bundle;
mod checker;
pub mod diagnostic;
mod fix_safety;
mod manifests;
pub mod outcomes;
mod report;
mod run_rules;
mod sets;
mod severity;
mod skill;
mod suppress;
mod tally;

pub use baseline::{BaselineChoice, DEFAULT_FILE as DEFAULT_BASELINE, describe_entries as describe_baseline};
pub use bundle::{Shipped, check_bundle};
pub use checker::{Checker, Options};
pub use manifests::check as check_manifest;
pub use report::{BaselineResult, CheckedSkill, Report, StaleEntry};
pub use sets::{Peers, member as set_member};
pub use skill::{FindingsByFile, check_and_tally, check_skill};
pub use suppress::{SuppressionComment, suppression_comments};
pub use tally::Tally;
