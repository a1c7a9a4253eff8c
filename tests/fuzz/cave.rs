//! The cave's language, its commands, its telnet and its records. What has been stored must load again.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::path::Path;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use coinbox::games::cave::lang::{SourceFile, disassemble};
use coinbox::games::cave::monitor::{Monitor, MonitorConfig, Storage};
use coinbox::games::cave::world::{OPERATOR, Record, World};
use coinbox::platform::database::Database;
use coinbox::serve::{ClientEvent, Origin, Outbox, Service};

use crate::kit::{joined, messages};

const TELNET_OFFER_BYTES: usize = 9;

type Store = BTreeMap<Vec<u8>, Vec<u8>>;

fn keep(store: &mut Store, changes: &[Record]) {
    for (key, value) in changes.iter().cloned() {
        _ = if let Some(value) = value { store.insert(key, value) } else { store.remove(&key) };
    }
}

struct SharedStore(Rc<RefCell<Store>>);

impl Storage for SharedStore {
    fn write(&mut self, changes: &[Record]) -> anyhow::Result<()> {
        keep(&mut self.0.borrow_mut(), changes);
        Ok(())
    }

    fn back_up(&self, _: &Path, _: &[Record]) -> anyhow::Result<()> {
        anyhow::bail!("this store is in memory")
    }
}

fn monitor(world: World, store: &Rc<RefCell<Store>>, now: Instant) -> Monitor {
    let config = MonitorConfig { rate_limits: false, proxy_protocol: true, ..MonitorConfig::DEFAULT };
    Monitor::new(world, Box::new(SharedStore(Rc::clone(store))), config, now)
}

/// The examples in the authors' manual, each after the first, and then a second submission.
pub fn sources() -> Vec<Vec<u8>> {
    let manual = include_str!("../../docs/cave-authors.md").replace('\r', "");
    let examples =
        Vec::from_iter(manual.split("```cave\n").skip(1).map(|rest| rest.split("```").next().unwrap().into()));
    let code = "var n = 2\naction deed\nwhile n < 9 and not (n % 4 = 0 or chance 5): set n = n * 2 - random 3\nstop\nend\n\
        object coin \"a coin\"\nin attic\nvalue 5\nwords disc\nlight if held coin\non rub\nif carrying coin\nkill \"Oh\", score\n\
        else if visited attic\ngive coin; go attic\nelse\nhide coin; move coin to here; cancel deed; do deed; continue\nend\nend\nend";
    let mut seeds = Vec::from_iter((1..=examples.len()).map(|count| joined(&examples[..count])));
    seeds.push(joined(&[examples[0].clone(), code.into(), b"remove coin".into()]));
    seeds
}

/// Submissions, each of which is merged and walked through.
pub fn source(input: &[u8]) -> bool {
    thread_local!(static SHIPPED: World = World::load(&[], 1).unwrap());
    let file = |source| [SourceFile::new("mine", &String::from_utf8_lossy(source))];
    // Most inputs end here, which spares loading a world for them.
    if SHIPPED.with(|world| world.plan(OPERATOR, &file(messages(input).next().unwrap())).is_err()) {
        return false;
    }
    let (mut world, mut store) = (World::load(&[], 1).unwrap(), Store::new());
    let ann = world.register("Ann", String::new(), true).unwrap();
    world.enter(ann);
    let mut lines = vec!["e", "n"];
    let merged = messages(input).take(6).all(|source| {
        let Ok(plan) = world.plan(OPERATOR, &file(source)) else { return false };
        world.merge(plan);
        for line in
            lines.drain(..).chain("u,pull rope,open trunk,take all,rub coin,u,talk jackdaw,drop all,d".split(','))
        {
            let (verb, rest) = world.parse_verb(ann, line);
            world.command(ann, &verb, rest);
            world.advance(Duration::from_secs(7));
            world.view(ann);
        }
        true
    });
    world.definitions().filter(|(_, def)| def.author == OPERATOR).for_each(|(_, def)| _ = disassemble("keeper", def));
    keep(&mut store, &world.changes());
    World::load(&Vec::from_iter(store), 1).unwrap();
    merged
}

