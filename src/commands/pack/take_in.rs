//! Makes an adapted bundle whole: it takes in the files that the skill refers to elsewhere, and rewrites the paths to
//! them. What it cannot take is named in words, so that no link leaves the archive.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::bundle::Bundle;
use super::contents::{BundleChange, Loss};
use super::names::ShippedNames;
use crate::fs::{FileKind, FileTree};
use crate::hosts::claude_code::names::after_plugin_root;
use crate::package::SKILL_FILE;
use crate::package::discover::RootKind;
use crate::package::left_out::Reason;
use crate::package::plugin;
use crate::package::skill::links;
use crate::package::skill::markdown::{CodeKind, Link};
use crate::package::skill::{File, Skill, has_local_name, mentions};
use crate::paths;
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, counted, quote};

/// Where the files go, each under its path from the plugin or the repository.
const FOLDER: &str = "shared";
/// Well within what claude.ai takes.
const MAX_FILES: usize = 190;
const MAX_BYTES: u64 = 20_000_000;
const MAX_FOLDERS_DEEP: usize = 7;
/// A file that is further from the skill is the repository's own documentation, and so is a larger folder.
const MAX_HOPS: usize = 2;
const MAX_IN_FOLDER: usize = 30;

/// What a path in a document leads to.
enum Target {
    /// A file or folder of the bundle.
    Inside(String),
    /// A skill's name, and the path in it unless that is its SKILL.md.
    OtherSkill(String, Option<String>),
    Unavailable,
}

struct Collector<'a> {
    skill: &'a Skill,
    tree: &'a FileTree,
    names: &'a ShippedNames,
    /// Real paths. Nothing above `top` is taken.
    own_folder: PathBuf,
    top: PathBuf,
    plugin: Option<PathBuf>,
    /// The new path of each SKILL.md inside the skill.
    renamed: BTreeMap<String, String>,
    /// By real path.
    taken: BTreeMap<PathBuf, File>,
    bytes: u64,
    /// The documents whose paths are still to be followed, with their distance from the skill.
    pending: VecDeque<(File, usize)>,
    other_skills: BTreeSet<String>,
    unavailable: BTreeSet<String>,
}

pub fn apply(bundle: &mut Bundle, tree: &FileTree, names: &ShippedNames) {
    let skill = &bundle.skill;
    let real = |path: &Path| tree.canonicalize(path).ok().filter(|_| !skill.root.is_archived());
    let Some(own_folder) = real(skill.root.path()).filter(|_| skill.root.kind == RootKind::Folder) else { return };
    let location = &skill.root.location;
    let plugin = location.any_plugin().and_then(real);
    // Outside a repository, nothing says which files are private, apart from those that a plugin ships.
    let top = tree.repository_root(&own_folder).map(Path::to_owned).or(plugin.clone()).unwrap_or(own_folder.clone());
    let (taken, other_skills, unavailable) = Default::default();
    let pending = skill.files.kept.iter().filter(|file| file.is_markdown()).map(|file| (file.clone(), 0)).collect();
    let (renamed, bytes) = (inner_skill_files(skill), skill.files.kept.iter().map(File::size).sum());
    let mut collector = Collector {
        skill,
        tree,
        names,
        own_folder,
        top,
        plugin,
        renamed,
        taken,
        bytes,
        pending,
        other_skills,
        unavailable,
    };
    let mut edits = Vec::new();
    while let Some((file, hops)) = collector.pending.pop_front() {
        edits.push((file.path.clone(), collector.rewrite(&file, hops)));
    }
    let Collector { renamed, taken, other_skills, unavailable, .. } = collector;
    let added = |file: &File| format!("added {} as {}", quote(&paths::display(&file.origin)), quote(&file.path));
    bundle.changes.extend(taken.values().map(added).map(BundleChange::from));
    bundle.taken_in = taken.values().map(|file| paths::display(&file.origin)).collect();
    if !taken.is_empty() {
        bundle.change_files(|files| files.kept.extend(taken.into_values()));
    }
    let count: usize = edits.iter().map(|(_, edits)| edits.len()).sum();
    bundle.edit(edits, [format!("rewrote {}", counted(count, "path")).into()]);
    if !unavailable.is_empty() {
        let what = format!("wrote the links to {} as text", words::list(unavailable.iter().map(|path| quote(path))));
        let loss = Loss { what: "the model cannot read some files that the skill names", is_unsafe: false };
        bundle.changes.push(BundleChange { what, loss: Some(loss) });
    }
    bundle.needs = other_skills.into_iter().collect();
    for (old, new) in renamed {
        bundle
            .changes
            .push(format!("stored {} as {}, because an archive holds one skill", quote(&old), quote(&new)).into());
        bundle.rename(&old, &new);
    }
}

