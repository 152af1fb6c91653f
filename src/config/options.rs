//! `skillcheck.toml` as users write it. The doc comments become the JSON Schema.

use std::collections::BTreeMap;
use std::path::PathBuf;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::hosts::{Severity, Targets};
use crate::tokens::Tokenizer;

/// Settings for skillcheck. Paths are relative to this file, and patterns are written as in `.gitignore`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "skillcheck.toml")]
pub struct ConfigOptions {
    /// Another config to start from. Tables are merged, and any other key in this file replaces that file's.
    pub extend: Option<String>,
    /// The hosts to check for. By default, the host that reads the folder where each skill is.
    #[schemars(schema_with = "target_list")]
    pub targets: Vec<String>,
    /// Patterns of skills and files that are not checked.
    pub exclude: Vec<String>,
    /// Run only these rules.
    pub select: Vec<String>,
    /// Run these rules too: the way to turn on a rule that is off by default.
    pub extend_select: Vec<String>,
    /// Never run these rules.
    pub ignore: Vec<String>,
    /// A fixed severity for a rule's findings.
    pub severity: BTreeMap<String, Severity>,
    /// Make `lint` fail on warnings too.
    pub strict: bool,
    /// The tokenizer for `lint`, `tokens` and `show`. By default, that of the skill's host.
    pub tokenizer: Option<Tokenizer>,
    /// The model that `tokens --exact` counts tokens for.
    pub model: Option<String>,
    /// A file of known findings, which `lint` then leaves out.
    pub baseline: Option<String>,
    pub limits: LimitOptions,
    pub policy: PolicyOptions,
    /// Other settings for some paths. Later entries win.
    pub overrides: Vec<Override>,
    pub pack: PackOptions,
    pub upload: UploadOptions,
}

/// The budgets behind the size rules. A host's hard limits cannot be changed.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LimitOptions {
    /// The maximum number of lines in a body (500).
    pub body_lines: Option<usize>,
    /// The maximum number of tokens in a body (5,000).
    pub body_tokens: Option<usize>,
    /// The maximum number of tokens in a name and description. By default there is none.
    pub metadata_tokens: Option<usize>,
    /// The maximum number of lines in a reference with no contents list (100).
    pub reference_lines: Option<usize>,
    /// The size of the context window, in tokens, which sets the listing budget. By default, each host's usual one.
    pub context_window: Option<usize>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    /// Patterns of the skills or files that this entry is for.
    pub paths: Vec<String>,
    /// Replaces the top-level list.
    #[serde(default)]
    #[schemars(schema_with = "target_list")]
    pub targets: Vec<String>,
    /// Run these rules too.
    #[serde(default)]
    pub extend_select: Vec<String>,
    /// Do not run these rules either.
    #[serde(default)]
    pub ignore: Vec<String>,
    /// A fixed severity for a rule's findings.
    #[serde(default)]
    pub severity: BTreeMap<String, Severity>,
    /// Other budgets for these paths.
    #[serde(default)]
    pub limits: LimitOptions,
    /// Other house rules for these paths.
    #[serde(default)]
    pub policy: PolicyOptions,
}

/// The repository's own house rules. Each is off unless it is set.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PolicyOptions {
    /// Frontmatter keys that must have a value, such as `license` or `metadata.owner`.
    pub require_keys: Option<Vec<String>>,
    /// Frontmatter keys that no skill may have.
    pub forbid_keys: Option<Vec<String>>,
    /// Files or folders that every skill must have, such as `evals/triggers.json`.
    pub require_files: Option<Vec<String>>,
    /// What `allowed-tools` may not allow. `Bash` also forbids `Bash(*)`, and not `Bash(git status)`.
    pub forbid_tools: Option<Vec<String>>,
    /// The only hosts that scripts, hooks and load-time commands may name. `*.example.com` allows the hosts below it.
    pub allow_network: Option<Vec<String>>,
    /// A file that must name every skill, such as `README.md`.
    pub listed_in: Option<PathBuf>,
    /// A regular expression by frontmatter key. The whole value must match.
    #[schemars(with = "BTreeMap<String, String>")]
    pub patterns: BTreeMap<String, ValuePattern>,
}

impl PolicyOptions {
    pub(super) fn apply(&mut self, other: &Self) {
        let other = other.clone();
        self.require_keys = other.require_keys.or(self.require_keys.take());
        self.forbid_keys = other.forbid_keys.or(self.forbid_keys.take());
        self.require_files = other.require_files.or(self.require_files.take());
        self.forbid_tools = other.forbid_tools.or(self.forbid_tools.take());
        self.allow_network = other.allow_network.or(self.allow_network.take());
        self.listed_in = other.listed_in.or(self.listed_in.take());
        self.patterns.extend(other.patterns);
    }
}

/// It is compiled while the file is read, so that a mistake gets its line.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct ValuePattern {
    pub written: String,
    pub whole: Regex,
}

impl TryFrom<String> for ValuePattern {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        // Alone first, because `a)(b` would be valid inside the group.
        let whole = Regex::new(&written).and_then(|_| Regex::new(&format!("^(?s:{written})$"))).map_err(|error| {
            let message = error.to_string();
            format!("invalid pattern: {}", message.lines().last().unwrap_or_default().trim_start_matches("error: "))
        })?;
        Ok(Self { written, whole })
    }
}

/// What goes into a bundle, for `pack` and `upload`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PackOptions {
    /// Do what `--adapt` does: in `pack`, in `upload`, and in `lint` and `hosts` for a target that takes an archive.
    pub adapt: bool,
    /// The name that an adapted skill ships under, by the path of its folder.
    pub rename: BTreeMap<String, String>,
    /// Patterns of files to leave out.
    pub exclude: Vec<String>,
    /// Shared files from elsewhere in the repository.
    pub include: Vec<Include>,
    pub plugin: PluginOptions,
}

/// The manifest that `pack --as plugin` makes for skills that are in no plugin yet.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct PluginOptions {
    /// The plugin's name, in lower case with hyphens. By default, the name of the folder that is packed.
    pub name: Option<String>,
    /// The plugin's version. Users get an update only when it changes; with none, whenever the archive changes.
    pub version: Option<String>,
    /// What the plugin is for. By default, a list of its skills.
    pub description: Option<String>,
    /// The name of the person or team that maintains the plugin.
    pub author: Option<String>,
    /// The plugin's licence, such as `MIT`.
    pub license: Option<String>,
    /// The HTTPS address of the folder where archives are published, for the marketplace entry of any plugin.
    pub base_url: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Include {
    /// A file or folder.
    pub from: String,
    /// Its path inside the bundle.
    pub to: String,
    /// Patterns of the skills that get it. By default, those that refer to it.
    #[serde(default)]
    pub skills: Vec<String>,
}

/// Settings for `upload`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct UploadOptions {
    /// The remote skill to update, by skill name. Needed only where two remote skills share a name.
    pub skill_ids: BTreeMap<String, String>,
    /// The same, for `upload --to openai`.
    pub openai_skill_ids: BTreeMap<String, String>,
}

fn target_list(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "type": "array", "items": { "enum": Targets::ids().collect::<Vec<_>>() } })
}
