//! Waveforms.
//!
//! The edges of pulses and saws are slopes a few samples long. That keeps them from aliasing, and a longer slope
//! darkens the tone as a low-pass filter would, at no cost.

use wide::{f32x8, i32x8};

use super::bus::{BLOCK_FRAMES, Block, LANES, SAMPLE_RATE, SILENT};

/// The brightest tone, in hertz. Sharper edges would alias.
pub(super) const BRIGHTEST: f32 = 8000.0;
/// A phase's whole range, which is one cycle.
const CYCLE: f32 = (1u64 << 32) as f32;

/// An oscillator's waveform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wave {
    Sine,
    Square,
    /// A thin, reedy square.
    Pulse,
    /// A pulse that is thinner still.
    Reed,
    Triangle,
    Saw,
    /// A sine whose phase is swayed by another, of so many times its frequency. Whole numbers sound like wood or
    /// strings, and others like metal.
    Bell(f32),
    /// The pitch sets how bright it is.
    Noise,
    /// Noise with its low part taken out.
    Hiss,
}

/// The state that carries a waveform from one block to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Oscillator {
    phase: u32,
    /// Of the sine that sways a bell.
    sway_phase: u32,
    /// How many values of noise have been used.
    noise_position: u32,
}

impl Oscillator {
    /// Each `seed` gives other noise, so that no two drum beats are alike.
    pub fn seeded(seed: u32) -> Self {
        Self { noise_position: seed << 16, ..Self::default() }
    }

    /// Returns the next block. `tone` is about the frequency above which overtones fade.
    pub fn render(&mut self, wave: Wave, hertz: f32, tone: f32) -> Block {
        // The share of a cycle that an edge takes.
        let edge = (0.55 * hertz / tone.min(BRIGHTEST)).clamp(0.0001, 0.5);
        match wave {
            Wave::Sine => self.shaped(hertz, sine),
            Wave::Triangle => self.shaped(hertz, triangle),
            Wave::Square => self.pulse(hertz, 0.5, edge),
            Wave::Pulse => self.pulse(hertz, 0.25, edge),
            Wave::Reed => self.pulse(hertz, 0.125, edge),
            Wave::Saw => {
                let (rise, fall) = (1.0 / (1.0 - edge), 1.0 / edge);
                self.shaped(hertz, |phase| ((phase + 1.0) * rise).fast_min((1.0 - phase) * fall) - 1.0)
            }
            Wave::Bell(ratio) => self.bell(hertz, ratio, tone),
            Wave::Noise => self.noise(hertz, noise),
            Wave::Hiss => self.noise(hertz, |position| (noise(position) - noise(position.wrapping_sub(1))) * 0.7),
        }
    }

    /// `shape` is given phases from -1 to 1.
    #[inline]
    fn shaped(&mut self, hertz: f32, shape: impl Fn(f32x8) -> f32x8) -> Block {
        let mut block = SILENT;
        let (mut phases, stride) = advance(&mut self.phase, hertz);
        for samples in &mut block {
            *samples = shape(signed(phases));
            phases += stride;
        }
        block
    }

    fn pulse(&mut self, hertz: f32, width: f32, edge: f32) -> Block {
        let (threshold, steepness) = (1.0 - 2.0 * width, 0.5 / edge.min(width));
        self.shaped(hertz, |phase| {
            let sloped = (triangle(phase) - threshold) * steepness;
            // Adding the threshold leaves no offset from zero, which would thump.
            rounded(sloped.fast_max(-f32x8::ONE).fast_min(f32x8::ONE)) + threshold
        })
    }

    fn bell(&mut self, hertz: f32, ratio: f32, tone: f32) -> Block {
        let depth = (tone / (2.0 * BRIGHTEST)).min(0.49) * CYCLE;
        let mut block = SILENT;
        let (mut phases, stride) = advance(&mut self.phase, hertz);
        let (mut sway_phases, sway_stride) = advance(&mut self.sway_phase, hertz * ratio);
        // A quarter of a cycle on, the sway adds no offset from zero.
        sway_phases += i32x8::splat(1 << 30);
        phases += i32x8::splat(1 << 30);
        for samples in &mut block {
            *samples = sine(signed(phases + (sine(signed(sway_phases)) * depth).fast_round_int()));
            phases += stride;
            sway_phases += sway_stride;
        }
        block
    }

    /// Holds each of the values for one cycle.
    #[inline]
    fn noise(&mut self, hertz: f32, value: impl Fn(u32) -> f32) -> Block {
        let (mut block, step) = (SILENT, u64::from(phase_step(hertz)));
        let mut position = u64::from(self.noise_position) << 32 | u64::from(self.phase);
        for sample in bytemuck::cast_slice_mut::<f32x8, f32>(&mut block) {
            position = position.wrapping_add(step);
            *sample = value((position >> 32) as u32);
        }
        self.noise_position = (position >> 32) as u32;
        self.phase = position as u32;
        block
    }
}

fn phase_step(hertz: f32) -> u32 {
    ((hertz / SAMPLE_RATE as f32).clamp(0.0, 0.49) * CYCLE) as u32
}

/// Moves `phase` on by a block. Returns the phases of its first samples, and the way from them to the next.
#[inline]
fn advance(phase: &mut u32, hertz: f32) -> (i32x8, i32x8) {
    let step = phase_step(hertz);
    let first =
        i32x8::from_array(std::array::from_fn(|lane| phase.wrapping_add(step.wrapping_mul(lane as u32)) as i32));
    *phase = phase.wrapping_add(step.wrapping_mul(BLOCK_FRAMES as u32));
    (first, i32x8::splat(step.wrapping_mul(LANES as u32) as i32))
}

#[inline]
fn signed(phases: i32x8) -> f32x8 {
    phases.round_float() * (2.0 / CYCLE)
}

#[inline]
fn triangle(phase: f32x8) -> f32x8 {
    phase.abs() * 2.0 - 1.0
}

/// Bends a straight slope from -1 to 1 into very nearly half a cycle of a sine.
#[inline]
fn rounded(slope: f32x8) -> f32x8 {
    slope * (1.5 - slope * slope * 0.5)
}

#[inline]
fn sine(phase: f32x8) -> f32x8 {
    rounded(triangle(phase))
}

/// A random value from -1 to 1 for each position.
#[inline]
fn noise(position: u32) -> f32 {
    let mixed = position.wrapping_mul(0x9E37_79B1);
    (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA77) as i32 as f32 * (2.0 / CYCLE)
}
