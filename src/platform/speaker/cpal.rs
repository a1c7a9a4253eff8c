//! Sound on Windows and macOS, through cpal. The system sets the buffer's size and converts the sample rate.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, ErrorKind, StreamConfig};

use super::SharedMixer;
use crate::sound::SAMPLE_RATE;

/// The default device, which plays until this is dropped.
pub(super) struct Stream {
    _stream: cpal::Stream,
}

impl Stream {
    pub fn open(shared: Arc<SharedMixer>) -> Result<Self> {
        let device = cpal::default_host().default_output_device().context("there is no default device")?;
        let config = StreamConfig { channels: 2, sample_rate: SAMPLE_RATE, buffer_size: BufferSize::Default };
        let watcher = Arc::clone(&shared);
        let on_error = move |error: cpal::Error| {
            log::debug!("audio: {error}");
            if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated) {
                watcher.lock().is_lost = true;
            }
        };
        let fill = move |samples: &mut [f32], _: &cpal::OutputCallbackInfo| shared.lock().mixer.mix(samples);
        let stream = device.build_output_stream(config, fill, on_error, None)?;
        stream.play()?;
        Ok(Self { _stream: stream })
    }
}
