//! A round of bots that is only watched: for the attract mode, and for timing.

use std::time::Duration;

use super::{Playable, View, ViewSetup};
use crate::gfx::Canvas;
use crate::play::{LocalRound, Stage, add_bots};
use crate::sim::{Seat, SimError, Skill};
use crate::ui::Context;

/// Of any game.
pub trait Demo {
    /// Plays `cx.passed`. False once the round is over.
    fn advance(&mut self, cx: &mut Context) -> bool;
    fn draw(&mut self, canvas: &mut Canvas, cx: &Context);
}

struct Bots<G: Playable> {
    round: LocalRound<G>,
    view: G::View,
    /// Since the last frame that was drawn.
    passed: Duration,
}

/// The first `followed` seats are shown as if people at this screen sat in them.
pub fn demo<G: Playable>(
    stage: &Stage<G>,
    (bots, skill): (usize, Skill),
    followed: usize,
    seed: u64,
    cx: &mut Context,
) -> Result<Box<dyn Demo>, SimError> {
    let (mut players, local): (_, Vec<Seat>) = (Vec::new(), (0..followed).collect());
    add_bots(&mut players, bots.min(G::MAX_SEATS), skill);
    let standings = vec![0; players.len()];
    let round = LocalRound::start(stage.setup(players, seed, 1))?;
    let view = G::View::new(&ViewSetup { stage, setup: round.setup(), local: &local, standings: &standings }, cx);
    Ok(Box::new(Bots::<G> { round, view, passed: Duration::ZERO }))
}

impl<G: Playable> Demo for Bots<G> {
    fn advance(&mut self, cx: &mut Context) -> bool {
        let passed = cx.delta.min(Duration::from_secs(1));
        self.passed += passed;
        self.round.advance(passed, &mut (), |sim, events| self.view.stepped(sim, events, cx));
        !self.round.is_over()
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        self.view.draw(canvas, &self.round.render_state(), std::mem::take(&mut self.passed), cx);
    }
}
