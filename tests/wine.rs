//! The Windows executable that `COINBOX_EXE` names, played by keys under Wine. See `.ci/other-targets`.

mod desktop;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::SystemTime;

use desktop::{Desktop, Game, Process, corner_maze, eventually};

/// An X server, and the Wine server that lives as long as it does.
struct Wine(Desktop);

impl Wine {
    fn start() -> Self {
        Self(Desktop::start())
    }

    fn command(&self, wine_arguments: &[&str], home: &Path, arguments: &[&str]) -> Command {
        let mut command = self.0.command("wine");
        command.args(wine_arguments).arg(std::env::var("COINBOX_EXE").expect("COINBOX_EXE"));
        command.arg("--data-dir").arg(home).args(["--window", "640x480"]).args(arguments).stderr(Stdio::null());
        command
    }

    fn open(&self, home: &Path, arguments: &[&str]) -> Game<'_> {
        self.0.launch(&mut self.command(&[], home, arguments))
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        // It ends only the programs of the prefix that `WINEPREFIX` names, which is these tests' own.
        for flag in ["-k", "-w"] {
            let _ = Command::new("wineserver").arg(flag).env("WINEPREFIX", env_prefix()).status();
        }
    }
}

fn env_prefix() -> String {
    std::env::var("WINEPREFIX").expect("WINEPREFIX")
}

#[track_caller]
fn close(mut game: Game) {
    game.keys("alt+F4");
    assert!(eventually("the exit", || game.process.0.try_wait().unwrap()).success());
}

/// Holds a key, and sees the picture change.
#[track_caller]
fn steer(game: &Game, key: &str) {
    let before = game.screen().0;
    game.act(&format!("keydown {key} sleep 1 keyup {key}"));
    game.until("nothing moves", |screen| screen.0 != before);
}

#[test]
fn all_five_games_are_played_by_keys() {
    let (wine, home) = (Wine::start(), tempfile::tempdir().unwrap());
    let maze = home.path().join("corner.png");
    corner_maze().save(&maze).unwrap();
    let game = wine.open(home.path(), &["maze", "play", maze.to_str().unwrap(), "--bots", "0"]);
    game.expect("brake");
    game.act("keydown Right");
    game.until("no wall was reached", |screen| screen.middle_of([255, 64, 64], 40).is_some_and(|(x, _)| x > 335));
    game.act("keyup Right keydown Down");
    game.expect("sets the first record");
    game.act("keyup Down");
    close(game);

    for name in ["worms", "qwar", "zappy"] {
        let game = wine.open(home.path(), &[name, "play"]);
        game.act("sleep 3");
        steer(&game, "Left");
        steer(&game, "Return");
        game.keys("Escape");
        game.expect("How to play");
        close(game);
    }

    let game = wine.open(home.path(), &["cave", "play"]);
    game.expect("leave");
    game.write("ay hello");
    game.keys("Home s End Return");
    game.expect("say hello");
    close(game);
}

