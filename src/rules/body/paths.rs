//! Paths outside links that will not work where the skill runs.

use std::cell::LazyCell;

use foldhash::HashSet;

use crate::hosts::Severity;
use crate::hosts::condition::Bundle;
use crate::rules::{Check, Context, Finding, Fix, Rule, rule};
use crate::skill::markdown::{CodeKind, is_shell};
use crate::skill::mentions::{self, Mention};
use crate::skill::{File, Skill};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::{self, quote};
use crate::{limits, paths};

pub const BACKSLASH_PATH: Rule = rule!("backslash-path", Check::Skill(backslash_path));
pub const HARDCODED_PATH: Rule = rule!("hardcoded-path", Check::Skill(hardcoded_path));
pub const SCRIPT_NOT_EXECUTABLE: Rule = rule!("script-not-executable", Check::Skill(script_not_executable));

fn backslash_path(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let mut findings = Vec::new();
    for file in skill.documents() {
        if findings.len() > limits::FINDINGS_PER_RULE {
            break;
        }
        let start = if file.path == skill.main().path { skill.frontmatter.body_start() } else { 0 };
        for Mention { text: written, span } in
            mentions::containing(*b"\\\\", file.text(), start).filter(|mention| mention.text.contains('\\'))
        {
            let forward = written.replace("\\\\", "/").replace('\\', "/");
            let inside = mentions::after_skill_variable(&forward).unwrap_or(&forward);
            let is_own = ["", paths::parent(&file.path)]
                .iter()
                .any(|base| skill.files.get(&paths::join(base, inside)).is_some());
            let is_for_windows = || {
                paths::has_extension(written, &["ps1", "bat", "cmd", "exe"])
                    || file.markdown().fence_at(span.start).is_some_and(|(language, _)| !is_shell(language))
                    || lines::context(file.text(), &span).0.contains("Windows")
            };
            if is_own && !forward.starts_with('/') && !is_for_windows() {
                let finding =
                    Finding::warning(format!("{} has backslashes, which work only on Windows", quote(written)))
                        .subject([written])
                        .help(format!("write {}, which works everywhere", quote(&forward)))
                        .fix(Fix::safe_edits("Use forward slashes", [Edit::replace(span.clone(), forward)]));
                findings.push(finding.in_file(&file.path).at(span, ""));
            }
        }
    }
    findings
}

fn hardcoded_path(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let mut installed = Vec::new();
    let mut at_home = Vec::new();
    for mention in skill.body_mentions() {
        if let Some(inside) = below_install_folder(skill, mention.text) {
            if !is_deliberate(skill, &mention) {
                installed.push((mention, inside));
            }
        } else if enters_install_folder(skill, &mention) {
            installed.push((mention, "."));
        } else if is_in_someones_home(skill, &mention) {
            at_home.push(mention);
        }
    }
    let more = |count: usize| {
        if count > 1 { format!("and {} below", words::counted(count - 1, "more path")) } else { String::new() }
    };
    let mut findings = Vec::new();
    // In a project's own skill, such a path works until the skill is uploaded.
    let exists_in_project = |written: &str| {
        skill.root.location.installed_root.as_ref().is_some_and(|project| {
            skill.root.location.plugin.is_none()
                && skill.project_has(&project.join(written))
                && !written.starts_with('/')
        })
    };
    if let Some((first, inside)) =
        installed.iter().find(|(mention, _)| !exists_in_project(mention.text)).or(installed.first())
    {
        let finding = Finding::on_hosts(
            Bundle::InstallPath,
            format!("{} assumes where the skill is installed", quote(first.text)),
        )
        .subjects(installed.iter().map(|(mention, _)| mention.text))
        .at(first.span.clone(), more(installed.len()))
        .help(format!(
            "write {}, relative to the skill; in Claude Code, you can start it with `${{CLAUDE_SKILL_DIR}}/`",
            quote(inside)
        ));
        findings.push(if exists_in_project(first.text) { finding } else { finding.at_least(Severity::Warning) });
    }
    if let Some(first) = at_home.first() {
        findings.push(
            Finding::warning(format!("{} is in a specific user's home folder", quote(first.text)))
                .subjects(at_home.iter().map(|mention| mention.text))
                .at(first.span.clone(), more(at_home.len()))
                .help("use a path relative to the skill or the project, or start it with `~/`"),
        );
    }
    findings
}

/// The skill's own file that a path such as `~/.claude/skills/NAME/file` names.
fn below_install_folder<'a>(skill: &Skill, written: &'a str) -> Option<&'a str> {
    let (above, below) = written.split_once("/skills/")?;
    let is_install_folder = (paths::file_name(above).starts_with('.') && !above.ends_with('.'))
        || above.starts_with("/mnt")
        || above.contains(".claude/plugins/");
    let inside = [skill.folder_name.as_str(), skill.name()].into_iter().find_map(|name| {
        let mut starts = std::iter::once(0).chain(below.match_indices('/').map(|(at, _)| at + 1));
        starts.find_map(|at| below[at..].strip_prefix(name)?.strip_prefix('/'))
    })?;
    let is_own = skill.files.get(inside).is_some() || (inside.starts_with("scripts/") && inside.contains('.'));
    (is_install_folder && inside != skill.main().path && is_own).then_some(inside)
}

