//! The language server: the linter's findings for an editor's buffers.

mod events;
mod findings;
mod keys;
mod positions;
mod requests;
mod server;
mod wire;
mod workspace;

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use events::Events;
use server::Server;

pub use server::Exit;

/// Serves one editor until it says to exit or closes `input`.
pub fn serve(input: impl Read + Send + 'static, output: impl Write) -> io::Result<Exit> {
    let (events, sender) = Events::start(input);
    let mut server = Server::new(output, sender);
    loop {
        // The server only checks when no event is waiting, so edits that arrive during one check share the next.
        let mut event = events.next(Some(Duration::ZERO));
        if event.is_none() {
            server.check_if_changed()?;
            event = events.next(server.time_until_rescan());
        }
        if let Some(event) = event
            && let ControlFlow::Break(exit) = server.handle(event)?
        {
            return Ok(exit);
        }
    }
}
