use std::fs;

use coinbox::controls::Key;

use crate::desktop::{Cabinet, Desktop, Screen, eventually};

/// Pixels of player 1's red, or of its lighter core, below the scoreboard.
fn red(screen: &Screen) -> usize {
    let is_red = |[red, green, blue]: [u8; 3]| red > 240 && green == blue && green < 160;
    screen.0.enumerate_pixels().filter(|(_, y, pixel)| *y > 36 && is_red(pixel.0)).count()
}

fn training(settings: &str) -> Cabinet {
    let mut cabinet = Cabinet::new("");
    fs::write(cabinet.data.path().join("game.settings"), settings).unwrap();
    fs::write(cabinet.data.path().join("player.settings"), "").unwrap();
    coinbox::games::worms::screens::read_files(&mut cabinet.cx);
    cabinet.keys(&[Key::Right, Key::Enter, Key::Down, Key::Enter]);
    cabinet.await_depth(3);
    cabinet
}

#[test]
fn the_thinnest_trail_shows_in_the_largest_arena_and_survives_a_resize() {
    let mut cabinet = training("GameAreaWidth=2000\nGameAreaHeight=2000\nWormWidth=1\nStartMiddlePercent=10");
    cabinet.pass(5.2);
    let head = red(&cabinet.screen());
    cabinet.pass(7.0);
    // 700 pixels of trail are 165 in this window.
    let small = red(&cabinet.screen());
    assert!(small > head + 80, "{head} {small}");
    cabinet.size = (1000, 700);
    cabinet.frame();
    assert!(red(&cabinet.screen()) > small);
}

#[test]
fn a_crash_is_named_and_one_button_replays_it() {
    let mut cabinet = training("");
    cabinet.hold(Key::Left, 10.0);
    cabinet.expect("hit itself");
    cabinet.keys(&[Key::Tab]);
    cabinet.expect("REPLAY");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs an X server"]
fn the_originals_files_are_taken_up_and_keys_steer_a_real_window() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    let original = home.path().join(".nwrace");
    let files =
        [("game.settings", "RotationSpeed = 6\nStartMiddlePercent = 10\n"), ("player.settings", "Nickname = Bohous\n")];
    fs::create_dir(&original).unwrap();
    files.iter().for_each(|(name, text)| fs::write(original.join(name), text).unwrap());
    let game = desktop.open(home.path(), &["worms", "play", "--bots", "0"]);
    game.expect("Bohous");
    game.act("keydown Right");
    game.expect("hit itself");
    game.act("keyup Right");
    game.expect("Try again");
    game.keys("Tab");
    game.expect("REPLAY");
    for (name, text) in files {
        assert_eq!(eventually("a copy", || fs::read_to_string(home.path().join(name)).ok()), text);
        assert_eq!(fs::read_to_string(original.join(name)).unwrap(), text);
    }
}
