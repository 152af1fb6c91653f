//! Compares the files in two archives. The API gives no hash, and it may zip a version again with different bytes.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use serde::Serialize;
use zip::ZipArchive;

use crate::frontmatter::Frontmatter;
use crate::limits;
use crate::package::SKILL_FILE;
use crate::text::source::Source;

type ZipInMemory<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Sorted paths, from the skill's root.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct FileChanges {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
}

/// Compares paths and bytes. Order, times and the enclosing folder do not count.
pub fn compare(ours: &[u8], theirs: &[u8]) -> io::Result<FileChanges> {
    // A server that zips the files again may drop their modes. Then each run would see a change.
    let is_as_uploaded = ours.len() == theirs.len();
    let (mut ours, mut theirs) = (ZipArchive::new(Cursor::new(ours))?, ZipArchive::new(Cursor::new(theirs))?);
    if theirs.len() > 2 * limits::SKILL_FILES {
        return Err(io::Error::other("too many entries"));
    }
    let mut their_files: BTreeMap<_, _> = files(&mut theirs)?.into_iter().collect();
    let mut changes = FileChanges::default();
    for (path, our_index) in files(&mut ours)? {
        let Some(their_index) = their_files.remove(&path) else {
            changes.added.push(display(&path));
            continue;
        };
        let (mut our_bytes, mut their_bytes) = (Vec::new(), Vec::new());
        let length = ours.by_index(our_index)?.read_to_end(&mut our_bytes)?;
        // One byte more than ours is enough to show a difference, however large their file is.
        theirs.by_index(their_index)?.take(length as u64 + 1).read_to_end(&mut their_bytes)?;
        let modes = [ours.by_index_raw(our_index)?.unix_mode(), theirs.by_index_raw(their_index)?.unix_mode()];
        let has_other_bit = matches!(modes, [Some(ours), Some(theirs)] if (ours ^ theirs) & 0o100 != 0);
        if our_bytes != their_bytes || (is_as_uploaded && has_other_bit) {
            changes.changed.push(display(&path));
        }
    }
    changes.removed = their_files.keys().map(|path| display(path)).collect();
    Ok(changes)
}

/// The changes for a skill that is not deployed yet.
pub fn all_added(ours: &[u8]) -> io::Result<FileChanges> {
    let files = files(&mut ZipArchive::new(Cursor::new(ours))?)?;
    Ok(FileChanges { added: files.iter().map(|(path, _)| display(path)).collect(), ..FileChanges::default() })
}

/// The frontmatter of an archive that skillcheck wrote for the skill `name`.
pub fn frontmatter(name: &str, ours: &[u8]) -> io::Result<Frontmatter> {
    let mut bytes = Vec::new();
    ZipArchive::new(Cursor::new(ours))?.by_name(&format!("{name}/{SKILL_FILE}"))?.read_to_end(&mut bytes)?;
    Ok(Frontmatter::parse(&Source::decode(bytes).text))
}

fn display(path: &[u8]) -> String {
    String::from_utf8_lossy(path).into_owned()
}

/// Each file's path from the skill's root, with its index, sorted.
fn files(archive: &mut ZipInMemory<'_>) -> io::Result<Vec<(Vec<u8>, usize)>> {
    let mut files = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        if !entry.is_dir() {
            files.push((entry.name_raw().to_vec(), index));
        }
    }
    let folder = files.first().and_then(|(path, _)| Some(path[..=memchr::memchr(b'/', path)?].to_vec()));
    if let Some(folder) = folder.filter(|folder| files.iter().all(|(path, _)| path.starts_with(folder))) {
        for (path, _) in &mut files {
            path.drain(..folder.len());
        }
    }
    files.sort();
    Ok(files)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn zip(files: &[(&str, &str)]) -> Vec<u8> {
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, text) in files {
            writer.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
            writer.write_all(text.as_bytes()).unwrap();
        }
        writer.finish().unwrap().into_inner()
    }

    #[test]
    fn an_executable_bit_counts_only_in_an_archive_that_is_returned_as_it_was() {
        let with_mode = |path: &str, mode| {
            let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
            let options = zip::write::SimpleFileOptions::default().system(zip::System::Unix);
            writer.start_file(path, options.unix_permissions(mode)).unwrap();
            writer.finish().unwrap().into_inner()
        };
        let ours = with_mode("demo/go.sh", 0o755);
        assert_eq!(compare(&ours, &with_mode("demo/go.sh", 0o644)).unwrap().changed, ["go.sh"]);
        assert_eq!(compare(&ours, &with_mode("go.sh", 0o644)).unwrap(), FileChanges::default());
    }

    #[test]
    fn only_paths_and_bytes_count() {
        let ours = zip(&[("demo/SKILL.md", "a"), ("demo/ref/b.md", "b")]);
        let same = |files: &[(&str, &str)]| compare(&ours, &zip(files)).unwrap() == FileChanges::default();
        assert!(same(&[("ref/b.md", "b"), ("SKILL.md", "a")]));
        assert!(same(&[("other/", ""), ("other/SKILL.md", "a"), ("other/ref/b.md", "b")]));
        assert!(!same(&[("SKILL.md", "a")]));
        assert!(!same(&[("SKILL.md", "a"), ("ref/b.md", "bb")]));
        assert!(!same(&[("SKILL.md", "a"), ("ref/c.md", "b")]));
    }
}
