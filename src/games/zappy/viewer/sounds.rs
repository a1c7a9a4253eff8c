//! What the viewer sounds like.

use super::camera::Camera;
use super::world_view::{EffectKind, WorldView};
use crate::games::zappy::contest::Cue;
use crate::games::zappy::rules::{FOOD, Place, TOP_LEVEL};
use crate::sound::Wave::{Bell, Noise, Pulse, Sine, Square, Triangle};
use crate::sound::{Music, Note, Sound, Tune, effects, pan};

const PICK_UP: Sound =
    &[Note::new(Pulse, 988.0, 45).with_gain(0.5), Note::new(Pulse, 1319.0, 90).after(40).with_gain(0.5)];
const CHANT: Sound =
    &[Note::new(Triangle, 196.0, 700).sliding_to(392.0), Note::new(Triangle, 294.0, 600).after(120).with_gain(0.6)];
const SHOVE: Sound = &[Note::new(Square, 220.0, 120).sliding_to(80.0).with_gain(0.6)];
const FADE: Sound = &[Note::new(Triangle, 440.0, 500).sliding_to(110.0)];
const CALL: Sound =
    &[Note::new(Square, 392.0, 120).with_gain(0.6), Note::new(Square, 523.3, 260).after(110).with_gain(0.6)];

const ALARM: Sound = &[
    Note::new(Square, 740.0, 140).with_gain(0.6),
    Note::new(Square, 554.4, 140).after(140).with_gain(0.6),
    Note::new(Square, 740.0, 200).after(280).with_gain(0.6),
];
const MUNCH: Sound =
    &[Note::new(Noise, 2600.0, 45).with_gain(0.6), Note::new(Noise, 1700.0, 60).after(75).with_gain(0.6)];
const HATCH: Sound = &[
    Note::new(Noise, 7000.0, 25).with_gain(0.5),
    Note::new(Sine, 1568.0, 110).sliding_to(2350.0).after(50).with_gain(0.5),
];
const SHOUT: Sound = &[Note::new(Triangle, 587.3, 130).sliding_to(784.0).swelling(30).with_gain(0.5)];
const ELEVATION: Sound = &[
    Note::new(Bell(4.0), 784.0, 220),
    Note::new(Bell(4.0), 987.8, 220).after(80),
    Note::new(Bell(4.0), 1174.7, 220).after(160),
    Note::new(Bell(4.0), 1568.0, 600).after(240),
];
const FIZZLE: Sound = &[
    Note::new(Triangle, 392.0, 420).sliding_to(150.0),
    Note::new(Noise, 6000.0, 420).sliding_to(800.0).with_gain(0.4),
];
const ROBBERY: Sound = &[
    Note::new(Pulse, 932.3, 90),
    Note::new(Pulse, 740.0, 90).after(90),
    Note::new(Pulse, 587.3, 90).after(180),
    Note::new(Pulse, 466.2, 300).after(270),
];
const YELP: Sound = &[
    Note::new(Square, 500.0, 110).sliding_to(1300.0).with_gain(0.6),
    Note::new(Square, 700.0, 200).sliding_to(1900.0).after(130).with_gain(0.5),
];
const CLATTER: Sound = &[
    Note::new(Bell(2.7), 660.0, 70).with_gain(1.1),
    Note::new(Bell(2.7), 880.0, 70).after(60),
    Note::new(Bell(2.7), 740.0, 140).after(130).with_gain(0.8),
];

/// The music builds once a team is one ritual from winning.
pub(super) fn music(world: &WorldView) -> Music {
    let is_near_the_end = world.teams.iter().any(|team| team.best().all(|level| level + 1 >= TOP_LEVEL));
    let music = Music::of(Tune::Zappy);
    if world.winner.is_some() { music.calm() } else { music.climax_if(is_near_the_end) }
}

pub(super) fn pan_of(camera: Camera, place: Place) -> f32 {
    let width = camera.size.0 as f32;
    pan(width / 2.0 + camera.way_to(place.into()).x * camera.cell as f32, width)
}

/// Minor effects are heard only from the player in focus.
pub(super) fn of(kind: EffectKind, in_focus: bool) -> Option<Sound> {
    match kind {
        EffectKind::RitualBegun => Some(CHANT),
        EffectKind::RitualSucceeded => Some(ELEVATION),
        EffectKind::RitualFailed => Some(FIZZLE),
        EffectKind::Hatch => Some(HATCH),
        _ if !in_focus => None,
        EffectKind::Take(FOOD) => Some(MUNCH),
        EffectKind::Take(_) => Some(PICK_UP),
        EffectKind::Eject(_) => Some(SHOVE),
        EffectKind::Death => Some(FADE),
        EffectKind::Broadcast => Some(SHOUT),
    }
}

pub(super) fn of_cue(cue: Cue) -> Sound {
    match cue {
        Cue::Call => CALL,
        Cue::Refusal => effects::REFUSE,
        Cue::Alarm => ALARM,
        Cue::Robbery => ROBBERY,
        Cue::RaiderFled => YELP,
        Cue::Delivery => CLATTER,
    }
}
