//! The reply that says which installed skills a host offers, and why not the others.

use anyhow::Result;

use crate::fs::Disk;
use crate::hosts::Target;
use crate::installed::{self, Machine};
use crate::report::doctor;
use crate::report::style::without_colours;
use crate::text::safe::{SafeText, safe};

/// An argument that was not given is empty.
pub fn report(name: &str, target: &str) -> Result<SafeText> {
    let host = match target {
        "" => Target::ClaudeCode,
        id => installed::parse_host(id)?,
    };
    let name = if name.is_empty() { None } else { Some(name) };
    let machine = Machine::from_environment(&Disk)?;
    let installation = installed::examine(&machine, host, name);
    let errors: SafeText = installation.errors.iter().map(|error| safe!("error: {}\n", error)).collect();
    Ok(without_colours(&(errors + doctor::text(&machine, &installation, name))))
}
