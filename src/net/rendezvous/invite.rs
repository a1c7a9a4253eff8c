//! The invite: eight words that find a room and let its bearer in.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::net::bytes::random_bytes;
use crate::net::words::{Code, all_words, spell};

const LINK: &str = "coinbox://";
/// Of pasted text, no more than this is searched.
const MAX_TEXT_BYTES: usize = 16 << 10;
/// A text with a run of this many of the words is taken to be meant as an invite.
const TELLING_WORDS: usize = 5;

/// The half of an invite that says where a room's cards are in the DHT.
pub type Slot = [u8; 4];

/// Four words of slot, three of secret, and one that checks the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invite {
    slot: Slot,
    secret: [u8; 3],
}

/// Why a text is no invite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InviteError {
    #[error("an invite has {WORDS} words, and {0} were found", WORDS = Invite::WORDS)]
    TooFew(usize),
    #[error("word {place}, {typed:?}, is mistyped; is it {likely:?}?")]
    Mistyped { place: usize, typed: String, likely: &'static str },
    #[error("one of the words is wrong, or two have changed places; compare them with the host's")]
    WrongWord,
}

/// A word of a text, with its byte if it is one of the invite's words.
type Token = (String, Option<u8>);

impl Invite {
    pub const WORDS: usize = 8;

    pub fn generate() -> Self {
        Self { slot: random_bytes(), secret: random_bytes() }
    }

    pub fn slot(&self) -> Slot {
        self.slot
    }

    /// The secret half, for the handshake. It goes nowhere else.
    pub fn code(&self) -> Code {
        Code::of_invite(&self.secret)
    }

    pub fn link(&self) -> String {
        format!("{LINK}{self}")
    }

    /// Whether `text` is an attempt at an invite, right or wrong, and so no address or file.
    pub fn is_meant_by(text: &str) -> bool {
        let tokens = tokens(text);
        text.trim_start().to_lowercase().starts_with("coinbox://") || known_words(best_window(&tokens)) >= TELLING_WORDS
    }

    fn bytes(&self) -> [u8; Self::WORDS] {
        let ([a, b, c, d], [e, f, g]) = (self.slot, self.secret);
        let check = blake3::derive_key("coinbox invite check", &[a, b, c, d, e, f, g])[0];
        [a, b, c, d, e, f, g, check]
    }

    fn from_bytes(bytes: [u8; Self::WORDS]) -> Option<Self> {
        let [a, b, c, d, e, f, g, _] = bytes;
        Some(Self { slot: [a, b, c, d], secret: [e, f, g] }).filter(|invite| invite.bytes() == bytes)
    }

    fn from_tokens(tokens: &[Token]) -> Option<Self> {
        let bytes: Vec<u8> = tokens.iter().map(|(_, byte)| *byte).collect::<Option<_>>()?;
        Self::from_bytes(bytes.try_into().ok()?)
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&spell(&self.bytes()))
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    /// Finds the invite in a text. Letter case, what stands between the words and the text around them do not count.
    fn from_str(text: &str) -> Result<Self, InviteError> {
        let tokens = tokens(text);
        if let Some(invite) = tokens.windows(Self::WORDS).find_map(Self::from_tokens) {
            return Ok(invite);
        }
        let suspects = tokens.windows(Self::WORDS).filter(|window| known_words(window) + 1 >= Self::WORDS);
        if let Some(error) = suspects.filter_map(near_miss).next() {
            return Err(error);
        }
        let window = best_window(&tokens);
        match window.iter().position(|(_, byte)| byte.is_none()) {
            _ if window.len() < Self::WORDS || known_words(window) < TELLING_WORDS => {
                Err(InviteError::TooFew(known_words(window)))
            }
            Some(index) => {
                let typed = window[index].0.clone();
                let likely =
                    all_words().min_by_key(|word| strsim::damerau_levenshtein(word, &typed)).unwrap_or_default();
                Err(InviteError::Mistyped { place: index + 1, typed, likely })
            }
            None => Err(InviteError::WrongWord),
        }
    }
}

/// Names the word of `window` that is a slip for a like one with which the check holds.
fn near_miss(window: &[Token]) -> Option<InviteError> {
    for (index, (typed, _)) in window.iter().enumerate() {
        let alike = (0..=u8::MAX).zip(all_words()).filter(|(_, word)| strsim::damerau_levenshtein(word, typed) <= 2);
        for (byte, likely) in alike {
            let mut mended = window.to_vec();
            mended[index].1 = Some(byte);
            if Invite::from_tokens(&mended).is_some() {
                return Some(InviteError::Mistyped { place: index + 1, typed: typed.clone(), likely });
            }
        }
    }
    None
}

/// The words of a text, from its link on if it has one. Words that are run together are parted.
fn tokens(text: &str) -> Vec<Token> {
    let text = text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_lowercase();
    let after_link = text.split_once(LINK).map_or(&*text, |(_, rest)| rest).replace("%20", " ");
    let mut tokens = Vec::new();
    for letters in after_link.split(|letter: char| !letter.is_alphanumeric()).filter(|letters| !letters.is_empty()) {
        match part(letters, Invite::WORDS) {
            Some(words) => tokens.extend(words),
            None => tokens.push((letters.chars().take(20).collect(), None)),
        }
    }
    tokens
}

/// `letters` as at most `max_words` of the invite's words, if it is that.
fn part(letters: &str, max_words: usize) -> Option<Vec<Token>> {
    if letters.is_empty() {
        return Some(Vec::new());
    }
    let words_left = max_words.checked_sub(1)?;
    (0..=u8::MAX).zip(all_words()).find_map(|(byte, word)| {
        let mut tokens = part(letters.strip_prefix(word)?, words_left)?;
        tokens.insert(0, (word.to_owned(), Some(byte)));
        Some(tokens)
    })
}

fn known_words(tokens: &[Token]) -> usize {
    tokens.iter().filter(|(_, byte)| byte.is_some()).count()
}

/// The eight tokens in a row, or fewer if there are not so many, of which most are the invite's words.
fn best_window(tokens: &[Token]) -> &[Token] {
    tokens.windows(Invite::WORDS).max_by_key(|window| known_words(window)).unwrap_or(tokens)
}
