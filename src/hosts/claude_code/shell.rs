//! Splits a load-time command into the parts that Claude Code checks one by one.
//!
//! This covers pipelines and lists. For any other shell syntax it gives no answer, so that nothing is reported.

use std::sync::LazyLock;

use regex::Regex;

use super::names;
use crate::text::constant_regex;

/// Longer commands are not checked. The limits bound the work of matching each part against each rule.
const MAX_BYTES: usize = 4_000;
const MAX_PARTS: usize = 20;

/// Variables of the shell and the system. Claude Code accepts some of these, depending on where they stand.
const STANDARD_VARIABLES: [&str; 24] = [
    "HOME", "PWD", "OLDPWD", "USER", "LOGNAME", "SHELL", "PATH", "HOSTNAME", "UID", "EUID", "PPID", "RANDOM",
    "SECONDS", "LINENO", "TMPDIR", "SHLVL", "HISTFILE", "IFS", "LANG", "TERM", "OSTYPE", "BASHPID", "BASH_VERSION",
    "REPLY",
];

/// Programs that run the file that they are given.
pub const INTERPRETERS: [&str; 14] =
    ["sh", "bash", "zsh", "pwsh", "python", "python3", "node", "bun", "deno", "tsx", "ts-node", "ruby", "perl", "php"];

pub enum Parsed<'a> {
    Parts(Vec<Part<'a>>),
    /// The first `$NAME`, `${...}` or `$(...)` whose value Claude Code cannot know before the command runs.
    Expansion(&'a str),
}

/// One program with its arguments.
#[derive(Default)]
pub struct Part<'a> {
    /// As they are written, with their quotes.
    pub words: Vec<&'a str>,
    pub redirections: Vec<&'a str>,
    /// The operator after it. Empty for the last part.
    pub operator: &'a str,
}

impl<'a> Part<'a> {
    /// The words after any `NAME=value`.
    pub fn invocation(&self) -> &[&'a str] {
        let is_assignment = |word: &&&str| !name_at(word).is_empty() && word[name_at(word).len()..].starts_with('=');
        &self.words[self.words.iter().take_while(is_assignment).count()..]
    }

    /// The word at `index` of [`Part::invocation`] without its quotes, or the empty string.
    pub fn word(&self, index: usize) -> &'a str {
        self.invocation().get(index).map_or("", |word| word.trim_matches(['"', '\'']))
    }

    /// The path of the script that it runs, directly or through an interpreter.
    pub fn script(&self) -> Option<&'a str> {
        match (self.word(0), self.word(1)) {
            ("uv" | "bun" | "deno", "run") => Some(self.word(2)),
            (program, operand) if INTERPRETERS.contains(&program) => Some(operand),
            (program, _) => program.contains('/').then_some(program),
        }
    }
}

pub fn parse(command: &str) -> Option<Parsed<'_>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let word = r#"(?:[^ \t\r\n'"\\|&;<>()`]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+"#;
        let pattern = format!(
            r"(?s)^(?:[ \t\r]+|\\\r?\n|#[^\n]*|(?<redirection>[0-9&]?(?:>>|>&|>|<) *{word})|(?<operator>&&|\|\||[|;\n])|(?<word>{word}))"
        );
        constant_regex(&pattern)
    });
    if command.len() > MAX_BYTES {
        return None;
    }
    let (mut parts, mut part, mut at) = (Vec::new(), Part::default(), 0);
    while at < command.len() {
        let token = TOKEN.captures(&command[at..])?;
        if let Some(word) = token.name("word") {
            match find_expansion(&command[at..], word.len(), command) {
                Found::Nothing => part.words.push(word.as_str()),
                Found::Unchecked(expansion) => return Some(Parsed::Expansion(expansion)),
                Found::Doubtful => return None,
            }
        } else if let Some(redirection) = token.name("redirection") {
            part.redirections.push(redirection.as_str());
        } else if let Some(operator) = token.name("operator")
            && !part.words.is_empty()
        {
            parts.push(Part { operator: operator.as_str(), ..std::mem::take(&mut part) });
        }
        at += token[0].len();
    }
    if !part.words.is_empty() {
        parts.push(part);
    }
    parts.last_mut()?.operator = "";
    (parts.len() <= MAX_PARTS).then_some(Parsed::Parts(parts))
}

enum Found<'a> {
    Nothing,
    Unchecked(&'a str),
    /// An expansion that Claude Code accepts in some commands.
    Doubtful,
}

/// Looks in the word that takes the first `length` bytes of `text`, which is the rest of `command`.
fn find_expansion<'a>(text: &'a str, length: usize, command: &str) -> Found<'a> {
    let mut quote = None;
    let mut characters = text[..length].char_indices();
    while let Some((at, character)) = characters.next() {
        match (character, quote) {
            ('\'' | '"', None) => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            (_, Some('\'')) => {}
            ('\\', _) => _ = characters.next(),
            ('$', _) => {
                let rest = &text[at..];
                let up_to = |closer: char| rest.find(closer).map_or(rest, |end| &rest[..=end]);
                let name = name_at(&rest[1..]);
                if rest.starts_with("$(") {
                    // Claude Code may check the inner command if it is in quotes or in an assignment.
                    let is_doubtful = quote.is_some() || text[..at].ends_with('=') || rest.starts_with("$((");
                    return if is_doubtful { Found::Doubtful } else { Found::Unchecked(up_to(')')) };
                } else if rest.starts_with("${") && !names::PATH_VARIABLES.contains(&up_to('}')) {
                    return Found::Unchecked(up_to('}'));
                } else if !name.is_empty() && !STANDARD_VARIABLES.contains(&name) {
                    let is_set_here = command.contains(&format!("{name}=")) || command.contains(&format!(" {name}"));
                    return if is_set_here { Found::Doubtful } else { Found::Unchecked(&rest[..=name.len()]) };
                }
            }
            _ => {}
        }
    }
    Found::Nothing
}

/// The name of a variable that `text` starts with, or the empty string.
pub fn name_at(text: &str) -> &str {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    if text.starts_with(|c: char| c.is_ascii_digit()) { "" } else { &text[..length] }
}
