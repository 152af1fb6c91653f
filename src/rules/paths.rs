//! Paths outside links that will not work where the skill runs.

use std::collections::HashSet;
use std::ops::Range;

use super::links::{self, Lookalikes};
use super::{Check, Context, Finding, Fix, Rule, rule};
use crate::base::edit::Edit;
use crate::base::target::{Severity, Targets};
use crate::base::words::{self, quote};
use crate::base::{lines, paths};
use crate::hosts::{Fate, Fates};
use crate::skill::files::Reason;
use crate::skill::markdown::CodeKind;
use crate::skill::mentions::{self, Mention};
use crate::skill::{File, Skill};

pub const MISSING_FILE: Rule = rule!("missing-file", Check::Skill(missing_file));
pub const BACKSLASH_PATH: Rule = rule!("backslash-path", Check::Skill(backslash_path));
pub const HARDCODED_PATH: Rule = rule!("hardcoded-path", Check::Skill(hardcoded_path));
pub const SCRIPT_NOT_EXECUTABLE: Rule = rule!("script-not-executable", Check::Skill(script_not_executable));

fn body_mentions(skill: &Skill) -> impl Iterator<Item = Mention<'_>> {
    mentions::scan(skill.text(), skill.frontmatter.body_start())
}

fn is_in_link(file: &File, span: &Range<usize>) -> bool {
    let links = &file.markdown().links;
    links
        .get(links.partition_point(|link| link.whole.end <= span.start))
        .is_some_and(|link| link.whole.contains(&span.start))
}

fn fence_language(file: &File, offset: usize) -> Option<&str> {
    match &file.markdown().code_at(offset)?.kind {
        CodeKind::Fenced(language) => Some(language),
        _ => None,
    }
}

fn is_shell(language: &str) -> bool {
    matches!(language, "" | "sh" | "bash" | "shell" | "zsh" | "console")
}

fn missing_file(context: &Context) -> Vec<Finding> {
    let (skill, text) = (context.skill, context.skill.text());
    let mut lookalikes = None;
    let mut seen = HashSet::new();
    let findings = body_mentions(skill).filter_map(|Mention { text: written, span }| {
        let anchored = mentions::after_skill_variable(written);
        let path = paths::join("", anchored.or(links::is_in_usual_folder(written).then_some(written))?);
        let extension = paths::extension(&path);
        let (before, after) = lines::context(text, &span);
        let is_whole = !before.ends_with(['>', ']', '*', ')']) || before.ends_with("**");
        let is_whole =
            is_whole && !after.starts_with(['<', '[']) && (!after.starts_with('*') || after.starts_with("**"));
        let is_file = (1..6).contains(&extension.len())
            && extension.starts_with(char::is_alphabetic)
            && !mentions::has_placeholder(&path);
        let is_left_out = skill.files.leaving_out(&path).is_some_and(|entry| entry.reason != Reason::DanglingLink);
        let is_there = skill.files.get(&path).is_some() || !skill.files.under(&path).is_empty() || is_left_out;
        if is_there
            || !is_file
            || !is_whole
            || path.contains(['\\', '%'])
            || paths::climbs_out(&path)
            || !seen.insert(path.clone())
            || is_in_link(skill.main(), &span)
        {
            return None;
        }
        let lookalikes: &Lookalikes = lookalikes.get_or_insert_with(|| Lookalikes::of(skill));
        if let Some(actual) = lookalikes.in_other_case(&path) {
            let edit = written.ends_with(&path).then(|| Edit::replace(span.end - path.len()..span.end, actual));
            let cause =
                format!("{} differs in letter case from {}, so it is not found on Linux", quote(&path), quote(actual));
            let fix = edit.map(|edit| Fix::safe("Correct the letter case", [edit]));
            return Some(Finding::warning(cause).at(span, "").help(format!("write {}", quote(actual))).fix(fix));
        }
        let is_mapped =
            skill.root.config.shared_files.iter().any(|shared| path == shared.to || paths::is_under(&path, &shared.to));
        if is_mapped
            || is_made_or_made_up(skill, &path, &span)
            || (anchored.is_none() && belongs_elsewhere(skill, &path))
        {
            return None;
        }
        let help = match lookalikes.with_name(paths::file_name(&path)) {
            Some(moved) => format!("did you mean {}?", quote(moved)),
            None => "add the file; if it is in the user's project or another skill, say so".to_owned(),
        };
        Some(Finding::warning(format!("{} is not in the skill", quote(&path))).at(span, "").help(help))
    });
    findings.collect()
}

