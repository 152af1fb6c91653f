//! Mistakes in the files of a plugin's archive that are outside its skills.

use std::collections::BTreeSet;

use crate::frontmatter::Frontmatter;
use crate::hosts::claude_code::names::PLUGIN_ROOT;
use crate::hosts::{SkillFile, Target, loading};
use crate::package::left_out::Reason;
use crate::package::plugin::{Component, PLUGIN_PATH};
use crate::package::skill::{File, mentions};
use crate::paths;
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
            let Some(written) = mention.text.strip_prefix(PLUGIN_ROOT).or(is_bundle.then_some(mention.text)) else {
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
                None if File::has_script_name(&path) && Reason::by_any_name_in(&path).is_none() => {
                    Finding::warning(format!("{} is not in the archive", quote(&path)))
                }
                None => continue,
            };
            let finding = finding.subject([&path]).in_file(&file.path).at(mention.span, "");
            findings.push(finding.help("build or add the file before you pack, and do not exclude it"));
        }
    }
    findings
}

/// The commands and agents whose frontmatter `claude plugin validate` refuses. Each is a warning, because the loader
/// that decides was recorded for skills only.
pub fn invalid_frontmatter(context: &PluginContext) -> Vec<Finding> {
    let (components, tree) = (&context.plugin.components, &*context.archive.tree);
    let findings =
        components.command_files(tree).into_iter().chain(components.agent_files(tree)).filter_map(|(_, path)| {
            let file = context.files.get(&paths::relative(&path, &context.archive.folder))?;
            let source = file.source().ok()?;
            let frontmatter = Frontmatter::parse(&source.text);
            frontmatter.block.as_ref()?;
            let as_skill = SkillFile { source, frontmatter: &frontmatter, folder: "", plugin: context.plugin.name() };
            loading::load(Target::ClaudeCode.host(), as_skill).fields_lost?;
            let finding = Finding::warning("Claude Code cannot parse this frontmatter, and will drop all its fields");
            Some(finding.in_file(&file.path).at(0..3, "").help("quote each value, or write it as a `|` block"))
        });
    findings.collect()
}
