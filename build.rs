//! Compresses the mazes that are compiled in. `src/maze_image/shipped.rs` includes the results.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=mazes");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for file in fs::read_dir("mazes")? {
        let file = file?;
        let compressed = miniz_oxide::deflate::compress_to_vec(&fs::read(file.path())?, 9);
        fs::write(out.join(file.file_name()), compressed)?;
    }
    Ok(())
}
