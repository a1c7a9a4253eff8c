//! `zappy check`, on our own server, on another dialect, and on servers that are broken on purpose.
#![cfg(unix)]

use serde_json::Value;

use crate::sockets::{COINBOX, zappy};

/// The totals of checking our server behind `tools/zappy-bend`, which alters its lines.
fn check(flags: &str, bends: &str) -> Value {
    let bend = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/zappy-bend");
    let mut command = zappy("check --json");
    command.args(["--only", flags, "--"]);
    if !bends.is_empty() {
        command.args([bend, bends]);
    }
    let output = command.args([COINBOX, "zappy", "server"]).output().unwrap();
    eprintln!("{}", String::from_utf8_lossy(&output.stderr));
    let totals: Value = serde_json::from_str(String::from_utf8_lossy(&output.stdout).lines().last().unwrap()).unwrap();
    assert_eq!(output.status.code(), Some(i32::from(totals["failed"] != serde_json::json!([]))));
    totals
}

#[test]
#[ignore = "needs a quiet machine, as it times a server, and Python"]
fn good_servers_pass_every_point_and_broken_ones_fail_their_own() {
    let _machine = crate::machine();
    for bends in ["", "nagle,dialect"] {
        let totals = check("", bends);
        assert!(totals["passed"].as_u64() >= Some(80) && totals["failed"] == serde_json::json!([]), "{totals}");
    }
    for (bend, point) in [
        ("least-players", "ritual: more players than the recipe needs all rise to 3"),
        ("swapped-size", "handshake: the map's size"),
        ("clockwise-sound", "broadcast: directions go anticlockwise from ahead"),
        ("mirrored-look", "look: tiles are listed from left to right"),
        ("swapped-turns", "move: Left turns anticlockwise"),
        ("no-pex", "gui: pex tells of an Eject"),
    ] {
        assert_eq!(check(point, bend)["failed"], serde_json::json!([point]), "{bend}");
    }
}

#[test]
#[ignore = "needs a quiet machine, and takes 20 seconds"]
fn a_server_that_is_slow_to_start_gets_every_trial() {
    let _machine = crate::machine();
    let slow = ["sh", "-c", "sleep 5; exec \"$@\"", "sh", COINBOX, "zappy", "server"];
    let output = zappy("check --only gui: --").args(slow).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn a_server_that_does_not_start_fails_every_point() {
    assert_eq!(check("handshake", "")["passed"], 5);
    let output = zappy("check --json -- false").output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.code() == Some(1) && text.contains("it failed with") && text.contains("\"passed\":0"));
}
