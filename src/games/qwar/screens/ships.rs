//! The players' ships in a fight.

use std::f32::consts::PI;

use super::battle::Battle;
use super::hulls::Hull;
use super::sprites::Sprite;
use crate::games::qwar::rules::{Sector, Ship, ShipClass};
use crate::gfx::{Colour, Rect, Sdf, Vec2f};
use crate::sim::{Angle, PlayerInfo};
use crate::ui::{badge, colour_of, theme};

/// A ship is drawn kicked back for this many steps after it fires.
const RECOIL_STEPS: u8 = 4;

impl Battle<'_> {
    pub fn ship(&mut self, ship: &Ship, next: &Ship, mut at: Vec2f, player: &PlayerInfo, has_partner: bool) {
        let (age, trim) = (self.state.from.sector().age, colour_of(player).visible());
        let heading =
            ship.heading + Angle::units(((next.heading - ship.heading).signed() as f32 * self.state.blend) as i32);
        let sprite = Sprite::ship(Hull::Player(ship.class), heading.radians(), trim);
        if ship.is_wreck() {
            self.sprite(sprite, at, 0.4);
            if has_partner {
                self.beacon(ship, at);
            }
            return;
        }
        let (behind, push) = (Vec2f::from_angle(heading.radians() + PI), Vec2f::from(next.thrust).length());
        if age < Sector::ARRIVAL_STEPS / 2 {
            let streak = behind * (8.0 * (Sector::ARRIVAL_STEPS / 2 - age) as f32);
            self.line(at, at + streak, 5.0, theme::CYAN.faded(0.6).as_light());
        }
        if self.state.from.tuning().frontier {
            self.abilities(ship, at, behind * -1.0, sprite, trim);
            if self.flashes && ship.since_fired < RECOIL_STEPS {
                let kick = if ship.class == ShipClass::Ox { 1.3 } else { 0.6 };
                self.glow(at - behind * 18.0, 13.0 - 3.0 * f32::from(ship.since_fired), theme::CYAN);
                at = at + behind * (kick * f32::from(RECOIL_STEPS - ship.since_fired));
            }
        }
        let flame = 4.0 + push * (8.0 + (age % 3) as f32 * 2.0);
        let corners = [(10.0, -4.0), (11.0 + flame, 0.0), (10.0, 4.0)]
            .map(|(x, y)| (at + Vec2f::new(x, y).rotated(behind)) * self.scale);
        self.canvas
            .shape(Sdf::polygon(corners, Colour::hex(0xFF_F0B0)).outlined(1.2 * self.scale, theme::ORANGE.faded(0.7)));
        self.sprite(sprite, at, 1.0);
        if has_partner {
            badge::emblem(self.canvas, player, (at - Vec2f::new(0.0, 22.0)) * self.scale, 3.0 * self.scale);
        }
        if (1..150).contains(&ship.invulnerable) && ship.dashing == 0 {
            self.ring(at, 17.0, theme::CYAN.faded(f32::from(ship.invulnerable) / 30.0));
        }
    }

    /// Draws a Frontier ship's dash, special weapon, orbiters and lock.
    fn abilities(&mut self, ship: &Ship, at: Vec2f, ahead: Vec2f, sprite: Sprite, trim: Colour) {
        let (tuning, age) = (self.state.from.tuning(), self.state.from.sector().age);
        // A halo in the player's colour, so that the eye finds the ship in a crowd.
        self.sprite(Sprite::Halo(if ship.is_charged(tuning) { theme::GOLD } else { trim }), at, 1.0);
        if ship.dashing > 0 {
            let flown = f32::from(tuning.dash_steps.saturating_sub(ship.dashing));
            let trail = Vec2f::from(ship.body.velocity) * -flown;
            self.line(at, at + trail, 9.0, trim.faded(0.4).as_light());
            for share in [0.35, 0.7] {
                self.sprite(sprite, at + trail * share, 0.6 * (1.0 - share));
            }
        } else if ship.dash_cooldown > 0 {
            let share = 1.0 - f32::from(ship.dash_cooldown) / f32::from(ship.dash_interval(tuning));
            self.gauge(at + Vec2f::new(0.0, 21.0), 22.0, share, theme::CYAN);
        }
        if ship.class == ShipClass::Ox && ship.special_steps > 0 {
            let width = Ship::LANCE_HALF_WIDTH as f32 * (f32::from(ship.special_steps) / 10.0).min(1.0);
            let (from, to) = (at + ahead * 30.0, at + ahead * Ship::LANCE_LENGTH as f32);
            self.beam(from, to, width * if self.flashes { 0.8 } else { 0.2 }, 0.6 * width, theme::CYAN.faded(0.6));
        }
        if ship.has_rail_loaded() {
            self.sprite(Sprite::Orb { radius: 3, colour: theme::CYAN }, at + ahead * 19.0, 1.0);
        }
        for orbiter in ship.orbiters(age) {
            self.sprite(Sprite::Orb { radius: 5, colour: theme::CYAN }, at + Vec2f::from(orbiter - ship.body.at), 1.0);
        }
        if let Some(target) = &ship.lock {
            self.sprite(Sprite::Reticle(trim), self.place(target), 1.0);
        }
    }

    /// Shows a partner where to stay, and for how long yet. In a sortie a wreck needs nobody.
    fn beacon(&mut self, wreck: &Ship, at: Vec2f) {
        let needs_help = !self.state.from.tuning().is_sortie();
        if needs_help {
            self.ring(at, self.state.from.tuning().revival_reach as f32, theme::GREEN.faded(0.6));
        }
        let (size, (x, y)) = ((self.scale.round() as i32).max(1), (at * self.scale).point());
        self.canvas.text(
            (x, y - 26 * size),
            if needs_help { "Help!" } else { "Repairing" },
            theme::LABEL.sized(size).coloured(theme::GREEN).centred().shadowed(),
        );
        let share = f32::from(wreck.reviving) / f32::from(self.state.from.tuning().revival_steps);
        theme::meter(self.canvas, Rect::new(-18, 17, 36, 7).scaled(size).translated((x, y)), share, theme::GREEN);
    }
}
