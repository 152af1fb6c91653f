//! Finds the commands and agents whose frontmatter `claude plugin validate` refuses.

use super::Plugin;
use crate::engine::diagnostic::{self, Diagnostic, ReportedFinding};
use crate::frontmatter::Frontmatter;
use crate::fs::FileTree;
use crate::hosts::{Severity, SkillFile, Target, Targets, loading};
use crate::paths;
use crate::rules::{self, Finding};
use crate::skill::files::Files;

/// Each is a warning, because the loader that decides was recorded for skills only.
pub(super) fn check(plugin: &Plugin, tree: &FileTree, shipped: &Files) -> Vec<Diagnostic> {
    let Some(components) = &plugin.first.location.components else { return Vec::new() };
    let files = components.command_files(&**tree).into_iter().chain(components.agent_files(&**tree));
    let rule = &rules::INVALID_YAML;
    let diagnostics = files.filter_map(|(_, path)| {
        let source = shipped.get(&paths::relative(&path, &plugin.folder))?.source().ok()?;
        let frontmatter = Frontmatter::parse(&source.text);
        let file = SkillFile { source, frontmatter: &frontmatter, folder: "", plugin: Some(&plugin.name) };
        let is_checked = frontmatter.block.is_some() && !plugin.first.config.settings(&path).ignores(rule.name);
        if !is_checked || loading::load(Target::ClaudeCode.host(), file).fields_lost.is_none() {
            return None;
        }
        let finding = Finding::warning("Claude Code cannot parse this frontmatter, and will drop all its fields")
            .at(0..3, "")
            .help("quote each value, or write it as a `|` block");
        let reported = ReportedFinding { rule, finding, severity: Severity::Warning, hosts: Targets::default() };
        Some(diagnostic::locate(vec![reported], None, &path, &source.text))
    });
    diagnostics.flatten().collect()
}
