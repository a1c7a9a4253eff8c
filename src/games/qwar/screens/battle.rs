//! A sector's fight on the screen.

use std::f32::consts::{PI, TAU};

use super::hulls::Hull;
use super::sprites::{HEADINGS, ROCK_SHAPES, ROCK_TURNS, Sprite, Sprites};
use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{Body, Rock, Sector, Ship, Shot, ShotKind, wrapped_delta};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::play::RenderState;
use crate::sim::{Angle, PlayerInfo};
use crate::ui::{badge, colour_of, theme};

pub const ENEMY_FIRE: Colour = Colour::hex(0xFF_4060);
pub const ORB: Colour = Colour::hex(0xFF_50D0);
const FLASH_STEPS: u8 = 3;

/// What draws one frame of a fight, on a canvas that is exactly the field.
pub struct Battle<'a> {
    pub canvas: &'a mut Canvas,
    pub sprites: &'a mut Sprites,
    /// Screen pixels to one of the field's.
    pub scale: f32,
    pub flashes: bool,
    pub state: &'a RenderState<'a, Campaign>,
}

pub fn heading_of(angle: Angle) -> u8 {
    (angle.radians() / TAU * f32::from(HEADINGS) + 0.5) as u8 % HEADINGS
}

impl Battle<'_> {
    /// `errors` is how far each ship is still to glide after a corrected prediction.
    pub fn draw(&mut self, players: &[PlayerInfo], errors: &[Vec2f]) {
        let (from, sector) = (self.state.from, self.state.from.sector());
        for pickup in &sector.pickups {
            // One that is about to go blinks, or else is dim.
            let is_going = pickup.life <= 100;
            if !(is_going && self.flashes && pickup.life / 8 % 2 == 1) {
                let strength = if is_going && !self.flashes { 0.5 } else { 1.0 };
                self.sprite(Sprite::Pickup(pickup.kind), self.place(&pickup.body), strength);
            }
        }
        for rock in &sector.rocks {
            self.rock(rock, sector);
        }
        // Bosses are last in the list, and lie under their escorts.
        for enemy in sector.enemies.iter().rev() {
            self.enemy(enemy, sector);
        }
        for shot in &sector.shots {
            let owner = players.get(shot.owner.map_or(0, usize::from));
            self.shot(shot, owner.map_or(theme::CYAN, |owner| colour_of(owner).lerp(theme::CYAN, 0.75)));
        }
        for (seat, ship) in from.ships().iter().enumerate().filter(|(_, ship)| !ship.away) {
            let next = &self.state.to.ships()[seat];
            let at = Vec2f::from(ship.body.at)
                + Vec2f::from(wrapped_delta(ship.body.at, next.body.at)) * self.state.blend
                + errors[seat];
            self.ship(ship, next, at, &players[seat], players.len() > 1);
        }
        // On top of everything, since they are what must be seen.
        for shot in &sector.enemy_shots {
            self.shot(shot, ENEMY_FIRE);
        }
    }

    pub fn place(&self, body: &Body) -> Vec2f {
        Vec2f::from(body.at) + Vec2f::from(body.velocity) * self.state.blend
    }

    /// What hangs over one edge shows at the other too.
    pub fn sprite(&mut self, sprite: Sprite, at: Vec2f, strength: f32) {
        let ((picture, place), field) = (self.sprites.get(sprite), self.canvas.area());
        let place = place.translated((at * self.scale + Vec2f::new(0.5, 0.5)).point());
        let again = |start: i32, end: i32, size: i32| {
            [Some(0), (start < 0).then_some(size), (end > size).then_some(-size)].into_iter().flatten()
        };
        for x in again(place.x, place.right(), field.w) {
            for y in again(place.y, place.bottom(), field.h) {
                self.canvas.stretched(picture, place.translated((x, y)), strength);
            }
        }
    }

    pub fn flash(&mut self, at: Vec2f, radius: f32, since_hit: u8) {
        if self.flashes && since_hit < FLASH_STEPS {
            self.canvas.shape(Sdf::glow(at * self.scale, radius * self.scale, Colour::WHITE.faded(0.7).as_light()));
        }
    }

    pub fn ring(&mut self, at: Vec2f, radius: f32, colour: Colour) {
        self.canvas.shape(Sdf::ring(at * self.scale, radius * self.scale, 1.5 * self.scale, colour));
    }

    pub fn line(&mut self, from: Vec2f, to: Vec2f, width: f32, colour: Colour) {
        self.canvas.shape(Sdf::line(from * self.scale, to * self.scale, width * self.scale, colour));
    }

    fn rock(&mut self, rock: &Rock, sector: &Sector) {
        let turns = (sector.age / u32::from(3 + rock.size.min(2) + rock.variant % 3)).wrapping_add(rock.variant.into())
            % u32::from(ROCK_TURNS);
        let turn = if rock.variant >= 128 { turns as u8 } else { ROCK_TURNS - 1 - turns as u8 };
        let (at, radius) = (self.place(&rock.body), rock.radius());
        let arriving = f32::from(rock.arriving) / f32::from(Rock::ARRIVAL_STEPS);
        let strength = if rock.arriving > 0 { 0.7 * (1.0 - arriving) } else { 1.0 };
        self.sprite(Sprite::Rock { shape: rock.variant / 4 % ROCK_SHAPES, radius: radius as u8, turn }, at, strength);
        self.flash(at, radius as f32 * 1.2, rock.since_hit);
    }

    fn shot(&mut self, shot: &Shot, colour: Colour) {
        let (at, flight) = (self.place(&shot.body), Vec2f::from(shot.body.velocity));
        match shot.kind {
            ShotKind::Orb => self.sprite(Sprite::Orb { radius: 4, colour: ORB }, at, 1.0),
            ShotKind::Bolt => {
                let (tail, core) =
                    if shot.owner.is_some() { (1.1, 0.8 + f32::from(shot.damage.min(20)) / 14.0) } else { (1.6, 2.2) };
                let bolt =
                    Sdf::line((at - flight * tail) * self.scale, at * self.scale, core * self.scale, Colour::WHITE);
                self.canvas.shape(bolt.outlined(1.3 * self.scale, colour.faded(0.85)));
            }
            ShotKind::Seeker => {
                let colour = if shot.owner.is_some() { colour } else { theme::GOLD };
                self.line(at - flight * 5.0, at, 2.0, theme::ORANGE.faded(0.7));
                self.sprite(Sprite::Orb { radius: if shot.owner.is_some() { 3 } else { 5 }, colour }, at, 1.0);
            }
        }
    }

    fn ship(&mut self, ship: &Ship, next: &Ship, at: Vec2f, player: &PlayerInfo, has_partner: bool) {
        let (age, trim) = (self.state.from.sector().age, colour_of(player).visible());
        let heading =
            ship.heading + Angle::units(((next.heading - ship.heading).signed() as f32 * self.state.blend) as i32);
        let sprite = Sprite::Ship { hull: Hull::Player, heading: heading_of(heading), trim };
        if ship.is_wreck() {
            self.sprite(sprite, at, 0.4);
            if has_partner {
                self.beacon(ship, at);
            }
            return;
        }
        let (behind, push) = (Vec2f::from_angle(heading.radians() + PI), Vec2f::from(next.thrust).length());
        if age < Sector::ARRIVAL_STEPS / 2 {
            self.line(
                at,
                at + behind * (8.0 * (Sector::ARRIVAL_STEPS / 2 - age) as f32),
                5.0,
                theme::CYAN.faded(0.6).as_light(),
            );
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
        if (1..150).contains(&ship.invulnerable) {
            self.ring(at, 17.0, theme::CYAN.faded(f32::from(ship.invulnerable) / 30.0));
        }
    }

    /// Shows a partner where to stay, and for how long yet.
    fn beacon(&mut self, wreck: &Ship, at: Vec2f) {
        self.ring(at, self.state.from.tuning().revival_reach as f32, theme::GREEN.faded(0.6));
        let (size, (x, y)) = ((self.scale.round() as i32).max(1), (at * self.scale).point());
        self.canvas.text(
            (x, y - 26 * size),
            "Help!",
            theme::LABEL.sized(size).coloured(theme::GREEN).centred().shadowed(),
        );
        let share = f32::from(wreck.reviving) / f32::from(self.state.from.tuning().revival_steps);
        theme::meter(self.canvas, Rect::new(-18, 17, 36, 7).scaled(size).translated((x, y)), share, theme::GREEN);
    }
}
