//! An action game with its type erased.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::AnyLevel;
use super::room_game::pack;
use crate::arcade::{self, Demo, Legend, Playable, Presentation, ReplayViewer, TwistCard};
use crate::launch::{print_error, random_seed};
use crate::net::{Level, LevelInfo, SuspendedRound};
use crate::play::{CupLeg, Game, LocalRound, Replay, Summary, add_bots, check_replaceable};
use crate::prefs::{Prefs, Profile};
use crate::sim::{Setup, SimError, Skill};
use crate::store::Disk;
use crate::ui::{Context, HowToPlay, Row, RowAction, Scene};

/// The options of one round of bots with no window.
pub struct Simulation {
    pub file: Option<PathBuf>,
    pub bots: usize,
    pub skill: Skill,
    pub seed: Option<u64>,
    /// One of the game's [`Game::RULE_SETS`].
    pub rules: Option<String>,
    /// Where to save the replay.
    pub record: Option<PathBuf>,
}

/// How a round that was simulated or verified came out.
pub struct RunResult {
    pub summary: Summary,
    /// See [`Game::json_fields`].
    pub json_fields: Vec<(&'static str, serde_json::Value)>,
}

impl RunResult {
    fn of(sim: &impl Game) -> Self {
        Self { summary: Summary::of(sim), json_fields: sim.json_fields() }
    }
}

/// What the program does with any [`Playable`] game, without naming its type.
pub trait ActionGame: Sync {
    fn name(&self) -> &'static str;
    fn title(&self) -> &'static str;
    fn is_cooperative(&self) -> bool;
    fn presentation(&self) -> &'static Presentation;
    fn how_to_play(&self) -> HowToPlay;
    /// See [`Playable::legend`].
    fn legend(&self) -> fn(&Profile) -> Legend;

    /// A round of bots for the attract mode.
    fn demo(&self, seed: u64, cx: &mut Context) -> Result<Box<dyn Demo>>;
    fn twists(&self) -> Vec<&'static TwistCard>;
    /// The level of a leg, under its twist, which is one of [`ActionGame::twists`].
    fn cup_level(&self, leg: &CupLeg) -> Result<Box<dyn AnyLevel>>;
    /// Plays a round of bots at full speed.
    fn simulate(&self, options: &Simulation, disk: &dyn Disk) -> Result<RunResult>;

    /// The title of a replay's level.
    fn replay_title(&self, replay: &[u8]) -> Result<String>;
    fn verify_replay(&self, replay: &[u8]) -> Result<RunResult>;
    fn watch_replay(&self, replay: &[u8], cx: &mut Context) -> Result<Box<dyn Scene>>;

    /// See [`LevelMenu::rows`](crate::arcade::LevelMenu::rows).
    fn level_rows(&self, cx: &Context) -> Vec<Row<RowAction>>;
    /// See [`LevelMenu::choice`](crate::arcade::LevelMenu::choice).
    fn level_choice(&self, prefs: &Prefs) -> String;
    /// The level that those rows have chosen, tuned by the preferences.
    fn chosen_level(&self, prefs: &Prefs, disk: &dyn Disk) -> Result<Box<dyn AnyLevel>>;
    /// The level of a window whose command line names `file`, or nothing.
    fn named_level(&self, file: Option<&Path>, rules: Option<&str>, cx: &mut Context) -> Result<Box<dyn AnyLevel>>;
    /// See [`Game::dated_title`].
    fn dated_title(&self) -> Option<String>;
    /// The level of a host with no window whose command line names `file`, or nothing.
    fn headless_level(&self, file: Option<&Path>, rules: Option<&str>, disk: &dyn Disk) -> Result<Box<dyn AnyLevel>>;
    /// The level of [`Game::stage`](crate::play::Game::stage), tuned by `prefs` if there are any.
    fn level(
        &self,
        disk: &dyn Disk,
        file: Option<&Path>,
        seed: u64,
        prefs: Option<&Prefs>,
    ) -> Result<Box<dyn AnyLevel>>;
    /// A suspended round's level, and what a room needs in order to go on with it.
    fn suspended_level(&self, replay: &[u8]) -> Result<(Box<dyn AnyLevel>, SuspendedRound)>;
    /// See [`Game::settings_errors`](crate::play::Game::settings_errors).
    fn settings_errors(&self, disk: &dyn Disk) -> Vec<String>;
    /// See [`Game::own_seed`](crate::play::Game::own_seed).
    fn own_seed(&self, entropy: u64, disk: &dyn Disk) -> Result<u64>;
    /// Whether a host's level is of this game, with the same rules.
    fn plays(&self, info: &LevelInfo) -> bool;
    /// See [`Level::built_in_blob`].
    fn built_in_blob(&self, info: &LevelInfo) -> Option<Arc<[u8]>>;
    fn unpack_level(&self, info: &LevelInfo, blob: Arc<[u8]>) -> Result<Box<dyn AnyLevel>, SimError>;
}

struct Erased<G>(PhantomData<fn() -> G>);

pub(super) const fn erased<G: Playable>() -> &'static dyn ActionGame {
    &Erased::<G>(PhantomData)
}

