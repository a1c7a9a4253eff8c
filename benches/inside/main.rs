//! What is timed from inside the program, on a pretend clock: `cargo run --release --example inside [PART...]`.

mod frontier;
mod menus;
mod music;
mod records;
mod rooms;
mod seeking;
mod soak;
mod worms;

// The tests' stand-ins for a window and for a network.
#[path = "../../tests/desktop/mod.rs"]
mod desktop;
#[allow(dead_code)]
#[path = "../../tests/net/frontend.rs"]
mod frontend;
#[allow(dead_code)]
#[path = "../../tests/net/toy.rs"]
mod toy;
#[allow(dead_code)]
#[path = "../../tests/net/world.rs"]
mod world;

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use coinbox::app::bench::Timing;

type Part = (&'static str, fn() -> Result<()>);

const PARTS: [Part; 8] = [
    ("menus", menus::time),
    ("music", music::time),
    ("records", records::time),
    ("rooms", rooms::time),
    ("seeking", seeking::time),
    ("worms", worms::time),
    ("frontier", frontier::measure),
    ("soak", soak::measure),
];

fn main() -> Result<()> {
    let asked: Vec<String> = std::env::args().skip(1).collect();
    if asked.is_empty() {
        return PARTS.iter().try_for_each(|(_, run)| run());
    }
    for name in asked {
        let part = PARTS.iter().find(|part| part.0 == name);
        part.with_context(|| format!("the parts are {:?}", PARTS.map(|part| part.0)))?.1()?;
    }
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let began = Instant::now();
    std::hint::black_box(work());
    began.elapsed()
}

/// In milliseconds.
fn spread(times: impl IntoIterator<Item = Duration>) -> String {
    let Timing { median, p99, worst, .. } = Timing::of(Vec::from_iter(times));
    let [median, p99, worst] = [median, p99, worst].map(|time| time.as_secs_f64() * 1e3);
    format!("median {median:.3} ms, 99% {p99:.3}, worst {worst:.3}")
}
