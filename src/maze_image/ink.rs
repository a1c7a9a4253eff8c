//! The ways of telling wall from floor in a picture that was not painted by the rules.

use std::cell::OnceCell;

use image::RgbImage;
use serde::{Deserialize, Serialize};

use super::bitmap::Bitmap;
use super::pixels::{colour_distance, select};
use super::plane::{Histogram, Plane};
use super::walls::{self, Compression};
use crate::sim::Rgb;

/// A rule that says which pixels are wall. A player's choice is stored by these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ink {
    /// The manual's rule: black, or else what is dark against the paper.
    Plain,
    /// Lines that stand out from what is beside them, however the picture is lit.
    Lines(Shade, Gauge, Strength),
    /// The dark lines on a bright sheet or screen, and nothing of what lies round it.
    OnSheet(Strength),
    /// All that is on one side of a single threshold.
    Areas(Shade),
    /// All that is of about this colour.
    Like(Rgb),
    /// All that is not of about this colour.
    Unlike(Rgb),
    /// All that is nearer to one colour than to another.
    Nearer { wall: Rgb, floor: Rgb },
}

/// Whether walls are darker or lighter than the floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shade {
    Dark,
    Light,
}

/// How wide a line may be. Whatever is wider is background, as a shadow is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gauge {
    Broad,
    Fine,
}

/// How little a line may stand out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    Bold,
    Pale,
    Faint,
}

impl Ink {
    /// The ink that adds the faintest lines to this one's walls, if there is one.
    pub fn fainter(self) -> Option<Self> {
        match self {
            Self::Plain => Some(Self::Lines(Shade::Dark, Gauge::Broad, Strength::Faint)),
            Self::Lines(shade, gauge, _) => Some(Self::Lines(shade, gauge, Strength::Faint)),
            Self::OnSheet(_) => Some(Self::OnSheet(Strength::Faint)),
            _ => None,
        }
    }

    /// What it takes for wall, to follow "The walls are".
    pub fn description(self) -> String {
        let word = |shade: Shade| if shade == Shade::Dark { "dark" } else { "light" };
        match self {
            Self::Plain => "what is dark".to_owned(),
            Self::Lines(shade, _, Strength::Bold) => format!("the {} lines", word(shade)),
            Self::Lines(shade, _, _) => format!("the {} lines, with the faint ones", word(shade)),
            Self::OnSheet(_) => "the dark lines on the sheet".to_owned(),
            Self::Areas(shade) => format!("what is {}", word(shade)),
            Self::Like([r, g, b]) | Self::Nearer { wall: [r, g, b], .. } => format!("what is near ({r},{g},{b})"),
            Self::Unlike([r, g, b]) => format!("all but the floor's ({r},{g},{b})"),
        }
    }
}

impl Strength {
    /// How far a pixel must stand out, given how far all of them do.
    fn threshold(self, histogram: &Histogram) -> u8 {
        let bold = histogram.split().max(8);
        let threshold = match self {
            Self::Bold => bold,
            Self::Pale => bold / 5 * 3,
            Self::Faint => bold / 4,
        };
        threshold.max(histogram.noise_ceiling()).max(6).min(bold)
    }
}

/// A picture with what the inks share, each part worked out when it is first needed.
pub struct Separator<'a> {
    picture: &'a RgbImage,
    compression: Compression,
    /// The channel in which the picture's lines show best.
    tone: Plane,
    /// How far each pixel stands out as a line, by shade and gauge.
    lines: [[OnceCell<Plane>; 2]; 2],
    sheet: OnceCell<Bitmap>,
}

/// Colours that differ by no more than this in any channel are one colour.
const ALIKE: u8 = 52;
/// A picture with more pixels than this is not searched for lines, which would take too long.
const MAX_SEARCHED: u32 = 4_300_000;

impl<'a> Separator<'a> {
    pub fn new(picture: &'a RgbImage, compression: Compression) -> Self {
        let mut tone = Plane::projected(picture, contrast_axis(picture));
        if tone.noise() >= 1 && picture.width().min(picture.height()) >= 300 {
            tone = tone.smoothed();
        }
        Self { picture, compression, tone, lines: Default::default(), sheet: OnceCell::new() }
    }

    /// The inks that are worth trying, the likeliest first.
    pub fn inks(&self) -> Vec<Ink> {
        let mut inks = vec![Ink::Plain];
        let pixels: &[Rgb] = self.picture.as_chunks().0;
        let is_two_tone = pixels.iter().all(|&colour| colour == [0; 3] || colour == [255; 3]);
        let is_searched = !is_two_tone && self.picture.width() * self.picture.height() <= MAX_SEARCHED;
        let tones = self.tone.histogram();
        let is_mostly_dark = tones.quantile(0.5) <= tones.split();
        for shade in if is_mostly_dark { [Shade::Light, Shade::Dark] } else { [Shade::Dark, Shade::Light] } {
            if is_searched {
                for gauge in [Gauge::Broad, Gauge::Fine] {
                    inks.extend(
                        [Strength::Bold, Strength::Pale, Strength::Faint].map(|it| Ink::Lines(shade, gauge, it)),
                    );
                }
            }
            inks.push(Ink::Areas(shade));
        }
        if is_searched {
            inks.extend([Strength::Bold, Strength::Pale, Strength::Faint].map(Ink::OnSheet));
            let palette = palette(pixels);
            inks.extend(palette.iter().take(2).copied().map(Ink::Unlike));
            if palette.len() > 2 {
                inks.extend(palette.iter().take(4).copied().map(Ink::Like));
            }
        }
        inks
    }

