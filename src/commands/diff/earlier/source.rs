//! A file source in which some paths are as they were before a change.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::difference::OldEntry;
use crate::fs::git::Repository;
use crate::fs::{FileKind, FileSource, MAX_SYMLINKS, Metadata, too_many_symlinks};

#[derive(Debug)]
pub enum OldNode {
    Absent,
    Entry(OldEntry),
    Folder { is_gone: bool },
}

impl OldNode {
    fn kind(&self) -> Option<FileKind> {
        match self {
            Self::Absent => None,
            Self::Entry(OldEntry::File { .. }) => Some(FileKind::File),
            Self::Entry(OldEntry::Symlink(_)) => Some(FileKind::Symlink),
            Self::Folder { .. } => Some(FileKind::Folder),
        }
    }
}

#[derive(Debug)]
pub struct Earlier {
    current: Arc<dyn FileSource>,
    nodes: HashMap<PathBuf, OldNode>,
    /// The `nodes` in each folder, by name.
    children: HashMap<PathBuf, HashMap<OsString, Option<FileKind>>>,
}

impl Earlier {
    pub fn new(current: Arc<dyn FileSource>, nodes: HashMap<PathBuf, OldNode>) -> Self {
        let mut children: HashMap<PathBuf, HashMap<_, _>> = HashMap::default();
        for (path, node) in &nodes {
            if let (Some(folder), Some(name)) = (path.parent(), path.file_name()) {
                children.entry(folder.to_owned()).or_default().insert(name.to_owned(), node.kind());
            }
        }
        Self { current, nodes, children }
    }

    /// Follows the earlier symlinks in `path`. Without a node, the current files answer for the result.
    fn resolve(&self, path: &Path) -> io::Result<(PathBuf, Option<&OldNode>)> {
        let mut real = PathBuf::with_capacity(path.as_os_str().len());
        let mut pending: Vec<Component> = path.components().rev().collect();
        let (mut node, mut symlinks) = (None, 0);
        while let Some(part) = pending.pop() {
            let is_listed_here = matches!(node, Some(&OldNode::Folder { is_gone: true } | &OldNode::Entry(_)));
            match part {
                Component::CurDir => continue,
                Component::ParentDir => _ = real.pop(),
                _ => real.push(part),
            }
            node = self.nodes.get(&real);
            match node {
                Some(OldNode::Absent) => return Err(io::ErrorKind::NotFound.into()),
                None if is_listed_here && part != Component::ParentDir => return Err(io::ErrorKind::NotFound.into()),
                Some(OldNode::Entry(OldEntry::Symlink(target))) => {
                    symlinks += 1;
                    if symlinks > MAX_SYMLINKS {
                        return Err(too_many_symlinks());
                    }
                    real.pop();
                    pending.extend(target.components().rev());
                    node = None;
                }
                _ => {}
            }
        }
        let node = self.nodes.get(&real);
        Ok((real, node))
    }
}

impl FileSource for Earlier {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        match self.resolve(path)? {
            (real, None) => self.current.kind(&real),
            (_, Some(node)) => node.kind().ok_or(io::ErrorKind::NotFound.into()),
        }
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        match self.resolve(path)? {
            (real, None) => self.current.metadata(&real),
            (_, Some(OldNode::Entry(OldEntry::File { content, is_executable }))) => {
                Ok(Metadata { size: content.size(), is_executable: Some(*is_executable) })
            }
            _ => Err(io::Error::other("not a regular file")),
        }
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
        let (folder, parent) = self.resolve(folder)?;
        let real = folder.join(name);
        match (self.nodes.get(&real), parent) {
            (Some(OldNode::Entry(OldEntry::Symlink(target))), _) => Ok(target.clone()),
            (None, None | Some(OldNode::Folder { is_gone: false })) => self.current.read_link(&real),
            _ => Err(io::ErrorKind::InvalidInput.into()),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        match self.resolve(path)? {
            (real, None) => self.current.canonicalize(&real),
            (real, Some(_)) => Ok(real),
        }
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.resolve(path)? {
            (real, None) => self.current.read(&real, limit),
            (_, Some(OldNode::Entry(OldEntry::File { content, .. }))) => content.read(limit),
            _ => Err(io::Error::other("not a regular file")),
        }
    }

    fn list(&self, folder: &Path, max: usize) -> io::Result<Vec<(OsString, FileKind)>> {
        let (real, node) = self.resolve(folder)?;
        let children = self.children.get(&real);
        let mut entries = match node {
            Some(OldNode::Entry(_)) => return Err(io::ErrorKind::NotADirectory.into()),
            Some(OldNode::Folder { is_gone: true }) => Vec::new(),
            _ => self.current.list(&real, max.saturating_add(children.map_or(0, HashMap::len)))?,
        };
        if let Some(children) = children {
            entries.retain(|(name, _)| !children.contains_key(name));
            entries.extend(children.iter().filter_map(|(name, kind)| Some((name.clone(), (*kind)?))));
        }
        entries.truncate(max);
        Ok(entries)
    }

    fn repository_at(&self, folder: &Path) -> Option<Arc<Repository>> {
        self.current.repository_at(folder)
    }

    fn was_tracked(&self, path: &Path) -> bool {
        self.nodes.get(path).is_some_and(|node| node.kind().is_some())
    }
}
