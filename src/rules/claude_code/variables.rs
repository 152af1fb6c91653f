//! Paths that start with a variable of Claude Code that has no value where it is used.

use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::ops::Range;

use memchr::memmem;

use super::commands::failing_command;
use crate::hosts::Effects;
use crate::hosts::claude_code::{names, shell};
use crate::hosts::condition::Body;
use crate::package::plugin::Components;
use crate::package::skill::{File, Skill, is_sample};
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words;
use crate::{limits, paths};

pub const UNSET_VARIABLE: Rule = rule!("unset-variable", Check::Skill(unset_variable));

/// How one file uses one variable.
#[derive(Default)]
struct Variable<'a> {
    /// Each `$NAME` or `${NAME}` that starts a path, with the rest of that path.
    uses: Vec<(Range<usize>, &'a str)>,
    /// Whether the name also stands alone. The file then sets the variable, or says what to put in its place.
    is_explained: bool,
}

fn unset_variable(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let in_main = variables(skill.text());
    let is_shell_script = |file: &&File| paths::has_extension(&file.path, &["sh", "bash"]) && !is_sample(&file.path);
    let scripts = skill.own_files().map(|(_, file)| file).filter(is_shell_script);
    let components = skill.root.location.components.as_deref().filter(|_| skill.root.location.plugin_name.is_some());
    let options = components.into_iter().flat_map(|components| undeclared_options(skill.text(), components));
    // In a code block, it may show how to write a plugin.
    let is_example = |it: &Finding| {
        it.span.as_ref().is_some_and(|span| skill.main().markdown().fence_at(span.start).is_some())
            && components.is_some_and(|it| it.options().next().is_none())
    };
    let mut findings: Vec<Finding> = options.filter(|it| !is_example(it)).collect();
    for file in skill.documents().chain(scripts) {
        for (name, variable) in variables(file.text()) {
            if !variable.is_explained && !in_main.get(name).is_some_and(|variable| variable.is_explained) {
                findings.extend(check(context, file, name, variable.uses));
            }
        }
    }
    findings
}

fn check(context: &Context, file: &File, name: &str, mut uses: Vec<(Range<usize>, &str)>) -> Option<Finding> {
    let (skill, text) = (context.skill, file.text());
    let intended = names::intended_variable(name)?;
    let is_main = file.path == skill.main().path;
    let is_real = shell::name_at(&intended[2..]) == name;
    if is_real {
        // Text about hooks and about writing skills shows these variables too, but not with this skill's files.
        uses.retain(|(span, path)| {
            let is_handled =
                is_main && (text[span.clone()] == *intended || span.start < skill.frontmatter.body_start());
            // A file that gives its own path only says how it is loaded.
            !is_handled && *path != file.path && is_own_file(skill, intended, path)
        });
    }
    if is_main && !uses.is_empty() && Effects::from(Body::ExpansionInCommand).concerns(context.targets) {
        let reported: Vec<_> = failing_command(context).into_iter().filter_map(|finding| finding.span).collect();
        uses.retain(|(span, _)| !reported.iter().any(|command| command.contains(&span.start)));
    }
    let first = uses.first()?.0.clone();
    let written = &text[first.clone()];
    let finding = match (is_real, is_main) {
        (false, _) => Finding::mistake(Body::UnknownVariable, format!("no host sets `{name}`")),
        (true, true) => Finding::on_hosts(Body::VariableWithoutBraces, format!("`{written}` has no braces")),
        (true, false) => {
            Finding::on_hosts(Body::VariableOutsideSkillFile, format!("`{written}` is used outside SKILL.md"))
        }
    };
    let finding = finding.subject([name]).at(first, "");
    if !is_main {
        return Some(finding.in_file(&file.path).help(if file.is_markdown() {
            "write a relative path, or move the text to SKILL.md"
        } else {
            "start from the script's own folder, `$(dirname \"$0\")`"
        }));
    }
    // Hooks have other variables than the body.
    let edits = uses.into_iter().filter(|(span, _)| span.start >= skill.frontmatter.body_start());
    let edits: Vec<Edit> = edits.map(|(span, _)| Edit::replace(span, intended)).collect();
    let fix = (!edits.is_empty()).then(|| Fix::unsafe_edits(format!("Write `{intended}`"), edits));
    Some(finding.help(format!("write `{intended}` for Claude Code, or a relative path for every host")).fix(fix))
}

fn is_own_file(skill: &Skill, variable: &str, path: &str) -> bool {
    match (variable, &skill.root.location.plugin, skill.folder()) {
        (names::SKILL_DIR, ..) => skill.files.get(path).is_some(),
        (names::PLUGIN_ROOT, Some(plugin), Some(folder)) => {
            let file = plugin.join(path);
            file.starts_with(folder) && skill.files.get(&paths::relative(&file, folder)).is_some()
        }
        _ => false,
    }
}

/// The variables in `text` that are, or look like, one of Claude Code's folders.
fn variables(text: &str) -> BTreeMap<&str, Variable<'_>> {
    let mut found: BTreeMap<&str, Variable> = BTreeMap::new();
    let starts_word = |at: &usize| !text[..*at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    for at in memmem::find_iter(text.as_bytes(), "CLAUDE_").filter(starts_word).take(limits::MENTIONS_PER_FILE) {
        let name = shell::name_at(&text[at..]);
        if names::intended_variable(name).is_none() {
            continue;
        }
        let end = at + name.len();
        let has_braces = text[..at].ends_with("${") && text[end..].starts_with('}');
        let span = if has_braces { at - 2..end + 1 } else { at - usize::from(text[..at].ends_with('$'))..end };
        let variable = found.entry(name).or_default();
        match lines::context(text, &span).1.trim_start_matches('"').strip_prefix('/') {
            Some(rest) if span.start < at => {
                let path = rest.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c)).next().unwrap_or(rest);
                if !path.is_empty() {
                    variable.uses.push((span, path.trim_end_matches('.')));
                }
            }
            _ => variable.is_explained = true,
        }
    }
    found
}

pub const OPTION: &str = "${user_config.";

/// Each `${user_config.KEY}` that the plugin does not declare. The documentation writes `KEY` for any key.
pub fn undeclared_options<'a>(text: &'a str, components: &'a Components) -> impl Iterator<Item = Finding> + 'a {
    let mut seen = BTreeSet::new();
    memmem::find_iter(text.as_bytes(), OPTION).filter_map(move |at| {
        let key = shell::name_at(&text[at + OPTION.len()..]);
        let end = at + OPTION.len() + key.len();
        if matches!(key, "" | "KEY" | "key" | "X")
            || !text[end..].starts_with('}')
            || components.options().any(|it| it == key)
            || !seen.insert(key)
        {
            return None;
        }
        let help = words::nearest(key, components.options())
            .map_or("declare it under `userConfig` in plugin.json".to_owned(), |near| {
                format!("write `{OPTION}{near}}}`")
            });
        let cause = format!("the plugin's `userConfig` has no {}", words::quote(key));
        Some(
            Finding::on_hosts(Body::UnknownVariable, cause)
                .subject(["user_config", key])
                .at(at..end + 1, "")
                .help(help),
        )
    })
}
