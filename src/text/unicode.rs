//! Character classes, with short cuts past the standard library's slow tables.

/// As [`char::is_alphanumeric`].
#[inline]
pub fn is_alphanumeric(character: char) -> bool {
    match character {
        '\0'..='\x7f' => character.is_ascii_alphanumeric(),
        'à'..='ö' | 'ø'..='ÿ' | 'А'..='я' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='\u{9fff}' | '가'..='힣' => {
            true
        }
        '\u{2010}'..='\u{2027}' | '←'..='⇿' | '、' | '。' | '，' => false,
        _ => character.is_alphanumeric(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_short_cuts_agree_with_the_tables() {
        assert!(('\0'..='\u{ffff}').all(|character| super::is_alphanumeric(character) == character.is_alphanumeric()));
    }
}
