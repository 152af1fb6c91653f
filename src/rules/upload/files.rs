//! What claude.ai and the Skills API refuse in a bundle's files.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::hosts::condition::{Bundle, Layout};
use crate::hosts::{HostKind, Severity, limits};
use crate::package::skill::File;
use crate::package::{SKILL_FILE, plugin};
use crate::paths;
use crate::rules::safety::secrets;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::words::{self, number, quote};

pub const TOO_MANY_FILES: Rule = rule!("too-many-files", Check::Skill(too_many_files)).upload_limit();
pub const BUNDLE_TOO_LARGE: Rule = rule!("bundle-too-large", Check::Skill(bundle_too_large)).upload_limit();
pub const PATH_TOO_DEEP: Rule = rule!("path-too-deep", Check::Skill(path_too_deep)).upload_limit();
pub const INVALID_PATH_CHARACTER: Rule =
    rule!("invalid-path-character", Check::Skill(invalid_path_character)).upload_limit();
pub const SECOND_SKILL_FILE: Rule = rule!("second-skill-file", Check::Skill(second_skill_file)).upload_limit();
pub const NESTED_ARCHIVE: Rule = rule!("nested-archive", Check::Skill(nested_archive))
    .upload_limit()
    .for_plugins(|plugin| plugin.each_file(secrets::unsearched_archive));
pub const SYMLINK_IN_BUNDLE: Rule = rule!("symlink-in-bundle", Check::Skill(symlink_in_bundle)).upload_limit();
pub const PLUGIN_MANIFEST_IN_SKILL: Rule =
    rule!("plugin-manifest-in-skill", Check::Skill(plugin_manifest)).upload_limit();

/// The files that would be uploaded; none if no target takes uploads.
fn bundle<'a>(context: &Context<'a>) -> &'a [File] {
    if context.targets.has_upload() { &context.skill.files.kept } else { &[] }
}

/// Each upload target's limits on the number of files and on their size.
fn upload_limits(context: &Context) -> impl Iterator<Item = (usize, u64)> {
    context.targets.iter().filter_map(|target| match target.host().kind {
        HostKind::Upload { max_files, max_bytes } => Some((max_files, max_bytes)),
        _ => None,
    })
}

fn too_many_files(context: &Context) -> Vec<Finding> {
    let Some(limit) = upload_limits(context).map(|(max_files, _)| max_files).min() else { return Vec::new() };
    let files = bundle(context);
    let folder_entries = context.skill.layout.as_ref().map_or(0, |layout| layout.other_entries.folder_count);
    let finding = if files.len() > limit {
        let mut by_folder: BTreeMap<&str, usize> = BTreeMap::new();
        for file in files {
            let top_folder = file.path.split_once('/').map_or(".", |(top, _)| top);
            *by_folder.entry(top_folder).or_default() += 1;
        }
        let (largest_folder, count) = by_folder.into_iter().max_by_key(|(_, count)| *count).unwrap_or_default();
        Finding::on_hosts(
            Bundle::Files { count: files.len() },
            format!("the skill has {} files, over the limit of {limit}", number(files.len())),
        )
        .help(format!(
            "merge files, or leave some out with .skillignore; {} has {}",
            quote(&format!("{largest_folder}/")),
            number(count)
        ))
    } else if files.len() + folder_entries > limit {
        let cause = format!(
            "the archive has {} entries including folders, over the limit of {limit}",
            number(files.len() + folder_entries)
        );
        Finding::on_hosts(Bundle::TooManyEntries, cause)
            .help("make the archive with `skillcheck pack`, which writes no folder entries")
    } else {
        return Vec::new();
    };
    vec![finding.in_file("")]
}

fn bundle_too_large(context: &Context) -> Vec<Finding> {
    let size = bundle(context).iter().map(File::size).fold(0, u64::saturating_add);
    let passed = upload_limits(context).map(|(_, max_bytes)| max_bytes).filter(|max_bytes| size > *max_bytes);
    // The largest limit is passed for every host that the message names.
    let Some(limit) = passed.max() else { return Vec::new() };
    let Some(largest) = bundle(context).iter().max_by_key(|file| file.size()) else { return Vec::new() };

    let cause = format!(
        "the skill is {} unpacked, {} over the limit of {}",
        words::size(size),
        words::size(size - limit),
        words::size(limit)
    );
    vec![Finding::on_hosts(Bundle::Size { bytes: size }, cause).in_file("").help(format!(
        "leave files out with .skillignore; the largest is {} ({})",
        quote(&largest.path),
        words::size(largest.size())
    ))]
}

fn path_too_deep(context: &Context) -> Vec<Finding> {
    let slashes = |file: &File| file.path.matches('/').count() + 1;
    let deepest = bundle(context)
        .iter()
        .filter(|file| slashes(file) > limits::UPLOAD_SLASHES)
        .min_by_key(|file| std::cmp::Reverse(slashes(file)));
    let Some(file) = deepest else { return Vec::new() };
    let cause = format!(
        "{} is {} folders deep in the archive, over the limit of {}",
        quote(&file.path),
        slashes(file),
        limits::UPLOAD_SLASHES
    );
    vec![
        Finding::on_hosts(Bundle::DeepPath, cause)
            .subject([&file.path])
            .in_file(&file.path)
            .help("move the files to a less deeply nested folder"),
    ]
}

