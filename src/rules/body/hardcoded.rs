//! Paths that work in only one install location, or on one person's machine.

use foldhash::{HashMap, HashSet};

use super::path_context::PathContext;
use crate::hosts::Severity;
use crate::hosts::condition::Bundle;
use crate::package::skill::markdown::is_shell;
use crate::package::skill::mentions::{self, Mention};
use crate::package::skill::{File, Skill};
use crate::rules::cues::Cue;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, quote};
use crate::{limits, paths};

pub const HARDCODED_PATH: Rule = rule!("hardcoded-path", Check::Skill(hardcoded_path));

/// A mention of one of the skill's files, and that file's path in the skill.
type OwnFile<'a> = (Mention<'a>, &'a str);

fn hardcoded_path(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let (mut installed, mut in_checkout, mut at_home) = (Vec::new(), Vec::new(), Vec::new());
    for mention in skill.body_mentions() {
        if let Some(inside) = below_install_folder(skill, mention.text) {
            if !is_deliberate(skill, &mention) {
                installed.push((mention, inside));
            }
        } else if enters_install_folder(skill, &mention) {
            installed.push((mention, "."));
        } else if is_in_someones_home(skill.main(), &mention) {
            at_home.push(mention);
        } else if let Some(inside) = below_checkout(skill, &mention) {
            in_checkout.push((mention, inside));
        }
    }
    remove_suite_paths(skill, &mut installed);
    remove_alternatives(skill, &mut installed);
    remove_alternatives(skill, &mut in_checkout);
    let installed = own_paths_finding(skill, &installed, "assumes where the skill is installed");
    let in_checkout =
        own_paths_finding(skill, &in_checkout, "names the skill's own file through a folder that is not installed");
    let other_files = skill.own_files().filter(|(index, _)| *index != skill.main_index);
    let in_other_files = other_files.filter_map(|(_, file)| home_folder_finding(file, &own_files_at_home(skill, file)));
    [installed, in_checkout, home_folder_finding(skill.main(), &at_home)]
        .into_iter()
        .flatten()
        .chain(in_other_files)
        .collect()
}

fn more(count: usize) -> String {
    if count > 1 { format!("and {} below", words::counted(count - 1, "more path")) } else { String::new() }
}

fn own_paths_finding(skill: &Skill, found: &[OwnFile], problem: &str) -> Option<Finding> {
    // In a project's own skill, such a path works until the skill is uploaded.
    let exists_in_project = |written: &str| {
        let location = &skill.root.location;
        let is_own_skill = location.plugin.is_none() && !written.starts_with('/');
        is_own_skill && location.installed_root.as_ref().is_some_and(|top| skill.project_has(&top.join(written)))
    };
    let (first, inside) = found.iter().find(|(mention, _)| !exists_in_project(mention.text)).or(found.first())?;
    let finding = Finding::on_hosts(Bundle::InstallPath, format!("{} {problem}", quote(first.text)))
        .subjects(found.iter().map(|(mention, _)| mention.text))
        .at(first.span.clone(), more(found.len()))
        .help(format!(
            "write {}, relative to the skill; in Claude Code, you can start it with `${{CLAUDE_SKILL_DIR}}/`",
            quote(inside)
        ))
        .fix(relative_paths(found));
    Some(if exists_in_project(first.text) { finding } else { finding.at_least(Severity::Warning) })
}

/// Corrects every path, or none. The model runs a relative path from the skill's folder, which a command may not expect.
fn relative_paths(found: &[OwnFile]) -> Option<Fix> {
    let edit = |(mention, inside): &OwnFile| (*inside != ".").then(|| Edit::replace(mention.span.clone(), *inside));
    let edits: Option<Vec<Edit>> = found.iter().map(edit).collect();
    Some(Fix::unsafe_edits("Write the path relative to the skill", edits?))
}

fn home_folder_finding(file: &File, found: &[Mention]) -> Option<Finding> {
    let first = found.first()?;
    let finding = Finding::warning(format!("{} is in a specific user's home folder", quote(first.text)))
        .subjects(found.iter().map(|mention| mention.text))
        .in_file(&file.path)
        .at(first.span.clone(), more(found.len()));
    Some(finding.help("use a path relative to the skill or the project, or start it with `~/`"))
}

