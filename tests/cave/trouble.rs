//! A database that is damaged, newer or out of reach, and two programs on one cave.

use std::fs;
use std::path::Path;

use coinbox::controls::Key;
use coinbox::games::cave::monitor::MonitorConfig;
use coinbox::games::cave::screens::enter;
use coinbox::platform::database::Database;
use coinbox::sim::Rng;

use crate::desktop::Cabinet;
use crate::kit::{Cave, Server, run, says};
use crate::screens::{open, write};

fn sample() -> Vec<u8> {
    miniz_oxide::inflate::decompress_to_vec_zlib(include_bytes!("format-1.redb.zlib")).unwrap()
}

fn go_in(cabinet: &mut Cabinet) {
    let terminal = enter(&cabinet.cx).unwrap();
    open(cabinet, terminal);
}

fn take_the_lamp(cabinet: &mut Cabinet) {
    ["n", "take lamp"].into_iter().for_each(|line| write(cabinet, line, &[Key::Enter]));
    cabinet.expect("You take a brass lamp");
}

#[test]
fn a_damaged_database_gives_an_error_or_records_that_were_stored() {
    let (folder, good, mut random) = (tempfile::tempdir().unwrap(), sample(), Rng::new(1));
    let peek = |bytes: &[u8]| {
        fs::write(folder.path().join("world"), bytes).unwrap();
        Database::peek(&folder.path().join("world")).ok()
    };
    let (records, used) = (peek(&good).unwrap(), Vec::from_iter((0..good.len()).filter(|&at| good[at] != 0)));
    let refused = (0..200).filter(|round| {
        let (mut bad, reach) = (good.clone(), if round % 4 == 0 { 60 } else { used.len() });
        bad[used[random.below(reach as u32) as usize]] ^= 1 << random.below(8);
        bad.truncate(if round % 10 == 0 { random.below(good.len() as u32) as usize } else { good.len() });
        peek(&bad).inspect(|read| assert!(*read == records, "round {round}")).is_none()
    });
    assert!(refused.count() > 50);
}

#[test]
fn a_damaged_or_newer_cave_is_named_and_left_alone_and_the_window_plays_on() {
    let newer = |path: &Path| Database::open(path).unwrap().unwrap().write(&[(vec![0], Some(vec![3]))]).unwrap();
    let damaged = |path: &Path| {
        let good = fs::read(path).unwrap();
        fs::write(path, Vec::from_iter(good.iter().map(|&byte| if byte == b'q' { b'p' } else { byte }))).unwrap();
    };
    let emptied = |path: &Path| fs::write(path, "").unwrap();
    for (spoil, cause) in [(newer as fn(&Path), "newer Coinbox"), (damaged, "corrupted"), (emptied, "empty")] {
        let mut cabinet = Cabinet::new("");
        let path = cabinet.data.path().join("cave/world.redb");
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(&path, sample()).unwrap();
        spoil(&path);
        let before = fs::read(&path).unwrap();
        let (status, said) = run(cabinet.data.path(), &["cave", "serve", "--port", "0", "--http-port", "0"]);
        assert!(status == 1 && said.contains("world.redb") && said.contains(cause), "{said}");
        go_in(&mut cabinet);
        assert!(cabinet.expect("The cave cannot be saved").shows("cave/world.redb"));
        take_the_lamp(&mut cabinet);
        drop(cabinet.stack);
        assert!(fs::read(&path).unwrap() == before, "{cause}");
    }
}

#[test]
fn a_window_comes_into_the_cave_that_a_server_is_running() {
    let mut cabinet = Cabinet::new("");
    let server = Server::start(cabinet.data.path());
    let mut bob = server.call();
    bob.ask("create Bob secret");
    go_in(&mut cabinet);
    cabinet.expect("With you: Bob");
    says(bob.reply().unwrap(), "Player1 steps out of the shadows");
    take_the_lamp(&mut cabinet);
    drop(server);
    go_in(&mut cabinet);
    cabinet.expect("a brass lamp");
}

