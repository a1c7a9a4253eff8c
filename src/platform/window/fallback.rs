//! Platforms on which minifb is all that there is.

use std::time::Instant;

use anyhow::Result;

use super::{SharedState, WindowRequest};
use crate::gfx::{Point, Rect};

/// The desktop features that minifb lacks, of which these platforms have none: this type has no values.
pub(super) enum Desktop {}

impl Desktop {
    pub fn open(request: &WindowRequest, _: &SharedState) -> Result<Option<(minifb::Window, Self)>> {
        log::info!("minifb presents whole frames here (asked for: {})", request.whole_frames);
        Ok(None)
    }

    pub fn wait(&mut self, _: Instant) {
        match *self {}
    }

    pub fn is_behind(&self) -> bool {
        match *self {}
    }

    pub fn pixels(&mut self, _: Point) -> Option<&mut [u32]> {
        match *self {}
    }

    pub fn present(&mut self, _: &[Rect]) {
        match *self {}
    }

    pub fn sync(&mut self) {
        match *self {}
    }

    pub fn place(&mut self) -> Option<Rect> {
        match *self {}
    }

    pub fn set_fullscreen(&mut self, _: bool) -> Result<()> {
        match *self {}
    }

    pub fn show_cursor(&self, _: bool, _: &mut minifb::Window) {
        match *self {}
    }

    pub fn keep_awake(&self) {
        match *self {}
    }
}
