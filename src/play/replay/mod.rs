//! Replays, and recording them.

mod file;
mod format1;

use serde::{Deserialize, Serialize};

pub use file::{check_replaceable, game_of_replay, read_replay_file};

use super::{Playback, SourceImage, Stage};
use crate::sim::{Outcome, Setup, Sim, SimCommand, SimError, Tick, Turn};

/// Over four hours at 60 steps a second.
const MAX_STEPS: Tick = 1_000_000;
const MAX_CHANGES: usize = 6_000_000;
/// Room for a phone's photograph, and for the longest log beside it within a file's limit. A larger picture is left out,
/// and the level is drawn plainly.
const MAX_IMAGE_BYTES: usize = 16 << 20;
const STEPS_BETWEEN_CHECKSUMS: Tick = 60;

/// A recorded round. Equal setups and turns give equal states, so only those are kept.
pub struct Replay<S: Sim> {
    title: String,
    source_image: Option<SourceImage>,
    pub setup: Setup<S>,
    /// The result that the recording claims. [`Replay::verify`] tells whether it is true.
    pub summary: Summary,
    pub(super) log: Log<S::Input>,
    /// The version of the state that its checksums were taken from.
    state_layout: u16,
}

/// How a round stood after its last step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub ticks: Tick,
    pub checksum: u64,
    pub outcome: Option<Outcome>,
}

impl Summary {
    pub fn of(sim: &impl Sim) -> Self {
        Self { ticks: sim.ticks(), checksum: sim.checksum(), outcome: sim.outcome() }
    }

    pub fn finished(&self) -> bool {
        self.outcome.as_ref().is_some_and(|outcome| outcome.finished)
    }

    /// The place of each seat, or nothing if the round is not over.
    pub fn places(&self) -> Vec<u8> {
        self.outcome.iter().flat_map(|outcome| &outcome.placings).map(|placing| placing.place).collect()
    }
}

/// Every turn of a round, as changes from the turn before.
#[derive(Clone, Serialize)]
pub(super) struct Log<I> {
    /// The number of steps, countdown included.
    pub steps: Tick,
    /// Each change, with the number of steps since the one before, which compresses well.
    pub changes: Vec<(Tick, Change<I>)>,
    checksums: Vec<u64>,
}

/// One entry of a [`Log`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Change<I> {
    /// From this step on, this seat holds this input.
    Input(u8, I),
    Command(SimCommand),
}

/// Builds the [`Replay`] of a round while it is played.
pub struct Recorder<S: Sim> {
    setup: Setup<S>,
    log: Log<S::Input>,
    last_inputs: Vec<S::Input>,
    last_change: Tick,
    is_full: bool,
}

impl<S: Sim> Recorder<S> {
    pub fn new(setup: Setup<S>) -> Self {
        // Room for a typical round, so that recording does not allocate during play. Untouched pages are free.
        let log = Log { steps: 0, changes: Vec::with_capacity(1 << 16), checksums: Vec::with_capacity(1 << 11) };
        Self { last_inputs: vec![S::Input::default(); setup.players.len()], setup, log, last_change: 0, is_full: false }
    }

    pub fn setup(&self) -> &Setup<S> {
        &self.setup
    }

    /// Whether the round must end with the coming step, because a longer replay would be refused.
    pub fn is_nearly_full(&self) -> bool {
        self.log.steps + 1 >= MAX_STEPS || self.log.changes.len() >= MAX_CHANGES
    }

    /// Logs `turn`, which has just brought the round to `sim`. Nothing is logged past the step that had to end it.
    pub fn record(&mut self, turn: &Turn<S::Input>, sim: &S) {
        if self.is_full {
            return;
        }
        self.is_full = self.is_nearly_full();
        for seat in 0..self.last_inputs.len() {
            let input = turn.input(seat);
            if input != self.last_inputs[seat] {
                self.last_inputs[seat] = input;
                self.push(Change::Input(seat as u8, input));
            }
        }
        for &command in &turn.commands {
            self.push(Change::Command(command));
        }
        self.log.steps += 1;
        if self.log.steps.is_multiple_of(STEPS_BETWEEN_CHECKSUMS) {
            self.log.checksums.push(sim.checksum());
        }
    }

    fn push(&mut self, change: Change<S::Input>) {
        self.log.changes.push((self.log.steps - self.last_change, change));
        self.last_change = self.log.steps;
    }

    /// The replay of the round so far, which stands at `sim`.
    pub fn replay(&self, sim: &S, stage: &Stage<S>) -> Replay<S> {
        Replay {
            title: stage.title.clone(),
            source_image: stage.source_image.clone().filter(|image| image.bytes.len() <= MAX_IMAGE_BYTES),
            setup: self.setup.clone(),
            summary: Summary::of(sim),
            log: self.log.clone(),
            state_layout: S::LAYOUT.state,
        }
    }
}

impl<S: Sim> Replay<S> {
    /// The number of steps, countdown included.
    pub fn steps(&self) -> Tick {
        self.log.steps
    }

    pub fn stage(&self) -> Stage<S> {
        let Setup { level, tuning, .. } = self.setup.clone();
        Stage { title: self.title.clone(), level, tuning, source_image: self.source_image.clone() }
    }

    /// Runs the round again, and gives its last state if that is what the recording claims.
    pub fn verify(&self) -> Result<S, SimError> {
        Playback::start(self)?.run_to_end()
    }

    /// Checksums of another state layout mean nothing to this release.
    fn has_comparable_checksums(&self) -> bool {
        self.state_layout == S::LAYOUT.state
    }

    /// Compares `sim`, which has taken `step` steps, with the checksum recorded then, if there is one.
    pub(super) fn check_step(&self, step: Tick, sim: &S) -> Result<(), SimError> {
        if step.is_multiple_of(STEPS_BETWEEN_CHECKSUMS) && self.has_comparable_checksums() {
            let index = (step / STEPS_BETWEEN_CHECKSUMS) as usize - 1;
            if self.log.checksums.get(index) != Some(&sim.checksum()) {
                return Err(SimError(format!("by step {step} the inputs no longer give what was recorded")));
            }
        }
        Ok(())
    }

    /// Compares `sim`, which has taken every step, with the recorded result.
    pub(super) fn check_result(&self, sim: &S) -> Result<(), SimError> {
        let mut result = Summary::of(sim);
        if !self.has_comparable_checksums() {
            result.checksum = self.summary.checksum;
        }
        if result != self.summary {
            return Err(SimError("the recorded result is not what the inputs give".into()));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_that_ends_a_full_round_is_the_last_to_be_logged() {
        use crate::games::worms::{Worms, open_stage};
        let mut players = Vec::new();
        crate::play::add_bots(&mut players, 1, crate::sim::Skill::Dummy);
        let setup = open_stage().setup(players, 1, 0);
        let sim = Worms::start(&setup).unwrap();
        let mut recorder = Recorder::new(setup);
        recorder.log.steps = MAX_STEPS - 1;
        assert!(recorder.is_nearly_full());
        for _ in 0..3 {
            recorder.record(&Turn::idle(1), &sim);
        }
        assert_eq!(recorder.log.steps, MAX_STEPS);
    }
}
