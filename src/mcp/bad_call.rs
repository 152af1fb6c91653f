//! The error for a call that the client got wrong.

use std::fmt;

/// A call for a tool, skill or rule that is not there, or with the wrong arguments: a protocol error.
#[derive(Debug)]
pub struct BadCall(pub String);

impl fmt::Display for BadCall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
