//! The people at this machine, and what each is holding. The party stays together from game to game.

use super::{ActionState, Bindings, Controls, Device};

pub const MAX_LOCAL_PLAYERS: usize = 8;

/// One person at this machine, and their device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartyMember {
    /// Which of the preferences' players this is.
    pub player: usize,
    pub device: Device,
    /// The pad has been unplugged, and no press has claimed the seat since.
    pub unplugged: bool,
}

/// The people who are playing at this machine, in seat order.
#[derive(Clone, Debug, Default)]
pub struct Party {
    pub members: Vec<PartyMember>,
    /// The device that last gave up its seat.
    last_to_leave: Option<Device>,
}

impl Party {
    pub fn position(&self, device: Device) -> Option<usize> {
        self.members.iter().position(|member| member.device == device)
    }

    /// Seats a device. Returns false if it is seated already or there is no room. A set of keys gets the player of its
    /// own number when it can, so that people find their names again.
    pub fn join(&mut self, device: Device) -> bool {
        let own = if let Device::Keys(set) = device { set } else { 0 };
        let is_free = |player: &usize| self.members.iter().all(|member| member.player != *player);
        if self.position(device).is_some() {
            return false;
        }
        let Some(player) = std::iter::once(own).chain(0..MAX_LOCAL_PLAYERS).find(is_free) else { return false };
        self.members.push(PartyMember { player, device, unplugged: false });
        true
    }

    pub fn leave(&mut self, member: usize) {
        self.last_to_leave = Some(self.members.remove(member).device);
    }

    /// Whether the device's Back means back and not joining: it has just left, or there is no room.
    pub(crate) fn turns_away(&self, device: Device) -> bool {
        self.last_to_leave == Some(device) || self.members.len() == MAX_LOCAL_PLAYERS
    }

    /// Seats or unseats people until there are `count`: first the device last used, then the arrow
    /// keys, pads, and the other sets of keys.
    pub fn resize(&mut self, count: usize, controls: &Controls) {
        self.members.truncate(count);
        let pads = controls.pads().map(Device::Pad);
        let first = controls.pad_in_use().map(Device::Pad).into_iter().chain([Device::Keys(0)]);
        for device in first.chain(pads).chain((1..MAX_LOCAL_PLAYERS).map(Device::Keys)) {
            if self.members.len() < count {
                self.join(device);
            }
        }
    }

    /// The member whose device the mouse is too: whoever has the first set of keys, or plays alone and last used no pad.
    pub fn mouse_owner(&self, controls: &Controls) -> Option<usize> {
        match self.members.len() {
            1 => controls.pad_in_use().is_none().then_some(0),
            _ => self.position(Device::Keys(0)),
        }
    }

    /// Returns what a member is holding. Someone who plays alone may use the arrow keys or any pad, and beside the
    /// mouse the second set of keys too.
    pub(crate) fn actions(&self, member: usize, controls: &Controls, bindings: &Bindings) -> ActionState {
        let Some(own) = self.members.get(member).map(|member| member.device) else { return ActionState::default() };
        let is_alone = self.members.len() == 1;
        let mut actions = controls.actions(own, bindings);
        if is_alone {
            for spare in controls.known_pads().map(Device::Pad).chain([Device::Keys(0)]).filter(|&spare| spare != own) {
                actions = actions.merged(controls.actions(spare, bindings));
            }
        }
        if is_alone && controls.mouse.is_pointing() {
            // Only what is held counts, since a count of presses that came and went would read as taps.
            let left_hand = controls.actions(Device::Keys(1), bindings);
            actions = actions.merged(ActionState { presses: Default::default(), ..left_hand });
        }
        if is_alone || own == Device::Keys(0) {
            actions = actions.merged(controls.mouse.actions());
        }
        actions
    }

    pub(crate) fn unplug(&mut self, pad: usize) {
        for member in self.members.iter_mut() {
            member.unplugged |= member.device == Device::Pad(pad);
        }
    }

    /// The first member whose seat waits for a device.
    pub(crate) fn unclaimed(&self) -> Option<usize> {
        self.members.iter().position(|member| member.unplugged)
    }

    /// Gives an unclaimed seat to `device`. False if somebody else is playing with that.
    pub(crate) fn claim(&mut self, member: usize, device: Device) -> bool {
        match self.position(device) {
            Some(other) if !self.members[other].unplugged => return false,
            Some(other) => self.members[other].device = self.members[member].device,
            None => {}
        }
        self.members[member] = PartyMember { device, unplugged: false, ..self.members[member] };
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_pads_that_swap_when_replugged_find_their_own_seats() {
        let mut party = Party::default();
        assert!(party.join(Device::Pad(0)) && party.join(Device::Pad(1)) && party.join(Device::Keys(0)));
        (0..2).for_each(|pad| party.unplug(pad));
        assert!(!party.claim(0, Device::Keys(0)));
        assert!(party.claim(0, Device::Pad(1)) && party.unclaimed() == Some(1) && party.claim(1, Device::Pad(0)));
        assert_eq!((party.position(Device::Pad(1)), party.unclaimed()), (Some(0), None));
    }
}
