//! The real executable in a real window.

use std::fs;
use std::process::Stdio;

use crate::desktop::{Desktop, Game, corner_maze, eventually};

const RED: [u8; 3] = [255, 64, 64];

fn shares_memory(game: &Game) -> bool {
    fs::read_to_string(format!("/proc/{}/maps", game.process.0.id())).unwrap().contains("memfd:coinbox")
}

fn race_from_the_menu(desktop: &Desktop, shared: bool) {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("mazes")).unwrap();
    corner_maze().save(home.path().join("mazes/Corner.png")).unwrap();
    let game = desktop.open(home.path(), &[]);
    game.expect("Settings");
    assert_eq!(shares_memory(&game), shared);
    game.keys("Return");
    game.expect("Time trial");
    game.keys("Down Down Return");
    game.expect("Choose a maze");
    game.keys("Left Left Left Left Return");
    game.expect("Time trial");
    game.expect("Corner");
    game.keys("Up Return");
    game.expect("brake");
    game.act("keydown Right");
    game.until("the arrow never reached the wall", |screen| screen.middle_of(RED, 40).is_some_and(|(x, _)| x > 335));
    game.act("keyup Right keydown Down");
    game.expect("Player 1 sets the first record here.");
    game.act("keyup Down");
    game.keys("Tab");
    game.expect("REPLAY");
    eventually("the maze to be remembered", || {
        fs::read_to_string(home.path().join("preferences.toml")).ok()?.find("Corner.png")
    });
}

#[test]
#[ignore = "needs an X server"]
fn keys_lead_from_the_menu_to_a_finished_race() {
    race_from_the_menu(&Desktop::start(), true);
}

#[test]
#[ignore = "needs an X server"]
fn the_same_race_shows_on_a_server_with_no_shared_memory() {
    race_from_the_menu(&Desktop::with(&["-extension", "MIT-SHM"]), false);
}

#[test]
#[ignore = "needs an X server"]
fn the_window_resizes_fills_the_screen_and_repaints_by_either_path() {
    let desktop = Desktop::start();
    for flags in [&[][..], &["--whole-frames"]] {
        let home = tempfile::tempdir().unwrap();
        let game = desktop.open(home.path(), flags);
        game.click("Settings");
        let still = game.expect("Restore defaults").0;
        assert_eq!(shares_memory(&game), flags.is_empty());
        for (script, size) in
            [("windowsize WINDOW 1283 725", (1283, 725)), ("key F11", (1920, 1080)), ("key alt+Return", (1283, 725))]
        {
            game.act(script);
            game.until(script, |screen| {
                screen.size() == size && screen.shows("Restore defaults") && screen.shows("choose")
            });
        }
        game.act("windowsize --sync WINDOW 640 480 windowminimize --sync WINDOW");
        game.focus();
        game.until("not repainted after minimising", |screen| screen.0 == still);
        desktop.open(home.path(), &["--window", "1000x900"]).expect("Quit");
        game.until("not repainted after being covered", |screen| screen.0 == still);
    }
}

#[test]
#[ignore = "needs an X server"]
fn a_key_let_go_in_another_window_does_not_stick() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    let maze = home.path().join("corner.png");
    corner_maze().save(&maze).unwrap();
    let game = desktop.open(home.path(), &["maze", "play", maze.to_str().unwrap(), "--bots", "0"]);
    game.expect("brake");
    game.act("keydown Left");
    let other = desktop.open(home.path(), &[]);
    other.act("keyup Left");
    drop(other);
    game.focus();
    game.expect("Paused");
    // A stuck Left would cancel Right.
    game.act("key Return keydown Right");
    game.until("the arrow did not move right", |screen| screen.middle_of(RED, 40).is_some_and(|(x, _)| x > 200));
}

#[test]
#[ignore = "needs an X server"]
fn no_sound_card_and_a_dead_input_method_are_quiet_and_quit_exits_cleanly() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    fs::write(home.path().join("alsa.conf"), "").unwrap();
    let mut command = desktop.coinbox(home.path(), &[]);
    command.env("XMODIFIERS", "@im=ibus").env("ALSA_CONFIG_PATH", home.path().join("alsa.conf")).stderr(Stdio::piped());
    let mut game = desktop.launch(&mut command);
    game.click("Quit");
    assert!(eventually("the exit", || game.process.0.try_wait().unwrap()).success());
    assert_eq!(std::io::read_to_string(game.process.0.stderr.take().unwrap()).unwrap(), "");
}

#[test]
#[ignore = "needs an X server"]
fn an_effect_reaches_the_sound_device_and_silence_writes_nothing() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    let (config, heard) = (home.path().join("alsa.conf"), home.path().join("heard.raw"));
    fs::write(&config, format!("pcm.!default {{ type file; slave.pcm {{ type null }}; file {heard:?}; format raw }}"))
        .unwrap();
    fs::write(home.path().join("preferences.toml"), "[sound]\nmusic = 0\n").unwrap();
    let game = desktop.launch(desktop.coinbox(home.path(), &[]).env("ALSA_CONFIG_PATH", config));
    game.expect("Settings");
    assert!(!heard.exists());
    game.keys("Right");
    eventually("a sound", || fs::read(&heard).ok()?.into_iter().find(|&byte| byte != 0));
    game.act("sleep 2");
    // Two seconds of samples would be 384,000 bytes.
    assert!(fs::metadata(&heard).unwrap().len() < 100_000);
}
