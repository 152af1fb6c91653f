//! A bundled file that the text names outside a link, and that is not there.
//!
//! Most such paths in real skills are the user's files, outputs or examples, so a finding needs evidence that the
//! path belongs to the skill.

mod evidence;

use std::ops::Range;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};

use super::path_context::{PathContext, is_placeholder_or_private};
use crate::hosts::claude_code::names::PLUGIN_ROOT;
use crate::package::SKILL_FILE;
use crate::package::left_out::Reason;
use crate::package::skill::markdown::is_shell;
use crate::package::skill::mentions::{self, Mention};
use crate::package::skill::{self, File, Skill};
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::words::quote;
use crate::{limits, paths};
use evidence::{Evidence, Search, Start};

pub const MISSING_FILE: Rule = rule!("missing-file", Check::Skill(missing_file));

fn missing_file(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let search = Search::new(skill);
    let mut seen = HashSet::default();
    let in_skill = skill.body_mentions().filter_map(|mention| {
        let (path, start) = absent_path(skill, &mention).filter(|(path, _)| seen.insert(path.clone()))?;
        let evidence = search.find(&path, start, &mention)?;
        Some(describe(skill, &search, &path, &mention, evidence))
    });
    let findings = in_skill.chain(beside(skill, &search)).chain(bare_names(skill));
    findings.take(limits::FINDINGS_PER_RULE + 1).collect()
}

/// The path inside the skill, if the mention is a whole file name and no such file is there.
fn absent_path(skill: &Skill, mention: &Mention) -> Option<(String, Start)> {
    let after_own_name = || mention.text.strip_prefix(skill.folder_name.as_str())?.strip_prefix('/');
    let (inside, start) = match (mentions::after_skill_variable(mention.text), after_own_name()) {
        (Some(inside), _) => (inside, Start::Variable),
        (None, Some(inside)) if skill.files.under(&skill.folder_name).is_empty() => (inside, Start::OwnName),
        _ if mention.text.starts_with(['/', '~', '@']) => return None,
        _ => (mention.text, Start::Relative),
    };
    if !is_plain_file(inside) || inside.contains("..") {
        return None;
    }
    let path = paths::join("", inside);
    let is_left_out = || skill.files.left_out_entry(&path).is_some_and(|entry| entry.reason != Reason::DanglingLink);
    let is_there = !skill.files.at_or_under(&path).is_empty() || is_left_out() || skill.may_get_shared_file(&path);
    (!is_there).then_some((path, start))
}

fn is_plain_file(path: &str) -> bool {
    let extension = paths::extension(path);
    (1..6).contains(&extension.len())
        && extension.starts_with(char::is_alphabetic)
        && !mentions::has_placeholder(path)
        && !path.contains(['\\', '%'])
}

/// Whether the model may take the path at `span` as a file to open or run. Links have a rule of their own.
fn is_instruction(file: &File, span: &Range<usize>) -> bool {
    let (around, markdown) = (PathContext::new(file, span), file.markdown());
    around.is_whole()
        && !around.is_in_tree_drawing()
        && !around.is_output()
        && !around.is_optional()
        && !markdown.is_in_link(span.start)
        && !markdown.fences.is_in_example(span.start)
        && markdown.fence_at(span.start).is_none_or(|(language, _)| is_shell(language))
}

fn describe(skill: &Skill, search: &Search, path: &str, mention: &Mention, evidence: Evidence) -> Finding {
    let span = mention.span.clone();

    let missing = Finding::warning(format!("{} is not in the skill", quote(path)));
    let finding = match evidence {
        Evidence::OtherCase(actual) => return other_case(skill, path, actual).at(span, ""),
        Evidence::NearName { path: near, is_only_candidate } => {
            let fix = if is_only_candidate { correct_path(skill, mention, path, near) } else { None };
            missing.help(format!("did you mean {}?", quote(near))).fix(fix)
        }
        Evidence::AtPluginRoot => {
            Finding::warning(format!("{} is at the plugin's root, not in the skill", quote(path)))
                .help(format!("write {}, or move the file into the skill", quote(&format!("{PLUGIN_ROOT}/{path}"))))
        }
        Evidence::Above(file) => Finding::warning(format!(
            "{} is not in the skill, but at {}, which is not installed with it",
            quote(path),
            quote(&paths::relative(&file, skill.root.path()))
        ))
        .help("move the file into the skill"),
        Evidence::OwnPath => missing.help(match search.sibling_with(path) {
            Some(sibling) => format!("it is in the skill {}; copy it here, or refer to that skill", quote(&sibling)),
            None => "add the file; if it is in the user's project or another skill, say so".to_owned(),
        }),
    };
    finding.subject([path]).at(span, "")
}

/// Corrects each mention that is written like `first`, as they share one finding.
fn correct_path(skill: &Skill, first: &Mention, path: &str, near: &str) -> Option<Fix> {
    if !first.text.ends_with(path) || near.contains(' ') {
        return None;
    }
    let same = skill.body_mentions().filter(|it| it.text == first.text && is_instruction(skill.main(), &it.span));
    let edits: Vec<Edit> = same.map(|it| Edit::replace(it.span.end - path.len()..it.span.end, near)).collect();
    (!edits.is_empty()).then(|| Fix::unsafe_edits(format!("Write `{near}`"), edits))
}

