//! Maze Race: steer an arrow through a painted picture.
//!
//! [`read`] turns a picture into a [`Course`], once and on one machine. [`Race`] is the rules on a course.

mod arrow;
mod bot;
mod clearance;
pub mod cli;
mod course;
mod entry;
mod flow_field;
mod format1;
mod generate;
mod input;
mod mends;
mod race;
mod reading;
mod rotation;
pub mod screens;
mod stage;
mod tuning;

pub use arrow::Arrow;
pub use bot::RaceBot;
pub use course::Course;
pub use entry::ENTRY;
pub use format1::record_key;
pub use generate::{Size, Style, generate};
pub use input::{HeldKeys, Input};
pub use mends::{Markers, Mends, PictureKey, Pixel, Samples};
pub use race::{Event, Race, Racer};
pub use reading::{CourseError, Doubt, LEGEND, Reading, background, plain_picture, read};
pub use stage::{Unsure, read_file, read_mended, read_with_mends, stage_of};
pub use tuning::Tuning;
