//! Pictures as arenas.

use coinbox::games::maze::blank;
use coinbox::games::worms::Maze;
use coinbox::maze_image::Bitmap;
use coinbox::maze_image::paint_box::Well;
use image::{ImageFormat, Rgb, RgbImage};

fn walls_of(picture: &RgbImage) -> Bitmap {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    Maze::read(bytes.get_ref()).unwrap().walls().unwrap()
}

fn fill(picture: &mut RgbImage, [left, top]: [u32; 2], [width, height]: [u32; 2], colour: [u8; 3]) {
    image::imageops::replace(picture, &RgbImage::from_pixel(width, height, Rgb(colour)), left.into(), top.into());
}

#[test]
fn the_floor_of_a_light_on_dark_or_coloured_maze_is_its_corridors() {
    for name in ["white_on_black.png", "light_on_dark.jpg", "hedge_on_sand.jpg", "pink_walls.jpg", "broken_outline.jpg"]
    {
        let bytes = std::fs::read(format!("{}/tests/pictures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let floor = Maze::read(&bytes).unwrap().walls().unwrap().inverse();
        let race = coinbox::games::maze::read(std::io::Cursor::new(&bytes), name, None).unwrap();
        let on_floor = race.route.iter().filter(|&&point| floor.get(race.pixel_in_file(point).map(|at| at as i32)));
        assert!(on_floor.count() * 100 > race.route.len() * 99 && !floor.get([0, 0]), "{name}");
    }
}

#[test]
fn a_maze_whose_dark_lines_are_its_walls_keeps_the_margin_that_its_doors_lead_to() {
    for name in ["arrows_upward.png", "blurred_outer_wall.jpg"] {
        let bytes = std::fs::read(format!("{}/tests/pictures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert!(!Maze::read(&bytes).unwrap().walls().unwrap().get([1, 1]), "{name}");
    }
}

#[test]
fn the_walls_have_the_colour_of_the_paint_boxs_well() {
    let (bytes, wells) = blank([640, 448], ImageFormat::Png).unwrap();
    let mut picture = image::load_from_memory(&bytes).unwrap().into_rgb8();
    let [x, y] = wells.iter().find(|place| place.well == Well::Wall).unwrap().at.map(|along| along as u32);
    let ivory = [250, 240, 170];
    fill(&mut picture, [x - 16, y - 11], [32, 22], ivory);
    fill(&mut picture, [200, 200], [40, 40], ivory);
    fill(&mut picture, [400, 200], [40, 40], [0; 3]);
    let walls = walls_of(&picture);
    assert_eq!([[220, 220], [420, 220]].map(|point| walls.get(point)), [true, false]);
}

#[test]
fn in_an_arena_that_is_no_maze_only_black_is_wall() {
    let (white, black) = ([255; 3], [0; 3]);
    let mut rocks = RgbImage::from_pixel(640, 448, Rgb(white));
    let mut lanes = RgbImage::from_pixel(640, 448, Rgb(black));
    for nth in 0..5 {
        fill(&mut rocks, [60 + nth * 110, 60 + nth % 2 * 200], [50, 90], black);
        fill(&mut lanes, [40 + nth * 130, 40], [24, 368], white);
        fill(&mut lanes, [40, 40 + nth * 86], [544, 24], white);
    }
    let mut lawn = rocks.clone();
    for nth in 0..16 {
        fill(&mut lawn, [nth * 40, 170], [20, 80], [120, 200, 120]);
        fill(&mut lawn, [0, 360 + nth * 5], [640, 2], [230, 180, 120]);
    }
    for (name, picture) in [("rocks", rocks), ("lanes", lanes), ("lawn", lawn)] {
        let walls = walls_of(&picture);
        let is_right = |(x, y, colour): (u32, u32, &Rgb<u8>)| walls.get([x as i32, y as i32]) == (colour.0 == black);
        assert!(picture.enumerate_pixels().all(is_right), "{name}");
    }
}
