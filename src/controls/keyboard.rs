//! The keys that type. A [`Key`] names a place, by what an American keyboard has there, and the player's layout says
//! what is printed on it.

use super::Key;

/// Each row's first PC scancode, its American legends, and its keys.
#[rustfmt::skip]
const ROWS: [(u32, &str, &[Key]); 4] = {
    use Key::*;
    [
        (2, "1234567890-=", &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal]),
        (16, "QWERTYUIOP[]", &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket]),
        (30, "ASDFGHJKL;'`", &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote]),
        (43, "\\ZXCVBNM,./", &[Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash]),
    ]
};
/// The fonts end with Cyrillic. Keyboards for other scripts carry the American legends too.
const FIRST_UNDRAWN: char = '\u{530}';

/// A key whose legend depends on the layout.
#[derive(Clone, Copy)]
pub struct TypingKey {
    pub key: Key,
    pub scancode: u32,
    american_legend: char,
}

pub fn typing_keys() -> impl Iterator<Item = TypingKey> {
    ROWS.into_iter().flat_map(|(first, legends, keys)| {
        let row = (first..).zip(legends.chars()).zip(keys);
        row.map(|((scancode, american_legend), &key)| TypingKey { key, scancode, american_legend })
    })
}

/// The legends of the typing keys in the layout that is in use. It is empty where the platform does not tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyLabels(Vec<(Key, char)>);

impl KeyLabels {
    /// `typed` gives what the key with a scancode types, without Shift or with it.
    pub fn read(mut typed: impl FnMut(u32, bool) -> Option<char>) -> Self {
        let label = |place: TypingKey| {
            // The French and the Czechs type their digits with Shift.
            let digit = typed(place.scancode, true).filter(|&shifted| shifted == place.american_legend);
            let plain = typed(place.scancode, false).filter(|&plain| plain > ' ' && plain < FIRST_UNDRAWN);
            let legend = digit.filter(char::is_ascii_digit).or(plain.map(capital));
            (place.key, legend.unwrap_or(place.american_legend))
        };
        Self(typing_keys().map(label).collect())
    }

    pub(super) fn legend(&self, key: Key) -> Option<char> {
        self.0.iter().find(|label| label.0 == key).map(|label| label.1)
    }

    /// The place that bears `key`'s American legend. In a layout that lacks the legend, that is `key` itself.
    pub(crate) fn place_of(&self, key: Key) -> Key {
        let legend = typing_keys().find(|place| place.key == key).map(|place| place.american_legend);
        self.0.iter().find(|label| Some(label.1) == legend).map_or(key, |label| label.0)
    }
}

/// A letter such as ß, whose capital is two letters, stays as it is.
fn capital(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    if capitals.len() == 1 { capitals.next().unwrap_or(letter) } else { letter }
}
