//! The viewer's connection to a server elsewhere, for `zappy gui` and the menu.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::games::zappy::DEFAULT_PORT;
use crate::games::zappy::viewer::{LineSource, Viewer, WorldView};
use crate::job::Job;
use crate::platform::line_client::LineClient;
use crate::ui::{Row, RowAction, TextEntry, Transition, link_row};

/// The most of a frame that reading takes, so that no server can freeze the window.
const MAX_READ_TIME: Duration = Duration::from_millis(8);
/// Some servers push no top-ups, moves or levels, so they are asked for this often.
const POLL_SECONDS: f32 = 1.0;
const TILES_ASKED_A_SECOND: f32 = 2000.0;
const MAX_PLAYERS_ASKED: usize = 64;

/// The row that asks for a server's address, and then watches it.
pub fn watch_server() -> Row<RowAction> {
    let ask = |_: &mut _| {
        TextEntry::new("Which server?", &format!("localhost:{DEFAULT_PORT}"), 100, |address, cx| {
            Transition::replace(Viewer::new(Box::new(Remote::connecting(address.to_owned())), cx))
        })
    };
    link_row("Watch a server", ask).with_help("Any Zappy server, by its name or address and its port.")
}

/// The viewer's connection to a Zappy server.
#[derive(Default)]
pub struct Remote {
    connecting: Option<Job<Result<LineClient>>>,
    client: Option<LineClient>,
    greeted: bool,
    outgoing: Vec<u8>,
    players_asked_at: f32,
    map_asked_at: f32,
}

impl Remote {
    pub fn connected(host: &str, port: u16) -> Result<Self> {
        Ok(Self { client: Some(LineClient::connect(host, port, 1)?), ..Self::default() })
    }

    /// Connects beside the loop.
    pub fn connecting(address: String) -> Self {
        Self { connecting: Some(Job::start(move || LineClient::connect(&address, DEFAULT_PORT, 1))), ..Self::default() }
    }

    fn queue_requests(&mut self, world: &WorldView) {
        if !self.greeted || !self.outgoing.is_empty() || world.winner.is_some() {
            return;
        }
        if world.seconds > self.map_asked_at + POLL_SECONDS.max(world.tiles.len() as f32 / TILES_ASKED_A_SECOND) {
            self.map_asked_at = world.seconds;
            let is_told = world.torus.is_some() && world.frequency > 0 && !world.teams.is_empty();
            self.outgoing.extend_from_slice(if is_told { b"mct\n" } else { b"msz\nsgt\ntna\nmct\n" });
        }
        if world.seconds > self.players_asked_at + POLL_SECONDS && world.players.len() <= MAX_PLAYERS_ASKED {
            self.players_asked_at = world.seconds;
            for number in world.players.keys() {
                self.outgoing.extend(format!("ppo #{number}\nplv #{number}\npin #{number}\n").bytes());
            }
        }
    }
}

impl LineSource for Remote {
    fn advance(&mut self, passed: Duration, _paused: bool, world: &mut WorldView) -> Result<()> {
        if let Some(client) = Job::take_finished(&mut self.connecting) {
            self.client = Some(client?);
        }
        self.queue_requests(world);
        let (Some(client), began) = (&mut self.client, Instant::now()) else { return Ok(()) };
        if world.winner.is_none() && !world.is_paused && !world.players.is_empty() {
            world.units += passed.as_secs_f64() * f64::from(world.frequency);
        }
        while began.elapsed() < MAX_READ_TIME && !client.wait(Duration::ZERO)?.is_empty() {
            let open = client.read(0, &mut |line| {
                if !std::mem::replace(&mut self.greeted, true) {
                    self.outgoing.extend_from_slice(b"GRAPHIC\n");
                }
                world.handle_line(line);
            });
            ensure!(open, "The server has closed the connection.");
        }
        if self.greeted {
            client.send(0, &mut self.outgoing);
        }
        Ok(())
    }

    fn request(&mut self, line: &str) {
        if self.greeted {
            self.outgoing.extend(line.bytes().chain([b'\n']));
        }
    }
}
