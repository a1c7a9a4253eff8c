//! The frame, and sending what changed in it. A local server shares its memory, and is sent only the corners of the
//! rectangles. Any other is sent their pixels.

use std::fs::File;
use std::os::fd::AsFd;

use anyhow::{Result, bail, ensure};
use memmap2::MmapMut;
use rustix::fs::{MemfdFlags, memfd_create};
use socket2::SockRef;
use x11rb::connection::Connection;
use x11rb::protocol::shm::ConnectionExt as _;
use x11rb::protocol::xproto::{ConnectionExt as _, CreateGCAux, ImageFormat, ImageOrder, Screen, Setup};
use x11rb::wrapper::ConnectionExt as _;

use super::XWindow;
use crate::gfx::{Point, Rect};

/// Confirming each frame would cost both sides a wake-up. So the server is asked for a receipt after this
/// many frames, or as many pixels as two windows hold, and frames are dropped while two receipts are
/// owed. If it reads pixels while they are being painted, they are sent again with the next frame anyway.
const FRAMES_BETWEEN_RECEIPTS: i64 = 30;
/// What fits in one request to any server.
const MAX_REQUEST_PIXELS: i32 = 65_000;

/// How the server lays out a pixel of 32 bits.
#[derive(Clone, Copy)]
pub(super) struct PixelFormat {
    depth: u8,
    /// The bits of red, green and blue.
    masks: [u32; 3],
    swaps_bytes: bool,
}

impl PixelFormat {
    /// Fails on a screen that minifb would crash on.
    pub fn of(setup: &Setup, screen: &Screen) -> Result<Self> {
        let depth = screen.root_depth;
        let is_wide = setup.pixmap_formats.iter().any(|format| format.depth == depth && format.bits_per_pixel == 32);
        let mut visuals = screen.allowed_depths.iter().flat_map(|depth| &depth.visuals);
        let visual = visuals.find(|visual| visual.visual_id == screen.root_visual);
        let masks = visual.map_or([0; 3], |visual| [visual.red_mask, visual.green_mask, visual.blue_mask]);
        if !is_wide || !masks.iter().all(|mask| (8..=16).contains(&mask.count_ones())) {
            bail!("the X server's screen has {depth}-bit colour, and Coinbox needs 24 bits or more, in pixels of 32");
        }
        let swaps_bytes = (setup.image_byte_order == ImageOrder::MSB_FIRST) != cfg!(target_endian = "big");
        Ok(Self { depth, masks, swaps_bytes })
    }

    /// Whether it is the renderer's own.
    fn is_native(self) -> bool {
        self.masks == [0xFF_0000, 0xFF00, 0xFF] && !self.swaps_bytes
    }

    fn encode(self, pixel: u32) -> u32 {
        let [_, red, green, blue] = pixel.to_be_bytes();
        let channel =
            |value: u8, mask: u32| ((u32::from(value) * 0x101) >> (16 - mask.count_ones())) << mask.trailing_zeros();
        let encoded = channel(red, self.masks[0]) | channel(green, self.masks[1]) | channel(blue, self.masks[2]);
        if self.swaps_bytes { encoded.swap_bytes() } else { encoded }
    }
}

enum Memory {
    /// An MIT-SHM segment.
    Shared(MmapMut),
    Private(Vec<u32>),
}

/// The window's framebuffer.
pub(super) struct Frame {
    format: PixelFormat,
    graphics_context: u32,
    /// The id under which memory is shared, if it can be.
    segment: Option<u32>,
    memory: Memory,
    size: Point,
    whole_frames: bool,
    /// The rows of one request, where memory is not shared.
    rows: Vec<u32>,
    /// Sent since a receipt was last asked for, each frame counting for at least its share.
    pixels_sent: i64,
    receipts_owed: u32,
}

impl Frame {
    pub fn new(window: &XWindow, format: PixelFormat, whole_frames: bool) -> Result<Self> {
        let connection = &window.connection;
        let graphics_context = connection.generate_id()?;
        connection.create_gc(graphics_context, window.id, &CreateGCAux::new().graphics_exposures(0))?;
        let socket = connection.stream().as_fd();
        let socket = SockRef::from(&socket);
        let is_local = socket.local_addr()?.is_unix();
        if is_local {
            // With the usual room, a whole frame takes six turns of waiting for the server.
            socket.set_send_buffer_size(4 << 20)?;
        }
        let version = connection.shm_query_version().ok().and_then(|cookie| cookie.reply().ok());
        let takes_descriptors = version.is_some_and(|version| (version.major_version, version.minor_version) >= (1, 2));
        let shares = is_local && takes_descriptors && format.is_native() && !whole_frames;
        let how = if shares { "through shared memory" } else { "through the socket" };
        log::info!("X11, depth {}; presenting {how}", format.depth);
        Ok(Self {
            format,
            graphics_context,
            segment: shares.then(|| connection.generate_id()).transpose()?,
            memory: Memory::Private(Vec::new()),
            size: (0, 0),
            whole_frames,
            rows: Vec::new(),
            pixels_sent: 0,
            receipts_owed: 0,
        })
    }

