//! The commands that every action game shares, and the stored replays.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use coinbox::app::games::action_games;
use coinbox::games::maze::Race;
use coinbox::play::{Playback, Replay};
use coinbox::sim::Sim;

pub fn coinbox(home: &Path, arguments: &str) -> (i32, String, String) {
    let mut command: Command = assert_cmd::cargo::cargo_bin_cmd!("coinbox");
    command
        .current_dir(home)
        .env("HOME", home)
        .env("COINBOX_DATA_DIR", home)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    let output = command.args(arguments.split(' ')).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn a_simulation_repeats_and_its_replay_verifies_to_the_same_result() {
    let home = tempfile::tempdir().unwrap();
    for game in action_games() {
        let simulate =
            |seed| coinbox(home.path(), &format!("simulate {} --bots 2 --seed {seed} --record r --json", game.name()));
        let (other, first) = (simulate(6), simulate(5));
        assert!(first.0 == 0 && first.1.contains("\"finished\":true") && first != other, "{first:?}");
        assert_eq!(simulate(5), first);
        assert_eq!(coinbox(home.path(), "replay r --verify --json"), first);
    }
}

#[test]
fn every_stored_replay_still_verifies() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replays");
    let names =
        Vec::from_iter(fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    assert!(action_games().all(|game| names.iter().any(|name| name.starts_with(game.name()))));
    for name in names.iter().filter(|name| name.ends_with(".replay")) {
        assert_eq!(coinbox(&folder, &format!("replay {name} --verify")).0, 0, "{name}");
    }
}

#[test]
fn a_damaged_or_forged_replay_is_refused_by_name() {
    let home = tempfile::tempdir().unwrap();
    let good = include_bytes!("../replays/maze-bots.replay");
    let mut forged = Replay::<Race>::from_bytes(good).unwrap();
    forged.summary.ticks -= 1;
    let mut retuned = Replay::<Race>::from_bytes(good).unwrap();
    retuned.setup.tuning.speed_percent += 10;
    let changed =
        |at: usize| Vec::from_iter(good.iter().enumerate().map(|(index, byte)| byte ^ (u8::from(index == at) * 2)));
    let cases = [
        (Vec::new(), "not a Coinbox replay"),
        (good[..good.len() - 3].to_vec(), "damaged"),
        (changed(good.len() / 2), "damaged"),
        (changed(15), "newer Coinbox"),
        (forged.to_bytes(), "not what the inputs give"),
        (retuned.to_bytes(), "no longer give what was recorded"),
    ];
    for (bytes, cause) in cases {
        fs::write(home.path().join("bad.replay"), bytes).unwrap();
        let (status, out, error) = coinbox(home.path(), "replay bad.replay --verify --json");
        assert!(status == 1 && out.is_empty() && error.contains("bad.replay") && error.contains(cause), "{error}");
    }
}

#[test]
fn seeking_reaches_the_state_that_playing_does() {
    let replay = Replay::<Race>::from_bytes(include_bytes!("../replays/maze-bots.replay")).unwrap();
    let mut playback = Playback::start(&replay).unwrap();
    let mut checksums = vec![Race::checksum(playback.sim())];
    playback.advance(std::time::Duration::from_secs(999), |race: &Race, _| checksums.push(race.checksum())).unwrap();
    assert!(replay.steps() > 1300);
    for step in [0, replay.steps(), 1250, 3, 1300, 1200] {
        playback.seek(step).unwrap();
        assert_eq!(playback.sim().checksum(), checksums[step as usize]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_display_is_one_line_and_bad_usage_is_status_2() {
    let home = tempfile::tempdir().unwrap();
    let (status, out, error) = coinbox(home.path(), "--mute");
    assert!(
        status == 1 && out.is_empty() && error.lines().count() == 1 && error.contains("cannot open a window"),
        "{error}"
    );
    for line in ["--window 10x10", "maze play --players 9", "simulate chess --bots 1"] {
        assert_eq!(coinbox(home.path(), line).0, 2, "{line}");
    }
}

#[test]
fn a_recording_replaces_a_replay_and_nothing_else() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("notes.txt"), "x a\nx s").unwrap();
    let (status, _, error) = coinbox(home.path(), "simulate worms --bots 2 --skill dummy --record notes.txt");
    assert!(status == 1 && error.contains("notes.txt: this file is not a replay"), "{error}");
    assert_eq!(fs::read_to_string(home.path().join("notes.txt")).unwrap(), "x a\nx s");
    for _ in 0..2 {
        assert_eq!(coinbox(home.path(), "simulate worms --bots 2 --skill dummy --record run.replay").0, 0);
    }
}

#[test]
fn rules_are_chosen_by_name_and_are_classic_unless_named() {
    let home = tempfile::tempdir().unwrap();
    let run = |rules: &str| coinbox(home.path(), &format!("simulate worms --bots 2 --skill easy --seed 1{rules}"));
    assert!(run("") == run(" --rules Classic") && run("").1 != run(" --rules party").1);
    let (status, _, error) = run(" --rules frontier");
    assert!(status == 1 && error.contains("it has classic and party"), "{error}");
}
