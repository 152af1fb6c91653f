//! What a change does to skills, for `skillcheck diff`: their cost, capabilities, host outcomes and findings.

mod base;
pub mod earlier;
mod examine;
mod findings;
mod hook_files;
mod listing_changes;
mod pairs;
mod plugins;
pub mod report;
mod result;
mod run;
mod settings;
mod sides;
mod skill;
pub mod words;

pub use base::DiffInput;
pub use listing_changes::ListingChange;
pub use plugins::PluginChange;
pub use result::CapabilityChanges;
pub use result::{Change, Comparison};
pub use run::run;
pub use settings::SettingsChange;
pub use skill::{SkillChange, Tokens};
