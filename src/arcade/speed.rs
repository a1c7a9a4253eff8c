//! Asking for another speed during a round, in a game that allows it.

use crate::controls::{Press, Pressed};
use crate::sim::SimCommand;
use crate::ui::Row;

/// The notches that a press asks for. By the letter typed, since + and - lie elsewhere on each layout.
pub fn notches(press: &Press) -> i32 {
    match press.what {
        Pressed::Letter('+' | '=') => 1,
        Pressed::Letter('-') => -1,
        _ => 0,
    }
}

pub fn commands(notches: i32) -> impl Iterator<Item = SimCommand> {
    std::iter::repeat_n(
        if notches < 0 { SimCommand::Slower } else { SimCommand::Faster },
        notches.unsigned_abs() as usize,
    )
}

/// For a menu, which a pad can work.
pub fn row<T>(item: T, percent: u32) -> Row<T> {
    Row::new(item, "Speed").with_adjustable_value(format!("{percent}%"))
}
