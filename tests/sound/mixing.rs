//! The mixer: volumes, panning, changes of music, and what must never be heard.

use coinbox::sound::{Cue, Fanfare, Intensity, Mixer, Music, Note, Score, Sound, Tune, Wave, pan};

use crate::listen::{RATE, amplitude, between, level, mono, peak, playing, steepest, stereo};

const HUM: &str = "key A minor\npart hum sine level 4\nsection a\nchords Am\nhum A2:16 | \nloop a";
const BEEP: Sound = &[Note::new(Wave::Square, 440.0, 1000)];
const BOOM: Sound = &[Note { gain: 2.0, ..Note::new(Wave::Sine, 100.0, 500) }];

fn effect(sound: Sound, pan: f32) -> Cue {
    Cue::Effect { sound, pan, pitch: 1.0 }
}

#[test]
fn an_effect_has_its_pitch_and_then_ends() {
    let mixer = &mut Mixer::default();
    mixer.cue(effect(BEEP, 0.0));
    let rises = mono(mixer, 1.1).windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
    assert!((439..=441).contains(&rises) && mixer.is_silent(), "{rises}");
}

#[test]
fn an_effect_is_heard_on_the_side_where_it_happened() {
    for (x, more_left) in [(0.0, 14.0), (320.0, 0.0), (640.0, -14.0)] {
        let mixer = &mut Mixer::default();
        mixer.cue(effect(BEEP, pan(x, 640.0)));
        let samples = stereo(mixer, 0.5);
        let [left, right] = [0, 1].map(|side| level(&Vec::from_iter(samples[side..].iter().copied().step_by(2))));
        assert!((left - right - more_left).abs() < 0.1, "{left} {right}");
    }
}

#[test]
fn each_volume_turns_down_only_its_own_sounds() {
    let heard = |effects: f32, music: f32| {
        let mixer = &mut playing(HUM);
        mixer.set_volumes(effects, music);
        mono(mixer, 1.0);
        mixer.cue(effect(BEEP, 0.0));
        let samples = mono(mixer, 0.5);
        [440.0, 110.0].map(|hertz| amplitude(&samples, hertz, RATE))
    };
    let full = heard(1.0, 1.0);
    for (volumes, expected) in [((0.5, 1.0), [0.25, 1.0]), ((1.0, 0.5), [1.0, 0.25]), ((1.0, 0.0), [1.0, 0.0])] {
        let now = heard(volumes.0, volumes.1);
        assert!((0..2).all(|nth| (now[nth] / full[nth] - expected[nth]).abs() < 0.02), "{volumes:?}: {now:?} {full:?}");
    }
}

#[test]
fn at_no_volume_the_audio_thread_may_sleep() {
    let mixer = &mut Mixer::default();
    mixer.set_volumes(0.0, 0.0);
    for cue in [Cue::Music(Music::of(Tune::Title)), Cue::Fanfare(Fanfare::Match), effect(BEEP, 0.0)] {
        mixer.cue(cue);
    }
    assert!(mixer.is_silent());
    mixer.set_volumes(0.0, 0.5);
    assert!(!mixer.is_silent() && peak(&mono(mixer, 2.0)) > 0.01);
}

#[test]
fn music_ducks_for_a_pause_gives_way_to_a_fanfare_and_comes_back() {
    let mixer = &mut playing(&HUM.replace("A2", "A0"));
    let hum = |mixer: &mut Mixer| amplitude(between(&mono(mixer, 1.4), 1.0, 1.4), 27.5, RATE);
    let full = hum(mixer);
    mixer.cue(Cue::Music(Music::SILENCE.ducked_if(true)));
    assert!((0.2..0.4).contains(&(hum(mixer) / full)));
    mixer.cue(Cue::Music(Music::SILENCE));
    mixer.cue(Cue::Fanfare(Fanfare::Match));
    assert!(hum(mixer) < full / 20.0);
    mono(mixer, Fanfare::Match.score().seconds().0 - 1.0);
    assert!(hum(mixer) > full * 0.8);
}

