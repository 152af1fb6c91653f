//! Code that is downloaded or decoded, and then run.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::scan::pattern;
use crate::text::{lines, words};
use crate::{paths, rules};

/// Of a longer line, as in minified code, only this much is given.
const MAX_BYTES: usize = 400;
/// How far after a download the file may be run.
const LOOK_AHEAD_BYTES: usize = 400;

/// The first word of each thing that is looked for.
static START: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|base64|xxd|openssl|eval|exec|execsync|iex|invoke-expression|powershell|pwsh|function|downloadstring)\b",
    )
});

static DECODED_AND_RUN: LazyLock<Regex> = LazyLock::new(|| {
    let shell = r"(?:sudo\s+)?(?:\S*/)?(?:(?:ba|z|da|k)?sh|python3?|node|perl|ruby)";
    let decode = r"(?:base64\s+(?:-d|--decode)|xxd\s+-r|openssl\s+(?:enc|base64)\b[^|]*\s-d)";
    let source = r"(?:b(?:64|32|85)decode|atob|fromhex|unhexlify|decompress|marshal\.loads|codecs\.decode|base64_decode|urlopen|fetch|(?:requests|httpx|axios)\.get)\s*\(";
    let forms = [
        format!(r#"{decode}[^;&]*\|\s*{shell}\s*(?:$|[;&|)"']|-\s|-$|-s\b)"#),
        format!(r#"\b(?:eval|source|{shell}\s+-c|(?:ba|z)?sh)\s+["']?[$<]\([^)]*{decode}"#),
        format!(r#"(?:^|[^.\w])(?:eval|exec|execSync|new Function)\s*\([\w.\s('"]*(?:\)\.)?[\w.]*{source}"#),
        r#"\b(?:eval|execSync|new Function)\s*\(\s*Buffer\.from\(.*["'](?:base64|hex)["']"#.to_owned(),
        r"\b(?:iex|invoke-expression)\b.*(?:downloadstring|frombase64string)|downloadstring.*\|\s*iex\b".to_owned(),
        r"\b(?:powershell|pwsh)\b.*\s-(?:e|ec|enc|encodedcommand)\s+[a-z0-9+/]{16}".to_owned(),
    ];
    pattern(&format!("(?i){}", forms.join("|")))
});

/// Each command that runs a download or decoded text, with its offset.
pub fn commands(text: &str) -> Vec<(usize, String)> {
    let mut found = Vec::new();
    let mut scanned_to = 0;
    while let Some(start) = START.find_at(text.as_bytes(), scanned_to) {
        let line = continued_line(text, start.start());
        scanned_to = line.end.max(start.end());
        let joined = text[line.clone()].replace("\\\r\n", " ").replace("\\\n", " ");
        // In prose, a command is between backticks. In a table, its `|` is escaped.
        let mut parts = joined.split('`').chain([&*joined]);
        let command = match parts.find(|part| runs_remote_code(part)) {
            Some(part) => Some(excerpt(part)),
            None => saved_and_run(&joined, &text[line.end..text.floor_char_boundary(line.end + LOOK_AHEAD_BYTES)]),
        };
        found.extend(command.map(|command| (line.start, command)));
    }
    found
}

/// The line at `offset`, with the lines that a `\` or a `|` at its end joins to it.
fn continued_line(text: &str, offset: usize) -> Range<usize> {
    let mut line = lines::line_at(text, offset);
    let is_table_row = text[line.clone()].trim_start().starts_with('|');
    while !is_table_row && text[line.clone()].ends_with(['\\', '|']) && lines::next_start(text, line.end) < text.len() {
        line.end = lines::line_at(text, lines::next_start(text, line.end)).end;
    }
    line
}

fn runs_remote_code(command: &str) -> bool {
    // `curl ... | sh` with no address is advice about such commands.
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\b(?:curl|wget|iwr|irm|invoke-\w+)\b[^|]*(?:://|\$[\w{(]|\w\.\w)"));
    (ADDRESS.is_match(command.as_bytes()) && rules::runs_download(command))
        || DECODED_AND_RUN.is_match(command.as_bytes())
}

fn excerpt(command: &str) -> String {
    if command.len() <= MAX_BYTES {
        return words::one_line(command);
    }
    let bytes = command.as_bytes();
    let start = DECODED_AND_RUN.find(bytes).or_else(|| START.find(bytes)).map_or(0, |found| found.start());
    words::one_line(words::head(&command[command.floor_char_boundary(start)..], MAX_BYTES)) + "…"
}

/// A download to a file, if the same line or the text `after` it runs that file.
fn saved_and_run(line: &str, after: &str) -> Option<String> {
    static DOWNLOAD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)\b(?:curl|wget|iwr|irm|invoke-webrequest)\s[^;|`]*?(?:&&|[;|`]|$)"));
    static RUN: LazyLock<Regex> = LazyLock::new(|| {
        let runner = r"(?:(?:ba|z)?sh|source|python3?|node|perl|ruby|chmod\s+(?:[ua]?\+x|7\d\d))\s+|\./";
        pattern(&format!(r#"(?:^|[;&]|\bsudo)\s*(?:{runner})["']?([^\s"';&|`]+)"#))
    });
    let download = DOWNLOAD.find(line.as_bytes()).filter(|download| download.len() <= MAX_BYTES)?;
    let command = line.get(download.range())?.trim_end_matches(['&', ';', '|', '`']);
    let names: Vec<&str> =
        command.split_whitespace().map(|it| paths::file_name(it.trim_matches(['"', '\'']))).collect();
    let rest = format!("{}\n{after}", &line[download.start() + command.len()..]);
    let run = RUN.captures_iter(rest.as_bytes()).find(|run| {
        let file = String::from_utf8_lossy(&run[1]);
        !file.starts_with(['-', '\\']) && names[1..].contains(&paths::file_name(&file))
    })?;
    let run = String::from_utf8_lossy(&run[0]);
    Some(words::one_line(&format!("{command} && {}", run.trim_start_matches([';', '&']))))
}
