//! What the cave sounds like.

use crate::games::cave::wire::Tone;
use crate::sound::Wave::{Bell, Noise, Saw, Sine, Triangle};
use crate::sound::{Fanfare, Note, Sound};
use crate::ui::Context;

const FOOTSTEPS: Sound = &[
    Note::new(Noise, 700.0, 70).sliding_to(300.0).with_gain(0.6),
    Note::new(Noise, 850.0, 70).sliding_to(350.0).after(190).with_gain(0.5),
    Note::new(Noise, 700.0, 70).sliding_to(300.0).after(380).with_gain(0.3),
];
const VOICE: Sound =
    &[Note::new(Triangle, 493.9, 70).with_gain(0.8), Note::new(Triangle, 587.3, 110).after(70).with_gain(0.8)];
const RUSTLE: Sound = &[Note::new(Noise, 2200.0, 220).sliding_to(1200.0).swelling(90).with_gain(0.22)];
const KNOCK: Sound = &[Note::new(Sine, 170.0, 110).sliding_to(110.0).with_gain(1.3)];
const KNELL: Sound = &[
    Note::new(Bell(1.4), 123.5, 1600).with_gain(1.5),
    Note::new(Saw, 174.6, 900).sliding_to(116.5).swelling(200).with_gain(0.4),
];

/// Plays the sound of a line of the cave's text.
pub fn play(tone: Tone, cx: &mut Context) {
    match tone {
        Tone::Gain => cx.fanfare(Fanfare::Prize),
        Tone::Loss => cx.play(KNELL),
        Tone::Title => cx.play(FOOTSTEPS),
        Tone::Speech => cx.play(VOICE),
        Tone::Event => cx.play(RUSTLE),
        Tone::Refusal => cx.play(KNOCK),
        Tone::Plain | Tone::Things | Tone::Exits | Tone::Table | Tone::Echo => {}
    }
}
