//! The audio device, through tinyaudio.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tinyaudio::{OutputDevice, OutputDeviceParameters, run_output_device};

use crate::sound::{Cue, Mixer, SAMPLE_RATE};

const FRAMES: usize = 960;
const BUFFER_TIME: Duration = Duration::from_micros(FRAMES as u64 * 1_000_000 / SAMPLE_RATE as u64);
/// Silence is written for this long before the thread sleeps, so that the device has played out.
const QUIET_BUFFERS: u32 = 10;
/// No device takes samples this far ahead of the clock, unless it has vanished.
const MAX_LEAD: Duration = Duration::from_millis(400);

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
        _stream: OutputDevice,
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
    closing: bool,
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
            drop(state);
            self.shared.woken.notify_one();
            if matches!(self.device, Device::Unopened) {
                self.device = open(Arc::clone(&self.shared));
            }
        }
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        self.shared.lock().closing = true;
        self.shared.woken.notify_one();
    }
}

fn open(shared: Arc<SharedMixer>) -> Device {
    #[cfg(target_os = "linux")]
    quieten_alsa();
    let mut silent_buffers = 0;
    let mut written_until = Instant::now();
    let fill = move |samples: &mut [f32]| {
        #[cfg(target_os = "linux")]
        quieten_alsa();
        // tinyaudio retries a failed write at once and for ever, which would take a whole core.
        let now = Instant::now();
        written_until = written_until.max(now) + BUFFER_TIME;
        if written_until > now + MAX_LEAD {
            // Half a buffer cannot starve a device whose clock merely runs fast.
            std::thread::sleep(BUFFER_TIME / 2);
            written_until = now + MAX_LEAD;
        }
        let mut state = shared.lock();
        silent_buffers = if state.mixer.is_silent() { silent_buffers + 1 } else { 0 };
        if silent_buffers > QUIET_BUFFERS {
            let asleep = |state: &mut State| state.mixer.is_silent() && !state.closing;
            state = shared.woken.wait_while(state, asleep).unwrap_or_else(PoisonError::into_inner);
        }
        state.mixer.mix(samples);
    };
    let format =
        OutputDeviceParameters { channels_count: 2, sample_rate: SAMPLE_RATE as usize, channel_sample_count: FRAMES };
    match run_output_device(format, fill) {
        Ok(stream) => {
            log::info!("opened the audio device at {SAMPLE_RATE} Hz");
            Device::Open { _stream: stream }
        }
        Err(error) => {
            log::warn!("no audio device: {error}");
            Device::Absent
        }
    }
}

/// Stops ALSA from printing on the calling thread. It prints eight lines when there is no sound card.
#[cfg(target_os = "linux")]
fn quieten_alsa() {
    use std::ffi::{c_char, c_int, c_void};
    /// `snd_local_error_handler_t`: file, line, function, error number, format and a `va_list`.
    type Handler = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
    unsafe extern "C" {
        fn snd_lib_error_set_local(handler: Option<Handler>) -> Option<Handler>;
    }
    extern "C" fn ignore(_: *const c_char, _: c_int, _: *const c_char, _: c_int, _: *const c_char, _: *mut c_void) {}
    // SAFETY: the call only sets a thread-local pointer. The handler has the type that ALSA declares, since Linux
    // passes a `va_list` as one pointer on x86 and ARM.
    unsafe { snd_lib_error_set_local(Some(ignore)) };
}
