//! Compares the files in two archives. The API gives no hash, and it may zip a version again with different bytes.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Compares paths and bytes. Order, times, modes and the enclosing folder do not count.
pub fn are_the_same(ours: &[u8], theirs: &[u8]) -> io::Result<bool> {
    let (mut ours, mut theirs) = (ZipArchive::new(Cursor::new(ours))?, ZipArchive::new(Cursor::new(theirs))?);
    let (our_files, their_files) = (files(&mut ours)?, files(&mut theirs)?);
    if !our_files.iter().map(|file| &file.0).eq(their_files.iter().map(|file| &file.0)) {
        return Ok(false);
    }
    for ((_, our_index), (_, their_index)) in our_files.into_iter().zip(their_files) {
        let (mut our_bytes, mut their_bytes) = (Vec::new(), Vec::new());
        let length = ours.by_index(our_index)?.read_to_end(&mut our_bytes)?;
        // One byte more than ours is enough to show a difference, however large their file is.
        theirs.by_index(their_index)?.take(length as u64 + 1).read_to_end(&mut their_bytes)?;
        if our_bytes != their_bytes {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Each file's path from the skill's root, with its index, sorted.
fn files(archive: &mut Archive<'_>) -> io::Result<Vec<(Vec<u8>, usize)>> {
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
    fn only_paths_and_bytes_count() {
        let ours = zip(&[("demo/SKILL.md", "a"), ("demo/ref/b.md", "b")]);
        let same = |files: &[(&str, &str)]| are_the_same(&ours, &zip(files)).unwrap();
        assert!(same(&[("ref/b.md", "b"), ("SKILL.md", "a")]));
        assert!(same(&[("other/", ""), ("other/SKILL.md", "a"), ("other/ref/b.md", "b")]));
        assert!(!same(&[("SKILL.md", "a")]));
        assert!(!same(&[("SKILL.md", "a"), ("ref/b.md", "bb")]));
        assert!(!same(&[("SKILL.md", "a"), ("ref/c.md", "b")]));
    }
}
