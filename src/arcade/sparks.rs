//! Sparks and debris, for views.

use std::f32::consts::TAU;

use crate::gfx::{Canvas, Colour, Rect, Vec2f};
use crate::sim::Rng;

const MAX: usize = 512;

/// Places and speeds are in the view's own units, and speeds are by the second.
#[derive(Clone, Copy)]
pub struct Burst {
    pub at: Vec2f,
    pub count: u32,
    pub speed: f32,
    /// In radians, as is `spread`, the whole width of the fan.
    pub heading: f32,
    pub spread: f32,
    pub seconds: f32,
    pub colour: Colour,
}

impl Burst {
    /// In every direction, for about half a second.
    pub fn new(at: Vec2f, count: u32, speed: f32, colour: Colour) -> Self {
        Self { at, count, speed, heading: 0.0, spread: TAU, seconds: 0.5, colour }
    }
}

struct Spark {
    at: Vec2f,
    velocity: Vec2f,
    /// From 1 down to 0.
    life: f32,
    fading: f32,
    colour: Colour,
}

/// A particle system with a fixed capacity.
pub struct Sparks {
    sparks: Vec<Spark>,
    random: Rng,
}

impl Default for Sparks {
    fn default() -> Self {
        Self { sparks: Vec::with_capacity(MAX), random: Rng::new(7) }
    }
}

impl Sparks {
    pub fn add(&mut self, burst: Burst) {
        let mut share = || self.random.below(1000) as f32 / 1000.0;
        for _ in 0..(burst.count as usize).min(MAX - self.sparks.len()) {
            let velocity =
                Vec2f::from_angle(burst.heading + (share() - 0.5) * burst.spread) * (burst.speed * (0.25 + share()));
            let fading = 1.0 / (burst.seconds * (0.5 + share()));
            self.sparks.push(Spark { at: burst.at, velocity, life: 1.0, fading, colour: burst.colour });
        }
    }

    pub fn clear(&mut self) {
        self.sparks.clear();
    }

    pub fn age(&mut self, seconds: f32) {
        let drag = 1.0 / (1.0 + 3.0 * seconds);
        self.sparks.retain_mut(|spark| {
            spark.at = spark.at + spark.velocity * seconds;
            spark.velocity = spark.velocity * drag;
            spark.life -= spark.fading * seconds;
            spark.life > 0.0
        });
    }

    /// A spark begins white-hot and `size` wide, and shrinks. `place` maps it to the canvas.
    pub fn draw(&self, canvas: &mut Canvas, size: f32, place: impl Fn(Vec2f) -> Vec2f) {
        for spark in &self.sparks {
            let (side, (x, y)) = ((size * spark.life) as i32 + 1, place(spark.at).point());
            canvas.fill(
                Rect::new(x - side / 2, y - side / 2, side, side),
                spark.colour.lerp(Colour::WHITE, spark.life * 4.0 - 3.0),
            );
        }
    }
}
