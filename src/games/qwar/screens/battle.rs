//! A sector's fight on the screen.

use super::blasts::Blasts;
use super::sprites::{ROCK_SHAPES, ROCK_TURNS, Sprite, Sprites};
use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{Body, Rock, Sector, Shot, ShotKind};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::play::RenderState;
use crate::sim::PlayerInfo;
use crate::ui::{colour_of, theme};

pub const ENEMY_FIRE: Colour = Colour::hex(0xFF_4060);
pub const ORB: Colour = Colour::hex(0xFF_50D0);
pub const FLASH_STEPS: u8 = 3;

/// What draws one frame of a fight, on a canvas that is exactly the field.
pub struct Battle<'a> {
    pub canvas: &'a mut Canvas,
    pub sprites: &'a mut Sprites,
    /// Screen pixels to one of the field's.
    pub scale: f32,
    pub flashes: bool,
    pub state: &'a RenderState<'a, Campaign>,
}

impl Battle<'_> {
    /// `errors` is how far each ship is still to glide after a corrected prediction.
    pub fn draw(&mut self, players: &[PlayerInfo], errors: &[Vec2f], blasts: &Blasts) {
        let (from, sector) = (self.state.from, self.state.from.sector());
        self.scenery(sector);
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
        // Bosses lie under their parts and their escorts.
        for is_boss in [true, false] {
            for enemy in sector.enemies.iter().rev().filter(|enemy| enemy.spec().is_boss == is_boss) {
                self.enemy(enemy, sector);
            }
        }
        blasts.draw(self.canvas, self.sprites, self.scale, self.flashes);
        // Rivals must know whose shot scored. A crew's shots are all alike, and so never taken for an enemy's.
        let shared = if from.tuning().is_sortie() { 0.0 } else { 0.75 };
        for shot in &sector.shots {
            let owner = players.get(shot.owner.map_or(0, usize::from));
            self.shot(shot, owner.map_or(theme::CYAN, |owner| colour_of(owner).lerp(theme::CYAN, shared)));
        }
        for (seat, ship) in from.ships().iter().enumerate().filter(|(_, ship)| !ship.away) {
            let next = &self.state.to.ships()[seat];
            let at = Vec2f::from(ship.body.at)
                + Vec2f::from(from.tuning().field().delta(ship.body.at, next.body.at)) * self.state.blend
                + errors[seat];
            self.ship(ship, next, at, &players[seat], players.len() > 1);
        }
        // On top of everything, since they are what must be seen.
        for enemy in &sector.enemies {
            self.line_of_attack(enemy);
        }
        for blast in &sector.blasts {
            self.marked_blast(blast);
        }
        for shot in &sector.enemy_shots {
            self.shot(shot, ENEMY_FIRE);
        }
    }

    pub fn place(&self, body: &Body) -> Vec2f {
        Vec2f::from(body.at) + Vec2f::from(body.velocity) * self.state.blend
    }

    /// Where the edges wrap, what hangs over one shows at the other too.
    pub fn sprite(&mut self, sprite: Sprite, at: Vec2f, strength: f32) {
        let ((picture, place), field) = (self.sprites.get(sprite), self.canvas.area());
        let place = place.translated((at * self.scale + Vec2f::new(0.5, 0.5)).point());
        let wraps = self.state.from.tuning().field().wraps;
        let again = |start: i32, end: i32, size: i32| {
            [Some(0), (wraps && start < 0).then_some(size), (wraps && end > size).then_some(-size)]
                .into_iter()
                .flatten()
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

    pub fn glow(&mut self, at: Vec2f, radius: f32, colour: Colour) {
        self.canvas.shape(Sdf::glow(at * self.scale, radius * self.scale, colour.as_light()));
    }

    /// A white line in a coloured sheath.
    pub fn beam(&mut self, from: Vec2f, to: Vec2f, core: f32, sheath: f32, colour: Colour) {
        let line = Sdf::line(from * self.scale, to * self.scale, core * self.scale, Colour::WHITE);
        self.canvas.shape(line.outlined(sheath * self.scale, colour));
    }

    /// A thin bar, centred on `at` and filled to `share`.
    pub fn gauge(&mut self, at: Vec2f, width: f32, share: f32, colour: Colour) {
        let bar = Rect::new(0, 0, (width * self.scale) as i32, (2.0 * self.scale).round().max(2.0) as i32);
        let bar = bar.translated(((at - Vec2f::new(width / 2.0, 0.0)) * self.scale).point());
        self.canvas.fill(bar, theme::RAISED);
        self.canvas.fill(bar.split_left((bar.w as f32 * share.clamp(0.0, 1.0)) as i32).0, colour);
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
                self.beam(at - flight * tail, at, core, 1.3, colour.faded(0.85));
            }
            ShotKind::Slug => self.beam(at - flight * 3.0, at, 3.0, 2.2, colour.faded(0.85)),
            ShotKind::Seeker => {
                // Frontier is strewn with golden scrap, so its enemies' seekers are not gold.
                let colour =
                    if shot.owner.is_some() || self.state.from.tuning().frontier { colour } else { theme::GOLD };
                self.line(
                    at - flight * 5.0,
                    at,
                    2.0,
                    if shot.owner.is_some() { colour } else { theme::ORANGE }.faded(0.7),
                );
                self.sprite(Sprite::Orb { radius: if shot.owner.is_some() { 3 } else { 5 }, colour }, at, 1.0);
            }
        }
    }
}
