//! `--adapt` changes a skill written for Claude Code so that it can be uploaded. Only the bundle changes.

use std::cell::LazyCell;

use memchr::memmem;

use super::bundle::Bundle;
use super::contents::BundleChange;
use super::contents::Loss;
use super::frontmatter;
use crate::hosts::claude_code::body::Placeholder;
use crate::hosts::claude_code::body::{self, Argument};
use crate::hosts::claude_code::names::SKILL_DIR;
use crate::package::left_out::{LeftOut, Reason};
use crate::package::plugin::PLUGIN_PATH;
use crate::package::skill::File;
use crate::package::skill::markdown::Details;
use crate::paths;
use crate::rules;
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{counted, quote};

pub fn apply(bundle: &mut Bundle, name: &str) {
    leave_out_plugin_manifest(bundle);
    commands_as_steps(bundle);
    arguments_as_words(bundle);
    let documents = bundle.skill.documents().map(|file| (file.path.clone(), relative_paths(file)));
    let edits: Vec<_> = documents.filter(|(_, edits)| !edits.is_empty()).collect();
    let describe = |(path, edits): &(String, Vec<Edit>)| {
        let count = counted(edits.len(), &format!("`{SKILL_DIR}/` path"));
        BundleChange::from(format!("made {count} relative in {}", quote(path)))
    };
    let changes: Vec<BundleChange> = edits.iter().map(describe).collect();
    bundle.edit(edits, changes);

    let (edits, changes) = frontmatter::without_tags(&bundle.skill);
    bundle.edit(vec![(bundle.skill.main().path.clone(), edits)], changes);
    let (edits, changes) = frontmatter::adapt(&bundle.skill, name);
    bundle.edit(vec![(bundle.skill.main().path.clone(), edits)], changes);
}

fn leave_out_plugin_manifest(bundle: &mut Bundle) {
    if bundle.skill.files.get(PLUGIN_PATH).is_some() {
        let entry = || LeftOut { path: PLUGIN_PATH.to_owned(), is_folder: false, reason: Reason::PluginManifest };
        bundle.leave_out(|file| (file.path == PLUGIN_PATH).then(entry));
        bundle
            .changes
            .push(format!("left out `{PLUGIN_PATH}`, so that the archive is a skill and not a plugin").into());
    }
}

/// No other host runs a command before the model reads the skill, so the model is told to.
fn commands_as_steps(bundle: &mut Bundle) {
    let skill = &bundle.skill;
    let commands = body::commands_in(skill.text(), &skill.frontmatter);
    let edits = commands.iter().filter(|command| !rules::is_example_command(skill, command)).map(|command| {
        let (start, ending) = (command.span.start, lines::ending(skill.text()));
        match command.is_block {
            true => Edit::replace(
                start..start + "```!".len(),
                format!("Run this first, and use its output:{ending}{ending}```sh"),
            ),
            false => Edit::replace(start..start + 1, "run this first, and use its output: "),
        }
    });
    let edits: Vec<Edit> = edits.collect();
    let what = format!("wrote {} as a step for the model", counted(edits.len(), "load-time command"));
    let loss = Loss {
        what: "load-time commands run only if the model runs them, and not in the user's project",
        is_unsafe: false,
    };
    bundle.edit(vec![(skill.main().path.clone(), edits)], [BundleChange { what, loss: Some(loss) }]);
}

/// An uploaded skill gets no arguments. Claude Code also removes the backslash from `\$1`, which another host would show.
fn arguments_as_words(bundle: &mut Bundle) {
    let skill = &bundle.skill;
    let (text, intended) = (skill.text(), rules::intended_arguments(skill));
    let (mut escapes, mut arguments) = (Vec::new(), Vec::new());
    let placeholders = body::placeholders(skill.skill_file());
    // Without a sign that the skill takes arguments, `$3` is more likely a price or a part of a formula.
    let takes_arguments = rules::takes_arguments(skill)
        || placeholders.iter().any(|it| matches!(it.argument, Argument::All) && !it.is_escaped);
    // Claude Code counts from 0, but an author who never writes `$0` counts from 1.
    let first = usize::from(placeholders.iter().any(|it| matches!(it.argument, Argument::Short(0))));
    for Placeholder { argument, mut span, is_escaped } in placeholders {
        if is_escaped {
            escapes.push(Edit::delete(span.start - 1..span.start));
            continue;
        }
        let words = match argument {
            _ if intended.binary_search_by_key(&span.start, |it| it.start).is_err() => continue,
            Argument::All => "the user's request".to_owned(),
            Argument::Short(_) if !takes_arguments || text[..span.start].ends_with(['\\', '$']) => continue,
            Argument::Short(index) => {
                format!("value {} from the user's request", index.saturating_add(first))
            }
            Argument::Indexed(index) => {
                format!("value {} from the user's request", index.saturating_add(1))
            }
            Argument::Named(_) => format!("the {} from the user's request", &text[span.start + 1..span.end]),
        };
        // `@` asks Claude Code to attach the file of that name.
        span.start -= usize::from(text[..span.start].ends_with(" @"));
        arguments.push(match skill.main().markdown().code_at(span.start) {
            None => Edit::replace(span, words),
            Some(code) if code.span.len() == span.len() + 2 => Edit::replace(code.span.clone(), words),
            // An apostrophe would end a shell's quotes.
            Some(_) => Edit::replace(span, format!("<{}>", words.replace("the user's ", "the "))),
        });
    }
    let changes = [
        (arguments.len(), format!("wrote {} in words", counted(arguments.len(), "argument placeholder"))),
        (escapes.len(), format!("removed the backslash from {}", counted(escapes.len(), "escaped `$` placeholder"))),
    ];
    let changes = changes.into_iter().filter(|(count, _)| *count > 0).map(|(_, what)| what.into());
    bundle.has_no_arguments = true;
    bundle.edit(vec![(bundle.skill.main().path.clone(), [escapes, arguments].concat())], changes);
}

fn relative_paths(file: &File) -> Vec<Edit> {
    let (text, prefix) = (file.text(), format!("{SKILL_DIR}/"));
    let links = LazyCell::new(|| Details::parse(text).links);
    let edits = memmem::find_iter(text.as_bytes(), &prefix).map(|at| {
        let span = at..at + prefix.len();
        let is_in_path = |c: char| c.is_alphanumeric() || "._-/".contains(c);
        let path = text[span.end..].split(|c| !is_in_path(c)).next().unwrap_or_default();
        let replacement =
            if file.path.contains('/') && links.binary_search_by_key(&at, |link| link.written.start).is_ok() {
                // A link starts from its own file; any other path from the skill's folder.
                "../".repeat(file.path.matches('/').count())
            } else if path.contains('/') || paths::has_extension(path.trim_end_matches('.'), &["md"]) {
                String::new()
            } else {
                // A shell would look for a bare `run.sh` on its PATH.
                "./".to_owned()
            };
        Edit::replace(span, replacement)
    });
    edits.collect()
}
