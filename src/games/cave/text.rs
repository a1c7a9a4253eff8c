//! Keeping what players and authors write as plain text.

use std::borrow::Cow;

/// Whether a terminal could take it for an order, or it could turn a line around.
pub fn is_unsafe(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}

/// One line, safe to show.
pub fn line(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.replace('\t', " ").replace(is_unsafe, "").into()
}

/// Any number of lines, safe to show, each ended by `\n` alone.
pub fn lines(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\t', "  ");
    text.replace(|letter| letter != '\n' && is_unsafe(letter), "")
}

/// A line from a telnet client, without its negotiation and with its backspaces obeyed.
pub fn from_telnet(bytes: &[u8]) -> Cow<'_, str> {
    const COMMAND: u8 = 255;
    const BEGIN_OPTIONS: u8 = 250;
    const END_OPTIONS: u8 = 240;
    if !bytes.iter().any(|byte| matches!(*byte, COMMAND | 8 | 127)) {
        return String::from_utf8_lossy(bytes);
    }
    let mut kept = Vec::new();
    let mut rest = bytes;
    loop {
        rest = match rest {
            [] | [COMMAND] => return String::from_utf8_lossy(&kept).into_owned().into(),
            [COMMAND, BEGIN_OPTIONS, rest @ ..] => {
                rest.windows(2).position(|pair| pair == [COMMAND, END_OPTIONS]).map_or(&[], |end| &rest[end + 2..])
            }
            [COMMAND, 251..=254, _, rest @ ..] | [COMMAND, _, rest @ ..] => rest,
            [8 | 127, rest @ ..] => {
                while kept.pop().is_some_and(|byte: u8| byte & 0xC0 == 0x80) {}
                rest
            }
            [byte, rest @ ..] => {
                kept.push(*byte);
                rest
            }
        };
    }
}

/// The first word, and what follows it.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// "a, b and c"
pub fn list<'a>(out: &mut String, items: impl IntoIterator<Item = &'a str>) {
    let mut items = items.into_iter().enumerate().peekable();
    while let Some((index, item)) = items.next() {
        if index > 0 {
            out.push_str(if items.peek().is_some() { ", " } else { " and " });
        }
        out.push_str(item);
    }
}

/// "1 point", "2 points"
pub fn count(number: impl TryInto<i64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(i64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The choice that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let reach = 1 + word.len().min(12) / 5;
    let plausible = choices.into_iter().filter(|choice| choice.len().abs_diff(word.len()) <= reach);
    let scored = plausible.map(|choice| (strsim::osa_distance(word, choice), choice));
    scored.filter(|&(distance, _)| distance <= reach).min().map(|(_, choice)| choice)
}
