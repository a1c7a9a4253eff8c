//! A monitor with a pretend clock and disk, and the real server as a process.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use coinbox::games::cave::monitor::{AdminCommand, Monitor, MonitorConfig, Storage};
use coinbox::games::cave::world::{Place, Record, World};
use coinbox::serve::{ClientEvent, ClientId, Origin, Outbox, Service};

use crate::desktop::Process;

pub const ATTIC: &str =
    "room attic \"The Attic\"\n\"Dust.\"\nentrance up from cave.scaffold\nexit down to cave.scaffold\n";

/// The writes since the test last looked, or `None` while the disk is full.
#[derive(Clone, Default)]
struct Writes(Rc<RefCell<Option<Vec<Vec<Record>>>>>);

impl Storage for Writes {
    fn write(&mut self, changes: &[Record]) -> anyhow::Result<()> {
        self.0.borrow_mut().as_mut().ok_or(anyhow::anyhow!("No space left on device"))?.push(changes.to_vec());
        Ok(())
    }

    fn back_up(&self, _: &Path, _: &[Record]) -> anyhow::Result<()> {
        anyhow::bail!("this disk is pretend")
    }
}

pub struct Cave {
    writes: Writes,
    pub monitor: Monitor,
    pub out: Outbox,
    pub now: Instant,
    pub disk: BTreeMap<Vec<u8>, Vec<u8>>,
    pub disk_is_full: bool,
    pub commits: usize,
    pub clients: BTreeMap<String, ClientId>,
}

impl Cave {
    pub fn new() -> Self {
        Self::on(BTreeMap::new(), MonitorConfig { rate_limits: false, ..MonitorConfig::DEFAULT })
    }

    pub fn on(disk: BTreeMap<Vec<u8>, Vec<u8>>, rules: MonitorConfig) -> Self {
        let (world, now) = (World::load(&Vec::from_iter(disk.clone()), 7).unwrap(), Instant::now());
        let writes = Writes::default();
        let (monitor, out, clients) =
            (Monitor::new(world, Box::new(writes.clone()), rules, now), Outbox::default(), BTreeMap::new());
        let mut cave = Self { writes, monitor, out, now, disk, disk_is_full: false, commits: 0, clients };
        cave.settle();
        cave
    }

    /// As after a crash.
    pub fn restarted(&self) -> Self {
        Self::on(self.disk.clone(), MonitorConfig { rate_limits: false, ..MonitorConfig::DEFAULT })
    }

    pub fn settle(&mut self) {
        loop {
            let jobs = self.monitor.take_hash_jobs();
            match self.monitor.next_turn() {
                Some(turn) => {
                    self.now = self.now.max(turn);
                    self.monitor.wake(self.now, &mut self.out);
                }
                None if jobs.is_empty() => break,
                None => {}
            }
            for job in jobs {
                self.monitor.handle_hash_result(self.now, job.run(), &mut self.out);
            }
        }
        self.commit(None);
    }

    /// What is stored, apart from the header with its clock and the authors' drafts.
    pub fn stored_world(&self) -> Vec<(Vec<u8>, Vec<u8>)> {
        Vec::from_iter(self.disk.clone().into_iter().filter(|(key, _)| !matches!(key[0], 0 | 6)))
    }

    /// Gives the replies to `client`.
    pub fn commit(&mut self, client: Option<ClientId>) -> Vec<u8> {
        self.writes.0.replace((!self.disk_is_full).then(Vec::new));
        let mut replies = self.out.commit(self.now, &mut self.monitor);
        for changes in self.writes.0.take().unwrap_or_default() {
            self.commits += 1;
            for (key, value) in changes {
                _ = if let Some(value) = value { self.disk.insert(key, value) } else { self.disk.remove(&key) };
            }
        }
        client.map(|client| replies.take(client)).unwrap_or_default()
    }

    /// Connects, and stays at the door.
    pub fn call(&mut self, name: &str) {
        self.call_from(name, Ipv4Addr::LOCALHOST);
    }

    pub fn call_from(&mut self, name: &str, ip: Ipv4Addr) {
        let id = self.out.open();
        self.clients.insert(name.into(), id);
        self.monitor.handle(self.now, ClientEvent::Connected(id, Origin::Tcp(ip.into())), &mut self.out);
        self.commit(Some(id));
    }

    /// Registers or logs in from the made-up address 10.0.0.`host`, as a stranger does.
    pub fn guest(&mut self, name: &str, host: u8) -> String {
        self.call_from(name, Ipv4Addr::new(10, 0, 0, host));
        self.line(name, &format!("create {name} secret"))
    }

    pub fn hang_up(&mut self, name: &str) {
        self.monitor.handle(self.now, ClientEvent::Disconnected(self.clients[name]), &mut self.out);
        self.settle();
    }

    pub fn approve(&mut self, name: &str) {
        self.order(AdminCommand::Approve { name: name.into(), approved: true });
    }

    /// Enters as a player at the cave's own PC.
    pub fn join(&mut self, name: &str) -> String {
        self.call(name);
        self.monitor.log_in_local(self.clients[name], name, &mut self.out);
        self.settle();
        self.heard(name)
    }

