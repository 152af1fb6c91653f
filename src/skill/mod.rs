//! One immutable skill, from a folder, an archive or an editor's buffers.

pub mod anchors;
pub mod archive;
mod budget;
pub mod fences;
mod file;
pub mod files;
mod folder;
pub mod frontmatter;
pub mod graph;
mod left_out;
pub mod links;
pub mod markdown;
pub mod mentions;
pub mod names;
pub mod outline;

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use archive::Layout;
pub use file::{File, Unread};
use files::Files;
use frontmatter::Frontmatter;
use graph::Graph;
use mentions::Mention;

use crate::config::SharedFiles;
use crate::discover::{Kind, Root, SKILL_FILE};
use crate::text::source::Encoding;
use crate::{limits, paths};

/// Content that stands in for files on disk, by absolute path.
pub type Overlay = HashMap<PathBuf, Vec<u8>>;

#[derive(Clone, Debug)]
pub struct Skill {
    pub root: Root,
    /// The name of the folder that a host would see.
    pub folder_name: String,
    pub files: Files,
    pub frontmatter: Frontmatter,
    /// Only for an archive.
    pub layout: Option<Layout>,
    /// The index of the skill file in `files`.
    pub main_index: usize,
    /// Whether `files` are all that will ship, the config's shared files included.
    pub is_bundle: bool,
    document_graph: OnceLock<Graph>,
    /// Indices into `files`.
    documents: OnceLock<Vec<usize>>,
    repository: OnceLock<Option<PathBuf>>,
    body_paths: OnceLock<Vec<Range<usize>>>,
}

impl Skill {
    /// Never fails: what cannot be read is kept as such, for the rules to report.
    pub fn load(root: &Root) -> Self {
        Self::load_with(root, &Overlay::default())
    }

    pub fn load_with(root: &Root, overlay: &Overlay) -> Self {
        if root.kind == Kind::Archive {
            return Self::load_archive(root);
        }
        let name = paths::name_of(&root.file);
        let is_unsaved = overlay.contains_key(&root.file) && !root.path().exists();
        let mut files = if root.kind == Kind::Folder && !is_unsaved { Files::list(root) } else { Files::default() };
        overlay.keys().for_each(|disk| files.add_unsaved(root, disk));
        let mut main = File::on_disk(name.to_owned(), root.file.clone());
        main.is_listed = root.is_listed_file();
        files.put(main);
        let budget = Some(Arc::default());
        for file in &mut files.kept {
            file.budget.clone_from(&budget);
            if let Some(bytes) = file.disk.as_ref().filter(|_| !overlay.is_empty()).and_then(|disk| overlay.get(disk)) {
                *file = file.with_bytes(bytes.clone());
            }
        }
        Self::new(root.clone(), files, name, None)
    }

    fn load_archive(root: &Root) -> Self {
        let regular =
            Some(&root.file).filter(|file| file.is_file()).ok_or_else(|| std::io::Error::other("not a regular file"));
        match regular
            .and_then(|file| crate::fs::disk::read_bytes(file, limits::SKILL_BYTES))
            .and_then(|bytes| archive::read(&bytes))
        {
            Ok(archive) => Self::new(root.clone(), archive.files, &archive.skill_file, Some(archive.layout)),
            Err(error) => Self::new(root.clone(), Files::unreadable(error), SKILL_FILE, Some(Layout::default())),
        }
    }

    /// A skill of exactly these files, with `skill_file` as its SKILL.md.
    pub fn new(root: Root, mut files: Files, skill_file: &str, layout: Option<Layout>) -> Self {
        if files.get(skill_file).is_none() {
            files.put(File::unread(skill_file.to_owned(), Unread { cause: String::new(), is_over_limit: false }));
        }
        let main_index = files.index_of(skill_file).unwrap_or(0);
        let frontmatter = Frontmatter::parse(files.kept[main_index].text());
        let folder_name = match (&layout, root.kind) {
            (Some(layout), _) if !layout.folder.is_empty() => paths::file_name(&layout.folder).into(),
            (_, Kind::Folder) => root.path().file_name().unwrap_or_default().to_string_lossy(),
            _ => root.file.file_stem().unwrap_or_default().to_string_lossy(),
        };
        let folder_name = folder_name.into_owned();
        Self {
            root,
            folder_name,
            files,
            frontmatter,
            layout,
            main_index,
            is_bundle: false,
            document_graph: OnceLock::new(),
            documents: OnceLock::new(),
            repository: OnceLock::new(),
            body_paths: OnceLock::new(),
        }
    }

    /// This skill of a folder, with its skill file under another name.
    pub fn with_main_named(mut self, name: &str) -> Self {
        let mut main = self.files.kept.remove(self.main_index);
        main.path = name.to_owned();
        self.files.put(main);
        Self::new(self.root, self.files, name, None)
    }

    /// The SKILL.md.
    pub fn main(&self) -> &File {
        &self.files.kept[self.main_index]
    }

    pub fn text(&self) -> &str {
        self.main().text()
    }

    /// What follows the closing `---` line.
    pub fn body(&self) -> &str {
        &self.text()[self.frontmatter.body_start()..]
    }

