//! A file as the editor has it.

use std::path::Path;

use gen_lsp_types::{TextDocumentItem, Uri};

use crate::fs::FileSource;

pub struct Document {
    /// The URI exactly as the editor wrote it.
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    /// Most editors keep a byte-order mark out of the buffer, and put it back when they save.
    shows_bom: bool,
}

impl Document {
    pub fn open(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Self {
        Self { uri, version, shows_bom: text.starts_with('\u{feff}'), text }
    }

    /// What saving it at `path` would write.
    pub fn bytes(&self, disk: &dyn FileSource, path: &Path) -> Vec<u8> {
        let saved = if self.shows_bom { None } else { disk.read_source(path).ok() };
        saved.and_then(|saved| saved.encode(&self.text)).unwrap_or_else(|| self.text.clone().into_bytes())
    }
}