pub fn sessions() -> Vec<Vec<u8>> {
    let script = |transcript: &str| {
        let line = |line: &str| {
            Some(format!("{}{}\n", &line[..1], line.strip_prefix("Ann> ").or(line.strip_prefix("Bob> "))?))
        };
        String::from_iter(transcript.lines().filter_map(line)).into_bytes()
    };
    let others = "A{\"draft\":{\"step\":\"try\",\"source\":\"var x\"}}\nA\"source\"\nAquit\nBhelp writing\nBhint\nBscores\nBwho\n\
        Btell ann hi\nBemote waves\nBshout é\nBagain\nBgive lamp to ann\nBapprove ann\nBhome\nBback\nCconnect Bob secret\n";
    let building = "Bn then take it and turn it on. drop all except lamp, rope\nBdig up\nBThe \"Roof\"\nBSlates é.\nBmake vane\n\
        BGilded.\nBt\nBdescribe vane\nBBent.\nBdescribe\nBMoss.\nBedit\nBx slates, moss\nBpassword\nB\nAdescribe\nAIvy.\n\
        A{\"draft\":{\"step\":\"save\",\"source\":\"var x\",\"edit\":{\"editor\":1,\"version\":0}}}\nA\"open_draft\"\n";
    let telnet = b"C\xff\xfb\x1f\xff\xfa\x1f\x00\x28\x00\x18\xff\xf0\xff\xfa\x18\x00xterm\xff\xf0create Cy\r\0\nC\xff\xf4\xff\xfd\x06\n";
    let transcripts = [
        include_str!("../cave/transcripts/building.txt"),
        include_str!("../cave/transcripts/two-players.txt"),
        include_str!("../cave/transcripts/every-treasure.txt"),
    ];
    transcripts.map(script).into_iter().chain([others.into(), building.into(), telnet.into()]).collect()
}

/// Each line's first byte picks a window (A), a telnet client (B) or one at the door (C), and how long passes.
pub fn commands(input: &[u8]) -> bool {
    let (mut now, mut out, store) = (Instant::now(), Outbox::default(), Rc::default());
    let mut monitor = monitor(World::load(&[], 1).unwrap(), &store, now);
    let (clients @ [door, ann, bob], ip) = ([(); 3].map(|()| out.open()), Ipv4Addr::LOCALHOST.into());
    monitor.add_json_client(now, ann, ip, &mut out);
    [bob, door]
        .into_iter()
        .for_each(|client| monitor.handle(now, ClientEvent::Connected(client, Origin::Tcp(ip)), &mut out));
    [(ann, "Ann"), (bob, "Bob")].into_iter().for_each(|(client, name)| monitor.log_in_local(client, name, &mut out));
    for line in input.split(|&byte| byte == b'\n') {
        let [label, line @ ..] = line else { continue };
        let client = clients[usize::from(label.wrapping_sub(1) % 3)];
        match serde_json::from_slice(line) {
            Ok(request) => monitor.handle_request(now, client, request, &mut out),
            Err(_) if client == door => _ = monitor.handle_stream(now, door, &[line, b"\r\n"].concat(), &mut out),
            Err(_) => monitor.handle(now, ClientEvent::Message(client, line), &mut out),
        }
        now += Duration::from_secs(label.saturating_sub(b'C').into());
        now = now.max(monitor.next_turn().unwrap_or(now));
        monitor.wake(now, &mut out);
    }
    let heard = String::from_utf8(out.commit(now, &mut monitor).take(bob).split_off(TELNET_OFFER_BYTES)).unwrap();
    World::load(&Vec::from_iter(store.take()), 1).unwrap();
    assert!(!heard.replace("\r\n", "").contains(char::is_control));
    heard.contains("Welcome, Bob.")
}

