//! The embedded pixel fonts. Each is crisp only at whole multiples of its own size, so `build.rs` rasterises it at that
//! size, and its glyphs are enlarged. Reading the outlines here would take megabytes of heap.

use super::glyph_table::{ADVANCE_AT, FONTS, OVERHANG, RECORD_BYTES, ROWS_AT};
use super::surface::Surface;
use super::{Colour, Point, Rect};

/// One of the embedded fonts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Font {
    /// Press Start 2P: square cells, for labels, titles and scores.
    Arcade,
    /// The least that is ever shown, for small print.
    Small,
    /// For prose where room is short.
    Medium,
    /// For prose.
    Prose,
}

impl Font {
    pub const ALL: [Self; 4] = [Self::Arcade, Self::Small, Self::Medium, Self::Prose];

    /// Returns the height of a line in pixels.
    pub(super) const fn em(self) -> i32 {
        FONTS[self as usize].1
    }

    fn glyphs(self) -> Glyphs {
        let table: &[u8] = match self {
            Self::Arcade => include_bytes!(concat!(env!("OUT_DIR"), "/PressStart2P.glyphs")),
            Self::Small => include_bytes!(concat!(env!("OUT_DIR"), "/CoinboxSmall.glyphs")),
            Self::Medium => include_bytes!(concat!(env!("OUT_DIR"), "/CoinboxMedium.glyphs")),
            Self::Prose => include_bytes!(concat!(env!("OUT_DIR"), "/CoinboxProse.glyphs")),
        };
        Glyphs(table.as_chunks().0)
    }
}

/// Horizontal alignment of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// How text is drawn: its font, size, colours and alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub font: Font,
    /// The side of each of the font's pixels.
    pub size: i32,
    pub colour: Colour,
    /// The colour at the bottom of the letters, if they shade from `colour` at the top.
    pub bottom_colour: Option<Colour>,
    pub shadow: Option<Colour>,
    pub align: Align,
}

impl Style {
    pub const fn new(font: Font, size: i32, colour: Colour) -> Self {
        Self { font, size, colour, bottom_colour: None, shadow: None, align: Align::Left }
    }

    pub(crate) const fn coloured(self, colour: Colour) -> Self {
        Self { colour, bottom_colour: None, ..self }
    }

    pub(crate) const fn shaded(self, top: Colour, bottom: Colour) -> Self {
        Self { colour: top, bottom_colour: Some(bottom), ..self }
    }

    pub(crate) const fn sized(self, size: i32) -> Self {
        Self { size, ..self }
    }

    pub(crate) const fn shadowed(self) -> Self {
        Self { shadow: Some(Colour::BLACK), ..self }
    }

    pub(crate) const fn centred(self) -> Self {
        Self { align: Align::Centre, ..self }
    }

    pub const fn right(self) -> Self {
        Self { align: Align::Right, ..self }
    }

    pub const fn height(self) -> i32 {
        self.font.em() * self.size
    }

    /// Returns the distance from one line of a paragraph to the next.
    pub(crate) const fn line_pitch(self) -> i32 {
        let leading = match self.font {
            Font::Arcade => 4,
            Font::Small => 2,
            Font::Medium | Font::Prose => 1,
        };
        (self.font.em() + leading) * self.size
    }

    /// Returns this style, and then the same in ever narrower letters.
    fn and_smaller(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&style| match style.font {
            _ if style.size > 1 => Some(style.sized(style.size - 1)),
            Font::Arcade | Font::Prose => Some(Self { font: Font::Medium, ..style }),
            Font::Medium => Some(Self { font: Font::Small, ..style }),
            Font::Small => None,
        })
    }

    /// Returns the largest of [`Style::and_smaller`] that `fits`, or else the smallest.
    pub(crate) fn shrunk_until(self, fits: impl Fn(Self) -> bool) -> Self {
        self.and_smaller().find(|&style| fits(style)).unwrap_or(Self { font: Font::Small, size: 1, ..self })
    }

    /// Returns the height of `text` when it is wrapped to `width`.
    pub(crate) fn wrapped_height(self, text: &str, width: i32) -> i32 {
        self.wrap(text, width).count() as i32 * self.line_pitch()
    }

    pub fn width(self, text: &str) -> i32 {
        let glyphs = self.font.glyphs();
        self.size * text.chars().map(|letter| glyphs.get(letter).advance()).sum::<i32>()
    }

    /// The longest start of `text` that is at most `width` wide.
    pub(crate) fn fitting(self, text: &str, width: i32) -> &str {
        let glyphs = self.font.glyphs();
        let mut used = 0;
        let end = text.char_indices().find(|&(_, letter)| {
            used += glyphs.get(letter).advance() * self.size;
            used > width
        });
        &text[..end.map_or(text.len(), |(end, _)| end)]
    }

    /// `text` broken into lines at most `width` wide: at line breaks, then spaces, then anywhere.
    pub fn wrap(self, text: &str, width: i32) -> impl Iterator<Item = &str> {
        text.lines().flat_map(move |paragraph| {
            let mut rest = Some(paragraph);
            std::iter::from_fn(move || {
                let text = rest?;
                let fits = self.fitting(text, width).len().max(text.chars().next().map_or(0, char::len_utf8));
                let whole = fits == text.len() || text[fits..].starts_with(' ');
                let end = if whole { fits } else { text[..fits].rfind(' ').filter(|&space| space > 0).unwrap_or(fits) };
                rest = Some(text[end..].trim_start()).filter(|rest| !rest.is_empty());
                Some(&text[..end])
            })
        })
    }
}

