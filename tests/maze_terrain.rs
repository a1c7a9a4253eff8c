//! The paint box, and what each of its meanings does in a race.

mod maze_kit;

use std::sync::Arc;

use coinbox::games::maze::{Course, CourseError, Event, Flaw, Race, Reading, Tile, Tuning, blank};
use coinbox::maze_image::SHIPPED;
use coinbox::maze_image::paint_box::{Damage, Well, with_paint_box};
use coinbox::play::{Playback, Replay};
use coinbox::sim::{Rng, Sim, Skill};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{ImageFormat, RgbImage};
use maze_kit::*;

const EVERYTHING: [&str; 9] = [
    "####################",
    "#S.m.i.b.p.1.k.K.t.#",
    "####################",
    "#.t..2..l..L...h.u.#",
    "#..................#",
    "####################",
    "#.u.....3........F.#",
    "#..................#",
    "####################",
];

fn course(rows: &[&str]) -> Arc<Course> {
    course_of(paint_boxed(rows, 24, 1))
}

fn hall(row: &str) -> Arc<Course> {
    let wall = "#".repeat(row.len());
    course(&[&wall, row, &wall])
}

fn jpeg(picture: &RgbImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 75)).unwrap();
    bytes
}

fn terrain(reading: &Reading) -> Vec<(Well, u64)> {
    reading.painting.areas.iter().map(|(well, area)| (*well, area.count())).collect()
}

fn seconds_going_right(row: &str) -> Option<f32> {
    let mut race = start(&hall(row), 1, no_countdown());
    hold(&mut race, &[go(RIGHT)], 1200);
    race.time(0).map(|time| time.as_secs_f32())
}

#[test]
fn a_blank_of_any_width_is_cut_off_exactly_and_asks_for_its_ends() {
    for (size, format) in [[96, 48], [200, 333], [333, 200], [640, 448], [700, 50], [1301, 900]]
        .into_iter()
        .flat_map(|size| [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif].map(|format| (size, format)))
    {
        let reading = read_bytes(&blank(size, format).unwrap().0);
        assert_eq!(([reading.width, reading.height], terrain(&reading)), (size, Vec::new()), "{format:?}");
        assert_eq!(reading.course.err(), Some(CourseError::NoMarkers), "{size:?} {format:?}");
    }
    assert!(blank([95, 95], ImageFormat::Png).is_err());
}

#[test]
fn without_a_box_the_wells_colours_are_scenery() {
    let boxed = paint_boxed(&["########", "#S.mKhF#", "########"], 24, 1);
    let reading = reading_of(imageops::crop_imm(&boxed, 0, 0, 192, 72).to_image());
    assert!(!reading.painting.has_box && reading.course.unwrap().terrain().is_plain());
}

#[test]
fn every_meaning_survives_a_jpeg_saving_it_again_and_resizing() {
    let picture = paint_boxed(&EVERYTHING, 32, 1);
    let exact = terrain(&reading_of(picture.clone()));
    assert_eq!(exact.len(), 14);
    let resized = |percent: u32| {
        let [width, height] = [picture.width(), picture.height()].map(|side| side * percent / 100);
        saved(imageops::resize(&picture, width, height, FilterType::Triangle), ImageFormat::Png)
    };
    let resaved = saved(image::load_from_memory(&jpeg(&picture)).unwrap(), ImageFormat::Bmp);
    for (bytes, scale) in [(jpeg(&picture), 1.0), (resaved, 1.0), (resized(150), 2.25), (resized(75), 0.5625)] {
        let reading = read_bytes(&bytes);
        assert_eq!(terrain(&reading).len(), exact.len(), "{scale}: {:?}", reading.warnings);
        for ((well, pixels), (expected, exact_pixels)) in terrain(&reading).into_iter().zip(&exact) {
            assert!(well == *expected && (pixels as f32 / (*exact_pixels as f32 * scale) - 1.0).abs() < 0.2, "{well}");
        }
        assert!(bot_race(&setup(&reading.course.unwrap(), 1, no_countdown()), Skill::Hard).time(0).is_some());
    }
}

