//! Which maze follows which in a match: the next shipped one, or another random one of the same kind.

use anyhow::Result;
use image::ImageFormat;

use super::{Race, Size, Style, generate, stage_of};
use crate::maze_image::{SHIPPED, ShippedMaze};
use crate::play::Stage;

/// What a random maze is generated from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RandomSpec {
    pub style: usize,
    pub size: usize,
    pub seed: u32,
}

impl RandomSpec {
    pub fn title(self) -> String {
        format!("{} {}", Style::ALL[self.style].title(), self.seed)
    }

    pub fn file_name(self) -> String {
        format!("random-{}-{}-{}.png", Style::ALL[self.style].title(), Size::ALL[self.size].0, self.seed).to_lowercase()
    }

    pub fn named(name: &str) -> Option<Self> {
        let seed = name.strip_suffix(".png")?.rsplit('-').next()?.parse().ok()?;
        let mut all =
            (0..Style::ALL.len()).flat_map(|style| (0..Size::ALL.len()).map(move |size| Self { style, size, seed }));
        all.find(|recipe| recipe.file_name() == name)
    }

    pub fn paint(self) -> Result<Vec<u8>> {
        generate(Style::ALL[self.style], Size::ALL[self.size].1, self.seed.into(), ImageFormat::Png)
    }

    pub fn stage(self) -> Result<Stage<Race>> {
        stage_of(&self.title(), &self.file_name(), self.paint()?.into())
    }
}

/// The shipped maze that `stage` is of, with its index.
pub fn shipped(stage: &Stage<Race>) -> Option<(usize, &'static ShippedMaze)> {
    let scenery = stage.source_image.as_ref()?;
    SHIPPED.iter().enumerate().find(|(_, maze)| maze.file_name == scenery.file_name && maze.bytes() == *scenery.bytes)
}

/// After a shipped maze the next, after a random one a fresh one, and after any other the same.
pub fn following(last: &Stage<Race>, seed: u64) -> Result<Stage<Race>> {
    if let Some((index, _)) = shipped(last) {
        return SHIPPED[(index + 1) % SHIPPED.len()].stage();
    }
    match last.source_image.as_ref().and_then(|scenery| RandomSpec::named(&scenery.file_name)) {
        Some(recipe) => RandomSpec { seed: fresh_seed(seed), ..recipe }.stage(),
        None => Ok(last.clone()),
    }
}

/// Short enough to tell a friend.
pub fn fresh_seed(bits: u64) -> u32 {
    (bits % 100_000) as u32
}
