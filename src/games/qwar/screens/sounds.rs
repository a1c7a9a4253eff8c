//! What each event of a campaign sounds like.

use super::enemies::gun_sound;
use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{Event, FIELD, PickupKind};
use crate::sim::{Seat, Vec2};
use crate::sound::Wave::{Noise, Pulse, Saw, Square, Triangle};
use crate::sound::{Note, Sound, effects};
use crate::ui::Context;

const GUN: Sound = &[Note::new(Pulse, 1300.0, 70).sliding_to(420.0).with_gain(0.3)];
const STRIKE: Sound = &[Note::new(Noise, 9000.0, 35).with_gain(0.3)];
const CRUNCH: Sound = &[Note::new(Noise, 2200.0, 240).sliding_to(400.0).with_gain(0.8)];
const BLAST: Sound = &[
    Note::new(Noise, 1800.0, 800).sliding_to(120.0).with_gain(1.5),
    Note::new(Triangle, 110.0, 600).sliding_to(30.0).with_gain(1.6),
];
const HURT: Sound = &[Note::new(Saw, 240.0, 240).sliding_to(70.0).with_gain(1.2), Note::new(Noise, 5000.0, 140)];
const ALARM: Sound =
    &[Note::new(Square, 740.0, 130).after(260).with_gain(0.6), Note::new(Square, 740.0, 130).after(460).with_gain(0.6)];
const GEM: Sound =
    &[Note::new(Pulse, 1319.0, 60).with_gain(0.6), Note::new(Pulse, 1976.0, 150).after(55).with_gain(0.6)];
const CHARGE: Sound = &[Note::new(Triangle, 330.0, 260).sliding_to(1100.0).with_gain(1.2)];
const SIREN: Sound =
    &[Note::new(Saw, 200.0, 420).sliding_to(520.0), Note::new(Saw, 200.0, 520).sliding_to(620.0).after(420)];
const WARP: Sound = &[
    Note::new(Saw, 70.0, 650).sliding_to(1200.0).with_gain(0.6),
    Note::new(Noise, 800.0, 650).sliding_to(12000.0).with_gain(0.5),
];
const LOW_SHIELDS: u16 = 30;

pub fn play(event: &Event, campaign: &Campaign, cx: &mut Context) {
    let ship = |seat: Seat| campaign.ships()[seat].body.at;
    let (sound, at, pitch): (Sound, Vec2, f32) = match *event {
        Event::Fired { seat } => (GUN, ship(seat), 1.0 + seat as f32 * 0.2),
        Event::EnemyFired { at, kind } => (gun_sound(kind), at, 1.0),
        Event::Struck { at, .. } => (STRIKE, at, 1.0),
        Event::RockBroke { at, radius } => (CRUNCH, at, 1.9 - radius as f32 / 22.0),
        Event::Exploded { at, radius } => (if radius < 12 { CRUNCH } else { BLAST }, at, 1.5 - radius as f32 / 80.0),
        Event::Hurt { seat } => {
            if campaign.ships()[seat].shields < LOW_SHIELDS {
                cx.play(ALARM);
            }
            (HURT, ship(seat), 1.0)
        }
        Event::Revived { seat } | Event::Collected { seat, kind: PickupKind::ShieldCell } => (CHARGE, ship(seat), 1.0),
        Event::Collected { seat, .. } => (GEM, ship(seat), 1.0),
        Event::PhaseEnded { at } => (SIREN, at, 1.0),
        Event::Entered => (WARP, FIELD / 2, 1.0),
        Event::Cleared => (effects::FANFARE, FIELD / 2, 1.0),
        Event::CursorMoved => (effects::MOVE, FIELD / 2, 1.0),
        Event::Took(_) => (effects::JOIN, FIELD / 2, 1.0),
        Event::Scored { .. } => return,
    };
    cx.play_at(sound, (at.x / FIELD.x).to_f32() * 1.6 - 0.8, pitch);
}
