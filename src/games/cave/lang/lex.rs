//! Tokens, and reading them one at a time.

use std::borrow::Cow;
use std::ops::Range;

use logos::{Lexer, Logos};

use super::Diagnostic;
use crate::games::cave::text;

const MAX_WORD_LETTERS: usize = 60;
const MAX_TEXT_BYTES: usize = 2000;

/// What parsing gives, or the first error in the definition.
pub type ParseResult<T> = Result<T, Box<Diagnostic>>;

/// The kind of a token.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \u{A0}]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
pub enum Token {
    #[regex(r"[a-zA-Z_\u{C0}-\u{1FFF}\u{3040}-\u{D7AF}][a-zA-Z0-9_.\u{C0}-\u{1FFF}\u{3040}-\u{D7AF}]*")]
    Word,
    #[regex("[0-9]+")]
    Number,
    /// Phones and word processors curl the quotes that people type.
    #[regex(r#""([^"\\]|\\[^\n])*"|[“„]([^“”"\\]|\\[^\n])*[“”"]"#)]
    Text,
    #[regex(r"[-+*/%(),:;=<>]|[=!<>]=|<>")]
    Punct,
    #[token("\n")]
    Newline,
    Invalid,
    EndOfFile,
}

/// Whether two sources differ only in their comments and spacing.
pub fn is_same_code(one: &str, other: &str) -> bool {
    fn tokens(source: &str) -> Vec<&str> {
        let mut tokens: Vec<&str> = Token::lexer(source).spanned().map(|(_, span)| &source[span]).collect();
        tokens.insert(0, "\n");
        tokens.push("\n");
        tokens.dedup_by(|one, other| *one == "\n" && *other == "\n");
        tokens
    }
    tokens(one) == tokens(other)
}

/// A lexer with one token of lookahead.
pub struct TokenReader<'a> {
    lexer: Lexer<'a, Token>,
    pub token: Token,
    pub span: Range<usize>,
    /// The token in lower case, if it is a word or a sign.
    pub word: Cow<'a, str>,
    /// The span of the token before.
    pub previous: Range<usize>,
    /// Whether to refuse what is most likely a slip. Stored source was accepted once, and must always be.
    is_strict: bool,
}

impl<'a> TokenReader<'a> {
    pub fn new(source: &'a str, is_strict: bool) -> Self {
        let mut reader = Self {
            lexer: Token::lexer(source),
            token: Token::Newline,
            span: 0..0,
            word: "".into(),
            previous: 0..0,
            is_strict,
        };
        reader.advance();
        reader
    }

