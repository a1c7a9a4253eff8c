//! The executable, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Duration;

use coinbox::games::zappy::recording::Recording;
use coinbox::games::zappy::viewer::WorldView;
use coinbox::platform::disk::Files;

use crate::desktop::Process;

pub const COINBOX: &str = env!("CARGO_BIN_EXE_coinbox");

pub fn zappy(arguments: &str) -> Command {
    let mut command = Command::new(COINBOX);
    command.arg("zappy").args(arguments.split(' '));
    command
}

/// Gives the server and its port.
pub fn serve(command: &mut Command) -> (Process, String) {
    let mut server = Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let notice = BufReader::new(server.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(notice.contains("--bind"), "{notice}");
    (server, notice.split_once("127.0.0.1:").unwrap().1.split(' ').next().unwrap().to_owned())
}

pub fn call(port: &str, first: &str) -> BufReader<TcpStream> {
    let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    stream.set_write_timeout(Some(Duration::from_millis(200))).unwrap();
    stream.write_all(first.as_bytes()).unwrap();
    BufReader::new(stream)
}

pub fn lines(client: &mut BufReader<TcpStream>, count: usize) -> Vec<String> {
    client.lines().take(count).map(Result::unwrap).collect()
}

fn played_through(path: &std::path::Path) -> anyhow::Result<WorldView> {
    let (mut recording, mut mirror) = (Recording::open(&Files::new(Some(path.into()))?, path)?, WorldView::default());
    recording.play(u64::MAX, usize::MAX, &mut |line| mirror.handle_line(line))?;
    Ok(mirror)
}

#[test]
fn a_turbo_match_is_won_summed_up_and_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let tape = folder.path().join("match.zappy");
    let (mut server, port) =
        serve(zappy("server -p 0 -x 10 -y 10 -n a b -c 6 -f 20 --seed 3 --turbo --json --record").arg(&tape));
    let refused = zappy(&format!("ai -p {port} -n c")).output().unwrap();
    assert!(refused.status.code() == Some(1) && String::from_utf8_lossy(&refused.stderr).contains("no team c"));
    let ai = zappy(&format!("ai -p {port} -n a -h 127.0.0.1")).output().unwrap();
    assert!(ai.status.success() && String::from_utf8_lossy(&ai.stdout).contains("level 8"));
    let summary: serde_json::Value = serde_json::from_reader(server.0.stdout.take().unwrap()).unwrap();
    assert!(summary["winner"] == "a" && summary["seed"] == 3 && server.0.wait().unwrap().success());
    assert_eq!(played_through(&tape).unwrap().winner.as_deref(), Some("a"));
    assert_eq!(zappy("server -p 0 -n a --record").arg(&tape).output().unwrap().status.code(), Some(1));
}

#[test]
fn the_sample_recording_plays_and_a_damaged_one_is_named() {
    let sample = include_str!("sample.zappy");
    let file = tempfile::NamedTempFile::new().unwrap();
    let played = |text: String| std::fs::write(&file, text).map(|()| played_through(file.path())).unwrap();
    for text in [sample.to_owned(), format!("\u{feff}{}", sample.replace('\n', "\r\n"))] {
        assert_eq!(played(text).unwrap().players[&0].level, 2);
    }
    let error = |text: String| format!("{:#}", played(text).err().unwrap());
    assert!(error(sample.replace("@300", "@x")).contains("line 12: a damaged time"));
    assert!(error(sample.replace("recording 1", "recording 2")).contains("newer Coinbox"));
    assert!(error(sample.replace("recording 1", "recording 0")).ends_with("there is no version 0 of a recording"));
}

#[test]
fn rude_clients_harm_nobody_else() {
    let (_server, port) = serve(&mut zappy("server -p 0 -x 200 -y 200 -n a -c 9 -f 50"));
    let _silent = call(&port, "");
    let _deaf = call(&port, &format!("GRAPHIC\n{}", "mct\n".repeat(1000)));
    let mut flood = call(&port, "a\n");
    let _ = flood.get_mut().write_all(&[b'\n'; 1 << 20]);
    let mut endless = call(&port, &format!("a\n{}", "x".repeat(50_000)));
    let mut polite = call(&port, "a\r\nLeft\r\n");
    assert_eq!(lines(&mut polite, 4)[2..], ["200 200", "ok"]);
    endless.get_mut().write_all(b"\nLeft\n").unwrap();
    assert_eq!(lines(&mut endless, 5)[3..], ["ko", "ok"]);
}

#[cfg(unix)]
#[test]
fn callers_wait_while_descriptors_are_out_and_ctrl_c_ends_cleanly() {
    let script = "ulimit -n 32; exec \"$0\" zappy server -p 0 -n a";
    let (mut server, port) = serve(Command::new("sh").args(["-c", script, COINBOX]));
    let mut player = call(&port, "a\n");
    let crowd: Vec<_> = (0..40).map(|_| call(&port, "")).collect();
    let mut late = call(&port, "");
    player.get_mut().write_all(b"Left\n").unwrap();
    assert_eq!(lines(&mut player, 4)[3], "ok");
    drop(crowd);
    assert_eq!(lines(&mut late, 1), ["WELCOME"]);
    Command::new("sh").args(["-c", &format!("kill -INT {}", server.0.id())]).status().unwrap();
    let mut summary = String::new();
    server.0.stdout.take().unwrap().read_to_string(&mut summary).unwrap();
    assert!(summary.contains("a: 1 born") && server.0.wait().unwrap().success());
}

#[test]
fn bad_flags_are_named() {
    for (flags, words) in [
        ("-n a a", "twice"),
        ("-n GRAPHIC", "GUI"),
        ("-n a -x 1001", "1..=1000"),
        ("-n a -f 0", "--freq"),
        ("-x 9", "--names"),
    ] {
        let output = zappy(&format!("server -p 0 {flags}")).output().unwrap();
        assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains(words), "{flags}");
    }
}
