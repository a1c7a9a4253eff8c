//! Driving the game as a person would: the executable on a private X server, or its scenes alone.
//!
//! A test with an X server is `#[ignore]`d. It needs Xvfb, openbox, xdotool and ImageMagick.

#![allow(dead_code, unused_imports)]

mod cabinet;
mod reference;
mod screen;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub use cabinet::{Cabinet, FRAME};
pub use screen::Screen;

const PATIENCE: Duration = Duration::from_secs(60);

/// Ended when dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_for(why: &str, mut look: impl FnMut() -> Screen, is_right: impl Fn(&Screen) -> bool) -> Screen {
    let began = Instant::now();
    loop {
        let screen = look();
        if is_right(&screen) {
            return screen;
        } else if began.elapsed() > PATIENCE {
            screen.fail(why);
        }
        std::thread::yield_now();
    }
}

#[track_caller]
pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    while began.elapsed() < PATIENCE {
        match found() {
            Some(found) => return found,
            None => std::thread::sleep(Duration::from_millis(30)),
        }
    }
    panic!("waited in vain for {what}");
}

/// An X server with a window manager.
pub struct Desktop {
    display: String,
    manager: Option<Process>,
    _server: Process,
}

impl Desktop {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(server_flags: &[&str]) -> Self {
        let mut desktop = Self::without_manager(server_flags);
        desktop.manager = Some(Process(
            desktop.command("openbox").stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("openbox"),
        ));
        eventually("the window manager", || desktop.xdotool("get_num_desktops"));
        desktop
    }

    /// Here a window gets any size that it is given, as under a tiling manager.
    pub fn without_manager(server_flags: &[&str]) -> Self {
        let flags = ["-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Process(
            Command::new("Xvfb")
                .args(flags)
                .args(server_flags)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), manager: None, _server: server }
    }

    pub fn display(&self) -> &str {
        &self.display
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        command
    }

    /// `None` if it failed.
    pub fn xdotool(&self, script: &str) -> Option<String> {
        let output = self.command("xdotool").args(script.split_whitespace()).output().expect("xdotool");
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    /// The game's command, with `home` as its home and its data folder.
    pub fn coinbox(&self, home: &Path, arguments: &[&str]) -> Command {
        let mut command = self.command(option_env!("CARGO_BIN_EXE_coinbox").unwrap_or("coinbox"));
        command.env("HOME", home).env("COINBOX_DATA_DIR", home).args(arguments);
        command
    }

    /// Opens the game with no sound, at 640x480 unless the arguments give a size.
    pub fn open(&self, home: &Path, arguments: &[&str]) -> Game<'_> {
        let size: &[&str] = if arguments.contains(&"--window") { &[] } else { &["--window", "640x480"] };
        self.launch(self.coinbox(home, arguments).arg("--mute").args(size))
    }

    /// Runs a command that opens the game's window, and waits until that has the keyboard.
    pub fn launch(&self, command: &mut Command) -> Game<'_> {
        let windows = || self.xdotool("search --onlyvisible --name ^Coinbox$").unwrap_or_default();
        let before = windows();
        let process = Process(command.spawn().unwrap());
        let window = eventually("a window", || {
            windows().lines().find(|&id| before.lines().all(|old| old != id)).map(String::from)
        });
        let game = Game { desktop: self, window, process };
        game.focus();
        game
    }
}

pub struct Game<'a> {
    desktop: &'a Desktop,
    pub window: String,
    pub process: Process,
}

impl Game<'_> {
    /// An xdotool script, in which `WINDOW` stands for the game's.
    #[track_caller]
    pub fn act(&self, script: &str) {
        self.desktop.xdotool(&script.replace("WINDOW", &self.window)).expect(script);
    }

    pub fn focus(&self) {
        self.act(if self.desktop.manager.is_some() {
            "windowactivate --sync WINDOW"
        } else {
            "windowfocus --sync WINDOW"
        });
    }

    /// Taps keys, named as xdotool names them.
    pub fn keys(&self, keys: &str) {
        self.act(&format!("key --delay 60 {keys}"));
    }

    pub fn write(&self, text: &str) {
        assert!(self.desktop.command("xdotool").args(["type", "--delay", "25", text]).status().unwrap().success());
    }

    pub fn click(&self, words: &str) {
        let (x, y) = self.expect(words).find(words).unwrap();
        self.act(&format!("mousemove --window WINDOW {x} {y} click 1"));
    }

    pub fn screen(&self) -> Screen {
        let shoot = || {
            self.desktop
                .command("import")
                .args(["-silent", "-window", &self.window, "bmp3:-"])
                .output()
                .expect("import")
        };
        eventually("a screenshot", || Some(Screen(image::load_from_memory(&shoot().stdout).ok()?.into_rgb8())))
    }

    #[track_caller]
    pub fn until(&self, why: &str, is_right: impl Fn(&Screen) -> bool) -> Screen {
        wait_for(why, || self.screen(), is_right)
    }

    #[track_caller]
    pub fn expect(&self, words: &str) -> Screen {
        self.until(&format!("no {words:?} on screen"), |screen| screen.shows(words))
    }
}

/// A 640x448 maze: right from the start until the wall, then down to the finish.
pub fn corner_maze() -> image::RgbImage {
    image::RgbImage::from_fn(640, 448, |x, y| {
        let within = |left, top, right, bottom| (left..right).contains(&x) && (top..bottom).contains(&y);
        image::Rgb(match () {
            _ if within(90, 90, 110, 110) => [255, 0, 255],
            _ if within(300, 300, 380, 340) => [0, 255, 255],
            _ if within(60, 60, 380, 140) || within(300, 60, 380, 340) => [255; 3],
            _ => [0; 3],
        })
    })
}
