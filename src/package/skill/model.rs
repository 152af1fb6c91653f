//! The `Skill` that every rule and command works on.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use super::archive::{self, ArchiveLayout};
use super::file::File;
use super::files::Files;
use super::folder;
use super::graph::Graph;
use super::mentions::{self, Mention};
use crate::config::SharedFiles;
use crate::frontmatter::Frontmatter;
use crate::fs::zip::{self, Unpacked};
use crate::fs::{FileSource, FileTree, ReadError};
use crate::hosts::SkillFile;
use crate::hosts::Target;
use crate::hosts::loading;
use crate::hosts::loading::Problem;
use crate::package::SKILL_FILE;
use crate::package::discover::{MAX_SIBLINGS, Root, RootKind};
use crate::text::source::{Encoding, Source};
use crate::{limits, paths};

#[derive(Clone, Debug)]
pub struct Skill {
    pub root: Root,
    /// The name of the folder that a host would see.
    pub folder_name: String,
    pub files: Files,
    pub frontmatter: Frontmatter,
    /// Only for an archive.
    pub layout: Option<ArchiveLayout>,
    /// The index of the skill file in `files`.
    pub main_index: usize,

    project: Option<Arc<dyn FileSource>>,
    cache: Cache,
}

#[derive(Clone, Debug, Default)]
struct Cache {
    document_graph: OnceLock<Graph>,
    /// Indices into `files`.
    documents: OnceLock<Vec<usize>>,
    repository: OnceLock<Option<PathBuf>>,
    body_paths: OnceLock<Vec<Range<usize>>>,
    loader_problems: OnceLock<Vec<Option<Problem>>>,
}

impl Skill {
    /// Never fails. What cannot be read is recorded, for the rules to report.
    pub fn load(tree: &FileTree, root: &Root) -> Self {
        let name = paths::name_of(&root.file);
        match (&root.archive, root.kind) {
            (Some(plugin), _) => {
                let source = plugin.tree.source();
                Self::new(
                    root.clone(),
                    folder::list_archived(&source, root.path(), |_| false),
                    name,
                    None,
                    Some(source),
                )
            }
            (None, RootKind::Archive) => {
                match tree.read(&root.file, limits::SKILL_BYTES).and_then(|bytes| zip::unpack(&bytes)) {
                    Ok(unpacked) => Self::from_archive(root.clone(), unpacked),
                    Err(error) => Self::new(
                        root.clone(),
                        Files::unreadable(error),
                        SKILL_FILE,
                        Some(ArchiveLayout::default()),
                        None,
                    ),
                }
            }
            (None, _) => Self::new(root.clone(), folder::list_skill(tree, root), name, None, Some(tree.source())),
        }
    }

    pub fn from_archive(root: Root, unpacked: Unpacked) -> Self {
        let archive = archive::read(unpacked);
        Self::new(root, archive.files, &archive.skill_file, Some(archive.layout), None)
    }

    /// A skill in a folder whose files the caller has listed.
    pub fn from_files(root: Root, files: Files, project: Arc<dyn FileSource>) -> Self {
        let skill_file = paths::name_of(&root.file).to_owned();
        Self::new(root, files, &skill_file, None, Some(project))
    }

    fn new(
        root: Root,
        mut files: Files,
        skill_file: &str,
        layout: Option<ArchiveLayout>,
        project: Option<Arc<dyn FileSource>>,
    ) -> Self {
        if files.get(skill_file).is_none() {
            files.put(File::unreadable(skill_file.to_owned(), ReadError::default()));
        }
        if let Some(packed) = root.packed.as_ref().filter(|packed| !packed.left_out.is_empty()) {
            files.left_out.clone_from(&packed.left_out);
        }
        let main_index = files.index_of(skill_file).unwrap_or(0);
        let frontmatter = Frontmatter::parse(files.kept[main_index].text());
        let folder_name = match (&layout, root.kind) {
            (Some(layout), _) if !layout.folder.is_empty() => paths::file_name(&layout.folder).into(),
            (_, RootKind::Folder) => root.path().file_name().unwrap_or_default().to_string_lossy(),
            _ => root.file.file_stem().unwrap_or_default().to_string_lossy(),
        };
        let folder_name = folder_name.into_owned();
        Self { root, folder_name, files, frontmatter, layout, main_index, project, cache: Cache::default() }
    }

