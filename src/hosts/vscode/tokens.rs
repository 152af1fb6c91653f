//! Splits YAML into tokens as VS Code does.

use crate::text::lines;

const WHITESPACE: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Plain,
    /// A quoted or block scalar.
    Literal,
    /// One of `-:,[]{}`, where it is syntax.
    Symbol(char),
    /// `---` at the start of a line.
    DocumentStart,
    /// `...` at the start of a line.
    DocumentEnd,
}

#[derive(Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// A scalar's value.
    pub text: String,
    pub column: usize,
    pub starts_line: bool,
    pub follows_comment: bool,
}

impl Token {
    pub fn is_scalar(&self) -> bool {
        matches!(self.kind, TokenKind::Plain | TokenKind::Literal)
    }

    /// A token in the middle of a line counts as not indented. A tab counts as one space.
    pub fn indent(&self) -> usize {
        if self.starts_line { self.column } else { 0 }
    }
}

/// Every line of `yaml` ends with LF.
pub fn scan(yaml: &str) -> Vec<Token> {
    let mut scanner = Scanner { yaml, ..Scanner::default() };
    while scanner.at < yaml.len() {
        scanner.line();
    }
    scanner.tokens
}

#[derive(Default)]
struct Scanner<'a> {
    yaml: &'a str,
    at: usize,
    line_start: usize,
    open_brackets: usize,
    /// Outside brackets, only the first `: ` of a line ends a key.
    has_key: bool,
    follows_comment: bool,
    tokens: Vec<Token>,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.yaml[self.at..]
    }

    fn next_line(&mut self) {
        self.at = lines::next_start(self.yaml, self.at);
        self.line_start = self.at;
    }

    fn line(&mut self) {
        self.has_key = false;
        let mut starts_line = true;
        loop {
            self.at += lines::indent(self.rest());
            let column = self.at - self.line_start;
            let first = match self.rest().chars().next() {
                None | Some('\n') => break,
                Some('%') if starts_line => break,
                Some('#') => {
                    self.follows_comment = true;
                    break;
                }
                Some(first) => first,
            };
            let is_block = self.starts_block_scalar();
            let (kind, text) =
                if is_block { (TokenKind::Literal, self.block_scalar()) } else { self.token(first, column) };
            let follows_comment = std::mem::take(&mut self.follows_comment);
            self.tokens.push(Token { kind, text, column, starts_line, follows_comment });
            if is_block {
                return;
            }
            starts_line = false;
        }
        self.next_line();
    }

    fn token(&mut self, first: char, column: usize) -> (TokenKind, String) {
        let (rest, in_brackets) = (self.rest(), self.open_brackets > 0);
        if column == 0 && (starts_with_word(rest, "---") || starts_with_word(rest, "...")) {
            self.at += "---".len();
            return (if first == '-' { TokenKind::DocumentStart } else { TokenKind::DocumentEnd }, String::new());
        }
        // As in JSON, a colon needs no space after a quoted key.
        let follows_json =
            self.tokens.last().is_some_and(|it| matches!(it.kind, TokenKind::Literal | TokenKind::Symbol(']' | '}')));
        match first {
            '"' | '\'' => return (TokenKind::Literal, self.quoted(first)),
            '[' | '{' => self.open_brackets += 1,
            ']' | '}' if in_brackets => self.open_brackets -= 1,
            ',' if in_brackets => {}
            '-' if starts_with_word(rest, "-") => {}
            ':' if self.ends_key(rest) || (in_brackets && follows_json) => self.has_key |= !in_brackets,
            _ => return (TokenKind::Plain, self.plain()),
        }
        self.at += 1;
        (TokenKind::Symbol(first), String::new())
    }

    fn ends_key(&self, rest: &str) -> bool {
        if self.open_brackets == 0 {
            return !self.has_key && starts_with_word(rest, ":");
        }
        rest.strip_prefix(':').is_some_and(|after| after.starts_with([' ', '\t', '\n', ',', ']', '}']))
    }

    fn plain(&mut self) -> String {
        let rest = self.rest();
        let end = rest.char_indices().skip(1).find(|&(at, character)| match character {
            '\n' => true,
            ',' | '[' | ']' | '{' | '}' => self.open_brackets > 0,
            ':' => self.ends_key(&rest[at..]),
            '#' => rest[..at].ends_with(WHITESPACE),
            _ => false,
        });
        let typed = &rest[..end.map_or(rest.len(), |(at, _)| at)];
        self.at += typed.len();
        typed.trim_end_matches(WHITESPACE).to_owned()
    }

    /// A quote that is never closed takes the rest of the frontmatter.
    fn quoted(&mut self, quote: char) -> String {
        let mut text = String::new();
        self.at += 1;
        while let Some(character) = self.rest().chars().next() {
            let rest = self.rest();
            let (read, length) = match character {
                '\'' if quote == '\'' && rest.starts_with("''") => (Some('\''), 2),
                _ if character == quote => {
                    self.at += 1;
                    break;
                }
                '\\' if quote == '"' && rest.starts_with("\\\n") => (None, 2 + lines::indent(&rest[2..])),
                '\\' if quote == '"' => escape(rest).map_or((Some('\\'), 1), |(read, length)| (Some(read), length)),
                '\n' => (Some(' '), 1 + lines::indent(&rest[1..])),
                _ => (Some(character), character.len_utf8()),
            };
            text.extend(read);
            self.at += length;
        }
        text
    }

    fn starts_block_scalar(&self) -> bool {
        let Some(header) = self.rest().strip_prefix(['|', '>']) else { return false };
        let after = header.trim_start_matches(|c| matches!(c, '1'..='9' | '+' | '-')).trim_start_matches(WHITESPACE);
        self.open_brackets == 0 && after.starts_with(['\n', '#'])
    }

    fn block_scalar(&mut self) -> String {
        let parent = match self.tokens.as_slice() {
            [.., key, last] if last.kind == TokenKind::Symbol(':') => key.column,
            [.., last] if last.kind == TokenKind::Symbol('-') => last.column,
            _ => 0,
        };
        let separator = if self.rest().starts_with('|') { "\n" } else { " " };
        let digit = self.rest()[1..].trim_start_matches(['+', '-']).chars().next().and_then(|c| c.to_digit(10));
        let mut indent = digit.map(|digit| parent + digit as usize);
        let mut kept = Vec::new();
        self.next_line();
        while let Some(line) = self.rest().lines().next() {
            let spaces = lines::leading_spaces(line);
            if spaces < line.len() && spaces < *indent.get_or_insert(spaces.max(parent + 1)) {
                break;
            }
            kept.push(line.get(indent.unwrap_or(spaces)..).unwrap_or_default());
            self.next_line();
        }
        kept.join(separator).trim_end_matches([' ', '\n']).to_owned()
    }
}

