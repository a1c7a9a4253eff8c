//! The audio device, and the mixer that the game shares with its thread.

#[cfg_attr(target_os = "linux", path = "alsa.rs")]
#[cfg_attr(not(target_os = "linux"), path = "cpal.rs")]
mod output;

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::sound::{Cue, Mixer, SAMPLE_RATE};
use output::Stream;

/// The audio output. The device is opened at the first sound; having none is a normal, quiet state.
pub struct Speaker {
    shared: Arc<SharedMixer>,
    device: Device,
}

enum Device {
    Unopened,
    Absent,
    /// It plays until it is dropped.
    Open {
        _stream: Stream,
    },
}

#[derive(Default)]
struct SharedMixer {
    state: Mutex<State>,
    woken: Condvar,
}

#[derive(Default)]
struct State {
    mixer: Mixer,
    /// The device has gone, as when headphones are pulled out. The next sound opens the one that takes its place.
    is_lost: bool,
}

impl SharedMixer {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Speaker {
    pub fn new(mute: bool) -> Self {
        Self { shared: Arc::default(), device: if mute { Device::Absent } else { Device::Unopened } }
    }

    /// Hands `cues` to the mixer. Volumes run from 0 to 1.
    pub fn play(&mut self, cues: &[Cue], effects_volume: f32, music_volume: f32) {
        if cues.is_empty() || matches!(self.device, Device::Absent) {
            return;
        }
        let mut state = self.shared.lock();
        state.mixer.set_volumes(effects_volume, music_volume);
        for &cue in cues.iter() {
            state.mixer.cue(cue);
        }
        if !state.mixer.is_silent() {
            let is_lost = std::mem::take(&mut state.is_lost);
            drop(state);
            self.shared.woken.notify_one();
            if is_lost || matches!(self.device, Device::Unopened) {
                self.device = open(Arc::clone(&self.shared));
            }
        }
    }
}

fn open(shared: Arc<SharedMixer>) -> Device {
    match Stream::open(shared) {
        Ok(stream) => {
            log::info!("opened the audio device at {SAMPLE_RATE} Hz");
            Device::Open { _stream: stream }
        }
        Err(error) => {
            log::warn!("no audio device: {error:#}");
            Device::Absent
        }
    }
}
