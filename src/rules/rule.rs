//! A rule: its name, its page and its check.

use super::context::{Context, PluginContext};
use super::finding::Finding;
use super::sets::member::Member;
use crate::fs::FileSource;
use crate::package::plugin::Component;
use crate::package::plugin::Manifest;
use crate::package::plugin::ManifestFile;

pub struct Rule {
    pub name: &'static str,
    /// The text of `rules/NAME.md`.
    pub page: &'static str,
    pub is_default: bool,
    /// Whether it checks an upload's limits on files, most of which are known only from users' reports.
    pub is_upload_limit: bool,
    /// Whether its findings can explain why a loader fails. It then runs even if it is off, so that no other rule
    /// reports the failure.
    pub is_about_loading: bool,
    /// Whether it enforces the config's `[policy]`. A skill's own comment cannot silence it.
    pub is_house_rule: bool,
    pub check: Check,
    /// The same check, for the files in a plugin's archive that are outside its skills.
    pub check_plugin: Option<fn(&PluginContext) -> Vec<Finding>>,
    /// The same check, for a command or an agent.
    pub check_prompt: Option<PromptCheck>,
}

type PromptCheck = fn(&Context, Component) -> Vec<Finding>;

#[derive(Clone, Copy)]
pub enum Check {
    Skill(fn(&Context) -> Vec<Finding>),
    /// Checks the skills that are installed together. Each finding comes with the index of its skill.
    Set(fn(&[&Member]) -> Vec<(usize, Finding)>),
    /// Checks a plugin manifest, given its path and the project around it.
    Manifest(fn(&dyn FileSource, &ManifestFile, &Manifest) -> Vec<Finding>),
    /// Reported by the linter itself, once the other rules have run.
    Suppressions,
}

/// A rule that is on by default, with its page.
macro_rules! rule {
    ($name:literal, $check:expr) => {
        $crate::rules::Rule {
            name: $name,
            page: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/", $name, ".md")),
            is_default: true,
            is_upload_limit: false,
            is_about_loading: false,
            is_house_rule: false,
            check: $check,
            check_plugin: None,
            check_prompt: None,
        }
    };
}
pub(super) use rule;

impl Rule {
    pub const fn opt_in(self) -> Self {
        Self { is_default: false, ..self }
    }

    pub const fn house_rule(self) -> Self {
        Self { is_house_rule: true, ..self }
    }

    pub const fn upload_limit(self) -> Self {
        Self { is_upload_limit: true, ..self }
    }

    pub const fn about_loading(self) -> Self {
        Self { is_about_loading: true, ..self }
    }

    pub const fn for_prompts(self, check: PromptCheck) -> Self {
        Self { check_prompt: Some(check), ..self }
    }

    pub const fn for_plugins(self, check: fn(&PluginContext) -> Vec<Finding>) -> Self {
        Self { check_plugin: Some(check), ..self }
    }

    /// The first paragraph of its page, on one line.
    pub fn summary(&self) -> String {
        let paragraph = self.page.lines().skip(2).take_while(|line| !line.is_empty());
        paragraph.collect::<Vec<_>>().join(" ")
    }
}