/// Whether the text around a path shows it to be an example, or a file that is written later.
fn is_made_or_made_up(skill: &Skill, path: &str, span: &Range<usize>) -> bool {
    const CUES: [&str; 22] = [
        "example", "e.g.", "such as", "like ", "creat", "generat", "save", "write", "output", "optional", "if ",
        "your ", "project", " > ", "-o ", "--out", "예:", "예시", "생성", "例", "生成", "作成",
    ];
    let (before, after) = lines::context(skill.text(), span);
    let before = before.to_lowercase();
    let is_stand_in = ["foo", "example", "filename", "your", "my-", "my_", "xxx", "/x.", "name."]
        .iter()
        .any(|word| path.contains(word));
    let is_other_code = fence_language(skill.main(), span.start).is_some_and(|language| !is_shell(language));
    is_stand_in
        || is_other_code
        || CUES.iter().any(|cue| before.contains(cue))
        || ["if present", "if it exists", "optional"].iter().any(|cue| after.contains(cue))
}

fn belongs_elsewhere(skill: &Skill, path: &str) -> bool {
    const MOST_SIBLINGS: usize = 1_000;
    let siblings = || {
        skill
            .folder()
            .and_then(|folder| folder.parent()?.read_dir().ok())
            .into_iter()
            .flatten()
            .flatten()
            .take(MOST_SIBLINGS)
    };
    let names_owner = |name: &str| name != skill.folder_name && skill.body().contains(name);
    let is_a_siblings = || {
        siblings().any(|entry| entry.file_name().to_str().is_some_and(names_owner) && entry.path().join(path).exists())
    };
    links::is_in_surroundings(skill, path) || is_a_siblings()
}

fn backslash_path(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let mut findings = Vec::new();
    for file in skill.documents().filter(|file| file.text().contains('\\')) {
        let start = if file.path == skill.main().path { skill.frontmatter.body_start() } else { 0 };
        for Mention { text: written, span } in
            mentions::scan(file.text(), start).filter(|mention| mention.text.contains('\\'))
        {
            let forward = written.replace("\\\\", "/").replace('\\', "/");
            let inside = mentions::after_skill_variable(&forward).unwrap_or(&forward);
            let is_own = ["", paths::parent(&file.path)]
                .iter()
                .any(|base| skill.files.get(&paths::join(base, inside)).is_some());
            let is_for_windows = || {
                paths::has_extension(written, &["ps1", "bat", "cmd", "exe"])
                    || fence_language(file, span.start).is_some_and(|language| !is_shell(language))
                    || lines::context(file.text(), &span).0.contains("Windows")
            };
            if is_own && !forward.starts_with('/') && !is_for_windows() {
                let finding =
                    Finding::warning(format!("{} has backslashes, which work only on Windows", quote(written)))
                        .help(format!("write {}, which works everywhere", quote(&forward)))
                        .fix(Fix::safe("Use forward slashes", [Edit::replace(span.clone(), forward)]));
                findings.push(finding.in_file(&file.path).at(span, ""));
            }
        }
    }
    findings
}

fn hardcoded_path(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let (mut installed, mut at_home) = (Vec::new(), Vec::new());
    for mention in body_mentions(skill) {
        if let Some(inside) = below_install_folder(skill, mention.text) {
            installed.push((mention, inside));
        } else if is_in_someones_home(skill, &mention) {
            at_home.push(mention);
        }
    }
    let more = |count: usize| {
        if count > 1 { format!("and {} below", words::counted(count - 1, "more path")) } else { String::new() }
    };
    let mut findings = Vec::new();
    // A project's own skill is always where the project keeps it, until it is uploaded.
    let is_true_here = |written: &str| {
        skill.root.place.surroundings.as_ref().is_some_and(|project| {
            skill.root.place.plugin.is_none() && project.join(written).exists() && !written.starts_with('/')
        })
    };
    if let Some((first, inside)) =
        installed.iter().find(|(mention, _)| !is_true_here(mention.text)).or(installed.first())
    {
        let fates = Fates::FINE.with_all(Targets::UPLOADS, Fate::advice("not where it is put by"));
        let finding = Finding::on_hosts(fates, format!("{} assumes where the skill is installed", quote(first.text)))
            .at(first.span.clone(), more(installed.len()))
            .help(format!(
                "write {}, relative to the skill; in Claude Code, `${{CLAUDE_SKILL_DIR}}/` may come first",
                quote(inside)
            ));
        findings.push(if is_true_here(first.text) { finding } else { finding.at_least(Severity::Warning) });
    }
    findings.extend(at_home.first().map(|first| {
        Finding::warning(format!("{} is in one person's home folder", quote(first.text)))
            .at(first.span.clone(), more(at_home.len()))
            .help("use a path relative to the skill or the project, or start it with `~/`")
    }));
    findings
}

