//! Room codes: a few words that are easy to say and to type.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::bytes::random_bytes;

/// One word for each value of a byte.
const WORDS: &str = "\
    acorn amber anchor angel apple apron arrow atlas attic bacon badge bagel baker bamboo banjo barn basket beach \
    beard bell bench bike bird bison blade boat bone book boot bottle brick bridge broom brush bubble bucket bunny \
    butter cabin cable cactus cake camel candle canoe carpet carrot castle cave chair chalk cheese cherry chess \
    circus cliff clock cloud clown coach cobra coffee comet copper cotton crab crayon crow crown cube daisy desk \
    dice donkey door dragon dream drum duck eagle earth echo elbow engine falcon farm fence fern field finger fish \
    flag flame flute forest fork fossil fox frog frost garden garlic gecko ghost giant ginger glass globe glove \
    goat gold goose grape gravy guitar hammer harp hat hawk helmet hero hill hippo honey hook hotel house igloo \
    ink iron island jacket jam jelly jewel judge juice jungle kayak kettle king kite kiwi koala ladder lake lamp \
    laser leaf lemon lily lion lizard lunch magic magnet mango map maple marble mask melon milk mint mirror monkey \
    moon moth motor mouse muffin music needle nest ninja noodle north nurse oak ocean olive onion opera orange \
    orbit otter oven owl oyster panda paper parrot pasta peach pearl pencil pepper piano pickle pilot pirate pizza \
    planet plum pocket pond pony potato puppy puzzle queen quilt rabbit radio raven ribbon river robot rocket rope \
    ruby saddle salad sand scarf shark sheep silver snail snow sock spider spoon star stone storm sugar swan table \
    tent tiger toast tomato tower train tulip turtle valley violin wagon walnut whale window wizard wolf zebra";

/// The 256 words, in alphabetical order. A word's place is the byte that it stands for.
pub fn all_words() -> impl Iterator<Item = &'static str> {
    WORDS.split(' ')
}

/// Returns one word for each byte, joined by hyphens.
pub fn spell(bytes: &[u8]) -> String {
    let words: Vec<&str> = bytes.iter().filter_map(|&byte| all_words().nth(byte.into())).collect();
    words.join("-")
}

/// A room's password. Letter case, and what stands between its words, do not count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Code {
    text: String,
    /// Whether it is the secret half of an invite, and not the code that the host has chosen.
    is_of_invite: bool,
}

impl Code {
    pub const MAX_LETTERS: usize = 64;

    /// Makes a random code of three words.
    pub fn generate() -> Self {
        Self { text: spell(&random_bytes::<3>()), is_of_invite: false }
    }

    pub(super) fn of_invite(secret: &[u8]) -> Self {
        Self { text: spell(secret), is_of_invite: true }
    }

    pub(super) fn is_of_invite(&self) -> bool {
        self.is_of_invite
    }

    /// What goes into the key exchange.
    pub(super) fn password(&self) -> String {
        self.text.replace('-', "")
    }
}

impl std::str::FromStr for Code {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let typed = typed.to_lowercase();
        let words: Vec<&str> =
            typed.split(|letter: char| !letter.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
        let code = words.join("-");
        match code.chars().count() {
            1..=Self::MAX_LETTERS => Ok(Self { text: code, is_of_invite: false }),
            _ => Err(format!("a code has 1 to {} letters or digits", Self::MAX_LETTERS)),
        }
    }
}

impl TryFrom<String> for Code {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Code> for String {
    fn from(code: Code) -> Self {
        code.text
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_has_a_word_of_its_own() {
        let words: std::collections::BTreeSet<String> = (0..=255).map(|byte| spell(&[byte])).collect();
        assert_eq!(words.iter().filter(|word| !word.is_empty()).count(), 256);
    }

    #[test]
    fn a_code_may_be_typed_in_any_case_and_spacing() {
        for typed in ["plum-fox-7", " Plum Fox 7\r\n", "PLUM, fox_7.", "plumfox7"] {
            assert_eq!(typed.parse::<Code>().unwrap().password(), "plumfox7");
        }
        assert!(" - ".parse::<Code>().is_err());
    }
}
