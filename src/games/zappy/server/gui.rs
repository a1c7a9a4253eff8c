//! The GRAPHIC clients: their requests, and the events that they and a recording are sent.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::clock::{GameTime, UNIT};
use super::journal::{Entry, Topic};
use super::world::Player;
use super::{Role, Server, wire};
use crate::games::zappy::command::quoted;
use crate::games::zappy::recording;
use crate::games::zappy::rules::{FREQUENCIES, Place};
use crate::serve::{ClientId, Outbox};

/// A larger map is sent in pieces, so that nobody waits for it.
const TILES_PER_PIECE: usize = 4096;
/// A GUI's requests wait while it has this much unsent.
const MAX_UNSENT_BYTES: usize = 128 << 10;
const MAX_WAITING_REQUESTS: usize = 1 << 16;
/// Among many GUIs, each has its share of this instead.
const MAX_WAITING_REQUESTS_IN_ALL: usize = 1 << 20;
/// Events can pile up within one turn of the driver, before its own limit is applied.
const MAX_UNSENT_IN_ALL: usize = 32 << 20;
const BAD_PARAMETERS: &[u8] = b"sbp\n";
const PIECE_INTERVAL: Duration = Duration::from_millis(2);
const STALLED_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy)]
enum Request {
    Size,
    Tile(Place),
    /// The whole map, from this tile on.
    Map(usize),
    Teams,
    Position(u64),
    Level(u64),
    Inventory(u64),
    Frequency,
    SetFrequency(u32),
    /// Asks for explanations from now on, and for the lines of one player.
    Debug(Option<u64>),
    Unknown,
    BadParameters,
}

impl Request {
    fn parse(line: &[u8]) -> Self {
        let line = String::from_utf8_lossy(line);
        let words: Vec<&str> = line.split([' ', '\t']).filter(|word| !word.is_empty()).take(4).collect();
        let player = |word: &str| word.strip_prefix('#').unwrap_or(word).parse().ok();
        let request = match words[..] {
            ["msz"] => Some(Self::Size),
            ["bct", x, y] => x.parse().ok().zip(y.parse().ok()).map(Self::Tile),
            ["mct"] => Some(Self::Map(0)),
            ["tna"] => Some(Self::Teams),
            ["ppo", number] => player(number).map(Self::Position),
            ["plv", number] => player(number).map(Self::Level),
            ["pin", number] => player(number).map(Self::Inventory),
            ["sgt"] => Some(Self::Frequency),
            ["sst", speed] => speed.parse().ok().filter(|speed| FREQUENCIES.contains(speed)).map(Self::SetFrequency),
            ["dbg"] => Some(Self::Debug(None)),
            ["dbg", number] => player(number).map(|number| Self::Debug(Some(number))),
            ["dbg" | "msz" | "bct" | "mct" | "tna" | "ppo" | "plv" | "pin" | "sgt" | "sst", ..] => None,
            _ => Some(Self::Unknown),
        };
        request.unwrap_or(Self::BadParameters)
    }
}

/// A GRAPHIC client.
struct Gui {
    client: ClientId,
    is_local: bool,
    requests: VecDeque<Request>,
    wants_explanations: bool,
    /// The player whose lines it is sent.
    traced: Option<u64>,
}

/// The stream of events that goes to GUIs and to the recording.
#[derive(Default)]
pub struct GuiFeed {
    guis: Vec<Gui>,
    events: Vec<u8>,
    /// The part of the recording that its owner has not taken yet.
    recording: Option<Vec<u8>>,
    recorded_unit: GameTime,
    /// When to go on with requests that are waiting.
    pub resume_at: Option<Instant>,
}

impl GuiFeed {
    /// Adds an event. `write` is called only if somebody is listening.
    #[inline]
    pub fn emit(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        if !self.guis.is_empty() || self.recording.is_some() {
            write(&mut self.events);
        }
    }

