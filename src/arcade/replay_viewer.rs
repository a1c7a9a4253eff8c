//! Watching a replay, with pause, speed and seeking.

use std::time::Duration;

use super::{Playable, View, ViewSetup};
use crate::controls::{Nav, Press, Pressed};
use crate::gfx::{Canvas, Rect};
use crate::play::{Playback, Replay};
use crate::sim::{SimError, Tick};
use crate::sound::Music;
use crate::ui::{Clock, Context, KeyHint, Scene, Transition, theme};

const SPEEDS: [f32; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const DEFAULT_SPEED: usize = 3;
const SKIP: Duration = Duration::from_secs(5);
const BAR: i32 = 20;

/// The scene that plays a replay.
pub struct ReplayViewer<G: Playable> {
    playback: Playback<G>,
    view: G::View,
    speed: usize,
    paused: bool,
    /// Since the last frame that was drawn.
    elapsed: Duration,
    track: Rect,
}

impl<G: Playable> ReplayViewer<G> {
    pub fn start(replay: Replay<G>, cx: &mut Context) -> Result<Self, SimError> {
        let playback = Playback::<G>::start(replay)?;
        let replay = playback.replay();
        let standings = vec![0; replay.setup.players.len()];
        let view = G::View::new(
            &ViewSetup { stage: &replay.stage(), setup: &replay.setup, local: &[], standings: &standings },
            cx,
        );
        Ok(Self {
            playback,
            view,
            speed: DEFAULT_SPEED,
            paused: false,
            elapsed: Duration::ZERO,
            track: Rect::default(),
        })
    }

    fn seek(&mut self, step: Tick, cx: &mut Context) -> Transition {
        let sought = self.playback.seek(step);
        self.view.jumped(self.playback.sim());
        cx.report(sought).map_or(Transition::Pop, |()| Transition::Stay)
    }
}

impl<G: Playable> Scene for ReplayViewer<G> {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let (position, steps) = (self.playback.position(), self.playback.replay().steps());
        let skip = if self.paused { 1 } else { SKIP.div_duration_f32(self.playback.sim().step_time()) as Tick };
        match (press.what, press.nav) {
            (Pressed::Click(at), _) if self.track.inset(0, -6).contains(at) => {
                return self
                    .seek((i64::from(steps) * i64::from(at.0 - self.track.x) / i64::from(self.track.w)) as Tick, cx);
            }
            (_, Some(Nav::Back)) => return Transition::Pop,
            (_, Some(Nav::Accept)) if self.playback.is_over() => return self.seek(0, cx),
            (_, Some(Nav::Accept)) => self.paused = !self.paused,
            (_, Some(Nav::Left)) => return self.seek(position.saturating_sub(skip), cx),
            (_, Some(Nav::Right)) => return self.seek(position + skip, cx),
            (Pressed::Wheel(..0), _) | (_, Some(Nav::Up)) => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            (Pressed::Wheel(_), _) | (_, Some(Nav::Down)) => self.speed = self.speed.saturating_sub(1),
            _ => {}
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        let elapsed = if self.paused { Duration::ZERO } else { cx.delta.min(SKIP / 10).mul_f32(SPEEDS[self.speed]) };
        self.elapsed += elapsed;
        self.view.play_due_sounds(cx);
        let advanced = self.playback.advance(elapsed, |sim, events| self.view.stepped(sim, events, cx));
        cx.report(advanced).map_or(Transition::Pop, |()| Transition::Stay)
    }

    fn redraws_every_frame(&self) -> bool {
        true
    }

    fn music(&self) -> Option<Music> {
        let music = self.playback.sim().music().ducked_if(self.paused);
        Some(if self.playback.is_over() { music.calm() } else { music })
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (field, bar) = canvas.area().split_bottom(theme::FOOTER).0.split_bottom(BAR);
        canvas.within(field, |canvas| {
            self.view.draw(canvas, &self.playback.render_state(), std::mem::take(&mut self.elapsed), cx)
        });
        canvas.border(field, 2, theme::PINK);
        let (step, playback) = (self.playback.sim().step_time(), &self.playback);
        let speed = (!self.paused).then_some(SPEEDS[self.speed]);
        self.track = draw_bar(canvas, bar, step * playback.position(), step * playback.replay().steps(), speed);
        draw_footer(canvas, playback.is_over(), self.paused, cx);
    }
}

/// There is no `speed` in a pause. Gives where the track is.
fn draw_bar(canvas: &mut Canvas, bar: Rect, now: Duration, length: Duration, speed: Option<f32>) -> Rect {
    canvas.fill(bar, theme::PINK);
    let (mark, rest) = bar.inset(8, 0).split_left(108);
    let (track, time) = rest.split_right(170);
    let (track, dark) = (track.inset(0, 5), theme::LABEL.coloured(theme::NIGHT));
    canvas.label(mark, "REPLAY", dark.sized(2));
    theme::meter(canvas, track, now.div_duration_f32(length.max(Duration::from_millis(1))), theme::INK);
    let (now, length) = (Clock(now), Clock(length));
    match speed {
        None => canvas.label(time, format_args!("paused {now}/{length}"), dark.right()),
        Some(speed) => canvas.label(time, format_args!("x{speed} {now}/{length}"), dark.right()),
    };
    track
}

fn draw_footer(canvas: &mut Canvas, is_over: bool, paused: bool, cx: &Context) {
    let (accept, sideways) = if paused { ("play", "step") } else { ("pause", "seek") };
    let hints = [
        (KeyHint::ACCEPT, if is_over { "again" } else { accept }),
        (KeyHint::Text("←→"), sideways),
        (KeyHint::Text("↑↓"), "speed"),
        (KeyHint::BACK, "leave the replay"),
    ];
    theme::footer(canvas, cx, &hints);
}
