//! Mending the slips that people and word processors make in TOML, and naming those that cannot be mended.

use toml_edit::{Document, Value};

/// A line that is not TOML as it stands.
pub(super) struct Slip {
    /// Counted from 1.
    pub line: usize,
    pub cause: &'static str,
    /// Whether its meaning was plain. If not, it has been made a comment.
    pub is_mended: bool,
}

/// Parses as much of `text` as can be. Every line keeps its number, and one that is left out becomes a comment. After
/// `max_slips` lines have been left out one by one, so is all that follows the next.
pub(super) fn parse(text: &str, max_slips: usize) -> (Document<String>, Vec<Slip>) {
    let text = &if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") };
    let is_toml = Document::parse(text).is_ok();
    let mut slips = Vec::new();
    let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
    for (index, line) in lines.iter_mut().enumerate() {
        let mended = escape_path(line).map(|mended| (mended, BACKSLASHES));
        let mended = if is_toml || is_line_toml(line) { mended } else { mend(line) };
        if let Some((mended, cause)) = mended.filter(|(mended, _)| is_line_toml(mended)) {
            *line = mended;
            slips.push(Slip { line: index + 1, cause, is_mended: true });
        }
    }
    let all_lines = lines.clone();
    let mut left_out = 0;
    loop {
        let text = lines.join("\n");
        let error = match Document::parse(text.clone()) {
            Ok(document) if left_out == 0 => return (document, slips),
            Ok(document) => return (Document::parse(with_comments(&lines, &all_lines)).unwrap_or(document), slips),
            Err(error) => error,
        };
        // An error at the very end, or on an empty line, belongs to the line that was left unfinished.
        let offset = error.span().map_or(0, |span| span.start);
        let at = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let Some(index) = unfinished_list(&lines[..at]).or((0..=at).rfind(|&index| !lines[index].is_empty())) else {
            lines.clear();
            continue;
        };
        let cause = cause_of(&lines[index], error.message());
        slips.push(Slip { line: index + 1, cause, is_mended: false });
        left_out += 1;
        // What stands under a lost heading must not fall to the one before.
        let next_heading = (index + 1..lines.len()).find(|&later| is_heading(&lines[later]));
        match is_heading(&lines[index]) {
            _ if left_out > max_slips => lines.truncate(index),
            true => {
                let end = next_heading.unwrap_or(lines.len());
                lines[index..end].fill(String::new());
            }
            false => lines[index].clear(),
        }
    }
}

/// The text of the `kept` lines, with a comment in place of each of `all` that is not among them.
fn with_comments(kept: &[String], all: &[String]) -> String {
    let line = |(index, line): (usize, &String)| match line.trim() {
        _ if kept.get(index) == Some(line) => line.clone(),
        "" => String::new(),
        text => format!("# Left out: {}", text.replace(char::is_control, " ")),
    };
    Vec::from_iter(all.iter().enumerate().map(line)).join("\n")
}

const BACKSLASHES: &str = "a path with backslashes needs single quotes, as in 'C:\\Users'";

fn is_line_toml(line: &str) -> bool {
    Document::parse(format!("{line}\n")).is_ok()
}

/// The line on which a list begins that is still open at the end of `lines`.
fn unfinished_list(lines: &[String]) -> Option<usize> {
    let start = lines.iter().rposition(|line| line.contains('=') && !is_line_toml(line))?;
    (!is_line_toml(&lines[start..].join("\n"))).then_some(start)
}

fn is_heading(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('[') || line.ends_with(']') && line.len() > 1 && !line.contains(['=', '"', '#'])
}

/// Returns the line as it was meant, and the last thing that was wrong with it.
fn mend(line: &str) -> Option<(String, &'static str)> {
    type Mend = fn(&str) -> Option<String>;
    const MENDS: [(Mend, &str); 5] = [
        (plain_spaces, "it has a non-breaking space where a plain one belongs"),
        (straight_quotes, "it has curly quotes where straight ones belong"),
        (escape_path, BACKSLASHES),
        (lower_case_switch, "true and false are written in small letters"),
        (add_quotes, "its text needs quotes"),
    ];
    let mut mended: Option<(String, &'static str)> = None;
    for (mend, cause) in MENDS {
        let so_far = mended.as_ref().map_or(line, |(text, _)| text);
        if let Some(better) = mend(so_far).filter(|better| better != so_far) {
            mended = Some((better, cause));
        }
    }
    mended
}

fn plain_spaces(line: &str) -> Option<String> {
    Some(line.replace(|letter: char| !letter.is_ascii() && letter.is_whitespace(), " "))
}

/// An apostrophe inside a name stays as it is.
fn straight_quotes(line: &str) -> Option<String> {
    let line = line.replace(['“', '”', '„', '«', '»'], "\"");
    Some(if line.contains('"') { line } else { line.replace(['‘', '’', '‚'], "'") })
}

/// For a Windows path in double quotes. TOML would even accept some, and read `C:\new` with a line break in it.
fn escape_path(line: &str) -> Option<String> {
    let (key, value) = line.split_once('=').filter(|(key, _)| !key.contains('#'))?;
    let (path, rest) = value.trim_start().strip_prefix('"')?.split_once('"')?;
    let has_drive =
        matches!(path.as_bytes(), [drive, b':', b'\\', next, ..] if drive.is_ascii_alphabetic() && *next != b'\\');
    let is_path = has_drive && is_end(rest) || path.contains('\\') && !is_line_toml(line);
    is_path.then(|| format!("{key}= {}{rest}", Value::from(path)))
}

fn is_end(rest: &str) -> bool {
    rest.trim().is_empty() || rest.trim_start().starts_with('#')
}

fn lower_case_switch(line: &str) -> Option<String> {
    let (key, value) = line.split_once('=')?;
    let word = value.split('#').next()?.trim();
    let is_switch = ["true", "false"].iter().any(|switch| word.eq_ignore_ascii_case(switch));
    is_switch.then(|| format!("{key}={}", value.replacen(word, &word.to_ascii_lowercase(), 1)))
}

fn add_quotes(line: &str) -> Option<String> {
    let (key, value) = line.split_once('=').filter(|_| !is_line_toml(line))?;
    let value = value.trim_start();
    let (text, comment) = value.split_at(value.find(" #").unwrap_or(value.trim_end().len()));
    let is_bare = !text.is_empty() && !text.starts_with(['\'', '[', '{']) && !text.contains(['"', '=']);
    is_bare.then(|| format!("{key}= {}{comment}", Value::from(text.trim_end())))
}

fn cause_of(line: &str, parsers_message: &str) -> &'static str {
    match line {
        _ if parsers_message.contains("duplicate") => "this is given twice; delete one of them",
        _ if is_heading(line) => "a heading must be like [sound]; all under this one is left out",
        _ if !line.contains('=') => "a line must be like music = 70, or begin with #",
        _ if line.matches(['"', '“', '”']).count() % 2 == 1 => "a quote is not closed",
        _ if line.matches('[').count() != line.matches(']').count() => "a bracket is not closed",
        _ => "what follows = must be a number, true, false, \"text in quotes\" or a list such as [\"W\", \"Up\"]",
    }
}
