//! Ctrl-C, `kill` and closed pipes, for the commands that have no window.

use std::process::{Command, Stdio};

use crate::commands::host;
use crate::process::{COINBOX, Process};

const SIGNALS: [&str; 2] = ["INT", "TERM"];

impl Process {
    pub fn signal(&self, signal: &str) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", self.child.id())]).status().unwrap().success()
        );
    }

    #[track_caller]
    fn stops_at(&mut self, signal: &str) {
        self.signal(signal);
        assert_eq!(self.exit_code(), 0, "{:#?}", self.printed);
    }
}

#[test]
fn a_buddy_takes_its_leave_and_a_host_closes_its_room() {
    for signal in SIGNALS {
        let (mut host, port) = host("worms", "--bind 127.0.0.1 --open --start-at 9");
        let [mut ann, mut bob] =
            ["Ann", "Bob"].map(|name| Process::coinbox(&format!("buddy -h 127.0.0.1:{port} -n {name}")));
        ["Ann joined.", "Bob joined."].into_iter().for_each(|words| _ = host.line(words));
        ann.stops_at(signal);
        host.line("Ann left.");
        host.stops_at(signal);
        bob.line("The room was closed.");
    }
}

#[test]
fn every_server_ends_well() {
    for signal in SIGNALS {
        for (command, first_words) in [
            ("cave serve --port 0 --http-port 0", "takes telnet"),
            ("host cave --headless --bind 127.0.0.1 --port 0", "is open"),
            ("qwar board --port 0 --http-port 0", "takes runs"),
        ] {
            let mut server = Process::coinbox(command);
            server.line(first_words);
            server.stops_at(signal);
        }
        let mut server = Process::coinbox("zappy server -p 0 -n a --json");
        let port = server.line("listening").split([':', ' ']).find_map(|word| word.parse::<u16>().ok()).unwrap();
        let mut gui = std::net::TcpStream::connect(("127.0.0.1", port)).unwrap();
        std::io::Write::write_all(&mut gui, b"GRAPHIC\n").unwrap();
        let mut ai = Process::coinbox(&format!("zappy ai -h 127.0.0.1 -p {port} -n a"));
        assert!(std::io::BufRead::lines(std::io::BufReader::new(gui)).any(|line| line.unwrap().starts_with("ppo")));
        ai.stops_at(signal);
        ai.line("players were born");
        server.stops_at(signal);
        server.line("\"teams\"");
    }
}

#[test]
fn a_server_under_nohup_outlives_its_terminal() {
    let script = format!("trap '' HUP; exec '{COINBOX}' host worms --headless --json --bind 127.0.0.1 --port 0 --open");
    let mut host = Process::start(Command::new("sh").args(["-c", &script]));
    let port = host.event("open")["port"].clone();
    host.signal("HUP");
    let _buddy = Process::coinbox(&format!("buddy -h 127.0.0.1:{port}"));
    host.line("Dummy joined.");
}

fn help_lines(command: &clap::Command, words: &str) -> Vec<String> {
    let below = command.get_subcommands().flat_map(|sub| help_lines(sub, &format!("{words} {}", sub.get_name())));
    below.chain([format!("{words} --help")]).collect()
}

#[test]
fn no_command_minds_closed_pipes() {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("map"), "x x\nx x").unwrap();
    std::fs::write(home.path().join("rules"), "Gaps = 1").unwrap();
    let succeeding = "--version,maze new m.png --size 99x99 --seed 1,maze check m.png,worms check rules,qwar check map,qwar map,\
        qwar scores,simulate qwar map --bots 1 --record r,replay r --verify,cave disassemble,cave export out,cave backup,\
        bench --frames 1,host maze m.png --headless --bind 127.0.0.1 --port 0 --start-at 0 --bots 1 --rounds 1";
    let lines = help_lines(&coinbox::cli::command(), "").into_iter().chain(succeeding.split(',').map(String::from));
    for (line, status) in lines.map(|line| (line, 0)).chain([("replay map".into(), 1), ("--nonsense".into(), 2)]) {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let mut command = Command::new(COINBOX);
        command.current_dir(&home).env("COINBOX_DATA_DIR", home.path()).stdout(closed()).stderr(closed());
        assert_eq!(command.args(line.split_whitespace()).status().unwrap().code(), Some(status), "{line}");
    }
}
