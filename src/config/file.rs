//! One `skillcheck.toml`, read and checked.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::extend::{self, Origins};
use super::options::{ConfigOptions, Include, PolicyOptions};
use super::patterns::{Excludes, PatternIndex, Patterns};
use super::settings::{Flags, RuleNames, Settings};
use crate::fs::FileSource;
use crate::hosts::Targets;
use crate::paths;
use crate::text::words;

#[derive(Debug)]
pub struct Config {
    /// The folder of the file. A key that it has from another file starts from that one's folder.
    pub folder: PathBuf,
    pub origins: Origins,
    pub options: ConfigOptions,
    pub exclude: Excludes,
    pub pack_exclude: Patterns,
    pub shared_files: Vec<SharedFiles>,
    /// The `paths` and the `targets` of each of `options.overrides`.
    override_paths: PatternIndex,
    override_targets: Vec<Option<Targets>>,
    targets: Option<Targets>,
    flags: Flags,
    rules: Arc<RuleNames>,

    /// For a path that no override matches.
    base_settings: Settings,
}

/// A file or folder that the config maps into bundles.
#[derive(Debug)]
pub struct SharedFiles {
    pub from: PathBuf,
    pub to: String,
    pub skills: Patterns,
}

impl Config {
    pub(super) fn read(source: &dyn FileSource, path: &Path, flags: &Flags, rules: &Arc<RuleNames>) -> Result<Self> {
        let (options, origins) = extend::read(source, path)?;
        Self::new(path.parent().unwrap_or(path), options, origins, flags, rules).with_context(|| paths::display(path))
    }

    pub(super) fn new(
        folder: &Path,
        options: ConfigOptions,
        origins: Origins,
        flags: &Flags,
        rules: &Arc<RuleNames>,
    ) -> Result<Self> {
        let overridden = options.overrides.iter().flat_map(|entry| [&entry.extend_select, &entry.ignore]);
        let lists = [
            &options.select, &options.extend_select, &options.ignore, &flags.select, &flags.extend_select,
            &flags.ignore,
        ];
        let unknown = lists.into_iter().chain(overridden).flatten().find(|word| rules.meant_by(word).is_empty());
        let graded: Vec<&String> =
            options.overrides.iter().flat_map(|entry| entry.severity.keys()).chain(options.severity.keys()).collect();
        if let Some(word) = unknown.or_else(|| graded.into_iter().find(|word| rules.meant_by(word) != [word.as_str()]))
        {
            bail!(unknown_rule(word, &rules.all()));
        }
        let base = |key: &str| folder_of_origin(&origins, key).unwrap_or(folder);
        let override_paths = options.overrides.iter().map(|entry| Patterns::new(base("overrides"), &entry.paths));
        let override_targets = options.overrides.iter().map(|entry| parse_targets(&entry.targets));
        let mut config = Self {
            folder: folder.to_owned(),
            exclude: Excludes {
                in_file: Patterns::new(base("exclude"), &options.exclude)?,
                flag: flags.exclude.clone(),
            },
            pack_exclude: Patterns::new(base("pack.exclude"), &options.pack.exclude)?,
            shared_files: options
                .pack
                .include
                .iter()
                .map(|include| shared_files(base("pack.include"), include))
                .collect::<Result<_>>()?,
            override_paths: PatternIndex::new(override_paths.collect::<Result<_>>()?),
            override_targets: override_targets.collect::<Result<_>>()?,
            targets: parse_targets(&options.targets)?,
            flags: flags.clone(),
            rules: rules.clone(),
            base_settings: Settings::default(),
            options,
            origins,
        };
        config.base_settings = config.resolve(&[]);
        Ok(config)
    }

