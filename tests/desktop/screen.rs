//! Reading a screenshot: finding words in the game's own fonts, and colours.

use coinbox::gfx::{Colour, Font, Picture, Style};
use image::RgbImage;

pub struct Screen(pub RgbImage);

impl Screen {
    pub fn size(&self) -> (u32, u32) {
        self.0.dimensions()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.find(words).is_some()
    }

    /// The middle of `words`, in any font at any usual size.
    pub fn find(&self, words: &str) -> Option<(u32, u32)> {
        Font::ALL.into_iter().find_map(|font| {
            let style = Style::new(font, 1, Colour::WHITE);
            let ink = Picture::filled((style.width(words), style.height() - 1), Colour::BLACK);
            ink.paint(|canvas| _ = canvas.text((0, 0), words, style));
            let row = |y| Vec::from_iter((0..ink.size().0).map(|x| ink.colour_at((x, y)) == Colour::WHITE));
            let rows = (0..ink.size().1).map(|y| (y as u32, row(y))).filter(|(_, row)| row.contains(&true));
            let rows = Vec::from_iter(rows);
            let sizes: &[u32] = if font == Font::Arcade { &[1, 2, 3, 4, 6] } else { &[1, 2, 3] };
            sizes.iter().find_map(|&size| self.find_rows(&rows, ink.size().1 as u32, size))
        })
    }

    /// Letters may shade from row to row, but along a row ink is one colour and nothing else is that.
    fn find_rows(&self, rows: &[(u32, Vec<bool>)], height: u32, size: u32) -> Option<(u32, u32)> {
        let width = rows[0].1.len() as u32 * size;
        let (across, down) = (self.0.width().checked_sub(width)?, self.0.height().checked_sub(height * size)?);
        let firsts = Vec::from_iter(rows.iter().map(|(_, row)| row.iter().position(|&inked| inked).unwrap()));
        let fits = |&(left, top): &(u32, u32)| {
            rows.iter().zip(&firsts).all(|((y, row), &first)| {
                let at = |x: usize| self.0.get_pixel(left + x as u32 * size, top + y * size);
                (first..row.len()).chain(0..first).all(|x| (at(x) == at(first)) == row[x])
            })
        };
        let (left, top) = (0..=down).flat_map(|y| (0..=across).map(move |x| (x, y))).find(fits)?;
        Some((left + width / 2, top + height / 2 * size))
    }

    /// The mean place of the pixels of exactly this colour, from row `top` down.
    pub fn middle_of(&self, colour: [u8; 3], top: u32) -> Option<(i32, i32)> {
        let found = Vec::from_iter(self.0.enumerate_pixels().filter(|&(_, y, pixel)| y >= top && pixel.0 == colour));
        let (x, y) = found.iter().fold((0, 0), |sum, &(x, y, _)| (sum.0 + u64::from(x), sum.1 + u64::from(y)));
        (!found.is_empty()).then(|| ((x / found.len() as u64) as i32, (y / found.len() as u64) as i32))
    }

    /// Fails the test, and keeps the picture to look at.
    #[track_caller]
    pub fn fail(&self, why: &str) -> ! {
        let name = std::thread::current().name().unwrap_or("test").replace(':', "-");
        let path = std::env::temp_dir().join(format!("coinbox-{name}.png"));
        let _ = self.0.save(&path);
        panic!("{why}; see {}", path.display());
    }
}
