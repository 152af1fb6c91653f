//! Handles an editor's requests.

use std::path::{Path, PathBuf};

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CompletionItem, Hover, Location, Position, Range,
    TextDocumentPositionParams, Uri,
};
use serde_json::{Value, json};

use super::positions::{Positions, Unit};
use super::workspace::{Workspace, uri_to_path};
use super::{findings, keys};
use crate::commands::split::{self, SplitFile};
use crate::package::skill::links::Destination;
use crate::package::skill::outline::{self, Anchors};
use crate::package::skill::{File, Skill, mentions};
use crate::paths;
use crate::rules::SIZE_RULES;
use crate::text::lines;
use crate::text::source::Source;
use crate::text::words::counted;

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
        let (target, line) = find(&self.workspace.skill_of(&file)?, &file, positions.offset(at.position))?;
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
            actions.extend(action(self.workspace, &file, params.range, &positions));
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

/// The file that `file` refers to at `offset`, and the line in it, counted from 0.
pub fn find(skill: &Skill, file: &Path, offset: usize) -> Option<(PathBuf, usize)> {
    let from = skill.files.get(&paths::relative(file, skill.folder()?))?;
    let (text, markdown) = (from.text(), from.markdown());
    let is_here = |span: &std::ops::Range<usize>| (span.start..=span.end).contains(&offset);
    let links = markdown.links.iter().filter(|link| is_here(&link.whole) || is_here(&link.span));
    // A code span is tried whole, because a scan cannot find the ends of a name that has spaces or non-Latin letters.
    let code = markdown.code_at(offset).and_then(|code| text.get(code.span.clone()));
    let mention = mentions::scan(text, lines::line_at(text, offset).start).find(|mention| mention.span.end >= offset);
    let mut written = links
        .map(|link| link.destination.as_str())
        .chain(code.map(|code| code.trim_matches(['`', ' '])))
        .chain(mention.filter(|mention| is_here(&mention.span)).map(|mention| mention.text));
    written.find_map(|written| match skill.follow(from, written) {
        Destination::File(file, fragment) if !written.is_empty() => {
            Some((skill.locate(&file.path), line_of_heading(file, &fragment).unwrap_or(0)))
        }
        Destination::LeftOut(entry) if !entry.is_folder => Some((skill.locate(&entry.path), 0)),
        Destination::Outside(path) if skill.project().is_some_and(|project| project.is_file(&path)) => Some((path, 0)),
        _ => None,
    })
}

fn line_of_heading(file: &File, fragment: &str) -> Option<usize> {
    // Some fragments, such as the empty one, are valid in any text and name no heading.
    if !file.is_markdown() || Anchors::new("").contains(fragment) {
        return None;
    }
    let headings = outline::headings(file.text(), file.markdown());
    let heading = headings.iter().find(|heading| Anchors::new(&format!("# {}", heading.title)).contains(fragment))?;
    Some(lines::Position::at(file.text(), heading.start).line - 1)
}

/// The action, if a finding about the body's size is on one of the `requested` lines and a split would fix it.
pub fn action(workspace: &Workspace, file: &Path, requested: Range, positions: &Positions) -> Option<CodeAction> {
    let about_size = workspace.findings.get(file)?.iter().filter(|finding| SIZE_RULES.contains(&finding.rule.name));
    let on_lines = about_size.filter(|finding| findings::is_on(finding, requested, positions));
    let shown: Vec<_> = on_lines.map(|finding| findings::diagnostic(finding, file, positions)).collect();
    if shown.is_empty() {
        return None;
    }
    let plan = split::plan(&workspace.tree(), &workspace.skill_of(file)?, &split::Options::default()).ok()?;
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
