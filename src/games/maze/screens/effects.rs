//! What the events of a race look and sound like: sparks, rising words and sounds.

use std::f32::consts::PI;
use std::fmt;

use super::ghost::Pose;
use super::icons::{KEY_COLOURS, item_colour, item_name};
use super::scenery::{Lens, in_picture};
use crate::arcade::{Burst, Sparks};
use crate::games::maze::{Event, Item, Race, Tile};
use crate::gfx::{Canvas, Colour, Vec2f};
use crate::sim::{PlayerInfo, Seat, Sim, cell_of};
use crate::sound::Wave::{Noise, Pulse, Saw, Square, Triangle};
use crate::sound::{Note, Sound, effects};
use crate::ui::{Context, colour_of, theme};

const HIT: Sound =
    &[Note::new(Noise, 3000.0, 90).sliding_to(700.0), Note::new(Triangle, 160.0, 110).sliding_to(60.0).with_gain(1.3)];
const MUD: Sound = &[Note::new(Triangle, 190.0, 120).sliding_to(70.0), Note::new(Noise, 500.0, 180).sliding_to(200.0)];
const ICE: Sound =
    &[Note::new(Triangle, 2093.0, 140).with_gain(0.5), Note::new(Triangle, 3136.0, 260).after(60).with_gain(0.4)];
const BOOST: Sound = &[
    Note::new(Saw, 220.0, 300).sliding_to(880.0).with_gain(0.6),
    Note::new(Noise, 1500.0, 300).sliding_to(6000.0).with_gain(0.4),
];
const FALL: Sound =
    &[Note::new(Noise, 5000.0, 400).sliding_to(400.0), Note::new(Square, 500.0, 380).sliding_to(70.0).with_gain(0.6)];
const TELEPORT: Sound =
    &[Note::new(Pulse, 300.0, 140).sliding_to(1800.0), Note::new(Pulse, 1800.0, 160).sliding_to(600.0).after(140)];
const KEY: Sound = &[
    Note::new(Triangle, 1318.5, 90),
    Note::new(Triangle, 1760.0, 90).after(80),
    Note::new(Triangle, 2637.0, 260).after(160),
];
const LOCKED: Sound =
    &[Note::new(Square, 110.0, 60).with_gain(0.7), Note::new(Square, 110.0, 60).after(90).with_gain(0.7)];
const CHECKPOINT: Sound =
    &[Note::new(Square, 784.0, 70).with_gain(0.5), Note::new(Square, 1046.5, 140).after(60).with_gain(0.5)];
const BUMP: Sound = &[Note::new(Triangle, 330.0, 80).sliding_to(140.0).with_gain(1.2)];
const TAKE: Sound =
    &[Note::new(Pulse, 988.0, 50).with_gain(0.6), Note::new(Pulse, 1480.0, 120).after(50).with_gain(0.6)];
const SHIELD: Sound = &[Note::new(Triangle, 440.0, 300).sliding_to(880.0)];
const LAUNCH: Sound = &[Note::new(Noise, 800.0, 350).sliding_to(4000.0).with_gain(0.7)];
const THUNDER: Sound =
    &[Note::new(Noise, 6000.0, 80), Note::new(Noise, 400.0, 600).sliding_to(90.0).after(60).with_gain(1.3)];
const SPIN: Sound = &[Note::new(Saw, 700.0, 420).sliding_to(120.0).with_gain(0.7), Note::new(Noise, 1200.0, 200)];

const MAX_CALLOUTS: usize = 12;
const CALLOUT_SECONDS: f32 = 1.1;

/// A few words that rise from a place. They need no allocation.
#[derive(Clone, Copy)]
struct Callout {
    words: &'static str,
    number: Option<u8>,
    colour: Colour,
    seat: Seat,
    /// In the picture's pixels.
    at: Vec2f,
    age: f32,
}

impl fmt::Display for Callout {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.words)?;
        self.number.map_or(Ok(()), |number| write!(out, " {number}"))
    }
}

/// The sparks and callouts of one race.
pub struct Effects {
    sparks: Sparks,
    callouts: Vec<Callout>,
    /// The seats that are heard and told things.
    followed: Vec<Seat>,
}

impl Effects {
    pub fn new(followed: Vec<Seat>) -> Self {
        Self { sparks: Sparks::default(), callouts: Vec::with_capacity(MAX_CALLOUTS), followed }
    }

    pub fn clear(&mut self) {
        self.sparks.clear();
        self.callouts.clear();
    }

    pub fn age(&mut self, seconds: f32) {
        self.sparks.age(seconds);
        self.callouts.retain_mut(|callout| {
            callout.age += seconds;
            callout.age < CALLOUT_SECONDS
        });
    }

