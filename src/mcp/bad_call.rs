//! The error for a call that the client got wrong.

use std::fmt;

/// A call that names an unknown tool, skill or rule, or that has wrong arguments. It becomes a protocol error.
#[derive(Debug)]
pub struct BadCall(pub String);

impl fmt::Display for BadCall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
