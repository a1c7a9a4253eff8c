//! Matching each `end` to its block, and finding the block to blame when one is missing.

use std::ops::Range;

use super::Diagnostic;
use super::lex::{ParseResult, Token};
use super::parse::Parser;

/// The words that begin a line of a room, an object or a daemon, and never a statement.
const PROPERTIES: [&str; 15] = [
    "exit", "entrance", "on", "every", "in", "words", "value", "dark", "open", "lockers", "fixed", "scenery",
    "generic", "light", "backdrop",
];

impl Parser<'_> {
    /// Consumes the `end` of the block that `opener` began, if it is next.
    pub fn eat_end(&mut self, opener: &Range<usize>) -> ParseResult<bool> {
        if self.tokens.token == Token::EndOfFile || self.peek_kind().is_some() {
            return self.unclosed(opener);
        }
        if self.tokens.word == "end" && self.suspect.is_none() && self.indent(&self.tokens.span) < self.indent(opener) {
            self.suspect = Some(opener.clone());
        }
        Ok(self.tokens.eat("end"))
    }

    /// As [`Parser::eat_end`], in a block of statements, which must end before the next property.
    pub fn eat_end_of_code(&mut self, opener: &Range<usize>) -> ParseResult<bool> {
        let is_description =
            self.tokens.token == Token::Text && (1..=self.indent(opener)).contains(&self.indent(&self.tokens.span));
        if is_description || PROPERTIES.contains(&&*self.tokens.word) {
            return self.unclosed(opener);
        }
        self.eat_end(opener)
    }

    /// The spaces in front of a token that begins its line, up to a number that no real source has.
    fn indent(&self, token: &Range<usize>) -> usize {
        self.tokens.source()[..token.start].bytes().rev().take(200).take_while(|&byte| byte == b' ').count()
    }

    fn unclosed<T>(&self, opener: &Range<usize>) -> ParseResult<T> {
        let blamed = self.suspect.as_ref().unwrap_or(opener);
        let message = format!("this `{}` is never closed", &self.tokens.source()[blamed.clone()]);
        let help = match self.suspect {
            Some(_) => "add a line with `end` where it should stop",
            None => "add a line with `end` where it should stop; each `on`, `if` and `while` inside it needs its own",
        };
        Err(Diagnostic::new(blamed.clone(), message, help).into())
    }
}