/// The fix corrects every mention, as they share one finding.
fn other_case(skill: &Skill, written: &str, actual: &str) -> Finding {
    let cause =
        format!("{} differs in letter case from {}, so it is not found on Linux", quote(written), quote(actual));
    let is_same = |mention: &Mention| {
        mentions::after_skill_variable(mention.text).unwrap_or(mention.text).trim_start_matches("./") == written
    };
    let same = mentions::scan(skill.text(), skill.frontmatter.body_start()).filter(is_same);
    let edits: Vec<Edit> = same.map(|it| Edit::replace(it.span.end - written.len()..it.span.end, actual)).collect();
    // With no folder, the name may be that of a file in the user's project.
    let (is_safe, is_in_place) = (written.contains('/'), written.contains('/') == actual.contains('/'));
    let fix = (is_in_place && !edits.is_empty())
        .then(|| Fix { is_safe, ..Fix::safe_edits("Correct the letter case", edits) });
    Finding::warning(cause).subject([written, actual]).help(format!("write {}", quote(actual))).fix(fix)
}

/// The user's project has these, whatever the skill has.
const PROJECT_FILES: [&str; 14] = [
    "skill", "readme", "claude", "agents", "gemini", "design", "security", "changelog", "contributing", "architecture",
    "context", "memory", "plan", "todo",
];

/// A file name with no folder, such as `FORMS.md`, in the wrong letter case.
fn bare_names(skill: &Skill) -> Vec<Finding> {
    let documents =
        skill.own_files().map(|(_, file)| file).filter(|file| file.is_markdown() && !skill::is_sample(&file.path));
    let by_lower_name: HashMap<String, &str> = documents
        .map(|file| (paths::file_name(&file.path).to_ascii_lowercase(), file.path.as_str()))
        .filter(|(name, _)| !PROJECT_FILES.contains(&name.trim_end_matches(".md")))
        .collect();
    if by_lower_name.is_empty() {
        return Vec::new();
    }
    let all = || mentions::scan(skill.text(), skill.frontmatter.body_start());
    let in_other_case = |name: &str| {
        by_lower_name.get(&name.to_ascii_lowercase()).copied().filter(|path| paths::file_name(path) != name)
    };
    let bare = all().filter(|mention| !mention.text.contains('/'));
    let mut suspects: Vec<_> = bare.filter_map(|it| in_other_case(it.text).map(|path| (it, path))).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let written: HashSet<&str> = all().map(|mention| paths::file_name(mention.text)).collect();
    let names: HashSet<&str> = skill.files.kept.iter().map(|file| paths::file_name(&file.path)).collect();
    let mut seen = HashSet::default();
    suspects.retain(|(mention, path)| {
        // `references/spec.md` may well explain how to write the user's `SPEC.md`.
        let is_another_file = path.contains('/') && written.contains(paths::file_name(path));
        !names.contains(mention.text)
            && !is_another_file
            && is_instruction(skill.main(), &mention.span)
            && !PathContext::new(skill.main(), &mention.span).names_another_owner(skill)
            && seen.insert(mention.text)
    });
    let findings =
        suspects.into_iter().map(|(mention, path)| other_case(skill, mention.text, path).at(mention.span, ""));
    findings.collect()
}

/// A build or an install step makes these.
const BUILT_FOLDERS: [&str; 6] = ["dist", "build", "target", "out", "node_modules", "venv"];

/// A path into the skill's plugin, or into a sibling skill, where no such file is.
fn beside(skill: &Skill, search: &Search) -> impl Iterator<Item = Finding> {
    let mut seen = HashSet::default();
    skill.body_mentions().filter_map(move |mention| {
        let (owner, folder, path) = split(skill, mention.text).filter(|_| seen.insert(mention.text))?;
        let is_made_later = path.split('/').any(|part| part.starts_with('.') || BUILT_FOLDERS.contains(&part))
            || paths::has_extension(path, &["json", "jsonl", "log", "db", "yaml", "yml", "toml"]);
        let is_missing = is_plain_file(path)
            && !is_made_later
            && !is_placeholder_or_private(path)
            && !skill.project_has(&folder.join(path))
            && is_instruction(skill.main(), &mention.span)
            && !PathContext::new(skill.main(), &mention.span).is_example()
            && (skill.files.get(path).is_some() || !search.is_guide_to_skills());
        if !is_missing {
            return None;
        }
        let help = match skill.files.get(path) {
            Some(_) => format!("it is in this skill; write {}", quote(&format!("${{CLAUDE_SKILL_DIR}}/{path}"))),
            None => "add the file, or correct the path".to_owned(),
        };
        let finding = Finding::warning(format!("{} is not in {owner}", quote(path)));
        Some(finding.subject([mention.text]).at(mention.span, "").help(help))
    })
}

/// What the written path starts in, as words and as a folder, and the rest of the path.
fn split<'a>(skill: &Skill, written: &'a str) -> Option<(String, PathBuf, &'a str)> {
    if let Some(path) = written.strip_prefix(PLUGIN_ROOT) {
        // The plugin's other files are not known to a bundle.
        skill.project()?;
        return Some(("the plugin".into(), skill.root.location.plugin.clone()?, path.strip_prefix('/')?));
    }
    let (sibling, path) =
        mentions::after_skill_variable(written).unwrap_or(written).strip_prefix("../")?.split_once('/')?;
    let folder = skill.in_sibling(sibling.as_ref(), "");
    let is_skill = sibling != ".." && skill.project_has(&folder.join(SKILL_FILE));
    is_skill.then(|| (format!("the skill {}", quote(sibling)), folder, path))
}
