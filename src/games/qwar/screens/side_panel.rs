//! The panel beside Classic's field in a wide window: the way so far, and each ship's upgrades.

use super::chart::draw_flown;
use super::sprites::Sprites;
use crate::arcade::draw_side_panel;
use crate::games::qwar::Campaign;
use crate::gfx::Canvas;
use crate::sim::PlayerInfo;
use crate::ui::{badge, theme};

const LINE: i32 = 12;

/// Draws on all of the canvas. It changes only from one sector to the next.
pub fn draw(canvas: &mut Canvas, campaign: &Campaign, players: &[PlayerInfo]) {
    let inside = draw_side_panel(canvas, canvas.area());
    let (map, mut rest) = inside.split_top(inside.h / 3);
    canvas.in_pixels(map, |canvas| draw_flown(canvas, &mut Sprites::default(), campaign));
    for (ship, player) in campaign.ships().iter().zip(players) {
        let (name, below) = rest.split_top(8).1.split_top(16);
        badge::name(canvas, player, name);
        rest = below;
        for (upgrade, level) in ship.build() {
            let (line, below) = rest.split_top(LINE);
            canvas.label(line, upgrade.spec().name, theme::MEDIUM);
            canvas.label(line, level, theme::LABEL.coloured(theme::GOLD).right());
            rest = below;
        }
    }
}