fn starts_with_word(text: &str, word: &str) -> bool {
    text.strip_prefix(word).is_some_and(|after| after.starts_with([' ', '\t', '\n']))
}

/// The character that the escape at the start of `text` stands for, and its length. An unknown escape stays as typed.
fn escape(text: &str) -> Option<(char, usize)> {
    let number = |start: usize, digits: usize| u32::from_str_radix(text.get(start..start + digits)?, 16).ok();
    let code = |digits| Some((char::from_u32(number(2, digits)?).unwrap_or(char::REPLACEMENT_CHARACTER), 2 + digits));
    let surrogate_pair = || {
        let second = text.get(6..)?.strip_prefix("\\u").and_then(|_| number(8, 4))?;
        let units = [u16::try_from(number(2, 4)?).ok()?, u16::try_from(second).ok()?];
        char::decode_utf16(units).next()?.ok().filter(|pair| pair.len_utf16() == 2).map(|pair| (pair, 12))
    };
    let read = match text[1..].chars().next()? {
        'x' => return code(2),
        'u' => return surrogate_pair().or_else(|| code(4)),
        'U' => return code(8),
        same @ ('\\' | '"' | '/' | ' ') => same,
        '0' => '\0',
        'a' => '\u{7}',
        'b' => '\u{8}',
        't' => '\t',
        'n' => '\n',
        'v' => '\u{b}',
        'f' => '\u{c}',
        'r' => '\r',
        'e' => '\u{1b}',
        '_' => '\u{a0}',
        _ => return None,
    };
    Some((read, 2))
}
