//! How enemies look in a fight, and how they warn of their attacks.

use super::battle::{Battle, ENEMY_FIRE, FLASH_STEPS, ORB};
use super::hulls::Hull;
use super::scenery::VIOLET;
use super::sprites::{STATION_TURNS, Sprite};
use crate::games::qwar::rules::{
    Behaviour, BossAttack, Condition, Enemy, EnemyKind, Fighter, Pattern, Raider, Sector, Stage, Station,
};
use crate::gfx::{Colour, Sdf, Vec2f};
use crate::ui::theme;

const WARD: Colour = Colour::hex(0x50_C8FF);
/// In a nebula, an enemy fades out over this distance.
const MIST_DEPTH: f32 = 50.0;

fn attack_colour(attack: BossAttack) -> Colour {
    match attack {
        BossAttack::Fan => theme::ORANGE,
        BossAttack::Rings | BossAttack::Walls => ORB,
        BossAttack::Spiral | BossAttack::Brood => theme::GREEN,
        BossAttack::Charge | BossAttack::Shells => theme::RED,
        BossAttack::Seekers | BossAttack::Mines => theme::GOLD,
    }
}

fn pattern_colour(pattern: Pattern) -> Colour {
    match pattern {
        Pattern::Fan => theme::ORANGE,
        Pattern::Rings => ORB,
        Pattern::Spiral => theme::GREEN,
        Pattern::Beams => theme::RED,
        Pattern::Seekers => theme::GOLD,
    }
}

