//! Sends the editor the findings and failures that have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};

use gen_lsp_types::{Diagnostic, MessageType, PublishDiagnosticsParams, ShowMessageParams, Uri};
use lsp_server::Notification;

use super::findings;
use super::positions::{Positions, Unit};
use super::workspace::Workspace;
use crate::text::safe::{SafeText, safe};

#[derive(Default)]
pub struct Publisher {
    /// Each file that the editor holds findings for.
    shown: BTreeMap<PathBuf, (Uri, Vec<Diagnostic>)>,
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

fn diagnostics(workspace: &Workspace, file: &Path, unit: Unit) -> Vec<Diagnostic> {
    let Some(findings) = workspace.findings.get(file) else { return Vec::new() };
    let text = workspace.text_of(file);
    let positions = Positions::new(&text, unit);
    findings.iter().map(|finding| findings::diagnostic(finding, file, &positions)).collect()
}
