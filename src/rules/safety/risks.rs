//! Downloads that run unreviewed, and symlinks that leave the skill.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::hosts::Severity;
use crate::hosts::claude_code::{body, tools};
use crate::hosts::condition::Bundle;
use crate::limits;
use crate::package::left_out::Reason;
use crate::rules::{Check, Context, Finding, Rule, rule};
use crate::text::words::{self, quote};

pub const PIPED_DOWNLOAD: Rule = rule!("piped-download", Check::Skill(piped_download));
pub const SYMLINK_OUTSIDE_SKILL: Rule = rule!("symlink-outside-skill", Check::Skill(symlink_outside_skill));

/// Whether a shell command runs what it downloads.
#[expect(clippy::expect_used, reason = "the pattern is constant and tested, and a safety check must not fail open")]
pub fn runs_download(command: &str) -> bool {
    static PIPED: LazyLock<Regex> = LazyLock::new(|| {
        let fetch = "(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)";
        let shell = r"(?:\S*/)?(?:(?:ba|z|da|k|fi)?sh|pwsh|iex|invoke-expression)";
        let launcher = r"(?:(?:sudo|env|-[ug]\s+\S+|-\S+|\w+=\S*)\s+)*";
        // A shell that is given a script's name takes the download as data.
        let no_script = r#"(?:\s*(?:$|[;&|)>#"'])|\s+(?:-|\d>|/dev/stdin))"#;
        let interpreter = r"(?:python3?|node|perl|ruby)\s*(?:-\s*)?(?:$|[;&|])";
        let piped = format!(r"\b{fetch}\b[^;&\n]*(?:&\w[^;&\n]*)*\|\s*{launcher}(?:{shell}{no_script}|{interpreter})");
        let substituted = format!(r#"\b(?:{shell}|eval|source)\s*(?:-\w+\s+)*["']?[<$]?\(\s*{fetch}\b"#);
        Regex::new(&format!("(?im-u){piped}|{substituted}")).expect("the pattern is valid")
    });
    command.contains(['|', '(']) && PIPED.is_match(command.replace("\\\n", " ").replace("||", ";").as_bytes())
}

fn piped_download(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let at_load = body::commands_in(skill.text(), &skill.frontmatter)
        .into_iter()
        .map(|command| ("a load-time command", command.text.to_owned(), command.span));
    let hooks = skill.frontmatter.get("hooks").into_iter().flat_map(tools::hook_handlers).filter_map(|(_, handler)| {
        let command = handler.get("command")?;
        Some(("a hook", tools::with_arguments(command, handler), command.span.clone()))
    });
    let findings =
        at_load.chain(hooks).filter(|(_, command, _)| runs_download(command)).map(|(what, command, span)| {
            Finding::warning(format!("{what} pipes a download into a shell"))
                .subjects([words::one_line(&command)])
                .at(span, "runs whatever the server sends, without review")
                .help("ship the script inside the skill, where it can be reviewed")
        });
    findings.take(limits::FINDINGS_PER_RULE + 1).collect()
}

fn symlink_outside_skill(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let Some(project) = skill.project() else { return Vec::new() };
    let links =
        skill.files.left_out.iter().filter(|entry| matches!(entry.reason, Reason::LinkOutside | Reason::DanglingLink));
    let findings = links.filter_map(|entry| {
        let link = skill.locate(&entry.path);
        let link_text = project.read_link(&link).ok()?.to_string_lossy().into_owned();
        let subject = [&entry.path, &link_text];
        let leads_to = quote(&link_text);
        let Ok(target) = project.canonicalize(&link) else {
            let cause = format!("{} is a symlink to {leads_to}, which does not exist", quote(&entry.path));
            return Some(
                Finding::warning(cause)
                    .subject(subject)
                    .in_file(&entry.path)
                    .help("replace the symlink with the file, or remove it"),
            );
        };
        let is_below =
            |folder: &std::path::Path| project.canonicalize(folder).is_ok_and(|folder| target.starts_with(folder));
        if skill.shared_files().iter().any(|shared| is_below(&shared.from)) {
            return None;
        }
        let cause = format!("{} is a symlink to {leads_to}, outside the skill", quote(&entry.path));
        let finding = Finding::on_hosts(Bundle::FileLeftOut, cause)
            .subject(subject)
            .in_file(&entry.path)
            .help("replace the symlink with the file, or add the file with `pack.include` in skillcheck.toml");
        let is_installed_too = skill.root.location.installed_root.as_deref().is_some_and(is_below);
        Some(if is_installed_too { finding } else { finding.at_least(Severity::Warning) })
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_that_a_shell_runs_is_recognised() {
        assert!(runs_download("curl $URL \\\n | sh"));
        assert!(runs_download("bash <(wget -O- $URL)"));
        assert!(!runs_download("curl $URL | shasum"));
    }
}