/// Other files have sample output and test data, so only a path to one of the skill's own files counts there.
fn own_files_at_home<'a>(skill: &Skill, file: &'a File) -> Vec<Mention<'a>> {
    let text = file.text();
    let starts = ["/Users/", "/home/"].into_iter().flat_map(|home| memchr::memmem::find_iter(text.as_bytes(), home));
    let found = starts.take(limits::FINDINGS_PER_RULE_AND_FILE).filter_map(|start| {
        let end = text.floor_char_boundary(start + 300);
        mentions::scan(&text[..end], start).next()
    });
    found
        .filter(|mention| after_own_folder(skill, mention.text).is_some() && is_in_someones_home(file, mention))
        .collect()
}

/// The path before the skill's folder, and the skill's own file after it.
fn after_own_folder<'a>(skill: &Skill, written: &'a str) -> Option<(&'a str, &'a str)> {
    let name = Some(skill.folder_name.as_str()).filter(|name| written.contains(name))?;
    written.match_indices(name).find_map(|(at, name)| {
        let (above, inside) = (written[..at].strip_suffix('/')?, written[at + name.len()..].strip_prefix('/')?);
        // A wildcard ends the mention at its folder.
        let is_folder = inside.strip_suffix('/').is_some_and(|it| !it.is_empty() && !skill.files.under(it).is_empty());
        (is_folder || skill.files.get(inside).is_some_and(|file| file.path != skill.main().path))
            .then_some((above, inside))
    })
}

/// The skill's own file that a path such as `skills/NAME/file` or `~/code/tools/NAME/file` names.
fn below_checkout<'a>(skill: &Skill, mention: &Mention<'a>) -> Option<&'a str> {
    let (above, inside) = after_own_folder(skill, mention.text)?;
    let above = ["~/", "$HOME/", "${HOME}/", "./"].iter().find_map(|start| above.strip_prefix(start)).unwrap_or(above);
    let is_website = above.split('/').next().is_some_and(|first| first.contains('.') && !first.starts_with('.'));
    let is_fixed = !mentions::has_placeholder(above) && !above.split('/').any(|part| matches!(part, ".." | "path"));
    let resolves = || skill.files.get(&paths::join("", mention.text)).is_some();
    if !is_fixed || is_website || resolves() || matches!(above, "" | "." | "~") {
        return None;
    }
    let (around, markdown) = (PathContext::new(skill.main(), &mention.span), skill.main().markdown());
    let is_whole =
        if inside.ends_with('/') { skill.text()[mention.span.end..].starts_with("*.") } else { around.is_whole() };
    let is_instruction = is_whole && !around.is_in_tree_drawing() && !markdown.is_in_link(mention.span.start);
    (is_instruction && !is_deliberate(skill, mention)).then_some(inside)
}

/// Removes the paths such as `~/.claude/skills/SUITE/NAME/file`, if the body needs other files of that suite too. Such
/// a suite brings its own installer, and so knows where it is.
fn remove_suite_paths(skill: &Skill, found: &mut Vec<OwnFile>) {
    let suite_of =
        |written| after_own_folder(skill, written).map(|(above, _)| above).filter(|it| !it.ends_with("skills"));
    let Some(suite) = found.iter().find_map(|(mention, _)| suite_of(mention.text)) else { return };
    let is_other_file = |mention: Mention| {
        let inside = mention.text.strip_prefix(suite).and_then(|rest| rest.strip_prefix('/'));
        inside.is_some_and(|inside| !paths::is_under(inside, &skill.folder_name))
    };
    if skill.body_mentions().any(is_other_file) {
        found.retain(|(mention, _)| suite_of(mention.text) != Some(suite));
    }
}

/// Removes the paths that are offered beside another way to reach the same file.
fn remove_alternatives(skill: &Skill, found: &mut Vec<OwnFile>) {
    if found.is_empty() {
        return;
    }
    let block_of = |mention: &Mention| Some(skill.main().markdown().fence_at(mention.span.start)?.1.start);
    let mut forms: HashMap<(usize, &str), HashSet<&str>> = HashMap::default();
    for mention in skill.body_mentions() {
        if let Some(block) = block_of(&mention) {
            forms.entry((block, paths::file_name(mention.text))).or_default().insert(mention.text);
        }
    }
    found.retain(|(mention, inside)| {
        let others = block_of(mention).and_then(|block| forms.get(&(block, paths::file_name(inside))));
        others.is_none_or(|forms| forms.iter().filter(|form| form.ends_with(inside)).nth(1).is_none())
    });
}

