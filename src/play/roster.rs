//! Colours for seats, and names for bots.

use crate::sim::{Name, PlayerInfo, Rgb, Shape, Skill};

pub const SEAT_COLOURS: usize = 30;
/// The size of the colour-blind palette.
pub const SAFE_COLOURS: usize = 8;

/// Bright enough for a dark field. The first eight are furthest apart; all avoid the magenta and cyan
/// of a maze's markers.
#[rustfmt::skip]
const COLOURS: [Rgb; SEAT_COLOURS] = [
    [255, 64, 64], [64, 150, 255], [255, 224, 32], [56, 220, 80], [255, 140, 16], [176, 104, 255],
    [255, 255, 255], [255, 128, 200], [32, 224, 208], [184, 255, 64], [176, 112, 64], [150, 160, 176],
    [16, 144, 112], [224, 32, 144], [168, 216, 255], [255, 200, 152], [88, 88, 255], [152, 152, 16],
    [168, 255, 192], [216, 184, 255], [184, 40, 48], [32, 128, 168], [255, 248, 168], [160, 48, 192],
    [48, 144, 24], [255, 136, 120], [168, 104, 136], [208, 168, 56], [112, 112, 176], [128, 184, 120],
];

const COLOUR_NAMES: [&str; SEAT_COLOURS] = [
    "red",
    "blue",
    "yellow",
    "green",
    "orange",
    "violet",
    "white",
    "pink",
    "turquoise",
    "lime",
    "brown",
    "grey",
    "jade",
    "raspberry",
    "sky",
    "peach",
    "indigo",
    "olive",
    "mint",
    "lilac",
    "crimson",
    "teal",
    "cream",
    "purple",
    "forest",
    "coral",
    "mauve",
    "mustard",
    "slate",
    "sage",
];

const BOT_NAMES: [&str; 30] = [
    "Bolt", "Pixel", "Widget", "Gizmo", "Sprocket", "Dynamo", "Rivet", "Zigzag", "Tinker", "Blip", "Cog", "Fuse",
    "Gasket", "Jolt", "Kilo", "Lumen", "Magnet", "Nibble", "Ohm", "Piston", "Quartz", "Relay", "Servo", "Toggle",
    "Valve", "Watt", "Axle", "Byte", "Chip", "Diode",
];

/// Colours with a smaller [`colour_gap`] are hard to tell apart in play.
const ALIKE_COLOURS: u32 = 60;

pub fn seat_colour(seat: usize) -> Rgb {
    COLOURS[seat % COLOURS.len()]
}

/// The seat whose colour is most like `colour`.
fn nearest_seat_colour(colour: Rgb) -> usize {
    (0..COLOURS.len()).min_by_key(|&seat| colour_gap(COLOURS[seat], colour)).unwrap_or(0)
}

/// The name of a seat's colour. One that a player has mixed has none.
pub fn colour_name(colour: Rgb) -> Option<&'static str> {
    COLOURS.iter().position(|&named| named == colour).map(|seat| COLOUR_NAMES[seat])
}

/// Which of the colour-blind palette stands in for a colour.
pub fn safe_colour_index(colour: Rgb) -> usize {
    // Shapes come round every eight seats too, so each round of colours is shifted against them.
    let index = nearest_seat_colour(colour);
    (index + index / SAFE_COLOURS) % SAFE_COLOURS
}

/// Whether two colours are hard to tell apart in play.
pub fn are_alike(one: Rgb, other: Rgb) -> bool {
    colour_gap(one, other) <= ALIKE_COLOURS
}

/// The first colour that is unlike every player's, or else the one that is least like any.
fn free_colour(players: &[PlayerInfo]) -> Rgb {
    let nearest = |colour: &Rgb| players.iter().map(|seated| colour_gap(seated.colour, *colour)).min();
    let clear = COLOURS.into_iter().find(|&colour| players.iter().all(|seated| !are_alike(seated.colour, colour)));
    clear.or_else(|| COLOURS.into_iter().max_by_key(nearest)).unwrap_or(COLOURS[0])
}

/// Changes a player's colour if one of the `others` has it, and their shape if they would still look the same as one of
/// them in the colour-blind palette.
pub fn look_distinct(player: &mut PlayerInfo, others: &[PlayerInfo]) {
    let wanted = player.colour;
    if others.iter().any(|other| are_alike(other.colour, wanted)) {
        player.colour = free_colour(others);
    }
    let is_like = |other: &&PlayerInfo| {
        are_alike(other.colour, wanted) || safe_colour_index(other.colour) == safe_colour_index(player.colour)
    };
    let uses = |shape: Shape| others.iter().filter(is_like).filter(|other| other.shape == shape).count();
    let shape = Shape::ALL.into_iter().min_by_key(|&shape| (uses(shape), shape != player.shape));
    player.shape = shape.unwrap_or(player.shape);
}

/// Seats `count` bots, each with a name, colour and shape as unlike those already seated as can be.
pub fn add_bots(players: &mut Vec<PlayerInfo>, count: usize, skill: Skill) {
    for _ in 0..count {
        let name = BOT_NAMES.iter().find(|&&name| players.iter().all(|seated| &*seated.name != name));
        let uses = |shape: &Shape| players.iter().filter(|seated| seated.shape == *shape).count();
        players.push(PlayerInfo {
            name: Name::new(name.unwrap_or(&"Bot")),
            colour: free_colour(players),
            shape: Shape::ALL.into_iter().min_by_key(uses).unwrap_or(Shape::Circle),
            bot: Some(skill),
        });
    }
}

/// Summed over red, green and blue.
fn colour_gap(one: Rgb, other: Rgb) -> u32 {
    one.into_iter().zip(other).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn thirty_seats_differ_in_name_and_colour() {
        let mut all =
            vec![PlayerInfo { name: Name::new("Bolt"), colour: [250, 60, 60], shape: Shape::Circle, bot: None }];
        add_bots(&mut all, 29, Skill::Easy);
        assert_eq!(BTreeSet::from_iter(all.iter().map(|seat| &seat.name)).len(), 30);
        for (index, one) in all.iter().enumerate() {
            assert!(all[..index].iter().all(|other| colour_gap(one.colour, other.colour) > 60), "{one:?}");
        }
    }
}
