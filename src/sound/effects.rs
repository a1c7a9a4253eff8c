//! The sounds that the menus and all games share.

use super::Wave::{Pulse, Square, Triangle};
use super::{Note, Sound};

pub(crate) const MOVE: Sound = &[Note::new(Pulse, 880.0, 35).with_gain(0.5)];
pub(crate) const ACCEPT: Sound =
    &[Note::new(Square, 659.3, 60).with_gain(0.6), Note::new(Square, 987.8, 110).after(55).with_gain(0.6)];
pub(crate) const BACK: Sound =
    &[Note::new(Square, 523.3, 50).with_gain(0.5), Note::new(Square, 349.2, 90).after(45).with_gain(0.5)];
pub(crate) const REFUSE: Sound =
    &[Note::new(Square, 146.8, 90).with_gain(0.7), Note::new(Square, 138.6, 140).after(100).with_gain(0.7)];
pub(crate) const JOIN: Sound =
    &[Note::new(Pulse, 784.0, 70), Note::new(Pulse, 1174.7, 70).after(65), Note::new(Pulse, 1568.0, 220).after(130)];
pub(crate) const COUNT: Sound = &[Note::new(Square, 440.0, 160).with_gain(0.8)];
pub(crate) const GO: Sound = &[Note::new(Square, 880.0, 450).with_gain(0.8), Note::new(Triangle, 220.0, 450)];
