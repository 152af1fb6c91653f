//! A file's bytes as text, however it was saved.

use encoding_rs::UTF_8;

const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    /// With a byte-order mark.
    Utf16,
    /// Not UTF-8, from this offset of the text on.
    InvalidUtf8(usize),
    /// Not text. UTF-16 without a byte-order mark is in this class.
    Binary,
}

#[derive(Clone, Debug)]
pub struct Source {
    /// Without a byte-order mark. Bytes that cannot be decoded are U+FFFD; a binary file is empty.
    pub text: String,
    pub encoding: Encoding,
    pub has_bom: bool,
    /// The file's bytes, where they differ from those of `text`.
    original: Option<Vec<u8>>,
}

impl Source {
    pub fn decode(bytes: Vec<u8>) -> Self {
        let (decoded, used, is_malformed) = UTF_8.decode(&bytes);
        // Some tools add a byte-order mark to a file that already has one.
        let text = decoded.trim_start_matches(BOM);
        let encoding = match (used == UTF_8, is_malformed) {
            _ if is_full_of_nul(text) => Encoding::Binary,
            (true, false) => Encoding::Utf8,
            (false, false) => Encoding::Utf16,
            (true, true) if !text.contains('\0') => {
                let valid = &bytes[..encoding_rs::Encoding::utf8_valid_up_to(&bytes)];
                Encoding::InvalidUtf8(String::from_utf8_lossy(valid).trim_start_matches(BOM).len())
            }
            (_, true) => Encoding::Binary,
        };
        let text = if encoding == Encoding::Binary { String::new() } else { text.to_owned() };
        let has_bom = encoding == Encoding::Utf16 || bytes.starts_with(BOM.as_bytes());
        let original = (encoding != Encoding::Utf8 || has_bom).then_some(bytes);
        Self { text, encoding, has_bom, original }
    }

    pub fn bytes(&self) -> &[u8] {
        self.original.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// The larger of the sizes as bytes and as text. A byte that cannot be decoded takes three bytes as text.
    pub fn size(&self) -> u64 {
        self.bytes().len().max(self.text.len()) as u64
    }

    /// For UTF-16.
    pub fn is_big_endian(&self) -> bool {
        matches!(self.bytes(), [0xfe, ..])
    }

    /// `text` in this file's encoding, or `None` if saving it would lose bytes.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let text = [if self.has_bom { BOM } else { "" }, text].concat();
        match self.encoding {
            Encoding::Utf8 => Some(text.into_bytes()),
            Encoding::Utf16 if self.is_big_endian() => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Encoding::Utf16 => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Encoding::InvalidUtf8(_) | Encoding::Binary => None,
        }
    }
}

/// NUL is valid UTF-8, so binary data can decode without an error. A NUL or two in a text is only a typing accident.
fn is_full_of_nul(text: &str) -> bool {
    let nuls = || memchr::memchr_iter(0, text.as_bytes());
    nuls().nth(2).is_some() && nuls().count() >= text.len() / 16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_gives_the_text_and_saves_back_to_the_same_bytes() {
        let text = "---\nné 한";
        let with_bom = format!("{BOM}{text}");
        for bytes in [
            text.as_bytes().to_vec(),
            with_bom.as_bytes().to_vec(),
            with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            let source = Source::decode(bytes.clone());
            assert_eq!(source.text, text);
            assert_eq!(source.encode(text), Some(bytes));
        }
    }

    #[test]
    fn utf16_without_a_byte_order_mark_is_binary_and_a_single_nul_is_text() {
        for text in ["# A\n", "---\nné 한", "# Отчёт за неделю\n"] {
            for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                let source = Source::decode(text.encode_utf16().flat_map(unit).collect());
                assert_eq!((source.encoding, &*source.text), (Encoding::Binary, ""), "{text}");
            }
        }
        assert_eq!(Source::decode(b"a\0b".to_vec()).text, "a\0b");
    }

    #[test]
    fn latin_1_is_located_and_never_saved_back() {
        let source = Source::decode(b"caf\xe9".to_vec());
        assert_eq!(source.encoding, Encoding::InvalidUtf8(3));
        assert_eq!(source.encode(&source.text), None);
        assert_eq!(Source::decode(b"\xef\xbb\xbfcaf\xe9".to_vec()).encoding, Encoding::InvalidUtf8(3));
    }
}
