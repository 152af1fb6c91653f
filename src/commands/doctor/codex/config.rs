//! The keys of Codex's config.toml that change the listing. No message quotes a value.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::commands::doctor::limit::UserLimit;
use crate::commands::doctor::machine::{HostFile, Machine};
use crate::commands::doctor::skill::InstalledSkill;
use crate::hosts::budget::ListingLimit;
use crate::hosts::codex::listing::{BUDGET, BYTES_PER_TOKEN};
use crate::paths;
use crate::text::lines::Position;

struct Layer {
    file: PathBuf,
    shown: String,
    toml: Value,
}

pub struct CodexConfig {
    /// From the highest precedence to the lowest.
    layers: Vec<Layer>,
    user_file: PathBuf,
    pub project_root: PathBuf,
}

impl CodexConfig {
    pub fn read(machine: &Machine, home: &Path, system: &Path, errors: &mut Vec<String>) -> Self {
        let mut read = |folder: &Path| {
            let file = folder.join("config.toml");
            let shown = machine.show(&file);
            let toml = parse(machine, &file).and_then(validate).unwrap_or_else(|cause| {
                errors.push(format!("{shown} is damaged, so Codex will not start: {cause}"));
                Table::new().into()
            });
            Layer { file, shown, toml }
        };
        let layers = vec![read(home), read(system)];
        let mut config = Self { layers, user_file: home.join("config.toml"), project_root: PathBuf::new() };
        config.project_root = config.find_project_root(machine).to_owned();
        let mut trusted = machine.folders_up_to(&config.project_root);
        trusted.retain(|folder| folder.join(".codex") != home && config.is_trusted(machine, folder));
        config.layers.splice(0..0, trusted.iter().map(|folder| read(&folder.join(".codex"))));
        config
    }

    fn find_project_root<'a>(&self, machine: &'a Machine) -> &'a Path {
        let markers: Vec<&str> = match self.get(&["project_root_markers"]).and_then(|(value, _)| value.as_array()) {
            Some(markers) => markers.iter().filter_map(Value::as_str).collect(),
            None => vec![".git"],
        };
        let has_marker = |folder: &&Path| markers.iter().any(|marker| machine.files.exists(&folder.join(marker)));
        machine.start.ancestors().find(has_marker).unwrap_or(&machine.start)
    }

    /// Codex reads a project's config only if the user trusts the project. It loads the project's skills either way.
    fn is_trusted(&self, machine: &Machine, folder: &Path) -> bool {
        let mut candidates = [folder, &self.project_root].into_iter().chain(machine.repository());
        let level = candidates.find_map(|folder| self.get(&["projects", folder.to_str()?, "trust_level"]));
        level.is_some_and(|(level, _)| level.as_str() == Some("trusted"))
    }

    /// The value that wins for a path of keys, and the file that has it.
    pub fn get(&self, keys: &[&str]) -> Option<(&Value, &str)> {
        self.layers.iter().find_map(|layer| Some((lookup(&layer.toml, keys)?, layer.shown.as_str())))
    }

    pub fn number(&self, keys: &[&str]) -> Option<usize> {
        usize::try_from(self.get(keys)?.0.as_integer()?).ok().filter(|number| *number > 0)
    }

    /// The file that sets a flag to `false`, if that value wins.
    pub fn file_that_turns_off(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys).filter(|(value, _)| value.as_bool() == Some(false)).map(|(_, file)| file)
    }

    pub fn omits_descriptions(&self) -> bool {
        self.file_that_turns_off(&["features", "omit_skill_descriptions"]).is_none()
    }

    /// Only the user's own `[[skills.config]]` entries count, and the last one that matches wins.
    pub fn disabling_file(&self, machine: &Machine, skill: &InstalledSkill) -> Option<&str> {
        let layer = self.layers.iter().find(|layer| layer.file == self.user_file)?;
        let matches = |entry: &&Value| match ["name", "path"].map(|key| entry.get(key).and_then(Value::as_str)) {
            [Some(name), None] => name.trim() == skill.name(),
            [None, Some(path)] => {
                let in_home = path.strip_prefix("~/").map(|rest| machine.home.join(rest));
                let path = paths::normalize(&in_home.unwrap_or_else(|| layer.file.with_file_name("").join(path)));
                machine.real_path(&path) == machine.real_path(&skill.file)
            }
            _ => false,
        };
        let last = lookup(&layer.toml, &["skills", "config"])?.as_array()?.iter().rfind(matches)?;
        (last.get("enabled")?.as_bool() == Some(false)).then_some(layer.shown.as_str())
    }
}

