//! The crash that decides a round, shown again slowed and close. It is made from the trails, so it needs no recording
//! and works wherever a round is shown.

use std::time::Duration;

use super::field::Camera;
use crate::arcade::LINGER;
use crate::games::worms::Worms;
use crate::gfx::{Point, Vec2f};
use crate::sim::{Seat, Sim, Tick};

/// How much of the round is shown again, in milliseconds, and at what share of its speed.
const SHOWN_MILLIS: i32 = 700;
pub const SPEED: f32 = 0.4;
/// The seconds for which the crash itself is held.
const HOLD: f32 = 0.65;
/// The longest that a finale takes.
pub const LENGTH: Duration = Duration::from_millis((SHOWN_MILLIS as f32 / SPEED + 1000.0 * HOLD) as u64);
/// The arena's pixels that are in view from top to bottom, if the worm is slow and the arena large.
const MIN_VIEW: f32 = 170.0;

/// The slow-motion replay at the end of a round.
pub struct Finale {
    /// Whose crash it is.
    pub seat: Seat,
    /// The steps at which it begins and ends.
    first: Tick,
    last: Tick,
    steps_a_second: f32,
    /// The seconds since it began, which are negative until it does.
    age: f32,
}

/// Where a finale is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Waiting,
    RunUp,
    Crash,
    Done,
}

impl Finale {
    /// `None` unless a crash has just ended the round. Of several at once, that of a `local` seat is shown.
    pub fn of(round: &Worms, local: &[Seat]) -> Option<Self> {
        let last = round.ticks();
        let decides = |seat: &Seat| round.worms()[*seat].crash.is_some_and(|crash| crash.tick == last);
        let seat = local.iter().copied().chain(0..round.worms().len()).find(decides)?;
        (round.is_over() && round.ground().is_none()).then(|| Self {
            seat,
            // A wipe has taken whatever came before the trail's first segment.
            first: last
                - round
                    .tuning()
                    .steps_in(SHOWN_MILLIS)
                    .min(round.arena().trails[seat].segments.len() as Tick)
                    .min(last),
            last,
            steps_a_second: SPEED / round.step_time().as_secs_f32(),
            age: -LINGER.as_secs_f32(),
        })
    }

    pub fn age(&mut self, seconds: f32) {
        self.age += seconds;
    }

    pub fn act(&self) -> Act {
        let run_up = (self.last - self.first) as f32 / self.steps_a_second;
        match self.age {
            ..0.0 => Act::Waiting,
            age if age < run_up => Act::RunUp,
            age if age < run_up + HOLD => Act::Crash,
            _ => Act::Done,
        }
    }

    pub fn is_showing(&self) -> bool {
        matches!(self.act(), Act::RunUp | Act::Crash)
    }

    /// The step that is being shown, and how far it is towards the next.
    pub fn moment(&self) -> (Tick, f32) {
        let steps = (self.age * self.steps_a_second).clamp(0.0, (self.last - self.first) as f32);
        (self.first + steps as Tick, steps.fract())
    }

    /// A close look at the crash in a picture of this size, with a little beyond the border if that is near.
    pub fn camera(&self, round: &Worms, (width, height): Point) -> Camera {
        let (worm, [across, down]) = (&round.worms()[self.seat], round.size().map(|side| side as f32));
        let run_up = (worm.speed(round.tuning()) * (self.last - self.first) as i32) as f32 / 10.0;
        let scale = height as f32 / (2.3 * run_up).max(MIN_VIEW).min(down / 1.5);
        let (view, at) = (Vec2f::from((width, height)) * (1.0 / scale), Vec2f::from(worm.at));
        let corner = |at: f32, view: f32, side: f32| (at - view / 2.0).min(side - view * 0.8).max(-view * 0.2);
        Camera { origin: Vec2f::new(corner(at.x, view.x, across), corner(at.y, view.y, down)), scale }
    }
}
