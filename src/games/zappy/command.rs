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
    /// Answered with `ko` after this many units: none for an unknown verb, its usual delay for a known one.
    Wrong(u32),
}

impl Command {
    pub fn parse(line: &[u8]) -> Self {
        let (verb, rest) = match line.iter().position(|&byte| byte == b' ') {
            Some(space) => (&line[..space], &line[space + 1..]),
            None => (line, &[][..]),
        };
        let resource = || resource_named(rest.trim_ascii());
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
            b"Take" => return resource().map_or(Self::Wrong(7), Self::Take),
            b"Set" => return resource().map_or(Self::Wrong(7), Self::Set),
            b"Broadcast" if rest.is_empty() => return Self::Wrong(7),
            // Some clients end a line at a carriage return, and would take what follows for the server's word.
            b"Broadcast" => {
                return Self::Broadcast(rest.iter().map(|&byte| if byte == b'\r' { b' ' } else { byte }).collect());
            }
            _ => return Self::Wrong(0),
        };
        if rest.trim_ascii().is_empty() { plain } else { Self::Wrong(plain.units()) }
    }

    /// Returns how many time units the command takes.
    pub fn units(&self) -> u32 {
        match self {
            Self::ConnectNbr => 0,
            Self::Inventory => 1,
            Self::Fork => 42,
            Self::Incantation => RITUAL_UNITS,
            Self::Wrong(units) => *units,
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
            Self::Wrong(_) => ("", b""),
        };
        for part in [verb.as_bytes(), rest, b"\n"].iter() {
            out.extend_from_slice(part);
        }
    }
}
