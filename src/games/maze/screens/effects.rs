//! What the events of a race look like: sparks and rising words.

use std::f32::consts::PI;
use std::fmt;

use super::ghost::Pose;
use super::icons::{KEY_COLOURS, item_colour, item_name};
use super::scenery::{Lens, in_picture};
use super::sounds;
use crate::arcade::{Burst, Sparks};
use crate::games::maze::{Event, Item, Race, Tile};
use crate::gfx::{Canvas, Colour, Vec2f};
use crate::sim::{PlayerInfo, Seat, Sim, cell_of};
use crate::ui::{Context, colour_of, theme};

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
            sounds::play(race, event, &self.followed, cx);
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
pub(super) fn shut_door_ahead(race: &Race, seat: Seat) -> Option<u8> {
    let racer = &race.racers()[seat];
    match race.course().terrain().tile(cell_of(racer.arrow.place + racer.arrow.heading.direction() * 2)) {
        Tile::Door(key) if !racer.progress.has_key(key) => Some(key),
        _ => None,
    }
}
