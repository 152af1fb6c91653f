//! Files that cannot be read, or are not saved as hosts expect.

use std::sync::LazyLock;

use crate::fs::ReadError;
use crate::hosts::Effects;
use crate::hosts::condition::{Layout, Parsing};
use crate::package::skill::{File, markdown};
use crate::rules::safety::secrets;
use crate::rules::{Check, Context, Finding, Fix, FixAction, Rule, rule};
use crate::text::edit::Edit;
use crate::text::source::Encoding;
use crate::text::{lines, words};
use crate::{limits, paths};

pub const UNREADABLE_FILE: Rule = rule!("unreadable-file", Check::Skill(unreadable_file));
pub const LIMIT_EXCEEDED: Rule =
    rule!("limit-exceeded", Check::Skill(limit_exceeded)).for_plugins(|plugin| plugin.each_file(over_limit_in_plugin));
pub const INVALID_ENCODING: Rule = rule!("invalid-encoding", Check::Skill(invalid_encoding)).about_loading();
pub const BYTE_ORDER_MARK: Rule = rule!("byte-order-mark", Check::Skill(byte_order_mark))
    .about_loading()
    .for_plugins(|plugin| plugin.each_file(bom_in_script));
pub const LINE_ENDINGS: Rule = rule!("line-endings", Check::Skill(line_endings))
    .about_loading()
    .for_plugins(|plugin| plugin.each_file(crlf_script));

/// Each path whose text or list of files could not be read.
fn read_errors<'a>(context: &Context<'a>) -> impl Iterator<Item = (&'a str, &'a ReadError)> {
    let skill = context.skill;
    let texts = skill.own_files().filter(|(_, file)| !file.is_data());
    let files = texts.filter_map(|(_, file)| Some((file.path.as_str(), file.source().err()?)));
    // An archive with no skill file gets a placeholder file, whose cause is empty.
    skill
        .files
        .unreadable
        .iter()
        .map(|(path, error)| (path.as_str(), error))
        .chain(files)
        .filter(|(_, error)| !error.cause.is_empty())
}

fn unreadable_file(context: &Context) -> Vec<Finding> {
    let finding = |(path, error): (&str, &ReadError)| {
        let file = context.skill.locate(path);
        let is_dangling =
            context.skill.project().is_some_and(|project| project.is_symlink(&file) && !project.exists(&file));
        let cause = if is_dangling { "it is a symlink that leads nowhere" } else { &error.cause };
        let is_whole = path.is_empty() || path == context.skill.main().path;
        let is_refused = is_whole && !error.is_unsupported && error.lack.is_none();
        let effects = if is_refused { Layout::Unreadable.into() } else { Effects::NOT_CHECKED };
        let help = match error.lack {
            Some(lack) => lack.help(),
            None if error.is_unsupported => "make the zip again with the usual compression, deflate",
            None => "make it a regular, readable file, or remove it",
        };
        Finding::on_hosts(effects, format!("cannot be read: {cause}")).unchecked().in_file(path).help(help)
    };
    // One finding is enough for a skill that is not checked out at all.
    if let Some(error) = context.skill.main().source().err().filter(|error| error.lack.is_some()) {
        return vec![finding((&context.skill.main().path, error))];
    }
    let data = secrets::with_limit(context.skill).filter(|(file, fits)| *fits && file.is_data());
    let data = data.filter_map(|(file, _)| Some(finding((&file.path, file.data_search().read_error.as_ref()?))));
    read_errors(context).filter(|(_, error)| !error.is_over_limit).map(finding).chain(data).collect()
}

fn not_checked(what: &str, cause: &str) -> Finding {
    Finding::on_hosts(Effects::NOT_CHECKED, format!("{what} was not checked: {cause}"))
        .unchecked()
        .help("this limit is far above what a skill needs; make it smaller, or leave it out with .skillignore")
}

/// Replaces the findings of `rule` that are past the limit.
pub fn too_many_findings(rule: &Rule) -> Finding {
    let limit = words::number(limits::FINDINGS_PER_RULE);
    not_checked("the rest", &format!("`{}` has over {limit} findings, skillcheck's limit", rule.name))
        .subject([rule.name])
        .in_file("")
}

fn over_limit_in_plugin(file: &File) -> Option<Finding> {
    let error = if file.is_data() { file.data_search().read_error.as_ref() } else { file.source().err() }?;
    Some(not_checked("the file", &error.cause).in_file(&file.path))
}

fn limit_exceeded(context: &Context) -> Vec<Finding> {
    let skill = context.skill;
    let too_large = read_errors(context).filter(|(_, error)| error.is_over_limit);
    let files = too_large.map(|(path, error)| {
        not_checked(if path.is_empty() { "the skill" } else { "the file" }, &error.cause).in_file(path)
    });
    let data = secrets::with_limit(skill).filter(|(_, fits)| !fits).map(|(file, _)| {
        let cause = format!("the skill's binary and large files are over {} MiB", limits::SKILL_BYTES >> 20);
        not_checked("the file", &limits::over_limit(cause).to_string()).in_file(&file.path)
    });
    let frontmatter = skill
        .frontmatter
        .over_limit
        .iter()
        .map(|cause| not_checked("the frontmatter", cause).at(context.first_line(), ""));
    let has_too_many_links = |text: &str| {
        text.len() > limits::LINKS_PER_FILE * "](".len()
            && markdown::link_syntax_offsets(text).nth(limits::LINKS_PER_FILE).is_some()
    };
    let with_too_many_links =
        skill.own_files().map(|(_, file)| file).filter(|file| file.is_markdown() && has_too_many_links(file.text()));
    let cause = || format!("the file has over {} links, skillcheck's limit", words::number(limits::LINKS_PER_FILE));
    files
        .chain(data)
        .chain(frontmatter)
        .chain(with_too_many_links.map(|file| not_checked("the last link", &cause()).in_file(&file.path)))
        .collect()
}

