//! The frame in memory that a local X server shares, so that presenting sends only the corners of
//! what changed.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use anyhow::{Result, ensure};
use memmap2::MmapMut;
use rustix::fs::{MemfdFlags, memfd_create};
use x11rb::connection::Connection;
use x11rb::protocol::shm::ConnectionExt as _;
use x11rb::protocol::xproto::{ConnectionExt as _, CreateGCAux, ImageFormat};

use super::connection::XConnection;
use crate::gfx::{Point, Rect};

/// Confirming each frame would cost both sides a wake-up. So the server is asked for a receipt after this
/// many frames, or as many pixels as two windows hold, and frames are dropped while two receipts are
/// owed. If it reads pixels while they are being painted, they are sent again with the next frame anyway.
const FRAMES_BETWEEN_RECEIPTS: i64 = 30;

/// A framebuffer in an MIT-SHM segment.
pub(super) struct SharedFrame {
    window: u32,
    depth: u8,
    graphics_context: u32,
    segment: u32,
    memory: Option<MmapMut>,
    size: Point,
    /// Sent since a receipt was last asked for, each frame counting for at least its share.
    pixels_sent: i64,
    receipts_owed: u32,
}

/// The shared framebuffer, borrowed to paint and present one frame.
pub(super) struct FrameGuard<'a> {
    shared: &'a mut SharedFrame,
    connection: &'a XConnection,
}

impl SharedFrame {
    pub fn new(connection: &XConnection, window: u32, depth: u8) -> Result<Self> {
        let socket = UnixStream::from(connection.stream().as_fd().try_clone_to_owned()?);
        ensure!(socket.local_addr().is_ok(), "only a local socket can pass memory");
        let version = connection.shm_query_version()?.reply()?;
        ensure!((version.major_version, version.minor_version) >= (1, 2), "the server cannot take a file descriptor");
        let graphics_context = connection.generate_id()?;
        connection.create_gc(graphics_context, window, &CreateGCAux::new().graphics_exposures(0))?;
        Ok(Self {
            window,
            depth,
            graphics_context,
            segment: connection.generate_id()?,
            memory: None,
            size: (0, 0),
            pixels_sent: 0,
            receipts_owed: 0,
        })
    }

    pub fn size(&self) -> Point {
        self.size
    }

    pub fn resize(&mut self, connection: &XConnection, size: Point) -> Result<()> {
        if self.memory.take().is_some() {
            connection.shm_detach(self.segment)?;
        }
        let file = File::from(memfd_create(c"coinbox", MemfdFlags::CLOEXEC)?);
        file.set_len(size.0 as u64 * size.1 as u64 * 4)?;
        // SAFETY: the file has no name, and the server, which alone shares it, only reads.
        let memory = unsafe { MmapMut::map_mut(&file)? };
        connection.shm_attach_fd(self.segment, file, true)?.check()?;
        self.memory = Some(memory);
        self.size = size;
        Ok(())
    }

    pub fn is_behind(&self) -> bool {
        self.receipts_owed >= 2
    }

    pub fn on_receipt(&mut self) {
        self.receipts_owed = self.receipts_owed.saturating_sub(1);
    }

    pub fn frame<'a>(&'a mut self, connection: &'a XConnection) -> Option<FrameGuard<'a>> {
        self.memory.is_some().then_some(FrameGuard { shared: self, connection })
    }
}

impl FrameGuard<'_> {
    pub fn pixels(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(self.shared.memory.as_deref_mut().unwrap_or_default())
    }

    /// Asks the server to show the `changed` rectangles. A broken connection shows when events are next read, so errors
    /// are dropped here.
    pub fn present(self, changed: &[Rect]) {
        let Some(last) = changed.len().checked_sub(1) else { return };
        let SharedFrame { window, depth, graphics_context, segment, size, .. } = *self.shared;
        let pixels = |area: &Rect| i64::from(area.w) * i64::from(area.h);
        let due = 2 * i64::from(size.0) * i64::from(size.1);
        self.shared.pixels_sent += changed.iter().map(pixels).sum::<i64>().max(due / FRAMES_BETWEEN_RECEIPTS);
        let asks = self.shared.pixels_sent >= due;
        if asks {
            self.shared.pixels_sent = 0;
            self.shared.receipts_owed += 1;
        }
        for (index, area) in changed.iter().enumerate() {
            let receipt = asks && index == last;
            let [width, height, x, y, w, h] = [size.0, size.1, area.x, area.y, area.w, area.h].map(|side| side as u16);
            let format = ImageFormat::Z_PIXMAP.into();
            let _ = self.connection.shm_put_image(
                window,
                graphics_context,
                width,
                height,
                x,
                y,
                w,
                h,
                x as i16,
                y as i16,
                depth,
                format,
                receipt,
                segment,
                0,
            );
        }
        let _ = self.connection.flush();
    }
}
