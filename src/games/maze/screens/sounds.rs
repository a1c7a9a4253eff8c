//! What a race sounds like: its music, and each of its events.

use super::effects::shut_door_ahead;
use crate::games::maze::{Event, Item, Race, Tile};
use crate::sim::Seat;
use crate::sound::Wave::{Bell, Hiss, Noise, Pulse, Saw, Sine, Square, Triangle};
use crate::sound::{Fanfare, Music, Note, Sound, Tune, effects, pan};
use crate::ui::Context;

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
const LAP: Sound = &[Note::new(Bell(2.0), 1174.7, 160), Note::new(Bell(2.0), 1760.0, 420).after(110)];
/// A ship's bell, rung three times.
const LAST_LAP: Sound = &[
    Note::new(Bell(3.5), 1174.7, 260).with_gain(1.2),
    Note::new(Bell(3.5), 1174.7, 260).after(150).with_gain(1.2),
    Note::new(Bell(3.5), 1174.7, 700).after(300).with_gain(1.4),
];
const HOME: Sound =
    &[Note::new(Pulse, 587.3, 90), Note::new(Pulse, 740.0, 90).after(80), Note::new(Pulse, 880.0, 320).after(160)];
const RIVAL_HOME: Sound =
    &[Note::new(Sine, 880.0, 140).with_gain(0.9), Note::new(Sine, 587.3, 300).after(120).with_gain(0.9)];
const TURBO: Sound = &[
    Note::new(Saw, 110.0, 520).sliding_to(660.0).swelling(60).with_gain(0.8),
    Note::new(Hiss, 4000.0, 520).sliding_to(14000.0).swelling(120).with_gain(0.6),
];
const COMET: Sound = &[
    Note::new(Noise, 600.0, 900).sliding_to(7000.0).swelling(250).with_gain(0.8),
    Note::new(Bell(1.5), 440.0, 900).sliding_to(1760.0).swelling(200).with_gain(0.8),
];
const SPILL: Sound = &[
    Note::new(Sine, 520.0, 90).sliding_to(180.0).with_gain(1.2),
    Note::new(Sine, 400.0, 140).sliding_to(120.0).after(90).with_gain(1.2),
];
const DEFLECT: Sound = &[Note::new(Bell(2.8), 1568.0, 380).with_gain(1.1), Note::new(Hiss, 12000.0, 60)];
const KNOCKED_OUT: Sound = &[
    Note::new(Square, 392.0, 160).with_gain(0.7),
    Note::new(Square, 311.1, 160).after(150).with_gain(0.7),
    Note::new(Square, 233.1, 520).sliding_to(196.0).after(300).with_gain(0.7),
    Note::new(Noise, 900.0, 300).sliding_to(150.0),
];
/// In a race of one lap, the music builds once somebody has come this far.
const HOME_STRAIGHT_PERCENT: u32 = 75;

/// The music builds at the start, and again for a last lap, a home straight or a knockout's last duel.
pub fn music(race: &Race) -> Music {
    if race.countdown_left().is_some() {
        return Music::of(Tune::Maze).calm();
    }
    let racers = race.racers();
    let is_near_the_end = match race.course().terrain().laps() {
        0 | 1 => (0..racers.len()).any(|seat| race.percent_done(seat) >= HOME_STRAIGHT_PERCENT),
        laps => racers.iter().any(|racer| racer.progress.laps + 1 >= laps),
    };
    let left_in = racers.iter().filter(|racer| racer.kit.knocked_out.is_none()).count();
    Music::of(Tune::Maze).climax_if(is_near_the_end || (left_in <= 2 && left_in < racers.len()))
}

/// Plays an event's sound, from where it happened. Minor events are heard only of the seats that are `followed`.
pub fn play(race: &Race, event: Event, followed: &[Seat], cx: &mut Context) {
    let own = |seat: Seat, sound: Sound| followed.contains(&seat).then_some((seat, sound));
    let mut pitch = 1.0;
    let heard = match event {
        Event::Speed(percent) => return cx.play_at(effects::COUNT, 0.0, percent as f32 / 100.0),
        Event::Count(_) => return cx.play(effects::COUNT),
        Event::Go => return cx.play(effects::GO),
        Event::Finished { seat, place: 1 } if followed.contains(&seat) => return cx.fanfare(Fanfare::Round),
        Event::Finished { seat, .. } => own(seat, HOME).or(Some((seat, RIVAL_HOME))),
        Event::Hit { seat, .. } if shut_door_ahead(race, seat).is_some() => own(seat, LOCKED),
        Event::Hit { seat, force, .. } => {
            pitch = 1.3 - force.to_f32() / 2.0;
            own(seat, HIT)
        }
        Event::Entered { seat, tile } => match tile {
            Tile::Mud => own(seat, MUD),
            Tile::Ice => own(seat, ICE),
            Tile::Boost => own(seat, BOOST),
            Tile::Key(_) => own(seat, KEY),
            Tile::Checkpoint(_) => own(seat, CHECKPOINT),
            _ => None,
        },
        Event::Lap { seat } if race.racers()[seat].progress.laps + 1 == race.course().terrain().laps() => {
            own(seat, LAST_LAP)
        }
        Event::Lap { seat } => own(seat, LAP),
        Event::Fell { seat, .. } => own(seat, FALL),
        Event::Teleported { seat, .. } => own(seat, TELEPORT),
        Event::Bumped { seats: [one, other], .. } => own(one, BUMP).or(own(other, BUMP)),
        Event::Took { seat, .. } => own(seat, TAKE),
        Event::Used { seat, item } => match item {
            Item::Turbo => own(seat, TURBO),
            Item::Shield => own(seat, SHIELD),
            Item::Oil => own(seat, SPILL),
            Item::Comet => Some((seat, COMET)),
            Item::Rocket => Some((seat, LAUNCH)),
            Item::Storm => Some((seat, THUNDER)),
        },
        Event::Struck { seat, is_spared: true, .. } => own(seat, DEFLECT),
        Event::Struck { seat, .. } => Some((seat, SPIN)),
        Event::KnockedOut { seat } => Some((seat, KNOCKED_OUT)),
    };
    if let Some((seat, sound)) = heard {
        cx.play_at(sound, pan(race.position(seat)[0], race.course().picture_size()[0] as f32), pitch);
    }
}
