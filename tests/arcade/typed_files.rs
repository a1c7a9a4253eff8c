//! Files as people type them, and as killed programs leave them.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use coinbox::app::games;
use coinbox::platform::disk::Files;
use coinbox::prefs::{MUSIC_VOLUME, Prefs, PrefsFile};
use coinbox::store::Disk;

use crate::commands::coinbox;
use crate::desktop::Process;

/// Loads the text between two good settings, saves a change, and returns what was read, the errors and the file.
fn load_and_save(text: &str) -> (Prefs, Vec<String>, String) {
    let folder = tempfile::tempdir().unwrap();
    let (disk, path) = (Files::new(Some(folder.path().into())).unwrap(), folder.path().join("preferences.toml"));
    fs::write(&path, format!("[sound]\r\nmusic = 20\r\n{text}\r\n[player8]\r\nname = \"Last\"\r\n")).unwrap();
    let (mut file, prefs) = PrefsFile::load(&disk, games::settings());
    assert_eq!((prefs.get(&MUSIC_VOLUME), &*prefs.players[7].name), (20, "Last"), "{text}");
    let mut changed = prefs.clone();
    changed.set(&MUSIC_VOLUME, 30);
    let _ = file.save(&disk, &changed);
    (prefs, file.errors, fs::read_to_string(path).unwrap())
}

#[test]
fn a_plain_slip_gives_the_clean_files_result_and_is_named() {
    for (typed, clean, cause) in [
        ("[player1]\nname = “Ann’s Pal”", "[player1]\nname = \"Ann’s Pal\"", "curly quotes"),
        ("[player1]\nname = \"Ann” # me", "[player1]\nname = \"Ann\"", "curly quotes"),
        ("[player1]\nname = ‘Ann’", "[player1]\nname = \"Ann\"", "curly quotes"),
        ("[keys1]\nup = [„W“, „I“]", "[keys1]\nup = [\"W\", \"I\"]", "curly quotes"),
        ("[seats]\nplayers\u{A0}=\u{A0}3", "[seats]\nplayers = 3", "non-breaking space"),
        ("[player1]\nname = Two Words # me", "[player1]\nname = \"Two Words\"", "needs quotes"),
        ("[screen]\nfullscreen = True", "[screen]\nfullscreen = \"true\"", "small letters"),
        ("[player1]\nname = True Grit", "[player1]\nname = \"True Grit\"", "needs quotes"),
        ("[keyboard]\nby_place = TRUE# me", "[keyboard]\nby_place = \"true\"", "small letters"),
        ("[player1]\ncolour = #ff8000", "[player1]\ncolour = \"#ff8000\"", "needs quotes"),
        ("[maze]\nlast_maze = \"C:\\Users\\Ann\\a.png\"", "[maze]\nlast_maze = 'C:\\Users\\Ann\\a.png'", "backslashes"),
        ("[maze]\nlast_maze = \"C:\\temp\\new.png\"", "[maze]\nlast_maze = 'C:\\temp\\new.png'", "backslashes"),
        ("[maze]\nlast_maze = “C:\\temp\\new.png”", "[maze]\nlast_maze = 'C:\\temp\\new.png'", "backslashes"),
    ] {
        let ((prefs, errors, saved), (wanted, no_errors, _)) = (load_and_save(typed), load_and_save(clean));
        assert_eq!((&prefs, no_errors), (&wanted, vec![]), "{typed}");
        assert!(errors.len() == 1 && errors[0].contains("line 4: ") && errors[0].contains(cause), "{errors:?}");
        assert!(saved.contains("music = 30") && saved.contains("# me") == typed.contains("# me"), "{saved}");
    }
    assert_eq!(load_and_save("[maze]\nlast_maze = \"C:\\\\temp\"\n[player1]\nname = \"The “Hat”\"").1, [""; 0]);
}