    /// The settings for the file at `path`.
    pub fn settings(&self, path: &Path) -> Cow<'_, Settings> {
        let matching = self.override_paths.matching(path);
        if matching.is_empty() { Cow::Borrowed(&self.base_settings) } else { Cow::Owned(self.resolve(&matching)) }
    }

    fn resolve(&self, overrides: &[usize]) -> Settings {
        let options = &self.options;
        let mut settings = Settings::default();
        settings.targets = self.targets;
        settings.tokenizer = options.tokenizer;
        settings.severity.clone_from(&options.severity);
        settings.limits.apply(options.limits);
        settings.policy.apply(&options.policy);
        settings.policy.listed_in = options.policy.listed_in.as_ref().map(|it| self.path("policy.listed-in", it));
        settings.choose_rules(&self.rules, &options.select, &options.extend_select, &options.ignore);
        for &index in overrides {
            let entry = &options.overrides[index];
            settings.targets = self.override_targets[index].or(settings.targets);
            settings.severity.extend(entry.severity.clone());
            settings.limits.apply(entry.limits);
            let listed_in = entry.policy.listed_in.as_ref().map(|it| self.path("overrides", it));
            settings.policy.apply(&PolicyOptions { listed_in, ..entry.policy.clone() });
            settings.choose_rules(&self.rules, &[], &entry.extend_select, &entry.ignore);
        }
        settings.apply(&self.rules, &self.flags);
        settings
    }

    pub fn baseline(&self) -> Option<PathBuf> {
        self.options.baseline.as_ref().map(|path| self.path("baseline", path))
    }

    /// The path that is `written` under `key`, from the file that has that key.
    pub fn path(&self, key: &str, written: impl AsRef<Path>) -> PathBuf {
        let folder = folder_of_origin(&self.origins, key).unwrap_or(&self.folder);
        local_path(folder, &written.as_ref().to_string_lossy())
    }

    /// The indices of the overrides that apply to the file at `path`.
    pub fn overrides_for(&self, path: &Path) -> Vec<usize> {
        self.override_paths.matching(path)
    }
}

/// The rule that an unknown name was probably meant to be.
pub fn similar_rule<'a>(name: &str, rules: &[&'a str]) -> Option<&'a str> {
    let containing_it = || rules.iter().copied().find(|rule| name.len() > 3 && rule.contains(name));
    words::nearest(name, rules.iter().copied()).or_else(containing_it)
}

pub fn unknown_rule(name: &str, rules: &[&str]) -> String {
    match similar_rule(name, rules) {
        Some(rule) => format!("unknown rule {}; did you mean `{rule}`?", words::quote(name)),
        None => format!("unknown rule {}; `skillcheck explain` lists the rules", words::quote(name)),
    }
}

/// All the targets that `names` select; `None` for an empty list.
pub fn parse_targets(names: &[String]) -> Result<Option<Targets>> {
    let named = names.iter().map(|name| {
        Targets::named(name).ok_or_else(|| match words::nearest(name, Targets::ids()) {
            Some(id) => anyhow!("unknown target `{name}`; did you mean `{id}`?"),
            None => {
                anyhow!("unknown target `{name}`; the targets are {}", Targets::ids().collect::<Vec<_>>().join(", "))
            }
        })
    });
    Ok(named.collect::<Result<Vec<_>>>()?.into_iter().reduce(Targets::union))
}

pub(super) fn local_path(folder: &Path, written: &str) -> PathBuf {
    paths::normalize(&folder.join(written.replace('\\', "/")))
}

fn shared_files(folder: &Path, include: &Include) -> Result<SharedFiles> {
    let written = include.to.replace('\\', "/");
    let to = paths::join("", &written);
    if to.is_empty() || paths::escapes(&to) || written.starts_with('/') {
        bail!("`to = \"{}\"` under pack.include must be a path inside the skill", include.to);
    }
    Ok(SharedFiles { from: local_path(folder, &include.from), to, skills: Patterns::new(folder, &include.skills)? })
}

const PLAIN_WORDS: [(&str, &str); 5] = [
    ("unknown field", "unknown key"),
    ("missing field", "missing key"),
    ("unknown variant", "unknown value"),
    ("expected a sequence", "expected a list"),
    ("expected usize", "expected a whole number"),
];

/// serde lists the unknown word and then the known ones, each in backticks.
pub(super) fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let typed = if message.starts_with("unknown ") { quoted.next() } else { None };
    let message =
        PLAIN_WORDS.iter().fold(message.to_owned(), |message, (rust, plain)| message.replacen(rust, plain, 1));
    match (typed.and_then(|typed| words::nearest(typed, quoted)), message.split_once(", expected")) {
        (Some(known), Some((problem, _))) => format!("{problem}; did you mean `{known}`?"),
        _ => message,
    }
}

/// The folder of the file that sets `key`. Relative paths in its value start there.
fn folder_of_origin<'a>(origins: &'a Origins, key: &str) -> Option<&'a Path> {
    origins.get(key).and_then(|(_, file)| file.parent())
}
