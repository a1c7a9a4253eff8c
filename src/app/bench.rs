//! The heaviest scene of each game, played flat out on a pretend clock, and timed.

use std::time::{Duration, Instant};

use anyhow::Result;
use image::ImageFormat;

use crate::arcade::{Demo, demo};
use crate::controls::{Event, Key};
use crate::games::cave::screens::Terminal;
use crate::games::maze::{self, Race};
use crate::games::qwar;
use crate::games::worms;
use crate::games::zappy::ai::AiConfig;
use crate::games::zappy::rules::Torus;
use crate::games::zappy::server::Setup;
use crate::games::zappy::viewer::{LocalMatch, Viewer};
use crate::gfx::Canvas;
use crate::play::Game;
use crate::sim::Skill::{Easy, Hard};
use crate::ui::{Context, Scene, SceneStack};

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
    Workload { name: "zappy: panning, 4 teams", start: |cx| Ok(pan_zappy(20, cx)) },
    Workload { name: "zappy: panning, 200x200", start: |cx| Ok(pan_zappy(200, cx)) },
    Workload {
        name: "cave: typing and scrolling",
        start: |cx| Ok(Scripted::start(Terminal::at_home(None, cx)?, type_in_cave, cx)),
    },
];

fn pan_zappy(side: i32, cx: &mut Context) -> Box<dyn Demo> {
    let (torus, teams) = (Torus { width: side, height: side }, ["A", "B", "C", "D"]);
    let setup = Setup { torus, teams: teams.map(String::from).into(), eggs: 12, frequency: 100, seed: 1, turbo: false };
    let game = LocalMatch::new(&setup, teams.map(|team| AiConfig::new(team, "", 12)).into());
    Scripted::start(
        Viewer::new(Box::new(game), cx),
        |frame| Vec::from_iter((frame == 0).then_some(Event::Key(Key::Right, true))),
        cx,
    )
}

/// Two commands a second.
fn type_in_cave(frame: usize) -> Vec<Event> {
    const LINES: [&str; 6] = ["north", "take lamp", "help", "drop lamp", "south", "look"];
    match frame % 30 {
        29 => vec![Event::Key(Key::Enter, true), Event::Key(Key::Enter, false)],
        typed => LINES[frame / 30 % LINES.len()].chars().nth(typed).map(Event::Letter).into_iter().collect(),
    }
}

/// A scene, and the input that it gets in each frame.
struct Scripted {
    stack: SceneStack,
    script: fn(usize) -> Vec<Event>,
    frame: usize,
}

impl Scripted {
    fn start(scene: impl Scene + 'static, script: fn(usize) -> Vec<Event>, cx: &mut Context) -> Box<dyn Demo> {
        Box::new(Self { stack: SceneStack::new(vec![Box::new(scene)], cx), script, frame: 0 })
    }
}

impl Demo for Scripted {
    fn advance(&mut self, cx: &mut Context) -> bool {
        for event in (self.script)(self.frame) {
            cx.apply(event).into_iter().for_each(|press| self.stack.press(press, cx));
        }
        self.frame += 1;
        self.stack.update(cx);
        !self.stack.is_empty()
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        self.stack.draw(canvas, cx);
    }
}

pub struct Timing {
    pub frames: usize,
    pub median: Duration,
    pub p99: Duration,
    pub worst: Duration,
}

impl Timing {
    pub fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        let at = |percent: usize| times.get(times.len().saturating_sub(1) * percent / 100).copied().unwrap_or_default();
        Self { frames: times.len(), median: at(50), p99: at(99), worst: at(100) }
    }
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
        Ok(Timing::of(times))
    }
}
