//! Splits a shell command into the programs that it runs. brush-parser does the parsing.

use brush_parser::ast::{
    AndOr, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand, CompoundList, IoFileRedirectKind,
    IoFileRedirectTarget, IoRedirect, Pipeline, SimpleCommand,
};
use brush_parser::word::{self, WordPiece, WordPieceWithSource};
use brush_parser::{Parser, ParserOptions, SourceInfo};

/// A longer or more nested command is not parsed. The parser backtracks and recurses.
const MAX_BYTES: usize = 4_000;
const MAX_DEPTH: usize = 4;
const MAX_BLOCKS: usize = 20;

/// Programs that run the file that they are given.
pub const INTERPRETERS: [&str; 14] =
    ["sh", "bash", "zsh", "pwsh", "python", "python3", "node", "bun", "deno", "tsx", "ts-node", "ruby", "perl", "php"];

#[derive(Default)]
pub struct Script {
    /// In order. Those inside a `$(...)` come after the one that holds it.
    pub parts: Vec<Part>,
    pub expansions: Vec<Expansion>,
    /// The first syntax that groups commands, such as `(...)`.
    pub group: Option<&'static str>,
    /// The variables that it sets to a command's output.
    pub outputs: Vec<String>,
}

/// One program with its arguments. All its texts are as they are written, with their quotes.
#[derive(Default)]
pub struct Part {
    /// The `NAME=value` before the program.
    pub assignments: Vec<String>,
    pub words: Vec<String>,
    pub redirections: Vec<String>,
    /// The files after `<`, and those after `>`.
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    /// The operator after it. Empty for the last part.
    pub operator: &'static str,
    /// Whether it is inside a `$(...)`, a group, a condition or a loop.
    pub is_nested: bool,
}

/// Text that the shell replaces: a variable, a nested command, `{a,b}` or a here-document.
pub struct Expansion {
    pub text: String,
    /// Whether it is in double quotes, together with other text.
    pub is_in_text: bool,
}

impl Part {
    /// The word at `index` without its quotes, or the empty string.
    pub fn word(&self, index: usize) -> String {
        self.words.get(index).map_or(String::new(), |word| unquoted(word))
    }

    /// The path of the script that it runs, directly or through an interpreter.
    pub fn script(&self) -> Option<String> {
        match (&*self.word(0), &*self.word(1)) {
            ("uv" | "bun" | "deno", "run") => Some(self.word(2)),
            (program, operand) if INTERPRETERS.contains(&program) => Some(operand.to_owned()),
            (program, _) => program.contains('/').then(|| program.to_owned()),
        }
    }
}

pub fn unquoted(word: &str) -> String {
    shlex::split(word).filter(|words| words.len() == 1).map_or_else(|| word.to_owned(), |words| words.concat())
}

/// `None` if it is not valid, or is over a limit.
pub fn parse(command: &str) -> Option<Script> {
    let mut depth = 0_usize;
    let is_too_deep = command.bytes().any(|byte| {
        depth =
            if b"({[".contains(&byte) { depth + 1 } else { depth.saturating_sub(usize::from(b")}]".contains(&byte))) };
        depth > MAX_DEPTH
    });
    let blocks = command
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| matches!(*word, "if" | "do" | "case" | "while" | "until"));
    if command.len() > MAX_BYTES || is_too_deep || blocks.count() + command.matches(['!', '`']).count() / 4 > MAX_BLOCKS
    {
        return None;
    }
    let mut script = Script::default();
    // The parser is not ours, and a command is any text.
    crate::parallel::guard(|| script.add_text(command, false)).ok()??;
    if let Some(last) = script.parts.iter_mut().rfind(|part| !part.is_nested) {
        last.operator = "";
    }
    Some(script)
}

impl Script {
    fn add_text(&mut self, text: &str, is_nested: bool) -> Option<()> {
        let text = text.replace("\r\n", "\n") + "\n";
        let program = Parser::new(text.as_bytes(), &ParserOptions::default(), &SourceInfo::default()).parse_program();
        program.ok()?.complete_commands.iter().try_for_each(|list| self.add_list(list, is_nested))
    }

    fn add_list(&mut self, list: &CompoundList, is_nested: bool) -> Option<()> {
        for item in &list.0 {
            let mut pipeline = &item.0.first;
            for next in &item.0.additional {
                let (AndOr::And(following) | AndOr::Or(following)) = next;
                self.add_pipeline(pipeline, if matches!(next, AndOr::And(_)) { "&&" } else { "||" }, is_nested)?;
                pipeline = following;
            }
            self.add_pipeline(pipeline, ";", is_nested)?;
        }
        Some(())
    }

    fn add_pipeline(&mut self, pipeline: &Pipeline, after: &'static str, is_nested: bool) -> Option<()> {
        for (index, command) in pipeline.seq.iter().enumerate() {
            let operator = if index + 1 < pipeline.seq.len() { "|" } else { after };
            let mut part = Part { operator, is_nested, ..Part::default() };
            let position = self.parts.len();
            match command {
                Command::Simple(simple) => self.fill(&mut part, simple)?,
                Command::Compound(compound, redirections) => {
                    self.add_compound(compound)?;
                    redirections.iter().flat_map(|list| &list.0).try_for_each(|it| self.redirect(&mut part, it))?;
                }
                Command::Function(function) => {
                    self.group.get_or_insert("a function");
                    self.add_compound(&function.body.0)?;
                }
                Command::ExtendedTest(_) => {}
            }
            self.parts.insert(position, part);
        }
        Some(())
    }

