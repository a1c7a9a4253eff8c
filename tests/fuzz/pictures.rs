//! Maze pictures: their files, their paint boxes and their mends. Whatever can be raced is raced.

use std::io::Cursor;
use std::sync::LazyLock;

use coinbox::games::maze::{self, Race, Reading, Size, Style, Tuning};
use coinbox::games::worms;
use coinbox::maze_image::paint_box::{WELLS, Well, with_paint_box};
use coinbox::play::Stage;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, ImageReader, RgbImage, imageops};
use serde::{Deserialize, Serialize};

use crate::kit::{disk, joined, messages};
use crate::rounds;

/// A larger picture tells nothing new, and slows the search.
const MAX_PIXELS: u64 = 200_000;
const MAX_EDITS: usize = 48;

/// One step in an image editor. Mutating these gives pictures that mutating a file never would.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Edit {
    /// Fills a rectangle, of `[x, y, width, height]`, with the usual colour of the well with this index.
    Paint([u16; 4], u8),
    Fill([u16; 4], [u8; 3]),
    AddPaintBox,
    /// Starts again from a random maze, of this size and pitch.
    Generate(Style, [u8; 2], u8),
    /// In percent.
    Resize([u8; 2]),
    Crop([u16; 4]),
    Rotate,
    Invert,
    /// Has the file saved as a JPEG of this quality.
    Compress(u8),
}

fn fill(picture: &mut RgbImage, area: [u16; 4], colour: [u8; 3]) {
    let [left, top, width, height] = area.map(u32::from);
    for y in top..picture.height().min(top + height) {
        for x in left..picture.width().min(left + width) {
            picture[(x, y)].0 = colour;
        }
    }
}

fn fits(width: u32, height: u32) -> bool {
    (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height)))
}

fn encoded(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// The file that some edits make of a white picture.
fn edited(edits: impl Iterator<Item = Edit>) -> Option<Vec<u8>> {
    let (mut picture, mut quality) = (RgbImage::from_pixel(192, 48, image::Rgb([255; 3])), None);
    for edit in edits {
        match edit {
            Edit::Paint(area, well) => fill(&mut picture, area, WELLS[usize::from(well) % WELLS.len()].1),
            Edit::Fill(area, colour) => fill(&mut picture, area, colour),
            Edit::AddPaintBox => picture = with_paint_box(&picture).ok()?.0,
            Edit::Generate(style, pixels, pitch) => {
                let size = Size { pixels: pixels.map(u32::from), pitch: pitch.into() };
                let file = maze::generate(style, size, 1, ImageFormat::Bmp).ok()?;
                picture = image::load_from_memory(&file).unwrap().into_rgb8();
            }
            Edit::Resize([across, down]) => {
                let width = picture.width() * u32::from(across) / 100;
                let height = picture.height() * u32::from(down) / 100;
                picture = fits(width, height).then(|| imageops::thumbnail(&picture, width, height))?;
            }
            Edit::Crop(area) => {
                let [x, y, width, height] = area.map(u32::from);
                picture = imageops::crop_imm(&picture, x, y, width, height).to_image();
            }
            Edit::Rotate => picture = imageops::rotate90(&picture),
            Edit::Invert => imageops::invert(&mut picture),
            Edit::Compress(percent) => quality = Some(percent),
        }
        if !fits(picture.width(), picture.height()) {
            return None;
        }
    }
    let Some(quality) = quality else { return Some(encoded(&picture, ImageFormat::Bmp)) };
    let mut file = Vec::new();
    picture.write_with_encoder(JpegEncoder::new_with_quality(&mut file, quality)).ok()?;
    Some(file)
}

/// A corridor that has every kind of terrain, and a paint box.
fn every_terrain() -> Vec<Edit> {
    use Well::*;
    let paint = |area, well| Edit::Paint(area, WELLS.iter().position(|&(own, _)| own == well).unwrap() as u8);
    let mut edits = vec![Edit::AddPaintBox, paint([0, 0, 192, 48], Wall), Edit::Fill([3, 3, 186, 42], [255; 3])];
    edits.extend([paint([8, 20, 8, 8], Start), paint([176, 3, 10, 42], Finish)]);
    let strips = [(22, Boost), (36, Checkpoint(0)), (50, Key(0)), (64, Mud), (78, Door(0)), (92, Pickup), (160, Ice)];
    edits.extend(strips.map(|(x, well)| paint([x, 3, 10, 42], well)));
    edits.extend([(108, Teleport(0)), (126, Hazard), (144, Teleport(0))].map(|(x, well)| paint([x, 3, 10, 10], well)));
    edits
}

pub fn terrain_stage() -> Stage<Race> {
    let stage = maze::stage_of("T", "t.bmp", edited(every_terrain().into_iter()).unwrap().into()).unwrap();
    assert!(!stage.level.terrain().is_plain());
    Stage { source_image: None, ..stage }
}

fn script(edits: &[Edit]) -> Vec<u8> {
    joined(&Vec::from_iter(edits.iter().map(|edit| postcard::to_stdvec(edit).unwrap())))
}

pub fn boxed_paintings() -> Vec<Vec<u8>> {
    let three_laps = Edit::Fill([8, 48 + 16 + 3 * 40 + 5, 32, 22], [0; 3]);
    let last_edits = [three_laps, Edit::Resize([150, 150]), Edit::Compress(95), Edit::Crop([0, 0, 192, 999])];
    last_edits.map(|last| script(&[every_terrain(), vec![last]].concat())).into()
}

pub fn plain_paintings() -> Vec<Vec<u8>> {
    let maze = |style| Edit::Generate(style, [96, 80], 18);
    // With no magenta and cyan, the ends have to be searched for.
    let walls = [[10, 10, 90, 2], [10, 68, 90, 2], [10, 30, 2, 40], [98, 10, 2, 40], [40, 10, 2, 40], [70, 30, 2, 40]];
    let mut drawing = vec![Edit::Resize([58, 170])];
    drawing.extend(walls.map(|wall| Edit::Fill(wall, [30, 30, 90])));
    vec![
        script(&[maze(Style::Garden), Edit::Rotate]),
        script(&[maze(Style::Rings), Edit::Resize([130, 130]), Edit::Compress(80)]),
        script(&[&drawing[..], &[Edit::Invert, Edit::Compress(70)]].concat()),
        script(&drawing),
    ]
}

/// Each message is an [`Edit`].
pub fn painting(input: &[u8]) -> bool {
    let edits = messages(input).take(MAX_EDITS).filter_map(|edit| postcard::from_bytes(edit).ok());
    edited(edits).is_some_and(|file| picture(&file))
}

pub fn picture_files() -> Vec<Vec<u8>> {
    let picture = image::load_from_memory(&rounds::picture()).unwrap().into_rgb8();
    let formats = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP, ImageFormat::Bmp];
    formats.map(|format| encoded(&picture, format)).into()
}

