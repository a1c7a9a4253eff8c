//! Worm Race's sound effects.

use crate::sound::Wave::{Noise, Pulse, Saw, Square, Triangle};
use crate::sound::{Note, Sound};

pub const CRASH: Sound =
    &[Note::new(Noise, 4000.0, 260).sliding_to(300.0), Note::new(Square, 220.0, 220).sliding_to(45.0).with_gain(0.8)];
/// A crash into a wall, a mover or the border.
pub const THUD: Sound = &[
    Note::new(Noise, 1500.0, 200).sliding_to(150.0),
    Note::new(Triangle, 150.0, 300).sliding_to(40.0),
    Note::new(Pulse, 1245.0, 90).sliding_to(1100.0).with_gain(0.3),
];
pub const CUT: Sound = &[
    Note::new(Noise, 9000.0, 50).with_gain(0.7),
    Note::new(Noise, 7000.0, 60).after(70).with_gain(0.7),
    Note::new(Saw, 660.0, 320).after(70).sliding_to(80.0).with_gain(0.6),
];
/// The deciding crash begins to be shown again, and happens again.
pub const REWIND: Sound = &[
    Note::new(Saw, 200.0, 160).sliding_to(1400.0).with_gain(0.25),
    Note::new(Triangle, 110.0, 1500).after(160).sliding_to(55.0).with_gain(0.8),
];
pub const SLOW_CRASH: Sound =
    &[Note::new(Noise, 1400.0, 750).sliding_to(80.0), Note::new(Square, 100.0, 650).sliding_to(30.0).with_gain(0.7)];
pub const APPEAR: Sound = &[Note::new(Triangle, 1320.0, 70).sliding_to(1760.0).with_gain(0.4)];
pub const BOON: Sound = &[
    Note::new(Pulse, 659.3, 60).with_gain(0.6),
    Note::new(Pulse, 880.0, 60).after(50).with_gain(0.6),
    Note::new(Pulse, 1318.5, 120).after(100).with_gain(0.6),
];
/// A pickup that acts on rivals.
pub const CURSE: Sound = &[
    Note::new(Saw, 622.3, 80).with_gain(0.5),
    Note::new(Saw, 440.0, 80).after(70).with_gain(0.5),
    Note::new(Saw, 311.1, 200).after(140).sliding_to(277.2).with_gain(0.5),
];
pub const WIPE: Sound = &[
    Note::new(Noise, 600.0, 420).sliding_to(9000.0).with_gain(0.6),
    Note::new(Triangle, 1568.0, 200).after(300).with_gain(0.5),
];
pub const OPEN: Sound = &[
    Note::new(Triangle, 330.0, 320).sliding_to(990.0).with_gain(0.8),
    Note::new(Pulse, 495.0, 320).after(60).sliding_to(1485.0).with_gain(0.3),
];
pub const STAR: Sound =
    &[Note::new(Pulse, 1046.5, 60).with_gain(0.6), Note::new(Pulse, 1568.0, 240).after(55).with_gain(0.6)];
pub const NEAR_MISS: Sound = &[Note::new(Noise, 11_000.0, 130).sliding_to(5000.0).with_gain(0.35)];
pub const THREADED: Sound =
    &[Note::new(Triangle, 1568.0, 70).with_gain(0.6), Note::new(Triangle, 2349.3, 160).after(60).with_gain(0.6)];
pub const ALARM: Sound = &[
    Note::new(Saw, 440.0, 330).sliding_to(660.0).with_gain(0.5),
    Note::new(Saw, 440.0, 330).after(400).sliding_to(660.0).with_gain(0.5),
    Note::new(Saw, 440.0, 500).after(800).sliding_to(660.0).with_gain(0.5),
];
/// A laser fires, or a vent erupts.
pub const FLARE: Sound =
    &[Note::new(Saw, 110.0, 260).sliding_to(165.0).with_gain(0.3), Note::new(Noise, 2500.0, 200).with_gain(0.2)];
pub const CLAIM: Sound = &[
    Note::new(Triangle, 523.3, 80),
    Note::new(Triangle, 659.3, 80).after(45),
    Note::new(Triangle, 784.0, 80).after(90),
    Note::new(Pulse, 1046.5, 170).after(135).with_gain(0.4),
];
pub const COMEBACK: Sound = &[Note::new(Pulse, 220.0, 200).sliding_to(880.0).with_gain(0.4)];
pub const TIME_UP: Sound =
    &[Note::new(Square, 1760.0, 120).with_gain(0.4), Note::new(Square, 1760.0, 550).after(170).with_gain(0.4)];
