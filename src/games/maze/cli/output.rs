//! Writing the pictures of `maze check` so that they replace each other, and destroy nothing else.

use std::path::Path;

use anyhow::Result;
use image::{ImageBuffer, Pixel};
use png::ColorType;

use crate::launch::print_error;
use crate::maze_image::MAX_FILE_BYTES;
use crate::store::{Disk, printable};

/// The keyword and the text by which a PNG is known to be one of these.
const MARK: (&str, &str) = ("Software", "coinbox maze check");

/// Writes a grey or an RGB picture as a PNG. Any other file that is in its place is kept under another name.
pub fn save<P: Pixel<Subpixel = u8>>(disk: &dyn Disk, path: &Path, picture: &ImageBuffer<P, Vec<u8>>) -> Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(if P::CHANNEL_COUNT == 1 { ColorType::Grayscale } else { ColorType::Rgb });
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk(MARK.0.into(), MARK.1.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture)?;
    writer.finish()?;
    if disk.stamp(path).is_some_and(|stamp| stamp.bytes > 0) && !is_marked(disk, path) {
        set_aside(disk, path)?;
    }
    disk.write(path, &bytes)
}

fn is_marked(disk: &dyn Disk, path: &Path) -> bool {
    let Some(reader) = disk.open(path).ok().and_then(|file| png::Decoder::new(file).read_info().ok()) else {
        return false;
    };
    reader.info().uncompressed_latin1_text.iter().any(|chunk| (&*chunk.keyword, &*chunk.text) == MARK)
}

fn set_aside(disk: &dyn Disk, path: &Path) -> Result<()> {
    let stem = format!("{}-old", path.file_stem().unwrap_or_default().to_string_lossy());
    let extension = path.extension().map_or("bak".into(), |extension| extension.to_string_lossy());
    let kept = disk.unused_path(path.parent().unwrap_or(path), &stem, &extension);
    disk.write(&kept, &disk.read(path, MAX_FILE_BYTES)?)?;
    let [name, kept] = [path, &kept].map(|path| printable(&path.to_string_lossy()));
    print_error(format_args!("what was in {name} is kept as {kept}"));
    Ok(())
}
