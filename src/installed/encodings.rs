//! The encodings that each host accepts in its own files, as seen in Claude Code 2.1.358 and Codex 0.177.3.

use crate::text::source::{Encoding, Source};

#[derive(Clone, Copy)]
pub enum HostFile {
    ClaudeSettings,
    /// A plugin.json or a marketplace.json.
    ClaudeManifest,
    /// The lists of installed plugins and of known marketplaces.
    ClaudePluginList,
    CodexConfig,
}

impl HostFile {
    /// Why the host cannot read `source`, if it cannot.
    pub fn encoding_problem(self, source: &Source) -> Option<&'static str> {
        match (source.encoding, self) {
            (Encoding::Utf16, Self::ClaudeSettings) if !source.is_big_endian() => None,
            (Encoding::Utf16 | Encoding::Binary, _) | (Encoding::InvalidUtf8(_), Self::CodexConfig) => {
                Some("it is not UTF-8; save it as UTF-8")
            }
            (_, Self::ClaudePluginList) if source.has_bom => {
                Some("it starts with a byte-order mark; save it as UTF-8 without one")
            }
            _ => None,
        }
    }
}