impl Battle<'_> {
    pub fn enemy(&mut self, enemy: &Enemy, sector: &Sector) {
        let at = self.place(&enemy.body);
        match &enemy.behaviour {
            Behaviour::Raider(raider) => self.raider(enemy, raider, sector),
            Behaviour::Station(station) => self.station(enemy, station, sector),
            Behaviour::Fighter(fighter) => {
                self.hull(enemy, fighter.heading.radians(), sector);
                self.warning(enemy, fighter, sector);
            }
        }
        if enemy.is_warded {
            self.ring(at, enemy.radius() as f32 + 8.0, WARD);
        }
        if enemy.shielded > 0 {
            self.ring(at, enemy.radius() as f32 * 1.2, theme::CYAN);
        }
    }

    /// How much of an enemy shows, which is less than all only in a nebula.
    fn visibility(&self, at: Vec2f, sector: &Sector) -> f32 {
        let sight = sector.sight(self.state.from.tuning()) as f32;
        let ships = self.state.from.ships().iter().filter(|ship| !ship.away);
        let distance = ships.map(|ship| (Vec2f::from(ship.body.at) - at).length()).fold(f32::MAX, f32::min);
        if sector.has(Condition::Nebula) { (1.0 - (distance - sight) / MIST_DEPTH).clamp(0.1, 1.0) } else { 1.0 }
    }

    /// Draws an enemy that is a ship: warping in, or flashing from a hit, and with what is left of its hull.
    fn hull(&mut self, enemy: &Enemy, radians: f32, sector: &Sector) {
        let (at, hull, radius) = (self.place(&enemy.body), Hull::Enemy(enemy.kind), enemy.radius() as f32);
        let arriving = f32::from(enemy.arriving) / f32::from(enemy.spec().arrival_steps);
        let visibility = self.visibility(at, sector);
        if enemy.arriving > 0 {
            self.ring(at, radius + 4.0 + 3.5 * radius * arriving, theme::RED.faded(1.0 - arriving));
        }
        if enemy.chilled > 0 {
            self.sprite(Sprite::Halo(theme::CYAN), at, visibility);
        }
        self.sprite(Sprite::ship(hull, radians, Colour::CLEAR), at, (1.0 - arriving) * visibility);
        // What is hit all the time would strobe if all of it flashed.
        if enemy.spec().is_boss || enemy.fighter().is_none() {
            self.flash(at, radius.min(24.0) + 10.0, enemy.since_hit);
        } else if self.flashes && enemy.since_hit < FLASH_STEPS - 1 {
            hull.draw_silhouette(self.canvas, at * self.scale, self.scale, radians, Colour::WHITE);
        }
        if enemy.hull < enemy.max_hull && !enemy.spec().is_boss && !enemy.spec().is_fragile && visibility > 0.5 {
            self.gauge(
                at - Vec2f::new(0.0, radius + 11.0),
                28.0,
                enemy.hull as f32 / enemy.max_hull as f32,
                theme::RED,
            );
        }
    }

    fn raider(&mut self, enemy: &Enemy, raider: &Raider, sector: &Sector) {
        let (at, ahead) = (self.place(&enemy.body), Vec2f::from_angle(raider.heading.radians()));
        if enemy.has_arrived() {
            let tail = at - ahead * 20.0 - Vec2f::from(enemy.body.velocity) * 2.0;
            self.line(at - ahead * 14.0, tail, 4.0, theme::ORANGE.faded(0.8).as_light());
        }
        self.hull(enemy, raider.heading.radians(), sector);
        self.charging_gun(at + ahead * 15.0, raider.warning().to_f32(), ENEMY_FIRE);
    }

    fn charging_gun(&mut self, at: Vec2f, warning: f32, colour: Colour) {
        let radius = (warning * 4.0) as u8;
        if radius > 0 {
            self.sprite(Sprite::Orb { radius, colour }, at, 1.0);
        }
    }

    /// Draws what a fighter shows on and round itself. Lines across the field are drawn later, over all else.
    fn warning(&mut self, enemy: &Enemy, fighter: &Fighter, sector: &Sector) {
        let (at, radius, warning) = (self.place(&enemy.body), enemy.radius() as f32, fighter.warning().to_f32());
        let (ahead, is_warning) = (Vec2f::from_angle(fighter.heading.radians()), fighter.stage == Stage::Warn);
        let closing = radius + 4.0 + 36.0 * (1.0 - warning);
        match enemy.kind {
            EnemyKind::Mite | EnemyKind::Splinter if is_warning => self.glow(at, 16.0, theme::RED.faded(warning)),
            EnemyKind::Splitter if is_warning => {
                self.ring(at, radius + 4.0 + 10.0 * warning, theme::GREEN.faded(warning))
            }
            EnemyKind::Rammer if fighter.stage == Stage::Attack => {
                let flame = [(-15.0, -8.0), (-75.0, 0.0), (-15.0, 8.0)];
                let corners = flame.map(|(x, y)| (at + Vec2f::new(x, y).rotated(ahead)) * self.scale);
                self.canvas.shape(
                    Sdf::polygon(corners, Colour::hex(0xFF_F0B0)).outlined(2.0 * self.scale, theme::ORANGE.faded(0.7)),
                );
            }
            EnemyKind::Rammer if fighter.stage == Stage::Stunned => self.sprite(Sprite::Halo(theme::GOLD), at, 1.0),
            EnemyKind::Minelayer => self.charging_gun(at - ahead * 16.0, warning, theme::GOLD),
            EnemyKind::Mine if enemy.has_arrived() => self.ring(at, 58.0, theme::RED.faded(0.22)),
            EnemyKind::Warden if is_warning => self.ring(at, Enemy::WARD_REACH as f32 * warning, WARD.faded(0.6)),
            EnemyKind::Warden if enemy.is_warding() => self.tethers(at, sector),
            EnemyKind::Bulwark if enemy.has_arrived() => self.plate(at, fighter),
            EnemyKind::Mortar => self.charging_gun(at + ahead * 3.0, 1.6 * warning, theme::ORANGE),
            EnemyKind::Spinner if is_warning => self.ring(at, closing, ORB.faded(warning)),
            EnemyKind::Phantom if is_warning => {
                let ghost = Sprite::ship(Hull::Enemy(enemy.kind), fighter.heading.radians(), Colour::CLEAR);
                self.sprite(ghost, fighter.mark.into(), 0.15 + 0.4 * warning);
                self.ring(fighter.mark.into(), closing, VIOLET.faded(0.3 + warning));
            }
            EnemyKind::Turret | EnemyKind::Pod => self.charging_gun(at + ahead * 20.0, warning, ENEMY_FIRE),
            EnemyKind::Segment => self.charging_gun(at, warning, ORB),
            _ => {}
        }
        if let Some(colour) = enemy.boss_attack().map(attack_colour).filter(|_| enemy.has_arrived()) {
            let heat = if fighter.stage == Stage::Attack { 1.0 } else { warning };
            self.sprite(Sprite::Orb { radius: (radius * (0.14 + 0.13 * heat)) as u8, colour }, at, 1.0);
            if is_warning {
                self.ring(at, closing, colour.faded(warning));
            }
            if sector.is_armoured(enemy) {
                self.ring(at, radius * 0.42, theme::INK.faded(0.8));
            }
        }
    }

    fn tethers(&mut self, warden: Vec2f, sector: &Sector) {
        for ward in sector.enemies.iter().filter(|other| other.is_warded) {
            let way = self.place(&ward.body) - warden;
            if way.length() < Enemy::WARD_REACH as f32 + 4.0 {
                let end = warden + way * (1.0 - (ward.radius() as f32 + 8.0) / way.length().max(1.0));
                self.line(warden, end, 1.6, WARD.faded(0.8).as_light());
            }
        }
    }

    /// A bulwark's plate glows while it stops shots, and shows where the bulwark is about to fire.
    fn plate(&mut self, at: Vec2f, fighter: &Fighter) {
        let way = |radians: f32| Vec2f::from_angle(fighter.heading.radians() + radians);
        let warning = fighter.warning().to_f32();
        for piece in [-1.2, -0.6, 0.0, 0.6].into_iter().filter(|_| fighter.stage != Stage::Attack) {
            self.line(at + way(piece) * 26.0, at + way(piece + 0.6) * 26.0, 2.5, WARD);
        }
        for pointer in [-0.49, 0.0, 0.49].into_iter().filter(|_| warning > 0.0) {
            self.line(at + way(pointer) * 30.0, at + way(pointer) * (30.0 + 36.0 * warning), 1.2, ORB);
        }
    }

    /// Draws the line along which an enemy is about to strike, or a station's beams.
    pub fn line_of_attack(&mut self, enemy: &Enemy) {
        let at = self.place(&enemy.body);
        if let Behaviour::Station(station) = &enemy.behaviour {
            for beam in station.beams(enemy) {
                let way = Vec2f::from_angle(beam.radians());
                let (from, to) = (at + way * enemy.radius() as f32, at + way * Station::BEAM_LENGTH as f32);
                if station.is_attacking() {
                    self.beam(from, to, 2.5, 2.5, theme::RED.faded(0.75));
                } else {
                    self.line(from, to, 1.0, theme::RED.faded(0.25 + 0.6 * station.warning().to_f32()));
                }
            }
        }
        let Some(fighter) = enemy.fighter().filter(|fighter| fighter.stage == Stage::Warn) else { return };
        let half_width = match (enemy.kind, enemy.boss_attack()) {
            (EnemyKind::Sniper, _) => 0.0,
            (EnemyKind::Dreadnought, Some(BossAttack::Charge)) => 86.0,
            (EnemyKind::Rammer, _) | (_, Some(BossAttack::Charge)) => enemy.radius() as f32,
            _ => return,
        };
        let ahead = Vec2f::from_angle(fighter.heading.radians());
        let colour = if enemy.kind == EnemyKind::Rammer { theme::GOLD } else { theme::RED };
        let (width, colour) = if fighter.is_locked() {
            (1.8, colour.lerp(Colour::WHITE, 0.75))
        } else {
            (1.1, colour.faded(0.3 + 0.7 * fighter.warning().to_f32()))
        };
        let length = if enemy.kind == EnemyKind::Rammer { 600.0 } else { 900.0 };
        for side in [1.0, -1.0].into_iter().take(if half_width > 0.0 { 2 } else { 1 }) {
            let from = at + Vec2f::new(24.0, side * half_width).rotated(ahead);
            self.line(from, from + ahead * length, width, colour);
        }
    }

    fn station(&mut self, enemy: &Enemy, station: &Station, sector: &Sector) {
        let (at, radius, colour) =
            (self.place(&enemy.body), enemy.radius() as f32, pattern_colour(station.pattern(enemy)));
        let (warning, aim) = (station.warning().to_f32(), station.aim.radians());
        let turn = (sector.age / (6 - u32::from(enemy.phase.min(3))) % u32::from(STATION_TURNS)) as u8;
        self.sprite(Sprite::Station { citadel: enemy.kind == EnemyKind::Citadel, radius: radius as u8, turn }, at, 1.0);
        self.sprite(Sprite::Orb { radius: (radius * (0.12 + 0.13 * warning)) as u8, colour }, at, 1.0);
        if warning > 0.0 && !station.is_attacking() {
            self.ring(at, radius + 4.0 + 36.0 * (1.0 - warning), colour.faded(warning));
            // Where a fan will fly, and the two sides of a ring's gap.
            let pointers: &[f32] = match station.pattern(enemy) {
                Pattern::Fan => &[-0.21, 0.0, 0.21],
                Pattern::Rings => &[-0.42, 0.42],
                _ => &[],
            };
            for way in pointers.iter().map(|offset| Vec2f::from_angle(aim + offset)) {
                self.line(
                    at + way * (radius + 8.0),
                    at + way * (radius + 8.0 + 40.0 * warning),
                    1.0,
                    colour.faded(0.8),
                );
            }
        }
        self.flash(at, radius * 0.6, enemy.since_hit.saturating_add(1));
    }
}
