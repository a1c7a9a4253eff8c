//! Measuring samples.

use std::f32::consts::TAU;

use coinbox::sound::{Intensity, Mixer, SAMPLE_RATE, Score};

pub const RATE: f32 = SAMPLE_RATE as f32;

/// Interleaved stereo, mixed in buffers of the size that the speaker asks for.
pub fn stereo(mixer: &mut Mixer, seconds: f32) -> Vec<f32> {
    let mut samples = vec![0.0; 2 * (seconds * RATE) as usize];
    samples.chunks_mut(1920).for_each(|buffer| mixer.mix(buffer));
    samples
}

pub fn mono(mixer: &mut Mixer, seconds: f32) -> Vec<f32> {
    stereo(mixer, seconds).chunks_exact(2).map(|frame| (frame[0] + frame[1]) / 2.0).collect()
}

pub fn playing(text: &str) -> Mixer {
    Mixer::playing(Score::parse(text).unwrap(), Intensity::Normal)
}

pub fn between(samples: &[f32], from: f32, to: f32) -> &[f32] {
    &samples[(from * RATE) as usize..(to * RATE) as usize]
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

/// The root mean square, in decibels.
pub fn level(samples: &[f32]) -> f32 {
    let power = samples.iter().map(|&sample| f64::from(sample * sample)).sum::<f64>() / samples.len() as f64;
    10.0 * power.log10() as f32
}

/// The level after ITU-R BS.1770's two filters for 48 kHz, which weigh each pitch as the ear does.
pub fn loudness(samples: &[f32]) -> f32 {
    let mut samples = samples.to_vec();
    for [b0, b1, b2, a1, a2] in [[1.53512, -2.69170, 1.19839, -1.69066, 0.73248], [1.0, -2.0, 1.0, -1.990047, 0.990072]]
    {
        let (mut first, mut second) = (0.0f64, 0.0f64);
        for sample in &mut samples {
            let input = f64::from(*sample);
            let output = b0 * input + first;
            (first, second) = (b1 * input - a1 * output + second, b2 * input - a2 * output);
            *sample = output as f32;
        }
    }
    level(&samples)
}

/// The largest jump from one sample to the next.
pub fn steepest(samples: &[f32]) -> f32 {
    samples.windows(2).fold(0.0, |steepest, pair| steepest.max((pair[1] - pair[0]).abs()))
}

/// The amplitude at one frequency, by Goertzel's algorithm.
pub fn amplitude(samples: &[f32], hertz: f32, rate: f32) -> f32 {
    let coefficient = f64::from(2.0 * (TAU * hertz / rate).cos());
    let (last, before) = samples
        .iter()
        .fold((0.0, 0.0), |(last, before), &sample| (f64::from(sample) + coefficient * last - before, last));
    2.0 * (last * last + before * before - coefficient * last * before).sqrt() as f32 / samples.len() as f32
}

/// The share of the energy that each of the twelve notes has, from C, over the octaves from C3 to B5. Below them
/// are the drums, which have no key.
pub fn chroma(samples: &[f32]) -> [f32; 12] {
    const THINNING: usize = 12;
    let thinned = Vec::from_iter(samples.chunks_exact(THINNING).map(|chunk| chunk.iter().sum::<f32>()));
    let mut energy = [0.0; 12];
    for window in thinned.chunks_exact(1024) {
        for pitch in 48..84 {
            let hertz = 440.0 * ((pitch as f32 - 69.0) / 12.0).exp2();
            energy[pitch % 12] += amplitude(window, hertz, RATE / THINNING as f32).powi(2);
        }
    }
    let total: f32 = energy.iter().sum();
    energy.map(|energy| energy / total)
}