pub fn negotiations() -> Vec<Vec<u8>> {
    let options =
        b"\xff\xfb\x1f\xff\xfa\x1f\x00\x28\x00\xff\xff\xff\xf0\xff\xfb\x18\xff\xfd\x19\xff\xfd\x01\xff\xfc\x03";
    let kind = b"\xff\xfa\x18\x00xterm\xff\xf0";
    let typing = b"lool\x08k\r\0say \xc3\xa9\xff\xff\xff\xf7\r\npassword\r\xff\xf4\xff\xfd\x06scores\n";
    vec![
        joined(&[options.into(), kind[..5].into(), kind[5..].into(), typing.into()]),
        joined(&[b"PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n".into(), options.into(), b"connect Cy\r\nsecret\r\n".into()]),
    ]
}

/// Each message is one read from the socket, for a client at the door and for one who has logged in.
pub fn telnet(input: &[u8]) -> bool {
    let (mut now, mut out) = (Instant::now(), Outbox::default());
    let mut monitor = monitor(World::load(&[], 1).unwrap(), &Rc::default(), now);
    let clients @ [_, bob] = [(); 2].map(|()| out.open());
    for client in clients {
        monitor.handle(now, ClientEvent::Connected(client, Origin::Tcp(Ipv4Addr::LOCALHOST.into())), &mut out);
    }
    monitor.log_in_local(bob, "Bob", &mut out);
    for bytes in messages(input) {
        for client in clients {
            monitor.handle_stream(now, client, bytes, &mut out);
        }
        now = now.max(monitor.next_turn().unwrap_or(now));
        monitor.wake(now, &mut out);
    }
    // A client that has negotiated gets marked prompts.
    out.commit(now, &mut monitor).take(bob)[TELNET_OFFER_BYTES..].contains(&0xff)
}

/// A cave that the first release stored, with authors, timers and a player inside.
static FORMAT_1: LazyLock<Store> = LazyLock::new(|| {
    let file = tempfile::NamedTempFile::new().unwrap();
    let packed = include_bytes!("../cave/format-1-authors.redb.zlib");
    std::fs::write(&file, miniz_oxide::inflate::decompress_to_vec_zlib(packed).unwrap()).unwrap();
    Database::peek(file.path()).unwrap().into_iter().collect()
});

/// The last few records of each kind, in both formats.
pub fn stores() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for store in [FORMAT_1.clone(), played_in(FORMAT_1.clone()).unwrap()] {
        for records in Vec::from_iter(store).chunk_by(|(a, _), (b, _)| a[0] == b[0]) {
            let last = records.iter().rev().take(4);
            seeds.push(joined(&Vec::from_iter(last.flat_map(|(key, value)| [key.clone(), value.clone()]))));
        }
    }
    seeds
}

/// Keys by turns with values, which replace those of [`FORMAT_1`]. An empty value deletes its record.
pub fn store(input: &[u8]) -> bool {
    let mut store = FORMAT_1.clone();
    for [key, value] in Vec::from_iter(messages(input)).as_chunks().0 {
        keep(&mut store, &[(key.to_vec(), (!value.is_empty()).then(|| value.to_vec()))]);
    }
    played_in(store).is_some()
}

/// Opens a cave and plays in it. Gives what is stored afterwards, which must open too.
fn played_in(mut store: Store) -> Option<Store> {
    let mut world = World::load(&Vec::from_iter(store.clone()), 1).ok()?;
    for who in world.players().skip(2) {
        world.enter(who);
        for line in "rub rope,take all,score,u,d,d,drop all,scores".split(',') {
            let (verb, rest) = world.parse_verb(who, line);
            world.command(who, &verb, rest);
            world.advance(Duration::from_secs(20));
        }
        world.view(who);
    }
    keep(&mut store, &world.changes());
    World::load(&Vec::from_iter(store.clone()), 1).unwrap();
    Some(store)
}