    pub fn size(&self) -> Point {
        self.size
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.memory, Memory::Shared(_))
    }

    pub fn resize(&mut self, window: &XWindow, size: Point) {
        self.size = size;
        if let Some(segment) = self.segment {
            match self.share(window, segment) {
                Ok(memory) => {
                    self.memory = Memory::Shared(memory);
                    return;
                }
                Err(error) => log::warn!("shared memory failed, so pixels go through the socket: {error:#}"),
            }
            self.segment = None;
        }
        self.memory = Memory::Private(vec![0; size.0 as usize * size.1 as usize]);
    }

    fn share(&self, window: &XWindow, segment: u32) -> Result<MmapMut> {
        ensure!(self.size.0 > 0 && self.size.1 > 0, "the frame is empty");
        if self.is_shared() {
            window.connection.shm_detach(segment)?;
        }
        let file = File::from(memfd_create(c"coinbox", MemfdFlags::CLOEXEC)?);
        file.set_len(self.size.0 as u64 * self.size.1 as u64 * 4)?;
        // SAFETY: the file has no name, and the server, which alone shares it, only reads.
        let memory = unsafe { MmapMut::map_mut(&file)? };
        window.connection.shm_attach_fd(segment, file, true)?.check()?;
        Ok(memory)
    }

    pub fn pixels(&mut self) -> &mut [u32] {
        match &mut self.memory {
            Memory::Shared(bytes) => bytemuck::cast_slice_mut(bytes),
            Memory::Private(pixels) => pixels,
        }
    }

    pub fn is_behind(&self) -> bool {
        self.receipts_owed >= 2
    }

    pub fn on_receipt(&mut self) {
        self.receipts_owed = self.receipts_owed.saturating_sub(1);
    }

    /// Asks the server to show the `changed` rectangles.
    pub fn present(&mut self, window: &XWindow, changed: &[Rect]) -> Result<()> {
        match self.segment {
            _ if changed.is_empty() => Ok(()),
            Some(segment) => self.send_corners(window, segment, changed),
            None if self.whole_frames => self.send_pixels(window, &[Rect::sized(self.size)]),
            None => self.send_pixels(window, changed),
        }
    }

    fn send_corners(&mut self, window: &XWindow, segment: u32, changed: &[Rect]) -> Result<()> {
        let pixels = |area: &Rect| i64::from(area.w) * i64::from(area.h);
        let due = 2 * pixels(&Rect::sized(self.size));
        self.pixels_sent += changed.iter().map(pixels).sum::<i64>().max(due / FRAMES_BETWEEN_RECEIPTS);
        let asks = self.pixels_sent >= due;
        if asks {
            self.pixels_sent = 0;
            self.receipts_owed += 1;
        }
        for (index, area) in changed.iter().enumerate() {
            let receipt = asks && index + 1 == changed.len();
            let [width, height, x, y, w, h] =
                [self.size.0, self.size.1, area.x, area.y, area.w, area.h].map(|side| side as u16);
            window.connection.shm_put_image(
                window.id,
                self.graphics_context,
                width,
                height,
                x,
                y,
                w,
                h,
                x as i16,
                y as i16,
                self.format.depth,
                ImageFormat::Z_PIXMAP.into(),
                receipt,
                segment,
                0,
            )?;
        }
        Ok(window.connection.flush()?)
    }

    fn send_pixels(&mut self, window: &XWindow, changed: &[Rect]) -> Result<()> {
        let Memory::Private(pixels) = &self.memory else { return Ok(()) };
        for area in changed.iter().filter(|area| !area.is_empty()) {
            let rows_at_once = (MAX_REQUEST_PIXELS / area.w).max(1);
            for top in (area.y..area.bottom()).step_by(rows_at_once as usize) {
                let height = rows_at_once.min(area.bottom() - top);
                self.rows.clear();
                for y in top..top + height {
                    self.rows.extend_from_slice(&pixels[(y * self.size.0 + area.x) as usize..][..area.w as usize]);
                }
                if !self.format.is_native() {
                    for pixel in &mut self.rows {
                        *pixel = self.format.encode(*pixel);
                    }
                }
                window.connection.put_image(
                    ImageFormat::Z_PIXMAP,
                    window.id,
                    self.graphics_context,
                    area.w as u16,
                    height as u16,
                    area.x as i16,
                    top as i16,
                    0,
                    self.format.depth,
                    bytemuck::cast_slice(&self.rows),
                )?;
            }
        }
        // Waiting for the server keeps frames from piling up in a slow link.
        Ok(window.connection.sync()?)
    }
}
