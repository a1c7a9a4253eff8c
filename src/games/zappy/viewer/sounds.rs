//! What the viewer sounds like.

use super::mirror::Deed;
use crate::sound::Wave::{Pulse, Square, Triangle};
use crate::sound::{Note, Sound, effects};

const PICK_UP: Sound =
    &[Note::new(Pulse, 988.0, 45).with_gain(0.5), Note::new(Pulse, 1319.0, 90).after(40).with_gain(0.5)];
const CHANT: Sound =
    &[Note::new(Triangle, 196.0, 700).sliding_to(392.0), Note::new(Triangle, 294.0, 600).after(120).with_gain(0.6)];
const SHOVE: Sound = &[Note::new(Square, 220.0, 120).sliding_to(80.0).with_gain(0.6)];
const FADE: Sound = &[Note::new(Triangle, 440.0, 500).sliding_to(110.0)];
pub const CALL: Sound =
    &[Note::new(Square, 392.0, 120).with_gain(0.6), Note::new(Square, 523.3, 260).after(110).with_gain(0.6)];

/// Small deeds are heard only from the player in focus.
pub fn of(deed: Deed, in_focus: bool) -> Option<Sound> {
    match deed {
        Deed::RitualBegun => Some(CHANT),
        Deed::Rise => Some(effects::JOIN),
        Deed::Fizzle => Some(effects::REFUSE),
        Deed::Take(_) if in_focus => Some(PICK_UP),
        Deed::Eject(_) if in_focus => Some(SHOVE),
        Deed::Death if in_focus => Some(FADE),
        _ => None,
    }
}
