//! Sound on Linux: a thread that mixes one period whenever ALSA has room for it, and sleeps in silence.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use alsa::pcm::{Access, Format, Frames, HwParams};
use alsa::{Direction, Output, PCM, ValueOr};
use anyhow::Result;

use super::SharedMixer;
use crate::sound::SAMPLE_RATE;

/// The thread wakes this often. The device holds two periods, and each is mixed only once there is room for it, so a
/// sound is heard one to two periods after its cue: 50 ms on average.
const PERIODS_A_SECOND: u32 = 30;
const PERIOD_FRAMES: usize = (SAMPLE_RATE / PERIODS_A_SECOND) as usize;
const PERIOD: Duration = Duration::from_nanos(1_000_000_000 / PERIODS_A_SECOND as u64);
/// Silence is written for this long before the thread sleeps, so that the device has played out.
const QUIET_PERIODS: u32 = 6;
/// No real device takes samples this far ahead of the clock. A null device or a file does.
const MAX_LEAD: Duration = Duration::from_millis(200);
/// A device that takes nothing does not keep the program from ending for longer than this.
const WAIT_MILLISECONDS: u32 = 500;

/// The default device, which plays until this is dropped.
pub(super) struct Stream {
    shared: Arc<SharedMixer>,
    is_closing: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Stream {
    pub fn open(shared: Arc<SharedMixer>) -> Result<Self> {
        // ALSA would print eight lines when there is no sound card.
        Output::local_error_handler()?;
        let device = open_device()?;
        let is_closing = Arc::new(AtomicBool::new(false));
        let (mixer, closing) = (Arc::clone(&shared), Arc::clone(&is_closing));
        let thread = std::thread::Builder::new().name("audio".into()).spawn(move || {
            if let Err(error) = Output::local_error_handler().and_then(|_| play(&device, &mixer, &closing)) {
                log::warn!("the audio device is lost: {error}");
                mixer.lock().is_lost = true;
            }
        })?;
        Ok(Self { shared, is_closing, thread: Some(thread) })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // Under the lock, so that the thread cannot go to sleep between its look and the notice.
        let state = self.shared.lock();
        self.is_closing.store(true, Ordering::SeqCst);
        drop(state);
        self.shared.woken.notify_all();
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn open_device() -> alsa::Result<PCM> {
    let device = PCM::new("default", Direction::Playback, false)?;
    {
        let hardware = HwParams::any(&device)?;
        hardware.set_access(Access::RWInterleaved)?;
        hardware.set_format(Format::s16())?;
        hardware.set_channels(2)?;
        hardware.set_rate_near(SAMPLE_RATE, ValueOr::Nearest)?;
        hardware.set_period_size_near(PERIOD_FRAMES as Frames, ValueOr::Nearest)?;
        hardware.set_buffer_size_near(2 * PERIOD_FRAMES as Frames)?;
        device.hw_params(&hardware)?;
        log::debug!("ALSA gave {} Hz in periods of {}", hardware.get_rate()?, hardware.get_period_size()?);
        let software = device.sw_params_current()?;
        let room = (PERIOD_FRAMES as Frames).min(hardware.get_buffer_size()? / 2);
        software.set_avail_min(room)?;
        software.set_start_threshold(room)?;
        device.sw_params(&software)?;
    }
    Ok(device)
}

fn play(device: &PCM, shared: &SharedMixer, is_closing: &AtomicBool) -> alsa::Result<()> {
    let writer = device.io_i16()?;
    let mut mixed = vec![0.0_f32; 2 * PERIOD_FRAMES];
    let mut samples = vec![0_i16; 2 * PERIOD_FRAMES];
    let mut silent_periods = 0;
    let mut written_until = Instant::now();
    while !is_closing.load(Ordering::SeqCst) {
        let asked = Instant::now();
        match device.wait(Some(WAIT_MILLISECONDS)) {
            Ok(true) => {}
            Ok(false) => continue,
            Err(error) => device.try_recover(error, true)?,
        }
        // A device that made us wait sets the pace by its own clock, which may run faster than ours.
        let now = Instant::now();
        written_until = if now - asked > PERIOD / 4 { now } else { written_until.max(now) } + PERIOD;
        std::thread::sleep(written_until.saturating_duration_since(now + MAX_LEAD));

        let mut state = shared.lock();
        silent_periods = if state.mixer.is_silent() { silent_periods + 1 } else { 0 };
        if silent_periods > QUIET_PERIODS {
            state = shared
                .woken
                .wait_while(state, |state| state.mixer.is_silent() && !is_closing.load(Ordering::SeqCst))
                .unwrap_or_else(PoisonError::into_inner);
        }
        state.mixer.mix(&mut mixed);
        drop(state);

        for (sample, level) in samples.iter_mut().zip(&mixed) {
            *sample = (level * f32::from(i16::MAX)) as i16;
        }
        // The device runs dry in a silence, or on a busy PC.
        if let Err(error) = writer.writei(&samples) {
            device.try_recover(error, true)?;
            writer.writei(&samples)?;
        }
    }
    Ok(())
}
