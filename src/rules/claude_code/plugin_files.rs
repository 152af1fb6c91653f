//! Mistakes in the files of a plugin that are outside its skills.

use std::collections::BTreeSet;

use crate::hosts::claude_code::names::after_plugin_root;
use crate::hosts::condition::Plugin;
use crate::hosts::{Target, loading};
use crate::package::left_out::Reason;
use crate::package::plugin::{Component, PLUGIN_PATH};
use crate::package::skill::mentions;
use crate::paths;
use crate::rules::Context;
use crate::rules::context::PluginContext;
use crate::rules::finding::Finding;
use crate::text::words::quote;

/// The files that a hook or a server names, and that the archive lacks.
pub fn missing_programs(context: &PluginContext) -> Vec<Finding> {
    let PluginContext { archive, plugin, files } = context;
    let components = Component::ALL.into_iter().filter(|component| component.starts_programs());
    let listed = components.clone().flat_map(|it| plugin.definitions.iter().flat_map(move |own| own.paths(it)));
    let configs = listed.chain(components.map(|it| it.default_path())).chain([PLUGIN_PATH]);
    let configs: BTreeSet<String> = configs.map(|path| paths::join("", path)).collect();
    let mut findings = Vec::new();
    for file in configs.iter().filter_map(|path| files.get(path)) {
        let mut seen = BTreeSet::new();
        for mention in mentions::scan(file.text(), 0) {
            let is_bundle = paths::has_extension(mention.text, &["mcpb", "dxt"]) && mention.text.starts_with("./");
            let Some(written) = after_plugin_root(mention.text).or(is_bundle.then_some(mention.text)) else {
                continue;
            };
            let path = paths::join("", written.trim_start_matches(['\\', '"']));
            if mentions::has_placeholder(&path)
                || archive.tree.exists(&archive.folder.join(&path))
                || !seen.insert(path.clone())
            {
                continue;
            }
            let finding = match files.left_out_entry(&path).map(|entry| entry.reason) {
                // The user's own install or setup makes these.
                Some(Reason::Cache | Reason::Environment) => continue,
                Some(reason) => {
                    Finding::warning(format!("{} is not packed ({})", quote(&path), reason.describe())).breaks_bundle()
                }
                None if is_bundle => {
                    Finding::warning(format!("{} is not in the archive", quote(&path))).breaks_bundle()
                }
                None => continue,
            };
            let finding = finding.subject([&path]).in_file(&file.path).at(mention.span, "");
            findings.push(finding.help("build or add the file before you pack, and do not exclude it"));
        }
    }
    findings
}

pub fn invalid_frontmatter(context: &Context, component: Component) -> Vec<Finding> {
    let (skill, frontmatter) = (context.skill, &context.skill.frontmatter);
    let Some(error) = frontmatter.syntax_errors.first().filter(|_| frontmatter.block.is_some()) else {
        return Vec::new();
    };
    if loading::load(Target::ClaudeCode.host(), skill.skill_file()).fields_lost.is_none() {
        return Vec::new();
    }
    let condition = Plugin::FieldsLost { is_agent: component == Component::Agents };
    vec![
        Finding::on_hosts(condition, "the frontmatter is not valid YAML")
            .at(error.span.clone(), "")
            .help("quote each value, or write it as a `|` block"),
    ]
}
