//! From a settings file or a picture to an arena that waits for players.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};

use super::round::AWARDS;
use super::settings_file::{FileKind, SettingsFile, tuning_of};
use super::{Level, Maze, Teams, Tuning, WormBot, Worms};
use crate::maze_image::{is_picture, read_source_image};
use crate::play::{Award, Game, MatchProgress, SourceImage, Stage, Tally};
use crate::sim::{Seat, Setup};
use crate::store::{Disk, printable, title_of};

const OPEN_ARENA: &str = "Open arena";

impl Game for Worms {
    const TITLE: &'static str = "Worm Race";
    const CUP_HEATS: u32 = 3;
    const RULE_SETS: &'static [&'static str] = &["classic", "party", "land"];
    const DEMO_RULES: Option<&'static str> = Some("party");
    const AWARDS: &'static [Award] = AWARDS;
    type Bot = WormBot;

    fn apply_rules(tuning: &mut Tuning, name: &str) {
        *tuning = match name {
            "party" => tuning.as_party(),
            "land" => tuning.as_land_grab(),
            _ => tuning.as_classic(),
        };
    }

    fn tally(&self, seat: Seat) -> Tally {
        self.tally_of(seat)
    }

    /// `file` is a maze picture or a settings file. Only the latter replaces the user's own settings.
    fn stage(disk: &dyn Disk, file: Option<&Path>, _seed: u64) -> Result<Stage<Self>> {
        let stage = match file {
            Some(path) if holds_picture(disk, path) => picture_stage(disk, path)?,
            Some(path) => {
                let settings = SettingsFile::read(disk, path)?;
                let name = printable(&path.to_string_lossy());
                ensure!(settings.file_kind == FileKind::Game, "{name}: these are a player's settings, not a game's");
                let level = Arc::new(Level { maze: None, has_own_rules: true });
                return Ok(tuned(Stage { level, ..open_stage() }, tuning_of(&settings.values()?)));
            }
            None => open_stage(),
        };
        let own = FileKind::Game.read_own(disk).ok().flatten().map(|settings| settings.values_or_defaults());
        Ok(tuned(stage, tuning_of(&own.unwrap_or_default())))
    }

    fn settings_errors(disk: &dyn Disk) -> Vec<String> {
        match FileKind::Game.read_own(disk) {
            Ok(own) => own.map(|settings| settings.errors).unwrap_or_default(),
            Err(error) => vec![format!("{error:#}")],
        }
    }

    fn is_match_over(setup: &Setup<Self>, progress: &MatchProgress<'_>) -> bool {
        match setup.tuning.match_rounds {
            0 => Teams::new(&setup.tuning, &setup.players).is_decided(progress.points),
            rounds => progress.rounds_scored >= rounds,
        }
    }

    fn asks_gamemaster(tuning: &Tuning) -> bool {
        tuning.authorize
    }
}

/// By its name or by its first bytes.
pub fn holds_picture(disk: &dyn Disk, path: &Path) -> bool {
    let mut start = [0; 16];
    is_picture(path)
        || disk
            .open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok_and(|()| image::guess_format(&start).is_ok())
}

/// The name of the arena that a tuning chooses.
pub fn arena_title(tuning: &Tuning) -> &'static str {
    match tuning.named_arena() {
        Some(kind) => kind.design().title,
        None if tuning.arena == Tuning::MIXED_ARENAS => "Mixed arenas",
        None => OPEN_ARENA,
    }
}

/// A stage under a tuning, which also names it unless it is a maze.
pub fn tuned(stage: Stage<Worms>, tuning: Tuning) -> Stage<Worms> {
    let title = if stage.level.maze.is_some() { stage.title } else { arena_title(&tuning).to_owned() };
    Stage { title, tuning, ..stage }
}

pub fn open_stage() -> Stage<Worms> {
    Stage { title: OPEN_ARENA.into(), level: Arc::default(), tuning: Tuning::default(), source_image: None }
}

pub fn picture_stage(disk: &dyn Disk, path: &Path) -> Result<Stage<Worms>> {
    maze_stage(title_of(path), read_source_image(disk, path)?)
}

pub fn maze_stage(title: String, scenery: SourceImage) -> Result<Stage<Worms>> {
    let maze = Maze::read(&scenery.bytes).with_context(|| scenery.file_name.clone())?;
    let level = Arc::new(Level { maze: Some(maze), has_own_rules: false });
    Ok(Stage { title, level, tuning: Tuning::default(), source_image: Some(scenery) })
}