    /// The paths of more than one part that the body names.
    pub fn body_mentions(&self) -> impl Iterator<Item = Mention<'_>> {
        let scan = || {
            mentions::holding(*b"/\\", self.text(), self.frontmatter.body_start()).map(|mention| mention.span).collect()
        };
        self.body_paths
            .get_or_init(scan)
            .iter()
            .map(|span| Mention { text: &self.text()[span.clone()], span: span.clone() })
    }

    /// Whether the SKILL.md could be read as text.
    pub fn is_readable(&self) -> bool {
        self.main().source().is_ok_and(|source| source.encoding != Encoding::Binary)
    }

    /// The `name` field, or else the folder's name.
    pub fn name(&self) -> &str {
        self.frontmatter.text("name").unwrap_or(&self.folder_name)
    }

    /// The folder on disk that the skill's paths start from; `None` for an archive.
    pub fn folder(&self) -> Option<&Path> {
        self.root.file.parent().filter(|_| self.root.kind != Kind::Archive)
    }

    /// The names beside the skill's folder; none where there are over `most`, as in a catalogue.
    pub fn siblings(&self, most: usize) -> impl Iterator<Item = &OsString> {
        self.folder().into_iter().flat_map(move |folder| self.root.siblings.of(folder, most))
    }

    /// Where `path` in one of the [`Skill::siblings`] would be.
    pub fn in_sibling(&self, sibling: &OsStr, path: &str) -> PathBuf {
        self.folder().unwrap_or(&self.root.file).with_file_name(sibling).join(path)
    }

    /// The top of the git repository that holds the skill's folder.
    pub fn repository(&self) -> Option<&Path> {
        self.repository.get_or_init(|| paths::repository_root(self.folder()?).map(Path::to_owned)).as_deref()
    }

    /// Where a path inside the skill is; the empty path is the skill itself. An archive counts as a folder.
    pub fn locate(&self, path: &str) -> PathBuf {
        match (&self.layout, self.folder()) {
            _ if path.is_empty() => self.root.path().to_owned(),
            (_, Some(folder)) if paths::climbs_out(path) => paths::absolute(&folder.join(path)),
            (_, Some(folder)) => folder.join(path),
            (layout, None) => self.root.file.join(layout.as_ref().map_or("", |layout| &layout.folder)).join(path),
        }
    }

    /// The shared files that packing may yet map in, so that a link to one is no fault.
    pub fn files_to_come(&self) -> &[SharedFiles] {
        if self.is_bundle { &[] } else { &self.root.config.shared_files }
    }

    /// Whether packing may yet put a shared file at `path`.
    pub fn is_to_come(&self, path: &str) -> bool {
        self.files_to_come().iter().any(|shared| path == shared.to || paths::is_under(path, &shared.to))
    }

    /// The files that are this skill's to answer for: not those of a skill inside it.
    pub fn own_files(&self) -> impl Iterator<Item = (usize, &File)> {
        self.files.kept.iter().enumerate().filter(|(_, file)| !file.in_inner_skill)
    }

    /// How the skill's own Markdown files are reached. Other files may be missing from it.
    pub fn document_graph(&self) -> &Graph {
        let is_document = |index: usize| self.files.kept[index].is_markdown() && !self.files.kept[index].in_inner_skill;
        self.document_graph.get_or_init(|| Graph::build(&self.files, self.main_index, is_document))
    }

    /// How every file is reached.
    pub fn full_graph(&self) -> Graph {
        Graph::build(&self.files, self.main_index, |_| true)
    }

    /// SKILL.md and the Markdown files that a model reads for guidance, as against templates and samples.
    pub fn documents(&self) -> impl Iterator<Item = &File> {
        let is_read =
            |index: usize, file: &File| is_reference(&file.path) || self.document_graph().reach(index).is_some();
        let is_document = move |(index, file): &(usize, &File)| {
            *index == self.main_index || (file.is_markdown() && !is_material(&file.path) && is_read(*index, file))
        };
        let find = || self.own_files().filter(is_document).map(|(index, _)| index).collect();
        self.documents.get_or_init(find).iter().map(|index| &self.files.kept[*index])
    }
}

/// Whether a path is in the folder that the spec gives to documents.
pub fn is_reference(path: &str) -> bool {
    ["references/", "reference/"]
        .iter()
        .any(|folder| path.get(..folder.len()).is_some_and(|start| start.eq_ignore_ascii_case(folder)))
}

/// Whether a path is a template, a sample or test data, whose links are meant for some other place.
pub fn is_material(path: &str) -> bool {
    let lower = path.to_ascii_lowercase();
    let is_material_folder = |folder: &str| {
        matches!(
            folder.trim_end_matches('s'),
            "asset"
                | "example"
                | "sample"
                | "fixture"
                | "test"
                | "testdata"
                | "eval"
                | "golden"
                | "scaffold"
                | "boilerplate"
        )
    };
    lower.contains("template") || lower.contains(".tmpl") || paths::parts(paths::parent(&lower)).any(is_material_folder)
}
