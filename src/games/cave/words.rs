//! The words that the cave knows everywhere, and how a typed word is matched.

/// Each with its abbreviation and its step on a map, if it has one.
pub const DIRECTIONS: [(&str, &str, (i32, i32)); 12] = [
    ("north", "n", (0, -1)),
    ("south", "s", (0, 1)),
    ("east", "e", (1, 0)),
    ("west", "w", (-1, 0)),
    ("northeast", "ne", (1, -1)),
    ("northwest", "nw", (-1, -1)),
    ("southeast", "se", (1, 1)),
    ("southwest", "sw", (-1, 1)),
    ("up", "u", (0, 0)),
    ("down", "d", (0, 0)),
    ("in", "inside", (0, 0)),
    ("out", "outside", (0, 0)),
];

/// Verbs that no author can take over, each followed by its synonyms.
const RESERVED: &[&[&str]] = &[
    &["look", "l"],
    &["go", "walk", "run"],
    &["inventory", "i", "inv"],
    &["say"],
    &["shout", "yell"],
    &["tell", "whisper"],
    &["emote", "me"],
    &["who"],
    &["score", "points"],
    &["scores", "top"],
    &["bank", "deposit"],
    &["locker", "lockers"],
    &["back"],
    &["home"],
    &["exits"],
    &["help", "?"],
    &["instructions", "info", "yes", "y"],
    &["no"],
    &["again", "g"],
    &["quit", "logout", "bye"],
    &["password"],
    &["write"],
    &["check"],
    &["try"],
    &["submit"],
    &["source"],
    &["areas"],
    &["approve"],
    &["unapprove"],
];

/// Verbs to which rooms and objects may give a meaning.
const ORDINARY: &[&[&str]] = &[
    &["take", "get", "grab", "pick", "t"],
    &["drop", "discard"],
    &["examine", "x", "inspect"],
    &["give", "offer", "pay", "feed"],
    &["put", "place", "insert"],
    &["open"],
    &["close", "shut"],
    &["read"],
    &["attack", "kill", "hit", "fight"],
    &["talk", "ask", "greet"],
    &["push", "press"],
    &["pull", "tug"],
    &["use"],
    &["listen"],
    &["search"],
    &["wait", "z"],
    &["hint"],
];

/// Words that a command can do without.
pub const FILLERS: [&str; 12] = ["the", "a", "an", "my", "some", "to", "at", "with", "on", "into", "of", "for"];

fn find(table: &'static [&'static [&'static str]], word: &str) -> Option<&'static str> {
    table.iter().find(|names| names.contains(&word)).map(|names| names[0])
}

pub fn direction(word: &str) -> Option<&'static str> {
    DIRECTIONS.iter().find(|(long, short, _)| word == *long || word == *short).map(|&(long, ..)| long)
}

pub fn step(word: &str) -> Option<(i32, i32)> {
    DIRECTIONS[..8].iter().find(|(long, ..)| word == *long).map(|&(.., step)| step)
}

/// The usual name of a verb or direction that is known everywhere.
pub fn known(word: &str) -> Option<&'static str> {
    find(RESERVED, word).or_else(|| direction(word)).or_else(|| find(ORDINARY, word))
}

pub fn is_reserved(word: &str) -> bool {
    find(RESERVED, word).is_some()
}

/// Every known word, the commonest first.
pub fn all<'a>() -> impl Iterator<Item = &'a str> {
    let verbs = ORDINARY.iter().chain(RESERVED).flat_map(|names| names.iter().copied());
    DIRECTIONS.iter().map(|&(long, ..)| long).chain(verbs)
}

/// How well a typed word fits: 3 if it is the word, 2 if it is its first three or more letters, 1 if their first
/// five letters agree, and else 0.
pub fn fit(typed: &str, word: &str) -> u8 {
    match typed.chars().zip(word.chars()).take_while(|(one, other)| one == other).count() {
        _ if typed == word => 3,
        3.. if word.starts_with(typed) => 2,
        5.. => 1,
        _ => 0,
    }
}

/// Whether enough was typed to stand for a built-in verb: "pass the troll" must not change a password.
pub fn is_long_enough(typed: &str, verb: &str) -> bool {
    verb != "password" || typed.len() > "pass".len()
}

/// The first of the choices that fit best.
pub fn best<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fitting = choices.into_iter().map(|word| (fit(typed, word), word)).filter(|&(fit, _)| fit > 0);
    fitting.min_by_key(|&(fit, _)| std::cmp::Reverse(fit)).map(|(_, word)| word)
}
