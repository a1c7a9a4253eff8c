//! Worm Race's rules and bots.

use std::sync::Arc;
use std::time::{Duration, Instant};

use coinbox::games::worms::{Input, Tuning, WormBot, Worms};
use coinbox::play::add_bots;
use coinbox::sim::{Bot, Setup, Sim, SimError, Skill, Turn};

/// Steps are timed in blocks of this many, and each block's best of several runs is kept.
const BLOCK: usize = 100;
const RUNS: usize = 5;

fn setup(skills: &[Skill], tuning: Tuning, seed: u64) -> Setup<Worms> {
    let mut players = Vec::new();
    skills.iter().for_each(|&skill| add_bots(&mut players, 1, skill));
    Setup { seed, round: 1, players, level: Arc::default(), tuning }
}

/// The last state, and every turn.
fn play(setup: &Setup<Worms>) -> Result<(Worms, Vec<Turn<Input>>), SimError> {
    let (mut round, mut turns) = (Worms::start(setup)?, Vec::new());
    let skills = setup.players.iter().filter_map(|player| player.bot).enumerate();
    let mut bots: Vec<WormBot> = skills.map(|(seat, skill)| WormBot::new(setup, seat, skill)).collect();
    while round.outcome().is_none() {
        let turn = Turn { inputs: bots.iter_mut().map(|bot| bot.input(&round)).collect(), commands: Vec::new() };
        round.step(&turn, &mut Vec::new());
        turns.push(turn);
    }
    Ok((round, turns))
}

fn micros(time: Duration, count: usize) -> f64 {
    time.as_secs_f64() * 1e6 / count as f64
}

pub fn time() -> anyhow::Result<()> {
    let crowd = setup(&[Skill::Hard; 30], Tuning { width: 2000, height: 2000, ..Tuning::default() }, 1);
    let began = Instant::now();
    let (last, turns) = play(&crowd)?;
    println!("30 hard bots on 2000x2000: {} steps, {:.0} µs each", turns.len(), micros(began.elapsed(), turns.len()));
    let turns = &turns[..turns.len() / BLOCK * BLOCK];
    let (mut blocks, mut events) = (vec![(Duration::MAX, 0); turns.len() / BLOCK], Vec::new());
    for _ in 0..RUNS {
        let mut round = Worms::start(&crowd)?;
        for (block, turns) in blocks.iter_mut().zip(turns.chunks(BLOCK)) {
            let (alive, began) = (round.worms().iter().filter(|worm| worm.is_alive()).count(), Instant::now());
            turns.iter().for_each(|turn| round.step(turn, &mut events));
            *block = (began.elapsed().min(block.0), alive);
        }
    }
    for (index, &(time, alive)) in blocks.iter().enumerate().skip(2).step_by((blocks.len() / 8).max(1)) {
        let (step, worm) = (micros(time, BLOCK), micros(time, BLOCK * alive));
        println!(
            "  rules alone from step {:5}, {alive:2} alive: {step:5.2} µs a step, {worm:.2} a worm",
            index * BLOCK
        );
    }
    let (saved, began) = (last.save(), Instant::now());
    Worms::load(&crowd, &saved)?;
    println!("  saved in {} bytes, loaded in {:.1?}", saved.len(), began.elapsed());

    for skills in [
        [Skill::Hard, Skill::Easy],
        [Skill::Hard, Skill::Normal],
        [Skill::Normal, Skill::Easy],
        [Skill::Easy, Skill::Dummy],
    ] {
        let (mut wins, mut ticks) = (0, 0);
        for seed in 1000..1200 {
            let (round, _) = play(&setup(&skills, Tuning::default(), seed))?;
            (wins, ticks) = (wins + u32::from(!round.is_out(0)), ticks + round.ticks());
        }
        println!("{:?} beats {:?} in {wins} of 200 duels, of {} steps on average", skills[0], skills[1], ticks / 200);
    }
    Ok(())
}
