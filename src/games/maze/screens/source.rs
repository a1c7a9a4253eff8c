//! Where a maze comes from, and how that is written in the preferences.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::settings::LAST_MAZE;
pub use crate::games::maze::rotation::{RandomSpec, fresh_seed, shipped};
use crate::games::maze::{PictureKey, Race, Reading, read_file, read_with_mends};
use crate::maze_image::SHIPPED;
use crate::play::{Game, Stage};
use crate::prefs::Prefs;
use crate::store::{Disk, Reader, printable, title_of};

/// Where a maze comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// An index into [`SHIPPED`].
    Shipped(usize),
    Random(RandomSpec),
    File(PathBuf),
}

impl Source {
    pub fn file(path: &Path) -> Self {
        Self::File(std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
    }

    pub fn chosen(prefs: &Prefs) -> Self {
        match prefs.text(&LAST_MAZE) {
            "" => Self::Shipped(0),
            name => {
                let shipped =
                    SHIPPED.iter().position(|maze| maze.file_name.eq_ignore_ascii_case(name)).map(Self::Shipped);
                shipped.or_else(|| RandomSpec::named(name).map(Self::Random)).unwrap_or_else(|| Self::File(name.into()))
            }
        }
    }

    pub fn choose(&self, prefs: &mut Prefs) {
        prefs.set_text(&LAST_MAZE, &self.name());
    }

    /// The file's name, or the whole path of one that is really on the disk.
    pub fn name(&self) -> String {
        match self {
            Self::Shipped(index) => SHIPPED[*index].file_name.to_owned(),
            Self::Random(recipe) => recipe.file_name(),
            Self::File(path) => path.to_string_lossy().into_owned(),
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Shipped(index) => SHIPPED[*index].title.to_owned(),
            Self::Random(recipe) => recipe.title(),
            Self::File(path) => title_of(path),
        }
    }

    pub fn open(&self, disk: &dyn Disk) -> Result<Box<dyn Reader>> {
        Ok(match self {
            Self::Shipped(index) => Box::new(Cursor::new(SHIPPED[*index].bytes())),
            Self::Random(recipe) => Box::new(Cursor::new(recipe.paint()?)),
            Self::File(path) => disk.open(path).with_context(|| printable(&self.name()))?,
        })
    }

    pub fn read(&self, disk: &dyn Disk) -> Result<(Reading, PictureKey)> {
        match self {
            Self::File(path) => read_file(disk, path),
            _ => read_with_mends(disk, self.open(disk)?, &self.name()),
        }
    }

    pub fn stage(&self, disk: &dyn Disk) -> Result<Stage<Race>> {
        match self {
            Self::Shipped(index) => SHIPPED[*index].stage(),
            Self::Random(recipe) => recipe.stage(),
            Self::File(path) => Race::stage(disk, Some(path), 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_choice_is_remembered() {
        let rng = Source::Random(RandomSpec { style: 4, size: 3, seed: 12 });
        for source in [Source::Shipped(SHIPPED.len() - 1), rng, Source::file(Path::new(SHIPPED[0].file_name))] {
            let mut prefs = Prefs::default();
            source.choose(&mut prefs);
            assert_eq!(Source::chosen(&prefs), source);
        }
    }
}
