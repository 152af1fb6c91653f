//! A running `claude`, read line by line with a timeout.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::commands::triggers::backend::{CallError, ErrorKind};
use crate::limits;
use crate::text::words;

/// Ends a run that keeps printing, but never answers.
const MAX_RUN: Duration = Duration::from_secs(600);

/// The program is killed when this is dropped.
pub struct Process {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
    timeout: Duration,
    deadline: Instant,
}

impl Process {
    /// `input` goes to stdin, where it cannot be taken for a flag and has no limit on its length.
    pub fn start(mut command: Command, input: String, timeout: Duration) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            // If the program does not read its input, its output says why.
            thread::spawn(move || stdin.write_all(input.as_bytes()));
        }
        let (stdout, stderr) = (lines(child.stdout.take()), lines(child.stderr.take()));
        Ok(Self { child, stdout, stderr, timeout, deadline: Instant::now() + timeout.max(MAX_RUN) })
    }

    /// The end of the output is an error, because the caller stops reading at the answer.
    pub fn next_line(&mut self) -> Result<String, CallError> {
        let message = match self.stdout.recv_timeout(self.timeout) {
            Ok(line) if Instant::now() < self.deadline => return Ok(line),
            Ok(_) | Err(RecvTimeoutError::Timeout) => "Claude Code timed out; try a longer `--timeout`".to_owned(),
            Err(RecvTimeoutError::Disconnected) => {
                let complaint = self.stderr.recv_timeout(Duration::from_secs(1));
                let complaint = complaint.map(|line| format!(": {}", words::quote(&line))).unwrap_or_default();
                format!(
                    "Claude Code ended with no answer{complaint}; update it, and check that `claude -p hello` works"
                )
            }
        };
        Err(ErrorKind::NoReply.error(message))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if the program has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Reads on another thread, because a pipe has no timeout. Empty lines are skipped.
fn lines(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    if let Some(pipe) = pipe {
        thread::spawn(move || {
            let lines = BufReader::new(pipe.take(limits::API_DOWNLOAD_BYTES)).split(b'\n').map_while(Result::ok);
            let texts = lines.map(|line| String::from_utf8_lossy(&line).trim().to_owned());
            texts.filter(|text| !text.is_empty()).try_for_each(|text| sender.send(text))
        });
    }
    receiver
}
