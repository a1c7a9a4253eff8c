//! Platforms on which minifb is all that there is.

use std::time::Instant;

use anyhow::Result;

use super::PendingEvents;
use crate::gfx::Point;

/// The desktop features that minifb lacks, of which these platforms have none: this type has no values.
pub(super) enum Desktop {}

impl Desktop {
    pub fn attach(_: &mut minifb::Window, _whole_frames: bool) -> Option<Self> {
        None
    }

    pub fn wait(&mut self, _: Instant, _: &mut PendingEvents) -> bool {
        match *self {}
    }

    pub fn reports_mouse(&self) -> bool {
        match *self {}
    }

    pub fn size(&self) -> Option<Point> {
        match *self {}
    }

    pub fn is_behind(&self) -> bool {
        match *self {}
    }

    pub fn set_fullscreen(&mut self, _: bool) -> Result<()> {
        match *self {}
    }

    pub fn keep_awake(&self) {}

    pub fn flush(&self) {}
}

pub(super) fn with_stdout_closed<T>(open: impl FnOnce() -> T) -> T {
    open()
}
