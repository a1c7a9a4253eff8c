//! `maze check`: how a picture is understood, and mending that.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde_json::{Map, json};

use super::output;
use crate::games::maze::mends::LastSeen;
use crate::games::maze::stage::inherit_mends;
use crate::games::maze::{Markers, Mends, PictureKey, Pixel, Reading, Samples, read_file, read_mended};
use crate::launch::print_line;
use crate::maze_image::frame::distance;
use crate::store::{Disk, printable};

/// The arguments of `coinbox maze check`.
#[derive(clap::Args)]
pub struct Check {
    /// A BMP, JPG, PNG, GIF or WebP
    picture: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Draw the maze as it was understood, with the route
    #[arg(long, value_name = "OUT.png")]
    preview: Option<PathBuf>,
    /// Write a mask of the picture's size, white for wall
    #[arg(long, value_name = "OUT.png")]
    walls: Option<PathBuf>,
    #[command(flatten)]
    mending: Mending,
    /// Forget every mend and confirmation of this picture
    #[arg(long, conflicts_with = "Mending")]
    forget: bool,
}

/// The mends that the command line can make.
#[derive(clap::Args, Default, PartialEq)]
struct Mending {
    /// Place the start by hand; like every mend, it is remembered for this picture if that can then be raced
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "finish")]
    start: Option<Pixel>,
    /// Place the finish by hand
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "start")]
    finish: Option<Pixel>,
    /// Swap the start and the finish
    #[arg(long)]
    swap: bool,
    /// Point at a wall
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "floor")]
    wall: Option<Pixel>,
    /// Point at the floor
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "wall")]
    floor: Option<Pixel>,
    /// Take another of the readings on offer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    reading: Option<u8>,
    /// Close the gap in a wall that is here; may be repeated
    #[arg(long, value_name = "X,Y", value_parser = point)]
    close: Vec<Pixel>,
    /// Whether to crop the picture to the maze and straighten it [default: only a photograph]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    crop: Option<bool>,
    /// Accept the reading although it is a guess, so that it can be raced
    #[arg(long)]
    confirm: bool,
}

impl Check {
    pub fn run(self, disk: &dyn Disk) -> Result<()> {
        let name = printable(&self.picture.to_string_lossy());
        for out in self.preview.iter().chain(&self.walls) {
            let is_picture =
                out.canonicalize().is_ok_and(|out| self.picture.canonicalize().is_ok_and(|own| own == out));
            ensure!(!is_picture, "{name}: that is the maze itself; name another file to write to");
        }
        let reading = self.read(disk, &name)?;
        if let Some(out) = &self.preview {
            // Small mazes are enlarged and huge ones reduced, as far as their corridors allow.
            let longest = reading.width.max(reading.height) as f32;
            let side = longest.min(1600.0).max(longest * 12.0 / reading.corridor).clamp(640.0, 4096.0) as u32;
            output::save(disk, out, &reading.preview(side, side))?;
        }
        if let Some(out) = &self.walls {
            output::save(disk, out, &reading.wall_mask())?;
        }
        print_line(if self.json { as_json(&reading) } else { in_words(&reading, &name) })?;
        reading.course.map(drop).context(name)
    }

    fn read(&self, disk: &dyn Disk, name: &str) -> Result<Reading> {
        let open = || disk.open(&self.picture).with_context(|| name.to_owned());
        if self.forget || self.mending != Mending::default() {
            // These start from the mends that a plain check would show. What is wrong is reported below.
            let _ = inherit_mends(disk, &self.picture);
        }
        if self.forget {
            Mends::forget(disk, PictureKey::of(open()?)?)?;
        }
        if self.mending == Mending::default() {
            return Ok(read_file(disk, &self.picture)?.0);
        }
        let key = PictureKey::of(open()?)?;
        let mut mends = Mends::load(disk, key).context("the mends made earlier cannot be read; add --forget alone")?;
        let reading = self.mending.apply(&mut mends, name, |mends| read_mended(disk, open()?, name, mends))?;
        if reading.course.is_ok() {
            mends.save(disk, key)?;
            LastSeen::note(disk, &self.picture, key, reading.frame.source_size)?;
        }
        Ok(reading)
    }
}

