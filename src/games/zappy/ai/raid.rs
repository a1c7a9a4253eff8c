//! Rivals: finding their camp, taking from their pile, and pushing them out of their rituals.

use super::session::SeenTile;
use super::{Brain, Style};
use crate::games::zappy::command::Command;
use crate::games::zappy::rules::{BEARINGS, FOOD, Place, STONES, Torus, lacking};

/// A duellist's reports begin with this. Two such teams do not raid each other, or neither would ever win.
pub(super) const TRUCE: &str = "t";
/// The time from one raid to a player's next. With two raiders, no ritual is missed.
const RAID_INTERVAL: u64 = 220;
const MAX_ECHO_BYTES: usize = 512;

/// What a player has learned of other teams.
#[derive(Default)]
pub(super) struct Rivals {
    has_heard_duellist: bool,
    has_heard_stranger: bool,
    /// The sum of the directions from which strangers were heard since the player last made for them.
    din: Place,
    last_words: Option<Box<[u8]>>,
    /// Where a crowd or a heap was last seen.
    camp: Option<Place>,
    /// Whether much of the map's food lay there.
    has_larder: bool,
    next_raid_at: u64,
}

fn stones_on(tile: &SeenTile) -> u32 {
    tile.stock[STONES].iter().sum()
}

fn is_crowd(tile: &SeenTile) -> bool {
    tile.others >= 4 || (tile.others >= 2 && stones_on(tile) >= 3)
}

impl Brain {
    pub(super) fn hear_rival(&mut self, text: &str, direction: usize) {
        if self.config.style == Style::Duellist && text.strip_prefix(TRUCE).is_some_and(super::report::is_hex) {
            self.rivals.has_heard_duellist = true;
            return;
        }
        let (ahead, right) = BEARINGS[direction];
        let (x, y) = self.session.facing.reach(self.rivals.din, ahead, right);
        // Older words fade, since they were heard from elsewhere.
        self.rivals.din = if x.abs() + y.abs() > 8 { (x / 2, y / 2) } else { (x, y) };
        self.rivals.has_heard_stranger = true;
        if self.config.style == Style::Echo && (1..=MAX_ECHO_BYTES).contains(&text.len()) {
            self.rivals.last_words = Some(text.as_bytes().into());
        }
    }

    fn keeps_peace(&self) -> bool {
        self.config.style == Style::Peaceful || (self.rivals.has_heard_duellist && !self.rivals.has_heard_stranger)
    }

    /// A player does not know which of the map's sides is which, so the camp can be met again in either way.
    pub(super) fn may_be_own_camp(&self, place: Place) -> bool {
        let Torus { width, height } = self.session.size;
        let ways = [Torus { width, height }, Torus { width: height, height: width }];
        self.camp.is_none_or(|camp| ways.iter().any(|torus| torus.offset(camp, place) == (0, 0)))
    }

    /// Whether a crowded tile is to be left alone.
    pub(super) fn spares(&self, tile: &SeenTile) -> bool {
        self.keeps_peace() || self.may_be_own_camp(tile.place)
    }

    pub(super) fn note_rival_camp(&mut self) {
        // A crowd beside the camp may be the team itself, pushed off its tile.
        let is_beside_camp =
            |place: Place| self.camp.is_some_and(|camp| self.session.period().distance(camp, place) <= 2);
        let is_camp = |tile: &SeenTile| {
            let is_own = is_beside_camp(tile.place) && stones_on(tile) < 3;
            (is_crowd(tile) || stones_on(tile) >= 8) && !self.spares(tile) && !is_own
        };
        let view = &self.session.view;
        if let Some(tile) = view.iter().filter(|tile| is_camp(tile)).max_by_key(|tile| tile.others + stones_on(tile)) {
            self.rivals.camp = Some(tile.place);
            self.rivals.has_larder = tile.stock[FOOD] as usize > self.session.size.tiles() / 5;
        } else if self.rivals.camp.is_some_and(|camp| self.session.is_at(camp)) && !view.is_empty() {
            self.rivals.camp = None;
        }
    }

