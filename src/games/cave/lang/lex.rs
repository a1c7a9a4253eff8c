//! Tokens, and reading them one at a time.

use std::borrow::Cow;
use std::ops::Range;

use logos::{Lexer, Logos};

use super::Mistake;
use crate::games::cave::text;

const MAX_WORD_LETTERS: usize = 60;
const MAX_TEXT_BYTES: usize = 2000;

pub type Parsed<T> = Result<T, Box<Mistake>>;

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
    Sign,
    #[token("\n")]
    LineEnd,
    Stray,
    FileEnd,
}

pub struct Reader<'a> {
    lexer: Lexer<'a, Token>,
    pub token: Token,
    pub span: Range<usize>,
    /// The token in lower case, if it is a word or a sign.
    pub word: Cow<'a, str>,
    /// Of the token before.
    pub last: Range<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut reader =
            Self { lexer: Token::lexer(source), token: Token::LineEnd, span: 0..0, word: "".into(), last: 0..0 };
        reader.advance();
        reader
    }

    pub fn source(&self) -> &'a str {
        self.lexer.source()
    }

    pub fn advance(&mut self) {
        self.token = self.lexer.next().map_or(Token::FileEnd, |token| token.unwrap_or(Token::Stray));
        self.last = std::mem::replace(&mut self.span, self.lexer.span());
        let slice = if matches!(self.token, Token::Word | Token::Sign) { self.lexer.slice() } else { "" };
        self.word = if slice.contains(char::is_uppercase) { slice.to_lowercase().into() } else { slice.into() };
    }

    /// Passes this word or sign, if it is next.
    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.word == word;
        if found {
            self.advance();
        }
        found
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.token, Token::LineEnd | Token::FileEnd)
    }

    pub fn skip_empty_lines(&mut self) {
        while self.token == Token::LineEnd {
            self.advance();
        }
    }

    pub fn mistake<T>(&self, message: impl Into<String>, fix: impl Into<String>) -> Parsed<T> {
        Err(Mistake::new(self.span.clone(), message, fix).into())
    }

    /// A mistake in the token that was just passed.
    pub fn regret<T>(&self, message: impl Into<String>, fix: impl Into<String>) -> Parsed<T> {
        Err(Mistake::new(self.last.clone(), message, fix).into())
    }

    pub fn expected<T>(&self, what: &str, example: &str) -> Parsed<T> {
        let before = &self.source()[self.last.clone()];
        if self.token == Token::Stray && self.lexer.slice().starts_with(['"', '“', '„']) {
            self.mistake("this text never ends", "close it with a \"")
        } else if before.len() > 1 && before.contains('\n') && !self.at_line_end() {
            self.regret("this text runs on into the lines below", "close it with a \"")
        } else {
            self.mistake(format!("expected {what}"), format!("write it like this: {example}"))
        }
    }

    /// Says that the next token is none of `choices`.
    pub fn unknown<T>(&self, what: &str, choices: &[&str]) -> Parsed<T> {
        if self.token != Token::Word {
            return self.expected(what, &format!("{} ...", choices[0]));
        }
        let fix = match text::nearest(&self.word, choices.iter().copied()) {
            Some(choice) => format!("did you mean `{choice}`?"),
            None => format!("use one of: {}", choices.join(", ")),
        };
        self.mistake(format!("expected {what}"), fix)
    }

    pub fn expect(&mut self, word: &str, example: &str) -> Parsed<()> {
        if self.eat(word) { Ok(()) } else { self.expected(&format!("`{word}`"), example) }
    }

    pub fn end_line(&mut self) -> Parsed<()> {
        if !self.at_line_end() {
            return self.expected("the end of the line", "one thing to a line, and text in \"quotes\"");
        }
        self.skip_empty_lines();
        Ok(())
    }

    pub fn any_word(&mut self, what: &str, example: &str) -> Parsed<String> {
        if self.token != Token::Word {
            return self.expected(what, example);
        }
        if self.word.chars().count() > MAX_WORD_LETTERS {
            return self.mistake("this word is too long", format!("use at most {MAX_WORD_LETTERS} letters"));
        }
        let word = self.word.to_string();
        self.advance();
        Ok(word)
    }

    pub fn number(&mut self, example: &str) -> Parsed<i32> {
        if self.token != Token::Number {
            return self.expected("a number", example);
        }
        let number = self.lexer.slice().parse();
        self.advance();
        number.or_else(|_| self.regret("this number is too large", format!("the largest is {}", i32::MAX)))
    }

    /// A line break in the source, with the spaces around it, counts as one space.
    pub fn text(&mut self, example: &str) -> Parsed<String> {
        if self.token != Token::Text {
            return self.expected("text in quotes", example);
        }
        if self.span.len() > MAX_TEXT_BYTES {
            return self.mistake("this text is too long", format!("split it into texts of {MAX_TEXT_BYTES} bytes"));
        }
        let (mut letters, mut text) = (self.lexer.slice().chars(), String::with_capacity(self.span.len()));
        let _quotes = (letters.next(), letters.next_back());
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => text.extend(letters.next().map(|next| if next == 'n' { '\n' } else { next })),
                '\n' => {
                    text.truncate(text.trim_end_matches(' ').len());
                    letters = letters.as_str().trim_start().chars();
                    text.extend((!text.ends_with('\n')).then_some(' '));
                }
                _ => text.push(letter),
            }
        }
        self.advance();
        Ok(text)
    }
}
