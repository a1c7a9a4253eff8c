//! The attract mode: bots play each action game in turn, in silence, until somebody stirs.

use std::time::Duration;

use super::games::GameId;
use crate::arcade::{Demo, Playable, demo};
use crate::controls::{Press, Pressed};
use crate::gfx::Canvas;
use crate::play::Game;
use crate::ui::{Context, Scene, Transition, theme};
use crate::with_game;

const TURN: Duration = Duration::from_secs(30);
const LINGER: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Attract {
    /// With the time at which the next takes over.
    shown: Option<(Box<dyn Demo>, Duration, GameId)>,
    turns: usize,
}

impl Scene for Attract {
    fn press(&mut self, press: &Press, _cx: &mut Context) -> Transition {
        if press.what == Pressed::FocusLost { Transition::Stay } else { Transition::Pop }
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        self.shown.take_if(|(_, until, _)| cx.now >= *until);
        if self.shown.is_none() {
            let (game, seed) = (GameId::ALL[self.turns % GameId::ALL.len()], cx.rng.bits() % 1000);
            let dealt = with_game!(game, G => G::stage(&*cx.disk, None, seed).and_then(|stage| Ok(demo(&stage, (5, G::SHOW_SKILL), 0, seed, cx)?)));
            let Some(dealt) = cx.report(dealt) else { return Transition::Pop };
            (self.shown, self.turns) = (Some((dealt, cx.now + TURN, game)), self.turns + 1);
        }
        if let Some((demo, until, _)) = &mut self.shown
            && !demo.advance(cx)
        {
            *until = (*until).min(cx.now + LINGER);
        }
        cx.cues.clear();
        Transition::Stay
    }

    fn redraws_every_frame(&self) -> bool {
        true
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let Some((demo, _, game)) = &mut self.shown else { return };
        let (field, bar) = canvas.area().split_bottom(theme::FOOTER);
        canvas.within(field, |canvas| demo.draw(canvas, cx));
        canvas.fill(bar, theme::NIGHT);
        canvas.label(bar.inset(8, 0), format_args!("Demo: {}", game.title()), theme::LABEL.coloured(theme::DIM));
        canvas.label(bar.inset(8, 0), "Press any button", theme::LABEL.coloured(theme::GOLD).right());
    }
}
