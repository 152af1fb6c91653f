//! Paths outside links that will not work where the skill runs.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::hardcoded::below_install_folder;
use crate::package::skill::markdown::{CodeKind, is_shell};
use crate::package::skill::mentions::{self, Mention};
use crate::package::skill::{File, Skill};
use crate::rules::{Check, Context, Finding, Fix, FixAction, Rule, rule};
use crate::text::edit::Edit;
use crate::text::lines;
use crate::text::words::quote;
use crate::{limits, paths};

pub const BACKSLASH_PATH: Rule = rule!("backslash-path", Check::Skill(backslash_path));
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
            // `\/` is an escape in a regular expression or in JSON.
            if is_own && !forward.starts_with('/') && !written.contains("\\/") && !is_for_windows() {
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

fn script_not_executable(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let can_be_run = |file: &File| {
        // Windows has no executable bit.
        file.is_script() && !file.text().is_empty() && !paths::has_extension(&file.path, &["ps1", "bat", "cmd"])
    };
    if !skill.files.kept.iter().any(can_be_run) {
        return Vec::new();
    }
    let mut seen = HashSet::default();
    let sets_executable_bit = LazyCell::new(|| skill.body().contains("chmod "));
    let run_with_interpreter = LazyCell::new(|| {
        let has_interpreter = |mention: &Mention| {
            let before = lines::context(skill.text(), &mention.span).0.trim_end_matches([' ', '"', '3']);
            before.ends_with(usual_interpreter(mention.text).trim_end_matches('3'))
        };
        skill.body_mentions().filter(has_interpreter).map(|it| paths::file_name(it.text)).collect::<HashSet<_>>()
    });
    let findings = skill.body_mentions().filter_map(|mention| {
        let anchored =
            mentions::after_skill_variable(mention.text).or_else(|| below_install_folder(skill, mention.text));
        let file = skill.files.get(anchored.unwrap_or(mention.text).trim_start_matches("./"))?;
        // `npx skills` installs every file of an index without the bit.
let lacks_executable_bit = can_be_run(file) && (!file.is_executable() || skill.root.location.is_in_index);
        let is_run = || is_run_directly(skill, &mention, anchored.is_some() || mention.text.starts_with("./"));
        // A table or a sentence may abbreviate a command that the body gives in full elsewhere.
        let is_abbreviated = || {
            let is_span = skill.main().markdown().fence_at(mention.span.start).is_none();
            is_span && !mention.text.starts_with("./") && run_with_interpreter.contains(paths::file_name(&file.path))
        };
        if !lacks_executable_bit || seen.contains(&file.path) || !is_run() || *sets_executable_bit || is_abbreviated() {
            return None;
        }
        seen.insert(&file.path);
if file.is_executable() {
let cause = format!("{} is run directly, but `npx skills` installs it from an index without the executable bit", quote(&file.path));
let help = format!("run it with its interpreter, as in `{} …`", interpreter(file));
return Some(Finding::warning(cause).subject([&file.path]).at(mention.span, "").help(help));
}
        let help = format!(
            "run it with its interpreter, as in `{} …`; `chmod +x` also works, but some installers drop the executable bit",
            interpreter(file)
        );
        let finding = Finding::warning(format!("{} is run directly, but is not executable", quote(&file.path))).breaks_bundle();
        // Without `#!`, the bit alone would hand the script to the wrong interpreter.
        let set_bit = || Fix::new("set the executable bit", false, FixAction::MakeExecutable(file.path.clone()));
        let fix = (file.text().starts_with("#!") && !file.is_link).then(set_bit);
        Some(finding.subject([&file.path]).at(mention.span, "fails with \"permission denied\"").help(help).fix(fix))
    });
    findings.collect()
}

/// The program that the script's `#!` line names, or else the usual one for its extension.
fn interpreter(script: &File) -> &str {
    let line = script.text().lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
    let named = line.split_whitespace().map(paths::file_name).find(|word| *word != "env" && !word.starts_with('-'));
    named.unwrap_or(usual_interpreter(&script.path))
}

fn usual_interpreter(script: &str) -> &'static str {
    match paths::extension(script) {
        "py" => "python3",
        "js" | "mjs" | "cjs" | "ts" => "node",
        "rb" => "ruby",
        "pl" => "perl",
        "php" => "php",
        "ps1" => "pwsh",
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
