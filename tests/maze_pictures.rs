//! Reading pictures as mazes, and painting random ones.

mod maze_kit;

use std::io::Cursor;

use coinbox::games::maze::{CourseError, Markers, Mends, Size, Style, background, generate, read};
use coinbox::maze_image::{SHIPPED, thumbnail};
use coinbox::sim::{Rng, Skill};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage, imageops};
use maze_kit::*;

const MAZE: [&str; 5] = ["#########", "#S#...#F#", "#.#.#.?.#", "#...#...#", "#########"];
const TWO_DOORS: [&str; 9] = [
    "...............",
    "...............",
    "..#.#########..",
    "..#.#.......#..",
    "..#.#.#####.#..",
    "..#...#.....#..",
    "..#####.#####..",
    "...............",
    "...............",
];

fn jpeg(picture: &RgbImage, quality: u8, exif: Option<Vec<u8>>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
    exif.into_iter().for_each(|exif| encoder.set_exif_metadata(exif).unwrap());
    picture.write_with_encoder(encoder).unwrap();
    bytes
}

fn refusal(bytes: &[u8]) -> String {
    format!("{:#}", read(Cursor::new(bytes), "odd\u{1b}.png", None).err().expect("a refusal"))
}

#[test]
fn a_maze_means_the_same_in_every_lossless_form() {
    let picture = paint(&MAZE, 21);
    let clear_floor = RgbaImage::from_fn(189, 105, |x, y| match picture[(x, y)].0 {
        WHITE => Rgba([0; 4]),
        [r, g, b] => Rgba([r, g, b, 255]),
    });
    let mut no_alpha = DynamicImage::from(picture.clone()).into_rgba8();
    no_alpha.pixels_mut().for_each(|pixel| pixel[3] = 0);
    let plain = reading_of(picture.clone());
    assert_eq!((plain.start, &plain.finishes[..], plain.secret_passages()), (Some([31, 31]), &[[157, 31]][..], 1));
    assert!(plain.warnings.is_empty());
    for bytes in [
        saved(picture.clone(), ImageFormat::Bmp),
        saved(picture.clone(), ImageFormat::Gif),
        saved(picture.clone(), ImageFormat::WebP),
        saved(no_alpha, ImageFormat::Bmp),
        saved(DynamicImage::from(picture.clone()).into_rgb16(), ImageFormat::Png),
        saved(clear_floor.clone(), ImageFormat::Bmp),
        saved(DynamicImage::from(clear_floor).into_rgba16(), ImageFormat::Png),
    ] {
        assert_eq!(read_bytes(&bytes).course, plain.course);
    }
}

#[test]
fn a_poor_or_turned_jpeg_keeps_its_markers_and_closes_its_secrets() {
    let picture = paint(&MAZE, 21);
    let turn_right = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec();
    let resaved = saved(image::load_from_memory(&jpeg(&picture, 75, None)).unwrap(), ImageFormat::Bmp);
    for bytes in [jpeg(&picture, 50, None), jpeg(&imageops::rotate270(&picture), 85, Some(turn_right)), resaved] {
        let reading = read_bytes(&bytes);
        let [x, y] = reading.start.unwrap();
        assert!(reading.course.is_ok() && x.abs_diff(31) <= 1 && y.abs_diff(31) <= 1 && reading.finishes.len() == 1);
        assert!(reading.walls.get([136, 52]) && reading.warnings[0].contains("secret passages are closed"));
    }
}

#[test]
fn exact_pixels_outrank_near_colours_and_the_leftmost_starts() {
    let mut picture = paint(&["#######", "#.....#", "#######"], 30);
    imageops::replace(&mut picture, &RgbImage::from_pixel(20, 20, Rgb([250, 0, 255])), 35, 35);
    imageops::replace(&mut picture, &RgbImage::from_pixel(20, 20, Rgb([0, 250, 255])), 90, 35);
    for (x, y, colour) in [(48, 38, MAGENTA), (40, 50, MAGENTA), (40, 42, MAGENTA), (170, 45, CYAN)] {
        picture.put_pixel(x, y, Rgb(colour));
    }
    let reading = reading_of(picture);
    assert_eq!((reading.start, reading.finishes), (Some([40, 42]), vec![[170, 45]]));
}

#[test]
fn growing_the_walls_closes_no_slit() {
    for slit in 1..8 {
        let mut picture = paint(&["#########", "#S..#..F#", "#########"], 40);
        imageops::replace(&mut picture, &RgbImage::from_pixel(40, slit, Rgb(WHITE)), 160, 50);
        let course = course_of(picture);
        assert!(course.walls().get([100, 42]), "the walls have grown");
        assert!(bot_race(&setup(&course, 1, no_countdown()), Skill::Hard).time(0).is_some(), "{slit}");
    }
}

