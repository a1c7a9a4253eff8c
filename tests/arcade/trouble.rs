//! A data folder that cannot be written, is damaged, or is from a newer version; and a window that is asked to stop.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use coinbox::app::rooms::JoinAttempt;
use coinbox::games::qwar::Campaign;
use coinbox::play::Replay;
use coinbox::ui::SceneStack;

use crate::commands::coinbox;
use crate::desktop::{Cabinet, Desktop, Process, eventually};
use crate::formats::{contents, sample};

/// Adds 7 to the version, whichever way the file gives it. Those of the original games' formats get a new entry.
fn newer(path: &Path, bytes: &[u8]) -> Vec<u8> {
    let marks: [&[u8]; 6] = [b"version = ", b"\"version\":", b"\"format\":", b"key ", b"replay\n", b"score\n"];
    let found = marks.iter().filter_map(|mark| Some(memchr::memmem::find(bytes, mark)? + mark.len())).min();
    let mut bytes = bytes.to_vec();
    match path.extension().unwrap().to_str().unwrap() {
        "settings" => bytes.extend(b"Teleports = 1\n"),
        "txt" => bytes.extend(b"t t t t t t\n"),
        _ => bytes[found.unwrap()] += 7,
    }
    bytes
}

fn damaged(_: &Path, bytes: &[u8]) -> Vec<u8> {
    [&bytes[..bytes.len() / 2], b"\n\0\0\xff = [\n"].concat()
}

type Spoiling = fn(&Path, &[u8]) -> Vec<u8>;
const SPOILINGS: [Spoiling; 2] = [newer, damaged];

/// Spoils the sample's files that are `meant`, and gives all that the folder then holds.
fn spoil(home: &Path, how: Spoiling, meant: impl Fn(&str) -> bool) -> BTreeMap<PathBuf, Vec<u8>> {
    for (path, bytes) in contents(home).iter().filter(|(path, _)| meant(path.to_str().unwrap())) {
        fs::write(path, how(path, bytes)).unwrap();
    }
    contents(home)
}

#[test]
fn commands_name_a_damaged_or_newer_file_and_leave_it_alone() {
    for (file, command, status) in [
        ("game.settings", "simulate worms --bots 2", 0),
        ("player.key", "simulate qwar maps/mine.txt --bots 1", 0),
        (".score", "qwar scores", 0),
        ("mine.txt", "qwar check maps/mine.txt", 1),
        ("8060.json", "maze check mazes/drawing.png", 1),
        ("8060.json", "maze check mazes/drawing.png --start 1,1 --finish 99,99", 1),
        ("2ba4.replay", "replay suspended/qwar/c86883708d9c2ba4.replay --verify", 1),
    ] {
        for how in SPOILINGS {
            let home = sample();
            let before = spoil(home.path(), how, |path| path.ends_with(file));
            let (ended, out, error) = coinbox(home.path(), command);
            assert!(ended == status && (out.contains(file) || error.contains(file)), "{command}: {out}{error}");
            assert!(contents(home.path()) == before, "{command}");
        }
    }
}

