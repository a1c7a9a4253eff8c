//! The balance of Q War's Frontier, by what bots make of it. `MAPS` sets the number of maps, `SHIPS` that of the ships,
//! and `TUNING="name=value ..."` changes numbers of the normal difficulty.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use coinbox::games::qwar::rules::{Phase, STEP};
use coinbox::games::qwar::{Campaign, Difficulty, Input, Map, Mode, ShipBot, Tuning, stage_of};
use coinbox::play::add_bots;
use coinbox::sim::{Bot, Setup, Sim, Skill, Tunable, Turn, Vec2};

/// Upgrades are compared by the runs that had them after this many fights, since a longer run gathers more.
const EARLY_FIGHTS: u32 = 3;

/// Wins and tries, by name.
#[derive(Default)]
struct Rates(BTreeMap<&'static str, (u32, u32)>);

impl Rates {
    fn add(&mut self, name: &'static str, won: bool) {
        let (wins, tries) = self.0.entry(name).or_default();
        *wins += u32::from(won);
        *tries += 1;
    }

    fn print(&self, heading: &str) {
        let mut rows = Vec::from_iter(self.0.iter().map(|(name, &(wins, tries))| (100 * wins / tries, name, tries)));
        rows.sort();
        let rows = rows.iter().rev().map(|(percent, name, tries)| format!("{name} {percent}% of {tries}"));
        println!("  {heading}: {}", Vec::from_iter(rows).join(", "));
    }
}

fn number(name: &str, default: u64) -> Result<u64> {
    std::env::var(name).map_or(Ok(default), |text| text.parse().context(name.to_owned()))
}

fn tuning() -> Result<Tuning> {
    let mut named = Mode::Frontier.tuning(Difficulty::Normal).to_named();
    for change in std::env::var("TUNING").unwrap_or_default().split_whitespace() {
        let (name, value) = change.split_once('=').context("TUNING holds name=value")?;
        named.0.insert(0, (name.to_owned(), value.parse()?));
    }
    Ok(Tuning::from_named(&named)?)
}

fn setup(seed: u64, ships: u64, skill: Skill, tuning: Tuning) -> Setup<Campaign> {
    let mut players = Vec::new();
    add_bots(&mut players, ships as usize, skill);
    Setup { tuning, ..stage_of("", Map::generate(seed)).setup(players, seed, 0) }
}

/// Lets bots fly a whole run, and shows `watch` each state.
fn fly(setup: &Setup<Campaign>, skill: Skill, mut watch: impl FnMut(&Campaign)) -> Result<Campaign> {
    let (mut run, mut turn, mut events) = (Campaign::start(setup)?, Turn::idle(setup.players.len()), Vec::new());
    let mut bots = Vec::from_iter((0..setup.players.len()).map(|seat| ShipBot::new(setup, seat, skill)));
    while run.outcome().is_none() {
        for (input, bot) in turn.inputs.iter_mut().zip(&mut bots) {
            *input = bot.input(&run);
        }
        events.clear();
        run.step(&turn, &mut events);
        watch(&run);
    }
    Ok(run)
}

/// Whether a ship that stands still and fires, locked on, is lost in the fight that `start` begins.
fn dies_standing_still(start: &Campaign) -> bool {
    let mut run = start.predict_copy();
    let turn = Turn {
        inputs: vec![Input::twin_stick(Vec2::ZERO, None, true, false); run.ships().len()],
        commands: Vec::new(),
    };
    while run.phase() == Phase::Fight && run.phase_age() < 20_000 {
        run.step(&turn, &mut Vec::new());
    }
    run.phase() == Phase::Closing { won: false }
}

pub fn measure() -> Result<()> {
    let (maps, ships, tuning) = (number("MAPS", 200)?, number("SHIPS", 1)?, tuning()?);
    for skill in [Skill::Hard, Skill::Normal, Skill::Easy] {
        let [mut totals, mut classes, mut upgrades, mut fights, mut killers] = [(); 5].map(|()| Rates::default());
        let mut minutes = Vec::new();
        for seed in 1000..1000 + maps {
            let mut early = Vec::new();
            let end = fly(&setup(seed, ships, skill, tuning), skill, |run| {
                match (run.phase(), run.phase_age(), run.sector().plan) {
                    (Phase::Fight, 0, _) => {
                        if skill == Skill::Hard {
                            totals.add("fights lost standing still", dies_standing_still(run));
                        }
                        if run.sectors_won() == EARLY_FIGHTS {
                            early.extend(run.ships()[0].build().map(|(upgrade, _)| upgrade.spec().name));
                        }
                    }
                    (Phase::Closing { won }, 0, Some(plan)) => {
                        let name = plan.boss.map_or(plan.encounter.name(), |boss| boss.spec().name);
                        fights.add(name, won && !run.sector().mission.has_failed);
                    }
                    _ => {}
                }
            })?;
            let won = matches!(end.phase(), Phase::Over { won: true, .. });
            totals.add("runs won", won);
            classes.add(end.ships()[0].class.name(), won);
            for name in early {
                upgrades.add(name, won);
            }
            if won {
                minutes.push((STEP * end.ticks()).as_secs_f32() / 60.0);
            } else if let Some(cause) = end.log().tally.last_blow {
                killers.add(cause.name(), true);
            }
        }
        totals.print(&format!("{skill:?} bot"));
        minutes.sort_by(f32::total_cmp);
        let at = |tenths: usize| minutes.get(minutes.len() * tenths / 10).copied().unwrap_or(0.0);
        println!("  minutes of a won run: median {:.1}, and from {:.1} to {:.1} in eight of ten", at(5), at(1), at(9));
        classes.print("runs won by ship");
        fights.print("fights won");
        upgrades.print("runs won by early upgrade");
        println!("  lost to: {:?}\n", Vec::from_iter(killers.0.iter().map(|(name, (count, _))| (name, count))));
    }
    Ok(())
}
