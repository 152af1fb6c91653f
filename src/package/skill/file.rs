//! One file of a skill. Its text is read when first needed, and then kept.

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::data::DataSearch;
use super::markdown::{Markdown, link_syntax_offsets};
use crate::fs::{FileSource, Memory, ReadError};
use crate::limits::{self, over_limit};
use crate::paths;
use crate::text::source::{Encoding, Source};
use crate::text::words;

const MARKDOWN: [&str; 3] = ["md", "markdown", "mdx"];
const SCRIPTS: [&str; 28] = [
    "py", "sh", "bash", "zsh", "fish", "js", "mjs", "cjs", "ts", "mts", "rb", "pl", "php", "ps1", "bat", "cmd", "r",
    "lua", "go", "psm1", "vbs", "applescript", "command", "ksh", "pyw", "cts", "csx", "fsx",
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
    /// Its path in the file source that it comes from.
    pub origin: PathBuf,
    /// Whether it is a symlink that stays inside the skill, or is behind one.
    pub is_link: bool,
    /// Whether it is in the folder of another skill, which is checked separately.
    pub in_inner_skill: bool,
    category: Category,
    reader: Arc<Reader>,
    source: OnceLock<Result<Source, ReadError>>,
    /// Its size, and whether it is executable.
    status: OnceLock<(u64, bool)>,
    markdown: OnceLock<Markdown>,
    data_search: OnceLock<DataSearch>,
}

/// The kind of a file, according to its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Category {
    Markdown,
    Script,
    Binary,
    Other,
}

/// Reads the files of one skill, within one limit.
#[derive(Debug)]
pub struct Reader {
    files: Arc<dyn FileSource>,
    limit: ReadLimit,
}

impl Reader {
    pub fn new(files: Arc<dyn FileSource>) -> Arc<Self> {
        Arc::new(Self { files, limit: ReadLimit::default() })
    }
}

impl File {
    pub(super) fn new(path: String, origin: PathBuf, reader: &Arc<Reader>) -> Self {
        let category = match &path {
            path if paths::has_extension(path, &MARKDOWN) => Category::Markdown,
            path if paths::has_extension(path, &SCRIPTS) => Category::Script,
            path if paths::has_extension(path, &BINARY) => Category::Binary,
            _ => Category::Other,
        };
        let (source, status, markdown, data_search) = Default::default();
        let reader = reader.clone();
        Self {
            path,
            origin,
            is_link: false,
            in_inner_skill: false,
            category,
            reader,
            source,
            status,
            markdown,
            data_search,
        }
    }

    pub(super) fn unreadable(path: String, error: ReadError) -> Self {
        let nothing = Reader::new(Arc::new(Memory::default()));
        Self { source: Err(error).into(), ..Self::new(path, PathBuf::new(), &nothing) }
    }

    /// A file of which only the path is known. It counts as binary.
    pub fn without_content(path: String) -> Self {
        Self { source: Ok(Source::decode(vec![0; 4])).into(), ..Self::unreadable(path, ReadError::default()) }
    }

    /// This file as text, even if its extension is that of a binary file.
    pub fn with_text(self, text: String) -> Self {
        let category = if self.category == Category::Binary { Category::Other } else { self.category };
        Self { category, source: Ok(Source::decode(text.into_bytes())).into(), markdown: OnceLock::new(), ..self }
    }

    /// The file at `origin` in the same file source, at `path` in this file's skill.
    pub fn adopt(&self, origin: PathBuf, path: String) -> Self {
        Self::new(path, origin, &self.reader)
    }

    pub fn as_executable(&self) -> Self {
        Self { status: (self.size(), true).into(), ..self.clone() }
    }

    /// This file with other content, which is not written anywhere.
    pub fn with_bytes(&self, bytes: Vec<u8>) -> Self {
        let mut memory = Memory::default();
        memory.insert(self.origin.clone(), bytes, self.is_executable());
        let changed = Self::new(self.path.clone(), self.origin.clone(), &Reader::new(Arc::new(memory)));
        Self { is_link: self.is_link, in_inner_skill: self.in_inner_skill, ..changed }
    }

    pub fn source(&self) -> Result<&Source, &ReadError> {
        let read = || {
            self.reader.limit.check()?;
            let source = self.reader.files.read_source(&self.origin)?;
            self.reader.limit.spend(&source, self.is_markdown())?;
            Ok(source)
        };
        self.source.get_or_init(read).as_ref()
    }

    /// Empty for a file that is binary or cannot be read.
    pub fn text(&self) -> &str {
        if self.category == Category::Binary { "" } else { self.source().map_or("", |source| &source.text) }
    }

