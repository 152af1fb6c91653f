//! `--adapt` changes a skill written for Claude Code so that it can be uploaded. Only the bundle changes.

use std::cell::LazyCell;

use memchr::memmem;

use super::bundle::Bundle;
use super::contents::BundleChange;
use super::frontmatter;
use crate::hosts::claude_code::body::{self, Argument};
use crate::hosts::claude_code::names::SKILL_DIR;
use crate::hosts::names;
use crate::package::left_out::{LeftOut, Reason};
use crate::package::plugin::PLUGIN_PATH;
use crate::package::skill::markdown::Details;
use crate::package::skill::{File, Skill};
use crate::paths;
use crate::text::edit::Edit;
use crate::text::words::{counted, quote};

/// The name that the skill ships under.
pub fn name(skill: &Skill, is_adapted: bool) -> String {
    match skill.frontmatter.text("name") {
        None if is_adapted => names::kebab_case(&skill.folder_name),
        _ => skill.name().to_owned(),
    }
}

pub fn apply(bundle: &mut Bundle) {
    leave_out_plugin_manifest(bundle);
    undo_escapes(bundle);
    let documents = bundle.skill.documents().map(|file| (file.path.clone(), relative_paths(file)));
    let edits: Vec<_> = documents.filter(|(_, edits)| !edits.is_empty()).collect();
    let describe = |(path, edits): &(String, Vec<Edit>)| {
        let count = counted(edits.len(), &format!("`{SKILL_DIR}/` path"));
        BundleChange::from(format!("made {count} relative in {}", quote(path)))
    };
    let changes: Vec<BundleChange> = edits.iter().map(describe).collect();
    bundle.edit(edits, changes);

    let (edits, changes) = frontmatter::adapt(&bundle.skill, &name(&bundle.skill, true));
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

/// Claude Code removes the backslash from `\$1`. Any other host would show it to the model.
fn undo_escapes(bundle: &mut Bundle) {
    let placeholders = body::placeholders(bundle.skill.skill_file());
    let (escaped, real): (Vec<_>, Vec<_>) = placeholders.iter().partition(|it| it.is_escaped);
    bundle.has_no_arguments = real.iter().all(|it| matches!(it.argument, Argument::Short(_)));
    let edits: Vec<Edit> = escaped.iter().map(|it| Edit::delete(it.span.start - 1..it.span.start)).collect();
    let change = format!("removed the backslash from {}", counted(edits.len(), "escaped `$` placeholder"));
    bundle.edit(vec![(bundle.skill.main().path.clone(), edits)], [change.into()]);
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
