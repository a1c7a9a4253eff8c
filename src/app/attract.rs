//! The attract mode: bots play each action game in turn, with no effects, until somebody presses a button.

use std::time::Duration;

use super::games::action_games;
use crate::arcade::Demo;
use crate::controls::{Press, Pressed};
use crate::gfx::Canvas;
use crate::sound::Music;
use crate::ui::{Context, Scene, Transition, theme};

const DEMO_TIME: Duration = Duration::from_secs(30);
/// The title's tune is heard out over this many, and then a PC that is left alone falls silent.
const DEMOS_WITH_MUSIC: usize = 2;
const LINGER: Duration = Duration::from_secs(1);

/// The scene of the attract mode.
#[derive(Default)]
pub struct Attract {
    shown: Option<Shown>,
    /// How many demos have been shown.
    count: usize,
}

struct Shown {
    demo: Box<dyn Demo>,
    title: &'static str,
    /// When the next demo takes over.
    until: Duration,
}

impl Scene for Attract {
    fn press(&mut self, press: &Press, _cx: &mut Context) -> Transition {
        if press.what == Pressed::FocusLost { Transition::Stay } else { Transition::Pop }
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        self.shown.take_if(|shown| cx.now >= shown.until);
        if self.shown.is_none() {
            let Some(game) = action_games().cycle().nth(self.count) else { return Transition::Pop };
            let demo = game.demo(cx.rng.bits() % 1000, cx);
            let Some(demo) = cx.report(demo) else { return Transition::Pop };
            self.shown = Some(Shown { demo, title: game.title(), until: cx.now + DEMO_TIME });
            self.count += 1;
        }
        if let Some(Shown { demo, until, .. }) = &mut self.shown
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

    fn music(&self) -> Option<Music> {
        (self.count > DEMOS_WITH_MUSIC).then_some(Music::SILENCE)
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let Some(Shown { demo, title, .. }) = &mut self.shown else { return };
        let (field, bar) = canvas.area().split_bottom(theme::FOOTER);
        canvas.within(field, |canvas| demo.draw(canvas, cx));
        canvas.fill(bar, theme::NIGHT);
        canvas.label(bar.inset(8, 0), format_args!("Demo: {title}"), theme::LABEL.coloured(theme::DIM));
        canvas.label(bar.inset(8, 0), "Press any button", theme::LABEL.coloured(theme::GOLD).right());
    }
}
