//! The text of a tune.

use coinbox::sound::{Intensity, Mixer, Score, Tune};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::listen::{RATE, amplitude, between, mono, playing};

const TUNE: &str = "key A minor  # a comment
tempo 120
part lead sine
section verse
chords Am | F G
lead A4:4 C#5 r:2 E5:6 | -:16
loop verse
";

fn error(from: &str, to: &str) -> String {
    Score::parse(&TUNE.replacen(from, to, 1)).unwrap_err().to_string()
}

/// The notes that sound in each quarter of a second.
fn notes(text: &str, count: usize) -> Vec<Vec<u8>> {
    let samples = mono(&mut playing(text), count as f32 / 4.0);
    let sounding = |nth: usize| {
        let window = between(&samples, nth as f32 / 4.0 + 0.04, nth as f32 / 4.0 + 0.23);
        let hertz = |pitch: u8| 440.0 * ((f32::from(pitch) - 69.0) / 12.0).exp2();
        (48..96).filter(|&pitch| amplitude(window, hertz(pitch), RATE) > 0.06).collect()
    };
    (0..count).map(sounding).collect()
}

#[test]
fn notes_rests_and_holds_sound_as_they_are_written() {
    assert_eq!(notes(TUNE, 10), [&[69][..], &[69], &[73], &[73], &[], &[76], &[76], &[76], &[76], &[76]]);
}

#[test]
fn degrees_and_whole_chords_follow_the_chords() {
    let text = "key C major\npart a sine from C4\nsection s\nchords Am C/E\na 1:2 3 *:4 1:2 5 8 3\nonce s s+2";
    let expected: [&[u8]; 9] = [&[69], &[72], &[60, 64, 69], &[60, 64, 69], &[64], &[67], &[76], &[64], &[71]];
    assert_eq!(notes(text, 9), expected);
}

#[test]
fn a_section_like_another_replaces_only_the_parts_that_it_writes() {
    let text = "key C major\nmeter 1 2\npart a sine\npart b sine\npart c sine doubles b transpose 12\n\
                section s\nchords C\na C4:2\nb E4:2\nsection t like s\nb G4:2\nonce s t";
    assert_eq!(notes(text, 4), [[60, 64, 76], [60, 64, 76], [60, 67, 79], [60, 67, 79]]);
}

#[test]
fn a_file_means_the_same_however_an_editor_saved_it() {
    let clean = mono(&mut playing(TUNE), 2.0);
    let shouted = TUNE.to_uppercase().replace("AM ", "Am ");
    for text in [
        TUNE.replace('\n', "\r\n"),
        TUNE.replace('\n', "\r"),
        TUNE.replace('\n', "  \n\n  "),
        TUNE.replace(' ', "\t"),
        TUNE.replace(' ', "\u{A0}"),
        TUNE.replace("chords", "chords |").replace("C#5", "C♯5"),
        format!("\u{FEFF}{}", TUNE.trim_end()),
        TUNE.to_lowercase(),
        shouted,
    ] {
        assert!(mono(&mut playing(&text), 2.0) == clean, "{text:?}");
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (from, to, expected) in [
        ("key", "My tune\nkey", "line 1: \"My\" is no part's name"),
        ("minor", "sad", "line 1: a key's mode is one of"),
        ("120", "fast", "line 2: tempo is a number from 30 to 400, not \"fast\""),
        ("120", "NaN", "line 2: tempo is a number"),
        ("tempo 120", "tempo", "line 2: write it like this: tempo 120"),
        ("sine", "kazoo", "line 3: no instrument called \"kazoo\""),
        ("sine", "sine level", "line 3: each setting needs a name and a value"),
        ("sine", "sine loud 2", "line 3: \"loud\" is no setting"),
        ("sine", "sine when angry", "line 3: \"angry\" is none of calm,normal,climax"),
        ("section verse\n", "", "line 4: bars need a \"section NAME\" line"),
        ("chords Am | F G\n", "", "line 4: this section has no chords"),
        ("Am", "AM", "line 5: \"AM\" is no chord"),
        ("F G", "F G C", "line 5: bar 2 cannot share its 16 steps among 3 chords"),
        ("A4:4", "A4", "line 6: the first note needs a length"),
        ("A4:4", "H4:4", "line 6: \"H4:4\" is no note"),
        ("E5:6", "E5:5", "line 6: bar 1 has 15 steps, and needs 16"),
        ("-:16", "-:16 C4", "line 6: bar 2 is over its 16 steps at \"C4\""),
        ("-:16", "-:16 | r", "line 6: the 3 bars of lead do not go evenly into the section's 2"),
        ("loop verse", "loop chorus", "line 7: no section called \"chorus\""),
        ("loop verse", "", "line 7: the tune has no \"once\" or \"loop\" line"),
    ] {
        assert!(error(from, to).starts_with(expected), "{}", error(from, to));
    }
}

#[test]
fn what_is_too_large_is_refused() {
    assert!(error("tempo", &format!("{}\ntempo", "#".repeat(70_000))).contains("at most 65536 bytes"));
    assert!(error("Am |", &"Am |".repeat(40)).contains("at most 32 bars"));
    assert!(error("loop", &format!("loop{}", " verse".repeat(70))).contains("at most 64 sections"));
    let parts = String::from_iter((0..20).map(|nth| format!("part p{nth} sine doubles a\n")));
    let sections = String::from_iter((0..20).map(|nth| format!("section s{nth} like s\n")));
    let (chords, staff) = ("C|".repeat(32), "*:1 ".repeat(16));
    let text = format!("key C major\npart a sine\n{parts}section s\nchords {chords}\na {staff}\n{sections}loop s");
    assert!(Score::parse(&text).unwrap_err().cause.contains("at most 50000 notes"));
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_mangled_tune_panics_or_leaves_full_scale(
        tune in 0..Tune::ALL.len(),
        at in any::<prop::sample::Index>(),
        word in "[-A-Gb#0-9:|~*!?xo. é\n]{0,4}",
    ) {
        let mut words = Vec::from_iter(Tune::ALL[tune].text().split(' '));
        let at = at.index(words.len());
        words[at] = &word;
        if let Ok(score) = Score::parse(&words.join(" ")) {
            let samples = mono(&mut Mixer::playing(score, Intensity::Climax), 0.5);
            prop_assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
        }
    }
}
