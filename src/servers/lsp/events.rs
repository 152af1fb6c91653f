//! The queue of events that the server waits on, and the thread that reads the editor's messages into it.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use super::wire::{self, Malformed};

/// The reader stops reading while this many messages wait. With several, edits that arrive during one check can share
/// the next.
const MAX_QUEUED_MESSAGES: usize = 8;

pub enum Event {
    /// A message's body. It is not parsed yet, because a parsed value can be far larger.
    Message(Result<Vec<u8>, Malformed>),
    DiskChanged,
    InputClosed,
}

pub struct Events {
    /// This channel is unbounded, so that the file watcher never blocks or loses an event.
    queue: Receiver<Event>,
    /// This one is bounded, and holds an item for each message in `queue`.
    slots: Receiver<()>,
}

impl Events {
    /// Starts to read `input`. The sender is for other sources of events.
    pub fn start(input: impl Read + Send + 'static) -> (Self, Sender<Event>) {
        let (sender, queue) = mpsc::channel();
        let (take_slot, slots) = mpsc::sync_channel(MAX_QUEUED_MESSAGES);
        let reader_sender = sender.clone();
        thread::spawn(move || read_messages(BufReader::new(input), &reader_sender, &take_slot));
        (Self { queue, slots }, sender)
    }

    /// The next event, or `None` if none comes before the timeout.
    pub fn next(&self, timeout: Option<Duration>) -> Option<Event> {
        let event = match timeout {
            Some(timeout) => self.queue.recv_timeout(timeout).ok()?,
            None => self.queue.recv().ok()?,
        };
        if matches!(event, Event::Message(_)) {
            let _ = self.slots.try_recv();
        }
        Some(event)
    }
}

/// A send fails only when the server has exited.
fn read_messages(mut input: impl BufRead, events: &Sender<Event>, take_slot: &SyncSender<()>) {
    while let Some(body) = wire::read(&mut input) {
        if take_slot.send(()).is_err() || events.send(Event::Message(body)).is_err() {
            return;
        }
    }
    let _ = events.send(Event::InputClosed);
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn start() -> Events {
        Events::start(Cursor::new("Content-Length: 2\r\n\r\n{}".repeat(100))).0
    }

    #[test]
    fn the_reader_stops_when_the_queue_is_full() {
        let Events { queue, slots } = start();
        assert_eq!(queue.iter().take(MAX_QUEUED_MESSAGES).count(), MAX_QUEUED_MESSAGES);
        // No slot was freed. Closing the slots ends the reader, and with it the queue.
        drop(slots);
        assert_eq!(queue.iter().count(), 0);
    }

    #[test]
    fn the_reader_goes_on_as_messages_are_taken() {
        let events = start();
        assert_eq!(std::iter::from_fn(|| events.next(None)).count(), 101);
    }
}
