//! Pictures with no magenta or cyan: they are read rightly or they ask, and a guess can be mended.

mod maze_kit;

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use coinbox::games::maze::{
    Doubt, Mends, PictureKey, Race, Reading, Samples, Tuning, Unsure, background, read, read_file, record_key,
};
use coinbox::maze_image::ink::Ink;
use coinbox::platform::disk::Files;
use coinbox::play::Game;
use coinbox::sim::Skill;
use image::{ImageFormat, Rgb, RgbImage, imageops};
use maze_kit::*;

const SNAKE: [&str; 13] = [
    "#.###########",
    "#.#.....#...#",
    "#.#.###.#.#.#",
    "#...#...#.#.#",
    "#####.###.#.#",
    "#.....#...#.#",
    "#.#####.###.#",
    "#.#.....#...#",
    "#.#.#####.###",
    "#...#...#...#",
    "###.#.#####.#",
    "#...#.......#",
    "###########.#",
];

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pictures").join(name)
}

fn read_mended(bytes: &[u8], mends: &Mends) -> Reading {
    read(Cursor::new(bytes), "test", Some(mends)).unwrap()
}

fn runs_between(reading: &Reading, ends: [[u32; 2]; 2], within: u32) -> bool {
    let is_near = |a: [u32; 2], b: [u32; 2]| a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])) <= within;
    let markers = reading.markers().filter(|_| reading.course.is_ok());
    markers.is_some_and(|markers| is_near(markers.start, ends[0]) && is_near(markers.finish, ends[1]))
}

/// [`SNAKE`] in squares of 16 pixels, with a margin of 64.
fn snake(wall: [u8; 3], floor: [u8; 3]) -> RgbImage {
    let mut page = RgbImage::from_pixel(336, 336, Rgb(WHITE));
    imageops::replace(&mut page, &paint(&SNAKE, 16), 64, 64);
    page.pixels_mut().for_each(|pixel| pixel.0 = if pixel.0 == BLACK { wall } else { floor });
    page
}

const SNAKE_ENDS: [[u32; 2]; 2] = [[88, 66], [248, 270]];

fn dab(picture: &mut RgbImage, [x, y, width, height]: [u32; 4], colour: [u8; 3]) {
    imageops::replace(picture, &RgbImage::from_pixel(width, height, Rgb(colour)), x.into(), y.into());
}

#[test]
fn each_kind_that_was_misread_is_right_or_asks() {
    let may_be_wrong = ["aerial_field.jpg", "perimeter_path.jpg"];
    let may_ask = ["black_road.png", "hedge_on_sand.jpg"];
    for line in fs::read_to_string(sample("expected.tsv")).unwrap().lines().skip(1) {
        let (name, ends) = line.split_once('\t').unwrap();
        let ends: Vec<u32> = ends.split(['\t', ',']).map(|number| number.parse().unwrap()).collect();
        let ends = [[ends[0], ends[1]], [ends[2], ends[3]]];
        let bytes = fs::read(sample(name)).unwrap();
        let reading = read_bytes(&bytes);
        if may_be_wrong.contains(&name) {
            assert!(!reading.is_sure(), "{name}");
            continue;
        }
        let within = reading.frame.source_size[0] / 20;
        assert!(runs_between(&reading, ends, within), "{name}: {:?}", reading.markers());
        assert!(reading.is_sure() || may_ask.contains(&name), "{name}: {:?}", reading.doubts);
        let length = reading.route_pixels().unwrap();
        assert!(length > 1.8 * reading.frame.source_size[0] as f32, "{name}: {length}");
        let placed = read_placed(&bytes, ends[0], ends[1]).route_pixels().unwrap();
        assert!((placed / length - 1.0).abs() < 0.08, "{name}: {placed} by hand, and {length}");
    }
}

