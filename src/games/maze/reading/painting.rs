//! What the areas that are painted from a paint box mean in a race.

use super::flaw::Flaw;
use crate::games::maze::terrain::Tile;
use crate::maze_image::bitmap::Bitmap;
use crate::maze_image::paint_box::Well;
use crate::maze_image::reading::Painting;

impl Painting {
    /// Each tile with its pixels. Where two overlap once they have been grown, the later one wins.
    pub(super) fn layers(&self) -> Vec<(Tile, Bitmap)> {
        let mut layers = Vec::new();
        for (well, area) in &self.areas {
            let tile = match *well {
                Well::Mud => Tile::Mud,
                Well::Ice => Tile::Ice,
                Well::Boost => Tile::Boost,
                Well::Hazard => Tile::Hazard,
                Well::Pickup => Tile::Pickup,
                Well::Key(key) => Tile::Key(key),
                Well::Door(key) => Tile::Door(key),
                _ => continue,
            };
            layers.push((tile, area.clone()));
        }
        layers.extend((0..).zip(self.checkpoints()).map(|(nth, (_, area))| (Tile::Checkpoint(nth), area.clone())));
        for (pair, pads) in self.pairs() {
            let Some(area) = self.area(Well::Teleport(pair)) else { continue };
            layers.extend((2 * pair..).zip(&pads).map(|(nth, pad)| (Tile::Pad(nth), area.only([pad]))));
        }
        layers.sort_by_key(|&(tile, _)| (matches!(tile, Tile::Door(_)), tile));
        layers
    }

    /// What is wrong that shows without a course.
    pub(super) fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        for nth in 0..3 {
            match self.pads(nth).len() {
                0 | 2 => {}
                1 => flaws.push(Flaw::LoneTeleporter(nth + 1)),
                count => flaws.push(Flaw::ManyTeleporters(nth + 1, count)),
            }
            match (self.area(Well::Key(nth)), self.area(Well::Door(nth))) {
                (None, Some(_)) => flaws.push(Flaw::NoKey(nth + 1)),
                (Some(_), None) => flaws.push(Flaw::NoDoor(nth + 1)),
                _ => {}
            }
        }
        if self.laps > 1 && self.checkpoints().count() < 2 {
            flaws.push(Flaw::LapsNeedCheckpoints);
        }
        flaws
    }
}
