//! The code action that splits a long body.

use std::path::Path;

use gen_lsp_types::{CodeAction, CodeActionKind, Range};
use serde_json::{Value, json};

use super::findings;
use super::positions::{Positions, Unit};
use super::workspace::Workspace;
use crate::commands::split::{self, SIZE_RULES, SplitFile};
use crate::text::source::Source;
use crate::text::words::counted;

/// The action, if a finding about the body's size is on one of the `requested` lines and a split would fix it.
pub fn action(workspace: &Workspace, file: &Path, requested: Range, positions: &Positions) -> Option<CodeAction> {
    let about_size = workspace.findings.get(file)?.iter().filter(|finding| SIZE_RULES.contains(&finding.rule.name));
    let on_lines = about_size.filter(|finding| findings::is_on(finding, requested, positions));
    let shown: Vec<_> = on_lines.map(|finding| findings::diagnostic(finding, file, positions)).collect();
    if shown.is_empty() {
        return None;
    }
    let plan = split::plan(&workspace.tree(), &workspace.skill_of(file)?, &[]).ok()?;
    if plan.files.is_empty() {
        return None;
    }
    let changes: Value = plan.files.iter().flat_map(|file| changes(workspace, file, positions.unit)).collect();
    Some(CodeAction {
        title: format!("Move {} to references/", counted(plan.moved.len(), "section")),
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: Some(shown),
        edit: Some(serde_json::from_value(json!({ "documentChanges": changes })).ok()?),
        ..Default::default()
    })
}

/// Creates the file if it is new, and replaces its text.
fn changes(workspace: &Workspace, file: &SplitFile, unit: Unit) -> Vec<Value> {
    let (uri, open) = (workspace.uri_of(&file.path), workspace.documents.get(&file.path));
    let saved = file.old.as_ref().map_or("", |old| &old.text);
    let positions = Positions::new(open.map_or(saved, |document| &document.text), unit);
    let edit = json!({
        "textDocument": { "uri": uri, "version": open.map(|document| document.version) },
        "edits": [{ "range": positions.range(&(0..positions.text.len())), "newText": Source::decode(file.new.clone()).text }],
    });
    if file.old.is_some() { vec![edit] } else { vec![json!({ "kind": "create", "uri": uri }), edit] }
}
