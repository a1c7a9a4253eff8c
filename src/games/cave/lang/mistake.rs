//! Mistakes in source text, and showing them with their lines.

use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, Chars, Config};
use serde::{Deserialize, Serialize};

use crate::games::cave::text;

pub(super) const MAX_MISTAKES: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    name: String,
    text: String,
}

impl SourceFile {
    pub fn new(name: &str, source: &str) -> Self {
        Self { name: text::line(name).into_owned(), text: text::lines(source) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

#[derive(Debug)]
pub struct Mistake {
    pub file: usize,
    pub span: Range<usize>,
    pub message: String,
    pub fix: String,
}

impl Mistake {
    pub fn new(span: Range<usize>, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { file: 0, span, message: message.into(), fix: fix.into() }
    }

    /// Whether so many have been found that looking for more would not help.
    pub fn are_enough(mistakes: &[Self]) -> bool {
        mistakes.len() >= MAX_MISTAKES
    }
}

pub fn render(files: &[SourceFile], mistakes: &[Mistake]) -> String {
    const MAX_LINE_LETTERS: usize = 300;
    let mut shelf = SimpleFiles::new();
    files.iter().for_each(|file| _ = shelf.add(&file.name, &file.text));
    let config = Config { chars: Chars::ascii(), ..Config::default() };
    let mut shown = String::new();
    for mistake in mistakes.iter().take(MAX_MISTAKES) {
        let Range { start, end } = mistake.span;
        let end = files[mistake.file].text[start..end].find('\n').map_or(end, |length| start + length);
        let diagnostic = Diagnostic::error()
            .with_message(&mistake.message)
            .with_label(Label::primary(mistake.file, start..end))
            .with_note(format!("help: {}", mistake.fix));
        let one = term::emit_into_string(&config, &shelf, &diagnostic).unwrap_or_else(|_| mistake.message.clone());
        for line in one.lines() {
            shown.extend(line.trim_end().chars().take(MAX_LINE_LETTERS).chain(['\n']));
        }
    }
    shown.trim_end().to_owned()
}
