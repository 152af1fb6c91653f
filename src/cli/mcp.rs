//! `skillcheck mcp`.

use std::io;

use anyhow::{Context, Result};

use super::input::Input;
use super::status::Status;
use crate::fs::{Disk, FileSource};
use crate::mcp::{self, Source};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: Input,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck mcp          the command for an MCP host to start; serves the skills below this folder
  skillcheck mcp skills   serves only those in skills/";

pub fn run(Args { input }: Args) -> Result<Status> {
    let paths = input.paths();
    for path in &paths {
        Disk.metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
    }
    let source = Source { paths, lookup: input.lookup() };
    mcp::serve(source, io::stdin(), io::stdout()).context("the MCP session failed")?;
    Ok(Status::Clean)
}
