//! The protocol's life cycle, and the dispatch of messages.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::mem;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use gen_lsp_types::{DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};

use super::events::Event;
use super::findings::{self, Publisher};
use super::positions;
use super::requests::{Editor, Handlers};
use super::wire::{self, Incoming};
use super::workspace::{Document, Workspace, uri_to_path};
use crate::commands::watch::{DEBOUNCE, Watch};
use crate::parallel;
use crate::text::safe::{SafeText, safe};
use crate::text::words::quote;

type Answer = Result<Value, (ErrorCode, SafeText)>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Clean,
    /// An `exit` with no `shutdown` before it. The protocol asks for exit code 1.
    WithoutShutdown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    Running,
    ShutDown,
}

pub struct Server<W> {
    output: W,
    events: Sender<Event>,
    stage: Stage,
    client: Editor,
    workspace: Workspace,
    publisher: Publisher,
    /// The files that were opened, edited or closed since the last check.
    touched: BTreeMap<PathBuf, Uri>,
    rescan_at: Option<Instant>,
    /// The server watches files itself, because not every editor does.
    watch: Option<anyhow::Result<Watch>>,
}

impl<W: Write> Server<W> {
    pub fn new(output: W, events: Sender<Event>) -> Self {
        Self {
            output,
            events,
            stage: Stage::Starting,
            client: Editor::default(),
            workspace: Workspace::default(),
            publisher: Publisher::default(),
            touched: BTreeMap::new(),
            rescan_at: None,
            watch: None,
        }
    }

    pub fn handle(&mut self, event: Event) -> io::Result<ControlFlow<Exit>> {
        match event {
            Event::Message(body) => match body.and_then(wire::parse) {
                Ok(Incoming::Request(request)) => self.respond(request)?,
                Ok(Incoming::Notification(notification)) if notification.method == "exit" => {
                    let exit = if self.stage == Stage::ShutDown { Exit::Clean } else { Exit::WithoutShutdown };
                    return Ok(ControlFlow::Break(exit));
                }
                Ok(Incoming::Notification(Notification { method, params })) => {
                    // The protocol has no way to answer a notification.
                    if let Err(error) = self.handle_notification(&method, params) {
                        self.send(findings::message(&format!("cannot read {method}: {error}")))?;
                    }
                }
                Ok(Incoming::Response) => {}
                Err(malformed) => malformed.answer(&mut self.output)?,
            },
            Event::DiskChanged => {
                if self.rescan_at.is_none() {
                    self.rescan_at = Some(Instant::now() + DEBOUNCE);
                }
            }
            Event::InputClosed => return self.check_if_changed().map(|()| ControlFlow::Break(Exit::Clean)),
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn time_until_rescan(&self) -> Option<Duration> {
        self.rescan_at.map(|at| at.saturating_duration_since(Instant::now()))
    }

    /// Checks again, if anything has changed, and tells the editor.
    pub fn check_if_changed(&mut self) -> io::Result<()> {
        let is_rescan_due = self.rescan_at.take_if(|at| *at <= Instant::now()).is_some();
        if self.stage != Stage::Running || (self.touched.is_empty() && !is_rescan_due) {
            return Ok(());
        }
        let checked = parallel::guard(|| {
            if is_rescan_due {
                let events = self.events.clone();
                let on_change = move || {
                    // The send only fails when the server has exited.
                    let _ = events.send(Event::DiskChanged);
                };
                self.watch = Some(self.workspace.rescan()?.watch(on_change));
            }
            self.workspace.check()
        });
        let failure = checked.map_err(anyhow::Error::msg).flatten().err();
        let watch_error = self.watch.as_ref().and_then(|watch| watch.as_ref().err());
        self.workspace.failures.extend(failure.iter().chain(watch_error).map(|error| format!("{error:#}")));
        let updates = self.publisher.updates(&self.workspace, mem::take(&mut self.touched), self.client.unit);
        updates.into_iter().try_for_each(|notification| self.send(notification))
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        self.check_if_changed()?;
        let answer = parallel::guard(|| self.answer(&method, params));
        self.send(match answer.unwrap_or_else(|bug| Err((ErrorCode::InternalError, SafeText::line(&bug)))) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, cause)) => Response::new_err(id, code as i32, cause.to_string()),
        })
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        let handlers = Handlers { workspace: &self.workspace, client: self.client };
        match (self.stage, method) {
            (Stage::Starting, "initialize") => {
                self.stage = Stage::Running;
                self.client = Editor::new(&params);
                Ok(self.client.initialize_result())
            }
            (Stage::Starting, _) => Err((ErrorCode::ServerNotInitialized, safe!("send initialize first"))),
            (Stage::ShutDown, _) => Err((ErrorCode::InvalidRequest, safe!("the server has shut down"))),
            (_, "initialize") => Err((ErrorCode::InvalidRequest, safe!("the server is already initialized"))),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/codeAction") => call_handler(params, |params| handlers.code_actions(params)),
            (_, "textDocument/completion") => call_handler(params, |at| handlers.completion(at)),
            (_, "textDocument/definition") => call_handler(params, |at| handlers.definition(at)),
            (_, "textDocument/hover") => call_handler(params, |at| handlers.hover(at)),
            _ => Err((ErrorCode::MethodNotFound, safe!("unknown method {}", quote(method)))),
        }
    }

    fn handle_notification(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            _ if self.stage != Stage::Running => return Ok(()),
            "textDocument/didChange" => return from_value(params).map(|changed| self.edit(changed)),
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                if let Some(file) = self.touch(&opened.uri) {
                    self.workspace.documents.insert(file, Document::open(opened));
                }
            }
            "textDocument/didClose" => {
                if let Some(file) = self.touch(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri) {
                    self.workspace.documents.remove(&file);
                }
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" | "workspace/didChangeConfiguration" => {}
            _ => return Ok(()),
        }
        self.rescan_at = Some(Instant::now());
        Ok(())
    }

    fn edit(&mut self, DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams) {
        let file = self.touch(&text_document.text_document_identifier.uri);
        if let Some(document) = file.and_then(|file| self.workspace.documents.get_mut(&file)) {
            document.version = text_document.version;
            positions::apply(&mut document.text, content_changes, self.client.unit);
            document.undo_conversion();
        }
    }

    fn touch(&mut self, uri: &Uri) -> Option<PathBuf> {
        let file = uri_to_path(uri)?;
        self.touched.insert(file.clone(), uri.clone());
        Some(file)
    }

    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.output)
    }
}

fn call_handler<P: DeserializeOwned, R: Serialize>(params: Value, answer: impl FnOnce(P) -> R) -> Answer {
    let params = from_value(params).map_err(|error| (ErrorCode::InvalidParams, SafeText::line(&error.to_string())))?;
    Ok(json!(answer(params)))
}
