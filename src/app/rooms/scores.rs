//! Q War's high scores in a room: ranking the host's runs, and exchanging tables.

use std::time::Instant;

use crate::games::qwar::Campaign;
use crate::games::qwar::scores::{Shelf, Swap};
use crate::games::qwar::screens::enter;
use crate::net::{Room, RoundResult};
use crate::play::{Game, Replay};
use crate::ui::Context;

#[derive(Default)]
pub struct Scores {
    /// Begun once the room turns to Q War; the inner `None` if the shelf cannot be had.
    swap: Option<Option<Swap>>,
    /// The round after which the next one's seed was last offered.
    seeded_after: Option<u64>,
}

impl Scores {
    pub fn update(&mut self, room: &mut Room, now: Instant, cx: &mut Context) {
        if room.laid::<Campaign>().is_none() || room.lobby().is_playing() {
            return;
        }
        let swap = self.swap.get_or_insert_with(|| {
            let shelf = Shelf::own(&cx.disk);
            cx.report(shelf).map(Swap::new)
        });
        swap.iter_mut().for_each(|swap| swap.update(room, now));
        let serial = room.round_serial();
        if let Some(mut gamemaster) = room.gamemaster(now)
            && self.seeded_after.replace(serial) != Some(serial)
            && let Ok(seed) = Campaign::own_seed(cx.rng.bits(), &*cx.disk)
        {
            gamemaster.offer_seed(seed);
        }
    }

    /// A run is its host's to sign, if the host flew in it. Gives a line for the log.
    pub fn round_ended(&mut self, room: &Room, result: &RoundResult, cx: &Context) -> Option<String> {
        room.laid::<Campaign>()
            .filter(|_| room.is_host() && result.chairs.iter().any(|chair| chair.member == room.me()))?;
        let entered = enter(&Replay::from_bytes(&room.round()?.replay()?).ok()?, &cx.disk);
        self.swap.iter_mut().flatten().for_each(Swap::look_again);
        Some(entered)
    }
}