#[test]
fn a_windows_cave_plays_on_while_the_disk_is_full_and_catches_up() {
    let mut cave = Cave::on(Default::default(), MonitorConfig { must_save: false, ..MonitorConfig::DEFAULT });
    cave.join("Ann");
    cave.disk_is_full = true;
    says(cave.line("Ann", "n"), "No space left on device. You can play on");
    says(cave.line("Ann", "take lamp"), "You take a brass lamp");
    says(cave.join("Bob"), "cannot be saved");
    cave.disk_is_full = false;
    cave.pass(3);
    says(cave.heard("Ann"), "The cave is saved");
    assert_eq!(cave.restarted().score("Ann"), cave.score("Ann"));
    assert!(cave.score("Ann") > 0);
}

#[test]
fn a_corrupt_cave_names_its_backup_and_is_restored_from_it() {
    let home = tempfile::tempdir().unwrap();
    let (home, world, backups) = (home.path(), home.path().join("cave/world.redb"), home.path().join("cave/backups"));
    fs::create_dir_all(&backups).unwrap();
    fs::write(&world, sample()).unwrap();
    for name in ["01-01", "01-02", "02-01", "03-01", "03-02", "03-03"] {
        let old = fs::File::create(backups.join(format!("auto-2001-01-{name}0000.redb"))).unwrap();
        old.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let server = Server::start(home);
    // The new one, two more of the newest, and the last of the day before them.
    let is_pruned =
        || fs::read_dir(&backups).unwrap().count() == 4 && backups.join("auto-2001-01-02-010000.redb").exists();
    crate::desktop::eventually("a backup", || is_pruned().then_some(()));
    says(run(home, &["cave", "restore"]).1, "stop it first");
    drop(server);
    let mut bytes = fs::read(&world).unwrap();
    bytes[4096..].fill(7);
    fs::write(&world, &bytes).unwrap();
    let said = run(home, &["cave", "serve", "--port", "0", "--http-port", "0"]).1;
    says(&said, "it is corrupted; `coinbox cave restore` puts back the newest backup");
    let (status, said) = run(home, &["cave", "restore"]);
    assert!(
        status == 0 && fs::read(said.trim_end_matches(['.', '\n']).rsplit(' ').next().unwrap()).unwrap() == bytes,
        "{said}"
    );
    says(Server::start(home).call().ask("connect Ann secret").unwrap(), "a silver shuttle");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs a mount namespace"]
fn a_cave_on_a_full_disk_is_backed_up_to_another_running_or_not() {
    let top = tempfile::tempdir().unwrap();
    fs::write(top.path().join("sample"), sample()).unwrap();
    fs::write(top.path().join("big.cave"), format!("var big\n{}", "# A long comment.\n".repeat(300_000))).unwrap();
    let script = r#"set -e; mkdir full; mount -t tmpfs -o size=8m none full; mkdir full/cave; cp sample full/cave/world.redb
        "$0" cave serve --port 0 --http-port 0 > said & trap 'kill -9 $! 2>/dev/null || true' EXIT
        for try in $(seq 600); do grep -q telnet said && break; sleep 0.05; done
        cat /dev/zero > full/filler || true
        "$0" cave compile big.cave && exit 1
        "$0" cave backup running/cave/world.redb; kill -9 $!; wait $! || true
        cat /dev/zero >> full/filler || true
        "$0" cave backup stopped/cave/world.redb"#;
    let mut shell = std::process::Command::new("unshare");
    shell
        .args(["-m", "sh", "-c", script, env!("CARGO_BIN_EXE_coinbox")])
        .current_dir(&top)
        .env("COINBOX_DATA_DIR", "full");
    assert!(shell.status().unwrap().success());
    says(run(&top.path().join("running"), &["cave", "disassemble", "big"]).1, "var keeper.big");
    says(run(&top.path().join("stopped"), &["cave", "source", "Ann"]).1, "room attic");
}
