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

/// Verbs with a usual meaning that are understood only when typed whole, and which authors may use as they like.
const SPELLED_OUT: [&str; 13] =
    ["dig", "describe", "make", "edit", "enter", "exit", "leave", "climb", "turn", "switch", "light", "douse", "blow"];

/// Words that a command can do without.
pub const FILLERS: [&str; 12] = ["the", "a", "an", "my", "some", "to", "at", "with", "on", "into", "of", "for"];

fn find(table: &'static [&'static [&'static str]], word: &str) -> Option<&'static str> {
    table.iter().find(|names| names.contains(&word)).map(|names| names[0])
}

pub fn direction(word: &str) -> Option<&'static str> {
    DIRECTIONS.iter().find(|(long, short, _)| word == *long || word == *short).map(|&(long, ..)| long)
}

/// The direction that leads back.
pub fn opposite(word: &str) -> Option<&'static str> {
    const OPPOSITES: [usize; 12] = [1, 0, 3, 2, 7, 6, 5, 4, 9, 8, 11, 10];
    DIRECTIONS.iter().position(|(long, ..)| word == *long).map(|index| DIRECTIONS[OPPOSITES[index]].0)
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

/// Whether the word is a verb or a direction everywhere in the cave.
pub fn is_command(word: &str) -> bool {
    known(word).is_some() || SPELLED_OUT.contains(&word)
}

/// Whether a player who types this word may mean a verb, whole or shortened.
pub fn may_be_verb(word: &str) -> bool {
    direction(word).is_none() && (is_command(word) || all().any(|known| fit(word, known) >= 2))
}

/// Whether a text has this noun in it, in the singular or the plural.
pub fn mentions(text: &str, noun: &str) -> bool {
    const NOT_NOUNS: [&str; 24] = [
        "and", "are", "but", "from", "has", "have", "here", "its", "not", "that", "them", "there", "they", "this",
        "under", "was", "were", "which", "who", "you", "your", "down", "out", "off",
    ];
    if noun.len() < 3 || FILLERS.contains(&noun) || NOT_NOUNS.contains(&noun) {
        return false;
    }
    text.to_lowercase().split(|letter: char| !letter.is_alphanumeric()).any(|word| {
        let is_plural_of = |one: &str, other: &str| matches!(one.strip_prefix(other), Some("" | "s" | "es"));
        is_plural_of(word, noun) || is_plural_of(noun, word) || (noun.len() >= 5 && word.starts_with(noun))
    })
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
