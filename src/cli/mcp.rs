//! `skillcheck mcp`.

use std::io;

use anyhow::{Context, Result};

use super::input::Input;
use super::print::Status;
use crate::fs::{Disk, FileSource};
use crate::servers::mcp::{self, ServedPaths};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: Input,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck mcp          serve the skills below this folder; set your MCP host to run this command
  skillcheck mcp skills   serve only the skills in skills/";

pub fn run(Args { input }: Args) -> Result<Status> {
    let paths = input.paths();
    for path in &paths {
        Disk.metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
    }
    let served = ServedPaths { paths, lookup: input.lookup(), exclude: input.exclude()? };
    mcp::serve(served, io::stdin(), io::stdout()).context("the MCP session failed")?;
    Ok(Status::Clean)
}
