//! skills-ref reads the text between the first two `---`, wherever they are, and then checks the values.

use crate::frontmatter::yaml::MapEntry;
use crate::hosts::loaded::{LoadError, Loaded, SkillFile};
use crate::hosts::parsers::library::Library;
use crate::hosts::{limits, names};

pub fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = file.without_bom()?.utf8()?;
    let start = "---".len();
    let end = text.strip_prefix("---").and_then(|rest| rest.find("---")).ok_or_else(LoadError::no_block)? + start;
    let entries = Library::StrictYaml.load(text, start..end)?;
    let too_long = |key| Err(LoadError::in_field(text, key, "is too long"));
    if let Some(entry) = MapEntry::find(&entries, "compatibility") {
        let compatibility = entry.value.text().ok_or_else(|| LoadError::no_text(text, "compatibility"))?;
        if compatibility.chars().count() > limits::COMPATIBILITY {
            return too_long("compatibility");
        }
    }
    let string = |key| {
        let value = Library::StrictYaml.string(&entries, key).filter(|value| !value.trim().is_empty());
        value.ok_or_else(|| LoadError::no_text(text, key))
    };
    let (name, description) = (string("name")?, string("description")?);
    let normalized = names::normalize(name.trim());
    if normalized != names::normalize(file.folder) {
        return Err(LoadError::in_field(text, "name", "is not read as the folder's name"));
    }
    if names::kebab_case(&normalized) != normalized {
        return Err(LoadError::in_field(text, "name", "is not read as a valid name"));
    }
    if normalized.chars().count() > limits::NAME {
        return too_long("name");
    }
    if description.chars().count() > limits::DESCRIPTION {
        return too_long("description");
    }
    Ok(Loaded::new(name, description))
}
