//! Unpacks a zip into memory.

use std::collections::BTreeSet;
use std::io::{self, Cursor, Read};

use foldhash::HashSet;
use zip::{CompressionMethod, ZipArchive};

use super::memory::Memory;
use crate::limits::{self, over_limit};
use crate::paths;
use crate::text::words;

const CENTRAL_HEADER: &[u8] = b"PK\x01\x02";

#[derive(Default)]
pub struct Unpacked {
    /// The regular files, under their `paths`.
    pub files: Memory,
    /// Relative, with `/`.
    pub paths: BTreeSet<String>,
    pub other_entries: OtherEntries,
}

/// The entries that are not simply a file with a good name.
#[derive(Clone, Debug, Default)]
pub struct OtherEntries {
    /// Names that are absolute or hold `..`. These entries are never read.
    pub unsafe_names: Vec<String>,
    pub repeated_names: Vec<String>,
    pub backslash_names: Vec<String>,
    /// Names that are not UTF-8, as CP437 gives them. Their author may have meant another code page.
    pub legacy_names: Vec<String>,
    pub symlinks: Vec<String>,
    pub folder_count: usize,
    /// Whether there are files in `__MACOSX`. They are never read.
    pub has_macos_folder: bool,
}

pub fn unpack(bytes: &[u8]) -> io::Result<Unpacked> {
    // Counted first, because the zip crate allocates for every entry.
    if memchr::memmem::find_iter(bytes, CENTRAL_HEADER).nth(limits::SKILL_FILES).is_some() {
        return Err(over_limit(format!("it has over {} entries", words::number(limits::SKILL_FILES))));
    }
    let mut zip =
        ZipArchive::new(Cursor::new(bytes)).map_err(|error| io::Error::other(format!("not a zip ({error})")))?;
    let mut unpacked = Unpacked::default();
    let other = &mut unpacked.other_entries;
    other.repeated_names = repeated_names(bytes, zip.central_directory_start());
    let mut bytes_left = limits::SKILL_BYTES;
    for index in 0..zip.len() {
        let method = zip.by_index_raw(index).map_err(io::Error::other)?.compression();
        if ![CompressionMethod::Stored, CompressionMethod::Deflated].contains(&method) {
            let cause = "skillcheck reads only stored and deflated entries, and this zip uses another compression";
            return Err(io::Error::new(io::ErrorKind::Unsupported, cause));
        }
        let mut entry = zip.by_index(index).map_err(io::Error::other)?;
        if entry.name_raw().len() > limits::ZIP_NAME_BYTES {
            return Err(over_limit(format!("an entry's name is over {} bytes", words::number(limits::ZIP_NAME_BYTES))));
        }
        // A name that is not UTF-8 is read as CP437, the format's default.
        let written = entry.name().map_err(io::Error::other)?.into_owned();
        let name = written.replace('\\', "/");
        if name.starts_with('/') || name.split('/').any(|part| part == "..") || name.get(1..3) == Some(":/") {
            other.unsafe_names.push(written);
            continue;
        }
        if str::from_utf8(entry.name_raw()).is_err() {
            other.legacy_names.push(name.clone());
        }
        if written != name {
            other.backslash_names.push(written);
        }
        let path = paths::join("", &name);
        // One of the folders is the skill's own.
        if path.matches('/').count() > limits::FOLDER_DEPTH + 1 {
            return Err(limits::too_deep());
        }
        if name.ends_with('/') {
            other.folder_count += 1;
        } else if entry.is_symlink() {
            other.symlinks.push(path);
        } else if paths::is_under(&path, "__MACOSX") {
            other.has_macos_folder = true;
        } else {
            // The size in the header may be false, so the read has a limit too.
            let mut content = Vec::new();
            if entry.size() > bytes_left
                || (&mut entry).take(bytes_left + 1).read_to_end(&mut content)? as u64 > bytes_left
            {
                return Err(over_limit(format!("it unpacks to over {} MiB", limits::SKILL_BYTES >> 20)));
            }
            bytes_left -= content.len() as u64;
            let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            unpacked.files.insert(path.clone().into(), content, is_executable);
            // The same name may be written in two encodings.
            if !unpacked.paths.insert(path.clone()) && other.repeated_names.is_empty() {
                other.repeated_names.push(path);
            }
        }
    }
    Ok(unpacked)
}

/// The zip crate keeps one entry for each name, so only the central directory shows a repeated one.
fn repeated_names(bytes: &[u8], directory_start: u64) -> Vec<String> {
    let mut seen = HashSet::default();
    let mut repeated = BTreeSet::new();
    let mut rest = bytes.get(directory_start as usize..).unwrap_or_default();
    while let Some(header) = rest.get(..46).filter(|header| header.starts_with(CENTRAL_HEADER)) {
        let [name_len, extra_len, comment_len] =
            [28, 30, 32].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
        let raw = rest.get(46..46 + name_len).unwrap_or_default();
        // Compared byte for byte: names in a legacy encoding may differ only in bytes that are not UTF-8.
        let key: String = raw.iter().map(|byte| if *byte == b'\\' { '/' } else { char::from(*byte) }).collect();
        if !key.ends_with('/') && !seen.insert(paths::join("", &key)) {
            repeated.insert(String::from_utf8_lossy(raw).replace('\\', "/"));
        }
        rest = rest.get(46 + name_len + extra_len + comment_len..).unwrap_or_default();
    }
    repeated.into_iter().collect()
}

/// The names of the entries, with `/`. Empty if `bytes` are not a zip that [`unpack`] could read.
pub fn names(bytes: &[u8]) -> Vec<String> {
    let is_zip =
        bytes.starts_with(b"PK") && memchr::memmem::find_iter(bytes, CENTRAL_HEADER).nth(limits::SKILL_FILES).is_none();
    let Some(Ok(zip)) = is_zip.then(|| ZipArchive::new(Cursor::new(bytes))) else { return Vec::new() };
    zip.file_names().flatten().map(|name| paths::join("", &name.replace('\\', "/"))).collect()
}

/// The name of the format, if `bytes` are an archive that is no zip.
pub fn other_format(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x1f, 0x8b, 8, ..] => "gzip",
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => "xz",
        [b'7', b'z', 0xbc, 0xaf, 0x27, 0x1c, ..] => "7z",
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', b'&', b'S', b'Y', ..] => "bzip2",
        [b'R', b'a', b'r', b'!', 0x1a, 7, ..] => "RAR",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "Zstandard",
        [0x04, 0x22, 0x4d, 0x18, ..] => "LZ4",
        _ if matches!(bytes.get(257..265), Some(b"ustar\x0000" | b"ustar  \0")) => "tar",
        _ => return None,
    })
}