    fn add_compound(&mut self, compound: &CompoundCommand) -> Option<()> {
        let (group, lists): (_, Vec<&CompoundList>) = match compound {
            CompoundCommand::Subshell(group) => (Some("`(...)`"), vec![&group.0]),
            CompoundCommand::BraceGroup(group) => (Some("`{ ...; }`"), vec![&group.0]),
            CompoundCommand::CaseClause(case) => (Some("`case`"), case.cases.iter().flat_map(|it| &it.cmd).collect()),
            CompoundCommand::IfClause(clause) => {
                let others =
                    clause.elses.iter().flatten().flat_map(|other| other.condition.iter().chain([&other.body]));
                (None, [&clause.condition, &clause.then].into_iter().chain(others).collect())
            }
            CompoundCommand::ForClause(clause) => {
                clause.values.iter().flatten().try_for_each(|value| self.add_word(&value.value))?;
                (None, vec![&clause.body.0])
            }
            CompoundCommand::ArithmeticForClause(clause) => (None, vec![&clause.body.0]),
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                (None, vec![&clause.0, &clause.1.0])
            }
            CompoundCommand::Arithmetic(_) => (None, Vec::new()),
        };
        self.group = self.group.or(group);
        lists.into_iter().try_for_each(|list| self.add_list(list, true))
    }

    fn fill(&mut self, part: &mut Part, simple: &SimpleCommand) -> Option<()> {
        let name = simple.word_or_name.clone().map(Item::Word);
        let (before, after) = (simple.prefix.iter().flat_map(|it| &it.0), simple.suffix.iter().flat_map(|it| &it.0));
        for item in before.chain(&name).chain(after) {
            match item {
                Item::AssignmentWord(_, word) if part.words.is_empty() => {
                    let (known, parts) = (self.expansions.len(), self.parts.len());
                    self.add_word(&word.value)?;
                    if self.parts.len() > parts {
                        self.outputs.push(name_at(&word.value).to_owned());
                    }
                    self.expansions[known..].iter_mut().for_each(|expansion| expansion.is_in_text = true);
                    part.assignments.push(word.value.clone());
                }
                Item::Word(word) | Item::AssignmentWord(_, word) => {
                    self.add_word(&word.value)?;
                    part.words.push(word.value.clone());
                }
                Item::IoRedirect(redirection) => self.redirect(part, redirection)?,
                Item::ProcessSubstitution(_, inner) => self.add_substitution(&inner.0)?,
            }
        }
        Some(())
    }

    fn add_substitution(&mut self, list: &CompoundList) -> Option<()> {
        self.group.get_or_insert("`<(...)`");
        self.add_list(list, true)
    }

    fn redirect(&mut self, part: &mut Part, redirection: &IoRedirect) -> Option<()> {
        part.redirections.push(redirection.to_string());
        match redirection {
            IoRedirect::File(_, IoFileRedirectKind::Read, IoFileRedirectTarget::Filename(file)) => {
                part.inputs.push(file.value.clone())
            }
            IoRedirect::File(_, _, IoFileRedirectTarget::Filename(file)) | IoRedirect::OutputAndError(file, _) => {
                part.outputs.push(file.value.clone());
            }
            IoRedirect::File(_, _, IoFileRedirectTarget::ProcessSubstitution(_, inner)) => {
                self.add_substitution(&inner.0)?
            }
            IoRedirect::HereDocument(_, document) if document.requires_expansion => {
                self.expansions.push(Expansion { text: format!("<<{}", document.here_end.value), is_in_text: false });
            }
            IoRedirect::HereString(_, word) => self.add_word(&word.value)?,
            IoRedirect::File(..) | IoRedirect::HereDocument(..) => {}
        }
        Some(())
    }

    fn add_word(&mut self, word: &str) -> Option<()> {
        if word.contains(['$', '`', '{']) {
            self.add_pieces(word, &word::parse(word, &ParserOptions::default()).ok()?, false)?;
        }
        Some(())
    }

    fn add_pieces(&mut self, word: &str, pieces: &[WordPieceWithSource], is_quoted: bool) -> Option<()> {
        let is_in_text = is_quoted && pieces.iter().any(|it| matches!(it.piece, WordPiece::Text(_)));
        for piece in pieces {
            let text = word.get(piece.start_index..piece.end_index)?.to_owned();
            match &piece.piece {
                WordPiece::DoubleQuotedSequence(inner) => self.add_pieces(word, inner, true)?,
                WordPiece::ParameterExpansion(_) => self.expansions.push(Expansion { text, is_in_text }),
                WordPiece::CommandSubstitution(inner) | WordPiece::BackquotedCommandSubstitution(inner) => {
                    self.expansions.push(Expansion { text, is_in_text });
                    self.add_text(inner, true)?;
                }
                WordPiece::Text(_) if !is_quoted && has_choice(&text) => {
                    self.expansions.push(Expansion { text, is_in_text })
                }
                _ => {}
            }
        }
        Some(())
    }
}

fn has_choice(text: &str) -> bool {
    text.split_once('{').and_then(|(_, rest)| rest.split_once('}')).is_some_and(|(inside, _)| inside.contains(','))
}

/// Whether the word has the variable outside quotes, where a space in its value would split the word.
pub fn has_unquoted(word: &str, name: &str) -> bool {
    let is_it = |piece: &WordPieceWithSource| {
        let text = word.get(piece.start_index..piece.end_index).unwrap_or_default();
        matches!(piece.piece, WordPiece::ParameterExpansion(_)) && name_at(text.trim_start_matches(['$', '{'])) == name
    };
    word.contains(name)
        && !word.starts_with('\'')
        && word::parse(word, &ParserOptions::default()).is_ok_and(|pieces| pieces.iter().any(is_it))
}

/// The name of a variable that `text` starts with, or the empty string.
pub fn name_at(text: &str) -> &str {
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count();
    if text.starts_with(|c: char| c.is_ascii_digit()) { "" } else { &text[..length] }
}
