//! A bundled file that SKILL.md names outside a link, and that is not there.
//!
//! Most such paths in real skills are the user's files, outputs or examples, so a finding needs evidence that the
//! path belongs to the skill.

use std::cell::LazyCell;
use std::ffi::OsString;
use std::ops::Range;

use foldhash::HashSet;

use super::links;
use super::similar_paths::SimilarPaths;
use crate::discover::MAX_SIBLINGS;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::skill::Skill;
use crate::skill::files::Reason;
use crate::skill::markdown::is_shell;
use crate::skill::mentions::{self, Mention};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::quote;
use crate::{limits, paths};

pub const MISSING_FILE: Rule = rule!("missing-file", Check::Skill(missing_file));

fn missing_file(context: &Context) -> Vec<Finding> {
    const MAX_SIBLINGS_FOR_HELP: usize = 20;
    let skill = context.skill;
    let mut similar_paths = None;
    let mut seen = HashSet::default();
    let siblings = LazyCell::new(|| named_siblings(skill));
    let findings = skill.body_mentions().filter_map(|mention| {
        let path = absent_path(skill, &mention).filter(|path| seen.insert(path.clone()))?;
        let Mention { text: written, span } = mention;
        let is_link = || skill.main().markdown().is_in_link(span.start);
        let similar_paths: &SimilarPaths = similar_paths.get_or_insert_with(|| SimilarPaths::from_skill(skill));
        if let Some(actual) = similar_paths.in_other_case(&path) {
            if is_link() {
                return None;
            }
            let edit = written.ends_with(&path).then(|| Edit::replace(span.end - path.len()..span.end, actual));
            let cause =
                format!("{} differs in letter case from {}, so it is not found on Linux", quote(&path), quote(actual));
            let fix = edit.map(|edit| Fix::safe_edits("Correct the letter case", [edit]));
            return Some(
                Finding::warning(cause)
                    .subject([&path, actual])
                    .at(span, "")
                    .help(format!("write {}", quote(actual)))
                    .fix(fix),
            );
        }
        let has_skill_variable = mentions::after_skill_variable(written).is_some();
        let has_file = |sibling: &&OsString| skill.project_has(&skill.in_sibling(sibling, &path));
        // `${SOIL_TEST_SKILL_DIR}` is the folder of the skill `soil-test`.
        let is_its_variable = |sibling: &&OsString| {
            let prefix = sibling.to_string_lossy().replace('-', "_").to_uppercase() + "_";
            written.trim_start_matches(['$', '{']).starts_with(&prefix)
        };
        if is_output_or_example(skill, &path, &span)
            || !(has_skill_variable || is_skill_path(skill, &path, written, &span))
            || skill.main().markdown().fences.is_in_example(span.start)
            || (!has_skill_variable && siblings.iter().any(has_file))
            || (has_skill_variable && skill.siblings(MAX_SIBLINGS).any(|it| is_its_variable(&it) && has_file(&it)))
            || is_link()
            || skill.main().markdown().fence_at(span.start).is_some_and(|(language, _)| !is_shell(language))
        {
            return None;
        }
        let sibling_with_file = || skill.siblings(MAX_SIBLINGS_FOR_HELP).find(has_file);
        let help = match (similar_paths.with_name(paths::file_name(&path)), sibling_with_file()) {
            (Some(moved), _) => format!("did you mean {}?", quote(moved)),
            (None, Some(sibling_with_file)) => {
                format!(
                    "it is in the skill {}; copy it here, or refer to that skill",
                    quote(&sibling_with_file.to_string_lossy())
                )
            }
            (None, None) => "add the file; if it is in the user's project or another skill, say so".to_owned(),
        };
        Some(Finding::warning(format!("{} is not in the skill", quote(&path))).subject([&path]).at(span, "").help(help))
    });
    findings.take(limits::FINDINGS_PER_RULE + 1).collect()
}

/// The path inside the skill, if the mention is a whole file name in a usual folder and no such file is there.
fn absent_path(skill: &Skill, mention: &Mention) -> Option<String> {
    let inside = mentions::after_skill_variable(mention.text)
        .or(links::is_in_usual_folder(mention.text).then_some(mention.text))?;
    let path = paths::join("", inside);
    let is_left_out = || skill.files.left_out_entry(&path).is_some_and(|entry| entry.reason != Reason::DanglingLink);
    if skill.files.get(&path).is_some()
        || !skill.files.under(&path).is_empty()
        || is_left_out()
        || skill.may_get_shared_file(&path)
    {
        return None;
    }
    let (before, after) = lines::context(skill.text(), &mention.span);
    let (before, after) = (before.trim_end_matches("**"), after.trim_start_matches("**"));
    let is_whole = !before.ends_with(['>', ']', '*', ')']) && !after.starts_with(['<', '[', '*']);
    let extension = paths::extension(&path);
    let is_file = (1..6).contains(&extension.len()) && extension.starts_with(char::is_alphabetic);
    let is_plain = !mentions::has_placeholder(inside) && !inside.contains(['\\', '%']) && !inside.contains("..");
    (is_whole && is_file && is_plain).then_some(path)
}

