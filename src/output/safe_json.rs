//! JSON that is safe to print on a terminal and in a CI log.

use std::io::{self, Write};
use std::mem;

use serde::Serialize;
use serde_json::ser::{CharEscape, Formatter, PrettyFormatter, Serializer};

use super::escape;
use crate::text::{secrets, words};

/// A JSON document with its secrets masked. It has `\u` escapes for the control characters that JSON allows unescaped,
/// and for text that a CI runner would treat as a command.
#[derive(Debug, PartialEq, Eq)]
pub struct SafeJson(String);

impl SafeJson {
    #[expect(clippy::expect_used, reason = "only a map whose keys are not strings can fail, and no report has one")]
    pub fn new(value: &impl Serialize) -> Self {
        let mut json = Vec::new();
        value.serialize(&mut Serializer::with_formatter(&mut json, Masking::default())).expect("a report is JSON");
        json.push(b'\n');
        Self(escape::escape_commands_in_json(String::from_utf8(json).expect("JSON is UTF-8")))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Pretty-prints, and collects each string so that it can be masked before it is escaped. Masking the finished
/// document could overwrite the backslash of an escape.
#[derive(Default)]
struct Masking {
    pretty: PrettyFormatter<'static>,
    string: String,
}

macro_rules! forward_to_pretty {
    ($($method:ident($($first:ident)?)),*) => {$(
        fn $method<W: Write + ?Sized>(&mut self, writer: &mut W $(, $first: bool)?) -> io::Result<()> {
            self.pretty.$method(writer $(, $first)?)
        }
    )*};
}

impl Formatter for Masking {
    forward_to_pretty!(begin_array(), end_array(), begin_array_value(first), end_array_value());
    forward_to_pretty!(begin_object(), end_object(), begin_object_key(first), begin_object_value(), end_object_value());

    fn write_string_fragment<W: Write + ?Sized>(&mut self, _: &mut W, fragment: &str) -> io::Result<()> {
        self.string.push_str(fragment);
        Ok(())
    }

    fn write_char_escape<W: Write + ?Sized>(&mut self, _: &mut W, escape: CharEscape) -> io::Result<()> {
        self.string.push(match escape {
            CharEscape::Quote => '"',
            CharEscape::ReverseSolidus => '\\',
            CharEscape::Solidus => '/',
            CharEscape::Backspace => '\u{8}',
            CharEscape::FormFeed => '\u{c}',
            CharEscape::LineFeed => '\n',
            CharEscape::CarriageReturn => '\r',
            CharEscape::Tab => '\t',
            CharEscape::AsciiControl(byte) => char::from(byte),
        });
        Ok(())
    }

    fn end_string<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        let quoted = serde_json::to_string(&secrets::redact(&mem::take(&mut self.string)))?;
        // `begin_string` has written the opening quote.
        let mut written = 1;
        for (at, unprintable) in quoted.match_indices(words::is_unprintable) {
            writer.write_all(&quoted.as_bytes()[written..at])?;
            for unit in unprintable.encode_utf16() {
                write!(writer, "\\u{unit:04x}")?;
            }
            written = at + unprintable.len();
        }
        writer.write_all(&quoted.as_bytes()[written..])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn layout_and_field_order_match_serde_json() {
        #[derive(Serialize)]
        struct Fields {
            z: Value,
            a: Value,
        }
        let fields = Fields { z: json!([1, {}, [], { "k": "\"\\/\u{8}\u{c}\n\r\t\u{1}é" }]), a: Value::Null };
        assert_eq!(SafeJson::new(&fields).as_str(), serde_json::to_string_pretty(&fields).unwrap() + "\n");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_string_reads_back_as_its_masked_text(
            before in r#"["\\\n\x1b\x7f\u{9b}\u{e0041}#\[ a]{0,6}"#,
            after in r#"["\\\n\x1b\x7f\u{9b}\u{e0041}#\[ a]{0,6}"#,
        ) {
            let key = "q7Rv2LmZ9cKd4WbT8nYh3JfP6sGa1XeU5".repeat(2);
            let text = format!("{before} {}-----{key}{after}", "PRIVATE KEY");
            let json = SafeJson::new(&text);
            prop_assert_eq!(serde_json::from_str::<String>(json.as_str()).unwrap(), secrets::redact(&text));
            prop_assert!(!json.as_str().contains(&key) && !json.as_str().contains("##["));
            prop_assert!(!json.as_str().trim_end().contains(words::is_unprintable));
        }
    }
}
