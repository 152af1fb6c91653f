//! skillcheck's own limits, far above real use. A host's limits are in `hosts`. `docs/limits.md` lists these.

use std::io;

use crate::text::words;

const MIB: u64 = 1024 * 1024;

/// The largest file that is read as text.
pub const TEXT_FILE_BYTES: u64 = 8 * MIB;
/// The maximum that one skill holds in memory: its text files, or an unpacked archive. Also the maximum of its binary
/// and large files, which are searched for secrets.
pub const SKILL_BYTES: u64 = 128 * MIB;
/// Few skills hold more text than this, and only they are checked against the next two limits.
pub const UNCOUNTED_BYTES: u64 = 4 * MIB;
/// Line endings and markup characters, in the Markdown files that do not fit in [`UNCOUNTED_BYTES`].
pub const MARKUP_CHARACTERS: u64 = 5_000_000;
/// In the same files as [`MARKUP_CHARACTERS`].
pub const LINKS_PER_SKILL: u64 = 250_000;
pub const SKILL_FILES: usize = 20_000;
/// Folders above a file, inside its skill.
pub const FOLDER_DEPTH: usize = 32;
pub const ZIP_NAME_BYTES: usize = 1024;
/// How many times its own size an archive inside a skill may unpack to.
pub const ARCHIVE_RATIO: u64 = 100;
/// Levels of archives inside a skill. A `.tar.gz` has two.
pub const ARCHIVE_DEPTH: usize = 6;
pub const FRONTMATTER_BYTES: usize = 128 * 1024;
pub const YAML_DEPTH: usize = 32;
pub const YAML_ALIASES: usize = 64;
/// Nodes plus bytes of text, with every alias replaced by the node that it names.
pub const YAML_EXPANDED_SIZE: usize = 1024 * 1024;
pub const LINKS_PER_FILE: usize = 20_000;
/// Paths outside links that are taken from one file.
pub const MENTIONS_PER_FILE: usize = 200_000;
pub const SUPPRESSIONS_PER_FILE: usize = 1_000;
/// The largest config or ignore file.
pub const PATTERN_FILE_BYTES: u64 = MIB / 4;
pub const TRIGGER_FILE_BYTES: u64 = 2 * MIB;
pub const PATTERN_BYTES: usize = 1024;
/// Each `**/` in a pattern can double the time that a match takes.
pub const PATTERN_GLOBSTARS: usize = 8;
/// In one ignore file or one list of the config, with `{a,b}` expanded.
pub const PATTERNS_PER_LIST: usize = 50_000;
/// For one allocation while git's index is decoded, so that a damaged index cannot exhaust the memory.
pub const GIT_INDEX_BYTES: usize = 512 << 20;
/// Local plugins plus skill paths.
pub const MANIFEST_PATHS: usize = 10_000;
/// Findings of one rule in one skill. A rule that could find many more stops at one past this.
pub const FINDINGS_PER_RULE: usize = 20_000;
/// Findings shown for one rule in one file; the rest are counted.
pub const FINDINGS_PER_RULE_AND_FILE: usize = 50;
pub const API_REPLY_BYTES: u64 = 16 * MIB;
pub const API_DOWNLOAD_BYTES: u64 = 64 * MIB;
/// The largest message that a server takes from its client.
#[cfg(any(feature = "lsp", feature = "mcp"))]
pub const MESSAGE_BYTES: u64 = 32 * MIB;
/// JSON values in one message. It is enough for a change with 100,000 edits. The worst message within this limit parses
/// to about 650 MB.
#[cfg(feature = "lsp")]
pub const LSP_MESSAGE_VALUES: usize = 1_000_000;
/// Far more than any real call has. It is lower than the language server's, because rmcp copies a message several times
/// while it parses, and several messages can be in progress at once.
#[cfg(feature = "mcp")]
pub const MCP_MESSAGE_VALUES: usize = 100_000;

pub fn too_large(length: u64, limit: u64) -> io::Error {
    let limit = if limit >> 20 == 0 { format!("{} KiB", limit >> 10) } else { format!("{} MiB", limit >> 20) };
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("it is {}, over skillcheck's limit of {limit}", words::size(length)),
    )
}

pub fn too_deep() -> io::Error {
    over_limit(format!("its folders are nested over {FOLDER_DEPTH} levels deep"))
}

/// The error for any other limit, which `what` gives with its figure.
pub fn over_limit(what: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("{what}, skillcheck's limit"))
}

/// An upper bound on the number of values in `json`, nested ones included. It allocates nothing.
///
/// A parsed value takes up to 640 bytes of memory for 5 bytes of JSON, so a limit on bytes alone is not enough.
#[cfg(any(feature = "lsp", feature = "mcp"))]
pub fn count_values(json: &[u8]) -> usize {
    let mut count = 1;
    let mut is_in_string = false;
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => {
                bytes.next();
            }
            b'[' | b'{' | b',' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(all(test, any(feature = "lsp", feature = "mcp")))]
mod tests {
    use super::*;

    #[test]
    fn nested_values_count_and_punctuation_in_strings_does_not() {
        assert_eq!(count_values(br#"{"a":[1,2],"b":{"c":3}}"#), 6);
        assert_eq!(count_values(br#"["[{,\",\\",0]"#), 3);
    }
}
