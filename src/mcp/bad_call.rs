//! The error for a call that the client got wrong.

use std::fmt;

/// A request that does not fit the schema, or names an unknown tool or resource. It becomes a protocol error.
///
/// An unknown skill, rule or target in a tool call is not one. That goes into the result, where the model sees it.
#[derive(Debug)]
pub struct BadCall(pub String);

impl fmt::Display for BadCall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