/// The skill's own file that a path such as `~/.claude/skills/NAME/file` names.
fn below_install_folder<'a>(skill: &Skill, written: &'a str) -> Option<&'a str> {
    let (above, below) = written.split_once("/skills/")?;
    let is_install_folder =
        (paths::file_name(above).starts_with('.') && !above.ends_with('.')) || above.starts_with("/mnt");
    let inside = [skill.folder_name.as_str(), skill.name()].into_iter().find_map(|name| {
        let mut starts = std::iter::once(0).chain(below.match_indices('/').map(|(at, _)| at + 1));
        starts.find_map(|at| below[at..].strip_prefix(name)?.strip_prefix('/'))
    })?;
    (is_install_folder && inside != skill.main().path && skill.files.get(inside).is_some()).then_some(inside)
}

fn is_in_someones_home(skill: &Skill, mention: &Mention) -> bool {
    const ANYONE: [&str; 24] = [
        "user",
        "username",
        "you",
        "me",
        "name",
        "myuser",
        "dev",
        "developer",
        "admin",
        "shared",
        "public",
        "default",
        "runner",
        "ubuntu",
        "node",
        "app",
        "claude",
        "linuxbrew",
        "vscode",
        "agent",
        "alice",
        "bob",
        "john",
        "jane",
    ];
    let Some(rest) = ["/Users/", "/home/", "\\Users\\"].iter().find_map(|home| mention.text.strip_prefix(home)) else {
        return false;
    };
    let Some((user, _)) = rest.split_once(['/', '\\']) else { return false };
    let user = user.to_ascii_lowercase();
    let is_anyone = ANYONE.contains(&user.as_str())
        || ["your", "user", "example", "xx", "foo"].iter().any(|word| user.contains(word));
    let before = lines::context(skill.text(), &mention.span).0.to_lowercase();
    let is_shown =
        ["example", "e.g.", "never", "not ", "don't", "avoid", "bad", "❌"].iter().any(|cue| before.contains(cue));
    let is_name = user.len() > 1 && user.starts_with(char::is_alphabetic) && !mentions::has_placeholder(&user);
    is_name && !is_anyone && !is_shown && fence_language(skill.main(), mention.span.start).is_none_or(is_shell)
}

fn script_not_executable(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let mut seen = HashSet::new();
    let findings = body_mentions(skill).filter_map(|mention| {
        let anchored = mentions::after_skill_variable(mention.text).or_else(|| below_install_folder(skill, mention.text));
        let file = skill.files.get(anchored.unwrap_or(mention.text).trim_start_matches("./"))?;
        let is_stuck = file.is_script() && !file.text().is_empty() && !file.is_executable();
        let is_run = || is_run_directly(skill, &mention, anchored.is_some() || mention.text.starts_with("./"));
        (is_stuck && !seen.contains(&file.path) && is_run() && seen.insert(&file.path) && !skill.body().contains("chmod ")).then(|| {
            let interpreter = match paths::extension(&file.path) {
                "py" => "python3",
                "js" | "mjs" | "cjs" => "node",
                "rb" => "ruby",
                _ => "bash",
            };
            Finding::warning(format!("{} is run directly, but is not executable", quote(&file.path)))
                .at(mention.span, "fails with \"permission denied\"")
                .help(format!("put its interpreter first, as in `{interpreter} …`; `chmod +x` also works, but some installers drop the run bit"))
        })
    });
    findings.collect()
}

fn is_run_directly(skill: &Skill, mention: &Mention, is_explicit: bool) -> bool {
    let (before, after) = lines::context(skill.text(), &mention.span);
    let (before, after) = (before.trim_end_matches(['"', '\'']).trim_end(), after.trim_start_matches(['"', '\'']));
    let has_arguments = after.strip_prefix(' ').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "\"'<$./[".contains(c)) || rest.starts_with("--")
    });
    let starts_command = matches!(before.trim_start(), "" | "$")
        || ["&&", "|", ";", "$(", "`"].iter().any(|mark| before.ends_with(mark));
    let is_continued = || skill.text()[..mention.span.start].trim_end_matches(['"', '\'']).trim_end().ends_with('\\');
    starts_command
        && !is_continued()
        && skill.main().markdown().code_at(mention.span.start).is_some_and(|code| match &code.kind {
            CodeKind::Span => {
                has_arguments
                    || before.ends_with("!`")
                    || (is_explicit && before.to_lowercase().trim_end_matches(['`', ' ', ':']).ends_with("run"))
            }
            CodeKind::Fenced(language) if !language.is_empty() => is_shell(language) || language == "!",
            CodeKind::Fenced(_) | CodeKind::Indented => is_explicit || has_arguments,
        })
}
