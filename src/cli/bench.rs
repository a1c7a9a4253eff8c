//! `coinbox bench`: how fast this PC draws each game.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use crate::app::bench::{self, Timing};
use crate::app::games;
use crate::gfx::Renderer;
use crate::launch::{Launch, print_line};
use crate::platform::disk::Files;
use crate::platform::window::{Window, WindowRequest};
use crate::prefs::LOW_RESOLUTION;
use crate::registry::GameEntry;
use crate::ui::Context;

const BUDGET: Duration = Duration::from_micros(16_667);

/// The arguments of `coinbox bench`.
#[derive(clap::Args)]
pub struct Bench {
    /// Only this game's scenes
    #[arg(value_name = "GAME", value_parser = super::game_parser(|_| true))]
    game: Option<&'static GameEntry>,
    /// Open a window, so that sending each frame to the display is timed too
    #[arg(long)]
    present: bool,
    /// Draw as the low-resolution setting does
    #[arg(long)]
    low_resolution: bool,
    /// How many frames of each scene
    #[arg(long, value_name = "N", default_value_t = 1800, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// Print each scene as a line of JSON
    #[arg(long)]
    json: bool,
}

impl Bench {
    pub fn run(self, launch: &Launch) -> Result<()> {
        let (size, own) =
            (launch.window.size.unwrap_or((640, 480)), Context::new(Arc::clone(&launch.disk), games::settings(), 1));
        let coarse = self.low_resolution || own.prefs.is_on(&LOW_RESOLUTION);
        let request = WindowRequest { size: Some(size), remembered: None, whole_frames: launch.window.whole_frames };
        let mut window = self.present.then(|| Window::open(&request)).transpose()?;
        let (mut renderer, mut pixels, mut events) =
            (Renderer::default(), vec![0; size.0 as usize * size.1 as usize], Vec::new());
        renderer.set_low_resolution(coarse);
        let chosen = crate::games::ALL.iter().filter(|game| self.game.is_none_or(|only| only.name == game.name));
        for workload in chosen.flat_map(|game| game.workloads) {
            // Each scene has a folder of its own, so that the player's settings and cave play no part.
            let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
            let cx = &mut Context::new(Arc::new(Files::new(Some(folder.path().into()))?), games::settings(), 1);
            let timing = bench::time(workload, self.frames, cx, |draw| match &mut window {
                Some(window) => {
                    window.wait(Instant::now(), &mut events);
                    events.clear();
                    window.set_low_resolution(coarse);
                    window.show(draw);
                    window.sync();
                }
                None => {
                    renderer.render(&mut pixels, size, draw);
                }
            })?;
            self.report(workload.name, &timing, size)?;
        }
        Ok(())
    }

    fn report(&self, scene: &str, timing: &Timing, (width, height): (i32, i32)) -> Result<()> {
        let [median, p99, worst] =
            [timing.median, timing.p99, timing.worst].map(|time| time.as_micros() as f64 / 1000.0);
        let headroom = (BUDGET.div_duration_f64(timing.p99.max(Duration::from_micros(1))) * 10.0).floor() / 10.0;
        if self.json {
            let (frames, presented) = (timing.frames, self.present);
            return print_line(
                serde_json::json!({ "scene": scene, "width": width, "height": height, "presented": presented, "frames": frames, "median_ms": median, "p99_ms": p99, "worst_ms": worst, "headroom": headroom }),
            );
        }
        let meaning = match headroom {
            1.0.. => format!("60 frames a second, {headroom:.0} times over"),
            _ => "frames will drop; try a smaller window, or low resolution".to_owned(),
        };
        print_line(format_args!(
            "{scene:30} median {median:5.2} ms, 99% within {p99:5.2} ms, worst {worst:5.2} ms: {meaning}"
        ))
    }
}
