//! Reads the top-level fields from tokens as VS Code does. It stops at the first token that it does not expect, and
//! keeps the fields that it has by then.

use super::tokens::{Token, TokenKind};
use crate::limits;

/// A key, and its value if that is a scalar.
pub type ScalarField<'a> = (&'a str, Option<String>);

pub fn read(tokens: &[Token]) -> Vec<ScalarField<'_>> {
    let mut reader = TokenReader { tokens, depth: 0 };
    reader.take_if(|token| token.kind == TokenKind::DocumentStart);
    match reader.tokens.first() {
        Some(first) if first.kind == TokenKind::Symbol('{') => reader.braces(),
        Some(first) => reader.map(first.indent()),
        None => Vec::new(),
    }
}

struct TokenReader<'a> {
    /// Those that are not read yet.
    tokens: &'a [Token],
    depth: usize,
}

impl<'a> TokenReader<'a> {
    fn take_if(&mut self, test: impl FnOnce(&Token) -> bool) -> Option<&'a Token> {
        let (first, rest) = self.tokens.split_first().filter(|(first, _)| test(first))?;
        self.tokens = rest;
        Some(first)
    }

    fn take_symbol(&mut self, symbol: char) -> bool {
        self.take_if(|token| token.kind == TokenKind::Symbol(symbol)).is_some()
    }

    fn is_at_key(&self) -> bool {
        matches!(self.tokens, [key, colon, ..] if key.is_scalar() && colon.kind == TokenKind::Symbol(':') && !colon.starts_line)
    }

    /// Reads a nested list or map, whose content does not matter. Too deep a one ends the reading.
    fn skip<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<String> {
        if self.depth > limits::YAML_DEPTH {
            self.tokens = &[];
            return None;
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
        None
    }

    /// A key that is indented too far still belongs to the map.
    fn map(&mut self, indent: usize) -> Vec<ScalarField<'a>> {
        let mut fields = Vec::new();
        while self.is_at_key()
            && let Some(key) = self.take_if(|key| fields.is_empty() || key.indent() >= indent)
        {
            self.take_symbol(':');
            fields.push((key.text.as_str(), self.value_of_key(indent)));
        }
        fields
    }

    fn value_of_key(&mut self, parent: usize) -> Option<String> {
        let next = self.tokens.first()?;
        match next.kind {
            TokenKind::Symbol('-') if next.indent() == parent => self.value(parent, parent),
            TokenKind::Plain | TokenKind::Literal if !next.starts_line => self.scalar(parent),
            TokenKind::Symbol('[' | '{') if !next.starts_line => self.value_in_brackets(),
            _ if next.indent() > parent => self.value(parent, next.indent()),
            _ => None,
        }
    }

    fn value(&mut self, parent: usize, indent: usize) -> Option<String> {
        match self.tokens.first()?.kind {
            TokenKind::Symbol('[' | '{') => self.value_in_brackets(),
            TokenKind::Symbol('-') => self.skip(|reader| reader.list(indent)),
            _ if self.is_at_key() => self.skip(|reader| reader.map(indent)),
            _ => self.scalar(parent),
        }
    }

    fn list(&mut self, indent: usize) {
        while self.take_symbol('-') {
            if let Some(item) = self.tokens.first().filter(|item| !item.starts_line || item.column > indent) {
                self.value(indent, item.column);
            }
            if self.tokens.first().is_none_or(|next| next.indent() < indent) {
                break;
            }
        }
    }

    /// A plain scalar goes on with the first token of each indented line. So it ends after a quoted word there.
    fn scalar(&mut self, parent: usize) -> Option<String> {
        let first = self.take_if(Token::is_scalar)?;
        let mut parts = vec![first.text.as_str()];
        while first.kind == TokenKind::Plain
            && !self.is_at_key()
            && let Some(next) = self.take_if(|next| {
                next.indent() > parent
                    && !next.follows_comment
                    && (next.is_scalar() || next.kind == TokenKind::Symbol('-'))
            })
        {
            if next.is_scalar() {
                parts.push(&next.text);
            } else {
                parts.push("-");
                parts.extend(self.take_if(|it| it.is_scalar() && !it.starts_line).map(|it| it.text.as_str()));
            }
        }
        Some(parts.join(" "))
    }

    fn value_in_brackets(&mut self) -> Option<String> {
        match self.tokens.first()?.kind {
            TokenKind::Symbol('[') => return self.skip(Self::brackets),
            TokenKind::Symbol('{') => return self.skip(Self::braces),
            _ => {}
        }
        let first = self.take_if(Token::is_scalar)?;
        let mut parts = vec![first.text.as_str()];
        while let Some(next) =
            self.take_if(|it| first.kind == TokenKind::Plain && it.kind == TokenKind::Plain && it.starts_line)
        {
            parts.push(&next.text);
        }
        Some(parts.join(" "))
    }

    /// A list in brackets takes whatever comes before its `]`.
    fn brackets(&mut self) {
        self.take_symbol('[');
        while !self.tokens.is_empty() && !self.take_symbol(']') {
            if self.take_if(|token| !matches!(token.kind, TokenKind::Symbol('[' | '{'))).is_none() {
                self.value_in_brackets();
            }
        }
    }

    fn braces(&mut self) -> Vec<ScalarField<'a>> {
        let mut fields = Vec::new();
        self.take_symbol('{');
        while let Some(key) = self.take_if(Token::is_scalar) {
            let value = if self.take_symbol(':') { self.value_in_brackets() } else { None };
            fields.push((key.text.as_str(), value));
            self.take_symbol(',');
        }
        self.take_symbol('}');
        fields
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hosts::vscode::tokens::scan;

    fn description(yaml: &str) -> Option<String> {
        read(&scan(yaml)).into_iter().find(|(key, _)| *key == "description")?.1
    }

    #[test]
    fn fields_after_an_unexpected_token_are_lost() {
        assert_eq!(description("description: One\nargument-hint: [a] [b]\n").as_deref(), Some("One"));
        assert_eq!(description("argument-hint: [a] [b]\ndescription: One\n"), None);
        assert_eq!(description("description: Use for\n  \"one\" or two\n").as_deref(), Some("Use for one"));
    }

    #[test]
    fn deep_nesting_ends_the_reading() {
        for level in ["[", "{a: ", "- "] {
            let yaml = format!("description: One\nx:\n  {}\n", level.repeat(100_000));
            assert_eq!(description(&yaml).as_deref(), Some("One"));
        }
    }
}