impl Mending {
    /// Adds these mends to others, each to the reading that those before it gave, and returns the last reading.
    fn apply(&self, mends: &mut Mends, name: &str, read: impl Fn(&Mends) -> Result<Reading>) -> Result<Reading> {
        if let Some((start, finish)) = self.start.zip(self.finish) {
            mends.place(Markers { start, finish });
        }
        if let Some((wall, floor)) = self.wall.zip(self.floor) {
            mends.sample(Samples { wall, floor });
        }
        mends.crop = self.crop.or(mends.crop);
        let mut reading = read(mends)?;
        let [width, height] = reading.frame.source_size;
        for &[x, y] in [self.start, self.finish, self.wall, self.floor].iter().flatten().chain(&self.close) {
            ensure!(x < width && y < height, "{name}: {x},{y} is outside the picture, which is {width}x{height}");
        }
        if let Some(nth) = self.reading {
            let ink = reading.inks.get(usize::from(nth) - 1).copied();
            mends.ink = Some(ink.with_context(|| format!("{name}: its readings are 1 to {}", reading.inks.len()))?);
            reading = read(mends)?;
        }
        if !self.close.is_empty() {
            for &[x, y] in &self.close {
                let bar = reading.bar_across([x, y]);
                mends.close(
                    bar.with_context(|| format!("{name}: {x},{y} is not in a gap between two walls"))?,
                    reading.ink,
                );
            }
            reading = read(mends)?;
        }
        if self.swap {
            mends.place(reading.markers().with_context(|| format!("{name}: it has no ends to swap"))?.swapped());
            reading = read(mends)?;
        }
        if self.confirm
            && let Ok(course) = &reading.course
        {
            mends.confirm(course);
            reading.doubts.clear();
        }
        Ok(reading)
    }
}

fn point(text: &str) -> Result<Pixel> {
    let (x, y) = text.split_once(',').context("expected two numbers, as in 120,45")?;
    Ok([x.trim().parse()?, y.trim().parse()?])
}

fn as_json(reading: &Reading) -> String {
    let [width, height] = reading.frame.source_size;
    let report = json!({
        "width": width,
        "height": height,
        "start": reading.start.map(|start| reading.pixel_in_file(start)),
        "finishes": Vec::from_iter(reading.finishes.iter().map(|&finish| reading.pixel_in_file(finish))),
        "solvable": reading.course.is_ok(),
        "sure": reading.is_sure(),
        "route_pixels": reading.route_pixels().map(|length| length.round() as u64),
        "warnings": Vec::from_iter(reading.warnings.iter().cloned().chain(reading.doubts_in_words())),
        "corridor": corridor_pixels(reading),
        "secret_passages": reading.secret_passages(),
        "reading": reading.rank() + 1,
        "readings": reading.inks.len(),
        "cropped": reading.is_cropped,
        "paint_box": reading.painting.has_box,
        "terrain": Map::from_iter(reading.painting.areas.iter().map(|(well, area)| (well.key(), area.count().into()))),
        "laps": reading.course.as_ref().map_or(1, |course| course.terrain().laps()),
    });
    report.to_string()
}

/// The width of a corridor in the middle of the maze, in the pixels of the file's picture.
fn corridor_pixels(reading: &Reading) -> u32 {
    let [x, y] = [reading.width, reading.height].map(|side| side as f32 / 2.0);
    let [left, right] = [x, x + reading.corridor].map(|x| reading.frame.place_in_source([x, y]));
    distance(left, right).round() as u32
}

fn in_words(reading: &Reading, name: &str) -> String {
    let verdict = match reading.course {
        Ok(_) if reading.is_sure() => "ready to race",
        Ok(_) => "a guess; look at it with --preview, and then mend it or add --confirm",
        Err(_) => "cannot be raced",
    };
    let [width, height] = reading.frame.source_size;
    let mut lines = vec![format!("{name}: {width}x{height}, {verdict}")];
    let ends = reading.start.iter().map(|at| ("start", at)).chain(reading.finishes.iter().map(|at| ("finish", at)));
    for (end, &point) in ends {
        let [x, y] = reading.pixel_in_file(point);
        lines.push(format!("  {end:11}{x},{y}"));
    }
    lines.extend(reading.route_pixels().map(|length| format!("  route      {length:.0} px long")));
    lines.push(format!("  corridors  about {} px wide", corridor_pixels(reading)));
    lines.extend(reading.terrain_in_words().map(|terrain| format!("  terrain    {terrain}")));
    if reading.inks.len() > 1 {
        lines.push(format!("  reading    {} of {}", reading.rank() + 1, reading.inks.len()));
    }
    lines.extend(
        Some(reading.secret_passages()).filter(|&count| count > 0).map(|count| format!("  secrets    {count}")),
    );
    // A fault comes first among the warnings, and goes to stderr instead.
    let notes = reading.warnings.iter().skip(reading.course.is_err().into());
    lines.extend(notes.map(|note| format!("  note       {note}")));
    lines.extend(reading.doubts.iter().map(|doubt| format!("  doubt      {doubt}")));
    lines.join("\n")
}
