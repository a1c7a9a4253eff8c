//! `coinbox GAME play`: straight into a round.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Launch, Scenes};
use crate::arcade::{Lineup, LocalMatch, Playable, RoundScene, skill_of};
use crate::controls::MAX_LOCAL_PLAYERS;
use crate::play::{add_bots, rule_set};
use crate::prefs::PLAYERS;
use crate::sim::Skill;
use crate::ui::Context;

/// The arguments of `coinbox GAME play`.
#[derive(clap::Args, Default)]
pub struct Play {
    /// The game's maze picture, settings file or map
    pub file: Option<PathBuf>,
    /// People at this machine; with 0 the bots play round after round
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=MAX_LOCAL_PLAYERS as i64))]
    players: Option<u8>,
    /// Computer players
    #[arg(long, value_name = "N")]
    bots: Option<u8>,
    /// How well they play
    #[arg(long)]
    skill: Option<Skill>,
    /// The rules: classic; party for maze and worms; knockout for maze; land for worms; frontier for qwar; by default as in the menu
    #[arg(long, value_name = "NAME")]
    rules: Option<String>,
    /// The same seed gives the same start
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Play {
    pub fn of(file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..Self::default() }
    }

    pub fn run<G: Playable>(self, launch: &Launch) -> Result<()> {
        launch.show(|cx| self.scenes::<G>(cx))
    }

    pub fn scenes<G: Playable>(&self, cx: &mut Context) -> Result<Scenes> {
        let rules = self.rules.as_deref().map(rule_set::<G>).transpose()?;
        let mut stage = G::named_stage(self.file.as_deref(), self.seed, cx)?;
        G::tune(&mut stage, &cx.prefs);
        let stage = stage.with_rules(rules)?;
        let seats = G::max_seats(&stage.tuning);
        // A file that is dropped on the window finds a party there already.
        let seated = if cx.party.members.is_empty() { cx.prefs.get(&PLAYERS) as usize } else { cx.party.members.len() };
        let people = self.players.map_or(seated.min(seats), usize::from);
        let default_bots = G::bots_beside(people, cx.prefs.get(G::PRESENTATION.bots) as usize, &stage.tuning)
            .max(if people == 0 { 2 } else { 0 });
        let bots = self.bots.map_or(default_bots.min(seats.saturating_sub(people)), usize::from);
        ensure!(
            (1..=seats).contains(&(people + bots)),
            "{} takes 1 to {seats} players and bots, not {}",
            G::TITLE,
            people + bots
        );
        cx.party.resize(people, &cx.controls);
        let mut players = cx.players();
        add_bots(
            &mut players,
            bots,
            self.skill.unwrap_or(if people == 0 {
                G::PRESENTATION.demo_skill
            } else {
                skill_of(G::PRESENTATION.skill, &cx.prefs)
            }),
        );
        let mut local_match = LocalMatch::new(stage, players, self.seed.unwrap_or_else(|| cx.rng.bits()));
        local_match.rules = rules;
        Ok(vec![Box::new(Lineup::<G>::new(cx)), Box::new(RoundScene::start(local_match, cx)?)])
    }
}
