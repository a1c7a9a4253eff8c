//! The shipped music. `-- --nocapture` prints what is measured.

use std::sync::LazyLock;

use coinbox::sound::{Cue, Fanfare, Intensity, Mixer, Music, Tune};

use crate::listen::{between, chroma, level, loudness, mono, peak, steepest, stereo};

/// What is heard of a tune, from its start to a little past the seam of its loop.
#[derive(Debug)]
struct Heard {
    tune: Tune,
    loudness: f32,
    /// The share of the energy that is on the key's seven notes, and on its home chord's three.
    in_key: f32,
    at_home: f32,
    /// The largest share that the same scale has on any other note.
    in_next_best_key: f32,
    /// The decibels by which the half second over the seam is under the tune's level.
    dip_at_seam: f32,
    /// The steepest step at the seam, as a share of the steepest elsewhere.
    step_at_seam: f32,
    /// The mean decibels by which the beats after the seam differ from those of the first time round.
    change_after_seam: f32,
}

static HEARD: LazyLock<[Heard; Tune::ALL.len()]> = LazyLock::new(|| Tune::ALL.map(hear));

fn hear(tune: Tune) -> Heard {
    let score = tune.score();
    let ((once, looped), scale) = (score.seconds(), score.key.scale);
    let seam = once + looped;
    let samples = mono(&mut Mixer::playing(score, Intensity::Normal), seam + 3.0);
    let chroma = chroma(&samples);
    let share = |notes: &[u8], shift: u8| notes.iter().map(|note| chroma[usize::from((note + shift) % 12)]).sum();
    let change = |nth: i32| {
        let level_after =
            |start: f32| level(between(&samples, start + nth as f32 / 10.0, start + (nth + 1) as f32 / 10.0));
        (level_after(once) - level_after(seam)).abs()
    };
    let heard = Heard {
        tune,
        loudness: loudness(&samples),
        in_key: share(&scale, 0),
        at_home: share(&[scale[0], scale[2], scale[4]], 0),
        in_next_best_key: (1..12).map(|shift| share(&scale, shift)).fold(0.0, f32::max),
        dip_at_seam: level(&samples) - level(between(&samples, seam - 0.25, seam + 0.25)),
        step_at_seam: steepest(between(&samples, seam - 0.02, seam + 0.02))
            / steepest(between(&samples, 0.0, seam - 0.02)),
        change_after_seam: (8..28).map(change).sum::<f32>() / 20.0,
    };
    println!("{heard:.2?}");
    heard
}

#[test]
fn every_tune_but_the_wheels_loops_for_a_minute_or_more() {
    for tune in Tune::ALL {
        assert!(tune.score().seconds().1 >= if tune == Tune::Wheel { 20.0 } else { 60.0 }, "{tune:?}");
    }
}

#[test]
fn the_tunes_are_as_loud_as_one_another() {
    for heard in &*HEARD {
        // These two are there to be read and thought over.
        let aim = if matches!(heard.tune, Tune::Cave | Tune::QwarChart) { -23.0 } else { -20.0 };
        assert!((heard.loudness - aim).abs() < 0.75, "{heard:?}");
    }
}

#[test]
fn each_tune_sounds_in_the_key_that_it_names() {
    // Notes at random would give 0.58 and 0.25.
    for heard in &*HEARD {
        assert!(heard.in_key > 0.8 && heard.in_key > heard.in_next_best_key && heard.at_home > 0.4, "{heard:?}");
    }
}

#[test]
fn a_loop_comes_round_on_the_beat_with_no_gap_and_no_click() {
    for heard in &*HEARD {
        assert!(heard.dip_at_seam < 5.0 && heard.step_at_seam <= 1.0 && heard.change_after_seam < 1.0, "{heard:?}");
    }
}

#[test]
fn a_games_tune_builds_and_at_its_loudest_needs_no_limiter() {
    for tune in [Tune::Maze, Tune::Worms, Tune::QwarPatrol, Tune::QwarDeep, Tune::QwarBoss, Tune::Zappy, Tune::Cup] {
        let [calm, normal, climax] =
            Intensity::ALL.map(|intensity| stereo(&mut Mixer::playing(tune.score(), intensity), 30.0));
        let levels = [&calm, &normal, &climax].map(|samples| level(samples));
        println!("{tune:?}: {levels:.1?} dB, peak {:.2}", peak(&climax));
        assert!(levels[0] + 0.5 < levels[1] && levels[1] + 0.3 < levels[2] && peak(&climax) < 0.94, "{tune:?}");
    }
}

#[test]
fn every_fanfare_stands_out_from_the_music_and_ends() {
    for fanfare in Fanfare::ALL {
        let (seconds, looped) = fanfare.score().seconds();
        let mixer = &mut Mixer::default();
        mixer.cue(Cue::Fanfare(fanfare));
        let loudness = loudness(&mono(mixer, seconds));
        println!("{fanfare:?}: {seconds:.1} s, loudness {loudness:.1}");
        mono(mixer, 0.5);
        assert!(looped == 0.0 && (loudness + 19.0).abs() < 1.0 && mixer.is_silent(), "{fanfare:?}");
    }
}

#[test]
fn a_tune_goes_on_at_the_section_where_it_was_left() {
    let mixer = &mut Mixer::default();
    mixer.cue(Cue::Music(Music::of(Tune::Cave)));
    let first_time = mono(mixer, 45.0);
    mixer.cue(Cue::Music(Music::SILENCE));
    mono(mixer, 1.0);
    mixer.cue(Cue::Music(Music::of(Tune::Cave)));
    let notes = chroma(&mono(mixer, 5.0));
    let apart = |start: f32| -> f32 {
        chroma(between(&first_time, start, start + 5.0)).iter().zip(notes).map(|(one, other)| (one - other).abs()).sum()
    };
    let third_section = Tune::Cave.score().seconds().1 / 2.0;
    assert!(apart(third_section) < apart(0.0) / 3.0, "{} {}", apart(third_section), apart(0.0));
}
