//! Makes the executable smaller.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    drop_unwind_tables()?;
    pack_mazes()
}

/// The mazes that are compiled in: their BMP files shrink to two fifths.
fn pack_mazes() -> io::Result<()> {
    println!("cargo::rerun-if-changed=mazes");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for file in fs::read_dir("mazes")? {
        let file = file?;
        fs::write(out.join(file.file_name()), miniz_oxide::deflate::compress_to_vec(&fs::read(file.path())?, 9))?;
    }
    Ok(())
}

/// Not for anyone who has chosen a linker or flags, since mold and gold read no such script.
fn drop_unwind_tables() -> io::Result<()> {
    println!("cargo::rerun-if-changed=res/release.ld");
    let names = ["PROFILE", "CARGO_CFG_TARGET_OS", "RUSTC_LINKER", "CARGO_ENCODED_RUSTFLAGS"];
    if names.map(|name| env::var(name).unwrap_or_default()) == ["release", "linux", "", ""] {
        println!("cargo::rustc-link-arg-bins=-T{}", std::path::absolute("res/release.ld")?.display());
    }
    Ok(())
}
