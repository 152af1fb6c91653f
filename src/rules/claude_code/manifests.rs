//! Skill paths in Claude Code's plugin and marketplace manifests.

use std::cell::LazyCell;
use std::ops::Range;
use std::path::Path;

use foldhash::HashMap;

use crate::discover::SKILL_FILE;
use crate::discover::manifest::{self, Manifest, Plugin};
use crate::fs::FileSource;
use crate::hosts::condition;
use crate::paths;
use crate::rules::{Check, Finding, Rule, rule, subject};
use crate::text::lines;
use crate::text::words::quote;

pub const INVALID_MANIFEST: Rule = rule!("invalid-manifest", Check::Manifest(invalid_manifest));

fn invalid_manifest(project: &dyn FileSource, file: &Path, manifest: &Manifest) -> Vec<Finding> {
    let text = &manifest.text;
    let plugins = match &manifest.plugins {
        Ok(plugins) => plugins,
        Err(error) => {
            let line = lines::with_offsets(text)
                .nth(error.line().saturating_sub(1))
                .map_or(0..0, |(start, line)| start..start + line.len());
            let message = error.to_string();
            let message = message.split(" at line ").next().unwrap_or_default();
            return vec![
                Finding::on_hosts(
                    condition::Plugin::InvalidManifest,
                    format!("the manifest is not valid JSON: {message}"),
                )
                .subjects([subject::from_parser_message(message)])
                .at(line, "")
                .help("correct the syntax; JSON allows no comments and no trailing commas"),
            ];
        }
    };
    let quoted = LazyCell::new(|| string_spans(text));
    let span_of = |value: &str| quoted.get(&*value.replace('\\', "\\\\")).cloned().unwrap_or_default();
    let mut findings = Vec::new();
    let mut lists_skills = HashMap::default();
    for plugin in plugins {
        if let Some(source) = &plugin.source
            && !project.is_dir(&plugin.folder)
        {
            let finding = Finding::on_hosts(
                condition::Plugin::InvalidManifest,
                format!("the plugin's source {} does not exist", quote(source)),
            )
            .subject([source]);
            findings.push(
                finding
                    .at(span_of(source), "")
                    .help("write its path relative to the folder that contains `.claude-plugin`"),
            );
            continue;
        }
        findings.extend(
            plugin
                .skills
                .iter()
                .filter_map(|written| Some(check_skills_path(project, plugin, written)?.at(span_of(written), ""))),
        );
        if plugin.has_malformed_skills {
            let finding = Finding::on_hosts(
                condition::Plugin::DoubtfulManifest,
                "`skills` is neither a path nor a list of paths",
            )
            .subject(["skills"]);
            let span = span_of(plugin.source.as_deref().unwrap_or("skills"));
            findings.push(finding.at(span, "").help("write each as a string, such as `\"./skills/report\"`"));
        }
        let own = plugin.folder.join(manifest::FOLDER).join(manifest::PLUGIN);
        let mut declares_skills = || {
            *lists_skills.entry(&plugin.folder).or_insert_with(|| {
                Manifest::read(project, &own)
                    .is_ok_and(|own| own.plugins.is_ok_and(|own| own.iter().any(|own| !own.skills.is_empty())))
            })
        };
        if let Some(source) = &plugin.source
            && plugin.is_complete
            && own != file
            && declares_skills()
        {
            // The documentation calls it a conflict either way, but widely used plugins list skills in plugin.json
            // alone.
            let effects = if plugin.skills.is_empty() {
                condition::Plugin::DoubtfulManifest
            } else {
                condition::Plugin::InvalidManifest
            };
            let finding = Finding::on_hosts(
                effects,
                format!("{} has `strict: false`, but its plugin.json lists skills", quote(source)),
            )
            .subject([source, "strict: false"]);
            findings.push(finding.at(span_of(source), "").help("remove `strict: false`, or the list in plugin.json"));
        }
    }
    findings
}

fn check_skills_path(project: &dyn FileSource, plugin: &Plugin, written: &str) -> Option<Finding> {
    let path = plugin.resolve(written);
    let finding = |effects: condition::Plugin, what: &str, help: &str| {
        Some(
            Finding::on_hosts(effects, format!("the skills path {} {what}", quote(written)))
                .subject([written])
                .help(help),
        )
    };
    let has_skill_file = |folder: &Path| project.exists(&folder.join(SKILL_FILE));
    if !path.starts_with(&plugin.folder) {
        finding(condition::Plugin::InvalidManifest, "is outside the plugin", "move the skills into the plugin")
    } else if !project.exists(&path) && written.contains(char::REPLACEMENT_CHARACTER) {
        finding(condition::Plugin::InvalidManifest, "is not UTF-8", "save the manifest as UTF-8")
    } else if !project.exists(&path) {
        finding(
            condition::Plugin::InvalidManifest,
            "does not exist",
            "write the path of a skill or a folder of skills, relative to the plugin's root",
        )
    } else if !project.is_dir(&path) {
        finding(
            condition::Plugin::DoubtfulManifest,
            "is a file, not a folder",
            &format!("write {}", quote(paths::parent(written))),
        )
    } else if !written.starts_with("./") && written != "." {
        finding(
            condition::Plugin::DoubtfulManifest,
            "does not start with `./`",
            &format!("write {}", quote(&format!("./{}", paths::relative(&path, &plugin.folder)))),
        )
        .map(|finding| finding.subject([written, "./"]))
    } else if !has_skill_file(&path)
        && !project.list(&path, usize::MAX).ok()?.iter().any(|(name, _)| has_skill_file(&path.join(name)))
    {
        finding(
            condition::Plugin::PathWithoutSkills,
            "has no skill in it or one folder below it",
            "list the folders that contain the skills",
        )
    } else {
        None
    }
}

/// The first span of each quoted string, including its quotes.
fn string_spans(text: &str) -> HashMap<&str, Range<usize>> {
    let quotes: Vec<usize> = memchr::memchr_iter(b'"', text.as_bytes()).collect();
    quotes.windows(2).rev().map(|pair| (&text[pair[0] + 1..pair[1]], pair[0]..pair[1] + 1)).collect()
}