fn lookup<'a>(toml: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(toml, |value, key| value.get(key))
}

/// The parser's own report would print the line, which may hold a secret.
fn parse(machine: &Machine, file: &Path) -> Result<Value, String> {
    let text = machine.read_text(file, HostFile::CodexConfig)?.unwrap_or_default();
    text.parse::<Table>().map(Value::Table).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = Position::at(&text, offset).line;
        format!("it is not valid TOML at line {line}: {}", error.message())
    })
}

fn validate(toml: Value) -> Result<Value, String> {
    let require = |key: &str, what: &str, is_valid: fn(&Value) -> bool| match lookup(
        &toml,
        &key.split('.').collect::<Vec<_>>(),
    ) {
        Some(value) if !is_valid(value) => Err(format!("`{key}` must be {what}")),
        _ => Ok(()),
    };
    for key in ["skills", "features", "plugins", "projects"] {
        require(key, "a table", Value::is_table)?;
    }
    for key in [
        "skills.include_instructions",
        "skills.bundled.enabled",
        "features.plugins",
        "features.omit_skill_descriptions",
    ] {
        require(key, "true or false", Value::is_bool)?;
    }
    for key in ["model_context_window", "skills.max_context_tokens"] {
        require(key, "a whole number", Value::is_integer)?;
    }
    require("skills.config", "a list of tables that each set `enabled` to true or false", |entries| {
        let has_flag = |entry: &Value| entry.get("enabled").is_some_and(Value::is_bool);
        entries.as_array().is_some_and(|entries| entries.iter().all(has_flag))
    })?;
    Ok(toml)
}

const MAX_CONFIGURED_TOKENS: usize = 10_000;
/// The table of skills folders above the listing counts for the budget only beyond this size.
const FREE_TABLE_BYTES: usize = 142;
const HELP: &str = "turn off skills or plugins that you do not use, or raise `max_context_tokens` under `[skills]`";

/// `roots` are the folders that have listed skills.
pub fn from_config(config: &CodexConfig, home: &Path, mut roots: Vec<PathBuf>) -> UserLimit {
    let window = config.number(&["model_context_window"]).unwrap_or(BUDGET.default_window);
    let configured = config.number(&["skills", "max_context_tokens"]).map(|max| max.min(MAX_CONFIGURED_TOKENS));
    let tokens = configured.unwrap_or(window.saturating_mul(BUDGET.percent) / 100);
    let is_on = |keys: &[&str]| config.file_that_turns_off(keys).is_none();
    let has_bundled = is_on(&["skills", "bundled", "enabled"]) && is_on(&["skills", "include_instructions"]);
    if has_bundled {
        roots.push(home.join("skills/.system"));
    }
    let rows = roots.iter().enumerate().map(|(index, root)| format!("- `r{index}` = `{}`\n", root.display()).len());
    let reserved = rows.sum::<usize>().saturating_sub(FREE_TABLE_BYTES).next_multiple_of(BYTES_PER_TOKEN);
    let omits_descriptions = config.omits_descriptions();
    // A size of 0 leaves only the name.
    let sizes = BUDGET.bundled.iter().map(|&(name, size)| (name, if omits_descriptions { 0 } else { size }));
    let bundled = if has_bundled { sizes.collect() } else { Vec::new() };
    let limit = ListingLimit { size: tokens.saturating_mul(BYTES_PER_TOKEN), bundled, reserved };
    UserLimit { budget: &BUDGET, limit, max_description_len: usize::MAX, omits_descriptions, help: HELP.to_owned() }
}
