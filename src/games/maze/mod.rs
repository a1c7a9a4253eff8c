//! Maze Race: steer an arrow through a painted picture.
//!
//! [`read`] turns a picture into a [`Course`], once and on one machine. [`Race`] is the rules on a course.

mod arrow;
mod bot;
mod clearance;
pub mod cli;
mod course;
mod daily;
mod entry;
mod flow_field;
mod format1;
mod generate;
mod ground;
mod input;
mod medals;
mod mends;
mod party;
mod race;
mod racer;
mod reading;
mod rotation;
mod routes;
pub mod screens;
mod stage;
mod terrain;
mod trace;
mod tuning;

pub use crate::maze_image::reading::{Doubt, Markers, Mends, Pixel, Samples};
pub use arrow::Arrow;
pub use bot::RaceBot;
pub use course::Course;
pub use daily::Daily;
pub use entry::ENTRY;
pub use format1::record_key;
pub use generate::{Size, Style, blank, generate};
pub use input::{HeldKeys, Input};
pub use medals::MedalTimes;
pub use mends::PictureKey;
pub use party::{Item, Party};
pub use race::{Event, Race};
pub use racer::Racer;
pub use reading::{CourseError, Flaw, LEGEND, Reading, background, plain_picture, read};
pub use stage::{Unsure, read_file, read_mended, read_with_mends, stage_of};
pub use terrain::{Progress, Terrain, Tile};
pub use trace::Trace;
pub use tuning::Tuning;
