//! Who sits in a seat: the name, colour and shape by which a player is shown everywhere.

use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization as _;

/// Who sits in a seat: a person or a bot, and how they are shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub name: Name,
    pub colour: Rgb,
    pub shape: Shape,
    /// `None` for a person.
    pub bot: Option<Skill>,
}

/// A colour, as red, green and blue.
pub type Rgb = [u8; 3];

/// A player's name. However it is made or decoded, it is short and holds nothing that would steer a
/// terminal or reorder a line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Name(String);

impl Name {
    pub const MAX_LETTERS: usize = 16;

    pub fn new(text: &str) -> Self {
        let kept: String = text.trim().chars().filter(|&letter| Self::allows(letter)).take(Self::MAX_LETTERS).collect();
        Self(if kept.trim().is_empty() { "Player" } else { kept.trim() }.to_owned())
    }

    /// Text with each accent joined to its letter (NFC) and with plain spaces, so that a name is the same whatever wrote
    /// it. This is for what people type or paste: a name in a replay or a signed entry must stay as it is.
    pub fn normalised(text: &str) -> String {
        text.nfc().map(|letter| if letter.is_whitespace() { ' ' } else { letter }).collect()
    }

    /// False for control codes, line separators, and marks that hide or reverse text.
    pub fn allows(letter: char) -> bool {
        !letter.is_control()
            && !matches!(letter, '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{061C}' | '\u{FEFF}')
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.0)
    }
}

/// A player's emblem. It is shown beside their colour, so that colour is never the only cue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Circle,
    Square,
    Triangle,
    Diamond,
    Star,
    Cross,
    Ring,
    Heart,
}

impl Shape {
    pub const ALL: [Self; 8] =
        [Self::Circle, Self::Square, Self::Triangle, Self::Diamond, Self::Star, Self::Cross, Self::Ring, Self::Heart];
}

/// How well a bot plays. A dummy goes straight on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Skill {
    Dummy,
    Easy,
    Normal,
    Hard,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decoded_name_is_cleaned_and_cut() {
        let bytes = postcard::to_stdvec(" \u{1b}[2J\u{202E}Жанна\nd'Arc of Orleans").unwrap();
        assert_eq!(&*postcard::from_bytes::<Name>(&bytes).unwrap(), "[2JЖаннаd'Arc of");
        assert_eq!(&*Name::new(" \t"), "Player");
    }
}