    pub fn heard(&mut self, name: &str) -> String {
        let text = String::from_utf8(self.commit(Some(self.clients[name]))).unwrap();
        text.replace("\r\n> ", "\r\n").replace("\r\n", "\n").trim().replace("\n\n", "\n")
    }

    /// Commands with commas between them. Gives the last one's reply.
    pub fn play(&mut self, name: &str, commands: &str) -> String {
        commands.split(", ").map(|line| self.line(name, line)).collect::<Vec<_>>().pop().unwrap()
    }

    pub fn line(&mut self, name: &str, line: &str) -> String {
        self.heard(name);
        self.monitor.handle(self.now, ClientEvent::Message(self.clients[name], line.as_bytes()), &mut self.out);
        self.settle();
        self.heard(name)
    }

    /// `step` is check, try or submit.
    pub fn draft(&mut self, name: &str, source: &str, step: &str) -> String {
        ["write"].into_iter().chain(source.lines()).chain(["."]).for_each(|line| _ = self.line(name, line));
        self.line(name, step)
    }

    #[track_caller]
    pub fn submit(&mut self, name: &str, source: &str) {
        says(self.draft(name, source, "submit"), "Merged");
    }

    pub fn order(&mut self, order: AdminCommand) -> String {
        let answer = self.monitor.run_admin(order, &mut self.out).unwrap().text;
        self.settle();
        answer
    }

    pub fn pass(&mut self, seconds: u32) {
        for _ in 0..seconds {
            self.now += Duration::from_secs(1);
            self.monitor.wake(self.now, &mut self.out);
            self.settle();
        }
    }

    pub fn score(&self, name: &str) -> u32 {
        let world = self.monitor.world();
        world.player(world.player_named(name).unwrap()).score()
    }

    pub fn place(&self, thing: &str) -> Place {
        self.monitor.world().place(self.monitor.world().named(thing).unwrap())
    }

    pub fn room(&self, room: &str) -> Place {
        Place::Room(self.monitor.world().named(room).unwrap())
    }
}

#[track_caller]
pub fn says(reply: impl AsRef<str>, words: &str) {
    assert!(reply.as_ref().contains(words), "no {words:?} in:\n{}", reply.as_ref());
}

pub fn coinbox(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_coinbox"));
    command.arg("--data-dir").arg(home).args(arguments);
    command
}

/// The exit status, and all that was printed.
pub fn run(home: &Path, arguments: &[&str]) -> (i32, String) {
    let Output { status, stdout, stderr } = coinbox(home, arguments).output().unwrap();
    (status.code().unwrap(), String::from_utf8([stdout, stderr].concat()).unwrap())
}

pub struct Server {
    #[cfg_attr(not(unix), allow(dead_code))]
    pub process: Process,
    pub lines: String,
    pub web: String,
}

impl Server {
    pub fn start(home: &Path) -> Self {
        Self::with(home, &["--no-rate-limit"])
    }

    pub fn with(home: &Path, flags: &[&str]) -> Self {
        let mut command = coinbox(home, &[&["cave", "serve", "--port", "0", "--http-port", "0"], flags].concat());
        let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let line = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut addresses = line.split([' ', ',', '/']).filter(|word| word.starts_with("127.0.0.1:")).map(String::from);
        Self { process, lines: addresses.next().unwrap(), web: addresses.next().unwrap() }
    }

    pub fn call(&self) -> Telnet {
        let mut telnet = Telnet(TcpStream::connect(&self.lines).unwrap());
        telnet.0.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        says(telnet.reply().unwrap(), "create NAME PASSWORD");
        telnet
    }

    pub fn http(&self, head: &str, body: &str) -> String {
        let (mut stream, mut reply) = (TcpStream::connect(&self.web).unwrap(), String::new());
        let (host, length) = (&self.web, body.len());
        write!(stream, "{head}\r\nHost: {host}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}")
            .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }
}

pub struct Telnet(pub TcpStream);

impl Telnet {
    /// `None` if the server has gone.
    pub fn reply(&mut self) -> Option<String> {
        let (mut reply, mut buffer) = (Vec::new(), [0; 4096]);
        while !reply.ends_with(b"\n> ") {
            let count = self.0.read(&mut buffer).ok().filter(|&count| count > 0)?;
            reply.extend(&buffer[..count]);
        }
        Some(String::from_utf8_lossy(&reply).into())
    }

    pub fn ask(&mut self, line: impl AsRef<[u8]>) -> Option<String> {
        self.0.write_all(&[line.as_ref(), b"\r\n"].concat()).ok()?;
        self.reply()
    }
}

/// Runs one of this folder's Python scripts, which starts its own server.
pub fn script(name: &str, argument: &str) {
    let script = format!("{}/tests/cave/{name}", env!("CARGO_MANIFEST_DIR"));
    assert!(
        Command::new("python3").args([&script, env!("CARGO_BIN_EXE_coinbox"), argument]).status().unwrap().success()
    );
}
