//! skillcheck's own limits, far above real use. A host's limits are in `hosts`.

const MIB: u64 = 1024 * 1024;

/// The largest file that is read as text.
pub const TEXT_FILE_BYTES: u64 = 8 * MIB;
/// The most that one skill holds in memory: its text files, or an unpacked archive.
pub const SKILL_BYTES: u64 = 256 * MIB;
pub const SKILL_FILES: usize = 20_000;
pub const FRONTMATTER_BYTES: usize = 128 * 1024;
pub const YAML_DEPTH: usize = 32;
pub const YAML_ALIASES: usize = 64;
/// Nodes plus bytes of text, were every alias replaced by what it names.
pub const YAML_EXPANDED_SIZE: usize = 1024 * 1024;
/// Links, and apart from them paths, taken from one file.
pub const REFERENCES_PER_FILE: usize = 20_000;
/// Findings shown for one rule in one file; the rest are counted.
pub const FINDINGS_PER_RULE_AND_FILE: usize = 50;
pub const API_REPLY_BYTES: u64 = 16 * MIB;
pub const API_DOWNLOAD_BYTES: u64 = 64 * MIB;
/// The largest message that a server takes from its client.
#[cfg(any(feature = "lsp", feature = "mcp"))]
pub const MESSAGE_BYTES: u64 = 64 * MIB;
