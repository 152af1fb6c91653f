//! A bundled file that the text names outside a link, and that is not there.
//!
//! Most such paths in real skills are the user's files, outputs or examples, so a finding needs evidence that the
//! path belongs to the skill.

mod bare_names;
mod beside;
mod evidence;

use std::ops::Range;

use foldhash::HashSet;

use super::path_context::PathContext;
use crate::hosts::claude_code::names::PLUGIN_ROOT;
use crate::package::left_out::Reason;
use crate::package::skill::markdown::is_shell;
use crate::package::skill::mentions::{self, Mention};
use crate::package::skill::{File, Skill};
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
    let findings = in_skill.chain(beside::findings(skill)).chain(bare_names::findings(skill));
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
    let replace =
        |with: &str| mention.text.ends_with(path).then(|| Edit::replace(span.end - path.len()..span.end, with));
    let missing = Finding::warning(format!("{} is not in the skill", quote(path)));
    let finding = match evidence {
        Evidence::OtherCase(actual) => return other_case(path, actual, replace(actual)).at(span, ""),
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

fn other_case(written: &str, actual: &str, edit: Option<Edit>) -> Finding {
    let cause =
        format!("{} differs in letter case from {}, so it is not found on Linux", quote(written), quote(actual));
    Finding::warning(cause)
        .subject([written, actual])
        .help(format!("write {}", quote(actual)))
        .fix(edit.map(|edit| Fix::safe_edits("Correct the letter case", [edit])))
}
