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

/// As [`list`], naming at most `max` of the items and counting the rest.
pub fn short_list<'a>(items: impl ExactSizeIterator<Item = &'a str>, max: usize) -> String {
    let more = (items.len() > max).then(|| format!("{} more", items.len() - max));
    let mut named: Vec<&str> = items.take(max).collect();
    named.extend(more.as_deref());
    let mut out = String::new();
    list(&mut out, named);
    out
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
