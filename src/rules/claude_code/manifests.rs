//! Mistakes in plugin and marketplace manifests.

use std::cell::LazyCell;
use std::ops::Range;
use std::path::Path;

use foldhash::HashMap;

use super::manifest_paths::PathFixes;
use super::plugin_files;
use crate::fs::FileSource;
use crate::hosts::{Target, condition};
use crate::package::SKILL_FILE;
use crate::package::discover::NotLoaded;
use crate::package::plugin::{
    Component, Definition, JsonShape, Manifest, Mistake, MistakeKind, PathProblem, SOURCE_TYPES,
};
use crate::package::skill::Skill;
use crate::paths;
use crate::rules::{Check, Finding, Rule, finding, rule};
use crate::text::lines;
use crate::text::words::quote;

pub const INVALID_MANIFEST: Rule =
    rule!("invalid-manifest", Check::Manifest(invalid_manifest)).for_plugins(plugin_files::missing_programs);

fn invalid_manifest(project: &dyn FileSource, file: &Path, manifest: &Manifest) -> Vec<Finding> {
    let text = &manifest.text;
    let quoted = LazyCell::new(|| string_spans(text));
    let span_of = |value: &str| {
        let escaped = value.replace('\\', "\\\\");
        let span = quoted.get(&*escaped).cloned();
        // `quoted` splits a string at each quote in it.
        let with_quotes = || {
            let escaped = escaped.replace('"', "\\\"");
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
                | MistakeKind::RelativeHook { command: value, .. },
                _,
            )
            | (_, Some(value)) => span_of(value),
            (MistakeKind::WrongType { key, .. }, None) => span_of(key),
            (_, None) => 0..0,
        };
        describe(mistake).at(span, "")
    };
    let mut findings: Vec<Finding> = manifest.mistakes.iter().map(located).collect();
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
        MistakeKind::MissingField { key, shape } => {
            about_field(key, "is missing", format!("add `\"{key}\": {}`", noun_and_example(*shape).1))
        }
        MistakeKind::WrongType { key, shape } => {
            let (noun, example) = noun_and_example(*shape);
            about_field(key, &format!("is not {noun}"), format!("write `\"{key}\": {example}`"))
        }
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
        MistakeKind::RelativeHook { path, .. } => relative_hook(path, path),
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

/// A hook names the file at `written`, whose path from `${CLAUDE_PLUGIN_ROOT}` is `from_root`.
pub(super) fn relative_hook(written: &str, from_root: &str) -> Finding {
    let cause = format!("a hook runs {} by a relative path", quote(written));
    Finding::on_hosts(condition::Plugin::RelativePathInHook, cause)
        .subject([written])
        .help(format!("write {}", quote(&format!("\"${{CLAUDE_PLUGIN_ROOT}}/{from_root}\""))))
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

fn noun_and_example(shape: JsonShape) -> (&'static str, &'static str) {
    match shape {
        JsonShape::Text => ("a string", r#""...""#),
        JsonShape::Boolean => ("`true` or `false`", "true"),
        JsonShape::Person => ("an object with a `name`", r#"{"name": "..."}"#),
        JsonShape::Words => ("a list of strings", r#"["..."]"#),
        JsonShape::Paths => ("a path or a list of paths", r#"["./skills/report"]"#),
        JsonShape::Entries => ("a list", r#"[{"name": "...", "source": "./"}]"#),
        JsonShape::Source => ("a path or an object", r#""./plugins/office""#),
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