#[test]
fn a_line_that_cannot_be_understood_is_named_in_plain_words_and_costs_no_other() {
    for (typed, error) in [
        ("[player1]\nname = \"Ann", "line 4: a quote is not closed"),
        ("music = 50", "line 3: this is given twice"),
        ("My settings", "line 3: a line must be like"),
        ("[player1\nname = \"Ann\"", "line 3: a heading must be like"),
        ("[keys1]\nup = [\"W\"", "line 4: a bracket is not closed"),
        ("effects = 70%", "line 3: \"effects\" must be a whole number"),
        ("effects =", "line 3: what follows ="),
    ] {
        let (prefs, errors, saved) = load_and_save(typed);
        assert!(errors.len() == 1 && errors[0].contains(error), "{typed}: {errors:?}");
        let saved = saved.replace("\"70%\"", "70%");
        assert!(typed.lines().all(|line| saved.contains(line)) && saved.contains("music = 30"), "{saved}");
        assert_eq!(prefs.players[0], Prefs::default().players[0]);
    }
}

#[test]
fn old_mac_line_ends_and_a_number_in_quotes_are_read() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("preferences.toml"), "# mine\r[sound]\rmusic = \"20\"\r").unwrap();
    let (file, prefs) = PrefsFile::load(&Files::new(Some(folder.path().into())).unwrap(), games::settings());
    assert_eq!((prefs.get(&MUSIC_VOLUME), file.errors), (20, vec![]));
}

#[test]
fn a_damaged_list_of_rooms_is_named_by_a_buddy() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("rooms.json"), "{\n,").unwrap();
    let silent_host = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let mut buddy = std::process::Command::new(env!("CARGO_BIN_EXE_coinbox"));
    buddy.env("COINBOX_DATA_DIR", home.path()).args([
        "buddy",
        "--host",
        &silent_host.local_addr().unwrap().to_string(),
    ]);
    let mut buddy = Process(buddy.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let said = BufReader::new(buddy.0.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(said.contains("rooms.json is damaged") && said.contains("line 2"), "{said}");
}

#[test]
fn a_nickname_loses_its_curly_quotes() {
    let home = tempfile::tempdir().unwrap();
    for nickname in ["“Two Words”", "\"Two Words” # me", "„Two Words“"] {
        fs::write(home.path().join("player.settings"), format!("Nickname = {nickname}\n")).unwrap();
        let (_, said, _) = coinbox(home.path(), "worms check player.settings --json");
        assert!(said.contains("\"Nickname\":\"Two Words\""), "{said}");
    }
}

#[test]
fn a_name_with_a_loose_accent_or_a_non_breaking_space_is_the_plain_name() {
    let (typed, plain) = ("Zoe\u{308}\u{a0}Le\u{301}vesque-Roy", "Zoë Lévesque-Roy");
    assert_eq!(&*load_and_save(&format!("[player1]\nname = \"{typed}\"")).0.players[0].name, plain);
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("player.settings"), format!("Nickname = {typed}\n")).unwrap();
    let (_, said, _) = coinbox(home.path(), "worms check player.settings --json");
    assert!(said.contains(plain), "{said}");
}

#[test]
fn what_killed_saves_left_is_swept_and_a_save_under_way_is_not() {
    let (data, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let names = [".tmpA1b2C3", ".tmp-coinbox-A1b2C3", ".tmp-coinbox-locked", ".tmpFresh1", ".tmp-notes"];
    let folders = [data.path().to_owned(), data.path().join("replays"), elsewhere.path().to_owned()];
    let mut locks = Vec::new();
    for folder in &folders {
        fs::create_dir_all(folder).unwrap();
        names.iter().for_each(|name| fs::write(folder.join(name), "half").unwrap());
        let open = |name: &str| File::options().write(true).open(folder.join(name)).unwrap();
        for old in [names[0], names[4]] {
            open(old).set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
        }
        locks.push(open(names[2]));
        locks.last().unwrap().lock().unwrap();
    }
    let disk = Files::new(Some(data.path().into())).unwrap();
    folders[1..].iter().for_each(|folder| disk.write(&folder.join("saved"), b"whole").unwrap());
    let left = folders.map(|folder| names.map(|name| folder.join(name).exists()));
    let ours = [false, false, true, true, true];
    assert_eq!(left, [ours, ours, [true, false, true, true, true]]);
}