fn inner_skill_files(skill: &Skill) -> BTreeMap<String, String> {
    let is_inner =
        |file: &&File| file.path.contains('/') && paths::file_name(&file.path).eq_ignore_ascii_case(SKILL_FILE);
    let renamed = skill.files.kept.iter().filter(is_inner).filter_map(|file| {
        let new = paths::join(paths::parent(&file.path), "instructions.md");
        let free = [new.clone(), new.replace("instructions.md", "skill-instructions.md")];
        Some((file.path.clone(), free.into_iter().find(|path| skill.files.get(path).is_none())?))
    });
    renamed.collect()
}

impl Collector<'_> {
    fn rewrite(&mut self, file: &File, hops: usize) -> Vec<Edit> {
        let mut edits: Vec<Edit> = Vec::new();
        let body_start = if file.path == self.skill.main().path { self.skill.frontmatter.body_start() } else { 0 };
        for (span, link) in mentions::written_paths(file).into_iter().filter(|(span, _)| span.start >= body_start) {
            let written = &file.text()[span.clone()];
            let Some(target) = self.follow(file, written, link.is_some(), hops) else { continue };
            let edit = match (target, link) {
                (Target::Inside(path), link) => {
                    // A link starts from its own file, and any other path from the skill's folder.
                    let from = if link.is_some() { paths::parent(&file.path) } else { "" };
                    let new = paths::link_from(from, &path) + if written.ends_with('/') { "/" } else { "" };
                    let is_program = link.is_none() && !new.contains('/') && File::has_script_name(&new);
                    let new = if is_program { format!("./{new}") } else { new };
                    Some(Edit::replace(span, if link.is_some() { links::escaped(&new) } else { new }))
                }
                (Target::OtherSkill(name, path), link) => {
                    self.other_skills.insert(name.clone());
                    in_words(file, span, link, &name, path.as_deref())
                }
                (Target::Unavailable, link) => link.map(|link| {
                    self.unavailable.insert(written.to_owned());
                    without_link(file, link, |label| format!("{label} (not included)"))
                }),
            };
            edits.extend(edit.filter(|edit| file.text()[edit.span.clone()] != edit.text));
        }
        // A path in a link's text goes with the link.
        edits.sort_by_key(|edit| (edit.span.start, std::cmp::Reverse(edit.span.end)));
        edits.dedup_by(|inner, outer| inner.span.start < outer.span.end);
        edits
    }

    /// `None` if the path stays as it is.
    fn follow(&mut self, file: &File, written: &str, is_link: bool, hops: usize) -> Option<Target> {
        let (skill, decoded) = (self.skill, percent_decode_str(written).decode_utf8_lossy());
        let in_plugin = after_plugin_root(&decoded).and_then(|rest| rest.strip_prefix('/'));
        let in_skill = mentions::after_skill_variable(&decoded);
        let path = in_plugin.or(in_skill).unwrap_or(&decoded);
        if in_plugin.is_none() && hops == 0 {
            let bases = [paths::parent(&file.path), ""].map(|base| paths::join(base, path));
            let mut bases = bases.into_iter().skip(usize::from(in_skill.is_some())).take(if is_link { 1 } else { 2 });
            if let Some(own) = bases.find(|it| !it.is_empty() && !skill.files.at_or_under(it).is_empty()) {
                return self.renamed.get(&own).cloned().map(Target::Inside);
            }
        }
        if is_link && (path.contains(':') || mentions::has_placeholder(path)) {
            return None;
        }
        let beside = self.tree.canonicalize(file.origin.parent()?).ok()?;
        // Most other paths in prose are about the user's project, even if this repository has such a file too.
        let is_explicit = is_link || path.starts_with("../") || in_plugin.is_some() || in_skill.is_some();
        let bases = match (in_plugin, in_skill) {
            (Some(_), _) => vec![self.plugin.as_ref().unwrap_or(&self.own_folder), &self.top],
            (_, Some(_)) => vec![&self.own_folder],
            _ => [&beside, &self.own_folder].into_iter().chain(&self.plugin).chain([&self.top]).collect(),
        };
        let real = bases.into_iter().find_map(|base| self.tree.canonicalize(&paths::normalize(&base.join(path))).ok());
        let Some(real) = real else {
            let installed = crate::rules::below_install_folder(skill, path).filter(|_| !is_link);
            // The author's own broken link is for the author to fix.
            let is_dead = is_link && (hops > 0 || paths::escapes(&paths::join(paths::parent(&file.path), path)));
            return installed.map(|it| Target::Inside(it.to_owned())).or(is_dead.then_some(Target::Unavailable));
        };
        if let Some(own) =
            real.strip_prefix(&self.own_folder).ok().map(|_| paths::join("", &paths::relative(&real, &self.own_folder)))
        {
            let ships = !own.is_empty() && !skill.files.at_or_under(&own).is_empty();
            let is_through_repository = is_explicit || path.contains(&format!("{}/", skill.folder_name));
            return match ships {
                true => is_through_repository.then(|| Target::Inside(self.renamed.get(&own).cloned().unwrap_or(own))),
                false if own.is_empty() => is_link.then(|| Target::Inside(SKILL_FILE.to_owned())),
                false => (hops > 0).then_some(Target::Unavailable),
            };
        }
        let mut above = real.ancestors().take_while(|folder| !self.own_folder.starts_with(folder));
        if let Some(folder) = above.find(|folder| self.tree.is_file(&folder.join(SKILL_FILE))) {
            let inside = Some(paths::relative(&real, folder)).filter(|inside| !matches!(&**inside, "." | SKILL_FILE));
            return (is_explicit || path.ends_with(SKILL_FILE))
                .then(|| Target::OtherSkill(self.names.of_folder(folder), inside));
        }
        let is_own_folder = !is_link && self.own_folder.starts_with(&real);
        (is_explicit && !is_own_folder).then(|| self.take(&real, hops + 1).map_or(Target::Unavailable, Target::Inside))
    }

    /// The path in the bundle of a file or a small folder, if it may ship.
    fn take(&mut self, real: &Path, hops: usize) -> Option<String> {
        if let Some(file) = self.taken.get(real) {
            return Some(file.path.clone());
        }
        let path = self.path_in_bundle(real).filter(|_| hops <= MAX_HOPS && !self.own_folder.starts_with(real))?;
        if self.tree.is_dir(real) {
            let mut entries = self.tree.list(real, MAX_IN_FOLDER + 1).ok().filter(|it| it.len() <= MAX_IN_FOLDER)?;
            entries.sort_by(|a, b| a.0.cmp(&b.0));
            let files = entries.iter().filter(|(_, kind)| *kind == FileKind::File);
            let count = files.filter_map(|(name, _)| self.take(&real.join(name), hops)).count();
            return (count > 0).then_some(path);
        }
        let file = self.skill.main().adopt(real.to_owned(), path.clone());
        let fits = self.skill.files.kept.len() + self.taken.len() < MAX_FILES && self.bytes + file.size() <= MAX_BYTES;
        if !fits || !self.may_ship(real) {
            return None;
        }
        self.bytes += file.size();
        self.taken.insert(real.to_owned(), file.clone());
        if file.is_markdown() {
            self.pending.push_back((file, hops));
        } else if file.is_script() {
            self.take_neighbours(&file, hops);
        }
        Some(path)
    }

    /// A script imports, or reads, the files beside it whose names it has.
    fn take_neighbours(&mut self, script: &File, hops: usize) {
        let words: BTreeSet<&str> = script.text().split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).collect();
        let folder = script.origin.with_file_name("");
        let mut names: Vec<_> =
            self.tree.list(&folder, MAX_FILES).unwrap_or_default().into_iter().map(|it| it.0).collect();
        names.sort();
        for name in names.iter().filter_map(|name| name.to_str()) {
            let is_imported = File::has_script_name(name) && words.contains(name.split('.').next().unwrap_or(name));
            let is_package = name == "lib" && words.contains(name);
            if is_imported || is_package || (name.contains('.') && script.text().contains(name)) {
                self.take(&folder.join(name), hops);
            }
        }
    }

    fn path_in_bundle(&self, real: &Path) -> Option<String> {
        let base = self.plugin.iter().chain([&self.top]).find(|base| real.starts_with(base))?;
        let path = paths::join(FOLDER, &paths::relative(real, base));
        let is_plain = path.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
        let is_taken = || self.skill.files.get(&path).is_some() || self.taken.values().any(|file| file.path == path);
        let is_refused = paths::file_name(&path).eq_ignore_ascii_case(SKILL_FILE)
            || paths::has_extension(&path, &["zip"])
            || paths::folders_above(&path).any(|folder| plugin::is_manifest_folder(Path::new(folder)));
        (is_plain && !is_refused && path.matches('/').count() <= MAX_FOLDERS_DEEP && !is_taken()).then_some(path)
    }

    /// The same reasons that keep a file out of a skill's own folder.
    fn may_ship(&self, real: &Path) -> bool {
        let (path, mut filter) =
            (paths::relative(real, &self.top), self.tree.bundle_filter(&self.top, &self.top, None));
        let folders = paths::folders_above(&path).map(|folder| (folder, FileKind::Folder));
        let is_ignored = folders
            .chain([(&*path, FileKind::File)])
            .any(|(it, kind)| filter.excludes(&self.top.join(it), kind).is_some());
        self.tree.is_file(real)
            && Reason::by_any_name_in(&path).is_none()
            && !is_ignored
            && filter.unreadable().next().is_none()
            && !(has_local_name(&path) && filter.is_tracked(real) != Some(true))
            && !self.skill.root.config.pack_exclude.matches(real, false)
            && !self.skill.root.config.exclude.flag.matches(real, false)
    }
}

