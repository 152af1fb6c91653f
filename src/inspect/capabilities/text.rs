//! Decides by a file's content whether it is text, because its name and its encoding may be a disguise.

use std::borrow::Cow;

use crate::limits;
use crate::package::skill::File;
use crate::text::source::{Encoding, Source};

/// The text that a program or a model could get out of `file`. `None` if it is binary data.
pub fn text_of(file: &File, bytes: &[u8]) -> Option<String> {
    let source = Source::decode(bytes.to_vec());
    let is_meant_as_text = bytes.starts_with(b"#!") || file.is_markdown() || File::has_script_name(&file.path);
    match source.encoding {
        Encoding::Utf8 => Some(source.text),
        // A shell reads past a false byte-order mark.
        Encoding::Utf16 if !is_mostly_ascii(bytes) => Some(source.text),
        Encoding::InvalidUtf8(_) if is_meant_as_text || !bytes.starts_with(b"%PDF") => Some(source.text),
        // A shell skips a NUL. So does this, which also gives the ASCII of UTF-16 that has no byte-order mark.
        _ => {
            let kept: Vec<u8> = bytes.iter().copied().filter(|byte| *byte != 0).collect();
            let is_text = is_meant_as_text
                || (!bytes.starts_with(b"%PDF") && kept.len() * 3 > bytes.len() && is_mostly_ascii(&kept));
            is_text.then(|| String::from_utf8_lossy(&kept).into_owned())
        }
    }
}

/// `file` with the text that [`text_of`] gives.
pub fn as_text(file: &File) -> Cow<'_, File> {
    if !file.is_binary() && file.source().is_ok_and(|source| source.encoding == Encoding::Utf8)
        || file.size() > limits::TEXT_FILE_BYTES
    {
        return Cow::Borrowed(file);
    }
    let text = file.bytes().ok().and_then(|bytes| text_of(file, &bytes));
    text.map_or(Cow::Borrowed(file), |text| Cow::Owned(file.clone().with_text(text)))
}

fn is_mostly_ascii(bytes: &[u8]) -> bool {
    let printable = bytes.iter().filter(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace()).count();
    printable * 10 >= bytes.len() * 9
}