/// An open room with no window, and its address.
fn host(home: &Path) -> (Process, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_coinbox"));
    command
        .args("host worms --headless --json --open --bind 127.0.0.1 --port 0 --start-at 9 --data-dir".split(' '))
        .arg(home);
    let mut host = Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let line = BufReader::new(host.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (host, format!("127.0.0.1:{}", serde_json::from_str::<serde_json::Value>(&line).unwrap()["port"]))
}

#[test]
fn a_room_is_added_to_the_sample_of_recent_ones_and_never_to_a_spoiled_list() {
    let (home, good) = (sample(), include_bytes!("../formats/data/rooms.json"));
    let (_host, address) = host(home.path());
    for bytes in SPOILINGS.map(|how| how("rooms.json".as_ref(), good)).into_iter().chain([good.into()]) {
        let mut cabinet = Cabinet::new("");
        let (path, visit) = (
            cabinet.data.path().join("rooms.json"),
            JoinAttempt { address: address.clone(), code: None, watching: false },
        );
        fs::write(&path, &bytes).unwrap();
        cabinet.stack = SceneStack::new(vec![Box::new(visit.begin())], &mut cabinet.cx);
        let is_named = eventually("the room", || {
            cabinet.frame();
            let is_named = cabinet.cx.notices().any(|notice| notice.contains("rooms.json"));
            (is_named || fs::read(&path).unwrap() != bytes).then_some(is_named)
        });
        let after = fs::read(&path).unwrap();
        assert_eq!((is_named, after == bytes), (bytes != good, bytes != good));
        let holds = |words: &str| String::from_utf8_lossy(&after).contains(words);
        assert!(is_named || [&address, "192.0.2.7:6000", "Ζωή", "[0,1,2,3,"].into_iter().all(holds));
    }
}

#[cfg(target_os = "linux")]
fn stop(process: &mut Process, signal: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", process.0.id())]).status().unwrap().success());
    assert!(eventually("the end", || process.0.try_wait().unwrap()).success());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs an X server"]
fn a_window_plays_on_with_every_file_spoiled_and_changes_none() {
    let desktop = Desktop::start();
    for how in SPOILINGS {
        let home = sample();
        let before = spoil(home.path(), how, |path| !path.ends_with(".png"));
        let maze = home.path().join("mazes/drawing.png");
        for (arguments, words) in
            [(&["qwar", "play"][..], "cannot be ranked"), (&["worms", "play", maze.to_str().unwrap()], "game.settings")]
        {
            let mut game = desktop.open(home.path(), arguments);
            game.expect(words);
            game.keys("Escape");
            game.expect("Resume");
            stop(&mut game.process, "INT");
        }
        let after = contents(home.path());
        for (path, bytes) in &before {
            assert!(after.get(path) == Some(bytes), "{} was changed", path.display());
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs an X server, and root to mount"]
fn a_window_plays_on_in_a_folder_that_is_full_or_read_only() {
    let desktop = Desktop::start();
    for (spoiling, cause) in [("cat /dev/zero > $0/filler", "No space left"), ("mount -o remount,ro $0", "Read-only")] {
        for (command, keys, words) in [("qwar play", "Escape", "Resume"), ("cave play", "n Return", "brass lamp")] {
            let home = tempfile::tempdir().unwrap();
            let script =
                format!("mount -t tmpfs -o size=64k none $0; {spoiling} 2>&-; exec $1 --mute --data-dir $0 {command}");
            let mut unshare = desktop.command("unshare");
            let mut game = desktop
                .launch(unshare.args(["-m", "sh", "-c", &script]).arg(home.path()).arg(env!("CARGO_BIN_EXE_coinbox")));
            game.expect(cause);
            game.keys(keys);
            game.expect(words);
            stop(&mut game.process, "TERM");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs an X server"]
fn a_window_that_is_asked_to_stop_takes_leave_of_its_room() {
    let (desktop, home) = (Desktop::start(), tempfile::tempdir().unwrap());
    // A headless host plays Classic until a window has saved a Party's settings.
    for (signal, arena) in [("INT", "Open arena"), ("TERM", "Mixed arenas")] {
        let (mut host, address) = host(home.path());
        let mut guest = desktop.open(home.path(), &["join", &address]);
        guest.expect(arena);
        stop(&mut guest.process, signal);
        stop(&mut host, signal);
        let log = std::io::read_to_string(host.0.stderr.take().unwrap()).unwrap();
        assert!(log.contains("Player 1 left."), "{log}");

        let port = address.rsplit(':').next().unwrap();
        let mut host = desktop.open(home.path(), &["host", "worms", "--open", "--bind", "127.0.0.1", "--port", port]);
        let mut buddy =
            Process(desktop.coinbox(home.path(), &["buddy", "-h", &address]).stdout(Stdio::piped()).spawn().unwrap());
        host.expect("Dummy");
        stop(&mut host.process, signal);
        assert!(
            BufReader::new(buddy.0.stdout.take().unwrap()).lines().any(|line| line.unwrap() == "The room was closed.")
        );
    }
}

/// A list that a megabyte of zeros spells, in a file of a few kilobytes.
#[test]
fn a_small_replay_cannot_unpack_into_a_huge_list() {
    let setup = ("title", None::<u8>, 1u64, 0u32);
    let no_entrants_and_a_map = postcard::to_stdvec(&(setup, 0u8, 1_000_000u32)).unwrap();
    for start in [postcard::to_stdvec(&(setup, 140_000u32)).unwrap(), no_entrants_and_a_map] {
        let body = miniz_oxide::deflate::compress_to_vec_zlib(&[start, vec![0; 1_000_000]].concat(), 1);
        let file = [b"coinbox replay\n\x01\x04qwar\x01".to_vec(), body].concat();
        let memory = allocation_counter::measure(|| {
            assert!(Replay::<Campaign>::from_bytes(&file).is_err_and(|refused| refused.0.contains("damaged data")))
        });
        assert!(memory.bytes_max < 4 << 20, "{memory:?}");
    }
}
