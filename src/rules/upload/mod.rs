//! What claude.ai and the Skills API refuse.

pub mod archive;
pub mod files;
pub mod release;
