//! The language server: the linter's findings for an editor's buffers.

mod changes;
mod definition;
mod document;
mod findings;
mod keys;
mod positions;
mod publisher;
mod requests;
mod server;
mod uri;
mod wire;
mod workspace;

use std::io::{self, BufReader, Read, Write};
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::thread;

use lsp_server::Message;
use server::Server;

enum Event {
    Message(Result<Message, wire::Malformed>),
    DiskChanged,
    InputClosed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Orderly,
    /// An `exit` with no `shutdown` before it, for which the protocol asks exit code 1.
    Abrupt,
}

/// Serves one editor until it says to exit or closes `input`.
pub fn serve(input: impl Read + Send + 'static, output: impl Write) -> io::Result<Ending> {
    let (sender, events) = mpsc::channel();
    let mut server = Server::new(output, sender.clone());
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        let messages = std::iter::from_fn(|| wire::read(&mut input)).map(Event::Message);
        messages.chain([Event::InputClosed]).try_for_each(|event| sender.send(event))
    });
    loop {
        // Edits that came in during one check share the next.
        let waiting = events.try_recv().ok();
        if waiting.is_none() {
            server.catch_up()?;
        }
        let event = waiting.or_else(|| match server.time_to_survey() {
            Some(time) => events.recv_timeout(time).ok(),
            None => events.recv().ok(),
        });
        if let Some(ControlFlow::Break(ending)) = event.map(|event| server.handle(event)).transpose()? {
            return Ok(ending);
        }
    }
}
