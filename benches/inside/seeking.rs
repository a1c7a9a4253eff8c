//! Seeking in a replay, to the far end for the first time and then at random.

use anyhow::Result;
use coinbox::games::maze::Race;
use coinbox::games::qwar::Campaign;
use coinbox::games::{qwar, worms};
use coinbox::play::{Game, LocalRound, Playback, Replay, Stage, add_bots};
use coinbox::sim::{Rng, Skill};

use crate::world::shipped_stage;
use crate::{spread, timed};

pub fn bots_replay<G: Game>(stage: &Stage<G>, bots: usize, seed: u64) -> Result<Replay<G>> {
    let mut players = Vec::new();
    add_bots(&mut players, bots, Skill::Hard);
    let mut round = LocalRound::start(stage.setup(players, seed, 0))?;
    round.run_to_end();
    Ok(round.replay(stage))
}

pub fn time() -> Result<()> {
    let mut vast = worms::open_stage();
    (vast.tuning.width, vast.tuning.height) = (2000, 2000);
    seek(&shipped_stage::<Race>(), 8)?;
    seek(&worms::open_stage(), 4)?;
    seek(&vast, 30)?;
    seek(&shipped_stage::<Campaign>(), 2)?;
    seek(&qwar::stage_of("Vast", format!("{}\n", "a ".repeat(32)).repeat(32).parse()?), 2)
}

fn seek<G: Game>(stage: &Stage<G>, bots: usize) -> Result<()> {
    let replay = bots_replay(stage, bots, 41)?;
    let (steps, mut playback, mut random) = (replay.steps(), Playback::start(replay)?, Rng::new(41));
    let first = timed(|| playback.seek(steps));
    let later = spread((0..200).map(|_| timed(|| playback.seek(random.below(steps)))));
    println!("{}, {bots} bots, {steps} steps: to the end in {first:.1?}; then {later}", G::TITLE);
    Ok(())
}
