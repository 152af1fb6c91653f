//! OpenCode parses with gray-matter. If that fails, it turns some values into block scalars and tries again.

use std::ops::Range;

use crate::hosts::loaded::{LoadError, Loaded, SkillFile};
use crate::hosts::parsers::library::Library;
use crate::skill::frontmatter::yaml::MapEntry;
use crate::text::lines;

pub fn load(file: SkillFile) -> Result<Loaded, LoadError> {
    let text = file.lossy_utf8()?;
    if !text.starts_with("---") || text.starts_with("----") {
        return Err(LoadError::no_block());
    }
    let start = lines::next_start(text, 0);
    let end = text.find("\n---").map_or(text.len(), |at| at + 1);
    let entries = parse(text, start..end)?;
    let string =
        |key| Library::JsYaml3.string(&entries, key).map(str::to_owned).ok_or_else(|| LoadError::no_text(text, key));
    let description = MapEntry::find(&entries, "description").map(|_| string("description")).transpose()?;
    Ok(Loaded { name: Some(string("name")?), description, ..Loaded::default() })
}

fn parse(text: &str, block: Range<usize>) -> Result<Vec<MapEntry>, LoadError> {
    Library::JsYaml3.load(text, block.clone()).or_else(|error| {
        // js-yaml 3 counts a tab as no indent at all, though not before the first key.
        let load_without_tabs = |yaml: &str| {
            let yaml: String = yaml
                .split_inclusive('\n')
                .enumerate()
                .map(|(index, line)| if index == 0 { line } else { line.trim_start_matches('\t') })
                .collect();
            Library::JsYaml3.load(&yaml, 0..yaml.len())
        };
        let repaired: String = text[block.clone()].lines().map(|line| repair(line) + "\n").collect();
        load_without_tabs(&text[block]).or_else(|_| load_without_tabs(&repaired)).map_err(|_| error)
    })
}

/// Only top-level keys with no hyphen are repaired.
fn repair(line: &str) -> String {
    let is_word = |key: &str| {
        key.starts_with(|c: char| !c.is_ascii_digit()) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    match line.split_once(':').map(|(key, value)| (key.trim_end(), value.trim())) {
        Some((key, value)) if is_word(key) && value.contains(':') && !value.starts_with(['"', '\'']) => {
            format!("{key}: |-\n  {value}")
        }
        _ => line.to_owned(),
    }
}
