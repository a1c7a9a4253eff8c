//! The layout of a font's table of glyphs, which `build.rs` writes and `font.rs` reads.
//!
//! A record is the letter's code in 4 bytes, its advance in 1, and then its rows from the top in 2 each, with the lowest
//! bit on the left. Numbers are little-endian. The records are in order, and the first 128 are all of ASCII.

/// The name of each font's file in `res/fonts`, and the height of its line. `tools/make-fonts` makes all but the first.
pub const FONTS: [(&str, i32); 4] =
    [("PressStart2P", 8), ("CoinboxSmall", 8), ("CoinboxMedium", 12), ("CoinboxProse", 16)];
/// Accents and tails reach this far outside the rows of a line.
pub const OVERHANG: i32 = 3;
/// Enough for the tallest font.
pub const ROWS: usize = 16 + 2 * OVERHANG as usize;
pub const ADVANCE_AT: usize = 4;
pub const ROWS_AT: usize = 5;
pub const RECORD_BYTES: usize = ROWS_AT + 2 * ROWS;
