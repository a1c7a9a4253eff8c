//! The computer pilot. It flies by twin-stick, and as a wingman leaves the route to its partner.

mod choices;
mod pilot;

use super::rules::{Body, OfferKind, Phase};
use super::{Campaign, GridPos, Input};
use crate::sim::{Angle, Bot, Rng, Seat, Setup, Sim, Skill, Vec2};

/// It reads each screen for about a second, so that whoever watches can follow.
const READING_STEPS: u32 = 50;

/// A computer player of Q War.
pub struct ShipBot {
    seat: Seat,
    skill: Skill,
    /// Seats whose say on the map comes before its own.
    leaders: Vec<Seat>,
    rng: Rng,
    push: Vec2,
    /// In Frontier, the push and the dash that it has decided on, and will make at its next look round.
    decision: (Vec2, bool),
    aim_error: Angle,
    /// Each with its radius.
    dangers: Vec<(Body, i32)>,
    /// It gives the bot its own taste in ships, upgrades and routes.
    taste: u64,
}

impl Bot<Campaign> for ShipBot {
    fn new(setup: &Setup<Campaign>, seat: Seat, skill: Skill) -> Self {
        let leaders = (0..setup.players.len())
            .filter(|&other| other != seat && (other < seat || setup.players[other].bot.is_none()));
        let rng = Rng::stream(setup.seed, 1 << 32 | seat as u64);
        Self {
            seat,
            skill,
            leaders: leaders.collect(),
            rng,
            push: Vec2::ZERO,
            decision: (Vec2::ZERO, false),
            aim_error: Angle::default(),
            dangers: Vec::with_capacity(600),
            taste: Rng::stream(setup.seed, 2 << 32 | seat as u64).bits(),
        }
    }

    fn input(&mut self, campaign: &Campaign) -> Input {
        let ship = &campaign.ships()[self.seat];
        match campaign.phase() {
            Phase::Fight | Phase::Closing { .. } if self.skill == Skill::Dummy => Input::turn_and_thrust(0, 1, false),
            Phase::Fight | Phase::Closing { .. } => self.fly(campaign, ship).mirrored_if(campaign.tuning().is_mirrored),
            Phase::Map if self.leads(campaign) => {
                let (GridPos(column, row), goal) = (campaign.place(), self.next_sector(campaign));
                let way = Vec2::int(i32::from(goal.0) - i32::from(column), i32::from(goal.1) - i32::from(row));
                tap(campaign, if goal == campaign.cursor() { Vec2::ZERO } else { way })
            }
            Phase::Offer if campaign.offer().kind == OfferKind::Hail && !self.leads(campaign) => Input::default(),
            Phase::Upgrades | Phase::Offer => {
                let card = self.best_card(campaign, ship) as i32;
                tap(campaign, Vec2::int((card - i32::from(ship.cursor)).signum(), 0))
            }
            Phase::Map | Phase::Over { .. } => Input::default(),
        }
    }
}

impl ShipBot {
    /// Whether it is for this bot to choose the route.
    fn leads(&self, campaign: &Campaign) -> bool {
        self.leaders.iter().all(|&seat| campaign.is_out(seat))
    }
}

/// Taps `way` on a screen, or fire if that is no way.
fn tap(campaign: &Campaign, way: Vec2) -> Input {
    let pressing = campaign.phase_age() >= READING_STEPS && campaign.phase_age() % 24 < 3;
    if pressing {
        Input::twin_stick(way, None, way == Vec2::ZERO && campaign.phase_age().is_multiple_of(24), false)
    } else {
        Input::default()
    }
}
