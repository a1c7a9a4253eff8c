//! What a game brings to the Cup: its legs, and the twists that can be put on them.

use anyhow::Result;

use crate::gfx::{Canvas, Colour, Point, Rect};
use crate::play::Stage;
use crate::sim::Sim;
use crate::ui::theme;

/// How a game is played as a leg of the Cup.
pub struct CupRules<S: Sim> {
    /// What the players are to do on a leg's stage, with its twist applied, in a few sentences.
    pub goal: fn(&Stage<S>) -> String,
    /// A leg's stage before its twist. Seeds that follow each other give different levels, and the first leg of a Cup
    /// gets a simple one.
    pub stage: fn(seed: u64, is_first: bool) -> Result<Stage<S>>,
    /// At least [`Cup::CHOICES`](crate::play::Cup::CHOICES).
    pub twists: &'static [Twist<S::Tuning>],
}

/// A change to the rules of one leg.
pub struct Twist<T> {
    pub card: TwistCard,
    pub apply: fn(&mut T),
}

/// How a twist is shown.
#[derive(Clone, Copy)]
pub struct TwistCard {
    pub name: &'static str,
    pub help: &'static str,
    pub colour: Colour,
    /// Nine rows of nine pixels, with spaces between them. A `#` is set.
    pub icon: &'static str,
}

impl TwistCard {
    pub const DARKNESS: Self = Self {
        name: "Lights out",
        help: "You see only what is close by.",
        colour: Colour::hex(0xB0_68FF),
        icon: "...####.. ..###.... .###..... ####...#. ####..### ####...#. .####.... ..######. ...####..",
    };
    pub const MIRROR: Self = Self {
        name: "Mirror",
        help: "Left is right, and right is left.",
        colour: theme::PINK,
        icon: "..#...... .##...... ######### .##...... ..#...#.. ......##. ######### ......##. ......#..",
    };
    pub const ICE: Self = Self {
        name: "Black ice",
        help: "Nothing grips. Steer early, or slide past.",
        colour: theme::CYAN,
        icon: "....#.... .#.###.#. ..#.#.#.. .#.###.#. ####.#### .#.###.#. ..#.#.#.. .#.###.#. ....#....",
    };
    pub const TURBO: Self = Self {
        name: "Turbo",
        help: "Everybody goes much faster.",
        colour: theme::ORANGE,
        icon: "##..##... .##..##.. ..##..##. ...##..## ...##..## ...##..## ..##..##. .##..##.. ##..##...",
    };
    pub const PICKUP_RAIN: Self = Self {
        name: "Pickup rain",
        help: "There are pickups wherever you look.",
        colour: theme::GREEN,
        icon: "..#####.. .##...##. .##...##. .....##.. ....##... ....##... ......... ....##... ....##...",
    };

    /// Draws the icon round `centre`, with each of its pixels `scale` units wide.
    pub fn draw_icon(&self, canvas: &mut Canvas, (x, y): Point, scale: i32, colour: Colour) {
        let corner = (x - 9 * scale / 2, y - 9 * scale / 2);
        for (row, pixels) in (0..).zip(self.icon.split(' ')) {
            let mut column = 0;
            for run in pixels.as_bytes().chunk_by(u8::eq) {
                if run[0] == b'#' {
                    canvas.fill(Rect::new(column, row, run.len() as i32, 1).scaled(scale).translated(corner), colour);
                }
                column += run.len() as i32;
            }
        }
    }
}