    /// The pixels that an ink takes for wall.
    pub fn walls(&self, ink: Ink) -> Bitmap {
        match ink {
            Ink::Plain => walls::find(self.picture, self.compression == Compression::Lossy).walls,
            Ink::Lines(shade, gauge, strength) => {
                let lines = self.lines(shade, gauge);
                lines.above(strength.threshold(&lines.histogram()))
            }
            Ink::OnSheet(strength) => {
                let lines = self.lines(Shade::Dark, Gauge::Broad);
                lines.above(strength.threshold(&lines.histogram_within(self.sheet()))).and(self.sheet())
            }
            Ink::Areas(Shade::Light) => self.tone.above(self.tone.histogram().split()),
            Ink::Areas(Shade::Dark) => self.walls(Ink::Areas(Shade::Light)).inverse(),
            Ink::Like(wall) => select(self.picture, |colour| colour_distance(colour, wall) <= ALIKE),
            Ink::Unlike(floor) => select(self.picture, |colour| colour_distance(colour, floor) > ALIKE),
            Ink::Nearer { wall, floor } => {
                select(self.picture, |colour| colour_distance(colour, wall) < colour_distance(colour, floor))
            }
        }
    }

    /// The pixels at which the tone changes sharply: the picture's detail, whatever it means.
    pub fn edges(&self) -> Bitmap {
        let slopes = self.slopes();
        slopes.above(slopes.histogram().split() / 3 * 2)
    }

    /// As [`Separator::edges`], for [`Ink::OnSheet`].
    pub fn edges_on_sheet(&self) -> Bitmap {
        let slopes = self.slopes();
        slopes.above(slopes.histogram_within(self.sheet()).split() / 3 * 2).and(self.sheet())
    }

    fn slopes(&self) -> Plane {
        let highest = self.tone.clone().dilated(1);
        highest.clone().contrast(&self.tone.clone().eroded(1), &highest, 64)
    }

    /// The largest bright area, with all that is drawn on it. It is empty if there is little else in the picture.
    fn sheet(&self) -> &Bitmap {
        self.sheet.get_or_init(|| {
            let side = self.picture.width().min(self.picture.height()) as usize;
            // Pen strokes are filled in, and then the glints of a table's grain are dropped.
            let (stroke, glint) = (side / 200 + 1, side / 60 + 1);
            let paper = self.tone.clone().dilated(stroke).eroded(stroke + glint).dilated(glint);
            let bright = paper.above(paper.histogram().split() / 4 * 3);
            let sheet = bright.only(&bright.clone().largest_blob()).filled_rows();
            let sheet = sheet.eroded(stroke as i32 + 1);
            let is_surrounded = sheet.inverse().count() * 6 >= sheet.count();
            if is_surrounded { sheet } else { sheet.blank() }
        })
    }

    fn lines(&self, shade: Shade, gauge: Gauge) -> &Plane {
        self.lines[shade as usize][gauge as usize].get_or_init(|| self.find_lines(shade, gauge))
    }

    /// A top-hat transform: the difference between the tone and what it would be without its lines.
    fn find_lines(&self, shade: Shade, gauge: Gauge) -> Plane {
        let side = self.picture.width().min(self.picture.height()) as usize;
        let radius = match gauge {
            Gauge::Broad => (side / 14).max(4),
            Gauge::Fine => (side / 70).max(2),
        };
        let tone = self.tone.clone();
        match shade {
            Shade::Dark => {
                let paper = tone.dilated(radius).eroded(radius);
                paper.clone().contrast(&self.tone, &paper, 24)
            }
            Shade::Light => {
                let ground = tone.clone().eroded(radius).dilated(radius);
                tone.clone().contrast(&ground, &tone.dilated(radius), 64)
            }
        }
    }
}

/// The weights of red, green and blue along which nearby pixels differ most: their principal component.
fn contrast_axis(picture: &RgbImage) -> [i32; 3] {
    let pixels: &[Rgb] = picture.as_chunks().0;
    let mut covariance = [[0.0f32; 3]; 3];
    for near in pixels.windows(4).step_by((pixels.len() / 10_000) | 1) {
        let difference = [0, 1, 2].map(|channel| f32::from(near[0][channel]) - f32::from(near[3][channel]));
        for (row, own) in covariance.iter_mut().zip(difference) {
            for (sum, other) in row.iter_mut().zip(difference) {
                *sum += own * other;
            }
        }
    }
    let mut axis = [0.3, 0.5, 0.2];
    for _ in 0..12 {
        let next = covariance.map(|row| row[0] * axis[0] + row[1] * axis[1] + row[2] * axis[2]);
        let length: f32 = next.iter().map(|weight| weight.abs()).sum();
        if length > 0.0 {
            axis = next.map(|weight| weight / length);
        }
    }
    axis.map(|weight| (weight * 256.0) as i32)
}

/// The picture's main colours, the commonest first.
fn palette(pixels: &[Rgb]) -> Vec<Rgb> {
    let mut rest: Vec<Rgb> = pixels.iter().step_by((pixels.len() / 4000) | 1).copied().collect();
    let fewest = rest.len() / 50;
    let bin = |colour: Rgb| colour.iter().fold(0, |bin, &channel| bin * 8 + usize::from(channel / 32));
    let mut palette = Vec::new();
    while palette.len() < 4 {
        let mut counts = [0; 512];
        for &colour in &rest {
            counts[bin(colour)] += 1;
        }
        let Some(&mode) = rest.iter().max_by_key(|&&colour| counts[bin(colour)]) else { break };
        let (near, far): (Vec<Rgb>, Vec<Rgb>) = rest.iter().partition(|&&it| colour_distance(it, mode) <= ALIKE);
        if near.len() <= fewest {
            break;
        }
        palette.push(super::pixels::median_colour(&near));
        rest = far;
    }
    palette
}
