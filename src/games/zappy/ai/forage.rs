//! Looking about and picking things up.

use super::session::SeenTile;
use super::{Brain, Style};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{FOOD, LINEMATE, STONES, Stock, lacking};

const MAX_FOOD: u32 = 14;
/// On a map this small there is no tile without company.
const CROWDED_TILES: usize = 36;
/// Rarer stones are worth a longer way.
const WORTH: [u32; 7] = [10, 10, 16, 22, 20, 24, 26];

impl Brain {
    /// What the player would take from a tile.
    pub(super) fn haul(&self, tile: &SeenTile) -> Stock {
        let is_camp = self.camp.is_some_and(|camp| self.session.offset_to(camp) == self.session.offset_to(tile.place));
        // The camp can be met again round the torus, or before it is known, and then only its crowd gives it away.
        let may_be_camp = tile.others > 0 && tile.stock.iter().sum::<u32>() + tile.others > 3;
        let keep_off = is_camp
            || (may_be_camp && self.spares(tile) && (self.camp.is_none() || self.session.size.tiles() > CROWDED_TILES));
        let short = lacking(lacking(self.orders.wanted, self.orders.pile), self.session.stock);
        let found = lacking(self.session.stock, self.last_report.stock);
        let mut wanted = lacking(self.orders.sought, found);
        for kind in STONES {
            wanted[kind] =
                if keep_off || self.session.stock[FOOD] < 3 { 0 } else { wanted[kind].min(2).max(short[kind]) };
        }
        if self.config.style == Style::Hoarder && !keep_off && !self.orders.called.contains(&self.id) {
            wanted = tile.stock;
        }
        wanted[FOOD] = if keep_off && !self.hungry { 0 } else { MAX_FOOD.saturating_sub(self.session.stock[FOOD]) };
        std::array::from_fn(|kind| if self.config.leaves[kind] { 0 } else { wanted[kind].min(tile.stock[kind]) })
    }

    fn take(&mut self, haul: Stock) {
        for (kind, count) in haul.into_iter().enumerate() {
            self.session.repeat(Command::Take(kind), count);
        }
    }

    /// Takes, in passing, what is pressing. False if that is nothing.
    pub(super) fn pick_up_here(&mut self) -> bool {
        let Some(here) = self.session.view.first() else { return false };
        let mut haul = self.haul(here);
        let short = lacking(self.orders.wanted, self.orders.pile);
        let is_first_need = |kind: usize| kind == LINEMATE || !self.orders.called.contains(&self.id);
        for kind in STONES {
            haul[kind] = haul[kind].min(short[kind]) * u32::from(is_first_need(kind));
        }
        haul[FOOD] *= u32::from(self.session.stock[FOOD] < 8);
        self.take(haul);
        haul != Stock::default()
    }

    /// Goes for the tile in view that pays best for the time, or else further on.
    pub(super) fn forage(&mut self) {
        if self.session.view.is_empty() {
            self.session.send(Command::Look);
            return;
        }
        let pay = |tile: &SeenTile| {
            let haul = self.haul(tile);
            let (ahead, right) = self.session.facing.relative(self.session.offset_to(tile.place));
            let worth: u32 = haul.iter().zip(WORTH).map(|(count, worth)| count * worth).sum();
            let hunger = if self.session.stock[FOOD] < 5 { 40 * haul[FOOD] } else { 0 };
            let steps = ahead.unsigned_abs() + right.unsigned_abs() + u32::from(right != 0);
            (worth + hunger) * 100 / (steps + haul.iter().sum::<u32>() + 1) / (1 + tile.others)
        };
        let here = self.haul(&self.session.view[0]);
        let best =
            self.session.view[1..].iter().filter(|tile| !self.session.is_at(tile.place)).max_by_key(|tile| pay(tile));
        let best = best.filter(|tile| pay(tile) > 0).map(|tile| (tile.place, self.haul(tile)));
        // Players who see the same would all make for the same tile.
        let best = best.filter(|_| self.session.view[0].others == 0 || self.rng.chance(1, 2));
        self.take(here);
        if let Some((place, haul)) = best {
            self.session.walk_to(place);
            self.take(haul);
        } else {
            if self.rng.chance(1, if self.session.view[0].others > 0 { 2 } else { 6 }) {
                self.session.send(if self.rng.chance(1, 2) { Command::Left } else { Command::Right });
            }
            self.session.repeat(Command::Forward, u32::from(self.session.level).min(3) + 1);
        }
        self.session.send(Command::Look);
    }
}