/// The skill's own file that a path such as `~/.claude/skills/NAME/file` names.
pub fn below_install_folder<'a>(skill: &Skill, written: &'a str) -> Option<&'a str> {
    // `contains` is many times quicker than `split_once`, and nearly every path ends here.
    let (above, below) = Some(written).filter(|it| it.contains("/skills/"))?.split_once("/skills/")?;
    let is_install_folder = is_dot_folder(above) || above.starts_with("/mnt") || above.contains(".claude/plugins/");
    let inside = [skill.folder_name.as_str(), skill.name()].into_iter().find_map(|name| {
        let mut starts = std::iter::once(0).chain(below.match_indices('/').map(|(at, _)| at + 1));
        starts.find_map(|at| below[at..].strip_prefix(name)?.strip_prefix('/'))
    })?;
    let is_own = skill.files.get(inside).is_some() || (inside.starts_with("scripts/") && inside.contains('.'));
    (is_install_folder && inside != skill.main().path && is_own).then_some(inside)
}

/// Whether `path` ends in a folder such as `.claude`.
fn is_dot_folder(path: &str) -> bool {
    paths::file_name(path).starts_with('.') && !path.ends_with('.')
}

/// Whether the mention is in a command such as `cd ~/.claude/skills/NAME`.
fn enters_install_folder(skill: &Skill, mention: &Mention) -> bool {
    let written = mention.text.trim_end_matches('/');
    let above = written.strip_suffix(skill.name()).and_then(|rest| rest.strip_suffix("/skills/"));
    above.is_some_and(is_dot_folder)
        && lines::context(skill.text(), &mention.span).0.trim_end_matches('"').ends_with("cd ")
}

/// Whether the path is one of several install locations that the skill tries, or is part of a host's settings.
fn is_deliberate(skill: &Skill, mention: &Mention) -> bool {
    let (before, after) = lines::context(skill.text(), &mention.span);
    let own_location = mention.text.split("/skills/").next().unwrap_or_default();
    let names_another = |part: &str| part.match_indices("/skills/").any(|(at, _)| !part[..at].ends_with(own_location));
    let is_a_setting = before.trim_start().starts_with('"') && before.trim_end_matches(['"', ' ']).ends_with(':');
    // As in `${TOOL_HOME:-$HOME/.tool}/skills` and `join(home, "skills/NAME/file")`.
    let has_variable_start = before.ends_with(':') && mention.text.starts_with('-')
        || (mention.text.starts_with("skills/") && before.ends_with(", \"") && before.contains('('));
    is_a_setting
        || has_variable_start
        || PathContext::new(skill.main(), &mention.span).is_tested()
        || names_another(before)
        || names_another(after)
}

fn is_in_someones_home(file: &File, mention: &Mention) -> bool {
    const GENERIC_USERS: [&str; 20] = [
        "user", "username", "you", "me", "name", "myuser", "dev", "developer", "admin", "shared", "public", "default",
        "runner", "ubuntu", "node", "app", "claude", "linuxbrew", "vscode", "agent",
    ];
    let Some(rest) = ["/Users/", "/home/", "\\Users\\"].iter().find_map(|home| mention.text.strip_prefix(home)) else {
        return false;
    };
    let Some((user, _)) = rest.split_once(['/', '\\']) else { return false };
    let user = user.to_ascii_lowercase();
    let is_generic = GENERIC_USERS.contains(&user.as_str())
        || ["your", "user", "example", "xx", "foo"].iter().any(|word| user.contains(word));
    let around = PathContext::new(file, &mention.span);
    let is_example = [Cue::Example, Cue::MaybeExample, Cue::BadExample].into_iter().any(|cue| around.follows(cue));
    let is_name = user.len() > 1 && user.starts_with(char::is_alphabetic) && !mentions::has_placeholder(&user);
    is_name
        && !is_generic
        && !is_example
        && !is_sample_output(file, mention)
        && (!file.is_markdown() || file.markdown().fence_at(mention.span.start).is_none_or(|(it, _)| is_shell(it)))
}

/// No command starts with a label such as `Error:`.
fn is_sample_output(file: &File, mention: &Mention) -> bool {
    let before = lines::context(file.text(), &mention.span).0.trim_start();
    let first_word = before.split_whitespace().find(|word| word.contains(char::is_alphanumeric));
    file.is_markdown()
        && file.markdown().fence_at(mention.span.start).is_some()
        && first_word.is_some_and(|it| it.ends_with(':'))
}