    /// This skill with other files, of which `skill_file` is its SKILL.md.
    pub fn with_files(&self, files: Files, skill_file: &str) -> Self {
        Self::new(self.root.clone(), files, skill_file, self.layout.clone(), self.project.clone())
    }

    /// This skill with its skill file under another name.
    pub fn with_main_named(&self, name: &str) -> Self {
        let mut files = self.files.clone();
        let mut main = files.kept.remove(self.main_index);
        main.path = name.to_owned();
        files.put(main);
        self.with_files(files, name)
    }

    /// The files around the skill. A skill's own archive has none.
    pub fn project(&self) -> Option<&dyn FileSource> {
        self.project.as_deref()
    }

    /// Whether there is a project around the skill, and the absolute `path` exists in it.
    pub fn project_has(&self, path: &Path) -> bool {
        self.project().is_some_and(|project| project.exists(path))
    }

    /// The folder in the project that the skill's paths start from; `None` for a skill's own archive.
    pub fn folder(&self) -> Option<&Path> {
        self.project.as_ref()?;
        self.root.file.parent()
    }

    /// The SKILL.md.
    pub fn main(&self) -> &File {
        &self.files.kept[self.main_index]
    }

    /// The skill file as a host's loader gets it.
    pub fn skill_file(&self) -> SkillFile<'_> {
        static UNREADABLE: LazyLock<Source> = LazyLock::new(|| Source::decode(Vec::new()));
        let source = self.main().source().unwrap_or(&UNREADABLE);
        let location = &self.root.location;
        // A plugin does not load a skill that is deeper in its `skills` folder.
        let is_too_deep = location.path_in_skills_folder.as_ref().is_some_and(|path| path.contains('/'));
        let plugin = if is_too_deep { None } else { location.plugin_name.as_deref() };
        SkillFile { source, frontmatter: &self.frontmatter, folder: &self.folder_name, plugin }
    }

    /// What goes wrong when the host loads the skill file. `None` also if the file is too large to try.
    pub fn loader_problem(&self, host: Target) -> Option<&Problem> {
        let load = || {
            let file = Some(self.skill_file()).filter(|file| loading::is_within_limits(*file));
            Target::ALL.iter().map(|target| loading::problem(target.host(), file?)).collect()
        };
        self.cache.loader_problems.get_or_init(load)[host as usize].as_ref()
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
        let text = self.text();
        let scan = || mentions::containing(*b"/\\", text, self.frontmatter.body_start()).map(|it| it.span).collect();
        let spans = self.cache.body_paths.get_or_init(scan);
        spans.iter().map(|span| Mention { text: &text[span.clone()], span: span.clone() })
    }

    /// Whether the SKILL.md could be read as text.
    pub fn is_readable(&self) -> bool {
        self.main().source().is_ok_and(|source| source.encoding != Encoding::Binary)
    }

    /// The `name` field, or else the folder's name.
    pub fn name(&self) -> &str {
        self.frontmatter.text("name").unwrap_or(&self.folder_name)
    }

    /// The names beside the skill's folder; none if there are over `max`.
    pub fn siblings(&self, max: usize) -> impl Iterator<Item = &OsString> {
        let own = self.folder().and_then(Path::file_name);
        self.names_in_parent(max).iter().filter(move |name| Some(name.as_os_str()) != own)
    }

    pub fn has_sibling(&self, name: &str) -> bool {
        let names = self.names_in_parent(MAX_SIBLINGS);
        name != self.folder_name && names.binary_search_by(|known| known.as_os_str().cmp(name.as_ref())).is_ok()
    }

    /// The names beside the skill's folder, and its own.
    pub fn names_in_parent(&self, max: usize) -> &[OsString] {
        let around = self.project().zip(self.folder());
        around.map_or(&[], |(project, folder)| self.root.siblings.names(project, folder, max))
    }

    /// Where `path` in one of the [`Skill::siblings`] would be.
    pub fn in_sibling(&self, sibling: &OsStr, path: &str) -> PathBuf {
        self.folder().unwrap_or(&self.root.file).with_file_name(sibling).join(path)
    }

    /// The outermost of the skills that this one is a part of, each directly inside the next.
    pub fn enclosing_skill(&self) -> Option<&Path> {
        self.folder()?.ancestors().skip(1).take_while(|above| self.project_has(&above.join(SKILL_FILE))).last()
    }

    /// Whether an installer's lock file says that the skill came from elsewhere, so that an edit here would not last.
    pub fn is_installed_copy(&self) -> bool {
        let top = self.root.host_folder().and(self.root.location.installed_root.as_deref());
        self.project().zip(top).is_some_and(|(project, top)| {
            ["skills-lock.json", ".agents/.skill-lock.json"].iter().any(|name| {
                let lock = crate::package::plugin::read_json(project, &top.join(name));
                let entries = [&*self.folder_name, self.name()].map(|name| &lock["skills"][name]);
                entries.iter().any(|entry| entry.is_object() && entry["sourceType"] != "local")
            })
        })
    }

    /// The top of the git repository that holds the skill's folder.
    pub fn repository(&self) -> Option<&Path> {
        let find = || Some(self.project()?.repository_root(self.folder()?)?.to_owned());
        self.cache.repository.get_or_init(find).as_deref()
    }

    /// The absolute path for a path inside the skill. The empty path is the skill itself. An archive counts as a folder.
    pub fn locate(&self, path: &str) -> PathBuf {
        match &self.layout {
            _ if path.is_empty() => self.root.path().to_owned(),
            Some(layout) => self.root.file.join(&layout.folder).join(path),
            None => paths::normalize(&self.root.file.with_file_name("").join(path)),
        }
    }

    /// As [`Skill::locate`], but where the config knows the file.
    pub fn configured_path(&self, path: &str) -> PathBuf {
        match &self.root.packed {
            _ if path.is_empty() => self.root.configured_file().to_owned(),
            Some(packed) => packed.source.with_file_name(path),
            None => self.locate(path),
        }
    }

    /// The files of `pack.include`. Packing may still add them, so a link to one is not broken.
    pub fn shared_files(&self) -> &[SharedFiles] {
        if self.root.is_archived() || self.root.packed.is_some() { &[] } else { &self.root.config.shared_files }
    }

    /// Whether the absolute `path` is one of the [`Skill::shared_files`], or is below one.
    pub fn is_shared(&self, path: &Path) -> bool {
        self.shared_files().iter().any(|shared| path.starts_with(&shared.from))
    }

    /// Whether packing may still put a shared file at `path`.
    pub fn may_get_shared_file(&self, path: &str) -> bool {
        self.shared_files().iter().any(|shared| path == shared.to || paths::is_under(path, &shared.to))
    }

    /// The skill's files, without those of a skill inside it.
    pub fn own_files(&self) -> impl Iterator<Item = (usize, &File)> {
        self.files.kept.iter().enumerate().filter(|(_, file)| !file.in_inner_skill)
    }

    /// How the skill's own Markdown files are reached. Other files may be missing from it.
    pub fn document_graph(&self) -> &Graph {
        let is_document = |index: usize| self.files.kept[index].is_markdown() && !self.files.kept[index].in_inner_skill;
        self.cache.document_graph.get_or_init(|| Graph::build(&self.files, self.main_index, is_document))
    }

    /// How every file is reached.
    pub fn full_graph(&self) -> Graph {
        Graph::build(&self.files, self.main_index, |_| true)
    }

    /// SKILL.md and the Markdown files that a model reads for guidance. Templates and samples are not among them.
    pub fn documents(&self) -> impl Iterator<Item = &File> {
        let is_read =
            |index: usize, file: &File| is_reference(&file.path) || self.document_graph().route(index).is_some();
        let is_document = move |(index, file): &(usize, &File)| {
            *index == self.main_index || (file.is_markdown() && !is_sample(&file.path) && is_read(*index, file))
        };
        let find = || self.own_files().filter(is_document).map(|(index, _)| index).collect();
        self.cache.documents.get_or_init(find).iter().map(|index| &self.files.kept[*index])
    }
}

/// Whether a path is in the folder where the spec puts documents.
pub fn is_reference(path: &str) -> bool {
    let Some((top, _)) = path.split_once('/') else { return false };
    top.eq_ignore_ascii_case("references") || top.eq_ignore_ascii_case("reference")
}

/// Whether a path is a template, a sample or test data. Links in such a file are meant for some other location.
pub fn is_sample(path: &str) -> bool {
    const FOLDERS: [&str; 10] =
        ["asset", "example", "sample", "fixture", "test", "testdata", "eval", "golden", "scaffold", "boilerplate"];
    let lower = path.to_ascii_lowercase();
    lower.contains("template")
        || lower.contains(".tmpl")
        || paths::parent(&lower).split('/').any(|folder| FOLDERS.contains(&folder.trim_end_matches('s')))
}
