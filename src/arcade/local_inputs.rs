//! The party's buttons as a game's inputs.

use super::Playable;
use crate::controls::InputLatch;
use crate::play::InputSource;
use crate::prefs::Profile;
use crate::sim::Seat;
use crate::ui::Context;

struct LocalPlayer {
    seat: Seat,
    latch: InputLatch,
    profile: Profile,
}

/// The [`InputSource`] of the people at this PC, in a local round or in a room.
pub struct LocalInputs {
    /// In the order of the party.
    players: Vec<LocalPlayer>,
}

impl LocalInputs {
    /// Make a new one after a pause or a menu, so that what was pressed there does not reach the rules.
    pub fn new(seats: &[Seat], cx: &Context) -> Self {
        let players = seats.iter().zip(&cx.party.members).enumerate().map(|(index, (&seat, member))| LocalPlayer {
            seat,
            latch: InputLatch::new(cx.actions(index)),
            profile: cx.prefs.players[member.player].clone(),
        });
        Self { players: players.collect() }
    }

    /// Takes in the buttons. Call it each frame, before stepping.
    pub fn update(&mut self, cx: &Context) {
        for (index, player) in self.players.iter_mut().enumerate() {
            player.latch.update(cx.actions(index));
        }
    }
}

impl<G: Playable> InputSource<G> for LocalInputs {
    fn input(&self, seat: Seat) -> G::Input {
        let player = self.players.iter().find(|player| player.seat == seat);
        player.map(|player| G::input(&player.latch.actions(), &player.profile)).unwrap_or_default()
    }

    fn stepped(&mut self) {
        for player in &mut self.players {
            player.latch.stepped();
        }
    }
}
