//! Decides by a file's content whether it is text, because its name and its encoding may be a disguise.

use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::skill::File;
use crate::text::source::{Encoding, Source};

/// The text that a program or a model could get out of `file`. `None` if it is binary data.
pub fn text_of(file: &File, bytes: &[u8]) -> Option<String> {
    let source = Source::decode(bytes.to_vec());
    let without_nul = || String::from_utf8_lossy(bytes).replace('\0', "");
    match source.encoding {
        Encoding::Utf8 => Some(source.text),
        // Real UTF-16 has a NUL in each line ending. A shell reads past a false byte-order mark.
        Encoding::Utf16 if is_mostly_ascii(bytes) => Some(without_nul()),
        Encoding::Utf16 => Some(source.text),
        Encoding::InvalidUtf8(_) if !bytes.starts_with(b"%PDF") || file.is_script() || file.is_markdown() => {
            Some(source.text)
        }
        _ => utf16_without_bom(bytes).or_else(|| {
            // A shell runs the lines before any binary data, and skips a NUL.
            (bytes.starts_with(b"#!") || file.is_markdown() || file.is_script()).then(without_nul)
        }),
    }
}

fn is_mostly_ascii(bytes: &[u8]) -> bool {
    let printable = bytes.iter().filter(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()).count();
    printable * 10 >= bytes.len() * 9
}

fn utf16_without_bom(bytes: &[u8]) -> Option<String> {
    [UTF_16LE, UTF_16BE].into_iter().find_map(|encoding| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
        let is_text = !text.contains('\0') && text.chars().filter(char::is_ascii).count() * 2 > text.chars().count();
        is_text.then(|| text.into_owned())
    })
}
