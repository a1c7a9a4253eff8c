//! What the targets share: a disk in memory, a screen, and inputs whose compressed parts lie open.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use coinbox::gfx::{Canvas, Renderer};
use coinbox::store::{DirEntry, Disk, FileStamp, Reader};
use coinbox::ui::{Context, Scene, SceneStack};
use miniz_oxide::deflate::{compress_to_vec, compress_to_vec_zlib};
use miniz_oxide::inflate::{decompress_to_vec, decompress_to_vec_zlib};

#[derive(Default)]
struct Memory(Mutex<BTreeMap<PathBuf, Vec<u8>>>);

/// With the sample player's key, and these files.
pub fn disk(files: &[(&str, &[u8])]) -> Arc<dyn Disk> {
    let (disk, key) = (Memory::default(), ("player.key", &include_bytes!("../formats/data/player.key")[..]));
    files.iter().chain([&key]).for_each(|(name, bytes)| disk.write(Path::new(name), bytes).unwrap());
    Arc::new(disk)
}

impl Disk for Memory {
    fn data_folder(&self) -> &Path {
        Path::new("")
    }

    fn home_folder(&self) -> Option<&Path> {
        None
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Reader>> {
        Ok(Box::new(Cursor::new(self.0.lock().unwrap().get(path).ok_or(io::ErrorKind::NotFound)?.clone())))
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        assert!(path.components().all(|part| matches!(part, std::path::Component::Normal(_))), "{path:?}");
        self.0.lock().unwrap().insert(path.into(), bytes.into());
        Ok(())
    }

    fn create_private(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write(path, bytes)
    }

    fn remove(&self, path: &Path) -> Result<()> {
        self.0.lock().unwrap().remove(path);
        Ok(())
    }

    fn make_folder(&self, _: &Path) -> Result<()> {
        Ok(())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<DirEntry>> {
        let entry = |file: &PathBuf| {
            let path = folder.join(file.strip_prefix(folder).ok()?.iter().next()?);
            Some(DirEntry { is_folder: path != *file, path })
        };
        let mut listed = Vec::from_iter(self.0.lock().unwrap().keys().filter_map(entry));
        listed.dedup();
        Ok(listed)
    }

    fn stamp(&self, path: &Path) -> Option<FileStamp> {
        Some(FileStamp { bytes: self.0.lock().unwrap().get(path)?.len() as u64, modified: SystemTime::UNIX_EPOCH })
    }
}

pub const FRAME: Duration = Duration::from_millis(16);

pub fn context() -> Context {
    context_on(disk(&[]))
}

pub fn context_on(disk: Arc<dyn Disk>) -> Context {
    let mut cx = Context::new(disk, Vec::new(), 1);
    cx.advance_to(FRAME);
    cx
}

/// Runs and draws some scenes for so many slow frames.
pub fn show(scenes: Vec<Box<dyn Scene>>, frames: u32, cx: &mut Context) {
    let mut scenes = SceneStack::new(scenes, cx);
    for _ in 0..frames {
        cx.advance_to(cx.now + 15 * FRAME);
        scenes.update(cx);
        draw(|canvas| scenes.draw(canvas, cx));
    }
}

/// Only what differs from the last input's picture is painted, which keeps the search quick.
pub fn draw(scene: impl FnOnce(&mut Canvas)) {
    thread_local!(static SCREEN: RefCell<Option<(Renderer, Vec<u32>)>> = const { RefCell::new(None) });
    let (mut renderer, mut pixels) = SCREEN.take().unwrap_or_else(|| (Renderer::default(), vec![0; 640 * 360]));
    renderer.render(&mut pixels, (640, 360), scene);
    SCREEN.set(Some((renderer, pixels)));
}

const BETWEEN: &[u8] = b"~|~";

/// Several messages as one input. A mark between them outlasts more mutations than a length would.
pub fn joined(messages: &[Vec<u8>]) -> Vec<u8> {
    messages.join(BETWEEN)
}

pub fn messages(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let ends = memchr::memmem::find_iter(input, BETWEEN).chain([input.len()]);
    ends.scan(0, |start, end| Some(&input[std::mem::replace(start, end + BETWEEN.len())..end]))
}

/// Lays open each compressed string of bytes in a postcard message, between `~(~` and `~z~` or `~d~`.
pub fn unfolded(mut bytes: &[u8]) -> Vec<u8> {
    let mut open = Vec::new();
    while let [first, rest @ ..] = bytes {
        let inflated = postcard::take_from_bytes::<&[u8]>(bytes).ok().and_then(|(packed, rest)| {
            let zlib = decompress_to_vec_zlib(packed).map(|plain| (plain, b"~z~"));
            let (plain, end) = zlib.or_else(|_| decompress_to_vec(packed).map(|plain| (plain, b"~d~"))).ok()?;
            // By chance, other bytes may begin with a short stream.
            let is_whole = decompress_to_vec(&packed[..packed.len() - 1]).is_err() && plain.len() > 16;
            is_whole.then(|| ([b"~(~", &unfolded(&plain)[..], end].concat(), rest))
        });
        let part;
        (part, bytes) = inflated.unwrap_or((vec![*first], rest));
        open.extend(part);
    }
    open
}

/// Undoes [`unfolded`], so that a mutation inside a stream is not caught by its checksum.
pub fn folded(mut open: &[u8]) -> Vec<u8> {
    let (mut bytes, mut starts) = (Vec::new(), Vec::new());
    loop {
        open = match open {
            [] => return bytes,
            [b'~', b'(', b'~', rest @ ..] => {
                starts.push(bytes.len());
                rest
            }
            [b'~', kind @ (b'z' | b'd'), b'~', rest @ ..] => {
                let plain = bytes.split_off(starts.pop().unwrap_or(bytes.len()));
                let packed = if *kind == b'z' { compress_to_vec_zlib(&plain, 0) } else { compress_to_vec(&plain, 0) };
                bytes.extend(postcard::to_stdvec(&packed).unwrap());
                rest
            }
            [byte, rest @ ..] => {
                bytes.push(*byte);
                rest
            }
        };
    }
}
