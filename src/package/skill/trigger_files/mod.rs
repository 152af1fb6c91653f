//! A skill's trigger tests: requests, each with whether it should start the skill.

mod shapes;

use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde_json::Value;

use super::model::Skill;
use crate::frontmatter::yaml::{self, Node, Type};
use crate::fs::{FileKind, FileSource, Next};
use crate::package::left_out::Reason;
use crate::text::source::Encoding;
use crate::text::{lines, words};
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
    let document = match parse_syntax(text, paths::extension(paths::name_of(path))) {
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
            if entry.kind == FileKind::File && paths::has_extension(name, &EXTENSIONS) && !name.starts_with('.') {
                found.push(entry.path.clone());
            }
            if entry.depth > 1 || SKIPPED_FOLDERS.contains(&name) { Next::Skip } else { Next::Continue }
        });
    }
    found.sort();
    found
}

pub const EXTENSIONS: [&str; 4] = ["json", "jsonl", "yaml", "yml"];

fn parse_syntax(text: &str, extension: &str) -> Result<Value, Broken> {
    match extension.to_ascii_lowercase().as_str() {
        "json" => parse_json(text, 0, text),
        "jsonl" => {
            let is_case = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with("//");
            let text = &*lines::without_lone_cr(text);
            let mut cases = Vec::new();
            for (start, line) in lines::with_offsets(text).filter(|(_, line)| is_case(line)) {
                match parse_json(text, start, line)? {
                    Value::Array(several) => cases.extend(several),
                    case => cases.push(case),
                }
            }
            Ok(cases.into())
        }
        _ => match yaml::parse(text, 0..text.len()) {
            Ok(root) => Ok(root.as_ref().map(from_yaml).unwrap_or_default()),
            Err(error) => Err(Broken::at(text, error.offset, format!("invalid YAML: {}", error.message))),
        },
    }
}

/// Parses `json`, which is the part of `text` from `start`.
fn parse_json(text: &str, start: usize, json: &str) -> Result<Value, Broken> {
    serde_json::from_str(json).map_err(|error| {
        let line_start = lines::with_offsets(json).take(error.line()).last().map_or(0, |(offset, _)| offset);
        Broken::at(text, start + line_start, format!("invalid JSON: {}", words::without_position(&error)))
    })
}

/// A number stays text, because it may be a request.
fn from_yaml(node: &Node) -> Value {
    let text = node.text().unwrap_or_default();
    match node.kind() {
        Type::Null | Type::Unreadable => Value::Null,
        Type::Boolean => text.eq_ignore_ascii_case("true").into(),
        Type::Text | Type::Number | Type::Date => text.into(),
        Type::List => node.items().iter().map(from_yaml).collect(),
        Type::Map => node.entries().iter().map(|entry| (entry.name(), from_yaml(&entry.value))).collect(),
    }
}
