//! The party's buttons as a game's inputs.

use super::Playable;
use crate::controls::InputLatch;
use crate::play::InputSource;
use crate::prefs::Profile;
use crate::sim::Seat;
use crate::ui::Context;

pub struct LocalInputs {
    /// In the order of the party.
    seated: Vec<(Seat, InputLatch, Profile)>,
}

impl LocalInputs {
    /// Make a new one after a pause or a menu, so that what was pressed there does not reach the rules.
    pub fn new(seats: &[Seat], cx: &Context) -> Self {
        let members = seats.iter().zip(&cx.party.members).enumerate();
        let seated = members.map(|(index, (&seat, member))| {
            (seat, InputLatch::new(cx.actions(index)), cx.prefs.players[member.player].clone())
        });
        Self { seated: seated.collect() }
    }

    /// Call it each frame, before stepping.
    pub fn notice(&mut self, cx: &Context) {
        self.seated.iter_mut().enumerate().for_each(|(member, (_, taps, _))| taps.update(cx.actions(member)));
    }
}

impl<G: Playable> InputSource<G> for LocalInputs {
    fn input(&self, seat: Seat) -> G::Input {
        let seated = self.seated.iter().find(|seated| seated.0 == seat);
        seated.map(|(_, taps, player)| G::input(&taps.actions(), player)).unwrap_or_default()
    }

    fn stepped(&mut self) {
        self.seated.iter_mut().for_each(|(_, taps, _)| taps.stepped());
    }
}
