//! A skill's trigger tests: requests, each with whether it should start the skill.

mod shapes;
mod syntax;

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::model::Skill;
use crate::fs::{FileKind, FileSource, Next};
use crate::package::left_out::Reason;
use crate::text::lines;
use crate::text::source::Encoding;
use crate::{limits, paths};

/// The file that `new` writes. Other names are read too.
pub const DEFAULT_PATH: &str = "evals/triggers.json";
/// Other tools keep these beside SKILL.md.
const BESIDE_SKILL_FILE: [&str; 3] = ["routing-eval.jsonl", "trigger_tests.yaml", "eval_queries.json"];
/// They hold a test's inputs or outputs, which may be broken on purpose.
const SKIPPED_FOLDERS: [&str; 6] = ["files", "fixtures", "node_modules", "outputs", "results", "runs"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub query: String,
    pub should_trigger: bool,
}

#[derive(Debug)]
pub struct TriggerFile {
    pub path: PathBuf,
    pub cases: Result<Vec<Case>, Broken>,
}

#[derive(Debug)]
pub struct Broken {
    pub message: String,
    pub span: Range<usize>,
}

impl Broken {
    fn at(text: &str, offset: usize, message: String) -> Self {
        Self { message, span: lines::line_at(text, text.floor_char_boundary(offset)) }
    }
}

/// The skill's trigger files, sorted by path. A case that several files repeat is kept once. An archive has none.
pub fn read(skill: &Skill) -> Vec<TriggerFile> {
    let Some(project) = skill.project() else { return Vec::new() };
    let mut seen = HashSet::default();
    let read_one = |path: PathBuf| {
        let is_default = path == skill.locate(DEFAULT_PATH);
        let mut cases = match project.read_text(&path, limits::TRIGGER_FILE_BYTES) {
            Ok(text) => parse(&text, &path, is_default, [skill.name(), &skill.folder_name])?,
            Err(error) if is_named_for_triggers(&path) || is_labelled_but_not_utf8(project, &path) => {
                Err(Broken { message: error.to_string(), span: 0..0 })
            }
            Err(_) => return None,
        };
        if let Ok(cases) = &mut cases {
            cases.retain(|case| seen.insert(case.clone()));
        }
        Some(TriggerFile { path, cases })
    };
    candidates(skill, project).into_iter().filter_map(read_one).collect()
}

/// `None` if the file is something else, such as tests of a skill's output. `names` are those of its skill.
pub fn parse(text: &str, path: &Path, is_default: bool, names: [&str; 2]) -> Option<Result<Vec<Case>, Broken>> {
    let has_labels = shapes::may_have_labels(text);
    if !has_labels && !is_default {
        return None;
    }
    let document = match syntax::parse(text, paths::extension(paths::name_of(path))) {
        Ok(document) => document,
        Err(broken) => return Some(Err(broken)),
    };
    let locate = |bad: shapes::BadCase| Broken::at(text, text.find(&bad.nearby_text).unwrap_or(0), bad.message);
    shapes::cases(&document, names, is_default).map_err(locate).transpose()
}

fn is_named_for_triggers(path: &Path) -> bool {
    let name = paths::name_of(path);
    name.contains("trigger") || BESIDE_SKILL_FILE.contains(&name)
}

fn is_labelled_but_not_utf8(project: &dyn FileSource, path: &Path) -> bool {
    let source = project.read_source(path);
    source.is_ok_and(|it| matches!(it.encoding, Encoding::InvalidUtf8(_)) && shapes::may_have_labels(&it.text))
}

fn candidates(skill: &Skill, project: &dyn FileSource) -> Vec<PathBuf> {
    let beside = BESIDE_SKILL_FILE.iter().filter(|name| skill.files.get(name).is_some());
    let mut found: Vec<PathBuf> = beside.map(|name| skill.locate(name)).collect();
    let has_evals = skill.files.left_out.iter().any(|entry| entry.reason == Reason::Evals);
    if has_evals && !project.is_symlink(&skill.locate("evals")) {
        project.walk(&skill.locate("evals"), &mut |entry| {
            let Ok(entry) = entry else { return Next::Continue };
            let name = paths::name_of(&entry.path);
            if entry.kind == FileKind::File && paths::has_extension(name, &syntax::EXTENSIONS) && !name.starts_with('.')
            {
                found.push(entry.path.clone());
            }
            if entry.depth > 1 || SKIPPED_FOLDERS.contains(&name) { Next::Skip } else { Next::Continue }
        });
    }
    found.sort();
    found
}
