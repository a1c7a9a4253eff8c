//! Compile errors, and rendering them with their source lines.

use std::ops::Range;

use codespan_reporting::diagnostic::{self, Label, Severity};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term::{self, Chars, Config};
use serde::{Deserialize, Serialize};

use crate::games::cave::text;
use crate::games::cave::wire::Mark;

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

/// A compile error or a warning: its place, its message and a suggested fix.
#[derive(Debug)]
pub struct Diagnostic {
    pub file: usize,
    pub span: Range<usize>,
    pub message: String,
    pub help: String,
    pub is_warning: bool,
}

/// What the compiler has to say of a submission: as text, and as marks for an editor.
#[derive(Debug, Default)]
pub struct Findings {
    pub text: String,
    /// Those in the first file.
    pub marks: Vec<Mark>,
}

impl From<String> for Findings {
    fn from(text: String) -> Self {
        Self { text, marks: Vec::new() }
    }
}

impl Diagnostic {
    pub fn new(span: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { file: 0, span, message: message.into(), help: help.into(), is_warning: false }
    }

    /// Whether so many have been found that looking for more would not help.
    pub(crate) fn limit_reached(diagnostics: &[Self]) -> bool {
        diagnostics.len() >= MAX_DIAGNOSTICS
    }
}

/// Formats diagnostics with their source lines, as a compiler does.
pub fn render(files: &[SourceFile], diagnostics: &[Diagnostic]) -> Findings {
    const MAX_LINE_LETTERS: usize = 300;
    let mut sources = SimpleFiles::new();
    for file in files {
        sources.add(&file.name, &file.text);
    }
    let config = Config { chars: Chars::ascii(), ..Config::default() };
    let mut shown = String::new();
    let mut marks = Vec::new();
    for diagnostic in diagnostics.iter().take(MAX_DIAGNOSTICS) {
        let Range { start, end } = diagnostic.span;
        let end = files[diagnostic.file].text[start..end].find('\n').map_or(end, |length| start + length);
        if diagnostic.file == 0 {
            let before = &files[0].text[..start];
            marks.push(Mark {
                line: before.matches('\n').count(),
                column: before.rsplit('\n').next().unwrap_or_default().chars().count(),
                letters: files[0].text[start..end].chars().count(),
                message: format!("{}; {}", diagnostic.message, diagnostic.help),
                is_warning: diagnostic.is_warning,
            });
        }
        let severity = if diagnostic.is_warning { Severity::Warning } else { Severity::Error };
        let report = diagnostic::Diagnostic::new(severity)
            .with_message(&diagnostic.message)
            .with_label(Label::primary(diagnostic.file, start..end))
            .with_note(format!("help: {}", diagnostic.help));
        let one = term::emit_into_string(&config, &sources, &report).unwrap_or_else(|_| diagnostic.message.clone());
        for line in one.lines() {
            shown.extend(line.trim_end().chars().take(MAX_LINE_LETTERS).chain(['\n']));
        }
    }
    Findings { text: shown.trim_end().to_owned(), marks }
}