    pub fn source(&self) -> &'a str {
        self.lexer.source()
    }

    pub fn advance(&mut self) {
        self.token = self.lexer.next().map_or(Token::EndOfFile, |token| token.unwrap_or(Token::Invalid));
        self.previous = std::mem::replace(&mut self.span, self.lexer.span());
        let slice = if matches!(self.token, Token::Word | Token::Punct) { self.lexer.slice() } else { "" };
        self.word = if slice.contains(char::is_uppercase) { slice.to_lowercase().into() } else { slice.into() };
    }

    /// Consumes this word or sign if it is next, and says whether it was.
    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.word == word;
        if found {
            self.advance();
        }
        found
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.token, Token::Newline | Token::EndOfFile)
    }

    pub fn skip_empty_lines(&mut self) {
        while self.token == Token::Newline {
            self.advance();
        }
    }

    /// Fails with an error at the current token.
    pub fn error<T>(&self, message: impl Into<String>, help: impl Into<String>) -> ParseResult<T> {
        Err(Diagnostic::new(self.span.clone(), message, help).into())
    }

    /// Fails with an error at the token that was just consumed.
    pub fn error_at_previous<T>(&self, message: impl Into<String>, help: impl Into<String>) -> ParseResult<T> {
        Err(Diagnostic::new(self.previous.clone(), message, help).into())
    }

    pub fn expected<T>(&self, what: &str, example: &str) -> ParseResult<T> {
        let before = &self.source()[self.previous.clone()];
        if self.token == Token::Invalid && self.lexer.slice().starts_with(['"', '“', '„']) {
            self.check_quotes()?;
            self.error("this text never ends", "close it with a \"")
        } else if before.len() > 1 && before.contains('\n') && !self.at_line_end() {
            self.error_at_previous("this text runs on into the lines below", "close it with a \"")
        } else {
            self.error(format!("expected {what}"), format!("write it like this: {example}"))
        }
    }

    /// Fails because the current token is none of `choices`.
    pub fn unknown<T>(&self, what: &str, choices: &[&str]) -> ParseResult<T> {
        if self.token != Token::Word {
            return self.expected(what, &format!("{} ...", choices[0]));
        }
        let help = match text::nearest(&self.word, choices.iter().copied()) {
            Some(choice) => format!("did you mean `{choice}`?"),
            None => format!("use one of: {}", choices.join(", ")),
        };
        self.error(format!("expected {what}"), help)
    }

    pub fn expect(&mut self, word: &str, example: &str) -> ParseResult<()> {
        if self.eat(word) { Ok(()) } else { self.expected(&format!("`{word}`"), example) }
    }

    pub fn expect_line_end(&mut self) -> ParseResult<()> {
        if !self.at_line_end() {
            return self.expected("the end of the line", "one thing to a line, and text in \"quotes\"");
        }
        self.skip_empty_lines();
        Ok(())
    }

    pub fn expect_word(&mut self, what: &str, example: &str) -> ParseResult<String> {
        if self.token != Token::Word {
            return self.expected(what, example);
        }
        if self.word.chars().count() > MAX_WORD_LETTERS {
            return self.error("this word is too long", format!("use at most {MAX_WORD_LETTERS} letters"));
        }
        let word = self.word.to_string();
        self.advance();
        Ok(word)
    }

    pub fn number(&mut self, example: &str) -> ParseResult<i32> {
        if self.token != Token::Number {
            return self.expected("a number", example);
        }
        let number = self.lexer.slice().parse();
        self.advance();
        number.or_else(|_| self.error_at_previous("this number is too large", format!("the largest is {}", i32::MAX)))
    }

    /// Fails if the text that begins here was meant to end before it does.
    fn check_quotes(&self) -> ParseResult<()> {
        let is_whole = self.token == Token::Text;
        let text = if is_whole { self.lexer.slice() } else { &self.source()[self.span.start..] };
        let mut lines = text.lines().map(str::trim);
        let first = lines.next().unwrap_or_default();
        let is_closed_by_a_curl = |line: &str| line.contains('”') && !line.contains(['“', '„']);
        let runs_on = !is_whole || text.contains('\n');
        if first.starts_with('"') && runs_on && is_closed_by_a_curl(first) {
            return self
                .error("this text opens with a straight quote and closes with a curly one", "close it with a \"");
        }
        let is_code = |line: &str| {
            let words: Vec<&str> = line.split_whitespace().take(5).collect();
            matches!(
                words[..],
                ["end"] | ["exit", _, "to", _] | ["exit", _, "to", _, "if"] | ["entrance", _, "from", _]
            )
        };
        match lines.find(|line| is_whole && is_code(line)) {
            Some(line) => self.error(
                format!("this text runs on, and swallows `{line}`"),
                "close it with a \", as a curly quote does not match a straight one",
            ),
            None => Ok(()),
        }
    }

    /// Reads a quoted text. A line break in it, with the spaces around it, counts as one space.
    pub fn text(&mut self, example: &str) -> ParseResult<String> {
        if self.token != Token::Text {
            return self.expected("text in quotes", example);
        }
        if self.is_strict {
            self.check_quotes()?;
        }
        if self.span.len() > MAX_TEXT_BYTES {
            return self.error("this text is too long", format!("split it into texts of {MAX_TEXT_BYTES} bytes"));
        }
        let mut letters = self.lexer.slice().chars();
        let mut text = String::with_capacity(self.span.len());
        // Skip the quotes.
        letters.next();
        letters.next_back();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => text.extend(letters.next().map(|next| if next == 'n' { '\n' } else { next })),
                '\n' => {
                    text.truncate(text.trim_end_matches(' ').len());
                    letters = letters.as_str().trim_start().chars();
                    if !text.ends_with('\n') {
                        text.push(' ');
                    }
                }
                _ => text.push(letter),
            }
        }
        text.shrink_to_fit();
        self.advance();
        Ok(text)
    }
}
