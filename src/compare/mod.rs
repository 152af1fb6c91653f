//! What a change does to skills, for `skillcheck diff`: their cost, capabilities, host outcomes and findings.

mod base;
mod capabilities;
mod examine;
mod findings;
mod hook_files;
mod listing;
mod pairs;
mod plugins;
mod result;
mod run;
mod settings;
mod sides;
mod skill;
pub mod words;

pub use base::Input;
pub use capabilities::CapabilityChanges;
pub use listing::ListingChange;
pub use plugins::PluginChange;
pub use result::{Change, Comparison};
pub use run::run;
pub use settings::SettingsChange;
pub use skill::{SkillChange, Tokens};
