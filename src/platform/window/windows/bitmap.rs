//! The frame as a DIB section: memory that we paint in place, and from which GDI copies rectangles.

use std::ptr::null_mut;

use anyhow::{Result, ensure};
use windows_sys::Win32::Graphics::Gdi::{
    BI_RGB, BITMAPINFO, BITMAPINFOHEADER, BitBlt, CreateCompatibleDC, CreateDIBSection, DIB_RGB_COLORS, DeleteDC,
    DeleteObject, GdiFlush, HBITMAP, HDC, SRCCOPY, SelectObject,
};

use crate::gfx::{Point, Rect};

/// A DIB section in the renderer's format, selected into a device context of its own.
pub(super) struct Bitmap {
    context: HDC,
    section: HBITMAP,
    pixels: *mut u32,
    size: Point,
}

impl Bitmap {
    pub fn new(surface: HDC, size: Point) -> Result<Self> {
        let header = BITMAPINFOHEADER {
            biSize: size_of::<BITMAPINFOHEADER>() as u32,
            biWidth: size.0,
            // The top row comes first.
            biHeight: -size.1,
            biPlanes: 1,
            biBitCount: 32,
            biCompression: BI_RGB,
            ..BITMAPINFOHEADER::default()
        };
        let info = BITMAPINFO { bmiHeader: header, ..BITMAPINFO::default() };
        let mut pixels = null_mut();
        // SAFETY: the pointers are to locals, and GDI checks the handles.
        unsafe {
            let section = CreateDIBSection(surface, &info, DIB_RGB_COLORS, &mut pixels, null_mut(), 0);
            let bitmap = Self { context: CreateCompatibleDC(surface), section, pixels: pixels.cast(), size };
            ensure!(!pixels.is_null() && !bitmap.context.is_null(), "cannot make a bitmap of {}x{}", size.0, size.1);
            SelectObject(bitmap.context, section);
            Ok(bitmap)
        }
    }

    pub fn size(&self) -> Point {
        self.size
    }

    pub fn pixels(&mut self) -> &mut [u32] {
        // SAFETY: the section holds this many, and GDI reads them only during `copy_to`.
        unsafe { std::slice::from_raw_parts_mut(self.pixels, self.size.0 as usize * self.size.1 as usize) }
    }

    /// Copies `areas` to the same places on `surface`.
    pub fn copy_to(&self, surface: HDC, areas: &[Rect]) {
        // SAFETY: GDI checks the handles, and clips to both sides.
        unsafe {
            for area in areas {
                BitBlt(surface, area.x, area.y, area.w, area.h, self.context, area.x, area.y, SRCCOPY);
            }
            GdiFlush();
        }
    }
}

impl Drop for Bitmap {
    fn drop(&mut self) {
        // SAFETY: both are ours, and the section is free once its context has gone.
        unsafe {
            DeleteDC(self.context);
            DeleteObject(self.section);
        }
    }
}
