//! `skillcheck lsp`.

use std::io;

use anyhow::{Context, Result};

use super::print::Status;
use crate::servers::lsp::{self, Exit};

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Has no effect; accepted because some editors pass it
    #[arg(long)]
    stdio: bool,
    /// Has no effect, as the server ends when its input closes; accepted because some editors pass it
    #[arg(long = "clientProcessId", value_name = "PID")]
    client_process_id: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck lsp   set your editor to run this command for Markdown files";

pub fn run() -> Result<Status> {
    match lsp::serve(io::stdin(), io::stdout().lock()) {
        Ok(Exit::Clean) => Ok(Status::Clean),
        Ok(Exit::WithoutShutdown) => Ok(Status::Findings),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Status::Clean),
        Err(error) => Err(error).context("cannot write to the editor"),
    }
}
