//! A scratch project whose skills have only names and descriptions, so that nothing of the real ones can run.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::commands::triggers::offers::OfferedSkills;
use crate::fs::Scratch;
use crate::hosts::ListingEntry;
use crate::text::words;

pub struct Stubs {
    scratch: Scratch,
    /// The folder of each plugin. Only a real plugin gives its skills the names `PLUGIN:NAME`.
    pub plugins: Vec<PathBuf>,
}

impl Stubs {
    /// The descriptions are whole, because Claude Code applies its own budget.
    pub fn write(listing: &OfferedSkills) -> Result<Self> {
        let scratch = Scratch::new()?;
        // Claude Code also loads the skills of the folders above, up to the top of a repository.
        scratch.write("project/.git/HEAD", "ref: refs/heads/main\n")?;
        let mut plugins: BTreeMap<&str, String> = BTreeMap::new();
        for entry in listing.offered() {
            let (parent, folder) = match entry.id().rsplit_once(':') {
                Some((plugin, folder)) => {
                    let unused = format!("plugins/{}", plugins.len());
                    (plugins.entry(plugin).or_insert(unused).as_str(), folder)
                }
                None => ("project/.claude", entry.id()),
            };
            ensure!(is_folder_name(folder), "the skill name {} cannot be the name of a folder", words::quote(folder));
            scratch.write(&format!("{parent}/skills/{folder}/SKILL.md"), &stub(entry))?;
        }
        for (name, folder) in &plugins {
            scratch.write(&format!("{folder}/.claude-plugin/plugin.json"), &json!({ "name": name }).to_string())?;
        }
        let plugins = plugins.values().map(|folder| scratch.path().join(folder)).collect();
        Ok(Self { scratch, plugins })
    }

    pub fn project(&self) -> PathBuf {
        self.scratch.path().join("project")
    }
}

fn is_folder_name(name: &str) -> bool {
    !name.contains(['/', '\\']) && matches!(Path::new(name).components().next(), Some(Component::Normal(_)))
}

fn stub(entry: &ListingEntry) -> String {
    let name = entry.alias.as_deref().unwrap_or(entry.id());
    let name = name.rsplit_once(':').filter(|_| entry.id().contains(':')).map_or(name, |(_, own)| own);
    format!("---\nname: {}\ndescription: {}\n---\nStop here.\n", quoted(name), quoted(&entry.description))
}

/// A JSON string is also a YAML string. Claude Code ends the frontmatter at any `---`, so that is escaped too.
fn quoted(text: &str) -> String {
    Value::from(text).to_string().replace("---", r"-\u002d\u002d")
}
