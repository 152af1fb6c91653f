//! What the programs in a command mean: they run a package, reach a host or print a login.

use std::sync::LazyLock;

use regex::Regex;

use crate::hosts::claude_code::shell;
use crate::text::constant_regex;

/// Of a longer line, as in minified code, only this much is parsed.
const MAX_BYTES: usize = 400;

#[derive(Clone, Copy)]
enum Meaning {
    /// It fetches its operand from a registry, and runs it.
    RunsPackage,
    /// The same with `--yes` or a version. Without those, it usually runs what the project has installed.
    MayRunPackage,
    /// It runs its operand, which may be an address.
    RunsAddress,
    ReachesHost,
    /// It reaches a host if an operand is `HOST:PATH`.
    Copies,
    PrintsLogin,
}

const PROGRAMS: [(Meaning, &[&str]); 6] = [
    (Meaning::RunsPackage, &["bunx", "bun x", "uvx", "uv tool run", "pipx run", "pnpm dlx", "pnpx", "yarn dlx"]),
    (Meaning::MayRunPackage, &["npx", "npm exec", "npm x", "go run"]),
    (Meaning::RunsAddress, &["uv run", "deno run", "deno install", "pip install", "pip3 install", "npm install"]),
    (Meaning::ReachesHost, &["ssh", "sftp", "nc", "ncat", "netcat", "telnet"]),
    (Meaning::Copies, &["scp", "rsync"]),
    (
        Meaning::PrintsLogin,
        &[
            "gh auth token",
            "gcloud auth print-access-token",
            "gcloud auth print-identity-token",
            "az account get-access-token",
            "aws configure export-credentials",
            "git credential fill",
            "heroku auth:token",
            "op read",
        ],
    ),
];

/// The word after one of these is no operand.
const OPTIONS_WITH_VALUE: [&str; 8] = ["--python", "--with", "--registry", "--index-url", "--cache", "-i", "-o", "-F"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UseKind {
    Login,
    Host,
    RemoteCode,
}

pub struct Use {
    pub kind: UseKind,
    pub value: String,
    pub offset: usize,
    pub is_ordinary: bool,
}

/// The uses of known programs that start at an offset where `is_code`.
pub fn uses(text: &str, is_code: impl Fn(usize) -> bool) -> Vec<Use> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        let names: Vec<String> = PROGRAMS.iter().flat_map(|it| it.1).map(|name| name.replace(' ', " +")).collect();
        constant_regex(&format!(r"(?-u:\b)(?:{})(?-u:\b)", names.join("|")))
    });
    let starts = START.find_iter(text).map(|found| found.start());
    let starts = starts.filter(|at| !text[..*at].ends_with(['.', '-']) && is_code(*at));
    let with_offset = |offset| {
        let (kind, value, is_ordinary) = meaning(&words_at(text, offset))?;
        Some(Use { kind, value, offset, is_ordinary })
    };
    starts.filter_map(with_offset).collect()
}

/// The command may be inside a string or a code span, which ends it.
fn words_at(text: &str, offset: usize) -> Vec<String> {
    let rest = &text[offset..text.floor_char_boundary(offset + MAX_BYTES)];
    let quote = text[..offset].chars().next_back().filter(|it| matches!(it, '"' | '\''));
    let command = rest.split(|it| matches!(it, '\n' | '\r' | '`') || Some(it) == quote).next().unwrap_or_default();
    match shell::parse(command).and_then(|script| script.parts.into_iter().next()) {
        Some(part) => part.words.iter().map(|word| shell::unquoted(word)).collect(),
        // Examples have placeholders such as `<name>`, which no shell takes.
        None => {
            command.split_whitespace().map(|it| it.trim_end_matches([')', '"', '\'', ',', ';']).to_owned()).collect()
        }
    }
}

/// The kind, the value, and whether it is ordinary.
fn meaning(words: &[String]) -> Option<(UseKind, String, bool)> {
    let mut known = PROGRAMS.iter().flat_map(|(meaning, names)| names.iter().map(|name| (*meaning, *name)));
    let (meaning, name) = known.find(|(_, name)| name.split(' ').eq(words.iter().take(name.split(' ').count())))?;
    let is_operand = |at: &usize| !words[*at].starts_with('-') && !OPTIONS_WITH_VALUE.contains(&&*words[at - 1]);
    let mut operands = (name.split(' ').count()..words.len()).filter(is_operand);
    match meaning {
        Meaning::PrintsLogin => Some((UseKind::Login, name.to_owned(), false)),
        Meaning::ReachesHost | Meaning::Copies => {
            let operands = operands.map(|at| &*words[at]).filter(|it| !it.bytes().all(|byte| byte.is_ascii_digit()));
            let mut operands = operands.filter(|it| matches!(meaning, Meaning::ReachesHost) || it.contains(':'));
            Some((UseKind::Host, host_in(operands.next()?)?, false))
        }
        Meaning::RunsPackage | Meaning::MayRunPackage | Meaning::RunsAddress => {
            let (operand, before) = words[..=operands.next()?].split_last()?;
            let is_address = operand.contains("://");
            let is_asked_for = before.iter().any(|it| it == "-y" || it == "--yes") || operand.rfind('@') > Some(0);
            let is_fetched = match meaning {
                Meaning::RunsAddress => is_address,
                Meaning::MayRunPackage => is_package(operand) && (is_asked_for || is_address),
                _ => is_package(operand),
            };
            is_fetched.then(|| (UseKind::RemoteCode, format!("{} {operand}", before.join(" ")), !is_address))
        }
    }
}

fn is_package(word: &str) -> bool {
    word.trim_start_matches('@').starts_with(|c: char| c.is_ascii_lowercase()) && !word.contains(['<', '{', ' '])
}

/// The host in `[USER@]HOST[:PATH]`. Without a dot, a word is more likely a placeholder, or a comment's next word.
fn host_in(operand: &str) -> Option<String> {
    let host = operand.split(':').next()?.rsplit('@').next()?;
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    (host.contains('.') && host.split('.').all(is_label)).then(|| host.to_ascii_lowercase())
}
