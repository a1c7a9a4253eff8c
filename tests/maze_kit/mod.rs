//! Painting small mazes and racing on them, for the maze tests.
#![allow(dead_code, reason = "each test program uses a part")]

use std::io::Cursor;
use std::sync::Arc;

use coinbox::games::maze::{Course, Markers, Mends, Race, RaceBot, Reading, Tuning, read};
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
    let mut race = Race::start(setup).unwrap();
    let mut bots: Vec<RaceBot> = (0..setup.players.len()).map(|seat| RaceBot::new(setup, seat, skill)).collect();
    while race.outcome().is_none() {
        let inputs = bots.iter_mut().map(|bot| bot.input(&race)).collect();
        race.step(&Turn { inputs, commands: Vec::new() }, &mut Vec::new());
    }
    race
}
