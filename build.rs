//! Compresses the mazes that are compiled in, rasterises the fonts, turns the cave authors' manual into a page for the
//! cave to serve, and gives a Windows executable its icon and version.

#[path = "src/gfx/glyph_table.rs"]
mod glyph_table;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs, io};

use glyph_table::{ADVANCE_AT, FONTS, OVERHANG, RECORD_BYTES, ROWS, ROWS_AT};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=mazes");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for file in fs::read_dir("mazes")? {
        let file = file?;
        let compressed = miniz_oxide::deflate::compress_to_vec(&fs::read(file.path())?, 9);
        fs::write(out.join(file.file_name()), compressed)?;
    }
    println!("cargo::rerun-if-changed=res/fonts");
    for (name, em) in FONTS {
        let font = fontdue::Font::from_bytes(fs::read(format!("res/fonts/{name}.ttf"))?, Default::default());
        fs::write(out.join(format!("{name}.glyphs")), rasterise(&font.map_err(io::Error::other)?, em))?;
    }
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        add_windows_resources();
    }
    write_cave_manual(&out)
}

/// Returns the table of all of a font's glyphs, with `em` pixels to a line.
fn rasterise(font: &fontdue::Font, em: i32) -> Vec<u8> {
    // The fonts stand on different lines: centre their capitals alike in the rows of a line.
    let capital = font.metrics('H', em as f32);
    let baseline = OVERHANG + (em - 1 + capital.height as i32) / 2 + capital.ymin;
    let letters: BTreeSet<char> = ('\0'..='\x7F').chain(font.chars().keys().copied()).collect();
    let mut table = Vec::new();
    for letter in letters {
        let (metrics, ink) = font.rasterize(if font.has_glyph(letter) { letter } else { '?' }, em as f32);
        let mut rows = [0u16; ROWS];
        for (index, _) in ink.iter().enumerate().filter(|&(_, &cover)| cover >= 128) {
            let x = (index % metrics.width) as i32 + metrics.xmin.max(0);
            let y = baseline - metrics.ymin - metrics.height as i32 + (index / metrics.width) as i32;
            if let (Some(row), 0..16) = (rows.get_mut(y as usize), x) {
                *row |= 1 << x;
            }
        }
        let mut record = [0; RECORD_BYTES];
        record[..ADVANCE_AT].copy_from_slice(&u32::from(letter).to_le_bytes());
        record[ADVANCE_AT] = metrics.advance_width.round() as u8;
        record[ROWS_AT..].copy_from_slice(rows.map(u16::to_le_bytes).as_flattened());
        table.extend(record);
    }
    table
}

fn add_windows_resources() {
    println!("cargo::rerun-if-changed=res/icon.ico");
    let mut resources = winresource::WindowsResource::new();
    resources.set_icon("res/icon.ico").set("ProductName", "Coinbox").set("FileDescription", "Coinbox");
    // The game is whole without them, and a type check from Linux has no resource compiler for Microsoft's target.
    if let Err(error) = resources.compile() {
        println!("cargo::warning=the executable gets no icon or version: {error}");
    }
}

fn write_cave_manual(out: &std::path::Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed=docs/cave-authors.md");
    // The manual's other pages are not served, so links to them become plain text.
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
    let manual = fs::read_to_string("docs/cave-authors.md")?;
    let events = Parser::new_ext(&manual, Options::ENABLE_TABLES)
        .filter(|event| !matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link)));
    let mut page = String::from(
        "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>\
         <title>Writing for the cave</title><link rel=stylesheet href=page.css><article>",
    );
    pulldown_cmark::html::push_html(&mut page, events);
    fs::write(out.join("cave-manual.html"), page + "</article>")
}
