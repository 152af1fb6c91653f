//! Searches what a file's text does not show: binary data, and the archives inside a skill. An archive is opened in
//! memory, and is known by its content, as any extension may hide it.

use std::io::{self, Cursor, Read};

use flate2::read::MultiGzDecoder;
use foldhash::HashSet;
use zip::ZipArchive;

use crate::fs::ReadError;
use crate::fs::zip::other_format;
use crate::limits::{self, over_limit};
use crate::text::secrets;
use crate::text::words::{head, number};

/// The result of the search of one file. The file's content is not kept.
#[derive(Clone, Debug, Default)]
pub struct DataSearch {
    /// Each secret once.
    pub secrets: Vec<SecretInData>,
    pub read_error: Option<ReadError>,
    /// Why a part of an archive was not searched.
    pub unsearched: Option<String>,
}

#[derive(Clone, Debug)]
pub struct SecretInData {
    pub secret: String,
    pub kind: secrets::SecretKind,
    pub line: usize,
    /// The path through the archives that hold it; empty in the file itself.
    pub entry: String,
}

impl DataSearch {
    pub(super) fn new(bytes: &[u8]) -> Self {
        let (mut secrets, mut seen) = (Vec::new(), HashSet::default());
        let visit = &mut |entry: &str, bytes: &[u8]| {
            secrets::find_in_bytes(bytes, |kind, secret, line| {
                if secrets.len() <= limits::FINDINGS_PER_RULE && seen.insert(secret.to_owned()) {
                    secrets.push(SecretInData { secret: secret.to_owned(), kind, line, entry: entry.to_owned() });
                }
            });
        };
        let bytes_left = limits::SKILL_BYTES.min(bytes.len() as u64 * limits::ARCHIVE_RATIO);
        let unsearched = Walk { visit, bytes_left }.file("", bytes, 0).err().map(|error| error.to_string());
        Self { secrets, read_error: None, unsearched }
    }
}

/// Gets an entry's path, which leads through the archives that hold it, and its content.
type Visitor<'a> = &'a mut dyn FnMut(&str, &[u8]);

/// Visits the entries of a file at any depth, and then the file. An error is the first reason why a part was not visited.
struct Walk<'a> {
    visit: Visitor<'a>,
    bytes_left: u64,
}

impl Walk<'_> {
    fn file(&mut self, path: &str, bytes: &[u8], depth: usize) -> io::Result<()> {
        let format = other_format(bytes);
        let result = match bytes {
            _ if depth > limits::ARCHIVE_DEPTH => {
                return Err(over_limit(format!("archives are nested over {} levels deep", limits::ARCHIVE_DEPTH)));
            }
            _ if format == Some("tar") => self.tar(path, bytes, depth),
            _ if format == Some("gzip") => self.entry(path, "", MultiGzDecoder::new(bytes), depth),
            _ if let Some(format) = format => Err(io::Error::other(format!("skillcheck cannot open {format}"))),
            _ if is_zip(bytes) => self.zip(path, bytes, depth),
            _ => Ok(()),
        };
        // An archive also holds names and comments, and a damaged one may hold anything.
        (self.visit)(path, bytes);
        result
    }

    /// A header may give a false size, so the read itself has the limit.
    fn entry(&mut self, archive: &str, name: &str, reader: impl Read, depth: usize) -> io::Result<()> {
        let mut content = Vec::new();
        let read = reader.take(self.bytes_left).read_to_end(&mut content);
        self.bytes_left -= content.len() as u64;
        let is_cut = self.bytes_left == 0;
        let path = format!("{archive}/{}", head(name, limits::ZIP_NAME_BYTES));
        let inner = self.file(path.trim_matches('/'), &content, depth + 1);
        if is_cut {
            let (ratio, mib) = (limits::ARCHIVE_RATIO, limits::SKILL_BYTES >> 20);
            return Err(over_limit(format!("it unpacks to over {ratio} times its size or {mib} MiB")));
        }
        read.and(inner)
    }

    fn zip(&mut self, path: &str, bytes: &[u8], depth: usize) -> io::Result<()> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(io::Error::other)?;
        if zip.len() > limits::SKILL_FILES {
            return Err(over_limit(format!("it has over {} entries", number(limits::SKILL_FILES))));
        }
        let mut result = Ok(());
        for index in 0..zip.len() {
            result = result.and(zip.by_index(index).map_err(io::Error::other).and_then(|entry| {
                let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
                self.entry(path, &name, entry, depth)
            }));
        }
        result
    }

    /// Each entry is a header, with its name and its size in octal, and then its content in whole blocks.
    fn tar(&mut self, path: &str, mut rest: &[u8], depth: usize) -> io::Result<()> {
        const BLOCK: usize = 512;
        let mut result = Ok(());
        while let Some((header, after)) = rest.split_at_checked(BLOCK).filter(|(header, _)| header[0] != 0) {
            let [name, size] = [&header[..100], &header[124..136]].map(String::from_utf8_lossy);
            let size = usize::from_str_radix(size.trim_matches(['\0', ' ']), 8).ok();
            let content = size.and_then(|size| after.get(..size)).ok_or_else(|| io::Error::other("it is damaged"))?;
            result = result.and(self.entry(path, name.trim_end_matches('\0'), content, depth));
            rest = after.get(content.len().next_multiple_of(BLOCK)..).unwrap_or_default();
        }
        result
    }
}

/// A program, such as a Python zipapp, may come before a zip. Then only its last record shows it.
fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.last_chunk::<22>().is_some_and(|end| end.starts_with(b"PK\x05\x06"))
}
