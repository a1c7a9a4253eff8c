//! Q War in miniature, for the title screen.

use std::cell::RefCell;

use super::hulls::Hull;
use super::sky::sky;
use super::sprites::{Sprite, Sprites};
use crate::games::qwar::GridPos;
use crate::games::qwar::rules::ShipClass;
use crate::gfx::{Canvas, Colour, Picture, Sdf, Vec2f};
use crate::play::seat_colour;
use crate::ui::theme;

thread_local!(static ART: RefCell<(Sprites, Option<Picture>)> = RefCell::default());

pub fn poster(canvas: &mut Canvas, seconds: f32) {
    ART.with_borrow_mut(|(sprites, backdrop)| {
        let size = canvas.area().size();
        sprites.set_scale(0.7);
        canvas.picture(backdrop.get_or_insert_with(|| sky(size, GridPos(2, 0), false)), (0, 0));
        let station = Vec2f::new(size.0 as f32 - 30.0, 32.0);
        sprites.draw(canvas, Sprite::Station { citadel: false, radius: 32, turn: 0 }, station, 1.0);
        sprites.draw(canvas, Sprite::Orb { radius: 6, colour: theme::ORANGE }, station, 1.0);
        sprites.draw(canvas, Sprite::Rock { shape: 0, radius: 17, turn: 0 }, Vec2f::new(22.0, 18.0), 1.0);
        let ship = Vec2f::new(24.0 + 9.0 * (seconds * 1.3).sin(), 68.0 + 8.0 * (seconds * 0.9).cos());
        let (way, flown) = (station - ship, (seconds * 1.6).fract() * 0.65 + 0.12);
        canvas.shape(
            Sdf::line(ship + way * flown, ship + way * (flown + 0.08), 1.2, Colour::WHITE).outlined(1.0, theme::CYAN),
        );
        let orb = station
            + Vec2f::from_angle(1.7 + (seconds * 0.6).floor() % 3.0 * 0.3) * (22.0 + 55.0 * (seconds * 0.6).fract());
        sprites.draw(canvas, Sprite::Orb { radius: 4, colour: theme::PINK }, orb, 1.0);
        let hull = Hull::Player(ShipClass::Kestrel);
        sprites.draw(canvas, Sprite::ship(hull, way.y.atan2(way.x), seat_colour(0).into()), ship, 1.0);
    });
}
