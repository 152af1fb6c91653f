//! Reads a config together with those that it extends, and remembers which file gave each key.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use toml::{Table, Value};

use super::file::{local_path, with_suggestion};
use super::options::ConfigOptions;
use crate::fs::FileSource;
use crate::text::lines::Position;
use crate::{limits, paths};

/// Each key that is set, such as `limits.body-lines`, with its value and its file.
pub type Origins = BTreeMap<String, (Value, PathBuf)>;

pub fn read(source: &dyn FileSource, path: &Path) -> Result<(ConfigOptions, Origins)> {
    let mut chain: Vec<(PathBuf, Table)> = Vec::new();
    let mut next = Some(path.to_owned());
    while let Some(file) = next {
        let real = |file: &Path| source.canonicalize(file).ok();
        if chain.iter().any(|(earlier, _)| real(earlier) == real(&file)) {
            let files: Vec<String> =
                chain.iter().map(|(file, _)| file).chain([&file]).map(|it| paths::display(it)).collect();
            bail!("`extend` goes round in a circle: {}", files.join(" → "));
        }
        let (options, table) = read_one(source, &file).map_err(|error| match chain.last() {
            Some((child, _)) => error.context(format!("`extend` in {}", paths::display(child))),
            None => error,
        })?;
        next = options.extend.map(|written| local_path(file.parent().unwrap_or(&file), &written));
        chain.push((file, table));
    }
    let (mut merged, mut origins) = (Table::new(), Origins::new());
    for (file, table) in chain.into_iter().rev() {
        merge(&mut merged, table, "", &file, &mut origins);
    }
    Ok((merged.try_into().with_context(|| paths::display(path))?, origins))
}

/// Each file is checked by itself, so that a mistake gets its own file and line.
fn read_one(source: &dyn FileSource, file: &Path) -> Result<(ConfigOptions, Table)> {
    let shown = paths::display(file);
    let text = source.read_text(file, limits::PATTERN_FILE_BYTES).with_context(|| format!("cannot read {shown}"))?;
    let located = |error: toml::de::Error| {
        let Position { line, column } = Position::at(&text, error.span().map_or(0, |span| span.start));
        anyhow!("{shown}:{line}:{column}: {}", with_suggestion(error.message()))
    };
    Ok((toml::from_str(&text).map_err(located)?, toml::from_str(&text).map_err(located)?))
}

fn merge(into: &mut Table, from: Table, prefix: &str, file: &Path, origins: &mut Origins) {
    for (key, value) in from {
        let name = format!("{prefix}{key}");
        match (into.entry(key).or_insert_with(|| Table::new().into()), value) {
            (Value::Table(into), Value::Table(from)) => merge(into, from, &format!("{name}."), file, origins),
            (old, value) => {
                origins.insert(name, (value.clone(), file.to_owned()));
                *old = value;
            }
        }
    }
}
