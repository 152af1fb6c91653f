//! Reads files out of git's object store, each when it is first needed.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::{HashMap, HashSet};

use crate::fs::git::{self, program};
use crate::limits;

#[derive(Debug)]
pub struct Objects {
    top: PathBuf,
    commit: String,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    contents: Option<CatFile>,
    headers: Option<CatFile>,
    sizes: HashMap<String, Option<u64>>,
    /// The objects that were requested, and that git could not provide.
    missed: HashSet<String>,
}

impl Objects {
    pub fn new(top: &Path, commit: &str) -> Arc<Self> {
        Arc::new(Self { top: top.to_owned(), commit: commit.to_owned(), state: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One file of a commit.
#[derive(Clone, Debug)]
pub struct Blob {
    pub objects: Arc<Objects>,
    pub id: String,
    /// Whether every checkout gives it CRLF line endings.
    pub gets_crlf: bool,
}

impl Blob {
    /// `None` if git does not have it.
    pub fn size(&self) -> Option<u64> {
        let mut state = self.objects.state();
        if let Some(size) = state.sizes.get(&self.id) {
            return *size;
        }
        let size = CatFile::request(&mut state.headers, &self.objects.top, "--batch-check", |git| git.header(&self.id));
        *state.sizes.entry(self.id.clone()).or_insert(size.ok())
    }

    pub fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut state = self.objects.state();
        let result =
            CatFile::request(&mut state.contents, &self.objects.top, "--batch", |git| git.content(&self.id, limit));
        if result.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::FileTooLarge) {
            state.missed.insert(self.id.clone());
        }
        let bytes = result?;
        Ok(if self.gets_crlf && !bytes.contains(&b'\r') { git::with_crlf(&bytes) } else { bytes })
    }

    pub fn fetch_command_if_missed(&self) -> Option<String> {
        let Objects { top, commit, .. } = &*self.objects;
        let is_missed = self.objects.state().missed.contains(&self.id);
        is_missed.then(|| program::refetch_for_user(top, commit))
    }
}

/// A running `git cat-file`, which answers one object after another.
#[derive(Debug)]
struct CatFile {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl CatFile {
    /// Starts git if it does not run. After an error it is stopped, because an answer may be half read.
    fn request<T>(
        running: &mut Option<Self>,
        top: &Path,
        mode: &str,
        ask: impl FnOnce(&mut Self) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut git = running.take().map_or_else(|| Self::start(top, mode), Ok)?;
        let answer = ask(&mut git)?;
        *running = Some(git);
        Ok(answer)
    }

    fn start(top: &Path, mode: &str) -> io::Result<Self> {
        let mut git = program::command(top);
        git.args(["cat-file", mode]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = git.spawn()?;
        let answers = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { child, answers })
    }

    /// The object's size. Git answers `ID blob SIZE`, or `ID missing`.
    fn header(&mut self, id: &str) -> io::Result<u64> {
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(format!("{id}\n").as_bytes())?;
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        let size = line.split_whitespace().nth(2).and_then(|size| size.parse().ok());
        size.ok_or_else(|| io::Error::other("git does not have it"))
    }

    fn content(&mut self, id: &str, limit: u64) -> io::Result<Vec<u8>> {
        let size = self.header(id)?;
        if size > limit {
            return Err(limits::too_large(size, limit));
        }
        // A line ending follows the content.
        let mut bytes = vec![0; size as usize + 1];
        self.answers.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl Drop for CatFile {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
