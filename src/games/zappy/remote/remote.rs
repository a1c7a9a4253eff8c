//! Feeding the viewer from a socket.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::games::zappy::DEFAULT_PORT;
use crate::games::zappy::viewer::{LineSource, WorldView};
use crate::job::Job;
use crate::platform::line_client::LineClient;

/// The most of a frame that reading takes, so that no server can freeze the window.
const READING_TIME: Duration = Duration::from_millis(8);
/// Some servers push no top-ups, moves or levels, so they are asked for this often.
const ASK_EVERY: f32 = 1.0;
const TILES_ASKED_A_SECOND: f32 = 2000.0;
const MAX_PLAYERS_ASKED: usize = 64;

#[derive(Default)]
pub struct Remote {
    dialling: Option<Job<Result<LineClient>>>,
    calls: Option<LineClient>,
    greeted: bool,
    outgoing: Vec<u8>,
    players_asked_at: f32,
    map_asked_at: f32,
}

impl Remote {
    pub fn connected(host: &str, port: u16) -> Result<Self> {
        Ok(Self { calls: Some(LineClient::dial(host, port, 1)?), ..Self::default() })
    }

    /// Connects beside the loop.
    pub fn dialling(address: String) -> Self {
        Self { dialling: Some(Job::start(move || LineClient::dial(&address, DEFAULT_PORT, 1))), ..Self::default() }
    }

    fn ask(&mut self, mirror: &WorldView) {
        if !self.greeted || !self.outgoing.is_empty() || mirror.winner.is_some() {
            return;
        }
        if mirror.seconds > self.map_asked_at + ASK_EVERY.max(mirror.tiles.len() as f32 / TILES_ASKED_A_SECOND) {
            self.map_asked_at = mirror.seconds;
            let is_told = mirror.torus.is_some() && mirror.frequency > 0 && !mirror.teams.is_empty();
            self.outgoing.extend_from_slice(if is_told { b"mct\n" } else { b"msz\nsgt\ntna\nmct\n" });
        }
        if mirror.seconds > self.players_asked_at + ASK_EVERY && mirror.players.len() <= MAX_PLAYERS_ASKED {
            self.players_asked_at = mirror.seconds;
            for number in mirror.players.keys() {
                self.outgoing.extend(format!("ppo #{number}\nplv #{number}\npin #{number}\n").bytes());
            }
        }
    }
}

impl LineSource for Remote {
    fn advance(&mut self, passed: Duration, _paused: bool, mirror: &mut WorldView) -> Result<()> {
        if let Some(calls) = Job::take_finished(&mut self.dialling) {
            self.calls = Some(calls?);
        }
        self.ask(mirror);
        let (Some(calls), began) = (&mut self.calls, Instant::now()) else { return Ok(()) };
        if mirror.winner.is_none() && !mirror.players.is_empty() {
            mirror.units += passed.as_secs_f64() * f64::from(mirror.frequency);
        }
        while began.elapsed() < READING_TIME && !calls.wait(Duration::ZERO)?.is_empty() {
            let open = calls.read(0, &mut |line| {
                if !std::mem::replace(&mut self.greeted, true) {
                    self.outgoing.extend_from_slice(b"GRAPHIC\n");
                }
                mirror.handle_line(line);
            });
            ensure!(open, "The server has closed the connection.");
        }
        if self.greeted {
            calls.send(0, &mut self.outgoing);
        }
        Ok(())
    }

    fn set_frequency(&mut self, frequency: u32) {
        if self.greeted {
            self.outgoing.extend(format!("sst {frequency}\nsgt\n").bytes());
        }
    }
}