    /// Whether the player is one of those who go looking for the rivals.
    pub(super) fn is_raider(&self) -> bool {
        let is_free = |id: &u32| !self.orders.called.contains(id) && Some(*id) != self.chief;
        let free: Vec<u32> = self.living_mates().map(|mate| mate.id).filter(is_free).collect();
        let raiders = match self.config.style {
            Style::Duellist => 3,
            Style::Thief | Style::Ejector => 2,
            Style::Peaceful | Style::Hoarder | Style::Echo => 0,
        };
        free.iter().filter(|&&id| id < self.id).count() < raiders.min(free.len() / 3)
    }

    /// Does what a gatherer can against the rivals. False if that is nothing just now.
    pub(super) fn raid(&mut self) -> bool {
        if let Some(mut words) = self.rivals.last_words.take() {
            if self.rng.chance(1, 2) {
                words[self.rng.below(words.len() as u32) as usize] = b'7';
            }
            self.session.send(Command::Broadcast(words));
        }
        let is_free = !self.orders.called.is_empty() && !self.orders.called.contains(&self.id);
        if !is_free || self.keeps_peace() || self.session.age < self.rivals.next_raid_at || self.session.stock[FOOD] < 4
        {
            return false;
        }
        let is_raider = self.is_raider();
        match self.rivals.camp {
            Some(camp) if self.session.is_at(camp) => self.strike(),
            Some(camp) if is_raider || self.is_drawn_to(camp) => self.session.walk_to(camp),
            None if is_raider && self.rivals.din != (0, 0) => self.make_for_din(),
            _ => return false,
        }
        self.session.send(Command::Look);
        true
    }

    /// Food that is heaped in a camp does not grow back elsewhere, so the hungry go there. False if none is known.
    pub(super) fn raid_larder(&mut self) -> bool {
        let sees_food = self.session.view.iter().any(|tile| tile.stock[FOOD] > 0);
        let Some(camp) =
            self.rivals.camp.filter(|&camp| self.rivals.has_larder && !sees_food && !self.session.is_at(camp))
        else {
            return false;
        };
        self.session.walk_to(camp);
        self.session.send(Command::Look);
        true
    }

    /// Any gatherer goes to a rivals' camp that is close by, or when the stones that it needs may be heaped there.
    fn is_drawn_to(&self, camp: Place) -> bool {
        let short = lacking(lacking(self.orders.wanted, self.orders.pile), self.session.stock);
        let distance = self.session.period().distance(self.session.place, camp);
        let is_short = STONES.into_iter().any(|kind| short[kind] > 0) && self.config.style != Style::Hoarder;
        distance <= 2 || (is_short && distance <= 12)
    }

    fn strike(&mut self) {
        let Some(&here) = self.session.view.first() else { return };
        self.rivals.next_raid_at = self.session.age + RAID_INTERVAL;
        if is_crowd(&here)
            && (self.config.style == Style::Duellist || (self.config.style == Style::Ejector && self.is_raider()))
        {
            self.session.send(Command::Eject);
        }
        let mut haul = self.haul(&here);
        if self.config.style == Style::Thief && self.is_raider() {
            haul[STONES].copy_from_slice(&here.stock[STONES]);
        }
        for kind in (0..haul.len()).rev() {
            self.session.repeat(Command::Take(kind), haul[kind]);
        }
    }

    /// Most teams' broadcasts come from their camp.
    fn make_for_din(&mut self) {
        if self.session.view.first().is_some_and(|here| here.stock[FOOD] > 0) && self.session.stock[FOOD] < 10 {
            self.session.send(Command::Take(FOOD));
        }
        let (x, y) = std::mem::take(&mut self.rivals.din);
        let stride = if self.session.size.tiles() > 400 { 3 } else { 2 };
        let (dx, dy) = if x.abs() > y.abs() { (x.signum(), 0) } else { (0, y.signum()) };
        self.session.walk_to((self.session.place.0 + dx * stride, self.session.place.1 + dy * stride));
    }
}