#[test]
fn a_well_takes_the_colour_that_it_is_filled_with() {
    let (mut picture, wells) = with_paint_box(&paint(&["ggggggggg", "gS.r.#.Fg", "ggggggggg"], 24)).unwrap();
    for (well, colour) in [(Well::Wall, [0, 100, 0]), (Well::Ice, [230, 20, 20])] {
        let [x, y] = wells.iter().find(|place| place.well == well).unwrap().at;
        fill(&mut picture, [x as u32 - 16, y as u32 - 11], [32, 22], colour);
    }
    let reading = reading_of(picture);
    assert_eq!(terrain(&reading), [(Well::Ice, 24 * 24)]);
    assert!(reading.course.is_ok() && reading.walls.get([5, 5]) && !reading.walls.get([130, 36]));
}

#[test]
fn a_damaged_box_is_reported() {
    let picture = paint_boxed(&EVERYTHING, 32, 1);
    let (width, height) = picture.dimensions();
    let painted = |corner: [u32; 2], size: [u32; 2], colour: [u8; 3]| {
        let mut picture = picture.clone();
        fill(&mut picture, corner, size, colour);
        picture
    };
    let mud = [8 + 3 * 48 + 8, 288 + 21];
    for (picture, damage) in [
        (imageops::crop_imm(&picture, 0, 0, width, height - 30).to_image(), Damage::Frame),
        (imageops::crop_imm(&picture, 0, 0, width - 200, height).to_image(), Damage::Frame),
        (painted([200, 288], [90, height - 288], WHITE), Damage::Frame),
        (painted(mud, [11, 22], [0, 90, 0]), Damage::Mixed(Well::Mud)),
        (painted(mud, [32, 22], BLACK), Damage::Alike(Well::Wall, Well::Mud)),
    ] {
        assert_eq!(reading_of(picture).course.err(), Some(CourseError::PaintBox(damage)));
    }
    let smudged = reading_of(painted([100, 280], [40, 26], BLACK));
    assert!(smudged.course.is_ok() && smudged.warnings[0].contains("paint box is damaged"));
}

#[test]
fn what_is_wrong_is_said_in_plain_words() {
    let reading = |row: &str| reading_of(paint_boxed(&["############", row, "############"], 24, 1));
    for (row, flaw) in [
        ("#S...K.k..F#", Flaw::KeyBehindOwnDoor(1)),
        ("#lK.S..L.kF#", Flaw::KeyLockedIn(1)),
        ("#S...L....F#", Flaw::NoKey(2)),
        ("#S.t.#....F#", Flaw::LoneTeleporter(1)),
        ("#S.u.#u.u.F#", Flaw::ManyTeleporters(2, 3)),
        ("#S...h....F#", Flaw::HazardInTheWay),
        ("#S.1...F#.2#", Flaw::OutOfReach(Well::Checkpoint(1))),
        ("#S.K...F#.k#", Flaw::OutOfReach(Well::Key(0))),
    ] {
        assert_eq!(reading(row).course.err(), Some(CourseError::Terrain(flaw)), "{row}");
    }
    let raceable = reading("#S.t..k...F#");
    assert!(raceable.course.is_ok() && raceable.warnings.concat().contains("lone teleporter"));
    assert!(raceable.warnings.concat().contains("Key 1 has no door"));
}

#[test]
fn a_copy_with_a_box_has_no_terrain_and_races_as_its_maze_does() {
    for maze in SHIPPED.iter().filter(|maze| !maze.file_name.ends_with(".png")) {
        let original = read_bytes(&maze.bytes());
        let copy = reading_of(original.boxed_copy().unwrap());
        assert!(copy.painting.has_box && copy.exact && terrain(&copy).is_empty(), "{}", maze.title);
        let lengths = [&original, &copy].map(|reading| reading.route_pixels().unwrap());
        assert!((lengths[1] / lengths[0] - 1.0).abs() < 0.03, "{}: {lengths:?}", maze.title);
        assert!(!original.exact || copy.course == original.course, "{}", maze.title);
    }
}

