//! Mixing the music, a fanfare and the effects into stereo samples.

use super::bus::{BLOCK_FRAMES, BLOCK_MS, Bus};
use super::limiter::Limiter;
use super::note::EffectVoice;
use super::player::Player;
use super::{Fanfare, Intensity, Music, Score, Sound, Tune};

/// Beyond this many notes of effects, the oldest make way.
const MAX_EFFECT_VOICES: usize = 24;
const MAX_FADING: usize = 3;
/// The music's gain in a pause.
const DUCKED: f32 = 0.3;
/// The times in which a gain goes all the way down, and all the way up.
const FALL_MS: f32 = 250.0;
const RISE_MS: f32 = 900.0;

/// A request to the mixer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// `pan` runs from -1 (left) to 1; `pitch` multiplies every frequency.
    Effect {
        sound: Sound,
        pan: f32,
        pitch: f32,
    },
    Fanfare(Fanfare),
    Music(Music),
}

/// The synthesiser: all that is sounding, and the volumes.
pub struct Mixer {
    music: Music,
    tune: Option<Player>,
    fanfare: Option<(Fanfare, Player)>,
    /// Tunes and fanfares on their way out.
    fading: Vec<(Player, Intensity)>,
    /// For each tune, where it was left. A short round then does not always get the same few bars.
    bookmarks: [usize; Tune::ALL.len()],
    effects: Vec<EffectVoice>,
    /// From 0 to 1.
    effects_volume: f32,
    music_volume: f32,
    limiter: Limiter,
    /// The last block, and how many of its frames have been handed out.
    block: Bus,
    taken: usize,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            music: Music::SILENCE,
            tune: None,
            fanfare: None,
            fading: Vec::with_capacity(MAX_FADING),
            bookmarks: [0; Tune::ALL.len()],
            effects: Vec::with_capacity(2 * MAX_EFFECT_VOICES),
            effects_volume: 1.0,
            music_volume: 1.0,
            limiter: Limiter::default(),
            block: Bus::SILENT,
            taken: BLOCK_FRAMES,
        }
    }
}

impl Mixer {
    /// A mixer that is playing `score`, which need not be one of the game's own.
    pub fn playing(score: Score, intensity: Intensity) -> Self {
        Self { tune: Some(Player::new(score, 0, 1.0)), music: Music { intensity, ..Music::SILENCE }, ..Self::default() }
    }

    /// Sets the volumes, each from 0 to 1 as on a slider. The ear hears loudness by ratios, so they are squared.
    /// Fanfares count as effects.
    pub fn set_volumes(&mut self, effects: f32, music: f32) {
        self.effects_volume = effects * effects;
        self.music_volume = music * music;
    }

    pub fn cue(&mut self, cue: Cue) {
        match cue {
            Cue::Music(music) => self.set_music(music),
            _ if self.effects_volume == 0.0 => {}
            Cue::Fanfare(fanfare) if self.fanfare.as_ref().is_some_and(|(playing, _)| *playing == fanfare) => {}
            Cue::Fanfare(fanfare) => {
                let player = Player::new(fanfare.score(), 0, self.effects_volume);
                if let Some((_, before)) = self.fanfare.replace((fanfare, player)) {
                    self.fade_out(before);
                }
            }
            Cue::Effect { sound, pan, pitch } => {
                let room = 2 * MAX_EFFECT_VOICES - self.effects.len();
                self.effects.extend(sound.iter().take(room).map(|&note| EffectVoice::new(note, pan, pitch)));
                let excess = self.effects.len().saturating_sub(MAX_EFFECT_VOICES);
                for voice in &mut self.effects[..excess] {
                    voice.choke();
                }
            }
        }
    }

    pub fn is_silent(&self) -> bool {
        let has_music = self.tune.as_ref().is_some_and(|tune| tune.is_audible() || self.music_volume > 0.0);
        !has_music && self.fanfare.is_none() && self.fading.is_empty() && self.effects.is_empty()
    }

    /// Fills `samples` with interleaved stereo.
    pub fn mix(&mut self, samples: &mut [f32]) {
        let mut frames = samples.as_chunks_mut::<2>().0;
        while !frames.is_empty() {
            if self.taken == BLOCK_FRAMES {
                self.render_block();
            }
            let (filled, rest) = frames.split_at_mut(frames.len().min(BLOCK_FRAMES - self.taken));
            let left: &[f32] = &bytemuck::cast_slice(&self.block.left)[self.taken..];
            let right: &[f32] = &bytemuck::cast_slice(&self.block.right)[self.taken..];
            for (frame, (&left, &right)) in filled.iter_mut().zip(left.iter().zip(right)) {
                *frame = [left, right];
            }
            self.taken += filled.len();
            frames = rest;
        }
    }

    fn set_music(&mut self, music: Music) {
        if music.tune != self.music.tune {
            if let Some(player) = self.tune.take() {
                if let Some(tune) = self.music.tune {
                    self.bookmarks[tune as usize] = player.bookmark();
                }
                self.fade_out(player);
            }
            let gain = self.music_gain(music);
            self.tune = music.tune.map(|tune| Player::new(tune.score(), self.bookmarks[tune as usize], gain));
        }
        self.music = music;
    }

    fn fade_out(&mut self, player: Player) {
        if self.fading.len() < MAX_FADING {
            self.fading.push((player, self.music.intensity));
        }
    }

    fn music_gain(&self, music: Music) -> f32 {
        match (&self.fanfare, music.is_ducked) {
            (Some(_), _) => 0.0,
            (None, true) => self.music_volume * DUCKED,
            (None, false) => self.music_volume,
        }
    }

    fn render_block(&mut self) {
        let (fall, rise) = (BLOCK_MS / FALL_MS, BLOCK_MS / RISE_MS);
        let gain = self.music_gain(self.music);
        let block = &mut self.block;
        *block = Bus::SILENT;
        if let Some(tune) = &mut self.tune {
            let is_giving_way = self.fanfare.is_some() || self.music.is_ducked;
            tune.add_to(block, self.music.intensity, gain, if is_giving_way { fall } else { rise });
        }
        if let Some((_, fanfare)) = &mut self.fanfare {
            // With no gain at all it would stand still, and never end.
            fanfare.add_to(block, Intensity::Normal, self.effects_volume.max(f32::EPSILON), fall);
        }
        self.fading.retain_mut(|(player, intensity)| {
            player.add_to(block, *intensity, 0.0, fall);
            player.is_audible()
        });
        self.effects.retain_mut(|voice| voice.add_to(block, self.effects_volume));
        self.limiter.apply(block);
        self.taken = 0;
        if let Some((_, fanfare)) = self.fanfare.take_if(|(_, fanfare)| fanfare.is_over()) {
            self.fade_out(fanfare);
        }
    }
}
