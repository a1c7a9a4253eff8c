//! Explanations, warnings, the console, and the commands that a student uses all day.

use std::io::{Read, Write};
use std::process::Stdio;

use coinbox::games::zappy::server::{Setup, Topic};
use serde_json::Value;

use crate::sockets::{COINBOX, call, lines, serve, zappy};
use crate::{Bench, setup};

fn said(bench: &mut Bench, topic: Topic) -> Vec<String> {
    bench.table.server.journal.take().into_iter().filter(|entry| entry.topic == topic).map(|entry| entry.text).collect()
}

fn console(bench: &mut Bench, line: &str) -> String {
    let news = bench.ask(bench.gui, &format!("con {line}"), 0);
    news.lines().filter_map(|line| line.strip_prefix("smg = ")).collect()
}

#[test]
fn every_refusal_is_explained() {
    let mut bench = Bench::new((1, 1), 1);
    bench.table.server.journal.keeps_explanations = true;
    let (player, late) = (bench.join("a"), bench.table.connect());
    bench.ask(late, "c\x1b\na", 0);
    console(&mut bench, "level 0 4");
    bench.ask(
        player,
        "forward\nTake sibru\nSet sibur\nLook up\nIncantation\nTake food\nTake food\n\nLeft\nLeft\nRight",
        100,
    );
    console(&mut bench, "level 0 1");
    bench.ask(player, "Incantation", 295);
    console(&mut bench, "tile 0 0 linemate 0");
    bench.pass(5);
    let expected = [
        r#"ko to the name "c\u{1b}": the teams are a, b"#,
        r#"ko to the name "a": it has no egg left; Fork lays one"#,
        r#"ko to "forward": there is no such command; did you mean Forward?"#,
        r#"ko to "Take sibru": there is no resource "sibru"; did you mean sibur?"#,
        r#"ko to "Set sibur": the player has no sibur"#,
        r#"ko to "Look up": it takes no argument"#,
        r#"ko to "Incantation": level 5 needs 2 sibur; the tile has 1. It needs 4 players of its level; the tile has 1"#,
        r#"ko to "Take food": tile 0,0 has no food"#,
        r#"ko to "": the line is empty"#,
        "ko to the ritual at 0,0: at its end it needs 1 linemate; the tile has 0",
    ];
    assert_eq!(said(&mut bench, Topic::Explanation), expected);
    bench.ask(player, &["Left"; 11].join("\n"), 0);
    assert_eq!(said(&mut bench, Topic::Explanation), [r#"dropped "Left": ten commands are unanswered"#]);
}

#[test]
fn what_the_school_refuses_is_warned_of_once_or_refused() {
    let commands = "Broadcast a b\nBroadcast c d\nBroadcast \"e f\"\nLeft\r\nLeft\r";
    for (strict, replies, warnings) in [(false, "ok\nok\nok\nok\nok\n", 2), (true, "ko\nko\nok\nko\nko\n", 0)] {
        let mut bench = Bench::with(&Setup { strict, ..setup((1, 1), 2, 1) }, Vec::new());
        let player = bench.join("a");
        assert_eq!(bench.ask(player, commands, 35), replies);
        assert_eq!(said(&mut bench, Topic::Warning).len(), warnings);
        assert_eq!(bench.ask(player, "Look", 7).contains("egg"), !strict);
    }
}

#[test]
fn with_display_eggs_an_eject_that_hits_nothing_gets_ko() {
    let mut bench = Bench::with(&Setup { display_eggs: Some(true), ..setup((1, 1), 1, 1) }, Vec::new());
    let player = bench.join("a");
    assert_eq!(bench.ask(player, "Eject\nEject", 14), "ok\nko\n");
}

#[test]
fn a_gui_that_asks_is_sent_one_players_lines_and_the_explanations() {
    let mut bench = Bench::new((1, 1), 2);
    let (first, second) = (bench.join("a"), bench.join("a"));
    bench.ask(bench.gui, "dbg #1", 0);
    bench.ask(first, "Connect_nbr", 0);
    bench.ask(second, "Set sibur", 7);
    assert_eq!(
        bench.news(),
        "smg #1 > Set sibur\nsmg #1 ! ko to \"Set sibur\": the player has no sibur\nsmg #1 < ko\n"
    );
}

#[test]
fn the_console_pauses_steps_and_changes_the_world() {
    for turbo in [false, true] {
        let mut bench = Bench::with(&Setup { turbo, ..setup((5, 5), 1, 1) }, Vec::new());
        let player = bench.join("a");
        assert_eq!(console(&mut bench, "Pause"), "Paused at 0.");
        assert!(console(&mut bench, "teleport #0 4 2 e").contains("at 4,2 facing East"));
        assert_eq!(bench.ask(player, "Forward\nForward", 5000), "");
        console(&mut bench, "step");
        bench.pass(5000);
        assert_eq!((bench.heard(player), bench.numbers("ppo 0")), ("ok\n".to_owned(), vec![0, 2, 2]));
        console(&mut bench, "level 0 3");
        assert_eq!(bench.heard(player), "Elevation underway\nCurrent level: 3\n");
        assert!(console(&mut bench, "tile 1 1 sibur 4").contains("4 sibur"));
        for line in ["tile 5 0", "level 0 9", "level 1 2", "tile 1 1 sibur 1 gold 1", "hunger", "dance"] {
            assert!(console(&mut bench, line).starts_with("Refused"), "{line}");
        }
        assert_eq!(bench.numbers("bct 1 1")[5], 4);
        console(&mut bench, "hunger off");
        console(&mut bench, "resume");
        bench.pass(5000);
        assert_eq!(bench.heard(player), "ok\n");
    }
}

#[test]
fn a_match_ends_when_nobody_can_play_or_the_time_is_up() {
    let mut bench = Bench::new((3, 3), 1);
    bench.join("a");
    bench.pass(1260);
    assert!(!bench.table.server.is_over());
    bench.join("b");
    bench.pass(1260);
    assert_eq!(bench.table.server.summary().ending, "extinct");

    let mut bench = Bench::with(&Setup { max_units: Some(50), ..setup((3, 3), 1, 1) }, Vec::new());
    bench.pass(100);
    bench.join("a");
    bench.pass(100);
    assert_eq!((bench.table.server.summary().ending, bench.table.server.units()), ("time", 50));
}

#[test]
fn the_server_explains_keeps_logs_and_reads_its_console() {
    let folder = tempfile::tempdir().unwrap();
    let (mut server, port) =
        serve(zappy("server -p 0 -n a -c 1 -v --log-dir").arg(folder.path()).stdin(Stdio::piped()));
    let mut player = call(&port, "a\r\nSet sibur\n");
    assert_eq!(lines(&mut player, 4)[3], "ko");
    server.0.stdin.take().unwrap().write_all(b"level 0 5\n").unwrap();
    assert_eq!(lines(&mut player, 2)[1], "Current level: 5");
    drop(player);
    let mut errors = String::new();
    server.0.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
    assert!(errors.contains("#0 a: ko to \"Set sibur\"") && errors.contains("warning: a line ends in"), "{errors}");
    let log = std::fs::read_to_string(folder.path().join("player-0.log")).unwrap();
    assert!(log.contains("] > Set sibur\n") && log.contains("] < ko\n") && log.contains("has no sibur"), "{log}");
}

#[cfg(target_os = "linux")]
#[test]
fn fifty_guis_that_never_read_do_not_use_up_the_memory() {
    let script = "ulimit -v 262144; exec \"$0\" zappy server -p 0 -n a -f 1000";
    let (mut server, port) =
        serve(std::process::Command::new("sh").args(["-c", script, COINBOX]).stdin(Stdio::piped()));
    server.0.stdin.as_mut().unwrap().write_all(b"hunger off\n").unwrap();
    let _deaf: Vec<_> = (0..50).map(|_| call(&port, "GRAPHIC\n")).collect();
    let shouts = format!("Broadcast {}\n", "x".repeat(8000)).repeat(10);
    let shout = || {
        let mut player = call(&port, "a\n");
        player.get_mut().set_write_timeout(None).unwrap();
        for _ in 0..20 {
            player.get_mut().write_all(shouts.as_bytes()).unwrap();
            let answers = std::io::BufRead::lines(&mut player).map(Result::unwrap).filter(|line| line == "ok");
            assert_eq!(answers.take(10).count(), 10);
        }
    };
    std::thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(shout))));
}