/// Names another skill where the text has a path to it. A command keeps its path.
fn in_words(file: &File, span: Range<usize>, link: Option<&Link>, name: &str, path: Option<&str>) -> Option<Edit> {
    let whole = link.map_or(&span, |link| &link.whole);
    let (before, after) = lines::context(file.text(), whole);
    // The sentence may have those words already, or be in a language where they would not fit.
    let after = after.trim_start_matches(['`', '*', ' ']);
    let has_noun =
        after.to_lowercase().starts_with("skill") || after.starts_with(|c: char| c.is_alphabetic() && !c.is_ascii());
    let has_article = before.trim_end_matches(['`', '*']).to_lowercase().ends_with("the ");
    let phrase = match path {
        Some(path) => format!("`{path}` in the `{name}` skill"),
        None if has_noun => format!("`{name}`"),
        None if has_article => format!("`{name}` skill"),
        None => format!("the `{name}` skill"),
    };
    if let Some(link) = link {
        let says_nothing = |label: &str| label.contains(['/', '.']) || label.trim_matches(['`', '*']) == name;
        return Some(without_link(file, link, |label| {
            if says_nothing(label) { phrase.clone() } else { format!("{label} ({phrase})") }
        }));
    }
    match file.markdown().code_at(span.start) {
        None => Some(Edit::replace(span, phrase)),
        Some(code) if code.kind == CodeKind::Span && code.span.len() == span.len() + 2 => {
            Some(Edit::replace(code.span.clone(), phrase))
        }
        Some(_) => Some(Edit::replace(span, format!("../{name}/{}", path.unwrap_or(SKILL_FILE)))),
    }
}

/// Replaces a link, or a link's definition, with words made from its text.
fn without_link(file: &File, link: &Link, words: impl Fn(&str) -> String) -> Edit {
    let before = &file.text()[link.whole.start..link.written.start];
    let label = before.rsplit_once(']').map_or(before, |(label, _)| label).trim_start_matches(['!', '[']);
    Edit::replace(link.whole.clone(), words(if label.is_empty() { &link.destination } else { label }))
}