/// Whether the mention is in a command such as `cd ~/.claude/skills/NAME`.
fn enters_install_folder(skill: &Skill, mention: &Mention) -> bool {
    let written = mention.text.trim_end_matches('/');
    let above = written.strip_suffix(skill.name()).and_then(|rest| rest.strip_suffix("/skills/"));
    above.is_some_and(|above| paths::file_name(above).starts_with('.') && !above.ends_with('.'))
        && lines::context(skill.text(), &mention.span).0.trim_end_matches('"').ends_with("cd ")
}

/// Whether the path is one of several install locations that the skill tries, or is part of a host's settings.
fn is_deliberate(skill: &Skill, mention: &Mention) -> bool {
    let (before, after) = lines::context(skill.text(), &mention.span);
    let own_location = mention.text.split("/skills/").next().unwrap_or_default();
    let names_another = |part: &str| part.match_indices("/skills/").any(|(at, _)| !part[..at].ends_with(own_location));
    let is_a_setting = before.trim_start().starts_with('"') && before.trim_end_matches(['"', ' ']).ends_with(':');
    is_a_setting || before.contains("[ -") || before.contains("test -") || names_another(before) || names_another(after)
}

fn is_in_someones_home(skill: &Skill, mention: &Mention) -> bool {
    const GENERIC_USERS: [&str; 20] = [
        "user", "username", "you", "me", "name", "myuser", "dev", "developer", "admin", "shared", "public", "default",
        "runner", "ubuntu", "node", "app", "claude", "linuxbrew", "vscode", "agent",
    ];
    let Some(rest) = ["/Users/", "/home/", "\\Users\\"].iter().find_map(|home| mention.text.strip_prefix(home)) else {
        return false;
    };
    let Some((user, _)) = rest.split_once(['/', '\\']) else { return false };
    let user = user.to_ascii_lowercase();
    let is_generic = GENERIC_USERS.contains(&user.as_str())
        || ["your", "user", "example", "xx", "foo"].iter().any(|word| user.contains(word));
    let before = lines::context(skill.text(), &mention.span).0.to_lowercase();
    let is_example =
        ["example", "e.g.", "never", "not ", "don't", "avoid", "bad", "❌"].iter().any(|cue| before.contains(cue));
    let is_name = user.len() > 1 && user.starts_with(char::is_alphabetic) && !mentions::has_placeholder(&user);
    is_name
        && !is_generic
        && !is_example
        && skill.main().markdown().fence_at(mention.span.start).is_none_or(|(language, _)| is_shell(language))
}

fn script_not_executable(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let can_be_run = |file: &File| file.is_script() && !file.text().is_empty();
    if !skill.files.kept.iter().any(can_be_run) {
        return Vec::new();
    }
    let mut seen = HashSet::default();
    let sets_executable_bit = LazyCell::new(|| skill.body().contains("chmod "));
    let findings = skill.body_mentions().filter_map(|mention| {
        let anchored =
            mentions::after_skill_variable(mention.text).or_else(|| below_install_folder(skill, mention.text));
        let file = skill.files.get(anchored.unwrap_or(mention.text).trim_start_matches("./"))?;
        let lacks_executable_bit = can_be_run(file) && !file.is_executable();
        let is_run = || is_run_directly(skill, &mention, anchored.is_some() || mention.text.starts_with("./"));
if !lacks_executable_bit || seen.contains(&file.path) || !is_run() || *sets_executable_bit { return None; }
seen.insert(&file.path);
Some(
            Finding::warning(format!("{} is run directly, but is not executable", quote(&file.path))).subject([&file.path])
                .at(mention.span, "fails with \"permission denied\"")
                .help(format!(
                    "run it with its interpreter, as in `{} …`; `chmod +x` also works, but some installers drop the executable bit",
                    interpreter(&file.path)
                ))
        )
    });
    findings.collect()
}

fn interpreter(script: &str) -> &'static str {
    match paths::extension(script) {
        "py" => "python3",
        "js" | "mjs" | "cjs" => "node",
        "rb" => "ruby",
        _ => "bash",
    }
}

fn is_run_directly(skill: &Skill, mention: &Mention, is_explicit: bool) -> bool {
    let (before, after) = lines::context(skill.text(), &mention.span);
    let (before, after) = (before.trim_end_matches(['"', '\'']).trim_end(), after.trim_start_matches(['"', '\'']));
    let has_arguments = after.strip_prefix(' ').is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "\"'<$./[".contains(c)) || rest.starts_with("--")
    });
    let sets_variable = |word: &str| {
        word.split_once('=').is_some_and(|(name, value)| {
            !value.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
        })
    };
    if mention.text.starts_with("./")
        && matches!(before.rsplit(' ').next(), Some("Run" | "run"))
        && skill.main().markdown().code_at(mention.span.start).is_none()
    {
        return true;
    }
    let starts_command = before.split_whitespace().all(|word| matches!(word, "$" | "sudo") || sets_variable(word))
        || ["&&", "|", ";", "$(", "`"].iter().any(|separator| before.ends_with(separator));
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
