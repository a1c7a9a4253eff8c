//! A round played in a room. The host seals one turn a step, and every PC plays the same turns. Each
//! shows its own players a prediction, some steps further on.

mod clock;
mod erased;
mod follow;
mod hands;
mod lead;
mod log;
mod pace;
mod wire;

use std::time::{Duration, Instant};

use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::MemberId;
use crate::play::predict::Prediction;
use crate::play::{Game, InputSource, Recorder, RenderState, Stage, Summary};
use crate::sim::{Setup, SimCommand, SimError, Tick, Turn};
use clock::Clock;
pub use clock::lead_for;
pub use erased::AnyRound;
use follow::Follow;
use hands::Hands;
use lead::Lead;
use log::{Held, Sealed};
pub use wire::{Chair, Entry, Start};

pub const MAX_SAVED_BYTES: usize = 16 << 20;
/// No honest round is longer: its replay would be full.
const MAX_STEPS: Tick = 1 << 24;
/// If the host itself stalls for longer than this, the round stalls with it and does not rush after.
const MAX_RUSH: Duration = Duration::from_millis(250);

/// Whoever shows a round.
pub trait Onlooker<G: Game> {
    /// A confirmed step has led to `sim`. No other events are ever played.
    fn stepped(&mut self, _sim: &G, _events: &[G::Event]) {}
    /// A guess was wrong. Both states are of the same step, so their difference can be glided over.
    fn corrected(&mut self, _old: &G, _new: &G) {}
}

impl<G: Game> Onlooker<G> for () {}

enum Side<G: Game> {
    Lead(Lead<G>),
    Follow(Follow<G::Input>),
}

pub struct Round<G: Game> {
    start: Start,
    stage: Stage<G>,
    setup: Setup<G>,
    me: MemberId,
    side: Side<G>,
    confirmed: G,
    /// Confirmed steps, countdown included.
    step: Tick,
    held: Held<G::Input>,
    events: Vec<G::Event>,
    /// `None` for a guest that came in after the start.
    recorder: Option<Recorder<G>>,
    hands: Hands<G>,
    clock: Clock,
    prediction: Prediction<G>,
    /// `confirmed` has stepped since the prediction was made.
    stale: bool,
    advanced_at: Option<Instant>,
    /// This guest's state differs from the host's.
    astray: bool,
    summary: Option<Summary>,
}

impl<G: Game> Round<G> {
    pub(super) fn lead(
        now: Instant,
        stage: &Stage<G>,
        start: Start,
        me: MemberId,
        bots: &[MemberId],
    ) -> Result<Self, SimError> {
        let entry = Entry { start, visit: 0, step: 0, saved: None };
        Self::enter(now, stage, entry, me, |setup, start| Side::Lead(Lead::new(setup, start, bots)))
    }

    pub(super) fn follow(now: Instant, stage: &Stage<G>, entry: Entry, me: MemberId) -> Result<Self, SimError> {
        let follow = Follow::new(now, entry.visit, entry.step);
        Self::enter(now, stage, entry, me, |_, _| Side::Follow(follow))
    }

    fn enter(
        now: Instant,
        stage: &Stage<G>,
        Entry { start, step, saved, .. }: Entry,
        me: MemberId,
        side: impl FnOnce(&Setup<G>, &Start) -> Side<G>,
    ) -> Result<Self, SimError> {
        let setup = stage.setup(
            start.chairs.iter().map(|chair| chair.info.clone()).collect(),
            start.seed,
            start.round_of_match,
        );
        let mut held = Held { turn: Turn::idle(setup.seats()?), known: Vec::new() };
        let confirmed = match &saved {
            None => G::start(&setup)?,
            Some(saved) => {
                let saved = decompress_to_vec_with_limit(saved, MAX_SAVED_BYTES).unwrap_or_default();
                let (inputs, state): (Vec<G::Input>, &[u8]);
                (inputs, held.known, state) = postcard::from_bytes(&saved)?;
                held.turn.inputs.iter_mut().zip(inputs).for_each(|(held, input)| *held = input);
                G::load(&setup, state)?
            }
        };
        if step > MAX_STEPS || confirmed.step_time() < Duration::from_millis(1) {
            return Err(SimError("the round is too long or too fast to follow".into()));
        }
        let own = (0..start.chairs.len()).filter(|&seat| start.chairs[seat].member == me);
        Ok(Self {
            side: side(&setup, &start),
            hands: Hands::new(&setup, own, step),
            clock: Clock::new(now, step, confirmed.step_time()),
            prediction: Prediction::new(&confirmed, step, start.chairs.len()),
            recorder: saved.is_none().then(|| Recorder::new(setup.clone())),
            stage: stage.clone(),
            start,
            setup,
            me,
            confirmed,
            step,
            held,
            events: Vec::new(),
            stale: false,
            advanced_at: None,
            astray: false,
            summary: None,
        })
    }

