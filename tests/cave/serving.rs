//! The real server and the commands.

use std::fs;
use std::io::{BufRead as _, BufReader, Read as _, Write as _};
use std::net::TcpStream;
use std::time::Duration;

use coinbox::games::cave::lang::DefKind;
use coinbox::games::cave::world::{Place, World};
use coinbox::platform::database::Database;
use coinbox::sim::Rng;

use crate::kit::{ATTIC, Server, run, says};

fn stored(home: &std::path::Path) -> World {
    World::load(&Database::open(&home.join("cave/world.redb")).unwrap().unwrap().read().unwrap(), 0).unwrap()
}

#[test]
fn the_line_port_answers_commands_sent_ahead() {
    let home = tempfile::tempdir().unwrap();
    let server = Server::start(home.path());
    let mut ann = server.call();
    let mut heard = ann.ask(b"create Ann secret\r\nsay h\xc3\xa9x\x08").unwrap();
    while !heard.contains("You say") {
        heard += &ann.reply().unwrap();
    }
    says(&heard, "Would you like instructions?");
    says(&heard, "You say, \"hé\"");
    says(ann.ask("x".repeat(5000)).unwrap(), "longer than 1000 bytes");
    assert_eq!(ann.ask("").unwrap(), "\r\n> ");
}

#[test]
fn the_commands_reach_a_running_cave_and_a_second_server_is_refused() {
    let (home, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (home, other, server) = (home.path(), other.path(), Server::start(home.path()));
    let path = |name: &str| other.join(name).to_str().unwrap().to_owned();
    let mut ann = server.call();
    ann.ask("create Ann secret");
    let (status, said) = run(home, &["cave", "serve", "--port", "0", "--http-port", "0"]);
    assert!(status == 1 && said.contains("another Coinbox is running the cave"), "{said}");
    fs::write(path("attic.cave"), ATTIC).unwrap();
    assert_eq!(run(home, &["cave", "compile", &path("attic.cave")]).0, 1);
    fs::write(path("attic.cave"), format!("\u{feff}{ATTIC}ON Jump: say 1 + 2\nEND").replace('\n', "\r\n")).unwrap();
    assert_eq!(run(home, &["cave", "compile", &path("attic.cave")]), (0, "Merged: 1 room.\n".into()));
    says(["e", "n", "u"].map(|way| ann.ask(way).unwrap()).concat(), "The Attic");
    says(run(home, &["cave", "disassemble", "attic"]).1, "0002  Binary     Add");
    run(home, &["cave", "export", &path("out")]);
    says(run(home, &["cave", "compile", "--as", "cave", &path("out/cave.cave")]).1, "Nothing has changed");
    assert_eq!(run(home, &["cave", "backup", &path("cave/world.redb")]).0, 0);
    assert_eq!(run(home, &["cave", "backup", &path("cave/world.redb")]).0, 1);
    let password = run(other, &["cave", "password", "ann"]).1;
    let restored = Server::start(other);
    says(
        restored.call().ask(format!("connect Ann {}", password.trim().rsplit(' ').next().unwrap())).unwrap(),
        "The Attic",
    );
}

#[test]
fn the_page_guards_its_cookie_and_refuses_other_sites() {
    let home = tempfile::tempdir().unwrap();
    let (server, json) = (Server::start(home.path()), "POST /say HTTP/1.1\r\nContent-Type: application/json");
    let create = r#"{"create": {"name": "Ann", "password": "secret"}}"#;
    says(server.http(&format!("{json}\r\nOrigin: http://elsewhere.example"), create), "403");
    says(server.http(&format!("{json}\r\nSec-Fetch-Site: cross-site"), create), "403");
    says(server.http("POST /say HTTP/1.1\r\nContent-Type: text/plain", create), "403");
    says(server.http(json, r#"{"line": "look"}"#), "401");
    let reply = server.http(json, create);
    says(&reply, "HttpOnly; SameSite=Strict");
    let cookie = reply.split("set-cookie: ").nth(1).unwrap().split(';').next().unwrap();
    says(server.http(&format!("GET /hear?after=0 HTTP/1.1\r\nCookie: {cookie}"), ""), "The Mill Yard");
}

#[cfg(target_os = "linux")]
#[test]
fn the_control_socket_is_private_and_works_in_a_deep_folder_and_after_a_crash() {
    use std::os::unix::fs::PermissionsExt as _;
    let top = tempfile::tempdir().unwrap();
    let home = top.path().join("deep".repeat(40));
    let control = home.join("cave/control");
    drop(Server::start(&home));
    fs::set_permissions(&control, fs::Permissions::from_mode(0o777)).unwrap();
    let server = Server::start(&home);
    assert_eq!(fs::metadata(&control).unwrap().permissions().mode() & 0o777, 0o700);
    server.call().ask("create Ann secret");
    assert_eq!(run(&home, &["cave", "keeper", "Ann"]), (0, "Ann is now a keeper.\n".into()));
    says(run(&home, &["cave", "keeper", "Bob"]).1, "no player called \"Bob\"");
}

/// Reads one response from a connection that stays open.
fn response(stream: &mut BufReader<TcpStream>) -> String {
    let head = Vec::from_iter(stream.lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    stream.read_exact(&mut body).unwrap();
    format!("{}\n\n{}", head.join("\n"), String::from_utf8_lossy(&body))
}

#[test]
fn one_web_connection_carries_pipelined_requests_a_large_body_and_a_long_poll() {
    let home = tempfile::tempdir().unwrap();
    let server = Server::start(home.path());
    let mut page = BufReader::new(TcpStream::connect(&server.web).unwrap());
    page.get_ref().set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    let request = |line: &str, cookie: &str, body: &str| {
        let length = body.len();
        format!(
            "{line} HTTP/1.1\r\nCookie: {cookie}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        )
    };
    let create = request("POST /say", "", r#"{"create": {"name": "Ann", "password": "secret"}}"#);
    write!(page.get_mut(), "{}{}{create}", request("GET /title.ttf", "", ""), request("GET /nothing", "", "")).unwrap();
    says(response(&mut page), "font/ttf");
    says(response(&mut page), "404");
    let created = response(&mut page);
    let cookie = created.split("set-cookie: ").nth(1).unwrap().split(';').next().unwrap();
    let mut ask = |line: &str, body: &str| {
        page.get_mut().write_all(request(line, cookie, body).as_bytes()).unwrap();
        response(&mut page)
    };
    says(ask("GET /hear?after=0", ""), "The Mill Yard");
    let draft = format!(r#"{{"draft": {{"step": "check", "source": "var x{}"}}}}"#, " ".repeat(200_000));
    says(ask("POST /say", &draft), "202");
    says(ask("GET /hear?after=1", ""), "No mistakes: 1 variable");

    page.get_mut().write_all(request("GET /hear?after=2", cookie, "").as_bytes()).unwrap();
    server.call().ask("create Bob secret");
    says(response(&mut page), "Bob steps out of the shadows");
    page.get_mut().write_all(request("POST /say", "", &" ".repeat(5000)).as_bytes()).unwrap();
    says(response(&mut page), "413");
}

/// The server is killed while a player takes, banks and walks as fast as it answers.
fn survive_kills(kills: u32) {
    let (home, mut random, mut banked) = (tempfile::tempdir().unwrap(), Rng::new(8), 0);
    let (home, source) = (home.path(), home.path().join("mint.cave"));
    let mint = "room mint \"The Mint\"\nlockers\nentrance up from cave.scaffold\nexit out to mint\non enter: move coin to mint\nend";
    fs::write(&source, format!("{mint}\nobject coin \"a coin\"\nvalue 1\nin mint\nend")).unwrap();
    assert_eq!(run(home, &["cave", "compile", source.to_str().unwrap()]).0, 0);
    let server = Server::start(home);
    let mut ann = server.call();
    ["create Ann secret", "e", "n", "u"].into_iter().for_each(|line| _ = ann.ask(line).unwrap());
    drop(server);
    for _ in 0..kills {
        let server = Server::start(home);
        let mut ann = server.call();
        says(ann.ask("connect Ann secret").unwrap(), "The Mint");
        let pause = Duration::from_micros(random.below(15_000).into());
        let killer = std::thread::spawn(move || (std::thread::sleep(pause), drop(server)));
        let replies =
            ["out", "take coin", "bank coin"].into_iter().cycle().take(100_000).map_while(|line| ann.ask(line));
        let acknowledged = banked + replies.filter(|reply| reply.contains("earns you")).count() as u32;
        killer.join().unwrap();
        let world = stored(home);
        let ann = world.player(world.player_named("Ann").unwrap());
        banked = ann.banked.get("a coin").map_or(0, |&(times, _)| times);
        assert!((acknowledged..=acknowledged + 1).contains(&banked) && ann.points == 3 + banked);
        let mut placed = world.definitions().filter(|(_, def)| def.kind == DefKind::Object && def.home.is_some());
        assert!(placed.all(|(id, _)| matches!(world.place(id), Place::Room(_))));
    }
    assert!(kills < 100 || banked > 20, "only {banked} deposits were put at risk");
}

#[test]
fn a_few_kills_lose_nothing() {
    survive_kills(5);
}

#[test]
#[ignore = "slow"]
fn a_hundred_kills_lose_nothing() {
    survive_kills(100);
}

#[test]
fn a_cave_of_format_1_still_opens() {
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join("cave")).unwrap();
    let file = miniz_oxide::inflate::decompress_to_vec_zlib(include_bytes!("format-1.redb.zlib")).unwrap();
    fs::write(home.path().join("cave/world.redb"), file).unwrap();
    let server = Server::start(home.path());
    let mut ann = server.call();
    says(ann.ask("connect Ann secret").unwrap(), "a silver shuttle");
    says(ann.ask("source").unwrap(), "room attic");
}

#[cfg(unix)]
#[test]
fn ctrl_c_closes_the_cave_at_no_cost() {
    let home = tempfile::tempdir().unwrap();
    let mut server = Server::start(home.path());
    let mut ann = server.call();
    ["create Ann secret", "n"].into_iter().for_each(|line| _ = ann.ask(line).unwrap());
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", server.process.0.id())]).status().unwrap();
    says(std::io::read_to_string(&ann.0).unwrap(), "The cave is closing");
    assert!(server.process.0.wait().unwrap().success());
    let world = stored(home.path());
    assert_eq!(world.player(world.player_named("Ann").unwrap()).score(), 1);
}
