//! Prints results to stdout, and everything else to stderr. It takes only text that is safe to print.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};

use crate::engine::Report;
use crate::hosts::Severity;
use crate::output::Rendered;
use crate::output::escape::escape_commands;
use crate::output::safe_json::SafeJson;
use crate::output::style::{RED, paint, without_colours};
use crate::output::width::Width;
use crate::text::safe::{SafeText, safe};

static IS_STDOUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// The width that text on stdout must fit.
pub fn width() -> Width {
    width_of(terminal_size::terminal_size_of(io::stdout()))
}

/// Shells do not export `COLUMNS`, so it is set only if the user wants it. It then holds for a pipe too.
fn width_of(terminal: Option<(terminal_size::Width, terminal_size::Height)>) -> Width {
    let chosen = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).filter(|columns| *columns > 0);
    chosen.or(terminal.map(|(width, _)| usize::from(width.0))).map_or(Width::UNLIMITED, Width::new)
}

/// Like [`styled`], for text that is not yet fitted to the terminal.
pub fn wrapped(text: &SafeText) -> Result<()> {
    styled(&width().wrap(text))
}

/// Text for people; its colours are stripped unless stdout is a terminal that wants them.
pub fn styled(text: &SafeText) -> Result<()> {
    match anstream::AutoStream::choice(&io::stdout()) {
        // The stream could strip the colours too, but it would make one write for each run of text between them.
        anstream::ColorChoice::Never => plain(&without_colours(text)),
        _ => write(anstream::stdout().lock(), &escape_commands(text.as_str())),
    }
}

/// Prints text that has no colours, such as a diff.
pub fn plain(text: &SafeText) -> Result<()> {
    write(io::stdout().lock(), &escape_commands(text.as_str()))
}

pub fn json(json: &SafeJson) -> Result<()> {
    write(io::stdout().lock(), json.as_str())
}

pub fn findings(rendered: &Rendered) -> Result<()> {
    match rendered {
        Rendered::Text(text) => styled(text),
        Rendered::WorkflowCommands(commands) => write(io::stdout().lock(), commands.as_str()),
        Rendered::Json(document) => json(document),
    }
}

fn write(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        // The reader closed the pipe. The exit code still reports the result.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_STDOUT_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        result => result.context("cannot write the output"),
    }
}

/// Whether stdout is a pipe that its reader is known to have closed.
pub fn is_stdout_closed() -> bool {
    IS_STDOUT_CLOSED.load(Ordering::Relaxed)
}

/// Blocks until the reader of stdout closes it. Fails at once if stdout has no reader, for example if it is a file.
#[cfg(unix)]
pub fn wait_for_stdout_to_close() -> io::Result<()> {
    use std::os::fd::AsRawFd;

    let (mut poll, mut events) = (mio::Poll::new()?, mio::Events::with_capacity(1));
    let stdout = io::stdout().as_raw_fd();
    poll.registry().register(&mut mio::unix::SourceFd(&stdout), mio::Token(0), mio::Interest::WRITABLE)?;
    while !events.iter().any(|event| event.is_write_closed() || event.is_error()) {
        match poll.poll(&mut events, None) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => result?,
        }
    }
    IS_STDOUT_CLOSED.store(true, Ordering::Relaxed);
    Ok(())
}

/// A line on stderr.
pub fn note(line: &SafeText) {
    let line = width_of(terminal_size::terminal_size_of(io::stderr())).wrap(line);
    let _ = writeln!(anstream::stderr(), "{}", escape_commands(line.as_str().trim_end_matches('\n')));
}

/// Reports what made the run fail, if anything did.
pub fn failures(failures: &[String]) -> Status {
    for failure in failures {
        note(&safe!("{} {}", paint(RED, "error:"), failure));
    }
    if failures.is_empty() { Status::Clean } else { Status::Failed }
}

/// Prints the failures in `report`, and returns the exit status for its failures and findings.
pub fn exit_status(report: &Report) -> Status {
    let has_findings = report.count(Severity::Error) > 0 || report.failing_warnings > 0;
    failures(&report.failures).max(Status::findings_if(has_findings))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// Text for people
    #[default]
    #[value(alias = "full")]
    Text,
    /// One JSON document
    Json,
}

/// How a command ended, from best to worst. The value is the exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean = 0,
    Findings = 1,
    Failed = 2,
}

impl Status {
    pub fn findings_if(has_findings: bool) -> Self {
        if has_findings { Self::Findings } else { Self::Clean }
    }
}
