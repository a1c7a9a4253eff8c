//! The heaviest scene of each action game, played flat out on a pretend clock, and timed.

use std::time::{Duration, Instant};

use anyhow::Result;
use image::ImageFormat;

use crate::arcade::{Demo, demo};
use crate::games::maze::{self, Race};
use crate::games::qwar;
use crate::games::worms;
use crate::gfx::Canvas;
use crate::play::Game;
use crate::sim::Skill::{Easy, Hard};
use crate::ui::Context;

const FRAME: Duration = Duration::from_micros(16_667);
/// Not timed: the countdown, and making the sprites and backgrounds that are then kept.
const WARM_UP_FRAMES: u32 = 240;

/// Seeds are fixed and the rules are exact, so every machine plays the same frames.
pub struct Workload {
    pub name: &'static str,
    pub start: fn(&mut Context) -> Result<Box<dyn Demo>>,
}

pub const WORKLOADS: &[Workload] = &[
    Workload { name: "maze: 8 arrows", start: |cx| Ok(demo(&Race::stage(&*cx.disk, None, 9)?, (8, Easy), 0, 1, cx)?) },
    Workload {
        name: "maze: 4 cameras",
        start: |cx| {
            let picture = maze::generate(
                maze::Style::Garden,
                maze::Size { pixels: [3200, 2240], pitch: 22 },
                1,
                ImageFormat::Png,
            )?;
            Ok(demo(&maze::stage_of("Vast", "vast.png", picture.into())?, (4, Hard), 4, 1, cx)?)
        },
    },
    Workload { name: "worms: 30 hard bots", start: |cx| Ok(demo(&worms::open_stage(), (30, Hard), 0, 1, cx)?) },
    Workload {
        name: "qwar: station, raiders, belt",
        start: |cx| Ok(demo(&qwar::stage_of("Worst", "as2 x\nx x".parse()?), (2, Hard), 0, 1, cx)?),
    },
];

pub struct Timing {
    pub frames: usize,
    pub median: Duration,
    pub p99: Duration,
    pub worst: Duration,
}

impl Workload {
    /// Times up to `frames` of rules, bots and drawing. `show` renders what it is given, and may present it.
    pub fn time(
        &self,
        frames: u32,
        cx: &mut Context,
        mut show: impl FnMut(&mut dyn FnMut(&mut Canvas)),
    ) -> Result<Timing> {
        let (mut demo, mut times) = ((self.start)(cx)?, Vec::with_capacity(frames as usize));
        for frame in 0..WARM_UP_FRAMES + frames {
            let began = Instant::now();
            cx.advance_to(cx.now + FRAME);
            let goes_on = demo.advance(cx);
            show(&mut |canvas| demo.draw(canvas, cx));
            cx.cues.clear();
            times.extend((frame >= WARM_UP_FRAMES).then(|| began.elapsed()));
            if !goes_on {
                break;
            }
        }
        times.sort();
        let at = |percent: usize| times.get(times.len().saturating_sub(1) * percent / 100).copied().unwrap_or_default();
        Ok(Timing { frames: times.len(), median: at(50), p99: at(99), worst: at(100) })
    }
}
