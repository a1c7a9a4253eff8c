//! What a Frontier sector holds beside enemies: its well, its freighter or derelict, and marked blasts.

use std::f32::consts::TAU;

use super::battle::Battle;
use super::hulls::Hull;
use super::sprites::Sprite;
use crate::games::qwar::rules::{Blast, Cause, Condition, Freighter, Mission, Sector};
use crate::gfx::{Colour, Sdf, Vec2f};
use crate::ui::theme;

pub const VIOLET: Colour = Colour::hex(0xB8_88FF);

impl Battle<'_> {
    pub fn scenery(&mut self, sector: &Sector) {
        let tuning = self.state.from.tuning();
        if sector.has(Condition::GravityWell) {
            self.falling_dust(tuning.field().centre().into(), sector.age);
        }
        if let Some(hatch) = sector.mission.hatch(tuning.field()) {
            self.hatch(hatch.into(), f32::from(sector.mission.cutting) / f32::from(tuning.hatch_steps));
        }
        if let Some(freighter) = &sector.mission.freighter {
            let at = self.place(&freighter.body);
            self.glow(at - Vec2f::new(36.0, 0.0), 14.0, theme::CYAN);
            self.sprite(Sprite::ship(Hull::Freighter, 0.0, Colour::CLEAR), at, 1.0);
            self.flash(at, 1.6 * Freighter::RADIUS as f32, freighter.since_hit);
            self.gauge(
                at - Vec2f::new(0.0, 26.0),
                56.0,
                freighter.hull as f32 / tuning.freighter_hull as f32,
                theme::GREEN,
            );
        }
    }

    /// The well itself is painted on the sky.
    fn falling_dust(&mut self, centre: Vec2f, age: u32) {
        for mote in 0..28u8 {
            let place = |later: f32| {
                let fallen =
                    (((age % 1500) as f32 + self.state.blend) / 150.0 + f32::from(mote) * 0.618).fract() + later;
                let distance = Sector::WELL_CORE as f32 + 190.0 * (1.0 - fallen * fallen).max(0.0);
                (centre + Vec2f::from_angle(f32::from(mote) * 2.4 + 2.5 * fallen * fallen) * distance, fallen)
            };
            let ((from, fallen), (to, _)) = (place(0.0), place(0.03));
            self.line(from, to, 1.4, VIOLET.faded(fallen).as_light());
        }
    }

    /// A ring of lamps that light as the hatch is cut.
    fn hatch(&mut self, at: Vec2f, share: f32) {
        const LAMPS: u8 = 32;
        let reach = Mission::HATCH_REACH as f32;
        self.ring(at, reach, theme::GREEN.faded(0.8));
        self.ring(at, 10.0, theme::GREEN);
        for lamp in 0..LAMPS {
            let turn = f32::from(lamp) / f32::from(LAMPS);
            let way = Vec2f::from_angle((turn - 0.25) * TAU);
            let colour = theme::GREEN.faded(if turn < share { 1.0 } else { 0.2 });
            self.line(at + way * (reach - 10.0), at + way * (reach - 4.0), 3.0, colour);
        }
    }

    /// A circle that fills as its fuse burns.
    pub fn marked_blast(&mut self, blast: &Blast) {
        let (at, radius) = (Vec2f::from(blast.at), f32::from(blast.radius));
        if blast.owner.is_some() {
            self.sprite(Sprite::Orb { radius: 5, colour: theme::CYAN }, at, 1.0);
            return;
        }
        let colour = if matches!(blast.cause, Cause::Condition(_)) { VIOLET } else { theme::RED };
        let burnt = 1.0 - f32::from(blast.fuse) / f32::from(blast.full_fuse.max(1));
        self.canvas.shape(
            Sdf::disc(at * self.scale, radius * self.scale, colour.faded(0.14)).outlined(1.5 * self.scale, colour),
        );
        self.ring(at, radius * burnt, colour.lerp(Colour::WHITE, burnt));
        if blast.cause == Cause::LongGuns {
            for way in [Vec2f::new(1.0, 0.0), Vec2f::new(0.0, 1.0), Vec2f::new(-1.0, 0.0), Vec2f::new(0.0, -1.0)] {
                self.line(at + way * (radius - 10.0), at + way * (radius + 10.0), 1.5, colour);
            }
        }
    }
}
