//! What the person should do next. It is the game's only voice, so that it never contradicts itself.

use super::raider::Errand;
use super::{Contest, HANDS, RARE, stones_in};
use crate::controls::Action;
use crate::games::zappy::rules::{FOOD, Place, RESOURCES, RITUAL_UNITS, Recipe, STONES, lacking};
use crate::games::zappy::viewer::WorldView;

const HUNGRY_BELOW: u32 = 3;

/// One piece of advice.
#[derive(Default)]
pub struct Advice {
    pub text: String,
    pub is_urgent: bool,
    /// Where to go.
    pub target: Option<Place>,
    /// What to press here, and what for.
    pub press: Option<(Action, &'static str)>,
}

impl Advice {
    fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Sends the person from `here` to `target`, and says what to press there.
    fn at(self, here: Place, target: Option<Place>, press: (Action, &'static str)) -> Self {
        if target == Some(here) { Self { press: Some(press), ..self } } else { Self { target, ..self } }
    }
}

impl Contest {
    pub fn advice(&self, world: &WorldView) -> Advice {
        let advice = self.next_step(world).unwrap_or_default();
        match self.remark {
            Some((remark, _)) => Advice { text: remark.to_owned(), ..advice },
            None => advice,
        }
    }

    fn next_step(&self, world: &WorldView) -> Option<Advice> {
        let torus = world.torus?;
        let leader = world.players.get(&self.leader.number)?;
        let here = leader.place;
        let Some(camp) = self.camp() else {
            let text =
                "Beat the rivals to level 8. You will carry the ringed stones to camp, so plant your flag near many.";
            return Some(Advice { press: Some((Action::Brake, "plant the flag here")), ..Advice::new(text) });
        };
        let to_camp = |text: &str| Advice::new(text).at(here, Some(camp), (Action::More, "put them down"));
        let wanted = self.wanted(world);
        let has_wanted = |place: &Place| {
            *place != camp && STONES.into_iter().any(|kind| wanted[kind].min(world.stock_at(*place)[kind]) > 0)
        };
        let nearest = (0..torus.tiles())
            .map(|index| torus.place(index))
            .filter(has_wanted)
            .min_by_key(|&place| torus.distance(here, place));
        let to_stone = |text: String| Advice::new(text).at(here, nearest, (Action::Go, "take it"));
        let carried = stones_in(&leader.stock);
        if self.is_guided {
            return Some(match (stones_in(&wanted), carried) {
                (1.., _) => to_stone(
                    "The first ritual needs one grey linemate. Walk to the yellow square, and take one.".to_owned(),
                ),
                (_, 1..) => Advice::new("Carry it to your flag, and put it down.").at(
                    here,
                    Some(camp),
                    (Action::More, "put it down"),
                ),
                _ => Advice::new("The stone is in camp. Six of your tribe are coming for the ritual."),
            });
        }

        if let Some((raider, player)) =
            self.raider.as_ref().zip(self.raider().and_then(|number| world.players.get(&number)))
        {
            let text = match raider.errand {
                Errand::Coming => Some("A raider is after your stones! Run into it to scare it off."),
                _ => {
                    (stones_in(&player.stock) > 0).then_some("The raider has your stones! Catch it, and it drops them.")
                }
            };
            if let Some(text) = text {
                return Some(Advice { is_urgent: true, target: Some(player.place), ..Advice::new(text) });
            }
        }
        if leader.stock[FOOD] < HUNGRY_BELOW {
            return Some(Advice {
                is_urgent: true,
                ..Advice::new("You are hungry. Walk over red fruit, or go to your flag.")
            });
        }
        let can_push = world.units as u64 >= self.push_ready_at;
        let is_worth_it = |began: f64| world.units < began + f64::from(RITUAL_UNITS) - 10.0;
        let rite = world.rituals.iter().find(|ritual| ritual.place != camp && can_push && is_worth_it(ritual.began));
        let to_raid =
            |text: &str| Advice::new(text).at(here, rite.map(|ritual| ritual.place), (Action::More, "push them"));
        if rite.is_some_and(|ritual| ritual.place == here) {
            return Some(to_raid("Push the rivals off their tile, and their ritual fails."));
        }
        // Whether the ritual under way, or the next, lacks something in hand.
        let soon = lacking(Recipe::stones_for(leader.level..=leader.level + 1), self.pile(world));
        let is_awaited = STONES.into_iter().any(|kind| soon[kind].min(leader.stock[kind]) > 0);
        let is_near = nearest.is_some_and(|place| torus.distance(here, place) <= 2);
        if carried >= HANDS || (carried > 0 && (here == camp || nearest.is_none() || (is_awaited && !is_near))) {
            return Some(to_camp("Carry your stones to the flag, and put them down."));
        }
        let is_ahead = !STONES.into_iter().any(|kind| RARE[kind] && soon[kind] > 0);
        let is_close_race = self.levels.iter().skip(1).any(|&level| level + 1 >= leader.level);
        if rite.is_some() && is_ahead && is_close_race && carried == 0 {
            return Some(to_raid("Your next ritual has its rare stones. There is time to raid the rivals' ritual."));
        }
        let names: Vec<String> = STONES
            .filter(|&kind| wanted[kind] > 0)
            .map(|kind| format!("{} {}", wanted[kind], RESOURCES[kind]))
            .collect();
        Some(if names.is_empty() {
            Advice::new("Your camp has every rare stone. Guard it, or raid the rivals.")
        } else {
            to_stone(format!("Only you can carry rare stones. Fetch {}.", names.join(" and ")))
        })
    }
}