#[test]
fn mud_is_slow_a_boost_is_fast_and_ice_slides() {
    let [plain, mud, boost] =
        ["#S..........F#", "#S..mmmm....F#", "#S..b.......F#"].map(|row| seconds_going_right(row).unwrap());
    assert!(mud > plain + 1.0 && boost < plain - 0.3, "{plain} {mud} {boost}");
    let [floor, ice] = ["#S..............F#", "#S...iiiiiiiiii.F#"].map(|row| {
        let mut race = start(&hall(row), 1, no_countdown());
        hold(&mut race, &[go(RIGHT)], 100);
        let braked_at = race.position(0)[0];
        hold(&mut race, &[go(NONE)], 200);
        race.position(0)[0] - braked_at
    });
    assert!(ice > 2.0 * floor, "{floor} {ice}");
}

#[test]
fn a_hazard_sends_back_to_the_last_checkpoint_or_the_start() {
    for (row, back_to) in [("#S..1....h..F#", 4.0), ("#S.......h..F#", 1.5)] {
        let wall = "#".repeat(row.len());
        let mut race = start(&course(&[&wall, row, "#######......#", &wall]), 1, no_countdown());
        while !hold(&mut race, &[go(RIGHT)], 1).iter().any(|event| matches!(event, Event::Fell { .. })) {}
        assert!((race.position(0)[0] / 24.0 - back_to).abs() < 0.2 && race.racers()[0].hits == 0, "{row}");
    }
}

#[test]
fn a_teleporter_works_both_ways_and_not_again_until_its_pad_is_left() {
    let mut race = start(&hall("#S.t.#.t.......F#"), 1, no_countdown());
    let jumps = |events: Vec<Event>| events.iter().filter(|event| matches!(event, Event::Teleported { .. })).count();
    assert_eq!((jumps(hold(&mut race, &[go(RIGHT)], 50)), jumps(hold(&mut race, &[go(NONE)], 200))), (1, 0));
    hold(&mut race, &[go(RIGHT)], 50);
    assert_eq!(jumps(hold(&mut race, &[go(LEFT)], 100)), 1);
    assert!(race.position(0)[0] < 120.0);
}

#[test]
fn each_racer_needs_a_key_of_their_own() {
    let mut race = start(&hall("#k.S..K....F#"), 2, no_countdown());
    hold(&mut race, &[go(LEFT), go(NONE)], 90);
    hold(&mut race, &[go(RIGHT); 2], 600);
    assert!(race.time(0).is_some() && race.position(1)[0] < 6.0 * 24.0);
}

#[test]
fn checkpoints_count_in_order_and_for_each_lap() {
    assert!(seconds_going_right("#S.1..2...F#").is_some() && seconds_going_right("#S.2..1...F#").is_none());
    let ring = ["###########", "#S.F.....1#", "#.#######.#", "#3...2....#", "###########"];
    for laps in [1, 3] {
        let mut seen = Vec::new();
        let setup = setup(&course_of(paint_boxed(&ring, 24, laps)), 1, no_countdown());
        let race = watched_race(&setup, &[Skill::Hard], |_, events| {
            seen.extend(events.iter().filter_map(|event| match event {
                Event::Entered { tile: Tile::Checkpoint(nth), .. } => Some(*nth),
                _ => None,
            }));
        });
        assert_eq!((seen, race.time(0).is_some()), ([0, 1, 2].repeat(laps.into()), true));
    }
}

#[test]
fn bots_of_every_skill_solve_a_maze_with_everything_at_any_scale() {
    for (square, skill) in
        [5, 12, 40, 120].into_iter().flat_map(|square| [Skill::Easy, Skill::Hard].map(|skill| (square, skill)))
    {
        let race = bot_race(&setup(&course_of(paint_boxed(&EVERYTHING, square, 1)), 2, party()), skill);
        assert!(race.time(0).is_some() && race.time(1).is_some(), "{square} {skill:?}");
    }
}