#[test]
fn a_maze_with_two_doors_is_run_through_and_not_round() {
    let mut dabbed = TWO_DOORS;
    (dabbed[1], dabbed[7]) = ("...S...........", ".......F.......");
    for (rows, square) in [(TWO_DOORS, 1), (TWO_DOORS, 20), (dabbed, 20)] {
        let reading = reading_of(paint(&rows, square));
        let square = square as i32;
        assert!(reading.route.iter().any(|&[x, y]| [x / square, y / square] == [11, 4]), "{:?}", reading.warnings);
        assert!(!reading.reach.get([0, 4 * square]));
        assert!(reading.warnings.last().unwrap().contains("outside is shut"));
    }
}

#[test]
fn a_frame_or_blue_ink_does_not_hide_the_doors() {
    let mut lined = RgbImage::from_pixel(400, 300, Rgb(WHITE));
    let mut line = |x, y, width, height| imageops::replace(&mut lined, &RgbImage::new(width, height), x, y);
    (0..6).for_each(|nth| line(if nth % 2 == 0 { 110 } else { 80 }, 74 + nth * 30, 210, 4));
    [80, 316].into_iter().for_each(|x| line(x, 74, 4, 154));
    let mut framed = RgbImage::new(402, 302);
    imageops::replace(&mut framed, &lined, 1, 1);
    let blue = RgbImage::from_fn(400, 300, |x, y| Rgb(if lined[(x, y)].0 == BLACK { [30, 60, 170] } else { WHITE }));
    for picture in [framed, blue] {
        let reading = reading_of(picture);
        assert!(reading.route.len() > 700, "{:?}", reading.warnings);
    }
}

#[test]
fn the_blend_of_navy_and_orange_in_a_jpeg_is_no_wall() {
    let mut picture = paint(&["#######", "#S...F#", "#######"], 32);
    for (x, width, colour) in [(70, 30, [0, 0, 128]), (100, 1, [44, 0, 27]), (101, 40, [255, 128, 0])] {
        imageops::replace(&mut picture, &RgbImage::from_pixel(width, 32, Rgb(colour)), x, 32);
    }
    assert!(read_bytes(&jpeg(&picture, 98, None)).course.is_ok());
}

#[test]
fn one_door_leads_to_the_centre_and_green_leads_to_red() {
    let spiral = [
        "#.#######",
        "#.......#",
        "#######.#",
        "#.....#.#",
        "#.###.#.#",
        "#.###.#.#",
        "#.#####.#",
        "#.......#",
        "#########",
    ];
    let reading = reading_of(paint(&spiral, 15));
    assert!(reading.course.is_ok() && reading.warnings[0].contains("centre") && reading.start.unwrap()[1] < 15);

    let reading = read_bytes(&jpeg(&paint(&["#######", "#r...g#", "#######"], 21), 90, None));
    assert!(reading.course.is_ok() && reading.warnings[0].contains("green") && reading.start.unwrap()[0] > 100);
}

#[test]
fn a_maze_that_cannot_be_raced_says_why() {
    for (row, error) in [
        ("#...#", CourseError::NoMarkers),
        ("#..F#", CourseError::NoStart),
        ("#S..#", CourseError::NoFinish),
        ("#S#F#", CourseError::NoRoute),
    ] {
        let reading = reading_of(paint(&["#####", row, "#####"], 10));
        assert_eq!((reading.course.err(), reading.warnings.len()), (Some(error), 1));
    }
    assert_eq!(reading_of(paint(&["#####", "#S#F#", "#####"], 10)).reach.count(), 100);
}

#[test]
fn a_marker_placed_in_a_wall_moves_to_the_floor_and_a_placed_finish_is_shown() {
    let bytes = saved(paint(&["#######", "#.....#", "#######"], 20), ImageFormat::Png);
    let reading = read_placed(&bytes, [15, 30], [9999, 30]);
    assert!(reading.course.is_ok() && (20..30).contains(&reading.start.unwrap()[0]));
    let course = reading.course.unwrap();
    let [x, y] = course.finish_middles()[0];
    assert_eq!(reading.picture[(x as u32, y as u32)].0, CYAN);
    assert_eq!(background(Cursor::new(&bytes), "test", &course).unwrap(), reading.picture);
}

#[test]
fn a_large_picture_is_reduced_without_losing_a_hairline_wall() {
    let mut picture = paint(&["##########", "#S.......#", "#........#", "#F.......#", "##########"], 300);
    (300..2400).for_each(|x| picture.put_pixel(x, 751, Rgb(BLACK)));
    let reading = reading_of(picture);
    assert!(reading.course.as_ref().unwrap().pixels_per_cell() > 1 && reading.picture.width() < reading.width);
    assert!(reading.route.iter().any(|&[x, _]| x > 2400));
    assert!(reading.preview(100, 100)[(45, 25)].0.iter().all(|&channel| channel < 60));
}

