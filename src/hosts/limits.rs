//! The limits that hosts set. Lengths are in characters unless a name says otherwise.

pub const NAME: usize = 64;
pub const DESCRIPTION: usize = 1_024;
pub const COMPATIBILITY: usize = 500;

/// Words that an uploaded skill's name must not contain.
pub const RESERVED_WORDS: [&str; 2] = ["anthropic", "claude"];
/// Known only from claude.ai's error messages, as users report them.
pub const UPLOAD_FILES: usize = 200;
/// Whether "30 MB" is decimal or binary is not known; between the two, an upload is at risk.
pub const UPLOAD_BYTES: u64 = 30_000_000;
pub const UPLOAD_BYTES_BINARY: u64 = 30 << 20;
/// Slashes in an entry's path, the skill's folder included. One with 10 was reported as refused.
pub const UPLOAD_SLASHES: usize = 9;
/// The punctuation that every report says is accepted in a path.
pub const UPLOAD_PATH_PUNCTUATION: &str = "._-/";
/// Plugins may use this punctuation too, but reports on skills conflict.
pub const UPLOAD_PATH_PUNCTUATION_AT_RISK: &str = " (),";

/// Where Claude Code cuts `description` and `when_to_use` together.
pub const CLAUDE_CODE_ENTRY: usize = 1_536;
/// How many folders down from a skills folder Codex looks.
pub const CODEX_DEPTH: usize = 6;
/// Where Codex cuts the SKILL.md of an Agent Plugin's skill.
pub const AGENT_PLUGIN_SKILL_BYTES: usize = 8_000;
/// The spec's advice for a name and description together.
pub const METADATA_TOKENS: usize = 100;