    pub fn publish(&mut self, time: GameTime, out: &mut Outbox) {
        if self.events.is_empty() {
            return;
        }
        let mut unsent = 0;
        for gui in &self.guis {
            let bytes = out.batched(gui.client);
            bytes.extend_from_slice(&self.events);
            unsent += bytes.len();
        }
        if unsent > MAX_UNSENT_IN_ALL {
            for gui in &self.guis {
                if out.unsent_len(gui.client) >= unsent / self.guis.len() {
                    out.close(gui.client);
                }
            }
        }
        if let Some(recording) = &mut self.recording {
            if self.recorded_unit != time / UNIT {
                self.recorded_unit = time / UNIT;
                wire::line(recording, format_args!("@{}", self.recorded_unit));
            }
            recording.extend_from_slice(&self.events);
        }
        self.events.clear();
    }

    /// Sends an entry of the journal, as an `smg`, to the GUIs that have asked for it.
    pub fn relay(&mut self, entry: &Entry, records_explanations: bool, out: &mut Outbox) {
        let number = entry.player.map(|(number, _)| number);
        let (mark, is_line) = match entry.topic {
            Topic::Explanation | Topic::Warning => ('!', false),
            Topic::Received => ('>', true),
            Topic::Sent => ('<', true),
        };
        let write = |bytes: &mut Vec<u8>| match number {
            Some(number) => wire::line(bytes, format_args!("smg #{number} {mark} {}", entry.text)),
            None => wire::line(bytes, format_args!("smg {}", entry.text)),
        };
        for gui in &self.guis {
            if gui.wants_explanations && (!is_line || gui.traced == number) {
                write(out.batched(gui.client));
            }
        }
        if let Some(recording) = self.recording.as_mut().filter(|_| records_explanations && !is_line) {
            write(recording);
        }
    }
}

impl Server {
    /// Begins a recording, which [`Server::recording`] gives piece by piece.
    pub fn record(&mut self) {
        let mut recording = format!("{}{}\n", recording::HEADER, recording::VERSION).into_bytes();
        wire::greeting(&mut recording, &self.world, self.clock.frequency, true);
        self.gui_feed.recording = Some(recording);
    }

    /// The part of the recording that has not been taken yet. Setting it to `None` stops the recording.
    pub fn recording(&mut self) -> &mut Option<Vec<u8>> {
        &mut self.gui_feed.recording
    }

    pub(super) fn add_gui(&mut self, client: ClientId, is_local: bool, out: &mut Outbox) {
        let small = self.world.tiles.len() <= TILES_PER_PIECE;
        wire::greeting(out.to(client), &self.world, self.clock.frequency, small);
        if let Some(ending) = self.ending {
            wire::ending(out.to(client), &self.world, ending);
        }
        self.roles[client.slot()] = Role::Gui;
        let requests = (!small).then_some(Request::Map(0)).into_iter().collect();
        self.gui_feed.guis.push(Gui { client, is_local, requests, wants_explanations: false, traced: None });
        self.serve_gui(self.gui_feed.guis.len() - 1, out);
    }

    pub(super) fn remove_gui(&mut self, client: ClientId) {
        self.gui_feed.guis.retain(|gui| gui.client != client);
        self.update_watchers();
    }

    fn update_watchers(&mut self) {
        self.journal.is_watched = self.gui_feed.guis.iter().any(|gui| gui.wants_explanations);
        self.journal.traced = self.gui_feed.guis.iter().filter_map(|gui| gui.traced).collect();
    }

    pub(super) fn handle_gui_line(&mut self, client: ClientId, line: &[u8], out: &mut Outbox) {
        let Some(index) = self.gui_feed.guis.iter().position(|gui| gui.client == client) else { return };
        let line = self.accept_line_end(None, line);
        if let Some(command) = line.strip_prefix(b"con ") {
            self.handle_console_line(index, &String::from_utf8_lossy(command), out);
            return;
        }
        let request = Request::parse(line);
        match request {
            Request::Unknown => self.journal.explain(None, || format!("suc to {}: no such request", quoted(line))),
            Request::BadParameters => self.journal.explain(None, || format!("sbp to {}: bad arguments", quoted(line))),
            _ => {}
        }
        let max_waiting = MAX_WAITING_REQUESTS.min(MAX_WAITING_REQUESTS_IN_ALL / self.gui_feed.guis.len());
        let requests = &mut self.gui_feed.guis[index].requests;
        requests.push_back(request);
        if requests.len() == 1 {
            self.serve_gui(index, out);
        } else if requests.len() >= max_waiting {
            out.close(client);
        }
    }

