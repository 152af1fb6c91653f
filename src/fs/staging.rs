//! Holds a run's archives on disk until all are built, so that they need no memory and appear together.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

use super::write::{self, TEMPORARY_PREFIX};
use super::{Disk, FileSource};

/// A temporary folder inside the output folder. If no file is moved out of it, it leaves no trace.
pub struct Staging {
    output: PathBuf,
    /// The folders that have to be created for it, from the deepest.
    new_folders: Vec<PathBuf>,
    folder: OnceLock<io::Result<TempDir>>,
    count: AtomicUsize,
}

pub struct Staged {
    path: PathBuf,
    pub size: u64,
    pub sha256: String,
}

pub trait Sink: Write + Seek {}
impl<T: Write + Seek> Sink for T {}

impl Staging {
    pub fn new(output: &Path) -> Self {
        let new_folders = output.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
        Self { output: output.to_owned(), new_folders, folder: OnceLock::new(), count: AtomicUsize::new(0) }
    }

    pub fn add(&self, write: impl FnOnce(&mut dyn Sink) -> anyhow::Result<()>) -> anyhow::Result<Staged> {
        let folder = self.folder.get_or_init(|| {
            fs::create_dir_all(&self.output)?;
            tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(&self.output)
        });
        let folder = folder.as_ref().map_err(|error| io::Error::new(error.kind(), error.to_string()))?;
        let path = folder.path().join(self.count.fetch_add(1, Ordering::Relaxed).to_string());
        let mut file = BufWriter::new(File::create_new(&path)?);
        write(&mut file)?;
        file.flush()?;
        Ok(Staged { size: fs::metadata(&path)?.len(), sha256: Disk.sha256(&path)?, path })
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        if self.folder.take().is_some() {
            for folder in &self.new_folders {
                // This fails if the folder has any file, and then it must stay.
                let _ = fs::remove_dir(folder);
            }
        }
    }
}

impl Staged {
    /// A symlink at `path` is replaced, not followed.
    pub fn move_to(&self, path: &Path) -> io::Result<()> {
        write::move_over(&self.path, path)
    }
}

/// The name of a zip's first entry, without reading the rest.
pub fn first_entry(path: &Path) -> Option<String> {
    let mut archive = zip::ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?;
    Some(archive.by_index_raw(0).ok()?.name().ok()?.into_owned())
}

/// The folder is deleted when this is dropped.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        tempfile::Builder::new().prefix("skillcheck-").tempdir().map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Creates the file at the relative `path`, and the folders above it.
    pub fn write(&self, path: &str, text: &str) -> io::Result<()> {
        let path = self.path().join(path);
        super::write::create_parent(&path)?;
        fs::write(path, text)
    }
}
