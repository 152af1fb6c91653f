//! `skillcheck lint --watch`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;

use anyhow::Result;

use super::baseline::Search;
use super::input::Input;
use super::print;
use super::status::Status;
use crate::engine::Report;
use crate::paths;
use crate::report::Format;
use crate::text::safe::{SafeText, safe};
use crate::watch::{Interest, SETTLING_TIME};

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[3J\x1b[H";

/// Checks now and after each change, until interrupted or nobody reads the output. Of failures, only one of the first
/// check ends the run.
///
/// `search` gives the baseline files, and the skills.
pub fn run(
    input: &Input,
    format: Format,
    search: impl Fn() -> Result<(Vec<PathBuf>, Search)>,
    check: impl Fn(Search) -> Result<Report>,
    show: impl Fn(&Report) -> Result<()>,
) -> Result<Status> {
    let (sender, changes) = mpsc::channel();
    // Elsewhere, the next write finds it out.
    #[cfg(unix)]
    thread::spawn({
        let sender = sender.clone();
        move || print::wait_to_lose_reader().map(|()| sender.send(()))
    });
    let (mut _watch, mut shown, mut of_skills) = (None, None, Interest::default());
    loop {
        let searched = search();
        // A skill may lie above a named file or behind a symlink. While the search fails, the last ones stay watched.
        if let Ok((baselines, Search { found, .. })) = &searched {
            of_skills = Interest::default();
            of_skills.add(baselines.clone());
            found.roots.iter().for_each(|root| of_skills.add_skill(root));
        }
        let (mut interest, sender) = (of_skills.clone(), sender.clone());
        input.paths().iter().for_each(|path| interest.add_tree(&paths::absolute(path)));
        interest.add(input.config_file().map(|file| paths::absolute(file)));
        // Before the check, so that no edit falls between the two.
        _watch = Some(interest.watch(move || sender.send(()).unwrap_or_default())?);

        let report = match searched.and_then(|(_, search)| check(search)) {
            Err(error) if shown.is_none() => return Err(error),
            result => result.map_err(|error| format!("{error:#}")),
        };
        // The same result is not shown twice, or output sent to a file in a watched folder would never end.
        let result = Some(report.as_ref().map(|report| Format::Json.render(report)).map_err(String::clone));
        if result != shown {
            shown = result;
            if matches!(format, Format::Full | Format::Concise) && io::stdout().is_terminal() {
                print::styled(&SafeText::literal(CLEAR_SCREEN))?;
            }
            let failures = match report {
                Ok(report) => show(&report).map(|()| report.failures)?,
                Err(failure) => vec![failure],
            };
            print::failures(&failures);
            print::note(&safe!("Watching for changes; press Ctrl-C to stop."));
        }
        if !print::has_lost_reader() {
            changes.recv()?;
        }
        if print::has_lost_reader() {
            return Ok(Status::Clean);
        }
        thread::sleep(SETTLING_TIME);
        changes.try_iter().for_each(drop);
    }
}
