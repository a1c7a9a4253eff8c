//! Plays an hour of the attract mode on a pretend clock, and prints the memory in use every ten minutes.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use coinbox::app::{Title, games};
use coinbox::gfx::Renderer;
use coinbox::platform::disk::Files;
use coinbox::ui::{Context, Stack};

fn main() -> Result<()> {
    let data = tempfile::tempdir()?;
    let cx = &mut Context::new(Arc::new(Files::new(Some(data.path().into()))?), games::settings(), 1);
    let mut stack = Stack::new(vec![Box::new(Title::default())], cx);
    let (mut renderer, mut pixels) = (Renderer::default(), vec![0; 640 * 480]);
    for frame in 1..=60 * 60 * 60 {
        cx.advance_to(Duration::from_secs(frame) / 60);
        stack.update(cx);
        renderer.render(&mut pixels, (640, 480), |canvas| stack.draw(canvas, cx));
        cx.cues.clear();
        if frame % (60 * 60 * 10) == 0 {
            let status = std::fs::read_to_string("/proc/self/status").context("this reads Linux's /proc")?;
            let memory: Vec<&str> =
                status.lines().filter(|line| line.starts_with("VmHWM") || line.starts_with("VmRSS")).collect();
            println!("{} minutes: {}", frame / 3600, memory.join(", "));
        }
    }
    Ok(())
}
