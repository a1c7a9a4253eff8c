//! What the viewer sounds like.

use super::world_view::EffectKind;
use crate::sound::Wave::{Pulse, Square, Triangle};
use crate::sound::{Note, Sound, effects};

const PICK_UP: Sound =
    &[Note::new(Pulse, 988.0, 45).with_gain(0.5), Note::new(Pulse, 1319.0, 90).after(40).with_gain(0.5)];
const CHANT: Sound =
    &[Note::new(Triangle, 196.0, 700).sliding_to(392.0), Note::new(Triangle, 294.0, 600).after(120).with_gain(0.6)];
const SHOVE: Sound = &[Note::new(Square, 220.0, 120).sliding_to(80.0).with_gain(0.6)];
pub(super) const FADE: Sound = &[Note::new(Triangle, 440.0, 500).sliding_to(110.0)];
pub(super) const CALL: Sound =
    &[Note::new(Square, 392.0, 120).with_gain(0.6), Note::new(Square, 523.3, 260).after(110).with_gain(0.6)];

pub(super) const ALARM: Sound = &[
    Note::new(Square, 740.0, 140).with_gain(0.6),
    Note::new(Square, 554.4, 140).after(140).with_gain(0.6),
    Note::new(Square, 740.0, 200).after(280).with_gain(0.6),
];

/// Minor effects are heard only from the player in focus.
pub(super) fn of(kind: EffectKind, in_focus: bool) -> Option<Sound> {
    match kind {
        EffectKind::RitualBegun => Some(CHANT),
        EffectKind::RitualSucceeded => Some(effects::JOIN),
        EffectKind::RitualFailed => Some(effects::REFUSE),
        EffectKind::Take(_) if in_focus => Some(PICK_UP),
        EffectKind::Eject(_) if in_focus => Some(SHOVE),
        EffectKind::Death if in_focus => Some(FADE),
        _ => None,
    }
}
