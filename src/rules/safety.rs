//! What harms the author, or whoever installs the skill.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Check, Context, Finding, Fix, Rule, rule};
use crate::base::edit::Edit;
use crate::base::source::Source;
use crate::base::target::Targets;
use crate::base::words::{self, quote};
use crate::base::{limits, lines, scan, secrets};
use crate::hosts::claude_code::{body, tools};
use crate::hosts::{Fate, Fates};
use crate::skill::File;
use crate::skill::files::Reason;

pub const EXPOSED_SECRET: Rule = rule!("exposed-secret", Check::Skill(exposed_secret));
pub const INVISIBLE_CHARACTER: Rule = rule!("invisible-character", Check::Skill(invisible_character));
pub const PIPED_DOWNLOAD: Rule = rule!("piped-download", Check::Skill(piped_download));
pub const SYMLINK_OUTSIDE_SKILL: Rule = rule!("symlink-outside-skill", Check::Skill(symlink_outside_skill));

fn exposed_secret(context: &Context) -> Vec<Finding> {
    let files = || context.skill.own_files().map(|(_, file)| file);
    let in_text = files().flat_map(|file| {
        secrets::find(file.text()).into_iter().map(|secret| {
            secret_finding(format!("this looks like {}", secret.kind), file, &file.text()[secret.span.clone()])
                .at(secret.span, "everyone who gets the skill gets this")
        })
    });
    let mut room = limits::SKILL_BYTES;
    let mut fits = |file: &File| room.checked_sub(file.size()).map(|left| room = left).is_some();
    let in_data = files().filter(|file| file.is_large_data() && fits(file)).flat_map(secrets_in_large_data);
    in_text.chain(in_data).take(limits::FINDINGS_PER_RULE + 1).collect()
}

/// The text is not kept, so a finding has no span, and names its line instead.
fn secrets_in_large_data(file: &File) -> Vec<Finding> {
    let text = file.bytes().map(|bytes| Source::decode(bytes.into_owned()).text).unwrap_or_default();
    let (mut line, mut counted) = (1, 0);
    let findings = secrets::find(&text).into_iter().map(|secret| {
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..secret.span.start]).count();
        counted = secret.span.start;
        secret_finding(format!("line {line} holds what looks like {}", secret.kind), file, &text[secret.span])
    });
    findings.take(limits::FINDINGS_PER_RULE + 1).collect()
}

fn secret_finding(cause: String, file: &File, secret: &str) -> Finding {
    Finding::error(cause)
        .about([secrets::digest(secret)])
        .in_file(&file.path)
        .help("revoke it, and have the skill read it from an environment variable")
}

fn invisible_character(context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, file) in context.skill.own_files().filter(|(_, file)| file.is_markdown() || file.is_script()) {
        let text = file.text();
        // Every character of interest starts with one of these bytes.
        let mut starts: Vec<usize> = memchr::memchr3_iter(0xe2, 0xef, 0xf3, text.as_bytes())
            .filter(|at| matches!(text.as_bytes()[at + 1..], [0x80, 0x8b..=0x8d | 0xaa..=0xae, ..] | [0x81 | 0xb8 | 0xbb | 0xa0, ..]))
            .collect();
        let is_control = |byte: u8| byte < 0x20 && !matches!(byte, b'\t' | b'\n' | b'\r' | 0x0c);
        let has_control =
            || scan::find(text, 0, |[byte, ..]| byte.is_in(0..=0x1f) & !byte.is_in(b'\t'..=b'\n')).is_some();
        if index == context.skill.main_index && has_control() {
            starts.extend(text.bytes().enumerate().filter(|(_, byte)| is_control(*byte)).map(|(at, _)| at));
            starts.sort_unstable();
        }
        let mut runs: Vec<(Range<usize>, char, &str)> = Vec::new();
        let room = limits::FINDINGS_PER_RULE + 1 - findings.len();
        for at in starts {
            if runs.len() > room {
                break;
            }
            let Some(character) = text[at..].chars().next() else { continue };
            let span = at..at + character.len_utf8();
            match (runs.last_mut(), kind_of_invisible(text, &span, character, file.is_markdown())) {
                (Some((run, _, known)), Some(kind)) if run.end == at && *known == kind => run.end = span.end,
                (_, Some(kind)) => runs.push((span, character, kind)),
                (_, None) => {}
            }
        }
        findings.extend(runs.into_iter().take(room).map(|(span, first, kind)| {
            Finding::warning(format!("the text holds {kind} (`U+{:04X}`)", u32::from(first)))
                .in_file(&file.path)
                .at(span.clone(), "the model reads what a reviewer cannot see")
                .help("remove it")
                .fix(Fix::risky("Remove the invisible character", [Edit::delete(span)]))
        }));
    }
    findings
}

