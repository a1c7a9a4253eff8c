//! Platforms on which minifb is all that there is.

use std::time::Instant;

use anyhow::Result;

use super::News;
use crate::gfx::Point;

/// There is never one.
pub enum Desktop {}

impl Desktop {
    pub fn attach(_: &mut minifb::Window, _whole_frames: bool) -> Option<Self> {
        None
    }

    pub fn wait(&mut self, _: Instant, _: &mut News) -> bool {
        match *self {}
    }

    pub fn reports_the_mouse(&self) -> bool {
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

pub fn quietly<T>(open: impl FnOnce() -> T) -> T {
    open()
}
