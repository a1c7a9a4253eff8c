//! The title tune: eight bars for lead, arpeggio, bass and drums.

use super::{Note, Wave};

const EIGHTH_MS: u32 = 210;
const BAR: u32 = 8;

/// Semitones above middle C, and length in eighths.
#[rustfmt::skip]
const LEAD: &[(i32, u32)] = &[
    (9, 2), (12, 1), (16, 2), (14, 1), (12, 1), (14, 1),
    (12, 3), (9, 1), (5, 2), (9, 1), (12, 1),
    (16, 2), (19, 1), (16, 2), (12, 1), (14, 1), (16, 1),
    (14, 4), (11, 1), (7, 1), (11, 1), (14, 1),
    (21, 2), (19, 1), (16, 2), (12, 1), (16, 1), (19, 1),
    (21, 3), (17, 1), (12, 2), (17, 1), (21, 1),
    (23, 2), (19, 1), (14, 2), (19, 1), (21, 1), (23, 1),
    (24, 8),
];

/// For each bar, the root and the third above it.
const CHORDS: [(i32, i32); 8] = [(-3, 3), (-7, 4), (0, 4), (-5, 4), (-3, 3), (-7, 4), (-5, 4), (0, 4)];

pub(super) fn title_tune() -> Vec<Note> {
    let tone = |wave: Wave, semitones: i32, ms: u32| Note::new(wave, 261.63 * (semitones as f32 / 12.0).exp2(), ms);
    let mut notes = Vec::new();
    let mut at = 0;
    for &(pitch, eighths) in LEAD {
        let note = tone(Wave::Square, pitch, eighths * EIGHTH_MS + 40);
        notes.extend([note.after(at).with_gain(0.55), note.after(at + EIGHTH_MS * 3 / 2).with_gain(0.12)]);
        at += eighths * EIGHTH_MS;
    }
    let last_beat = (CHORDS.len() as u32 - 1) * BAR;
    for eighth in 0..=last_beat {
        let (root, third) = CHORDS[(eighth / BAR) as usize];
        let at = eighth * EIGHTH_MS;
        let length = if eighth == last_beat { BAR * EIGHTH_MS } else { EIGHTH_MS };
        notes.push(tone(Wave::Triangle, root - 24 + 12 * (eighth as i32 % 2), length).after(at).with_gain(1.3));
        for half in 0..2 {
            let pitch = root + [0, third, 7, 12][(eighth * 2 + half) as usize % 4];
            notes.push(tone(Wave::Pulse, pitch, length / 2).after(at + half * EIGHTH_MS / 2).with_gain(0.22));
        }
        let drum = match eighth % 4 {
            0 => Note::new(Wave::Triangle, 150.0, 90).sliding_to(40.0).with_gain(1.4),
            2 => Note::new(Wave::Noise, 5000.0, 110).with_gain(0.45),
            _ => Note::new(Wave::Noise, 14000.0, 25).with_gain(0.2),
        };
        notes.push(drum.after(at));
    }
    notes
}
