//! The spec's rules for a skill's name.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::limits;

/// Names are compared in this form, as skills-ref does.
pub fn normalize(name: &str) -> String {
    if name.is_ascii() { name.to_owned() } else { name.nfkc().collect() }
}

/// Uses the general category, because `is_alphanumeric` also accepts combining vowel signs, which skills-ref refuses.
pub fn is_letter_or_digit(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || (!character.is_ascii()
            && matches!(
                character.general_category_group(),
                GeneralCategoryGroup::Letter | GeneralCategoryGroup::Number
            ))
}

/// The nearest name that the spec allows.
pub fn kebab_case(name: &str) -> String {
    let lower = normalize(name).to_lowercase();
    lower.split(|c| !is_letter_or_digit(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// Whether every host accepts `name` as it is.
pub fn is_portable(name: &str) -> bool {
    let is_reserved = limits::RESERVED_WORDS.iter().any(|word| name.contains(word));
    name.is_ascii() && (1..=limits::NAME).contains(&name.len()) && kebab_case(name) == name && !is_reserved
}
