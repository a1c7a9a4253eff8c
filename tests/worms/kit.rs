//! Setting up and playing rounds.

use std::sync::Arc;

use coinbox::games::worms::{CrashCause, Input, Spawn, Tuning, WormBot, Worms};
use coinbox::play::add_bots;
use coinbox::sim::{Bot, Setup, Sim, Skill, Turn};

pub const STRAIGHT: Input = Input(0);

pub fn setup(skills: &[Skill], tuning: Tuning, seed: u64) -> Setup<Worms> {
    let mut players = Vec::new();
    skills.iter().for_each(|&skill| add_bots(&mut players, 1, skill));
    Setup { seed, round: 1, players, level: Arc::default(), tuning }
}

pub fn square(side: i32) -> Tuning {
    Tuning { width: side, height: side, ..Tuning::default() }
}

/// Worms at x, y and degrees, with the countdown over.
pub fn placed(tuning: Tuning, places: &[(i32, i32, i32)]) -> Worms {
    let places = Vec::from_iter(places.iter().map(|&(x, y, degrees)| Spawn { at: [x, y], degrees }));
    let mut round = Worms::start_at(&setup(&vec![Skill::Dummy; places.len()], tuning, 1), &places).unwrap();
    while round.countdown_left().is_some() {
        step(&mut round, &[]);
    }
    round
}

pub fn step(round: &mut Worms, inputs: &[Input]) {
    round.step(&Turn { inputs: inputs.to_vec(), commands: Vec::new() }, &mut Vec::new());
}

pub fn hold(round: &mut Worms, inputs: &[Input], steps: u32) {
    (0..steps).for_each(|_| step(round, inputs));
}

pub fn cause(round: &Worms, seat: usize) -> Option<CrashCause> {
    round.worms()[seat].crash.map(|crash| crash.cause)
}

pub fn pilots(setup: &Setup<Worms>) -> impl FnMut(&Worms) -> Turn<Input> + use<> {
    let seats = setup.players.iter().enumerate();
    let mut bots = Vec::from_iter(seats.map(|(seat, player)| WormBot::new(setup, seat, player.bot.unwrap())));
    move |round| Turn { inputs: bots.iter_mut().map(|bot| bot.input(round)).collect(), commands: Vec::new() }
}

pub fn played(setup: &Setup<Worms>) -> Worms {
    let (mut round, mut turn) = (Worms::start(setup).unwrap(), pilots(setup));
    while round.outcome().is_none() {
        round.step(&turn(&round), &mut Vec::new());
    }
    round
}