/// Whether the text around a path shows it to be an example, or a file that is written later.
fn is_output_or_example(skill: &Skill, path: &str, span: &Range<usize>) -> bool {
    const BEFORE: [&str; 16] = [
        "example", "e.g.", "such as", "like ", "optional", " > ", "-o ", "--out", "예:", "예시", "例", "如", "ejemplo",
        "exemplo", "exemple", "z. b.",
    ];
    const AFTER: [&str; 7] =
        ["if present", "if it exists", "if exists", "if available", "optional", "에 저장", "に保存"];
    const CREATING_VERBS: [&str; 8] = ["create", "generate", "save", "write", "add", "put", "store", "record"];
    const PLACEHOLDERS: [&str; 10] = ["foo", "bar", "example", "filename", "file", "your", "my", "xxx", "x", "name"];
    let (before, after) = lines::context(skill.text(), span);
    let before = before.to_lowercase();
    // "Write it to X" and "create X" make a file; "to write the report, read X" does not.
    let clause =
        before.rsplit([',', ';', '|']).next().and_then(|clause| clause.rsplit(". ").next()).unwrap_or_default();
    let words: Vec<&str> = clause.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_creating_verb = |word: &&str| CREATING_VERBS.iter().any(|verb| word.starts_with(verb));
    let is_output = match words[..] {
        [.., "to" | "into" | "as" | "at"] => words.iter().any(is_creating_verb),
        [.., last] => is_creating_verb(&last),
        [] => false,
    };
    let first_word = paths::file_name(path).split(['.', '-', '_']).next().unwrap_or_default().to_ascii_lowercase();
    let is_private = ["credential", "secret", "token", ".local.", "private"].iter().any(|word| path.contains(word))
        && !path.ends_with(".md");
    // `script.py:42` is a line of some report.
    let is_in_a_report = after.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_example_or_optional =
        BEFORE.iter().any(|cue| before.contains(cue)) || AFTER.iter().any(|cue| after.contains(cue));
    is_output || is_private || is_in_a_report || is_example_or_optional || PLACEHOLDERS.contains(&first_word.as_str())
}

/// Whether a path with no variable before it is the skill's own, rather than the project's.
fn is_skill_path(skill: &Skill, path: &str, written: &str, span: &Range<usize>) -> bool {
    let has_folder = !skill.files.under(paths::parent(path)).is_empty();
    let is_direct = path.matches('/').count() == 1;
    let (before, after) = lines::context(skill.text(), span);
    let before = before.to_lowercase();
    let top = path.split('/').next();
    let looks_own = match top {
        Some("references" | "reference") => has_folder || path.ends_with(".md"),
        Some("assets") => {
            has_folder || (is_direct && !paths::has_extension(path, &["js", "css", "png", "jpg", "svg", "ico", "json"]))
        }
        _ => has_folder || (is_direct && !written.starts_with("./") && ends_in_run_command(&before)),
    };
    let names_the_project = before
        .split(|c: char| !c.is_alphabetic())
        .any(|word| matches!(word, "project" | "repo" | "repository" | "your"));
    // A script that is given the skill's name installs it, from outside.
    let is_installer = written.starts_with("./") && after.split(' ').any(|word| word == skill.name());
    let may_be_run = !matches!(top, Some("references" | "reference" | "assets"));
    let is_elsewhere = || exists_in_ancestor(skill, path) || (may_be_run && is_among_project_commands(skill, span));
    looks_own && !is_installer && !names_the_project && !is_elsewhere()
}

/// Whether `path` is there as seen from a folder above the skill, such as the root of its plugin or project.
fn exists_in_ancestor(skill: &Skill, path: &str) -> bool {
    const MAX_LEVELS: usize = 6;
    let Some(folder) = skill.folder() else { return false };
    let repository = skill.repository();
    let above = folder.ancestors().skip(1).take(MAX_LEVELS);
    above
        .take_while(|above| repository.is_none_or(|top| above.starts_with(top)))
        .any(|above| skill.project_has(&above.join(path)))
}

fn ends_in_run_command(before: &str) -> bool {
    let last_word = before.rsplit(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    last_word.is_some_and(|word| {
        matches!(word, "python" | "bash" | "sh" | "node" | "run" | "execute" | "ruby" | "bun" | "tsx" | "pwsh")
    })
}

fn is_among_project_commands(skill: &Skill, span: &Range<usize>) -> bool {
    const TOOLS: [&str; 12] =
        ["cd", "git", "docker", "kubectl", "helm", "make", "npm", "pnpm", "yarn", "pytest", "cargo", "terraform"];
    const MAX_LINES: usize = 100;
    const MAX_BYTES: usize = 16_000;
    skill.main().markdown().fence_at(span.start).is_some_and(|(_, block)| {
        let block = &skill.text()[block.clone()];
        let mut commands = block[..block.floor_char_boundary(MAX_BYTES)]
            .lines()
            .take(MAX_LINES)
            .filter_map(|line| line.split_whitespace().next());
        commands.any(|command| TOOLS.contains(&command))
    })
}

/// The neighbouring skills that this one names, and whose files it may mean.
fn named_siblings(skill: &Skill) -> Vec<&OsString> {
    // Searching the body for each name of a large catalog is slow. Nearly every name has three consecutive bytes that
    // the body lacks, so a table of those rules it out first.
    let hash = |three: &[u8]| {
        (usize::from(three[0] & 31) << 10) | (usize::from(three[1] & 31) << 5) | usize::from(three[2] & 31)
    };
    let body = skill.body().as_bytes();
    let mut is_in_body = vec![false; 1 << 15];
    body.windows(3).for_each(|three| is_in_body[hash(three)] = true);
    let is_named = |name: &[u8]| {
        name.windows(3).all(|three| is_in_body[hash(three)]) && memchr::memmem::find(body, name).is_some()
    };
    skill.siblings(MAX_SIBLINGS).filter(|name| is_named(name.as_encoded_bytes())).collect()
}