/// All of a font.
#[derive(Clone, Copy)]
struct Glyphs(&'static [[u8; RECORD_BYTES]]);

impl Glyphs {
    /// A question mark for a letter that the font lacks.
    #[inline]
    fn get(self, letter: char) -> Glyph {
        let code = |&[a, b, c, d, ..]: &[u8; RECORD_BYTES]| u32::from_le_bytes([a, b, c, d]);
        let index =
            if letter.is_ascii() { Ok(letter as usize) } else { self.0.binary_search_by_key(&letter.into(), code) };
        Glyph(&self.0[index.unwrap_or('?' as usize)])
    }
}

#[derive(Clone, Copy)]
struct Glyph(&'static [u8; RECORD_BYTES]);

impl Glyph {
    fn advance(self) -> i32 {
        self.0[ADVANCE_AT].into()
    }

    /// One bit a pixel, the lowest on the left.
    fn rows(self) -> impl Iterator<Item = u16> {
        self.0[ROWS_AT..].as_chunks().0.iter().map(|&row| u16::from_le_bytes(row))
    }
}

/// A line of text, placed and sized in pixels.
#[derive(Clone, Copy, Hash)]
pub(super) struct TextRun {
    pub font: Font,
    pub at: Point,
    pub size: i32,
    pub top: Colour,
    pub bottom: Colour,
}

impl TextRun {
    pub fn paint(&self, text: &str, surface: &mut Surface<'_>) {
        let (mut x, y) = self.at;
        let glyphs = self.font.glyphs();
        for glyph in text.chars().map(|letter| glyphs.get(letter)) {
            if x >= surface.clip.right() {
                break;
            }
            if x + (glyph.advance() + OVERHANG) * self.size > surface.clip.x {
                self.paint_glyph(glyph, (x, y), surface);
            }
            x += glyph.advance() * self.size;
        }
    }

    fn paint_glyph(&self, glyph: Glyph, (x, y): Point, surface: &mut Surface<'_>) {
        for (row, mut bits) in (-OVERHANG..).zip(glyph.rows()).filter(|&(_, bits)| bits != 0) {
            let colour = self.top.lerp(self.bottom, row as f32 / (self.font.em() - 2) as f32);
            while bits != 0 {
                let start = bits.trailing_zeros();
                let run = (bits >> start).trailing_ones();
                surface.fill(Rect::new(start as i32, row, run as i32, 1).scaled(self.size).translated((x, y)), colour);
                bits &= (u32::MAX << (start + run)) as u16;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_font_holds_latin_greek_and_cyrillic_with_no_grey() {
        for font in Font::ALL {
            let file = std::fs::read(format!("res/fonts/{}.ttf", FONTS[font as usize].0)).unwrap();
            let (glyphs, outlines) = (font.glyphs(), fontdue::Font::from_bytes(file, Default::default()).unwrap());
            let missing = glyphs.get('語').0;
            assert_eq!(missing, glyphs.get('?').0);
            for letter in "AgéÅłΩάЖяї".chars() {
                let glyph = glyphs.get(letter);
                let (_, ink) = outlines.rasterize(letter, font.em() as f32);
                assert_ne!(glyph.0, missing, "{font:?} {letter}");
                assert!(ink.iter().all(|cover| !(8..248).contains(cover)), "{font:?} {letter}");
                let kept: u32 = glyph.rows().map(|row| row.count_ones()).sum();
                assert_eq!(kept as usize, ink.iter().filter(|&&cover| cover > 128).count(), "{font:?} {letter}");
            }
        }
    }

    #[test]
    fn wrapping_prefers_spaces_and_always_ends() {
        let style = Style::new(Font::Arcade, 1, Colour::WHITE);
        assert_eq!(
            Vec::from_iter(style.wrap("one two three\n\nλαβύρινθος", 56)),
            ["one two", "three", "", "λαβύριν", "θος"]
        );
        assert_eq!(Vec::from_iter(style.wrap("ab", 0)), ["a", "b"]);
    }
}
