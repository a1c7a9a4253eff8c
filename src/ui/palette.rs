//! The colour in which a player is drawn: their own, or its stand-in in the colour-blind palette.

use std::cell::Cell;

use crate::gfx::Colour;
use crate::play::{SAFE_COLOURS, safe_colour_index};
use crate::sim::PlayerInfo;

/// Okabe and Ito's set, lightened where a dark field needs it.
const SAFE: [u32; SAFE_COLOURS] =
    [0xE8_6A10, 0x56_B4E9, 0xF0_E442, 0x00_9E73, 0xFF_FFFF, 0x2A_68E0, 0xCC_79A7, 0x90_9090];

// Players are drawn in many places that know nothing of the preferences.
thread_local!(static COLOUR_BLIND: Cell<bool> = const { Cell::new(false) });

pub(super) fn set_colour_blind(on: bool) {
    COLOUR_BLIND.set(on);
}

pub(crate) fn is_colour_blind() -> bool {
    COLOUR_BLIND.get()
}

/// Colour `index` of the colour-blind palette, if that is on.
pub(crate) fn colour_blind_colour(index: usize) -> Option<Colour> {
    COLOUR_BLIND.get().then(|| Colour::hex(SAFE[index % SAFE.len()]))
}

pub fn colour_of(player: &PlayerInfo) -> Colour {
    if !COLOUR_BLIND.get() {
        return player.colour.into();
    }
    Colour::hex(SAFE[safe_colour_index(player.colour)])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::add_bots;
    use crate::sim::Skill;

    #[test]
    fn in_the_safe_palette_thirty_players_still_differ_by_colour_or_shape() {
        let mut all = Vec::new();
        add_bots(&mut all, 30, Skill::Easy);
        set_colour_blind(true);
        let looks = Vec::from_iter(all.iter().map(|player| (colour_of(player), player.shape)));
        assert!(
            looks
                .iter()
                .enumerate()
                .all(|(seat, look)| SAFE.contains(&(look.0.0 & 0xFF_FFFF)) && !looks[..seat].contains(look))
        );
    }
}
