//! skills-ref, the spec's validator, reads the text between the first two `---`, wherever they are.

use super::library::Library;
use super::loaded::{LoadError, Loaded};
use crate::skill::frontmatter::yaml::MapEntry;

pub fn load(text: &str) -> Result<Loaded, LoadError> {
    let start = "---".len();
    let end = text.strip_prefix("---").and_then(|rest| rest.find("---")).ok_or_else(LoadError::no_block)? + start;
    let entries = Library::StrictYaml.load(text, start..end)?;
    if MapEntry::find(&entries, "compatibility").is_some_and(|entry| entry.value.text().is_none()) {
        return Err(LoadError::no_text(text, "compatibility"));
    }
    let string = |key| {
        let value = Library::StrictYaml.string(&entries, key).filter(|value| !value.trim().is_empty());
        value.map(str::to_owned).ok_or_else(|| LoadError::no_text(text, key))
    };
    Ok(Loaded { name: Some(string("name")?), description: Some(string("description")?), has_body: true })
}