fn kind_of_invisible(text: &str, span: &Range<usize>, character: char, is_prose: bool) -> Option<&'static str> {
    let (previous, next) = (text[..span.start].chars().next_back(), text[span.end..].chars().next());
    let is_beside = |test: fn(char) -> bool| previous.is_some_and(test) || next.is_some_and(test);
    let is_right_to_left = |part: &str| {
        part.contains(|c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'))
    };
    let line_is_right_to_left = || <[&str; 2]>::from(lines::context(text, span)).into_iter().any(is_right_to_left);
    let is_discussed = || <[&str; 2]>::from(lines::context(text, span)).iter().any(|part| part.contains("ero-width"));
    // The flags of England, Scotland and Wales are a black flag and up to seven tags.
    let is_in_flag =
        || text[..span.start].chars().rev().take(7).find(|c| !('\u{e0020}'..='\u{e007f}').contains(c)) == Some('🏴');
    // Thai, Lao, Burmese and Khmer mark the ends of words with it, and Markdown authors keep fences apart.
    let has_a_use =
        |c: char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '`');
    match character {
        '\u{202d}' | '\u{202e}' => Some("a character that reverses the text after it"),
        '\u{202a}' | '\u{202b}' | '\u{2066}'..='\u{2068}' if !line_is_right_to_left() => {
            Some("a character that changes the text's direction")
        }
        '\u{e0000}'..='\u{e007f}' if !is_in_flag() => Some("hidden tag characters"),
        // One selector picks a glyph for the character before it; only a row of them can spell something.
        _ if is_selector(character) && is_beside(is_selector) && character != '\u{fe0f}' => {
            Some("a row of variation selectors")
        }
        '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{feff}' if is_prose && !is_beside(has_a_use) && !is_discussed() => {
            Some("a zero-width character")
        }
        '\u{200c}' | '\u{200d}'
            if is_prose
                && [previous, next].iter().all(|side| {
                    side.is_some_and(|c| c.is_ascii_alphanumeric() || matches!(c, ' ' | '\u{200b}'..='\u{200d}'))
                }) =>
        {
            Some("a zero-width character")
        }
        '\0'..='\u{1f}' => Some("a control character"),
        _ => None,
    }
}

fn is_selector(character: char) -> bool {
    matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}')
}

fn piped_download(context: &Context) -> Vec<Finding> {
    static PIPED: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let (fetch, shell) = (
            "(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)",
            r"(?:\S*/)?(?:(?:ba|z|da|k|fi)?sh|pwsh|iex|invoke-expression)",
        );
        let launcher = r"(?:(?:sudo|env|-[ug]\s+\S+|-\S+|\w+=\S*)\s+)*";
        // A shell that is given a script's name takes the download as data.
        let no_script = r#"(?:\s*(?:$|[;&|)>#"'])|\s+(?:-|\d>|/dev/stdin))"#;
        let interpreter = r"(?:python3?|node|perl|ruby)\s*(?:-\s*)?(?:$|[;&|])";
        let piped = format!(r"\b{fetch}\b[^;&\n]*(?:&\w[^;&\n]*)*\|\s*{launcher}(?:{shell}{no_script}|{interpreter})");
        let substituted = format!(r#"\b(?:{shell}|eval|source)\s*(?:-\w+\s+)*["']?[<$]?\(\s*{fetch}\b"#);
        Regex::new(&format!("(?im-u){piped}|{substituted}")).ok()
    });
    let skill = context.skill;
    let at_load = body::commands(skill.text(), skill.frontmatter.body_start())
        .into_iter()
        .map(|command| ("a command that runs at load", command.text, command.span));
    let hooks = skill
        .frontmatter
        .get("hooks")
        .into_iter()
        .flat_map(tools::hook_handlers)
        .filter_map(|(_, handler)| handler.get("command"));
    let hooks = hooks.filter_map(|node| Some(("a hook", node.text()?, node.span.clone())));
    let is_piped = |command: &str| {
        command.contains(['|', '('])
            && PIPED
                .as_ref()
                .is_some_and(|piped| piped.is_match(command.replace("\\\n", " ").replace("||", ";").as_bytes()))
    };
    let findings = at_load.chain(hooks).filter(|(_, command, _)| is_piped(command)).map(|(what, command, span)| {
        Finding::warning(format!("{what} pipes a download into a shell"))
            .about([words::one_line(command)])
            .at(span, "runs whatever the server sends, unseen")
            .help("ship the script inside the skill, where it can be reviewed")
    });
    findings.take(limits::FINDINGS_PER_RULE + 1).collect()
}

fn symlink_outside_skill(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let links =
        skill.files.left_out.iter().filter(|entry| matches!(entry.reason, Reason::LinkOutside | Reason::DanglingLink));
    let findings = links.filter_map(|entry| {
        let link = skill.locate(&entry.path);
        let leads_to = quote(&link.read_link().ok()?.to_string_lossy());
        let Ok(target) = link.canonicalize() else {
            let cause = format!("{} is a symlink to {leads_to}, which does not exist", quote(&entry.path));
            return Some(
                Finding::warning(cause).in_file(&entry.path).help("put the file itself here, or remove the link"),
            );
        };
        let is_below = |folder: &std::path::Path| folder.canonicalize().is_ok_and(|folder| target.starts_with(folder));
        if skill.files_to_come().iter().any(|shared| is_below(&shared.from)) {
            return None;
        }
        let cause = format!("{} is a symlink to {leads_to}, outside the skill", words::quote(&entry.path));
        let finding = Finding::on_hosts(
            Fates::FINE.with_all(Targets::UPLOADS, Fate::advice("left out of the bundle for")),
            cause,
        )
        .in_file(&entry.path)
        .help("put the file itself here, or map it in with `pack.include` in skillcheck.toml");
        let is_installed_too = skill.root.place.surroundings.as_deref().is_some_and(is_below);
        Some(if is_installed_too { finding } else { finding.at_least(crate::base::target::Severity::Warning) })
    });
    findings.collect()
}