#[test]
fn a_climax_is_faster_and_brings_in_its_own_parts() {
    let text = "key A minor\npart tick block\npart hum sine when climax\nsection a\nchords Am\n\
                tick x...x...x...x...\nhum A2:16\nloop a";
    let [normal, climax] = [Intensity::Normal, Intensity::Climax].map(|intensity| {
        let samples = mono(&mut Mixer::playing(Score::parse(text).unwrap(), intensity), 24.9);
        let ticks = Vec::from_iter(samples.chunks(480).map(|chunk| steepest(chunk) > 0.004));
        (
            ticks.chunk_by(|a, b| a == b).filter(|run| run[0]).count(),
            amplitude(between(&samples, 0.5, 1.5), 110.0, RATE) > 0.05,
        )
    });
    assert_eq!((normal, climax), ((50, false), (54, true)));
}

#[test]
fn nothing_clicks_when_notes_volumes_and_tunes_change_or_effects_pile_up() {
    // Low sines move by under 0.03 a sample, even at full scale and in a ramp. A cut would be ten times that.
    let mixer = &mut playing(&HUM.replace("A2:16", "A2:1 r E2:3 ~A2:2 C3:9"));
    let mut samples = mono(mixer, 2.3);
    for volume in [0.0, 1.0, 0.3, 1.0] {
        mixer.set_volumes(1.0, volume);
        samples.extend(mono(mixer, 0.37));
    }
    for turn in 0..200 {
        mixer.set_volumes(if turn % 50 == 49 { 0.2 } else { 1.0 }, 1.0);
        mixer.cue(effect(BOOM, 0.0));
        samples.extend(mono(mixer, 0.0101));
    }
    mixer.set_volumes(1.0, 0.0);
    mixer.cue(Cue::Music(Music::of(Tune::Title)));
    samples.extend(mono(mixer, 1.0));
    assert!(peak(&samples) > 0.9 && steepest(&samples) < 0.03, "{}", steepest(&samples));
    assert!(mixer.is_silent());
}

#[test]
fn nothing_clips_however_much_sounds_at_once() {
    const BLAST: Sound = &[Note { gain: 3.0, ..Note::new(Wave::Saw, 80.0, 900) }; 8];
    let mixer = &mut Mixer::default();
    mixer.cue(Cue::Music(Music::of(Tune::QwarBoss).climax_if(true)));
    for burst in 0..30 {
        (0..burst % 9).for_each(|_| mixer.cue(effect(BLAST, 0.3)));
        assert!(peak(&stereo(mixer, 0.113)) <= 0.951);
    }
}

#[test]
fn high_notes_do_not_alias() {
    for wave in ["saw", "square", "pulse", "reed"] {
        let samples = mono(&mut playing(&HUM.replace("sine", &format!("{wave} tone 12000")).replace("A2", "A6")), 1.2);
        let at = |hertz: f32| amplitude(between(&samples, 0.2, 1.2), hertz, RATE);
        // Overtones above half the rate fold back. These would land under 10 kHz, where they are plain to hear.
        let worst = (22..=32).map(|overtone| at((RATE - 1760.0 * overtone as f32).abs())).fold(0.0, f32::max);
        assert!(worst < at(1760.0) / 100.0, "{wave}: {} dB", 20.0 * (worst / at(1760.0)).log10());
    }
}

#[test]
fn mixing_allocates_nothing() {
    let (mixer, buffer) = (&mut Mixer::default(), &mut [0.0; 1920]);
    mixer.cue(Cue::Music(Music::of(Tune::Maze).climax_if(true)));
    let allocations = allocation_counter::measure(|| {
        for _ in 0..1000 {
            mixer.cue(effect(BEEP, 0.0));
            mixer.mix(buffer);
        }
    });
    assert_eq!(allocations.count_total, 0);
}
