//! Compile errors, and rendering them with their source lines.

use std::ops::Range;

use codespan_reporting::diagnostic::{self, Label};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, Chars, Config};
use serde::{Deserialize, Serialize};

use crate::games::cave::text;

pub(super) const MAX_DIAGNOSTICS: usize = 20;

/// Source text with its name, cleared of control characters.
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

/// A compile error: its place, its message and a suggested fix.
#[derive(Debug)]
pub struct Diagnostic {
    pub file: usize,
    pub span: Range<usize>,
    pub message: String,
    pub help: String,
}

impl Diagnostic {
    pub fn new(span: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { file: 0, span, message: message.into(), help: help.into() }
    }

    /// Whether so many have been found that looking for more would not help.
    pub(crate) fn limit_reached(diagnostics: &[Self]) -> bool {
        diagnostics.len() >= MAX_DIAGNOSTICS
    }
}

/// Formats diagnostics with their source lines, as a compiler does.
pub fn render(files: &[SourceFile], diagnostics: &[Diagnostic]) -> String {
    const MAX_LINE_LETTERS: usize = 300;
    let mut sources = SimpleFiles::new();
    for file in files {
        sources.add(&file.name, &file.text);
    }
    let config = Config { chars: Chars::ascii(), ..Config::default() };
    let mut shown = String::new();
    for diagnostic in diagnostics.iter().take(MAX_DIAGNOSTICS) {
        let Range { start, end } = diagnostic.span;
        let end = files[diagnostic.file].text[start..end].find('\n').map_or(end, |length| start + length);
        let report = diagnostic::Diagnostic::error()
            .with_message(&diagnostic.message)
            .with_label(Label::primary(diagnostic.file, start..end))
            .with_note(format!("help: {}", diagnostic.help));
        let one = term::emit_into_string(&config, &sources, &report).unwrap_or_else(|_| diagnostic.message.clone());
        for line in one.lines() {
            shown.extend(line.trim_end().chars().take(MAX_LINE_LETTERS).chain(['\n']));
        }
    }
    shown.trim_end().to_owned()
}