pub fn picture(file: &[u8]) -> bool {
    let size = ImageReader::new(Cursor::new(file)).with_guessed_format().unwrap().into_dimensions();
    if size.is_ok_and(|(width, height)| !fits(width, height)) {
        return false;
    }
    let Ok(reading) = maze::read(Cursor::new(file), "mine", None) else { return false };
    let _ = worms::Maze::read(file);
    show_and_race(reading)
}

/// Does what the workshop and `maze check` do with a reading, and says whether there was a course to race.
fn show_and_race(reading: Reading) -> bool {
    let _ = (reading.preview(64, 64), reading.wall_mask(), reading.markers(), reading.route_pixels());
    let _ = (reading.doubts_in_words(), reading.terrain_in_words(), reading.secret_passages());
    let _ = reading.bar_across([20, 20]);
    // It takes longer than the reading, so only some get one.
    if reading.walls.count().is_multiple_of(8) {
        let _ = reading.boxed_copy();
    }
    let Ok(level) = reading.course else { return false };
    let stage = Stage { title: "Mine".into(), level, tuning: Tuning::default(), source_image: None };
    rounds::play::<Race>(&stage.with_rules(Some("party")).unwrap());
    true
}

pub fn mends_files() -> Vec<Vec<u8>> {
    let samples: [&[u8]; 4] = [
        br#"{"version":1,"start":[9,9],"finish":[38,38]}"#,
        include_bytes!("../formats/mends-2.json"),
        br#"{"version":2,"samples":{"wall":[2,2],"floor":[24,24]},"bars":[[[1,2],[30,40]]],"crop":true}"#,
        br#"{"version":2,"ink":{"nearer":{"wall":[0,0,0],"floor":[140,205,105]}},"confirmed":"00"}"#,
    ];
    samples.map(Vec::from).into()
}

/// The file in `markers/`, of any version.
pub fn mends(input: &[u8]) -> bool {
    static PICTURE: LazyLock<Vec<u8>> = LazyLock::new(rounds::picture);
    let disk = disk(&[(&format!("markers/{}.json", &blake3::hash(&PICTURE).to_hex()[..32]), input)]);
    let key = maze::PictureKey::of(&PICTURE[..]).unwrap();
    let Ok(mends) = maze::Mends::load(&*disk, key) else { return false };
    show_and_race(maze::read_mended(&*disk, Cursor::new(&*PICTURE), "mine", &mends).unwrap());
    mends.save(&*disk, key).unwrap();
    assert_eq!(maze::Mends::load(&*disk, key).unwrap(), mends);
    true
}