#[cfg(unix)]
#[test]
fn the_executable_is_the_program_that_it_is_named_as() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["server", "ai", "gui"] {
        let link = folder.path().join(format!("zappy_{name}"));
        std::os::unix::fs::symlink(COINBOX, &link).unwrap();
        let help = std::process::Command::new(link).arg("--help").output().unwrap().stdout;
        assert!(String::from_utf8_lossy(&help).contains(&format!("Usage: coinbox zappy {name}")));
    }
}

/// The lines of JSON of a `zappy match`.
#[cfg(unix)]
fn series(flags: &str, programs: &[String], folder: &std::path::Path) -> Vec<Value> {
    let mut command = zappy(&format!("match --json {flags} --record"));
    command.arg(folder).args(programs.iter().flat_map(|program| ["--ai", program]));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[cfg(unix)]
#[test]
fn a_seeded_turbo_duel_repeats_exactly() {
    let programs = [1, 2].map(|seed| format!("'{COINBOX}' zappy ai --seed {seed}"));
    let play = || series("--games 1 --turbo --seed 5 -c 2", &programs, tempfile::tempdir().unwrap().path());
    let (first, second) = (play(), play());
    assert!(first[0]["winner"].is_string() && first[0]["teams"] == second[0]["teams"], "{first:?} {second:?}");
    assert_eq!(first[1], second[1]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_series_counts_wins_records_each_game_and_leaves_no_process() {
    let folder = tempfile::tempdir().unwrap();
    let pids = folder.path().join("pids");
    let litterer = format!("setsid sleep 60 & echo $! >>{}; '{COINBOX}' zappy ai --seed 1 --players 1", pids.display());
    let lines =
        series("--games 2 --turbo --seed 1", &[litterer, format!("'{COINBOX}' zappy ai --seed 2")], folder.path());
    assert_eq!((&lines[2]["games"], &lines[2]["wins"]), (&2.into(), &serde_json::json!([0, 2])));
    assert!(
        lines[2]["median_units"].as_u64() > Some(2100) && lines[2]["intervals"][1] == serde_json::json!([0.342, 1.0])
    );
    assert!(std::fs::read_to_string(folder.path().join("game-002.zappy")).unwrap().ends_with("seg team2\n"));
    let pids = std::fs::read_to_string(pids).unwrap();
    assert!(pids.lines().count() == 2 && pids.lines().all(|pid| !std::path::Path::new("/proc").join(pid).exists()));

    let failed = zappy("match --ai no-such-program --record").arg(folder.path().join("again")).output().unwrap();
    assert!(failed.status.code() == Some(1) && String::from_utf8_lossy(&failed.stderr).contains("not found"));
}
