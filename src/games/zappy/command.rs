//! What a player can send, and how long each takes.

use super::rules::{RESOURCES, RITUAL_UNITS, resource_named};

/// A player's command to the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Forward,
    Right,
    Left,
    Look,
    Inventory,
    Broadcast(Box<[u8]>),
    ConnectNbr,
    Fork,
    Eject,
    Take(usize),
    Set(usize),
    Incantation,
    /// The start of a line that is answered with `ko` after so many units: none for an unknown verb, and its usual
    /// delay for a known one.
    Wrong(u32, Box<[u8]>),
}

const VERBS: [&str; 12] = [
    "Forward",
    "Right",
    "Left",
    "Look",
    "Inventory",
    "Broadcast",
    "Connect_nbr",
    "Fork",
    "Eject",
    "Take",
    "Set",
    "Incantation",
];
/// Of a wrong line, enough to recognise it by.
const KEPT_BYTES: usize = 48;

/// The line without its leading spaces and tabs.
fn skip_blanks(line: &[u8]) -> &[u8] {
    &line[line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..]
}

/// The line without the spaces and tabs at either end.
pub(crate) fn trim_blanks(line: &[u8]) -> &[u8] {
    let line = skip_blanks(line);
    &line[..line.len() - line.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()]
}

fn split_verb(line: &[u8]) -> (&[u8], &[u8]) {
    let line = skip_blanks(line);
    let (verb, rest) = line.split_at(line.iter().position(|byte| matches!(byte, b' ' | b'\t')).unwrap_or(line.len()));
    (verb, skip_blanks(rest))
}

/// A client's bytes in quotes, cut short, with control codes spelt out.
pub(crate) fn quoted(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(KEPT_BYTES)]);
    format!("{shown:?}{}", if text.len() > KEPT_BYTES { "..." } else { "" })
}

/// A suggestion to add to a message, if one of `known` is nearly `word`.
fn suggestion(word: &[u8], known: &[&str]) -> String {
    let word = String::from_utf8_lossy(word).to_lowercase();
    let distance = |name: &&str| strsim::damerau_levenshtein(&word, &name.to_lowercase());
    let nearest = known.iter().copied().min_by_key(distance).filter(|name| distance(name) <= 2);
    nearest.map_or_else(String::new, |name| format!("; did you mean {name}?"))
}

/// Says what is wrong with the line of a [`Command::Wrong`].
pub(crate) fn mistake_in(line: &[u8]) -> String {
    let (verb, rest) = split_verb(line);
    match verb {
        _ if line.contains(&b'\r') => "it holds a \\r; end lines with \\n alone".to_owned(),
        b"" => "the line is empty".to_owned(),
        b"Take" | b"Set" if rest.is_empty() => "it needs the name of a resource".to_owned(),
        b"Take" | b"Set" => format!("there is no resource {}{}", quoted(rest), suggestion(rest, &RESOURCES)),
        b"Broadcast" if rest.is_empty() => "it needs a text".to_owned(),
        b"Broadcast" => "the text must be one word, or in double quotes".to_owned(),
        _ if VERBS.iter().any(|known| known.as_bytes() == verb) => "it takes no argument".to_owned(),
        _ => format!("there is no such command{}", suggestion(verb, &VERBS)),
    }
}

impl Command {
    pub fn parse(line: &[u8]) -> Self {
        let (verb, rest) = split_verb(line);
        let resource = || resource_named(trim_blanks(rest));
        let plain = match verb {
            b"Forward" => Self::Forward,
            b"Right" => Self::Right,
            b"Left" => Self::Left,
            b"Look" => Self::Look,
            b"Inventory" => Self::Inventory,
            b"Connect_nbr" => Self::ConnectNbr,
            b"Fork" => Self::Fork,
            b"Eject" => Self::Eject,
            b"Incantation" => Self::Incantation,
            b"Take" => return resource().map_or_else(|| Self::wrong(7, line), Self::Take),
            b"Set" => return resource().map_or_else(|| Self::wrong(7, line), Self::Set),
            b"Broadcast" if rest.is_empty() => return Self::wrong(7, line),
            // Some clients end a line at a carriage return, and would take what follows for the server's word.
            b"Broadcast" => {
                return Self::Broadcast(rest.iter().map(|&byte| if byte == b'\r' { b' ' } else { byte }).collect());
            }
            _ => return Self::wrong(0, line),
        };
        if rest.is_empty() { plain } else { Self::wrong(plain.units(), line) }
    }

    pub(crate) fn wrong(units: u32, line: &[u8]) -> Self {
        Self::Wrong(units, line[..line.len().min(KEPT_BYTES + 1)].into())
    }

    /// The line that asked for it, in quotes.
    pub(crate) fn quoted(&self) -> String {
        let mut line = Vec::new();
        self.encode(&mut line);
        quoted(&line[..line.len() - 1])
    }

    /// Returns how many time units the command takes.
    pub fn units(&self) -> u32 {
        match self {
            Self::ConnectNbr => 0,
            Self::Inventory => 1,
            Self::Fork => 42,
            Self::Incantation => RITUAL_UNITS,
            Self::Wrong(units, _) => *units,
            _ => 7,
        }
    }

    /// Appends the line that asks for it.
    pub fn encode(&self, out: &mut Vec<u8>) {
        let (verb, rest): (&str, &[u8]) = match self {
            Self::Forward => ("Forward", b""),
            Self::Right => ("Right", b""),
            Self::Left => ("Left", b""),
            Self::Look => ("Look", b""),
            Self::Inventory => ("Inventory", b""),
            Self::Broadcast(text) => ("Broadcast ", text),
            Self::ConnectNbr => ("Connect_nbr", b""),
            Self::Fork => ("Fork", b""),
            Self::Eject => ("Eject", b""),
            Self::Take(kind) => ("Take ", RESOURCES[*kind].as_bytes()),
            Self::Set(kind) => ("Set ", RESOURCES[*kind].as_bytes()),
            Self::Incantation => ("Incantation", b""),
            Self::Wrong(_, line) => ("", line),
        };
        for part in [verb.as_bytes(), rest, b"\n"].iter() {
            out.extend_from_slice(part);
        }
    }
}