    /// The file's exact content, up to the size of a whole skill.
    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match self.source.get() {
            Some(Ok(source)) => Ok(Cow::Borrowed(source.bytes())),
            _ => self.reader.files.read(&self.origin, limits::SKILL_BYTES).map(Cow::Owned),
        }
    }

    /// Whether it may be text, but is too large for [`File::text`]. Markdown of that size is refused instead.
    fn is_large_data(&self) -> bool {
        matches!(self.category, Category::Script | Category::Other)
            && self.source().is_err_and(|error| error.is_over_limit)
            && self.size() > limits::TEXT_FILE_BYTES
    }

    /// Whether only the search for secrets reads it.
    pub fn is_data(&self) -> bool {
        self.is_binary() || self.is_large_data()
    }

    pub fn data_search(&self) -> &DataSearch {
        self.data_search.get_or_init(|| match (self.is_data() || self.source().is_ok()).then(|| self.bytes()) {
            // Plain UTF-8 holds nothing that its text does not show.
            Some(Ok(bytes)) if bytes.len() != self.text().len() || memchr::memchr(0, &bytes).is_some() => {
                DataSearch::new(&bytes)
            }
            Some(Err(error)) => DataSearch { read_error: Some(error.into()), ..DataSearch::default() },
            _ => DataSearch::default(),
        })
    }

    pub fn markdown(&self) -> &Markdown {
        self.markdown.get_or_init(|| Markdown::parse(self.text()))
    }

    fn status(&self) -> (u64, bool) {
        *self.status.get_or_init(|| match self.reader.files.metadata(&self.origin) {
            // On a system without executable bits, a `#!` line is the best sign of one.
            Ok(metadata) => (metadata.size, metadata.is_executable.unwrap_or_else(|| self.text().starts_with("#!"))),
            Err(_) => (0, false),
        })
    }

    pub fn size(&self) -> u64 {
        self.status().0
    }

    pub fn is_executable(&self) -> bool {
        self.status().1
    }

    pub fn is_markdown(&self) -> bool {
        self.category == Category::Markdown
    }

    pub fn is_binary(&self) -> bool {
        self.category == Category::Binary || self.source().is_ok_and(|source| source.encoding == Encoding::Binary)
    }

    pub fn has_markdown_name(path: &str) -> bool {
        paths::has_extension(path, &MARKDOWN)
    }

    pub fn has_script_name(path: &str) -> bool {
        paths::has_extension(path, &SCRIPTS)
    }

    /// Whether it is meant to be run, not read.
    pub fn is_script(&self) -> bool {
        self.category == Category::Script || (!self.is_markdown() && self.text().starts_with("#!"))
    }
}

/// What the files of one skill have used so far.
#[derive(Debug, Default)]
pub struct ReadLimit {
    bytes: AtomicU64,
    markup: AtomicU64,
    links: AtomicU64,
}

impl ReadLimit {
    /// Fails once no more text may be read.
    pub fn check(&self) -> io::Result<()> {
        if self.bytes.load(Ordering::Relaxed) > limits::SKILL_BYTES {
            return Err(over_limit(format!("the skill contains over {} MiB of text", limits::SKILL_BYTES >> 20)));
        }
        Ok(())
    }

    /// Counts the file, and fails if that exceeds a limit. Parse time grows with the number of markup characters.
    pub fn spend(&self, source: &Source, is_markdown: bool) -> io::Result<()> {
        let bytes = self.bytes.fetch_add(source.size(), Ordering::Relaxed) + source.size();
        self.check()?;
        if is_markdown && bytes > limits::UNCOUNTED_BYTES {
            let markup = source.text.bytes().filter(|byte| is_markup(*byte)).count();
            add(&self.markup, markup, limits::MARKUP_CHARACTERS, "line endings and markup characters")?;
            add(&self.links, link_syntax_offsets(&source.text).count(), limits::LINKS_PER_SKILL, "links")?;
        }
        Ok(())
    }
}

fn add(total: &AtomicU64, count: usize, limit: u64, what: &str) -> io::Result<()> {
    if total.fetch_add(count as u64, Ordering::Relaxed) + count as u64 > limit {
        return Err(over_limit(format!("the skill's Markdown has over {} {what}", words::number(limit as usize))));
    }
    Ok(())
}

fn is_markup(byte: u8) -> bool {
    matches!(
        byte,
        b'\n' | b'\r' | b'*' | b'_' | b'`' | b'[' | b']' | b'<' | b'>' | b'|' | b'&' | b'\\' | b'#' | b'-' | b'+'
    )
}
