//! The flags that choose the config file.

use std::path::PathBuf;

use crate::config::Lookup;

// A doc comment here would replace the commands' first line of help.
#[derive(Clone, clap::Args)]
pub struct ConfigArgs {
    /// Use this config file instead of the nearest skillcheck.toml
    #[arg(long, value_name = "FILE", help_heading = "Configuration")]
    pub config: Option<PathBuf>,
    /// Use no config file
    #[arg(long, conflicts_with = "config", help_heading = "Configuration")]
    isolated: bool,
}

impl ConfigArgs {
    pub fn lookup(&self) -> Lookup {
        match &self.config {
            Some(file) => Lookup::File(file.clone()),
            None if self.isolated => Lookup::Isolated,
            None => Lookup::Nearest,
        }
    }
}