#[test]
fn placing_the_ends_picks_the_reading_that_joins_them() {
    let bytes = fs::read(sample("perimeter_path.jpg")).unwrap();
    let on_white = read_placed(&bytes, [274, 540], [274, 428]);
    assert!(on_white.ink == Ink::Plain && on_white.route_pixels().unwrap() < 130.0);

    let bytes = saved(paint(&["......", ".###..", "...#..", "...##.", "......"], 30), ImageFormat::Png);
    let on_black = read_placed(&bytes, [45, 45], [135, 105]);
    assert!(on_black.course.is_ok() && on_black.walls.get([75, 75]) && !on_black.walls.get([105, 75]));
}

#[test]
fn walls_of_any_colour_on_any_floor_give_one_race() {
    let colours = [BLACK, WHITE, [255, 220, 0], [40, 60, 200], [200, 30, 140], [60, 160, 60], [150, 150, 150], MAGENTA];
    let length = reading_of(snake(BLACK, WHITE)).route_pixels().unwrap();
    for (wall, floor) in colours.into_iter().flat_map(|wall| colours[..6].iter().map(move |&floor| (wall, floor))) {
        if wall != floor {
            let reading = reading_of(snake(wall, floor));
            assert!(runs_between(&reading, SNAKE_ENDS, 10), "{wall:?} on {floor:?}: {:?}", reading.markers());
            assert!((reading.route_pixels().unwrap() - length).abs() < 30.0, "{wall:?} on {floor:?}");
        }
    }
}

#[test]
fn an_arrow_turns_the_race_round_and_another_mark_asks() {
    let mut picture = snake(BLACK, WHITE);
    let mut marked = picture.clone();
    dab(&mut marked, [240, 282, 16, 16], BLACK);
    assert_eq!(reading_of(marked).doubts, [Doubt::Direction]);

    (0..10).for_each(|row| dab(&mut picture, [247 - row, 280 + row, 2 + 2 * row, 1], [200, 0, 0]));
    dab(&mut picture, [246, 290, 4, 16], [200, 0, 0]);
    let reading = reading_of(picture);
    assert!(reading.is_sure() && runs_between(&reading, [SNAKE_ENDS[1], SNAKE_ENDS[0]], 10));
}

#[test]
fn a_word_says_which_end_is_the_start() {
    let end = ["###.#..#.##.", "#...##.#.#.#", "##..#.##.#.#", "#...#..#.#.#", "###.#..#.##."];
    let mut picture = snake(BLACK, WHITE);
    imageops::replace(&mut picture, &paint(&end, 3), 70, 40);
    let reading = reading_of(picture);
    assert!(reading.is_sure() && runs_between(&reading, [SNAKE_ENDS[1], SNAKE_ENDS[0]], 10), "{:?}", reading.doubts);
}

#[test]
fn a_gap_is_closed_by_pointing_at_it_and_then_shows_in_the_race() {
    let mut picture = snake(BLACK, WHITE);
    dab(&mut picture, [64, 144, 16, 16], WHITE);
    let bytes = saved(picture, ImageFormat::Png);
    let leaky = read_bytes(&bytes);
    assert_eq!(leaky.doubts, [Doubt::OuterWall]);
    assert_eq!(leaky.bar_across([10, 10]), None);

    let mut mends = Mends::default();
    mends.close(leaky.bar_across([70, 150]).unwrap(), leaky.ink);
    let mended = read_mended(&bytes, &mends);
    assert!(mended.is_sure() && runs_between(&mended, SNAKE_ENDS, 10), "{:?}", mended.doubts);
    assert!(mended.is_retouched && mended.picture[(70, 152)].0 == BLACK);
}

#[test]
fn pointing_at_a_wall_and_the_floor_overrules_the_search() {
    let bytes = fs::read(sample("aerial_field.jpg")).unwrap();
    let guess = read_bytes(&bytes);
    assert_eq!(guess.doubts, [Doubt::PathsOrWalls]);
    let mends = Mends { samples: Some(Samples { wall: [40, 180], floor: [100, 200] }), ..Mends::default() };
    let mask = read_mended(&bytes, &Mends { crop: Some(false), ..mends }).wall_mask();
    assert_eq!([mask[(100, 200)].0, mask[(108, 32)].0], [[0], [255]]);

    for &ink in &guess.inks {
        let picked = read_mended(&bytes, &Mends { ink: Some(ink), ..Mends::default() });
        assert_eq!((picked.ink, &picked.inks), (ink, &guess.inks));
    }
}