    pub fn stage(&self) -> &Stage<G> {
        &self.stage
    }

    pub fn setup(&self) -> &Setup<G> {
        &self.setup
    }

    pub fn confirmed(&self) -> &G {
        &self.confirmed
    }

    /// Good from [`Round::advance`] until the room next moves.
    pub fn render_state(&self) -> RenderState<'_, G> {
        self.prediction.render_state(&self.confirmed, self.clock.blend())
    }

    /// Takes the people's inputs, plays the turns that are certain, and predicts the rest. A screen
    /// calls this between `Room::hear` and `Room::speak`, with the same `now`.
    pub fn advance(&mut self, now: Instant, people: &mut impl InputSource<G>, onlooker: &mut impl Onlooker<G>) {
        self.take_inputs(now, people);
        let guessed_wrong = self.confirm(onlooker);
        if let Some((old, new)) = self.repredict().filter(|_| guessed_wrong) {
            onlooker.corrected(old, new);
        }
        let (hands, held) = (&self.hands, &self.held.turn.inputs);
        self.prediction.run_to(hands.next, |step, inputs| hands.guess(held, step, inputs));
        self.prediction.peek(|step, inputs| {
            hands.guess(held, step, inputs);
            hands.peek(people, inputs);
        });
    }

    fn take_inputs(&mut self, now: Instant, people: &mut impl InputSource<G>) {
        self.advanced_at = Some(now);
        if let Side::Lead(lead) = &mut self.side {
            lead.time += self.clock.passed(now).min(self.clock.steps_in(MAX_RUSH));
            // A hair ahead even when alone, so that the host's input is in before its step is sealed.
            let handicap = if self.hands.is_empty() { Duration::ZERO } else { lead.handicap };
            self.clock.aim_at(now, lead.time + 0.001, handicap);
        }
        self.clock.run(now, self.step);
        while self.hands.next < self.clock.step() && self.summary.is_none() {
            if self.hands.has_bot() {
                self.repredict();
                let (hands, held) = (&self.hands, &self.held.turn.inputs);
                self.prediction.run_to(hands.next, |step, inputs| hands.guess(held, step, inputs));
            }
            self.hands.take(self.prediction.state(), people, |change| match &mut self.side {
                Side::Lead(lead) => lead.queue(self.me, change),
                Side::Follow(follow) => follow.send(change),
            });
        }
    }

    fn repredict(&mut self) -> Option<(&G, &G)> {
        std::mem::take(&mut self.stale).then_some(())?;
        self.prediction
            .redo(&self.confirmed, self.step, |step, inputs| self.hands.guess(&self.held.turn.inputs, step, inputs))
    }

    /// Plays every turn that is due. True if one of them was not as guessed.
    fn confirm(&mut self, onlooker: &mut impl Onlooker<G>) -> bool {
        let mut guessed_wrong = false;
        while let Some(sealed) = self.next_turn() {
            let mut guess = self.held.turn.inputs.clone();
            self.hands.guess(&self.held.turn.inputs, self.step, &mut guess);
            self.held.apply(&sealed);
            guessed_wrong |= guess != self.held.turn.inputs || !sealed.orders.is_empty();
            self.play(sealed);
            onlooker.stepped(&self.confirmed, &self.events);
        }
        if let Side::Follow(Follow { last_checksum: Some(checksum), .. }) = self.side
            && self.summary.is_none()
        {
            self.astray |= checksum != self.confirmed.checksum();
            self.summary = (!self.astray).then(|| Summary::of(&self.confirmed));
        }
        self.clock.keep_up_with(self.step);
        self.hands.settle(self.step);
        guessed_wrong
    }

    fn next_turn(&mut self) -> Option<Sealed<G::Input>> {
        match &mut self.side {
            _ if self.summary.is_some() || self.step >= MAX_STEPS => None,
            Side::Follow(follow) => follow.waiting.pop_front(),
            Side::Lead(lead) => (f64::from(self.step + 1) <= lead.time).then(|| {
                if self.recorder.as_ref().is_some_and(Recorder::is_nearly_full) {
                    lead.order(SimCommand::End);
                }
                lead.seal(&self.confirmed, &self.held)
            }),
        }
    }

    fn play(&mut self, sealed: Sealed<G::Input>) {
        self.events.clear();
        self.confirmed.step(&self.held.turn, &mut self.events);
        (self.step, self.stale) = (self.step + 1, true);
        if let Some(recorder) = &mut self.recorder {
            recorder.record(&self.held.turn, &self.confirmed);
        }
        match &mut self.side {
            Side::Follow(_) => {
                self.astray |= sealed.check.is_some_and(|check| check != self.confirmed.checksum() as u32)
            }
            Side::Lead(lead) => {
                lead.log(sealed, &self.confirmed);
                self.summary = self.confirmed.outcome().map(|_| Summary::of(&self.confirmed));
            }
        }
    }
}
