//! Mistakes in plugin and marketplace manifests.

use std::cell::LazyCell;
use std::ops::Range;
use std::path::Path;

use foldhash::HashMap;

use super::manifest_paths::PathFixes;
use super::plugin_files;
use super::shapes;
use super::variables;
use crate::frontmatter::yaml;
use crate::frontmatter::yaml::Node;
use crate::fs::FileSource;
use crate::hosts::claude_code::names::PLUGIN_ROOT;
use crate::hosts::{Target, condition};
use crate::package::SKILL_FILE;
use crate::package::discover::NotLoaded;
use crate::package::plugin::ClaudePlugin;
use crate::package::plugin::ManifestFile;
use crate::package::plugin::ManifestKind;
use crate::package::plugin::PLUGIN_PATH;
use crate::package::plugin::ProgramProblem;
use crate::package::plugin::{Component, Definition, Manifest, Mistake, MistakeKind, PathProblem, SOURCE_TYPES};
use crate::package::skill::Skill;
use crate::paths;
use crate::rules::Fix;
use crate::rules::{Check, Finding, Rule, finding, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::quote;

pub const INVALID_MANIFEST: Rule =
    rule!("invalid-manifest", Check::Manifest(invalid_manifest)).for_plugins(plugin_files::missing_programs);

fn invalid_manifest(project: &dyn FileSource, place: &ManifestFile, manifest: &Manifest) -> Vec<Finding> {
    let (file, text) = (&place.file, &manifest.text);
    // JSON is YAML, and that parser gives positions.
    let tree = LazyCell::new(|| yaml::parse(text, 0..text.len()).ok().flatten());
    let quoted = LazyCell::new(|| string_spans(text));
    let span_of = |value: &str| {
        let escaped = value.replace('\\', "\\\\");
        let span = quoted.get(&*escaped).cloned();
        // `quoted` splits a string at each quote in it.
        let with_quotes = || {
            let escaped = format!("\"{}\"", escaped.replace('"', "\\\""));
            text.find(&escaped).map(|start| start..start + escaped.len())
        };
        if value.contains('"') { with_quotes() } else { span }.unwrap_or_default()
    };
    let located = |mistake: &Mistake| {
        let span = match (&mistake.kind, &mistake.entry) {
            (MistakeKind::InvalidJson { line, .. }, _) => lines::with_offsets(text)
                .nth(line.saturating_sub(1))
                .map_or(0..0, |(start, line)| start..start + line.len()),
            (
                MistakeKind::Path { written: value, .. }
                | MistakeKind::InvalidName { name: value }
                | MistakeKind::HooksPathInEntry { written: value }
                | MistakeKind::Program { text: value, .. }
                | MistakeKind::ReservedName { name: value }
                | MistakeKind::MissingDependency { name: value }
                | MistakeKind::EventOutsideHooks { event: value }
                | MistakeKind::NoPluginAtSource { written: value, .. }
                | MistakeKind::OtherVersion { own: value, .. },
                _,
            ) => span_of(value),
            (MistakeKind::Shape(mismatch), entry) if let Some(root) = &*tree => {
                let is_it = |it: &&Node| it.get("name").or(it.get("source")).and_then(Node::text) == entry.as_deref();
                let holder = entry.as_ref().and_then(|_| root.get("plugins")?.items().iter().find(is_it));
                lines::first_line_of(text, &shapes::locate(holder.unwrap_or(root), mismatch))
            }
            (_, Some(value)) => span_of(value),
            (MistakeKind::ServersKey, None) => span_of("servers"),
            (MistakeKind::Unlisted { .. }, None) => span_of("plugins"),
            (_, None) => 0..0,
        };
        let fix = corrected(mistake)
            .filter(|_| !span.is_empty() && text.matches(text[span.clone()].trim_matches('"')).count() == 1)
            .map(|new| {
                let edit = Edit::replace(span.clone(), serde_json::Value::from(new).to_string());
                Fix::unsafe_edits("Correct the path", [edit])
            });
        let is_whole = text[span.clone()].starts_with('"') && text[span.clone()].ends_with('"');
        describe(mistake).at(span, "").fix(fix.filter(|_| is_whole))
    };
    let mut findings: Vec<Finding> = manifest.mistakes.iter().map(located).collect();
    if manifest.kind.host() == Target::ClaudeCode
        && manifest.kind != ManifestKind::Marketplace
        && text.contains(variables::OPTION)
    {
        let plugin = ClaudePlugin::installed(project, &place.folder, None);
        findings
            .extend(variables::undeclared_options(text, &plugin.components).filter(|_| !plugin.definitions.is_empty()));
    }
    let is_claude = manifest.kind.host() == Target::ClaudeCode;
    let mut fixes = PathFixes::new(project, file, manifest);
    for plugin in &manifest.plugins {
        findings.extend(plugin.mistakes.iter().map(|mistake| match fixes.next(plugin, mistake) {
            Some((span, fix)) => describe(mistake).at(span, "").fix(fix),
            None => located(mistake),
        }));
        for written in plugin
            .paths(Component::Skills)
            .filter(|written| is_claude && is_folder_without_skills(project, plugin, written))
        {
            let cause = format!("the skills path {} has no skill in it or one folder below it", quote(written));
            let finding = Finding::on_hosts(condition::Plugin::PathWithoutSkills, cause).subject([written]);
            findings.push(finding.at(span_of(written), "").help("list the folders that contain the skills"));
        }
    }
    findings
}

/// The mistake in a manifest that keeps `skill` from loading. `lint` reports it once, at the manifest.
pub fn manifest_failure(skill: &Skill) -> Option<(&'static Rule, Finding)> {
    let Some(NotLoaded::Manifest(failure)) = &skill.root.location.not_loaded else { return None };
    let mut finding = describe(&failure.mistake);
    finding.cause = format!("in {}, {}", paths::display(&failure.file), finding.cause);
    Some((&INVALID_MANIFEST, finding))
}

pub fn describe(mistake: &Mistake) -> Finding {
    let finding = |cause: String| {
        let finding = Finding::on_hosts(mistake.condition, cause);
        if matches!(mistake.condition, condition::Plugin::BadComponentPath) { finding.breaks_bundle() } else { finding }
    };
    let about_field = |key: &str, problem: &str, help: String| {
        let owner = mistake.entry.as_ref().map(|entry| format!(" of the plugin {}", quote(entry))).unwrap_or_default();
        finding(format!("`{key}`{owner} {problem}"))
            .subject(mistake.entry.as_deref().into_iter().chain([key]))
            .help(help)
    };
    match &mistake.kind {
        MistakeKind::ByteOrderMark => {
            finding("the manifest starts with a byte-order mark".to_owned()).help("save it as UTF-8 without one")
        }
        MistakeKind::NotUtf8 => finding("the manifest is not UTF-8".to_owned()).help("save it as UTF-8"),
        MistakeKind::InvalidJson { message, .. } => finding(format!("the manifest is not valid JSON: {message}"))
            .subjects([finding::from_parser_message(message)])
            .help("correct the syntax; JSON allows no comments and no trailing commas"),
        MistakeKind::Shape(mismatch) => {
            let (problem, help) = shapes::describe(mismatch);
            // Baselines know a field by its key at the top.
            let has_names = |key: &String| ["hooks", "mcpServers", "lspServers", "userConfig"].contains(&key.as_str());
            let depth = if mismatch.path.first().is_some_and(has_names) { 2 } else { 1 };
            let subject = mistake.entry.iter().chain(mismatch.path.iter().take(depth));
            let place = if mismatch.path.is_empty() { "the file".to_owned() } else { quote(&mismatch.place()) };
            let owner =
                mistake.entry.as_ref().map(|entry| format!(" of the plugin {}", quote(entry))).unwrap_or_default();
            finding(format!("{place}{owner} {problem}")).subject(subject).help(help)
        }
        MistakeKind::EventOutsideHooks { event } => finding(format!("{} is outside the `hooks` object", quote(event)))
            .subject([event])
            .help(format!("write `{{\"hooks\": {{\"{event}\": [...]}}}}`")),
        MistakeKind::ServersKey => {
            finding("the servers are under `servers`".to_owned()).subject(["servers"]).help("write `mcpServers`")
        }
        MistakeKind::ReservedName { name } => finding(format!("the name {} is reserved for Anthropic", quote(name)))
            .subject(["name", name])
            .help("choose another name, such as one with your team's name in it"),
        MistakeKind::MissingDependency { name } => {
            finding(format!("the marketplace does not list the dependency {}", quote(name)))
                .subject(["dependencies", name])
                .help("add it to the marketplace, or write `NAME@MARKETPLACE` for one from elsewhere")
        }
        MistakeKind::Unlisted { folder } => {
            finding(format!("the marketplace lists the plugins beside {}, but not that one", quote(folder)))
                .subject([folder])
                .help(format!("add an entry with `\"source\": \"./{folder}\"`"))
        }
        MistakeKind::NoPluginAtSource { written, right } => {
            finding(format!("the source {} holds no plugin", quote(written))).subject([written]).help(
                right.as_ref().map_or("write the path of the folder that has `.codex-plugin`".to_owned(), |right| {
                    format!("write {}", quote(right))
                }),
            )
        }
        MistakeKind::OtherVersion { own, for_claude } => {
            finding(format!("the version is {} here, but {} in `{PLUGIN_PATH}`", quote(own), quote(for_claude)))
                .subject(["version"])
                .help("give both manifests the same version")
        }
        MistakeKind::BinFolder => finding("the plugin has a `bin` folder at its top".to_owned())
            .subject(["bin"])
            .help("rename `bin` to `scripts`, and call its programs by their paths"),
        MistakeKind::InvalidName { name } => finding(format!("{} is not a valid name", quote(name)))
            .subject(["name", name])
            .help("use letters, digits and hyphens"),
        MistakeKind::StrictConflict { source, key } => finding(format!(
            "the plugin {} has `strict: false` and `{key}`, but it also has a plugin.json",
            quote(mistake.entry.as_ref().unwrap_or(source))
        ))
        .subject([source, "strict: false"])
        .help("write `\"strict\": true`, or delete the plugin's plugin.json"),
        MistakeKind::NoSourceType => about_field("source", "is an object with no `source` key", source_help()),
        MistakeKind::UnknownSourceType { written } => {
            about_field("source", &format!("has the unknown type {}", quote(written)), source_help())
        }
        MistakeKind::IncompleteSource { source_type, key } => about_field(
            "source",
            &format!("has the type `{source_type}`, but no `{key}`"),
            format!("add `\"{key}\": \"...\"` to the source"),
        ),
        MistakeKind::IgnoredVersion { in_entry, in_plugin } => about_field(
            "version",
            &format!("is {}, but its plugin.json has {}", quote(in_entry), quote(in_plugin)),
            "raise the version in plugin.json, or remove it from the entry".to_owned(),
        ),
        MistakeKind::HooksPathInEntry { .. } => about_field(
            "hooks",
            "is a path, which a marketplace entry does not support",
            "remove it, and keep the hooks in the plugin's `hooks/hooks.json`".to_owned(),
        ),
        MistakeKind::Program { path, problem, is_hook, has_shell, .. } => {
            let (starter, shown) = (if *is_hook { "a hook" } else { "a server" }, quote(path));
            let quotes = if *has_shell { "\"" } else { "" };
            let (cause, help) = match problem {
                ProgramProblem::Relative => (
                    format!("{starter} runs {shown} by a relative path"),
                    format!("write {}", quote(&format!("{quotes}{PLUGIN_ROOT}/{path}{quotes}"))),
                ),
                ProgramProblem::Missing => (
                    format!("{starter} runs {shown}, which does not exist"),
                    "add the file, or correct the path".to_owned(),
                ),
                ProgramProblem::NotExecutable => (
                    format!("{starter} runs {shown} directly, but it is not executable"),
                    format!("run `git add --chmod=+x {path}` and `chmod +x` on it, or run it with its interpreter"),
                ),
                ProgramProblem::Unquoted => (
                    format!("{shown} is not in quotes"),
                    format!("write {}", quote(&format!("\"{}\"", path.replace('"', "")))),
                ),
            };
            finding(cause).subject([path]).help(help)
        }
        MistakeKind::MisplacedMarketplace => finding("marketplace.json is not in `.claude-plugin`".to_owned())
            .help("move it to `.claude-plugin/marketplace.json`"),
        MistakeKind::Path { key, written, problem, right } => {
            let what = if *key == "source" { "the plugin's source".to_owned() } else { format!("the {key} path") };
            let (verb, help) = describe_path(key, written, *problem);
            let help = right.as_ref().map_or(help.to_owned(), |right| format!("write {}", quote(right)));
            let lacks_only_dot = *problem == PathProblem::NoDot && right.is_some();
            finding(format!("{what} {} {verb}", quote(written)))
                .subject([written.as_str()].into_iter().chain(lacks_only_dot.then_some("./")))
                .help(help)
        }
    }
}

/// The string that the mistake is in, as it should be.
fn corrected(mistake: &Mistake) -> Option<String> {
    match &mistake.kind {
        MistakeKind::NoPluginAtSource { right, .. } => right.clone(),
        MistakeKind::Program { text, path, problem, has_shell, .. } if !text.contains(['"', '\'', '\\']) => {
            let right = match problem {
                ProgramProblem::Relative if *has_shell => format!("\"{PLUGIN_ROOT}/{path}\""),
                ProgramProblem::Relative => format!("{PLUGIN_ROOT}/{path}"),
                ProgramProblem::Unquoted if !path.contains('*') => format!("\"{path}\""),
                _ => return None,
            };
            let words =
                text.split(' ').map(|word| if word.strip_prefix("./").unwrap_or(word) == path { &right } else { word });
            Some(words.collect::<Vec<_>>().join(" ")).filter(|new| new != text)
        }
        _ => None,
    }
}

fn source_help() -> String {
    let types = SOURCE_TYPES.map(|(name, _)| format!("`{name}`")).join(", ");
    format!("write a path such as `\"./plugins/office\"`, or set the object's `source` to one of {types}")
}

/// What is wrong with a path, and what to do if the right path is not known.
fn describe_path(key: &str, written: &str, problem: PathProblem) -> (&'static str, &'static str) {
    let relative = match key {
        "source" if written.contains(':') => "write a remote source as `{\"source\": \"url\", \"url\": \"...\"}`",
        "source" => "write `./` and its path from the folder that contains `.claude-plugin`",
        "skills" => "write the path of a skill or a folder of skills, relative to the plugin's root",
        _ if problem == PathProblem::Missing => "correct the path, which starts at the plugin's root, or remove it",
        _ => "write `./` and its path from the plugin's root",
    };
    match problem {
        PathProblem::NoDot => ("does not start with `./`", relative),
        PathProblem::HasParentPart => {
            ("contains `..`", "move the plugin below the folder that contains `.claude-plugin`")
        }
        PathProblem::Outside if key == "skills" => ("is outside the plugin", "move the skills into the plugin"),
        PathProblem::Outside => ("is outside the plugin", "move it into the plugin"),
        PathProblem::Backslash => ("contains a backslash", "write `/` between the folders"),
        PathProblem::Missing if written.contains(char::REPLACEMENT_CHARACTER) => {
            ("is not UTF-8", "save the manifest as UTF-8")
        }
        PathProblem::Missing => ("does not exist", relative),
        PathProblem::IsFile => ("is a file, not a folder", relative),
        PathProblem::NotMarkdown => {
            ("is not a `.md` file", "list each agent's file, or remove `agents` to load the `agents` folder")
        }
    }
}

fn is_folder_without_skills(project: &dyn FileSource, plugin: &Definition, written: &str) -> bool {
    let path = plugin.resolve(written);
    let has_skill_file = |folder: &Path| project.exists(&folder.join(SKILL_FILE));
    (written.starts_with("./") || written == ".")
        && path.starts_with(&plugin.folder)
        && project.is_dir(&path)
        && !has_skill_file(&path)
        && project
            .list(&path, usize::MAX)
            .is_ok_and(|entries| !entries.iter().any(|(name, _)| has_skill_file(&path.join(name))))
}

/// The first span of each quoted string, including its quotes.
fn string_spans(text: &str) -> HashMap<&str, Range<usize>> {
    let quotes: Vec<usize> = memchr::memchr_iter(b'"', text.as_bytes()).collect();
    quotes.windows(2).rev().map(|pair| (&text[pair[0] + 1..pair[1]], pair[0]..pair[1] + 1)).collect()
}
