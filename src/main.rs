//! The entry point of the `skillcheck` binary.

use std::process::ExitCode;

fn main() -> ExitCode {
    skillcheck::run()
}
