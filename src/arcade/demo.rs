//! Play that is only watched: for the attract mode, and for timing.

use std::time::Duration;

use super::{Playable, View, ViewSetup};
use crate::controls::Event;
use crate::gfx::Canvas;
use crate::play::{LocalRound, Stage, add_bots};
use crate::sim::{Seat, SimError, Skill};
use crate::ui::{Context, Scene, SceneStack};

/// A scene of any game that plays by itself.
pub trait Demo {
    /// Plays `cx.elapsed`. False once the round is over.
    fn advance(&mut self, cx: &mut Context) -> bool;
    fn draw(&mut self, canvas: &mut Canvas, cx: &Context);
}

struct Bots<G: Playable> {
    round: LocalRound<G>,
    view: G::View,
    /// Since the last frame that was drawn.
    elapsed: Duration,
}

/// A round of bots. The first `followed` seats are shown as if people at this screen sat in them.
pub fn demo<G: Playable>(
    stage: &Stage<G>,
    bots: (usize, Skill),
    followed: usize,
    seed: u64,
    cx: &mut Context,
) -> Result<Box<dyn Demo>, SimError> {
    demo_from(|_| true, stage, bots, followed, seed, cx)
}

/// As [`demo`], with all that comes before the first state that `begins` accepts played unseen.
pub fn demo_from<G: Playable>(
    begins: fn(&G) -> bool,
    stage: &Stage<G>,
    (bots, skill): (usize, Skill),
    followed: usize,
    seed: u64,
    cx: &mut Context,
) -> Result<Box<dyn Demo>, SimError> {
    let (mut players, local): (_, Vec<Seat>) = (Vec::new(), (0..followed).collect());
    add_bots(&mut players, bots.min(G::max_seats(&stage.tuning)), skill);
    let standings = vec![0; players.len()];
    let mut round = LocalRound::start(stage.setup(players, seed, 1))?;
    round.run_until(begins);
    let view = G::View::new(&ViewSetup { stage, setup: round.setup(), local: &local, standings: &standings }, cx);
    Ok(Box::new(Bots::<G> { round, view, elapsed: Duration::ZERO }))
}

impl<G: Playable> Demo for Bots<G> {
    fn advance(&mut self, cx: &mut Context) -> bool {
        let elapsed = cx.delta.min(Duration::from_secs(1));
        self.elapsed += elapsed;
        self.round.advance(elapsed, &mut (), |sim, events| self.view.stepped(sim, events, cx));
        !self.round.is_over()
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        self.view.draw(canvas, &self.round.render_state(), std::mem::take(&mut self.elapsed), cx);
    }
}

/// A scene, and the input that it gets in each frame.
struct Scripted {
    stack: SceneStack,
    script: fn(usize) -> Vec<Event>,
    frame: usize,
}

/// Plays `scene` on the events that `script` gives for each frame's number.
pub fn scripted_demo(scene: impl Scene + 'static, script: fn(usize) -> Vec<Event>, cx: &mut Context) -> Box<dyn Demo> {
    Box::new(Scripted { stack: SceneStack::new(vec![Box::new(scene)], cx), script, frame: 0 })
}

impl Demo for Scripted {
    fn advance(&mut self, cx: &mut Context) -> bool {
        for event in (self.script)(self.frame) {
            if let Some(press) = cx.apply(event) {
                self.stack.press(press, cx);
            }
        }
        self.frame += 1;
        self.stack.update(cx);
        !self.stack.is_empty()
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        self.stack.draw(canvas, cx);
    }
}
