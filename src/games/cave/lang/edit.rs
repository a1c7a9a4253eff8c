//! Writing and changing source, for the commands that build without code. The rest of it stays as its author wrote it.

use logos::Logos as _;

use super::expression::KEYWORDS;
use super::lex::Token;
use super::{DefKind, parse_stored};
use crate::games::cave::words::FILLERS;

/// A text as the language writes it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Whether the language reads this as one word.
pub fn is_word(word: &str) -> bool {
    let tokens: Vec<_> = Token::lexer(word).spanned().collect();
    tokens == [(Ok(Token::Word), 0..word.len())] && !word.contains('.')
}

/// A name for a definition with this title, for which `is_free` holds.
pub fn name_for(title: &str, is_free: impl Fn(&str) -> bool) -> String {
    let lower = title.to_lowercase();
    let words = lower.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| word.len() > 1 && is_word(word) && !FILLERS.contains(word)).collect();
    let stem: String = words.join("_").chars().take(24).collect();
    let is_reserved = KEYWORDS.contains(&stem.as_str()) || DefKind::KEYWORDS.iter().any(|(word, _)| *word == stem);
    let stem = if stem.is_empty() || is_reserved { format!("my_{stem}") } else { stem };
    let mut name = stem.clone();
    let mut number = 1;
    while !is_free(&name) {
        number += 1;
        name = format!("{stem}{number}");
    }
    name
}

/// The lines of one definition, each with its first token and its number of tokens. A text is never split.
fn lines(source: &str) -> Vec<(&str, Option<Token>, usize)> {
    let mut lines = Vec::new();
    let mut start = 0;
    let mut tokens = Vec::new();
    for (token, span) in Token::lexer(source).spanned() {
        if token == Ok(Token::Newline) {
            lines.push((&source[start..span.start], tokens.first().copied(), tokens.len()));
            start = span.end;
            tokens.clear();
        } else {
            tokens.extend(token);
        }
    }
    lines.push((&source[start..], tokens.first().copied(), tokens.len()));
    lines
}

/// A definition with one more line before its `end`.
pub fn with_line(source: &str, line: &str) -> String {
    let lines = lines(source);
    let end = lines.iter().rposition(|(_, first, _)| first.is_some()).unwrap_or(0);
    let mut lines: Vec<&str> = lines.into_iter().map(|(text, ..)| text).collect();
    let line = format!("  {line}");
    lines.insert(end, &line);
    lines.join("\n")
}

/// A definition with another description. Sentences that have a condition stay.
pub fn with_description(source: &str, description: &str) -> String {
    let mut lines = lines(source);
    lines.retain(|&(_, first, count)| (first, count) != (Some(Token::Text), 1));
    let heading = lines.iter().position(|(_, first, _)| first.is_some()).unwrap_or(0);
    let mut lines: Vec<&str> = lines.into_iter().map(|(text, ..)| text).collect();
    let line = format!("  {}", quoted(description));
    lines.insert(heading + 1, &line);
    lines.join("\n")
}

/// A text of any number of definitions, with the one of this name changed. `None` if it has no such definition.
pub fn within(text: &str, name: &str, change: impl FnOnce(&str) -> String) -> Option<String> {
    let items = parse_stored(text);
    let item = items.iter().find(|item| item.def.name == name && item.def.kind != DefKind::Removed)?;
    Some([&text[..item.start], &change(&item.def.source), &text[item.start + item.def.source.len()..]].concat())
}
