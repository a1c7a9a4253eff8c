//! From a file's bytes to an upright RGB picture laid over white, within limits.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage};

use super::paint_box::{self, PaintBox};
use super::pixels;
use crate::store::printable;

/// The formats that can be read.
pub(super) const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Bmp, ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::Gif, ImageFormat::WebP];
const MAX_PIXELS: u64 = 50_000_000;
const MAX_DECODED_MIB: u64 = 160;
const LONGEST_SIDE: u32 = u16::MAX as u32;
/// Room for the largest picture with no compression.
pub const MAX_FILE_BYTES: u64 = 200 << 20;
/// The decoder holds a whole JPEG file in memory.
const MAX_JPEG_BYTES: u64 = 64 << 20;
const CUT_OFF: &str = "the file is cut off; save or download it again";
const NO_MEMORY: &str = "there is not enough memory to decode the picture; close other programs, or scale it down";

trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

/// A decoded picture.
pub struct Decoded {
    /// Without its paint box.
    pub picture: RgbImage,
    pub paint_box: Option<PaintBox>,
    /// Whether the format keeps no exact colours.
    pub is_lossy: bool,
}

/// Decodes a BMP, JPG, PNG, GIF or WebP file, whatever its name.
pub fn decode(mut file: impl BufRead + Seek) -> Result<Decoded> {
    decode_from(BufReader::new(&mut file))
}

/// Decodes any source. It is not generic, since the decoders take long to compile.
fn decode_from(mut file: BufReader<&mut dyn Source>) -> Result<Decoded> {
    let format = sniff(&mut file)?;
    let is_lossy = format == ImageFormat::Jpeg || (format == ImageFormat::WebP && is_lossy_webp(&mut file)?);
    let mut decoder = ImageReader::with_format(file, format).into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    ensure!(pixels > 0, "the picture has no pixels");
    ensure!(pixels <= MAX_PIXELS, "{width}x{height} is over the limit of 50 megapixels; scale it down");
    ensure!(width.max(height) <= LONGEST_SIDE, "{width}x{height} is over the limit of {LONGEST_SIDE} pixels a side");
    ensure!(
        decoder.total_bytes() <= MAX_DECODED_MIB << 20,
        "{width}x{height} at this colour depth is over the limit of {MAX_DECODED_MIB} MiB decoded; scale it down"
    );
    // Broken EXIF data is no reason to refuse the pixels.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let colour = decoder.color_type();
    let decoded_bytes = decoder.total_bytes() as usize;
    let mut bytes = Vec::new();
    let room = decoded_bytes.max(pixels as usize * 3);
    bytes.try_reserve_exact(room).map_err(|_| anyhow!(NO_MEMORY))?;
    bytes.resize(decoded_bytes, 0);
    decoder.read_image(&mut bytes).map_err(explain)?;
    if format == ImageFormat::Bmp && colour == ColorType::Rgba8 {
        fill_unused_alpha(bytes.as_chunks_mut().0);
    }
    lay_over_white(&mut bytes, colour, pixels as usize);

    let mut picture = DynamicImage::from(RgbImage::from_raw(width, height, bytes).context("the picture is damaged")?);
    picture.apply_orientation(orientation);
    let mut picture = picture.into_rgb8();
    let paint_box = paint_box::cut_off(&mut picture);
    Ok(Decoded { picture, paint_box, is_lossy })
}

/// The picture fitted into a box, without reading the maze in it.
pub fn thumbnail(file: impl BufRead + Seek, name: &str, max_width: u32, max_height: u32) -> Result<RgbImage> {
    Ok(fitted(decode(file).with_context(|| printable(name))?.picture, max_width, max_height))
}

/// As large as fits into a box, in its own proportions.
pub fn fitted(picture: RgbImage, max_width: u32, max_height: u32) -> RgbImage {
    let (width, height) = picture.dimensions();
    let zoom = (max_width as f32 / width as f32).min(max_height as f32 / height as f32);
    let [width, height] = [width, height].map(|side| ((side as f32 * zoom).round() as u32).max(1));
    let filter = if zoom > 1.0 { image::imageops::Nearest } else { image::imageops::Triangle };
    image::imageops::resize(&pixels::downsampled(picture, (1.0 / zoom) as u32), width, height, filter)
}

/// The format by the content, whatever the name says. Leaves the file rewound.
fn sniff(file: &mut (impl BufRead + Seek)) -> Result<ImageFormat> {
    let length = file.seek(SeekFrom::End(0))?;
    ensure!(length > 0, "the file is empty");
    file.rewind()?;
    let mut head = Vec::new();
    file.take(1024).read_to_end(&mut head)?;
    file.rewind()?;
    let format = match image::guess_format(&head) {
        Ok(format) if FORMATS.contains(&format) => format,
        Ok(other) => bail!("{} pictures cannot be read; save it as PNG or JPG", format!("{other:?}").to_uppercase()),
        Err(_) => bail!(refusal(&head)),
    };
    let max = if format == ImageFormat::Jpeg { MAX_JPEG_BYTES } else { MAX_FILE_BYTES };
    ensure!(length <= max, "the file is over the limit of {} MiB; scale the picture down", max >> 20);
    if format == ImageFormat::Jpeg {
        find_jpeg_end(file).map_err(|cause| explain(cause.into()))?;
        file.rewind()?;
    }
    Ok(format)
}

