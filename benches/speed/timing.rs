//! Runs programs in turns, so that other load on the machine slows them equally.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

pub const BINARY: &str = env!("CARGO_BIN_EXE_skillcheck");

pub struct Job {
    program: &'static str,
    folder: PathBuf,
    arguments: Vec<String>,
    home: Option<PathBuf>,
}

/// The median wall time, and the most memory that any run held.
#[derive(Clone, Copy)]
pub struct Timing {
    pub seconds: f64,
    pub peak_bytes: u64,
}

impl Job {
    pub fn new(program: &'static str, folder: &Path, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().map(ToString::to_string).collect();
        Self { program, folder: folder.to_owned(), arguments, home: None }
    }

    /// Keeps `doctor` away from the real user's and administrator's files.
    pub fn home(self, home: &Path) -> Self {
        Self { home: Some(home.to_owned()), ..self }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(self.program);
        command.args(&self.arguments).current_dir(&self.folder).env("DO_NOT_TRACK", "1");
        if let Some(home) = &self.home {
            command.env_clear().env("HOME", home).env("SKILLCHECK_SYSTEM_DIR", home.join("etc"));
        }
        command
    }

    fn run(&self) -> Result<Timing> {
        let start = Instant::now();
        let used = self.command().stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
        ensure!(
            matches!(used.status.code(), Some(0 | 1)),
            "{} {:?} failed: {}",
            self.program,
            self.arguments,
            used.status
        );
        Ok(Timing { seconds: start.elapsed().as_secs_f64(), peak_bytes: used.rusage.maxrss })
    }
}

pub fn in_turns<const N: usize>(jobs: [Job; N], turns: usize) -> Result<[Timing; N]> {
    let mut runs: [Vec<Timing>; N] = std::array::from_fn(|_| Vec::new());
    // The first turn only warms the file cache.
    for turn in 0..=turns {
        for (job, runs) in jobs.iter().zip(&mut runs) {
            let timing = job.run()?;
            if turn > 0 {
                runs.push(timing);
            }
        }
    }
    Ok(runs.map(|mut runs| {
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Timing {
            seconds: runs[turns / 2].seconds,
            peak_bytes: runs.iter().map(|run| run.peak_bytes).max().unwrap_or(0),
        }
    }))
}

impl fmt::Display for Timing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:.1} ms, {:.0} MiB", self.seconds * 1e3, self.peak_bytes as f64 / f64::from(1 << 20))
    }
}