fn invalid_path_character(context: &Context) -> Vec<Finding> {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || limits::UPLOAD_PATH_PUNCTUATION.contains(c);
    // Reports conflict on letters of other scripts, and on the punctuation that plugins may use.
    let is_refused = |c: &char| c.is_ascii() && !is_safe(*c) && !limits::UPLOAD_PATH_PUNCTUATION_AT_RISK.contains(*c);
    let mut seen = HashSet::default();
    let findings = bundle(context).iter().filter_map(|file| {
        let refused = file.path.chars().find(is_refused);
        let character = refused.or_else(|| file.path.chars().find(|c| !is_safe(*c)))?;
        // A folder's name gets one finding, however many files it contains.
        let (above, rest) = file.path.split_at(file.path.find(character)?);
        let path = &file.path[..above.len() + rest.find('/').unwrap_or(rest.len())];
        if !seen.insert(path) {
            return None;
        }
        let effects = if refused.is_some() { Bundle::RefusedCharacter } else { Bundle::DoubtfulCharacter };
        let character = character.to_string();
        let finding = if character == " " {
            Finding::on_hosts(effects, format!("the path {} contains a space", quote(path))).subject([path])
        } else {
            Finding::on_hosts(effects, format!("the path {} contains {}", quote(path), quote(&character)))
                .subject([path, &character])
        };
        Some(finding.in_file(path).help("use only ASCII letters, digits, `.`, `_` and `-` in names"))
    });
    findings.collect()
}

fn second_skill_file(context: &Context) -> Vec<Finding> {
    let others = context
        .skill
        .files
        .kept
        .iter()
        .filter(|file| file.path.contains('/') && paths::file_name(&file.path).eq_ignore_ascii_case(SKILL_FILE));
    let findings = others.map(|file| {
        let cause = format!("{} is a second SKILL.md inside the skill", quote(&file.path));
        // In a folder, the search finds it and checks it as a skill of its own.
        let finding = if paths::file_name(&file.path) != SKILL_FILE {
            Finding::on_hosts(Layout::SecondSkillFileInOtherCase, cause)
        } else if context.skill.layout.is_some() {
            Finding::on_hosts(Layout::SecondSkillFile, cause + ", and was not checked as a skill")
                .at_least(Severity::Warning)
        } else {
            Finding::on_hosts(Layout::SecondSkillFile, cause)
        };
        finding
            .subject([&file.path])
            .in_file(&file.path)
            .help("if it is a skill, move it beside this one; if not, rename it or leave it out with .skillignore")
    });
    findings.collect()
}

fn nested_archive(context: &Context) -> Vec<Finding> {
    let refused = bundle(context).iter().filter_map(|file| {
        let (effects, what) = if paths::has_extension(&file.path, &["zip"]) {
            (Bundle::Zip, "a zip file")
        } else if paths::has_extension(&file.path, &["skill", "jar", "xlsx", "docx", "pptx"]) {
            (Bundle::ZipBasedFile, "a zip-based file")
        } else {
            return None;
        };
        let finding = Finding::on_hosts(effects, format!("{} is {what} inside the skill", quote(&file.path)))
            .subject([&file.path]);
        Some(finding.in_file(&file.path).help("unpack it, or leave it out with .skillignore"))
    });
    let mut findings: Vec<Finding> = refused.collect();
    // Both findings have the same fix, so a file gets only one.
    let reported = findings.iter().filter(|found| found.severity_and_hosts(context.targets).is_some());
    let reported: HashSet<String> = reported.filter_map(|found| found.path.clone()).collect();
    let others = secrets::with_limit(context.skill).filter(|(file, fits)| *fits && !reported.contains(&file.path));
    findings.extend(others.filter_map(|(file, _)| secrets::unsearched_archive(file)));
    findings
}

fn symlink_in_bundle(context: &Context) -> Vec<Finding> {
    let help = "use `skillcheck pack`, which stores a symlink within the skill as a regular file";
    let stored = context.skill.layout.iter().flat_map(|layout| &layout.other_entries.symlinks).map(|path| {
        Finding::on_hosts(Bundle::SymlinkInArchive, format!("the entry {} is a symlink", quote(path)))
            .subject([path])
            .in_file("")
            .help(help)
    });
    let on_disk = bundle(context).iter().filter(|file| file.is_link).map(|file| {
        Finding::on_hosts(
            Bundle::SymlinkInFolder,
            format!("{} is a symlink, or is in a symlinked folder", quote(&file.path)),
        )
        .subject([&file.path])
        .in_file(&file.path)
        .help(help)
    });
    stored.chain(on_disk).collect()
}

fn plugin_manifest(context: &Context) -> Vec<Finding> {
    let is_manifest = |file: &&File| {
        file.path.strip_prefix(plugin::FOLDER).and_then(|rest| rest.strip_prefix('/')) == Some(plugin::PLUGIN)
    };
    let Some(file) = bundle(context).iter().find(is_manifest) else { return Vec::new() };
    vec![
        Finding::on_hosts(Bundle::PluginManifest, "the skill contains a plugin manifest")
            .fixed_by_adapt(true)
            .in_file(&file.path)
            .help("pass `--adapt` to `pack` or `upload`, which leaves it out of the archive"),
    ]
}
