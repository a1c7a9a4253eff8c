//! Where a viewer's lines come from: a match in memory, a recording, or (in `remote`) a socket.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::WorldView;
use crate::controls::Action;
use crate::games::zappy::ai::AiConfig;
use crate::games::zappy::contest::Contest;
use crate::games::zappy::loopback::LoopbackMatch;
use crate::games::zappy::recording::Recording;
use crate::games::zappy::server::Setup;
use crate::serve::ClientId;

/// A match longer than this is recorded no further.
const MAX_TAPE_BYTES: usize = 64 << 20;
/// A stall, such as a dragged window, is not made up for.
const LONGEST_FRAME: Duration = Duration::from_millis(50);
const LINES_PER_FRAME: usize = 40_000;

/// A source of GRAPHIC protocol lines for the viewer.
pub trait LineSource {
    /// Tells `world` what has happened in the time `passed`. An error is the last thing that a source gives.
    fn advance(&mut self, passed: Duration, paused: bool, world: &mut WorldView) -> Result<()>;

    fn set_frequency(&mut self, frequency: u32) {
        self.request(&format!("sst {frequency}\nsgt"));
    }

    /// Whether there is a server to send requests to.
    fn is_live(&self) -> bool {
        true
    }

    /// Sends the server a request.
    fn request(&mut self, line: &str);

    fn local(&mut self) -> Option<&mut LocalMatch> {
        None
    }

    fn playback(&mut self) -> Option<&mut Playback> {
        None
    }
}

/// A match that runs in this process, and its recording so far.
pub struct LocalMatch {
    pub game: LoopbackMatch,
    pub tape: Vec<u8>,
    /// The person's part, if one plays.
    pub contest: Option<Contest>,
    /// The direction that the person is holding.
    pub held: Option<Action>,
    watcher: ClientId,
}

impl LocalMatch {
    pub fn new(setup: &Setup, teams: Vec<AiConfig>) -> Self {
        // Only differences from this instant are ever used.
        let mut game = LoopbackMatch::new(setup, teams, Instant::now());
        game.server.record();
        let watcher = game.connect();
        game.send(watcher, b"GRAPHIC\n");
        Self { game, tape: Vec::new(), contest: None, held: None, watcher }
    }

    /// Whether the match has gone on past the end of its recording.
    pub fn is_tape_full(&self) -> bool {
        self.tape.len() > MAX_TAPE_BYTES
    }

    fn tell(&mut self, world: &mut WorldView) {
        world.units = self.game.server.units() as f64;
        for line in self.game.take_replies(self.watcher).split(|&byte| byte == b'\n') {
            world.handle_line(line);
        }
    }
}

impl LineSource for LocalMatch {
    fn advance(&mut self, passed: Duration, paused: bool, world: &mut WorldView) -> Result<()> {
        let passed = passed.min(LONGEST_FRAME);
        let is_running = !paused && !self.game.server.is_over();
        if is_running {
            self.game.advance(passed);
        }
        self.tell(world);
        if let Some(contest) = self.contest.as_mut().filter(|_| is_running && world.winner.is_none()) {
            contest.update(&mut self.game, world, passed, self.held);
            self.tell(world);
        }
        let fresh = self.game.server.recording();
        if let Some(fresh) = fresh {
            self.tape.append(fresh);
        }
        if self.tape.len() > MAX_TAPE_BYTES && fresh.take().is_some() {
            world.note("The recording is full".to_owned(), None);
        }
        Ok(())
    }

    fn request(&mut self, line: &str) {
        self.game.send(self.watcher, line.as_bytes());
    }

    fn local(&mut self) -> Option<&mut LocalMatch> {
        Some(self)
    }
}

/// A recording that is being played.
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
    pub fn skip(&mut self, units: f64, world: &mut WorldView) -> Result<()> {
        let target = (world.units + units).max(0.0);
        if units < 0.0 {
            *world = WorldView { seconds: world.seconds, ..WorldView::default() };
            self.recording.rewind()?;
        }
        world.units = target;
        Ok(())
    }
}

impl LineSource for Playback {
    fn advance(&mut self, passed: Duration, paused: bool, world: &mut WorldView) -> Result<()> {
        if !paused && !self.recording.ended {
            world.units += passed.min(LONGEST_FRAME).as_secs_f64() * f64::from(self.frequency);
        }
        if world.players.is_empty() && !paused {
            // Nobody wants to watch a server wait for its players.
            world.units = world.units.max(self.recording.next_time() as f64);
        }
        let ended = self.recording.ended;
        let played = self.recording.play(world.units as u64, LINES_PER_FRAME, &mut |line| world.handle_line(line));
        world.frequency = self.frequency;
        if self.recording.ended && !ended {
            world.units = self.recording.next_time() as f64;
            world.note("The recording ends".to_owned(), None);
        }
        played
    }

    fn set_frequency(&mut self, frequency: u32) {
        self.frequency = frequency;
    }

    fn is_live(&self) -> bool {
        false
    }

    fn request(&mut self, _line: &str) {}

    fn playback(&mut self) -> Option<&mut Playback> {
        Some(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::zappy::rules::Torus;

    #[test]
    fn a_full_recording_is_announced_once() {
        let setup = Setup::new(Torus { width: 10, height: 10 }, &["red"], 1, 1);
        let (mut game, mut world) = (LocalMatch::new(&setup, Vec::new()), WorldView::default());
        game.tape = vec![0; MAX_TAPE_BYTES];
        assert!(!game.is_tape_full());
        for _ in 0..3 {
            game.advance(LONGEST_FRAME, false, &mut world).unwrap();
        }
        assert!(game.is_tape_full());
        assert_eq!(world.log.iter().filter(|(text, _)| text == "The recording is full").count(), 1);
    }
}
