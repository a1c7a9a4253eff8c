//! The people at this machine, and what each is holding. The party stays together from game to game.

use super::{Bindings, Controls, Device, Hand};

pub const MOST_PLAYERS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// Which of the preferences' players this is.
    pub player: usize,
    pub device: Device,
}

#[derive(Clone, Debug, Default)]
pub struct Party {
    pub members: Vec<Member>,
}

impl Party {
    pub fn position(&self, device: Device) -> Option<usize> {
        self.members.iter().position(|member| member.device == device)
    }

    /// False if the device is seated already or there is no room. A set of keys gets the player of
    /// its own number when it can, so that people find their names again.
    pub fn join(&mut self, device: Device) -> bool {
        let own = if let Device::Keys(set) = device { set } else { 0 };
        let is_free = |player: &usize| self.members.iter().all(|member| member.player != *player);
        let player =
            std::iter::once(own).chain(0..MOST_PLAYERS).find(is_free).filter(|_| self.position(device).is_none());
        self.members.extend(player.map(|player| Member { player, device }));
        player.is_some()
    }

    /// Seats or unseats people until there are `count`: first the device last used, then the arrow
    /// keys, pads, and the other sets of keys.
    pub fn resize(&mut self, count: usize, controls: &Controls) {
        self.members.truncate(count);
        let pads = controls.pads().map(Device::Pad);
        let first = controls.pad_in_use().map(Device::Pad).into_iter().chain([Device::Keys(0)]);
        for device in first.chain(pads).chain((1..MOST_PLAYERS).map(Device::Keys)) {
            if self.members.len() < count {
                self.join(device);
            }
        }
    }

    /// Someone who plays alone may pick up the arrow keys or any pad.
    pub fn hand(&self, member: usize, controls: &Controls, bindings: &Bindings) -> Hand {
        let Some(own) = self.members.get(member).map(|member| member.device) else { return Hand::default() };
        let spare = controls.known_pads().map(Device::Pad).chain([Device::Keys(0)]);
        let spare = spare.filter(|&device| self.members.len() == 1 && device != own);
        spare.fold(controls.hand(own, bindings), |hand, device| hand.joined(controls.hand(device, bindings)))
    }

    /// The first member whose pad is gone.
    pub fn stranded(&self, controls: &Controls) -> Option<usize> {
        self.members.iter().position(|member| !controls.is_present(member.device))
    }
}
