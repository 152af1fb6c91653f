//! libyaml, through serde_yaml, for the hosts that use it or behave like it. It is the real library, not a simulation.

use std::ops::Range;

use serde::de::DeserializeOwned;

use crate::hosts::loaded::LoadError;
use crate::text::{lines, words};

/// The lines between the first line and the next that are `---` after `trim`.
pub fn block(text: &str, trim: fn(&str) -> &str) -> Option<Range<usize>> {
    let mut lines = lines::with_offsets(text);
    lines.next().filter(|(_, line)| trim(line) == "---")?;
    let (end, _) = lines.find(|(_, line)| trim(line) == "---")?;
    Some(lines::next_start(text, 0)..end)
}

/// The hosts join the lines again before they parse, so a block scalar at the end has no final newline.
pub fn load<T: DeserializeOwned>(text: &str, block: Range<usize>) -> Result<T, LoadError> {
    let yaml = &text[block.clone()];
    serde_yaml::from_str(&yaml.lines().collect::<Vec<_>>().join("\n")).map_err(|error| {
        let line = error.location().map_or(0, |location| location.line().saturating_sub(1));
        let offset = lines::with_offsets(yaml).nth(line).map_or(0, |(at, _)| at);
        LoadError::from_parser(block.start + offset, words::without_position(&error))
    })
}
