//! Handles an editor's requests.

use std::path::PathBuf;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CompletionItem, Hover, Location, Position, Range,
    TextDocumentPositionParams, Uri,
};
use serde_json::{Value, json};

use super::positions::{Positions, Unit};
use super::workspace::{Workspace, uri_to_path};
use super::{definition, findings, keys, split};

/// What the editor said that it can do.
#[derive(Clone, Copy, Default)]
pub struct Editor {
    pub unit: Unit,
    renames_files: bool,
    creates_files: bool,
    /// Without this, a client takes only commands, which cannot carry an edit.
    takes_code_actions: bool,
    has_markdown_hover: bool,
    has_markdown_completion: bool,
}

impl Editor {
    /// Reads only the fields that it needs, so that an unexpected value elsewhere does no harm.
    pub fn new(initialize: &Value) -> Self {
        let listed = |pointer| initialize.pointer(pointer).and_then(Value::as_array).into_iter().flatten();
        let unit = listed("/capabilities/general/positionEncodings").find_map(|name| Unit::from_name(name.as_str()?));
        let can = |name: &str| listed("/capabilities/workspace/workspaceEdit/resourceOperations").any(|it| it == name);
        let has_markdown = |pointer| listed(pointer).any(|format| format == "markdown");
        let code_actions = initialize.pointer("/capabilities/textDocument/codeAction/codeActionLiteralSupport");
        Self {
            unit: unit.unwrap_or_default(),
            renames_files: can("rename"),
            creates_files: can("create"),
            takes_code_actions: code_actions.is_some_and(Value::is_object),
            has_markdown_hover: has_markdown("/capabilities/textDocument/hover/contentFormat"),
            has_markdown_completion: has_markdown(
                "/capabilities/textDocument/completion/completionItem/documentationFormat",
            ),
        }
    }

    pub fn initialize_result(self) -> Value {
        let code_actions =
            if self.takes_code_actions { json!({ "codeActionKinds": ["quickfix"] }) } else { false.into() };
        json!({
            "serverInfo": { "name": "skillcheck", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": self.unit.name(),
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "codeActionProvider": code_actions,
                "completionProvider": {},
                "definitionProvider": true,
                "hoverProvider": true,
            },
        })
    }
}

pub struct Handlers<'a> {
    pub workspace: &'a Workspace,
    pub client: Editor,
}

impl Handlers<'_> {
    pub fn hover(&self, at: TextDocumentPositionParams) -> Option<Hover> {
        let positions = self.skill_file(&at.text_document.uri)?;
        keys::hover(&positions, positions.offset(at.position), self.client.has_markdown_hover)
    }

    pub fn completion(&self, at: TextDocumentPositionParams) -> Vec<CompletionItem> {
        let positions = self.skill_file(&at.text_document.uri);
        positions
            .map(|positions| {
                keys::complete(&positions, positions.offset(at.position), self.client.has_markdown_completion)
            })
            .unwrap_or_default()
    }

    pub fn definition(&self, at: TextDocumentPositionParams) -> Option<Location> {
        let (file, positions) = self.open(&at.text_document.uri)?;
        let (target, line) = definition::find(&self.workspace.skill_of(&file)?, &file, positions.offset(at.position))?;
        let start = Position { line: line as u32, character: 0 };
        Some(Location { uri: self.workspace.uri_of(&target), range: Range { start, end: start } })
    }

    pub fn code_actions(&self, params: CodeActionParams) -> Vec<CodeAction> {
        if !self.client.takes_code_actions
            || params.context.only.is_some_and(|kinds| !kinds.contains(&CodeActionKind::QuickFix))
        {
            return Vec::new();
        }
        let Some((file, positions)) = self.open(&params.text_document.uri) else { return Vec::new() };
        let own = self.workspace.findings.get(&file).into_iter().flatten().filter(|finding| finding.file == file);
        let own = own.filter(|finding| finding.fix.is_some() && findings::is_on(finding, params.range, &positions));
        let fix = |finding| findings::quick_fix(finding, self.workspace, &positions, self.client.renames_files);
        let mut actions: Vec<_> = self.workspace.fixable(&file, own.collect()).into_iter().filter_map(fix).collect();
        if self.client.creates_files {
            actions.extend(split::action(self.workspace, &file, params.range, &positions));
        }
        actions
    }

    fn open(&self, uri: &Uri) -> Option<(PathBuf, Positions<'_>)> {
        let file = uri_to_path(uri)?;
        let document = self.workspace.documents.get(&file)?;
        Some((file, Positions::new(&document.text, self.client.unit)))
    }

    fn skill_file(&self, uri: &Uri) -> Option<Positions<'_>> {
        let (file, positions) = self.open(uri)?;
        (self.workspace.root_of(&file)?.file == file).then_some(positions)
    }
}