/// The snake on grey paper, seen from below and to one side.
fn photograph() -> Vec<u8> {
    let flat = snake([30, 30, 30], [190, 190, 185]);
    let seen = RgbImage::from_fn(900, 700, |x, y| {
        let (x, y) = (x as f32 - 450.0, y as f32 - 350.0);
        let depth = 1.8 + y / 1500.0;
        let [x, y] = [x + y * 0.1, y - x * 0.1].map(|along| (168.0 + along / depth).clamp(0.0, 335.0) as u32);
        flat[(x, y)]
    });
    saved(seen, ImageFormat::Jpeg)
}

#[test]
fn a_photograph_whose_door_is_lost_in_glare_asks() {
    let mut picture = snake([30, 30, 30], [190, 190, 185]);
    assert!(read_bytes(&saved(picture.clone(), ImageFormat::Jpeg)).is_sure());
    dab(&mut picture, [208, 256, 32, 16], [200, 200, 195]);
    assert_eq!(read_bytes(&saved(picture, ImageFormat::Jpeg)).doubts, [Doubt::MissedWall]);
}

#[test]
fn a_photograph_is_cropped_and_straightened_for_everyone_unless_it_has_records() {
    let folder = tempfile::tempdir().unwrap();
    let (path, disk) = (folder.path().join("photo.jpg"), Files::new(Some(folder.path().into())).unwrap());
    fs::write(&path, photograph()).unwrap();
    let (reading, _) = read_file(&disk, &path).unwrap();
    let bounds = reading.walls.bounds().unwrap();
    assert!(reading.is_cropped && bounds.area() * 10 > i64::from(reading.width * reading.height) * 8);
    let corners = [[bounds.low[0] + 8, bounds.high[1] - 8], [bounds.high[0] - 8, bounds.low[1] + 8]];
    assert!(corners.into_iter().all(|corner| reading.walls.get(corner)), "the maze is square to the picture");

    let stage = Race::stage(&disk, Some(&path), 0).unwrap();
    let shown = background(Cursor::new(&stage.source_image.unwrap().bytes), "photo", &stage.level).unwrap();
    assert_eq!(shown.dimensions(), (reading.width, reading.height));
    assert!(bot_race(&setup(&stage.level, 1, no_countdown()), Skill::Hard).time(0).is_some());

    let whole = read_mended(&photograph(), &Mends { crop: Some(false), ..Mends::default() }).course.unwrap();
    fs::create_dir_all(folder.path().join("records/maze").join(record_key(&whole, &Tuning::default()))).unwrap();
    assert_eq!(Race::stage(&disk, Some(&path), 0).unwrap().level, whole);
}

#[test]
fn a_guess_is_raced_only_once_that_very_course_is_confirmed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, disk) = (sample("black_road.png"), Files::new(Some(folder.path().into())).unwrap());
    let is_refused = || Race::stage(&disk, Some(&path), 0).is_err_and(|error| error.is::<Unsure>());
    assert!(is_refused());

    let (reading, key) = read_file(&disk, &path).unwrap();
    let mut mends = Mends::default();
    mends.confirm(&course_of(snake(BLACK, WHITE)));
    mends.save(&disk, key).unwrap();
    assert!(is_refused());
    mends.confirm(&reading.course.unwrap());
    mends.save(&disk, key).unwrap();
    assert!(Race::stage(&disk, Some(&path), 0).is_ok());
}

#[test]
fn mends_of_version_2_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let disk = Files::new(Some(folder.path().into())).unwrap();
    let key = PictureKey::of(&b"picture"[..]).unwrap();
    Mends { crop: Some(true), ..Mends::default() }.save(&disk, key).unwrap();
    let file = fs::read_dir(folder.path().join("markers")).unwrap().next().unwrap().unwrap().path();
    let stored = include_str!("formats/mends-2.json").trim();
    fs::write(&file, stored).unwrap();
    Mends::load(&disk, key).unwrap().save(&disk, key).unwrap();
    assert_eq!(fs::read_to_string(&file).unwrap(), stored);
}
