//! Where a viewer's lines come from: a match in memory, a recording, or (in `app`) a socket.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::WorldView;
use crate::games::zappy::ai::AiConfig;
use crate::games::zappy::recording::Recording;
use crate::games::zappy::server::Setup;
use crate::games::zappy::table::LoopbackMatch;
use crate::serve::ClientId;

/// A match longer than this is recorded no further.
const MAX_TAPE_BYTES: usize = 64 << 20;
/// A stall, such as a dragged window, is not made up for.
const LONGEST_FRAME: Duration = Duration::from_millis(50);
const LINES_PER_FRAME: usize = 40_000;

pub trait LineSource {
    /// Tells the mirror what has happened in the time `passed`. An error is the last thing that a feed gives.
    fn advance(&mut self, passed: Duration, paused: bool, mirror: &mut WorldView) -> Result<()>;

    fn set_frequency(&mut self, frequency: u32);

    fn local(&mut self) -> Option<&mut LocalMatch> {
        None
    }

    fn playback(&mut self) -> Option<&mut Playback> {
        None
    }
}

pub struct LocalMatch {
    pub table: LoopbackMatch,
    pub tape: Vec<u8>,
    watcher: ClientId,
}

impl LocalMatch {
    pub fn new(setup: &Setup, teams: Vec<AiConfig>) -> Self {
        // Only differences from this instant are ever used.
        let mut table = LoopbackMatch::new(setup, teams, Instant::now());
        table.server.record();
        let watcher = table.connect();
        table.send(watcher, b"GRAPHIC\n");
        Self { table, tape: Vec::new(), watcher }
    }
}

impl LineSource for LocalMatch {
    fn advance(&mut self, passed: Duration, paused: bool, mirror: &mut WorldView) -> Result<()> {
        if !paused && !self.table.server.is_over() {
            let passed = passed.min(LONGEST_FRAME);
            self.table.advance(passed);
            mirror.units += passed.as_secs_f64() * f64::from(mirror.frequency);
        }
        self.table.out.take(self.watcher).split(|&byte| byte == b'\n').for_each(|line| mirror.handle_line(line));
        let fresh = self.table.server.tape();
        fresh.iter_mut().for_each(|fresh| self.tape.append(fresh));
        fresh.take_if(|_| self.tape.len() > MAX_TAPE_BYTES);
        Ok(())
    }

    fn set_frequency(&mut self, frequency: u32) {
        self.table.send(self.watcher, format!("sst {frequency}\n").as_bytes());
    }

    fn local(&mut self) -> Option<&mut LocalMatch> {
        Some(self)
    }
}

pub struct Playback {
    recording: Recording,
    frequency: u32,
}

impl Playback {
    /// A match that was run flat out is shown at a pace that can be followed.
    const DEFAULT_FREQUENCY: u32 = 100;

    pub fn new(recording: Recording) -> Self {
        Self { recording, frequency: Self::DEFAULT_FREQUENCY }
    }

    /// Goes back, or on, by so many time units.
    pub fn skip(&mut self, units: f64, mirror: &mut WorldView) -> Result<()> {
        let target = (mirror.units + units).max(0.0);
        if units < 0.0 {
            *mirror = WorldView { seconds: mirror.seconds, ..WorldView::default() };
            self.recording.rewind()?;
        }
        mirror.units = target;
        Ok(())
    }
}

impl LineSource for Playback {
    fn advance(&mut self, passed: Duration, paused: bool, mirror: &mut WorldView) -> Result<()> {
        if !paused && !self.recording.ended {
            mirror.units += passed.min(LONGEST_FRAME).as_secs_f64() * f64::from(self.frequency);
        }
        if mirror.players.is_empty() && !paused {
            // Nobody wants to watch a server wait for its players.
            mirror.units = mirror.units.max(self.recording.next_time() as f64);
        }
        let ended = self.recording.ended;
        let played = self.recording.play(mirror.units as u64, LINES_PER_FRAME, &mut |line| mirror.handle_line(line));
        mirror.frequency = self.frequency;
        if self.recording.ended && !ended {
            mirror.units = self.recording.next_time() as f64;
            mirror.note("The recording ends".to_owned(), None);
        }
        played
    }

    fn set_frequency(&mut self, frequency: u32) {
        self.frequency = frequency;
    }

    fn playback(&mut self) -> Option<&mut Playback> {
        Some(self)
    }
}
