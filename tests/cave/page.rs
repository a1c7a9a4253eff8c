//! The web page: its server's guards, and the page itself in a browser.

use std::io::Write as _;
use std::net::TcpStream;

use crate::kit::{Server, says, script};

const POST: &str = "POST /say HTTP/1.1\r\nContent-Type: application/json";

fn login(verb: &str, name: &str, password: &str) -> String {
    format!(r#"{{"{verb}": {{"name": "{name}", "password": "{password}"}}}}"#)
}

fn cookie_of(reply: &str) -> String {
    format!("Cookie: {}", reply.split("set-cookie: ").nth(1).expect(reply).split(';').next().unwrap())
}

#[test]
fn only_the_caves_own_names_are_served() {
    let cases: [(&[&str], &[&str], &[&str]); 3] = [
        (
            &[],
            &["localhost:PORT", "[::1]:PORT", "192.168.1.9:PORT", "attic-pc", "Attic.local"],
            &["rebind.test:PORT", "localhost.rebind.test"],
        ),
        (&["--behind-proxy"], &["cave.example.org"], &["rebind.test:PORT"]),
        (&["--behind-proxy", "--host-name", "cave.example.org"], &["CAVE.example.org:443"], &["rebind.test"]),
    ];
    for (flags, served, refused) in cases {
        let home = tempfile::tempdir().unwrap();
        let server = Server::with(home.path(), flags);
        for (host, status) in served.iter().map(|host| (host, "200 OK")).chain(refused.iter().map(|host| (host, "421")))
        {
            let host = host.replace("PORT", server.web.split(':').nth(1).unwrap());
            let mut stream = TcpStream::connect(&server.web).unwrap();
            write!(stream, "GET /manual.html HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
            says(&std::io::read_to_string(stream).unwrap()[..20], status);
        }
    }
}

#[test]
fn failed_logins_and_idle_connections_keep_nobody_out() {
    let home = tempfile::tempdir().unwrap();
    let server = Server::with(home.path(), &[]);
    for _ in 0..2100 {
        says(server.http(POST, &login("connect", "Nobody", "guess")), "Nobody here has that name");
    }
    let _idle = Vec::from_iter((0..800).map(|_| TcpStream::connect(&server.web).unwrap()));
    says(server.http(POST, &login("create", "Ann", "secret")), "202");
}

#[test]
fn a_second_login_drops_nothing_and_a_wrong_one_changes_nothing() {
    let home = tempfile::tempdir().unwrap();
    let server = Server::start(home.path());
    let register = || cookie_of(&server.http(POST, &login("create", "Ann", "secret")));
    std::thread::scope(|scope| [scope.spawn(register), scope.spawn(register)].map(|press| press.join().unwrap()));
    let cookie = register();
    let post = |cookie: &str, body: &str| server.http(&format!("{POST}\r\n{cookie}"), body);
    post(&cookie, r#"{"line": "north then take lamp"}"#);
    let refusal = post(&cookie, &login("connect", "Ann", "wrong one"));
    assert!(refusal.contains("That password is wrong") && !refusal.contains("set-cookie"), "{refusal}");
    says(post(&cookie, r#"{"line": "look"}"#), "202");
    let cookie = cookie_of(&post(&cookie, &login("connect", "Ann", "secret")));
    says(server.http(&format!("GET /hear?after=0 HTTP/1.1\r\n{cookie}"), ""), r#""carried":["lamp"]"#);
}

#[test]
#[ignore = "needs Chromium, ChromeDriver and nginx"]
fn the_page_plays_and_builds_on_phones_through_a_suspended_tab_and_behind_tls() {
    script("browser.py", "");
}
