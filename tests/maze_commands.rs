//! `maze check` and `maze new`, through the executable.

mod maze_kit;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use coinbox::games::maze::Race;
use coinbox::platform::disk::Files;
use coinbox::play::Game;
use image::ImageFormat;
use maze_kit::*;
use serde_json::{Value, json};

fn command(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_coinbox"));
    command.current_dir(folder).args(["--data-dir", "data", "maze"]).args(words.split(' '));
    command
}

fn maze(folder: &Path, words: &str) -> Output {
    command(folder, words).output().unwrap()
}

fn report(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn a_new_maze_passes_its_check_and_replaces_no_painting() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(maze(folder, "new fresh.BMP --seed 4 --size 320x200").status.success());
    let checked = maze(folder, "check fresh.BMP --json --preview preview.png --walls walls.png");
    assert_eq!((checked.status.code(), &report(&checked)["warnings"]), (Some(0), &json!([])));
    assert_eq!(image::image_dimensions(folder.join("walls.png")).unwrap(), (320, 200));
    assert_eq!(image::image_dimensions(folder.join("preview.png")).unwrap(), (640, 400));

    let before = fs::read(folder.join("fresh.BMP")).unwrap();
    for refused in
        ["new fresh.BMP --seed 5", "check fresh.BMP --walls ./fresh.BMP", "new a.txt", "new a.png --size 9x9"]
    {
        assert_eq!(maze(folder, refused).status.code(), Some(1), "{refused}");
    }
    assert_eq!(fs::read(folder.join("fresh.BMP")).unwrap(), before);
    assert!(maze(folder, "new fresh.BMP --seed 5 --force").status.success());
}

#[test]
fn markers_placed_by_hand_follow_the_picture_until_forgotten() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("bare.jpg"), saved(paint(&["#######", "#.....#", "#######"], 20), ImageFormat::Png)).unwrap();
    let bare = maze(folder, "check bare.jpg --json");
    assert_eq!((bare.status.code(), &report(&bare)["start"]), (Some(1), &Value::Null));
    assert!(String::from_utf8_lossy(&bare.stderr).contains("bare.jpg: no start or finish"));

    assert!(maze(folder, "check bare.jpg --start 30,30 --finish 110,30").status.success());
    fs::rename(folder.join("bare.jpg"), folder.join("moved.png")).unwrap();
    assert_eq!(report(&maze(folder, "check moved.png --json"))["start"], json!([30, 30]));
    let disk = Files::new(Some(folder.join("data"))).unwrap();
    assert_eq!(Race::stage(&disk, Some(&folder.join("moved.png")), 0).unwrap().title, "moved");
    assert_eq!(maze(folder, "check moved.png --forget").status.code(), Some(1));
}

#[test]
fn mends_pass_to_a_picture_that_is_saved_again_and_are_asked_about() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let save = |rows: &[&str]| paint(rows, 20).save(folder.join("bare.png")).unwrap();
    let check = |options: &str| {
        let report = report(&maze(folder, &format!("check bare.png --json{options}")));
        (report["start"] == json!([30, 30]), report["sure"] == true)
    };
    save(&["#######", "#.....#", "#.....#", "#######"]);
    assert_eq!(check(" --start 30,30 --finish 110,30 --confirm"), (true, true));
    save(&["#######", "#..#..#", "#.....#", "#######"]);
    assert_eq!([check(""), check(" --confirm"), check("")], [(true, false), (true, true), (true, true)]);
    save(&["#######", "#.#...#", "#.....#", "#######"]);
    assert_eq!([check(" --forget"), check("")], [(false, false); 2]);
    assert!(check(" --start 30,30 --finish 110,30").0);
    save(&["#######", "#.....#", "#######"]);
    assert!(!check("").0, "a picture of another size is another maze");
}

#[test]
fn a_preview_replaces_an_earlier_one_and_sets_any_other_file_aside() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for name in ["a", "b"] {
        assert!(maze(folder, &format!("new {name}.png --size 320x200")).status.success());
    }
    let painting = fs::read(folder.join("b.png")).unwrap();
    for option in ["--preview", "--walls", "--preview"] {
        assert!(maze(folder, &format!("check a.png {option} b.png")).status.success());
    }
    assert_eq!(image::image_dimensions(folder.join("b.png")).unwrap(), (640, 400));
    assert!(fs::read(folder.join("b-old.png")).unwrap() == painting && !folder.join("b-old-2.png").exists());
}

#[test]
fn a_closed_stdout_is_no_failure() {
    let folder = tempfile::tempdir().unwrap();
    for words in ["new a.png", "check a.png"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(folder.path(), words).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
    }
}

#[test]
fn a_new_maze_of_few_rooms_can_be_raced() {
    use coinbox::games::maze::{Size, Style, generate, stage_of};
    for (style, side) in Style::ALL.into_iter().flat_map(|style| (48..240).step_by(7).map(move |side| (style, side))) {
        let picture =
            generate(style, Size { pixels: [side; 2], pitch: 39 }, side.into(), image::ImageFormat::Bmp).unwrap();
        assert!(stage_of("New", "new.bmp", picture.into()).is_ok(), "{style:?} {side}");
    }
}

#[test]
fn a_guess_is_not_simulated_until_it_is_confirmed() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("road.png"), include_bytes!("pictures/black_road.png")).unwrap();
    let simulate = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_coinbox"));
        command
            .current_dir(folder)
            .args(["--data-dir", "data", "simulate", "maze", "road.png", "--bots", "1"])
            .output()
            .unwrap()
    };
    let guess = report(&maze(folder, "check road.png --json"));
    assert!(guess["sure"] == false && guess["solvable"] == true && guess["route_pixels"].as_u64() > Some(2000));
    let refused = simulate();
    assert!(refused.status.code() == Some(1) && String::from_utf8_lossy(&refused.stderr).contains("--confirm"));

    assert_eq!(report(&maze(folder, "check road.png --confirm --json"))["sure"], true);
    assert!(simulate().status.success());
    let swapped = report(&maze(folder, "check road.png --swap --json"));
    assert_eq!(swapped["start"], guess["finishes"][0]);
    for refused in ["--reading 99", "--close 5,5", "--wall 5,5 --floor 5,9999"] {
        assert_eq!(maze(folder, &format!("check road.png {refused}")).status.code(), Some(1), "{refused}");
    }
    assert_eq!(report(&maze(folder, "check road.png --forget --json")), guess);
}

#[test]
fn a_blank_says_where_its_wells_are_and_check_counts_what_is_painted_with_them() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let wells = &report(&maze(folder, "new mine.png --blank --size 400x300 --json"))["wells"];
    let mut picture = image::open(folder.join("mine.png")).unwrap().into_rgb8();
    for (well, left) in [("start", 20), ("mud", 100), ("checkpoint2", 200), ("finish", 300)] {
        let [x, y] = serde_json::from_value(wells[well]["at"].clone()).unwrap();
        let colour = picture[(x, y)].0;
        assert!(y >= 300 && wells[well]["colour"] == json!(colour));
        fill(&mut picture, [left, 100], [20, 30], colour);
    }
    picture.save(folder.join("mine.png")).unwrap();
    let checked = report(&maze(folder, "check mine.png --json"));
    assert_eq!(checked["terrain"], json!({ "mud": 600, "checkpoint2": 600 }));
    assert!(checked["sure"] == true && checked["height"] == 300);
    assert_eq!(maze(folder, "new mine.png --blank").status.code(), Some(1));
}
