//! The settings that apply to a path, and the file that each came from.

use std::path::Path;

use serde_json::json;
use toml::Value;

use crate::config::Config;
use crate::output::safe_json::SafeJson;
use crate::output::style::{BOLD, DIM, paint};
use crate::paths;
use crate::text::safe::{SafeText, safe};

/// The key, the value and the file of each setting. The overrides that apply to `file` come last, as they win.
fn applying<'a>(config: &'a Config, file: &Path) -> Vec<(String, &'a Value, String)> {
    let (overrides, own): (Vec<_>, Vec<_>) = config.origins.iter().partition(|(key, _)| *key == "overrides");
    let own = own.into_iter().map(|(key, (value, from))| (key.clone(), value, paths::display(from)));
    let overrides = overrides.into_iter().flat_map(|(_, (entries, from))| {
        let entry =
            move |index: usize| Some((format!("overrides[{index}]"), entries.get(index)?, paths::display(from)));
        config.overrides_for(file).into_iter().filter_map(entry)
    });
    own.chain(overrides).collect()
}

pub fn text(config: &Config, file: &Path) -> SafeText {
    let line = |(key, value, from): (String, &Value, String)| {
        safe!("  {} = {}  {}\n", key, serde_json::to_string(value).unwrap_or_default(), paint(DIM, from))
    };
    let lines: SafeText = applying(config, file).into_iter().map(line).collect();
    safe!("{}\n{}Every other setting has its default.\n", paint(BOLD, paths::display(file)), lines)
}

pub fn json(config: &Config, file: &Path) -> SafeJson {
    let settings = applying(config, file)
        .into_iter()
        .map(|(key, value, from)| json!({ "key": key, "value": value, "from": from }));
    crate::output::json::versioned(&json!({ "path": paths::display(file), "settings": settings.collect::<Vec<_>>() }))
}
