//! The binary as a process that stays running: a server, or `lint --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// Makes a test fail instead of hanging.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Process {
    child: Child,
    output: Receiver<String>,
}

impl Process {
    /// `read` takes one piece from the output, which is stdout and stderr together.
    pub fn start(mut command: Command, read: fn(&mut dyn BufRead) -> Option<String>) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            let mut reader = BufReader::new(reader);
            std::iter::from_fn(|| read(&mut reader)).try_for_each(|piece| sender.send(piece))
        });
        Self { child, output }
    }

    pub fn next(&self) -> String {
        self.output.recv_timeout(PATIENCE).expect("no more output")
    }

    #[cfg(any(feature = "lsp", feature = "mcp"))]
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        std::io::Write::write_all(self.child.stdin.as_mut().unwrap(), bytes.as_ref()).unwrap();
    }

    /// Closes the input, and gives the exit code.
    pub fn finish(&mut self) -> i32 {
        drop(self.child.stdin.take());
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                return status.code().unwrap();
            }
            assert!(Instant::now() < deadline, "the process did not end");
            thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn line(reader: &mut dyn BufRead) -> Option<String> {
    reader.lines().next()?.ok()
}
