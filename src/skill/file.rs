//! One file of a skill, read when first needed and then only once.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::budget::Budget;
use super::markdown::Markdown;
use crate::text::source::{Encoding, Source};
use crate::{limits, paths};

const MARKDOWN: [&str; 3] = ["md", "markdown", "mdx"];
const SCRIPTS: [&str; 19] = [
    "py", "sh", "bash", "zsh", "fish", "js", "mjs", "cjs", "ts", "mts", "rb", "pl", "php", "ps1", "bat", "cmd", "r",
    "lua", "go",
];
const BINARY: [&str; 38] = [
    "png", "jpg", "jpeg", "gif", "webp", "ico", "icns", "bmp", "tiff", "avif", "pdf", "zip", "skill", "gz", "tgz",
    "xz", "tar", "7z", "jar", "docx", "xlsx", "pptx", "ttf", "otf", "woff", "woff2", "mp3", "mp4", "wav", "mov",
    "webm", "wasm", "exe", "dll", "so", "bin", "sqlite", "parquet",
];

#[derive(Clone, Debug)]
pub struct File {
    /// Its path inside the skill, with `/`.
    pub path: String,
    /// Where it is read from; `None` for a file of an archive.
    pub disk: Option<PathBuf>,
    /// Whether it is a symlink, or lies behind one, that stays inside the skill.
    pub is_link: bool,
    /// Whether it lies in the folder of another skill, which is checked as that skill.
    pub in_inner_skill: bool,
    /// Whether a folder listing has shown it to be a regular file.
    pub(super) is_listed: bool,
    by_name: ByName,
    source: OnceLock<Result<Source, Unread>>,
    /// The content of a file that is only in memory, and too large to be read as text.
    oversized: Option<Vec<u8>>,
    status: OnceLock<Status>,
    markdown: OnceLock<Markdown>,
    /// Shared by the files of a skill on disk.
    pub(super) budget: Option<Arc<Budget>>,
}

/// What a file's extension says that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ByName {
    Markdown,
    Script,
    Binary,
    Other,
}

#[derive(Clone, Debug)]
pub struct Unread {
    pub cause: String,
    pub is_over_limit: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Status {
    size: u64,
    is_executable: bool,
}

impl From<io::Error> for Unread {
    fn from(error: io::Error) -> Self {
        Self::from(&error)
    }
}

impl From<&io::Error> for Unread {
    fn from(error: &io::Error) -> Self {
        Self { is_over_limit: error.kind() == io::ErrorKind::FileTooLarge, cause: error.to_string() }
    }
}

impl File {
    pub fn on_disk(path: String, disk: PathBuf) -> Self {
        Self { disk: Some(disk), ..Self::named(path) }
    }

    pub fn in_memory(path: String, bytes: Vec<u8>, is_executable: bool) -> Self {
        let status = Status { size: bytes.len() as u64, is_executable };
        let (source, oversized) = match status.size > limits::TEXT_FILE_BYTES {
            true => (Err(limits::too_large(status.size, limits::TEXT_FILE_BYTES).into()), Some(bytes)),
            false => (Ok(Source::decode(bytes)), None),
        };
        Self { source: source.into(), oversized, status: status.into(), ..Self::named(path) }
    }

    pub fn unread(path: String, why: Unread) -> Self {
        Self { source: Err(why).into(), ..Self::named(path) }
    }

    fn named(path: String) -> Self {
        let (source, status, markdown) = Default::default();
        let kinds = [(&MARKDOWN[..], ByName::Markdown), (&SCRIPTS, ByName::Script), (&BINARY, ByName::Binary)];
        let by_name =
            kinds.iter().find(|(known, _)| paths::has_extension(&path, known)).map_or(ByName::Other, |(_, kind)| *kind);
        Self {
            path,
            by_name,
            is_listed: false,
            disk: None,
            is_link: false,
            in_inner_skill: false,
            source,
            oversized: None,
            status,
            markdown,
            budget: None,
        }
    }

    /// This file with other content, which is not written anywhere.
    pub fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        let changed = Self::in_memory(self.path.clone(), bytes, self.is_executable());
        Self { disk: self.disk.clone(), is_link: self.is_link, in_inner_skill: self.in_inner_skill, ..changed }
    }

    pub fn source(&self) -> Result<&Source, &Unread> {
        let read = || {
            self.budget.as_deref().map_or(Ok(()), Budget::check)?;
            let disk = self.disk.as_deref().unwrap_or("".as_ref());
            let source = if self.is_listed { Source::read_regular(disk) } else { Source::read(disk) }?;
            self.budget.as_ref().map_or(Ok(()), |budget| budget.spend(&source, self.is_markdown()))?;
            Ok(source)
        };
        self.source.get_or_init(read).as_ref()
    }

    /// Empty for a file that is binary or cannot be read.
    pub fn text(&self) -> &str {
        if self.by_name == ByName::Binary { "" } else { self.source().map_or("", |source| &source.text) }
    }

    /// The file's exact content, up to the size of a whole skill.
    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        let as_text = self.source.get().and_then(|source| source.as_ref().ok()).map(Source::bytes);
        match (as_text.or(self.oversized.as_deref()), &self.disk) {
            (Some(bytes), _) => Ok(Cow::Borrowed(bytes)),
            (_, Some(disk)) if disk.is_file() => crate::fs::disk::read_bytes(disk, limits::SKILL_BYTES).map(Cow::Owned),
            _ => Err(io::Error::other("not a readable file")),
        }
    }

    /// Whether it may be text, but is too large for [`File::text`]. Markdown of that size is refused instead.
    pub fn is_large_data(&self) -> bool {
        matches!(self.by_name, ByName::Script | ByName::Other)
            && self.source().is_err_and(|why| why.is_over_limit)
            && self.size() > limits::TEXT_FILE_BYTES
    }

    pub fn markdown(&self) -> &Markdown {
        self.markdown.get_or_init(|| Markdown::parse(self.text()))
    }

    fn status(&self) -> Status {
        *self.status.get_or_init(|| {
            let Some(metadata) = self.disk.as_ref().and_then(|disk| disk.metadata().ok()) else {
                return Status::default();
            };
            #[cfg(unix)]
            let is_executable = std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0;
            // Without executable bits on the system, a shebang is the best sign of one.
            #[cfg(not(unix))]
            let is_executable = self.text().starts_with("#!");
            Status { size: metadata.len(), is_executable }
        })
    }

    pub fn size(&self) -> u64 {
        self.status().size
    }

    pub fn is_executable(&self) -> bool {
        self.status().is_executable
    }

    pub fn is_markdown(&self) -> bool {
        self.by_name == ByName::Markdown
    }

    pub fn is_binary(&self) -> bool {
        self.by_name == ByName::Binary || self.source().is_ok_and(|source| source.encoding == Encoding::Binary)
    }

    /// Whether it is there to be run, not read.
    pub fn is_script(&self) -> bool {
        let is_code = self.by_name == ByName::Script;
        is_code || (!self.is_markdown() && self.text().starts_with("#!"))
    }
}
