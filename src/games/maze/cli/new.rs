//! `maze new`: a random maze, or a blank with a paint box, as a picture file.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use image::ImageFormat;
use serde_json::{Map, json};

use crate::games::maze::{Size, Style, blank, generate};
use crate::launch::{parse_size, print_line, random_seed};
use crate::store::{Disk, printable};

/// The arguments of `coinbox maze new`.
#[derive(clap::Args)]
pub struct New {
    /// The picture to write: a .bmp, .jpg, .png or .gif
    out: PathBuf,
    /// Write an empty floor with a paint box below it, instead of a random maze
    #[arg(long, conflicts_with_all = ["seed", "style", "pitch"])]
    blank: bool,
    /// Print one JSON object, which for a blank says where its wells are
    #[arg(long)]
    json: bool,
    /// The same seed gives the same maze
    #[arg(long)]
    seed: Option<u64>,
    /// In pixels
    #[arg(long, value_name = "WxH", value_parser = parse_size, default_value = "640x448")]
    size: [u32; 2],
    /// By default the seed picks one
    #[arg(long, ignore_case = true)]
    style: Option<Style>,
    /// Pixels from one corridor to the next; fewer make a harder maze
    #[arg(long, default_value_t = 39)]
    pitch: u32,
    /// Replace the file if there is one
    #[arg(long)]
    force: bool,
}

impl New {
    pub fn run(self, disk: &dyn Disk) -> Result<()> {
        let name = printable(&self.out.to_string_lossy());
        let Ok(format @ (ImageFormat::Bmp | ImageFormat::Jpeg | ImageFormat::Png | ImageFormat::Gif)) =
            ImageFormat::from_path(&self.out)
        else {
            bail!("{name}: the name must end in .bmp, .jpg, .png or .gif");
        };
        let [width, height] = self.size;
        let (bytes, words, object) = if self.blank {
            let (bytes, places) = blank(self.size, format)?;
            let wells =
                places.iter().map(|place| (place.well.key(), json!({ "at": place.at, "colour": place.colour })));
            (bytes, "a blank with its paint box below it".to_owned(), json!({ "wells": Map::from_iter(wells) }))
        } else {
            let seed = self.seed.unwrap_or_else(random_seed);
            let style = self.style.unwrap_or(Style::ALL[(seed % Style::ALL.len() as u64) as usize]);
            let bytes = generate(style, Size { pixels: self.size, pitch: self.pitch }, seed, format)?;
            let words = format!("{} style, seed {seed}", style.title().to_lowercase());
            (bytes, words, json!({ "style": style, "seed": seed }))
        };

        // The file may be a maze that someone has since painted over.
        let is_same = || disk.read(&self.out, bytes.len() as u64).is_ok_and(|old| old == bytes);
        let loses_nothing = disk.stamp(&self.out).is_none_or(|old| old.bytes == 0 || is_same());
        ensure!(self.force || loses_nothing, "{name}: there is such a file already; add --force to replace it");
        disk.write(&self.out, &bytes)?;
        print_line(if self.json { object.to_string() } else { format!("{name}: {width}x{height}, {words}") })
    }
}
