//! `skillcheck lint --watch`.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;

use super::input::Input;
use super::print::{self, Status};
use crate::commands::watch::{DEBOUNCE, WatchList};
use crate::engine::{Checker, Report};
use crate::output::Format;
use crate::output::width::Width;
use crate::package::discover::Found;
use crate::paths;
use crate::text::safe::{SafeText, safe};

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[3J\x1b[H";

/// Checks now and after each change, until it is interrupted or nobody reads the output. A failure ends the run only
/// if it happens in the first check.
pub fn run(
    input: &Input,
    format: Format,
    search: impl Fn() -> Result<(Checker, Found)>,
    check: impl Fn(Checker, Found) -> Result<Report>,
    show: impl Fn(&Report) -> Result<()>,
) -> Result<Status> {
    let (sender, changes) = mpsc::channel();
    // On other systems, the next write notices that the reader is gone.
    #[cfg(unix)]
    thread::spawn({
        let sender = sender.clone();
        move || print::wait_for_stdout_to_close().map(|()| sender.send(()))
    });
    let mut _watch = None;
    let mut last_shown = None;
    let mut skill_paths = WatchList::default();
    loop {
        let mut searched = search();
        // A skill may be above a named file, or behind a symlink. While the search fails, the last skills stay watched.
        if let Ok((checker, found)) = &mut searched {
            skill_paths = WatchList::default();
            skill_paths.add(checker.baseline_files(found));
            for root in &found.roots {
                skill_paths.add_skill(checker.tree(), root);
            }
        }
        let mut watched = skill_paths.clone();
        let tree = input.tree();
        for path in input.paths() {
            watched.add_search(&tree, &paths::absolute(&path));
        }
        watched.add(input.config_file().map(|file| paths::absolute(file)));
        // The watch starts before the check, so that no edit is missed between the two.
        let sender = sender.clone();
        _watch = Some(watched.watch(move || sender.send(()).unwrap_or_default())?);
        let report = match searched.and_then(|(checker, found)| check(checker, found)) {
            Err(error) if last_shown.is_none() => return Err(error),
            result => result.map_err(|error| format!("{error:#}")),
        };
        // The same result is not shown twice. Otherwise, output to a watched file would cause an endless loop.
        let content = |report: &Report| {
            (Format::Json.render(report, Width::UNLIMITED), report.failing_warnings, report.failures.clone())
        };
        let result = Some(report.as_ref().map(content).map_err(String::clone));
        if result != last_shown {
            last_shown = result;
            if format.is_for_people() && io::stdout().is_terminal() {
                print::styled(&SafeText::literal(CLEAR_SCREEN))?;
            }
            let failures = match report {
                Ok(report) => show(&report).map(|()| report.failures)?,
                Err(failure) => vec![failure],
            };
            print::failures(&failures);
            print::note(&safe!("Watching for changes; press Ctrl-C to stop."));
        }
        if !print::is_stdout_closed() {
            changes.recv()?;
        }
        if print::is_stdout_closed() {
            return Ok(Status::Clean);
        }
        thread::sleep(DEBOUNCE);
        // The next check covers every change so far.
        while changes.try_recv().is_ok() {}
    }
}