impl<G: Playable> ActionGame for Erased<G> {
    fn name(&self) -> &'static str {
        G::NAME
    }

    fn title(&self) -> &'static str {
        G::TITLE
    }

    fn is_cooperative(&self) -> bool {
        G::COOPERATIVE
    }

    fn presentation(&self) -> &'static Presentation {
        G::PRESENTATION
    }

    fn how_to_play(&self) -> HowToPlay {
        arcade::how_to_play::<G>()
    }

    fn legend(&self) -> fn(&Profile) -> Legend {
        G::legend
    }

    fn demo(&self, seed: u64, cx: &mut Context) -> Result<Box<dyn Demo>> {
        let stage = G::stage(&*cx.disk, None, seed)?.with_rules(G::DEMO_RULES)?;
        Ok(arcade::demo(&stage, (5, G::PRESENTATION.demo_skill), 0, seed, cx)?)
    }

    fn twists(&self) -> Vec<&'static TwistCard> {
        G::CUP.twists.iter().map(|twist| &twist.card).collect()
    }

    fn cup_level(&self, leg: &CupLeg) -> Result<Box<dyn AnyLevel>> {
        let mut stage = (G::CUP.stage)(leg.level_seed, leg.is_first)?;
        if let Some(twist) = leg.twist.and_then(|index| G::CUP.twists.get(index)) {
            (twist.apply)(&mut stage.tuning);
        }
        pack(stage, None)
    }

    fn simulate(&self, options: &Simulation, disk: &dyn Disk) -> Result<RunResult> {
        if let Some(path) = &options.record {
            check_replaceable(disk, path)?;
        }
        for error in G::settings_errors(disk) {
            print_error(error);
        }
        let stage = match (options.file.as_deref(), options.seed) {
            (None, None) => G::default_stage(disk, 0)?,
            (file, seed) => G::stage(disk, file, seed.unwrap_or(0))?,
        };
        let stage = stage.with_rules(options.rules.as_deref())?;
        let (bots, seats) = (options.bots, G::max_seats(&stage.tuning));
        ensure!((1..=seats).contains(&bots), "{} takes 1 to {seats} bots, not {bots}", G::TITLE);
        let seed = options.seed.unwrap_or_else(|| {
            G::own_seed(0, disk).unwrap_or_else(|error| {
                print_error(error.context("this run cannot be ranked"));
                0
            })
        });
        let mut players = Vec::new();
        add_bots(&mut players, bots, options.skill);
        let mut round = LocalRound::start(stage.setup(players, seed, 0))?;
        round.run_to_end();
        if let Some(path) = &options.record {
            disk.write(path, &round.replay(&stage).to_bytes())?;
        }
        Ok(RunResult::of(round.sim()))
    }

    fn replay_title(&self, replay: &[u8]) -> Result<String> {
        Ok(Replay::<G>::from_bytes(replay)?.stage().title)
    }

    fn verify_replay(&self, replay: &[u8]) -> Result<RunResult> {
        Ok(RunResult::of(&Replay::<G>::from_bytes(replay)?.verify()?))
    }

    fn watch_replay(&self, replay: &[u8], cx: &mut Context) -> Result<Box<dyn Scene>> {
        Ok(Box::new(ReplayViewer::start(Replay::<G>::from_bytes(replay)?, cx)?))
    }

    fn level_rows(&self, cx: &Context) -> Vec<Row<RowAction>> {
        G::rows(cx)
    }

    fn level_choice(&self, prefs: &Prefs) -> String {
        G::choice(prefs)
    }

    fn chosen_level(&self, prefs: &Prefs, disk: &dyn Disk) -> Result<Box<dyn AnyLevel>> {
        pack(G::chosen_stage(prefs, disk)?, Some(prefs))
    }

    fn named_level(&self, file: Option<&Path>, rules: Option<&str>, cx: &mut Context) -> Result<Box<dyn AnyLevel>> {
        let mut stage = G::named_stage(file, None, cx)?;
        G::tune(&mut stage, &cx.prefs);
        pack(stage.with_rules(rules)?, None)
    }

    fn dated_title(&self) -> Option<String> {
        G::dated_title()
    }

    fn headless_level(&self, file: Option<&Path>, rules: Option<&str>, disk: &dyn Disk) -> Result<Box<dyn AnyLevel>> {
        let seed = random_seed();
        let stage = if file.is_some() { G::stage(disk, file, seed)? } else { G::default_stage(disk, seed)? };
        pack(stage.with_rules(rules.or(G::HOST_RULES))?, None)
    }

    fn level(
        &self,
        disk: &dyn Disk,
        file: Option<&Path>,
        seed: u64,
        prefs: Option<&Prefs>,
    ) -> Result<Box<dyn AnyLevel>> {
        pack(G::stage(disk, file, seed)?, prefs)
    }

    fn suspended_level(&self, bytes: &[u8]) -> Result<(Box<dyn AnyLevel>, SuspendedRound)> {
        let replay = Replay::<G>::from_bytes(bytes)?;
        let level = pack(replay.stage(), None)?;
        let Setup { seed, round, players, .. } = replay.setup;
        Ok((level, SuspendedRound { seed, round_of_match: round, players, replay: bytes.to_vec() }))
    }

    fn settings_errors(&self, disk: &dyn Disk) -> Vec<String> {
        G::settings_errors(disk)
    }

    fn own_seed(&self, entropy: u64, disk: &dyn Disk) -> Result<u64> {
        G::own_seed(entropy, disk)
    }

    fn plays(&self, info: &LevelInfo) -> bool {
        info.is_of::<G>()
    }

    fn built_in_blob(&self, info: &LevelInfo) -> Option<Arc<[u8]>> {
        Level::<G>::built_in_blob(info)
    }

    fn unpack_level(&self, info: &LevelInfo, blob: Arc<[u8]>) -> Result<Box<dyn AnyLevel>, SimError> {
        Ok(Box::new(Level::<G>::unpack(info, blob)?))
    }
}
