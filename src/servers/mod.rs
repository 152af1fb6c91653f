//! The servers for editors and for agents. Each is behind a cargo feature.
#[cfg(feature = "lsp")]
pub mod lsp;
#[cfg(feature = "mcp")]
pub mod mcp;
