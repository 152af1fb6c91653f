//! The report of `explain`: rules, frontmatter keys, hosts and config keys.

mod host;
pub mod key;
pub mod settings;

use serde_json::json;

use crate::config::{self, ConfigKey};
use crate::hosts::Target;
use crate::output::safe_json::SafeJson;
use crate::output::style::{BOLD, DIM, pad, paint};
use crate::output::width::Width;
use crate::rules::{self, Rule};
use crate::text::safe::{SafeText, safe};
use crate::text::words;
use host::HostFacts;
use key::FrontmatterKey;

/// Things that can be explained.
pub struct Topics {
    rules: Vec<&'static Rule>,
    frontmatter_keys: Vec<FrontmatterKey>,
    hosts: Vec<HostFacts>,
    config_keys: Vec<ConfigKey>,
}

impl Topics {
    pub fn all() -> Self {
        Self {
            rules: rules::all().collect(),
            frontmatter_keys: FrontmatterKey::all(),
            hosts: Target::ALL.map(HostFacts::new).into(),
            config_keys: config::keys(),
        }
    }

    /// All that `name` means, or a message that says what it may be a mistake for.
    pub fn named(name: &str) -> Result<Self, String> {
        let mut topics = Self::all();
        topics.rules.retain(|rule| rule.name == name);
        topics.frontmatter_keys.retain(|key| key.name == name);
        topics.hosts.retain(|host| host.name == name);
        topics.config_keys.retain(|key| key.name == name || without_tables(&key.name) == name);
        // A top-level key comes before those in tables.
        topics.config_keys.sort_by_key(|key| key.name != name);
        if topics.names().is_empty() { Err(Self::all().unknown(name)) } else { Ok(topics) }
    }

    /// Each word that [`Topics::named`] takes, with its kind.
    pub fn names(&self) -> Vec<(&str, &'static str)> {
        let mut names: Vec<_> = self.rules.iter().map(|rule| (rule.name, "rule")).collect();
        names.extend(self.frontmatter_keys.iter().map(|key| (key.name, "frontmatter key")));
        names.extend(self.hosts.iter().map(|host| (host.name, "host")));
        let config_keys = self.config_keys.iter().flat_map(|key| [&key.name, without_tables(&key.name)]);
        names.extend(config_keys.map(|name| (name, "config key")));
        names
    }

    fn unknown(&self, typed: &str) -> String {
        let names = self.names();
        let known: Vec<&str> = names.iter().map(|(name, _)| *name).collect();
        let similar = config::similar_rule(typed, &known);
        let typed = words::quote(typed);
        match names.iter().find(|(name, _)| Some(*name) == similar) {
            Some((name, kind)) => format!("unknown {kind} {typed}; did you mean `{name}`?"),
            None => format!("unknown rule, key or host {typed}; `skillcheck explain` lists them"),
        }
    }

    /// A page for each topic. A rule's page is Markdown, and a pipe gets it as it is.
    pub fn pages(&self, width: Width) -> SafeText {
        let others = (self.frontmatter_keys.iter().map(FrontmatterKey::page))
            .chain(self.hosts.iter().map(HostFacts::page))
            .chain(self.config_keys.iter().map(config_page));
        let rules = self.rules.iter().map(|rule| match width {
            Width::UNLIMITED => SafeText::literal(rule.page),
            _ => width.wrap(&SafeText::literal(rule.page).map(unwrapped)),
        });
        SafeText::join(rules.chain(others.map(|page| width.wrap(&page))), "\n")
    }

    /// Each rule with its summary, and the names of the other topics.
    pub fn list(&self) -> SafeText {
        let width = self.rules.iter().map(|rule| rule.name.len()).max().unwrap_or_default();
        let line = |rule: &Rule| {
            let note = if rule.is_default { "" } else { " Off by default." };
            safe!("  {}  {}{}\n", pad(rule.name, width), rule.summary(), note)
        };
        let groups = rules::GROUPS.iter().map(|(title, rules)| (*title, rules.iter().map(line).collect()));
        let names = |names: Vec<&str>| safe!("  {}\n", names.join(", "));
        let others = [
            ("Frontmatter keys", names(self.frontmatter_keys.iter().map(|key| key.name).collect())),
            ("Hosts", names(self.hosts.iter().map(|host| host.name).collect())),
            ("Config keys", names(self.config_keys.iter().map(|key| key.name.as_str()).collect())),
        ];
        let parts = groups.chain(others).map(|(title, lines)| safe!("{}\n", paint(BOLD, title)) + lines);
        SafeText::join(parts.chain([safe!("Run `skillcheck explain NAME` to read about one.\n")]), "\n")
    }

    pub fn json(&self) -> SafeJson {
        let rule = |rule: &&Rule| {
            let Rule { name, page, is_default, .. } = rule;
            json!({ "name": name, "summary": rule.summary(), "default": is_default, "page": page })
        };
        crate::output::json::versioned(&json!({
            "rules": self.rules.iter().map(rule).collect::<Vec<_>>(),
            "frontmatter_keys": self.frontmatter_keys,
            "hosts": self.hosts,
            "config_keys": self.config_keys,
        }))
    }
}

/// `page` with each paragraph on one line, so that it can be wrapped to the terminal.
fn unwrapped(page: &str) -> String {
    let (mut text, mut is_in_fence, mut may_continue) = (String::new(), false, false);
    for line in page.lines() {
        let is_fence = line.starts_with("```");
        is_in_fence ^= is_fence;
        let is_prose = !is_in_fence && !is_fence && !line.is_empty() && !line.starts_with(['#', '|']);
        if is_prose && may_continue && !line.starts_with("- ") {
            text.pop();
            text.extend([" ", line.trim_start(), "\n"]);
        } else {
            text.extend([line, "\n"]);
        }
        may_continue = is_prose;
    }
    text
}

fn without_tables(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

fn config_page(key: &ConfigKey) -> SafeText {
    let facts = [
        ("type", key.r#type.clone()),
        ("values", key.values.join(", ")),
        ("default", key.default.as_ref().map(ToString::to_string).unwrap_or_default()),
        ("keys", key.keys.join(", ")),
    ];
    page(&key.name, "key of skillcheck.toml", &key.summary, facts)
}

/// A fact with no text is left out.
fn page(name: &str, kind: &str, summary: &str, facts: impl IntoIterator<Item = (&'static str, String)>) -> SafeText {
    let facts: Vec<_> = facts.into_iter().filter(|(_, text)| !text.is_empty()).collect();
    let width = facts.iter().map(|(label, _)| label.len()).max().unwrap_or_default();
    let lines: SafeText = facts.iter().map(|(label, text)| safe!("  {}  {}\n", pad(label, width), text)).collect();
    safe!("{} {}\n{}\n\n{}", paint(BOLD, name), paint(DIM, safe!("({})", kind)), summary, lines)
}