#[test]
fn a_windows_guest_chats_and_races_in_a_linux_hosts_room() {
    let (wine, linux, homes) = (Wine::start(), Desktop::start(), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let maze = homes[0].path().join("corner.png");
    corner_maze().save(&maze).unwrap();
    let arguments = ["host", "maze", maze.to_str().unwrap(), "--bind", "127.0.0.1", "--port", "7391", "--open"];
    let host = linux.open(homes[0].path(), &arguments);
    let guest = wine.open(homes[1].path(), &["join", "127.0.0.1:7391"]);
    guest.expect("corner");
    guest.act("sleep 0.6");
    guest.keys("Return Tab");
    guest.write("good luck");
    guest.keys("Return");
    host.expect("good luck");
    host.keys("Return");
    guest.expect("brake");
    guest.until("the countdown never ends", |screen| !screen.shows("brake"));
    guest.act("keydown Right sleep 2.5 keyup Right keydown Down sleep 3 keyup Down");
    host.keys("Escape Up Up Return");
    host.expect("Player 2 wins");
    guest.expect("Player 2 wins");
}

#[test]
fn alt_enter_only_fills_the_screen_and_an_uncovered_window_is_repainted() {
    let (wine, home) = (Wine::start(), tempfile::tempdir().unwrap());
    assert!(wine.0.command("setxkbmap").arg("fr").status().unwrap().success());
    let game = wine.open(home.path(), &[]);
    game.expect("Quit");
    game.keys("Escape alt+Return");
    game.until("not fullscreen", |screen| screen.size() == (1920, 1080) && screen.shows("Close Coinbox"));
    game.keys("F11");
    game.until("not a window", |screen| screen.size() == (640, 480));
    game.keys("010");
    game.expect("Z Q S D");
    game.keys("Escape");
    game.click("Settings");
    let still = game.expect("Effects volume").0;
    game.act("windowminimize --sync WINDOW");
    game.focus();
    game.until("not repainted", |screen| screen.0 == still);
    close(game);
}

#[test]
fn the_game_goes_on_while_its_window_is_dragged() {
    let (wine, home) = (Wine::start(), tempfile::tempdir().unwrap());
    // In a desktop of its own Wine draws the title bar, and runs a modal loop for a drag as Windows does.
    let mut command =
        wine.command(&["explorer", "/desktop=own,1920x1080"], home.path(), &["worms", "play", "--players", "0"]);
    let _wine = Process(command.spawn().unwrap());
    let look = |crop: &str| {
        let mut import = wine.0.command("import");
        let picture = import.args(["-silent", "-window", "root", "-crop", crop, "bmp3:-"]).output().unwrap().stdout;
        image::load_from_memory(&picture).unwrap().into_rgb8()
    };
    let await_change = |what: &str, crop: &str| {
        let before = look(crop);
        eventually(what, || (look(crop) != before).then_some(()));
    };
    (0..3).for_each(|_| await_change("the game", "600x440+660+320"));
    let beside = look("100x100+400+400");
    wine.0.xdotool("mousemove 960 290 mousedown 1 sleep 0.3 mousemove 900 290 sleep 0.3 mousemove 660 290").unwrap();
    eventually("the window to move", || (look("100x100+400+400") != beside).then_some(()));
    (0..5).for_each(|_| await_change("a frame during the drag", "600x440+360+320"));
    wine.0.xdotool("mouseup 1").unwrap();
}

#[test]
fn an_error_is_printed_in_a_terminal_and_shown_in_a_box_after_a_double_click() {
    let (wine, home) = (Wine::start(), tempfile::tempdir().unwrap());
    let output = wine.command(&[], home.path(), &["lost.png"]).stderr(Stdio::piped()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("coinbox: lost.png"), "{output:?}");
    // `start` opens a program as Explorer does, with no stderr.
    let mut message_box = wine.0.launch(&mut wine.command(&["start", "/wait", "/unix"], home.path(), &["lost.png"]));
    message_box.keys("Return");
    assert_eq!(eventually("the exit", || message_box.process.0.try_wait().unwrap()).code(), Some(1));
}

#[test]
fn times_are_local() {
    let (wine, home) = (Wine::start(), tempfile::tempdir().unwrap());
    let tokyo_hour = || (SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() / 3600 + 9) % 24;
    let before = tokyo_hour();
    let mut command = wine.command(&[], home.path(), &["--version"]);
    let log =
        command.env("TZ", "Asia/Tokyo").env("COINBOX_LOG", "info").stderr(Stdio::piped()).output().unwrap().stderr;
    let log = String::from_utf8(log).unwrap();
    let hour: u64 = log.lines().find(|line| line.contains(" INFO ")).expect(&log)[..2].parse().unwrap();
    assert!([before, tokyo_hour()].contains(&hour), "{log}");
}
