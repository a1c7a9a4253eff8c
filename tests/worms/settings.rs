use std::fs;
use std::path::Path;

use coinbox::games::worms::screens::{read_files, save_files};
use coinbox::games::worms::settings_file::GAME;
use coinbox::games::worms::settings_file::SettingsFile;
use coinbox::prefs::ALWAYS_READY;
use coinbox::sim::Name;
use serde_json::{Value, json};

use crate::desktop::Cabinet;

fn check(name: &str, bytes: &[u8]) -> Result<Value, String> {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join(name), bytes).unwrap();
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("coinbox");
    command.current_dir(&home).args(["--data-dir", ".", "worms", "check", name, "--json"]);
    let output = command.output().unwrap();
    match output.status.code() {
        Some(0) => Ok(serde_json::from_slice(&output.stdout).unwrap()),
        code => Err(format!("{code:?} {}", String::from_utf8(output.stderr).unwrap())),
    }
}

#[test]
fn case_spacing_comments_line_ends_and_encodings_make_no_difference() {
    let clean = check("game.settings", b"SpeedMin = 20\nWormWidth = 7\n").unwrap();
    assert_eq!((&clean["SpeedMin"], &clean["WormWidth"], &clean["SpeedMax"]), (&json!(20), &json!(7), &json!(36)));
    let messy = "\u{FEFF}My rules\r\n\r\n; old\rSpeedMin=99\r\n\tspeedmin\t=20# slow\n// fat\nWORMWIDTH =  7 ; = 8";
    let wide = |order: fn(u16) -> [u8; 2]| Vec::from_iter(messy.encode_utf16().flat_map(order));
    for bytes in [messy.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        assert_eq!(check("mine.txt", &bytes).as_ref(), Ok(&clean));
    }
}

#[test]
fn a_players_file_gives_its_own_five() {
    let found = check("bohous.txt", "Nickname = Bohouš#1 # me\nColorRed=100\nalwaysready = 1".as_bytes());
    let wanted = json!({"Nickname": "Bohouš#1", "ColorRed": 100, "ColorGreen": 64, "ColorBlue": 64, "AlwaysReady": 1});
    assert_eq!(found, Ok(wanted));
}

#[test]
fn a_fault_names_what_was_written_its_line_and_the_range() {
    let said = check("game.settings", b"# hello\nspeedMIN = 9\nSpedMax = 20\nWormWidth 3\n").unwrap_err();
    let parts =
        ["Some(1)", "game.settings, line 2: speedMIN", "10 to 255", "line 3: unknown name \"SpedMax\"", "line 4"];
    assert!(parts.iter().all(|part| said.contains(part)), "{said}");
}

#[test]
fn every_setting_takes_both_ends_of_its_range_and_no_more() {
    for setting in GAME {
        let takes =
            |value: i32| SettingsFile::parse(&format!("{} = {value}", setting.key), Path::new("x")).errors.is_empty();
        assert_eq!([setting.min - 1, setting.min, setting.max, setting.max + 1].map(takes), [false, true, true, false]);
    }
}

#[test]
fn a_menu_changes_one_line_and_keeps_the_rest_of_the_file() {
    let Cabinet { cx, data, .. } = &mut Cabinet::new("");
    let path = data.path().join("game.settings");
    fs::write(&path, "# mine\r\nspeedmin=30 # brisk\r\nOops = 1\r\n").unwrap();
    assert!(read_files(cx)[0].contains("Oops"));
    assert_eq!(cx.prefs.get(setting("SpeedMin")), 30);
    cx.prefs.set(setting("SpeedMin"), 31);
    cx.prefs.set(setting("WormWidth"), 5);
    save_files(cx).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "# mine\r\nSpeedMin = 31 # brisk\r\nOops = 1\r\nWormWidth = 5\r\n");
}

#[test]
fn player_one_follows_whichever_side_was_edited() {
    let Cabinet { cx, data, .. } = &mut Cabinet::new("");
    let path = data.path().join("player.settings");
    fs::write(&path, "Nickname = Ann\n").unwrap();
    read_files(cx);
    assert_eq!(&*cx.prefs.players[0].name, "Ann");

    fs::write(&path, "Nickname = Bea\nAlwaysReady = 1\n").unwrap();
    (cx.prefs.players[0].name, cx.prefs.players[0].colour[2]) = (Name::new("Cy #2"), 9);
    save_files(cx).unwrap();
    let wanted = "Nickname = Bea\nAlwaysReady = 1\nNickname = \"Cy #2\"\nColorBlue = 9\n";
    assert_eq!(fs::read_to_string(&path).unwrap(), wanted);
    assert_eq!(read_files(cx), [""; 0]);
    assert!(cx.prefs.is_on(&ALWAYS_READY) && &*cx.prefs.players[0].name == "Cy #2");
}

fn setting(key: &str) -> &'static coinbox::prefs::Setting {
    GAME.iter().find(|setting| setting.key == key).unwrap()
}
