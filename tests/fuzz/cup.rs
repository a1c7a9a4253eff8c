//! The Cup, as a room's host describes it to its guests, and its trophy table.

use std::time::Duration;

use coinbox::app::cup::{CupState, Intermission, Trophies, TrophyPage};
use coinbox::play::{MatchDirector, add_bots};
use coinbox::sim::{Name, Outcome, Placing, PlayerInfo, Skill};

use crate::kit::{context, context_on, disk, draw, show};

const SEATS: [u8; 4] = [0, 1, 2, 3];

fn score_heat(director: &mut MatchDirector<u8>) {
    let placings = SEATS.map(|seat| Placing { place: seat + 1, won: seat == 0, points: 0 }).into();
    director.begin_round("maze");
    director.score_heat(&SEATS, &Outcome { finished: true, placings }, 1);
}

/// A Cup of four legs, after some of them.
fn after(legs: u8) -> MatchDirector<u8> {
    let mut director = MatchDirector::default();
    director.begin_cup(4, 1);
    for _ in 0..legs {
        score_heat(&mut director);
    }
    director
}

fn state_of(director: &MatchDirector<u8>) -> Option<CupState> {
    let mut players = Vec::new();
    add_bots(&mut players, SEATS.len(), Skill::Dummy);
    players[0] = PlayerInfo { name: Name::new("ζωή"), bot: None, ..players[0] };
    CupState::of(director, SEATS.into_iter().zip(&players), |_| true)
}

pub fn directors() -> Vec<Vec<u8>> {
    (0..=4).map(|legs| postcard::to_stdvec(&after(legs)).unwrap()).collect()
}

/// Shows the intermission, and then scores a leg, as a guest does that takes over.
pub fn director(input: &[u8]) -> bool {
    let Ok(mut director) = postcard::from_bytes::<MatchDirector<u8>>(input) else { return false };
    let Some(state) = state_of(&director) else { return false };
    let mut cx = context();
    let mut intermission = Intermission::new(&state, Vec::new(), true, &cx);
    for seconds in [1, 2, 8, 2, 8] {
        cx.advance_to(cx.now + Duration::from_secs(seconds));
        intermission.update(&state, &mut cx);
        draw(|canvas| intermission.draw(canvas, &state, None, &[], &cx));
    }
    Trophies::record(&state, &*cx.disk).unwrap();
    let _ = (director.round_of_match(), director.leaders().count(), director.next_stage(), director.pick_twist(1));
    score_heat(&mut director);
    true
}

pub fn trophy_files() -> Vec<Vec<u8>> {
    vec![include_bytes!("../formats/trophies-1.json").into()]
}

pub fn trophies(input: &[u8]) -> bool {
    let mut cx = context_on(disk(&[("trophies.json", input)]));
    let Ok(before) = Trophies::load(&*cx.disk) else { return false };
    show(vec![Box::new(TrophyPage::new(&mut cx))], 1, &mut cx);
    Trophies::record(&state_of(&after(4)).unwrap(), &*cx.disk).unwrap();
    assert!(Trophies::load(&*cx.disk).unwrap().holders.len() >= before.holders.len());
    true
}
