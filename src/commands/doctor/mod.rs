//! What a host finds for this user in this project, and what it offers to the model.
//!
//! Each host collects its skills in the order of its listing. The budget is applied after that.

mod claude_code;
mod codex;
mod installation;
mod limit;
mod lookup;
mod machine;
mod misplaced;
mod other_hosts;
mod placement;
mod reader;
pub mod report;
mod scan;
mod skill;

pub use installation::{Installation, agents, examine, examine_with, parse_host};
pub use machine::Machine;
pub use skill::{Cause, InstalledSkill, ListingStatus, Problem};
