//! What a bot chooses between fights: its route, its ship and its upgrades.

use super::ShipBot;
use crate::games::qwar::rules::{Card, OfferKind, Phase, Plan, Ship, Upgrade};
use crate::games::qwar::{Campaign, GridPos, Map};
use crate::sim::Rng;

/// In Classic it seeks out fights until it has won this many, and then makes for the goal.
const WANTED_WINS: u32 = 11;

impl ShipBot {
    pub(super) fn next_sector(&self, campaign: &Campaign) -> GridPos {
        if !campaign.tuning().frontier {
            return next_classic_sector(campaign);
        }
        let (here, goal, health) = (campaign.place(), campaign.map().goal(), health(campaign));
        let appeal = |&place: &GridPos| {
            let is_onward = place.depth() > here.depth();
            let Some(plan) = campaign.plan(place).filter(|_| !campaign.has_visited(place)) else {
                return if is_onward { 0 } else { -1000 };
            };
            let detour = if is_onward || health >= 70 { 0 } else { -500 };
            let last = if place == goal { -25 } else { 0 };
            appeal_of(plan, health) + detour + last + self.whim(u64::from(place.0) << 8 | u64::from(place.1), 30)
        };
        Map::WAYS.into_iter().filter_map(|way| campaign.open_neighbour(way)).max_by_key(appeal).unwrap_or(here)
    }

    /// The index of the card that it wants.
    pub(super) fn best_card(&self, campaign: &Campaign, ship: &Ship) -> usize {
        if campaign.phase() == Phase::Upgrades {
            return best_classic_upgrade(ship, campaign);
        }
        let (offer, tuning) = (campaign.offer(), campaign.tuning());
        let missing = i32::from(ship.max_shields(tuning).saturating_sub(ship.shields));
        let risk = campaign.plan(campaign.place()).map_or(0, |plan| i32::from(plan.risk));
        // It has no idea of which upgrade or ship is best, so bots' results say something about that.
        let worth = |&(_, card): &(usize, Card)| match card {
            Card::Ship(class) => self.whim(1 << 20 | class as u64, 1000),
            Card::Upgrade(Upgrade::Repair) if offer.kind == OfferKind::Trader => 2 * missing - 20,
            Card::Upgrade(Upgrade::Repair) => missing,
            Card::Upgrade(Upgrade::Salvage) => 10,
            Card::Upgrade(upgrade) if ship.combo_made_by(upgrade).is_some() => 48,
            Card::Upgrade(upgrade) => 30 + self.whim(2 << 20 | upgrade as u64, 18),
            Card::Engage => health(campaign) - 10 * risk,
            Card::PassBy => 20,
            Card::Leave => 5,
        };
        let open = offer.cards().enumerate().filter(|&(index, _)| offer.is_open_to(ship, index, tuning));
        open.max_by_key(worth).map_or(0, |(index, _)| index)
    }

    /// A number below `range` that is always the same for this bot and this `subject`.
    fn whim(&self, subject: u64, range: u32) -> i32 {
        Rng::stream(self.taste, subject).below(range) as i32
    }
}

/// The weakest ship's shields, in percent.
fn health(campaign: &Campaign) -> i32 {
    let percent = |ship: &Ship| 100 * i32::from(ship.shields) / i32::from(ship.max_shields(campaign.tuning()));
    campaign.ships().iter().filter(|ship| !ship.away).map(percent).min().unwrap_or(0)
}

/// A healthy ship looks for a hard fight, and a hurt one for an easy one.
fn appeal_of(plan: &Plan, health: i32) -> i32 {
    50 + i32::from(plan.risk) * (health.min(100) - 65) / 5
}

fn next_classic_sector(campaign: &Campaign) -> GridPos {
    let (map, here) = (campaign.map(), campaign.place());
    let weakest = campaign.ships().iter().filter(|ship| !ship.away).map(|ship| ship.shields).min().unwrap_or(0);
    let wants_fights = campaign.sectors_won() + here.steps_to(map.goal()) / 2 < WANTED_WINS && weakest >= 45;
    let appeal = |&place: &GridPos| {
        let (cell, fresh) = (map.cell(place).unwrap_or_default(), !campaign.has_visited(place));
        let danger =
            i32::from(fresh) * (i32::from(cell.asteroids) + 3 * i32::from(cell.station) + i32::from(cell.ships));
        let closer = i32::from(place.steps_to(map.goal()) < here.steps_to(map.goal()));
        // It goes back only into sectors not yet flown, so it cannot wander for ever.
        match wants_fights {
            true if place == map.goal() => 1,
            true if danger > 0 => 20 - closer,
            true => 2 * closer + i32::from(fresh) * closer,
            false => 20 * closer - danger,
        }
    };
    [(1, 0), (0, 1), (-1, 0), (0, -1)]
        .into_iter()
        .filter_map(|way| map.beside(here, way))
        .max_by_key(appeal)
        .unwrap_or(here)
}

fn best_classic_upgrade(ship: &Ship, campaign: &Campaign) -> usize {
    let missing = ship.max_shields(campaign.tuning()).saturating_sub(ship.shields);
    let worth = |&index: &usize| match ship.offer[index] {
        Upgrade::Repair => missing.min(campaign.tuning().repair_shields + 5),
        Upgrade::RapidFire | Upgrade::HeavyShots | Upgrade::Spread => 38,
        Upgrade::Seekers | Upgrade::Capacitors => 34,
        Upgrade::Engines => 25,
        _ => 15,
    };
    (0..ship.offer.len()).max_by_key(worth).unwrap_or(0)
}
