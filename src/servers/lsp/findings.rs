//! Converts findings and their fixes to LSP types.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::ops::Range;
use std::path::{Path, PathBuf};

use gen_lsp_types as types;
use gen_lsp_types::{
    Code, CodeAction, CodeActionKind, DiagnosticSeverity, DocumentChange, MessageType, Position,
    PublishDiagnosticsParams, RenameFile, ShowMessageParams, TextEdit, Uri, WorkspaceEdit,
};
use lsp_server::Notification;

use super::findings;
use super::positions::{Positions, Unit};
use super::workspace::{Workspace, path_to_uri};
use crate::engine::diagnostic::Diagnostic;
use crate::hosts::Severity;
use crate::paths;
use crate::rules::FixAction;
use crate::text::edit::{self, Edit};
use crate::text::safe::{SafeText, safe};

/// Converts `finding` for display in `file`.
pub fn diagnostic(finding: &Diagnostic, file: &Path, positions: &Positions) -> types::Diagnostic {
    let mut message = SafeText::line(&finding.message);
    if finding.file != file {
        message = safe!("{}: {}", finding.path(), message);
    }
    if !finding.help.is_empty() {
        message += safe!("\nhelp: {}", finding.help);
    }
    types::Diagnostic {
        range: positions.range(&span(finding, positions)),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
        }),
        code: Some(Code::String(finding.rule.name.into())),
        source: Some("skillcheck".into()),
        message: types::Message::String(message.to_string()),
        ..Default::default()
    }
}

/// A finding about a whole file underlines its first line.
fn span(finding: &Diagnostic, positions: &Positions) -> Range<usize> {
    let first_line = || 0..positions.offset(Position { line: 0, character: u32::MAX });
    finding.location.as_ref().map_or_else(first_line, |location| location.span.clone())
}

/// Whether `finding` is on one of the `requested` lines.
pub fn is_on(finding: &Diagnostic, requested: types::Range, positions: &Positions) -> bool {
    let shown = positions.range(&span(finding, positions));
    shown.end.line >= requested.start.line && shown.start.line <= requested.end.line
}

/// The fix for `finding`, if an editor can make it.
pub fn quick_fix(
    finding: &Diagnostic,
    workspace: &Workspace,
    positions: &Positions,
    may_rename: bool,
) -> Option<CodeAction> {
    let (fix, file) = (finding.fix.as_ref()?, &finding.file);
    let edit_of =
        |file, edits| WorkspaceEdit { changes: Some([(workspace.uri_of(file), edits)].into()), ..Default::default() };
    let edit = match &fix.change {
        FixAction::Edits(edits) => edit_of(file, text_edits(edits, positions)),
        FixAction::LinkDocuments(_) => {
            let FixAction::Edits(edits) = fix.clone().for_skill(&workspace.skill_of(file)?).change else { return None };
            let file = &workspace.root_of(file)?.file;
            edit_of(file, text_edits(&edits, &Positions::new(&workspace.text_of(file), positions.unit)))
        }
        // An edit cannot change the encoding that the editor saves in. It can only remove a byte-order mark that is in
        // the buffer.
        FixAction::SaveAsUtf8 if positions.text.len() < workspace.text_of(file).len() => {
            let range = types::Range { start: Position::default(), end: positions.position(0) };
            edit_of(file, vec![TextEdit { range, new_text: String::new() }])
        }
        FixAction::Rename(name) if may_rename && paths::name_of(file) != *name => {
            let (old_uri, new_uri) = (workspace.uri_of(file), path_to_uri(&file.with_file_name(name)));
            let rename = RenameFile { old_uri, new_uri, options: None, annotation_id: None };
            WorkspaceEdit { document_changes: Some(vec![DocumentChange::RenameFile(rename)]), ..Default::default() }
        }
        FixAction::SaveAsUtf8 | FixAction::Rename(_) => return None,
        // The protocol cannot change a file's mode.
        FixAction::MakeExecutable(_) => return None,
    };
    Some(CodeAction {
        title: SafeText::line(&fix.title).to_string(),
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: Some(vec![diagnostic(finding, file, positions)]),
        is_preferred: Some(fix.is_safe),
        edit: Some(edit),
        ..Default::default()
    })
}

fn text_edits(edits: &[Edit], positions: &Positions) -> Vec<TextEdit> {
    let convert = |edit: &Edit| TextEdit { range: positions.range(&edit.span), new_text: edit.text.clone() };
    if edits.iter().all(|edit| positions.has_position(edit.span.start) && positions.has_position(edit.span.end)) {
        edits.iter().map(convert).collect()
    } else {
        vec![convert(&Edit::replace(0..positions.text.len(), edit::apply(positions.text, edits)))]
    }
}

#[derive(Default)]
pub struct Publisher {
    /// Each file that the editor holds findings for.
    shown: BTreeMap<PathBuf, (Uri, Vec<types::Diagnostic>)>,
    failures: BTreeSet<String>,
}

impl Publisher {
    /// The notifications for what changed since the last call. The `touched` files always get one, because an editor
    /// may be waiting for it.
    pub fn updates(&mut self, workspace: &Workspace, touched: BTreeMap<PathBuf, Uri>, unit: Unit) -> Vec<Notification> {
        let mut updates: Vec<_> =
            workspace.failures.difference(&self.failures).map(|failure| message(failure)).collect();
        self.failures.clone_from(&workspace.failures);

        let mut before = mem::take(&mut self.shown);
        let files: BTreeSet<PathBuf> =
            before.keys().chain(touched.keys()).chain(workspace.findings.keys()).cloned().collect();
        for file in files {
            let (old_uri, old) = before.remove(&file).unzip();
            let uri = touched.get(&file).cloned().or(old_uri).unwrap_or_else(|| workspace.uri_of(&file));
            let diagnostics = diagnostics(workspace, &file, unit);
            if touched.contains_key(&file) || diagnostics != old.unwrap_or_default() {
                let version = workspace.documents.get(&file).map(|document| document.version);
                let params = PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics: diagnostics.clone() };
                updates.push(Notification::new("textDocument/publishDiagnostics".into(), params));
            }
            if !diagnostics.is_empty() {
                self.shown.insert(file, (uri, diagnostics));
            }
        }
        updates
    }
}

pub fn message(failure: &str) -> Notification {
    let message = safe!("skillcheck: {}", SafeText::lines(failure)).to_string();
    Notification::new("window/showMessage".into(), ShowMessageParams { kind: MessageType::Error, message })
}

fn diagnostics(workspace: &Workspace, file: &Path, unit: Unit) -> Vec<types::Diagnostic> {
    let Some(findings) = workspace.findings.get(file) else { return Vec::new() };
    let text = workspace.text_of(file);
    let positions = Positions::new(&text, unit);
    findings.iter().map(|finding| findings::diagnostic(finding, file, &positions)).collect()
}