    pub fn stepped(&mut self, race: &Race, events: &[Event], players: &[PlayerInfo], cx: &mut Context) {
        for &event in events {
            self.show(race, event, players);
            if let Some((seat, sound, pitch)) = sound_of(race, event, &self.followed)
                && seat.is_none_or(|seat| self.followed.contains(&seat))
            {
                let width = race.course().picture_size()[0] as f32;
                cx.play_at(sound, seat.map_or(0.0, |seat| race.position(seat)[0] / width * 2.0 - 1.0), pitch);
            }
        }
        if race.ticks().is_multiple_of(3) {
            for seat in (0..players.len()).filter(|&seat| !race.is_out(seat)) {
                self.trail(race, seat);
            }
        }
    }

    fn show(&mut self, race: &Race, event: Event, players: &[PlayerInfo]) {
        let course = race.course();
        let burst =
            |at: Vec2f, count: u32, speed: f32, colour| Burst::new(at, count, course.corridor_width() * speed, colour);
        let at_seat = |seat: Seat| Pose::of(race, seat).at;
        match event {
            Event::Count(_) | Event::Go | Event::Speed(_) => {}
            Event::Hit { seat, at, away, force } => {
                let sparks = burst(in_picture(course, at), 4 + (8.0 * force.to_f32()) as u32, 3.0, theme::ORANGE);
                self.sparks.add(Burst { heading: away.radians(), spread: 2.8, seconds: 0.3, ..sparks });
                if let Some(key) = shut_door_ahead(race, seat) {
                    self.call_out(race, seat, "Find key", Some(key + 1), KEY_COLOURS[usize::from(key)]);
                }
            }
            Event::Finished { seat, .. } => {
                self.sparks.add(Burst { seconds: 0.7, ..burst(at_seat(seat), 30, 4.0, colour_of(&players[seat])) });
            }
            Event::Entered { seat, tile: Tile::Key(key) } => {
                self.sparks.add(burst(at_seat(seat), 14, 2.5, KEY_COLOURS[usize::from(key)]));
                self.call_out(race, seat, "Key", Some(key + 1), KEY_COLOURS[usize::from(key)]);
            }
            Event::Entered { seat, tile: Tile::Checkpoint(_) } => {
                self.sparks.add(burst(at_seat(seat), 8, 2.0, theme::GREEN))
            }
            Event::Entered { .. } => {}
            Event::Lap { seat } => match race.racers()[seat].progress.laps + 1 {
                lap if lap == course.terrain().laps() => self.call_out(race, seat, "Last lap!", None, theme::GOLD),
                lap => self.call_out(race, seat, "Lap", Some(lap), theme::INK),
            },
            Event::Fell { seat, at } => {
                self.sparks.add(Burst { seconds: 0.7, ..burst(in_picture(course, at), 26, 3.0, theme::GOLD) });
                self.call_out(race, seat, "Sent back!", None, theme::ORANGE);
            }
            Event::Teleported { seat, from } => {
                for at in [in_picture(course, from), at_seat(seat)] {
                    self.sparks.add(burst(at, 16, 3.0, colour_of(&players[seat])));
                }
            }
            Event::Bumped { at, .. } => {
                self.sparks.add(Burst { seconds: 0.25, ..burst(in_picture(course, at), 6, 3.0, Colour::WHITE) })
            }
            Event::Took { seat, item } => {
                self.sparks.add(burst(at_seat(seat), 8, 2.0, theme::PINK));
                self.call_out(race, seat, item_name(item), None, item_colour(item));
            }
            Event::Used { seat, item } => self.sparks.add(burst(at_seat(seat), 8, 2.0, item_colour(item))),
            Event::Struck { seat, is_spared: true, .. } => self.sparks.add(burst(at_seat(seat), 8, 3.0, theme::CYAN)),
            Event::Struck { seat, item, .. } => {
                self.sparks.add(burst(at_seat(seat), 20, 3.5, item_colour(item)));
                let words = match item {
                    Item::Oil => "Slipped!",
                    Item::Storm => "Zapped!",
                    _ => "Boom!",
                };
                self.call_out(race, seat, words, None, item_colour(item));
            }
            Event::KnockedOut { seat } => {
                self.sparks.add(Burst { seconds: 0.8, ..burst(at_seat(seat), 36, 4.0, colour_of(&players[seat])) });
                self.add_callout(Callout {
                    words: "OUT!",
                    number: None,
                    colour: theme::RED,
                    seat,
                    at: at_seat(seat),
                    age: 0.0,
                });
            }
        }
    }

