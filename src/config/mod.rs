//! Reads `skillcheck.toml` and the flags, and resolves them into the settings for a path.

mod extend;
mod file;
mod keys;
mod lookup;
mod options;
mod patterns;
mod settings;

pub use file::{Config, SharedFiles, parse_targets, similar_rule, unknown_rule};
pub use keys::{ConfigKey, keys};
pub use lookup::{Configs, FILE_NAME, Lookup};
pub use patterns::ExcludeFlag;
pub use settings::{Flags, RuleNames, Settings};

pub fn json_schema() -> schemars::Schema {
    schemars::schema_for!(options::ConfigOptions)
}
