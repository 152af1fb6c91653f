//! Helpers for text: decoding, lines, edits, secrets and the parts of messages.

pub mod digest;
pub mod edit;
#[cfg(any(feature = "lsp", feature = "mcp"))]
pub mod json;
pub mod lines;
mod regex;
pub mod safe;
pub mod secrets;
pub mod source;
pub mod words;

pub use self::regex::constant_regex;