    /// Leaves a spark behind an arrow that something is acting on, and points out a checkpoint that it has missed.
    fn trail(&mut self, race: &Race, seat: Seat) {
        let (course, racer) = (race.course(), &race.racers()[seat]);
        let (cell, passed) = (cell_of(racer.arrow.place), racer.progress.checkpoints);
        let tile = course.terrain().tile(cell);
        let is_too_far = matches!(tile, Tile::Checkpoint(nth) if nth > passed)
            || (course.finishes().get(cell) && (passed > 0 || course.terrain().laps() == 1));
        if is_too_far {
            self.call_out(race, seat, "Go to checkpoint", Some(passed + 1), theme::ORANGE);
        }
        let colour = match tile {
            _ if racer.velocity().length().to_f32() < 0.2 => return,
            _ if racer.kit.comet.is_running() => theme::GREEN,
            _ if racer.boost.is_running() => theme::ORANGE,
            Tile::Mud => Colour::hex(0x50_3014),
            Tile::Ice => Colour::WHITE,
            _ if racer.kit.is_in_slipstream => theme::CYAN,
            _ => return,
        };
        let pose = Pose::of(race, seat);
        let spray = Burst::new(pose.at, 2, course.corridor_width() * 1.5, colour);
        self.sparks.add(Burst { heading: pose.heading.radians() + PI, spread: 1.2, seconds: 0.35, ..spray });
    }

    fn call_out(&mut self, race: &Race, seat: Seat, words: &'static str, number: Option<u8>, colour: Colour) {
        if self.followed.contains(&seat) {
            self.add_callout(Callout { words, number, colour, seat, at: Pose::of(race, seat).at, age: 0.0 });
        }
    }

    /// A seat has one callout at a time.
    fn add_callout(&mut self, callout: Callout) {
        self.callouts.retain(|other| other.seat != callout.seat);
        if self.callouts.len() < MAX_CALLOUTS {
            self.callouts.push(callout);
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, lens: Lens) {
        self.sparks.draw(canvas, 2.5 * lens.zoom as f32, |at| lens.camera.place(at));
        for callout in &self.callouts {
            let (x, y) =
                (lens.camera.place(callout.at) - Vec2f::new(0.0, lens.unit * (0.8 + 0.5 * callout.age))).point();
            let half = (callout.words.len() as i32 + 2) * 4 * lens.zoom;
            let (x, y) = (x.min(canvas.area().w - half).max(half), y.max(2));
            let style = theme::LABEL.sized(lens.zoom).centred();
            for (right, down) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
                canvas.text((x + right * lens.zoom, y + down * lens.zoom), callout, style.coloured(theme::NIGHT));
            }
            canvas.text((x, y), callout, style.coloured(callout.colour));
        }
    }
}

/// The key of the shut door that an arrow has run into.
fn shut_door_ahead(race: &Race, seat: Seat) -> Option<u8> {
    let racer = &race.racers()[seat];
    match race.course().terrain().tile(cell_of(racer.arrow.place + racer.arrow.heading.direction() * 2)) {
        Tile::Door(key) if !racer.progress.has_key(key) => Some(key),
        _ => None,
    }
}

/// Whose sound an event is, if it is not for all to hear; the sound; and its pitch.
fn sound_of(race: &Race, event: Event, followed: &[Seat]) -> Option<(Option<Seat>, Sound, f32)> {
    let (seat, sound) = match event {
        Event::Speed(percent) => return Some((None, effects::COUNT, percent as f32 / 100.0)),
        Event::Hit { seat, .. } if shut_door_ahead(race, seat).is_some() => (Some(seat), LOCKED),
        Event::Hit { seat, force, .. } => return Some((Some(seat), HIT, 1.3 - force.to_f32() / 2.0)),
        Event::Count(_) => (None, effects::COUNT),
        Event::Go => (None, effects::GO),
        Event::Finished { place, .. } => (None, if place == 1 { effects::FANFARE } else { effects::JOIN }),
        Event::Entered { seat, tile } => match tile {
            Tile::Mud => (Some(seat), MUD),
            Tile::Ice => (Some(seat), ICE),
            Tile::Boost => (Some(seat), BOOST),
            Tile::Key(_) => (Some(seat), KEY),
            Tile::Checkpoint(_) => (Some(seat), CHECKPOINT),
            _ => return None,
        },
        Event::Lap { seat } => (Some(seat), effects::JOIN),
        Event::Fell { seat, .. } => (Some(seat), FALL),
        Event::Teleported { seat, .. } => (Some(seat), TELEPORT),
        Event::Bumped { seats, .. } => (Some(if followed.contains(&seats[0]) { seats[0] } else { seats[1] }), BUMP),
        Event::Took { seat, .. } => (Some(seat), TAKE),
        Event::Used { seat, item } => match item {
            Item::Turbo | Item::Comet => (Some(seat), BOOST),
            Item::Shield => (Some(seat), SHIELD),
            Item::Oil => (Some(seat), MUD),
            Item::Rocket => (None, LAUNCH),
            Item::Storm => (None, THUNDER),
        },
        Event::Struck { seat, is_spared: true, .. } => (Some(seat), SHIELD),
        Event::Struck { .. } => (None, SPIN),
        Event::KnockedOut { .. } => (None, FALL),
    };
    Some((seat, sound, 1.0))
}