#[test]
fn a_bad_file_is_refused_with_its_name_and_the_cause() {
    assert_eq!(refusal(b""), "odd?.png: the file is empty");
    assert!(refusal(b"Dear diary").contains("not a picture"));
    assert!(refusal(b"<?xml version=\"1.0\"?>\n<svg>").contains("an SVG drawing cannot be read; export it as PNG"));
    assert!(refusal(b"%PDF-1.7").contains("a PDF cannot be read; take a screenshot"));
    assert!(refusal(b"\0\0\0\x18ftypheic\0\0\0\0mif1").contains("a HEIC photograph cannot be read; export it as JPG"));
    for format in [ImageFormat::Bmp, ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::Gif, ImageFormat::WebP] {
        let whole = saved(paint(&MAZE, 21), format);
        assert!(refusal(&whole[..whole.len() * 3 / 4]).contains("cut off"), "{format:?}");
    }
    let mut vast = saved(paint(&MAZE, 1), ImageFormat::Bmp);
    vast[18..26].copy_from_slice(&[8000u32.to_le_bytes(); 2].concat());
    assert!(refusal(&vast).contains("8000x8000 is over the limit of 50 megapixels"));
}

#[test]
fn any_scribble_has_a_reading_and_any_course_has_a_route() {
    let (mut random, mut raceable) = (Rng::new(11), 0);
    for _ in 0..400 {
        let mut picture = RgbImage::from_pixel(1 + random.below(90), 1 + random.below(90), Rgb(WHITE));
        for _ in 0..random.below(40) {
            let colour = [MAGENTA, CYAN, [5; 3], [200, 0, 0], [0, 150, 0]].get(random.below(30) as usize).copied();
            let dab = RgbImage::from_pixel(1 + random.below(30), 1 + random.below(8), Rgb(colour.unwrap_or(BLACK)));
            let dab = if random.chance(1, 2) { imageops::rotate90(&dab) } else { dab };
            imageops::replace(&mut picture, &dab, random.between(-5, 90).into(), random.between(-5, 90).into());
        }
        let bytes = saved(picture, if random.chance(1, 3) { ImageFormat::Jpeg } else { ImageFormat::Bmp });
        let placed =
            random.chance(1, 3).then(|| Markers { start: [random.below(90), 3], finish: [40, random.below(90)] });
        let reading = read(Cursor::new(&bytes), "test", Some(&Mends { markers: placed, ..Mends::default() })).unwrap();
        assert!(reading.preview(64, 48).width() <= 64 && thumbnail(Cursor::new(&bytes), "test", 64, 48).is_ok());
        if let Ok(course) = &reading.course {
            raceable += 1;
            assert!(reading.finish_areas.get(*reading.route.last().unwrap()));
            assert_eq!(postcard::from_bytes(&postcard::to_stdvec(course).unwrap()).as_ref(), Ok(course));
        }
    }
    assert!(raceable > 100);
}

#[test]
fn shipped_mazes_keep_their_secrets_and_finishes() {
    let readings: Vec<_> = SHIPPED.iter().map(|maze| read_bytes(&maze.bytes())).collect();
    for (maze, reading) in SHIPPED.iter().zip(&readings) {
        assert_eq!((reading.width, reading.height, reading.exact), (640, 448, !maze.file_name.ends_with(".jpg")));
        assert!(reading.finishes.iter().all(|&finish| reading.reach.get(finish)), "{}", maze.title);
        assert!(!reading.reach.get([0, 0]), "{} leaks", maze.title);
        assert!(reading.is_sure(), "{}", maze.title);
    }
    assert_eq!(readings.iter().filter(|reading| reading.secret_passages() == 1).count(), 2);
    assert_eq!(readings.iter().filter(|reading| reading.finishes.len() > 1).count(), 2);
}

#[test]
fn every_random_maze_can_be_raced() {
    let mut random = Rng::new(2);
    let formats = [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Gif];
    for style in Style::ALL {
        let mut odd_size = |_| Size { pixels: [0; 2].map(|_| 48 + random.below(260)), pitch: 12 + random.below(60) };
        let odd_sizes = Vec::from_iter((0..12).map(&mut odd_size));
        for (seed, size) in Size::ALL[..3].iter().map(|(_, size)| *size).chain(odd_sizes).enumerate() {
            let format = if seed == 1 { ImageFormat::Jpeg } else { formats[seed % 3] };
            let reading = read_bytes(&generate(style, size, seed as u64, format).unwrap());
            let course = reading.course.unwrap_or_else(|error| panic!("{style:?} {size:?} {seed}: {error}"));
            assert!(reading.finishes.len() == 1 && !reading.reach.get([0, 0]), "{style:?} {size:?} {seed}");
            assert_eq!(reading.doubts, [], "{style:?} {size:?} {seed}");
            assert!(bot_race(&setup(&course, 1, no_countdown()), Skill::Hard).time(0).is_some());
        }
    }
}
