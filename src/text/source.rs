//! A file's bytes as text, however it was saved.

const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    /// Not UTF-8, from this offset of the text on.
    Other(usize),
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
        if let Some((text, has_bom)) = decode_utf16(&bytes) {
            return Self { text, encoding: Encoding::Utf16, has_bom, original: Some(bytes) };
        }
        if bytes.starts_with(BOM.as_bytes()) {
            let rest = bytes.as_chunks::<3>().0.iter().take_while(|chunk| *chunk == BOM.as_bytes()).count() * 3;
            let inner = Self::decode(bytes[rest..].to_vec());
            return Self { has_bom: true, original: Some(bytes), ..inner };
        }
        // Outside ASCII, the vector check and a copy are several times quicker than the standard check.
        if let Some(Ok(text)) = (!bytes.is_ascii()).then(|| simdutf8::basic::from_utf8(&bytes)) {
            return Self { text: text.to_owned(), encoding: Encoding::Utf8, has_bom: false, original: None };
        }
        match String::from_utf8(bytes) {
            Ok(text) => Self { text, encoding: Encoding::Utf8, has_bom: false, original: None },
            Err(error) => {
                let first_bad = error.utf8_error().valid_up_to();
                let bytes = error.into_bytes();
                let (text, encoding) = match memchr::memchr(0, &bytes) {
                    Some(_) => (String::new(), Encoding::Binary),
                    None => (String::from_utf8_lossy(&bytes).into_owned(), Encoding::Other(first_bad)),
                };
                Self { text, encoding, has_bom: false, original: Some(bytes) }
            }
        }
    }

    pub fn bytes(&self) -> &[u8] {
        self.original.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// As bytes or as text, whichever is larger: a byte that cannot be decoded takes three.
    pub fn size(&self) -> u64 {
        self.bytes().len().max(self.text.len()) as u64
    }

    /// `text` saved as this file was, or nothing where that would lose bytes.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let text = [if self.has_bom { BOM } else { "" }, text].concat();
        match self.encoding {
            Encoding::Utf8 => Some(text.into_bytes()),
            Encoding::Utf16 if matches!(self.bytes(), [0xfe | 0, ..]) => {
                Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
            }
            Encoding::Utf16 => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Encoding::Other(_) | Encoding::Binary => None,
        }
    }
}

/// UTF-16 shows by its byte-order mark, or by the zero beside each of its first ASCII characters.
fn decode_utf16(bytes: &[u8]) -> Option<(String, bool)> {
    let (unit, has_bom): (fn([u8; 2]) -> u16, bool) = match bytes {
        [0xff, 0xfe, 0, 0, ..] => return None,
        [0xff, 0xfe, ..] => (u16::from_le_bytes, true),
        [0xfe, 0xff, ..] => (u16::from_be_bytes, true),
        [9..127, 0, 9..127, 0, 9..127, 0, ..] => (u16::from_le_bytes, false),
        [0, 9..127, 0, 9..127, 0, 9..127, ..] => (u16::from_be_bytes, false),
        _ => return None,
    };
    let (pairs, []) = bytes.as_chunks::<2>() else { return None };
    let units = pairs.iter().skip(usize::from(has_bom)).map(|pair| unit(*pair));
    char::decode_utf16(units).collect::<Result<String, _>>().ok().map(|text| (text, has_bom))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_gives_the_text_and_saves_back_to_the_same_bytes() {
        let text = "---\nné 한";
        let marked = format!("{BOM}{text}");
        for bytes in [
            text.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            let source = Source::decode(bytes.clone());
            assert_eq!(source.text, text);
            assert_eq!(source.encode(text), Some(bytes));
        }
    }

    #[test]
    fn latin_1_is_located_and_never_saved_back() {
        let source = Source::decode(b"caf\xe9".to_vec());
        assert_eq!(source.encoding, Encoding::Other(3));
        assert_eq!(source.encode(&source.text), None);
    }
}