/// The left room's only way out is a door, in a wall of one pixel.
#[test]
fn nothing_passes_a_wall_or_a_shut_door_whatever_bumps_or_boosts_it() {
    let rows =
        ["##############", "#bbiipbb.....#", "#bSiibbp.....#", "#pbiibbb.k.F.#", "#bbpiibb.....#", "##############"];
    for (seed, step_micros, speed_percent) in [(1, 16_667, 100), (2, 100_000, 300), (3, 4_000, 300)] {
        let mut picture = paint_boxed(&rows, 24, 1);
        // A slanting line, of which the middle is door. A second key, in a corner, gives the maze a route.
        for y in 24..120 {
            let colour = if (50..90).contains(&y) { Well::Door(0).usual_colour() } else { BLACK };
            fill(&mut picture, [150 + y / 2, y], [1, 1], colour);
        }
        fill(&mut picture, [24, 24], [2, 2], Well::Key(0).usual_colour());
        let tuning = Tuning { step_micros, speed_percent, boost_percent: 300, bump_percent: 200, ..party() };
        let (mut race, mut random) = (start(&course_of(picture), 30, tuning), Rng::new(seed));
        let (mut bumps, mut at_the_door) = (0, 0);
        for _ in 0..500 {
            let inputs =
                Vec::from_iter((0..30).map(|_| stick(random.between(-80, 100) as f32).using_item(random.chance(1, 3))));
            for _ in 0..4 {
                bumps +=
                    hold(&mut race, &inputs, 1).iter().filter(|event| matches!(event, Event::Bumped { .. })).count();
                for seat in (0..30).filter(|&seat| race.racers()[seat].progress.keys == 0) {
                    let [x, y] = race.position(seat);
                    assert!((24.0..120.0).contains(&y) && x >= 24.0 && x < 151.0 + y / 2.0, "seed {seed}: {x},{y}");
                    at_the_door += usize::from(x > 140.0 + y / 2.0 && (50.0..90.0).contains(&y));
                }
            }
        }
        assert!(bumps > 100 && at_the_door > 100, "seed {seed}: {bumps} {at_the_door}");
    }
}

#[test]
fn a_course_with_terrain_is_stored_whole_and_damage_to_its_state_is_harmless() {
    let course = course(&EVERYTHING);
    let copy: Course = postcard::from_bytes(&postcard::to_stdvec(&course).unwrap()).unwrap();
    assert!(copy == *course && copy.fingerprint() == course.fingerprint());
    let setup = setup(&course, 4, Tuning { mode: Tuning::KNOCKOUT, ..party() });
    let (mut states, mut random) = (Vec::new(), Rng::new(1));
    watched_race(&setup, &[Skill::Normal; 4], |race, _| {
        assert_eq!(Race::load(&setup, &race.save()).unwrap().checksum(), race.checksum());
        states.push(race.save());
    });
    for _ in 0..3000 {
        let mut state = states[random.below(states.len() as u32) as usize].clone();
        let at = random.below(state.len() as u32) as usize;
        state[at] = random.bits() as u8;
        if let Ok(mut race) = Race::load(&setup, &state) {
            hold(&mut race, &[go(RIGHT).using_item(true); 4], 5);
            assert!((0..4).all(|seat| race.place(seat) <= 4));
        }
    }
}

#[test]
fn the_stored_replays_meet_every_meaning_and_every_item() {
    let mut seen = String::new();
    for name in ["mud", "circuit", "teleporters", "keys", "hazards"] {
        let bytes = std::fs::read(format!("{}/tests/replays/maze-{name}.replay", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut playback = Playback::<Race>::start(Replay::from_bytes(&bytes).unwrap()).unwrap();
        playback.advance(std::time::Duration::from_secs(3600), |_, events| seen += &format!("{events:?}")).unwrap();
        assert!(playback.run_to_end().unwrap().outcome().unwrap().finished);
    }
    let meanings = "Mud, Ice, Boost, Key(0), Key(1), Key(2), Checkpoint(2), Lap, Fell, Teleported, Bumped, KnockedOut";
    for word in meanings.split(", ").chain(["Turbo", "Shield", "Oil", "Rocket", "Storm", "Comet"]) {
        assert!(seen.contains(word), "{word}");
    }
}