    fn handle_console_line(&mut self, index: usize, command: &str, out: &mut Outbox) {
        let Gui { client, is_local, .. } = self.gui_feed.guis[index];
        if out.unsent_len(client) > MAX_UNSENT_IN_ALL / self.gui_feed.guis.len() {
            out.close(client);
            return;
        }
        let answer = if is_local && self.has_gui_console {
            self.console(self.now, command, out).unwrap_or_else(|error| format!("Refused: {error}."))
        } else {
            "Refused: the console works only on the server's own computer, and not in zappy match.".to_owned()
        };
        for line in answer.lines() {
            wire::line(out.to(client), format_args!("smg = {line}"));
        }
    }

    pub(super) fn resume_guis(&mut self, out: &mut Outbox) {
        if self.gui_feed.resume_at.take_if(|at| *at <= self.now).is_some() {
            for index in 0..self.gui_feed.guis.len() {
                self.serve_gui(index, out);
            }
        }
    }

    fn serve_gui(&mut self, index: usize, out: &mut Outbox) {
        let client = self.gui_feed.guis[index].client;
        let mut pause = STALLED_INTERVAL;
        if out.is_closed(client) {
            return;
        }
        while out.unsent_len(client) < MAX_UNSENT_BYTES {
            let Some(request) = self.gui_feed.guis[index].requests.pop_front() else { return };
            if let Some(rest) = self.answer(index, request, out) {
                self.gui_feed.guis[index].requests.push_front(rest);
            }
            pause = PIECE_INTERVAL;
        }
        let at = self.now + pause;
        self.gui_feed.resume_at = Some(self.gui_feed.resume_at.map_or(at, |other| other.min(at)));
    }

    /// Gives what is left of the request.
    fn answer(&mut self, index: usize, request: Request, out: &mut Outbox) -> Option<Request> {
        let world = &self.world;
        let reply = out.to(self.gui_feed.guis[index].client);
        let write_player = |reply: &mut Vec<u8>, number: u64, write: fn(&mut Vec<u8>, &Player)| match world
            .slots_by_number
            .get(&number)
        {
            Some(&slot) => write(reply, &world.players[slot]),
            None => reply.extend_from_slice(BAD_PARAMETERS),
        };
        match request {
            Request::Size => wire::msz(reply, world),
            Request::Tile(place) if world.torus.holds(place) => wire::bct(reply, world, place),
            Request::Map(first) => {
                let end = world.tiles.len().min(first + TILES_PER_PIECE);
                for index in first..end {
                    wire::bct(reply, world, world.torus.place(index));
                }
                return (end < world.tiles.len()).then_some(Request::Map(end));
            }
            Request::Teams => wire::tna(reply, world),
            Request::Position(number) => write_player(reply, number, wire::ppo),
            Request::Level(number) => write_player(reply, number, wire::plv),
            Request::Inventory(number) => write_player(reply, number, wire::pin),
            Request::Frequency => wire::line(reply, format_args!("sgt {}", self.clock.frequency)),
            Request::SetFrequency(frequency) => {
                wire::line(reply, format_args!("sst {frequency}"));
                self.set_frequency(frequency);
                self.publish(out);
            }
            Request::Debug(traced) => {
                self.gui_feed.guis[index].wants_explanations = true;
                self.gui_feed.guis[index].traced = traced;
                self.update_watchers();
            }
            Request::Unknown => reply.extend_from_slice(b"suc\n"),
            Request::Tile(_) | Request::BadParameters => reply.extend_from_slice(BAD_PARAMETERS),
        }
        None
    }
}
