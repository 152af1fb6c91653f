//! Measures a JSON text before it is parsed.

/// An upper bound on the number of values in `json`, nested ones included. It allocates nothing.
///
/// A parsed value takes up to 640 bytes of memory for 5 bytes of JSON, so a limit on bytes alone is not enough.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_values_count_and_punctuation_in_strings_does_not() {
        assert_eq!(count_values(br#"{"a":[1,2],"b":{"c":3}}"#), 6);
        assert_eq!(count_values(br#"["[{,\",\\",0]"#), 3);
    }
}