fn save_as_utf8(title: &str) -> Fix {
    Fix::new(title, true, FixAction::SaveAsUtf8)
}

fn invalid_encoding(context: &Context) -> Vec<Finding> {
    let documents =
        context.skill.own_files().filter(|(index, file)| *index == context.skill.main_index || file.is_markdown());
    let findings = documents.filter_map(|(index, file)| {
        let source = file.source().ok()?;
        let new = |parsing: Parsing, cause: &str| {
            if index == context.skill.main_index {
                Finding::mistake(parsing, cause)
            } else {
                Finding::warning(format!("{cause}, so the model may see corrupted text"))
            }
        };
        let finding = match source.encoding {
            Encoding::Utf8 => return None,
            Encoding::Utf16 => new(Parsing::Utf16, "the file is saved as UTF-16").fix(save_as_utf8("Save as UTF-8")),
            Encoding::Binary => new(Parsing::Utf16, "the file is not UTF-8 text"),
            Encoding::InvalidUtf8(at) => new(Parsing::NotUtf8, "the file is not UTF-8")
                .at(at..source.text.ceil_char_boundary(at + 1), "the first byte that is not valid UTF-8"),
        };
        Some(finding.in_file(&file.path).help("save the file as UTF-8, with no byte-order mark"))
    });
    findings.collect()
}

fn byte_order_mark(context: &Context) -> Vec<Finding> {
    let mut findings = bom_in_skill_file(context);
    findings.extend(context.skill.own_files().filter_map(|(_, file)| bom_in_script(file)));
    findings
}

/// The system looks for `#!` in the first two bytes.
fn bom_in_script(file: &File) -> Option<Finding> {
    if !(file.is_script() && file.text().starts_with("#!") && file.source().ok()?.has_bom && file.is_executable()) {
        return None;
    }
    let finding =
        Finding::warning("a byte-order mark hides the script's `#!` line, so it fails when it is run directly");
    let finding = finding.breaks_bundle().in_file(&file.path).at(0..2, "");
    Some(finding.help("save the file as UTF-8 without a byte-order mark (BOM)"))
}

fn bom_in_skill_file(context: &Context) -> Vec<Finding> {
    let Ok(source) = context.skill.main().source() else { return Vec::new() };
    if !source.has_bom || source.encoding == Encoding::Utf16 {
        return Vec::new();
    }
    vec![
        Finding::mistake(Parsing::ByteOrderMark, "the file starts with an invisible byte-order mark")
            .at(context.first_line(), "the byte-order mark is at the start of this line")
            .help("save the file as UTF-8 without a byte-order mark (BOM)")
            .fix((source.encoding == Encoding::Utf8).then(|| save_as_utf8("Remove the byte-order mark"))),
    ]
}

/// Whether the text's lines end in a carriage return alone, which hides its frontmatter from every parser here.
pub fn has_lone_carriage_returns(text: &str) -> bool {
    text.starts_with("---\r") && !text.starts_with("---\r\n")
}

fn line_endings(context: &Context) -> Vec<Finding> {
    let text = context.skill.text();
    let mut findings = Vec::new();
    if has_lone_carriage_returns(text) {
        let returns = text.match_indices('\r').map(|(at, _)| at);
        let edits = returns
            .filter(|at| !text[at + 1..].starts_with('\n'))
            .map(|at| Edit::replace(at..at + 1, if text[at + 1..].starts_with("\r\n") { "" } else { "\n" }));
        let finding =
            Finding::mistake(Parsing::LoneCr, "lines end in a carriage return (CR) with no line feed").at(0..3, "");
        findings.push(
            finding
                .help("save the file with LF or CRLF line endings")
                .fix(Fix::safe_edits("Use LF line endings", edits)),
        );
    } else if lines::ending(text) == "\r\n" {
        // Silent in `lint`; `hosts` shows where the effect is not known.
        static EFFECTS: LazyLock<Effects> = LazyLock::new(|| Parsing::Crlf.into());
        findings.push(Finding::on_hosts(*EFFECTS, "lines end in CRLF"));
    }
    findings.extend(context.skill.own_files().filter_map(|(_, file)| crlf_script(file)));
    findings
}

/// A Unix shell reads the carriage return as a part of each command. Other interpreters fail only on the `#!` line.
fn crlf_script(file: &File) -> Option<Finding> {
    let text = file.text();
    if !file.is_script() || lines::ending(text) != "\r\n" {
        return None;
    }
    let first = lines::line_at(text, 0);
    let interpreter = text[first.clone()].strip_prefix("#!").and_then(|line| line.rsplit(['/', ' ']).next());
    let is_shell =
        paths::has_extension(&file.path, &["sh", "bash", "zsh"]) || matches!(interpreter, Some("sh" | "bash" | "zsh"));
    if !is_shell && (interpreter.is_none() || !file.is_executable()) {
        return None;
    }
    let edits = text.match_indices("\r\n").map(|(at, _)| Edit::delete(at..at + 1));
    let how = if is_shell { "" } else { " when it is run directly" };
    let finding = Finding::warning(format!("the script's lines end in CRLF, so it fails on Linux and macOS{how}"))
        .breaks_bundle()
        .in_file(&file.path)
        .at(first, "")
        .help("save it with LF line endings, and keep them with `eol=lf` in .gitattributes");
    // A here-document or a string may need its carriage returns.
    Some(finding.fix(Fix::unsafe_edits("Use LF line endings", edits)))
}