/// What to say of a file that begins like this, and is of no format that `image` knows.
fn refusal(head: &[u8]) -> &'static str {
    let has = |text: &[u8]| memchr::memmem::find(head, text).is_some();
    let heif_brands: [&[u8]; 6] = [b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1", b"ftypheif", b"ftypmif2"];
    if has(b"%PDF-") {
        "a PDF cannot be read; take a screenshot of the maze, or export its page as PNG"
    } else if heif_brands.into_iter().any(has) {
        "a HEIC photograph cannot be read; export it as JPG, or set the camera to Most Compatible"
    } else if has(b"<html") || has(b"<!DOCTYPE html") || has(b"<!doctype html") {
        "this is a web page; open it in a browser, and save the picture that is on it"
    } else if has(b"<svg") || has(b"<!DOCTYPE svg") {
        "an SVG drawing cannot be read; export it as PNG, or open it in a browser and take a screenshot"
    } else {
        "not a picture; a maze is a BMP, JPG, PNG, GIF or WebP file"
    }
}

/// Whether a WebP's pixels are in anything but a lossless chunk. Leaves the file rewound.
fn is_lossy_webp(file: &mut (impl BufRead + Seek)) -> io::Result<bool> {
    const MAX_CHUNKS: usize = 16;
    let mut header = [[0; 4]; 2];
    file.seek(SeekFrom::Start(12))?;
    for _ in 0..MAX_CHUNKS {
        if file.read_exact(header.as_flattened_mut()).is_err() || header[0].starts_with(b"VP8L") {
            break;
        }
        let length = i64::from(u32::from_le_bytes(header[1]));
        file.seek_relative(length + length % 2)?;
    }
    file.rewind()?;
    Ok(header[0] != *b"VP8L")
}

/// Some programs declare an alpha channel in a BMP and leave it all 0. Such a picture is opaque.
fn fill_unused_alpha(pixels: &mut [[u8; 4]]) {
    if pixels.iter().all(|pixel| pixel[3] == 0) {
        for pixel in pixels {
            pixel[3] = u8::MAX;
        }
    }
}

/// The decoder fills in a cut-off JPEG without complaint, so look for the end marker first. Segments are
/// skipped whole, since the thumbnail in one has an end marker of its own.
fn find_jpeg_end(file: &mut (impl BufRead + Seek)) -> io::Result<()> {
    loop {
        file.skip_until(0xFF)?;
        let mut marker = [0xFF];
        while marker == [0xFF] {
            file.read_exact(&mut marker)?;
        }
        match marker {
            [0xD9] => return Ok(()),
            [0x00 | 0x01 | 0xD0..=0xD8] => {}
            _ => {
                let mut length = [0; 2];
                file.read_exact(&mut length)?;
                file.seek_relative(u16::from_be_bytes(length).saturating_sub(2).into())?;
            }
        }
    }
}

fn explain(error: ImageError) -> anyhow::Error {
    match error {
        ImageError::IoError(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => anyhow!(CUT_OFF),
        ImageError::IoError(cause) if cause.kind() == io::ErrorKind::OutOfMemory => anyhow!(NO_MEMORY),
        ImageError::IoError(cause) => cause.into(),
        ImageError::Limits(_) => anyhow!("the picture is over the limit of 50 megapixels; scale it down"),
        ImageError::Unsupported(cause) => anyhow!("this kind of picture cannot be read; save it as PNG ({cause})"),
        // The JPEG decoder reports a failed allocation as a fault in the file, and only its words tell them apart.
        other if other.to_string().contains("Could not allocate") => anyhow!(NO_MEMORY),
        other => anyhow!("the picture is damaged or cut off ({other})"),
    }
}

/// Turns any layout into 8-bit RGB in place, since a second copy of a large picture may not fit.
fn lay_over_white(bytes: &mut Vec<u8>, colour: ColorType, pixels: usize) {
    if colour == ColorType::Rgb8 {
        return;
    }
    if colour.bytes_per_pixel() > colour.channel_count() {
        for at in 0..bytes.len() / 2 {
            bytes[at] = ((u32::from(u16::from_ne_bytes([bytes[2 * at], bytes[2 * at + 1]])) + 128) / 257) as u8;
        }
    }
    let over = |ink: u8, alpha: u8| 255 - ((u32::from(255 - ink) * u32::from(alpha) + 127) / 255) as u8;
    bytes.resize(bytes.len().max(pixels * 3), 0);
    match colour.channel_count() {
        1 => repack(bytes, (0..pixels).rev(), |[grey]| [grey; 3]),
        2 => repack(bytes, (0..pixels).rev(), |[grey, alpha]| [over(grey, alpha); 3]),
        4 => repack(bytes, 0..pixels, |[r, g, b, alpha]| [over(r, alpha), over(g, alpha), over(b, alpha)]),
        _ => {}
    }
    bytes.truncate(pixels * 3);
    bytes.shrink_to_fit();
}

fn repack<const N: usize>(bytes: &mut [u8], order: impl Iterator<Item = usize>, rgb: impl Fn([u8; N]) -> [u8; 3]) {
    for at in order {
        let pixel = rgb(bytes.as_chunks().0[at]);
        bytes.as_chunks_mut().0[at] = pixel;
    }
}
