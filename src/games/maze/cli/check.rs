//! `maze check`: how a picture is understood.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use image::{DynamicImage, ImageFormat};
use serde_json::json;

use crate::games::maze::{Markers, PictureKey, Reading, read, read_file};
use crate::launch::print_line;
use crate::store::{Disk, printable};

/// The arguments of `coinbox maze check`.
#[derive(clap::Args)]
pub struct Check {
    /// A BMP, JPG, PNG or GIF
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
    /// Place the start by hand; it is remembered for this picture if it can then be raced
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "finish")]
    start: Option<[u32; 2]>,
    /// Place the finish by hand
    #[arg(long, value_name = "X,Y", value_parser = point, requires = "start")]
    finish: Option<[u32; 2]>,
    /// Forget the start and finish that were placed by hand
    #[arg(long, conflicts_with = "start")]
    forget: bool,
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
            save_png(disk, out, reading.preview(side, side).into())?;
        }
        if let Some(out) = &self.walls {
            save_png(disk, out, reading.wall_mask().into())?;
        }
        print_line(if self.json { as_json(&reading) } else { in_words(&reading, &name) })?;
        reading.course.map(drop).context(name)
    }

    fn read(&self, disk: &dyn Disk, name: &str) -> Result<Reading> {
        let open = || disk.open(&self.picture).with_context(|| name.to_owned());
        if self.forget {
            Markers::forget(disk, PictureKey::of(open()?)?)?;
        }
        let Some((start, finish)) = self.start.zip(self.finish) else {
            return Ok(read_file(disk, &self.picture)?.0);
        };
        let markers = Markers { start, finish };
        let reading = read(open()?, name, Some(markers))?;
        let Reading { width, height, .. } = reading;
        for [x, y] in [start, finish] {
            ensure!(x < width && y < height, "{name}: {x},{y} is outside the picture, which is {width}x{height}");
        }
        if reading.course.is_ok() {
            markers.save(disk, PictureKey::of(open()?)?)?;
        }
        Ok(reading)
    }
}

fn point(text: &str) -> Result<[u32; 2]> {
    let (x, y) = text.split_once(',').context("expected two numbers, as in 120,45")?;
    Ok([x.trim().parse()?, y.trim().parse()?])
}

fn save_png(disk: &dyn Disk, path: &Path, picture: DynamicImage) -> Result<()> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png)?;
    disk.write(path, bytes.get_ref())
}

fn as_json(reading: &Reading) -> String {
    let report = json!({
        "width": reading.width,
        "height": reading.height,
        "start": reading.start,
        "finishes": reading.finishes,
        "solvable": reading.course.is_ok(),
        "warnings": reading.warnings,
        "corridor": reading.corridor.round() as u32,
        "secret_passages": reading.secret_passages(),
    });
    report.to_string()
}

fn in_words(reading: &Reading, name: &str) -> String {
    let verdict = if reading.course.is_ok() { "ready to race" } else { "cannot be raced" };
    let mut lines = vec![format!("{name}: {}x{}, {verdict}", reading.width, reading.height)];
    lines.extend(reading.start.map(|[x, y]| format!("  start      {x},{y}")));
    lines.extend(reading.finishes.iter().map(|[x, y]| format!("  finish     {x},{y}")));
    lines.push(format!("  corridors  about {:.0} px wide", reading.corridor));
    lines.extend(
        Some(reading.secret_passages()).filter(|&count| count > 0).map(|count| format!("  secrets    {count}")),
    );
    // A fault comes first among the warnings, and goes to stderr instead.
    let notes = reading.warnings.iter().skip(reading.course.is_err().into());
    lines.extend(notes.map(|note| format!("  note       {note}")));
    lines.join("\n")
}
