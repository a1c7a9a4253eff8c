//! Painting small mazes and racing on them, for the maze tests.
#![allow(dead_code, reason = "each test program uses a part")]

use std::io::Cursor;
use std::sync::Arc;

use coinbox::games::maze::{Course, Event, HeldKeys, Input, Markers, Mends, Race, RaceBot, Reading, Tuning, read};
use coinbox::maze_image::paint_box::{Well, with_paint_box};
use coinbox::sim::{Bot, Name, PlayerInfo, Setup, Shape, Sim, Skill, Turn};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

pub const BLACK: [u8; 3] = [0; 3];
pub const WHITE: [u8; 3] = [255; 3];
pub const MAGENTA: [u8; 3] = [255, 0, 255];
pub const CYAN: [u8; 3] = [0, 255, 255];

/// Each letter becomes a square: `#` wall, `S` start, `F` finish, `?` secret passage, `g` green, `r` red.
pub fn paint(rows: &[&str], square: u32) -> RgbImage {
    RgbImage::from_fn(rows[0].len() as u32 * square, rows.len() as u32 * square, |x, y| {
        Rgb(match rows[(y / square) as usize].as_bytes()[(x / square) as usize] {
            b'#' => BLACK,
            b'S' => MAGENTA,
            b'F' => CYAN,
            b'?' => [5, 5, 5],
            b'g' => [0, 100, 0],
            b'r' => [230, 20, 20],
            _ => WHITE,
        })
    })
}

/// As [`paint`], with a paint box: `m` mud, `i` ice, `b` boost, `h` hazard, `p` pickup, `t` and `u` teleporters, `k`
/// and `l` keys with `K` and `L` their doors, and `1` to `3` checkpoints.
pub fn paint_boxed(rows: &[&str], square: u32, laps: u8) -> RgbImage {
    let (mut picture, wells) = with_paint_box(&paint(rows, square)).unwrap();
    let place = |well: Well| wells.iter().find(|place| place.well == well).unwrap();
    for (y, row) in (0..).zip(rows) {
        for (x, letter) in (0..).zip(row.bytes()) {
            let well = match letter {
                b'm' => Well::Mud,
                b'i' => Well::Ice,
                b'b' => Well::Boost,
                b'h' => Well::Hazard,
                b'p' => Well::Pickup,
                b't' | b'u' => Well::Teleport(letter - b't'),
                b'k' | b'l' => Well::Key(letter - b'k'),
                b'K' | b'L' => Well::Door(letter - b'K'),
                b'1'..=b'3' => Well::Checkpoint(letter - b'1'),
                _ => continue,
            };
            fill(&mut picture, [x * square, y * square], [square; 2], place(well).colour);
        }
    }
    if laps > 1 {
        fill(&mut picture, place(Well::Laps(laps)).at.map(|along| along as u32 - 5), [10; 2], BLACK);
    }
    picture
}

pub fn fill(picture: &mut RgbImage, [left, top]: [u32; 2], [width, height]: [u32; 2], colour: [u8; 3]) {
    for (x, y) in (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y))) {
        picture.put_pixel(x, y, Rgb(colour));
    }
}

pub fn hold(race: &mut Race, inputs: &[Input], steps: u32) -> Vec<Event> {
    let mut events = Vec::new();
    (0..steps).for_each(|_| race.step(&Turn { inputs: inputs.to_vec(), commands: Vec::new() }, &mut events));
    events
}

pub fn start(course: &Arc<Course>, seats: usize, tuning: Tuning) -> Race {
    Race::start(&setup(course, seats, tuning)).unwrap()
}

pub const NONE: HeldKeys = HeldKeys { left: false, right: false, up: false, down: false };
pub const LEFT: HeldKeys = HeldKeys { left: true, ..NONE };
pub const RIGHT: HeldKeys = HeldKeys { right: true, ..NONE };
pub const UP: HeldKeys = HeldKeys { up: true, ..NONE };

pub fn go(held: HeldKeys) -> Input {
    Input::literal(held, false, false)
}

pub fn stick(degrees: f32) -> Input {
    Input::analogue([degrees.to_radians().cos(), degrees.to_radians().sin()], false, false)
}

pub fn party() -> Tuning {
    Tuning { mode: Tuning::PARTY, ..no_countdown() }
}

pub fn saved(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn read_bytes(bytes: &[u8]) -> Reading {
    read(Cursor::new(bytes), "test", None).unwrap()
}

pub fn read_placed(bytes: &[u8], start: [u32; 2], finish: [u32; 2]) -> Reading {
    let mends = Mends { markers: Some(Markers { start, finish }), ..Mends::default() };
    read(Cursor::new(bytes), "test", Some(&mends)).unwrap()
}

pub fn reading_of(picture: impl Into<DynamicImage>) -> Reading {
    read_bytes(&saved(picture, ImageFormat::Png))
}

pub fn course_of(picture: RgbImage) -> Arc<Course> {
    reading_of(picture).course.unwrap()
}

pub fn no_countdown() -> Tuning {
    Tuning { countdown_millis: 0, ..Tuning::default() }
}

pub fn setup(level: &Arc<Course>, seats: usize, tuning: Tuning) -> Setup<Race> {
    let player = PlayerInfo { name: Name::new("Test"), colour: WHITE, shape: Shape::Circle, bot: None };
    Setup { seed: 1, round: 0, players: vec![player; seats], level: Arc::clone(level), tuning }
}

/// A race of bots, played to its end.
pub fn bot_race(setup: &Setup<Race>, skill: Skill) -> Race {
    watched_race(setup, &vec![skill; setup.players.len()], |_, _| ())
}

/// A race of bots of these skills, which `watch` sees after each step.
pub fn watched_race(setup: &Setup<Race>, skills: &[Skill], mut watch: impl FnMut(&Race, &[Event])) -> Race {
    let mut race = Race::start(setup).unwrap();
    let mut bots = Vec::from_iter(skills.iter().enumerate().map(|(seat, &skill)| RaceBot::new(setup, seat, skill)));
    while race.outcome().is_none() {
        let inputs = Vec::from_iter(bots.iter_mut().map(|bot| bot.input(&race)));
        let events = hold(&mut race, &inputs, 1);
        watch(&race, &events);
    }
    race
}
