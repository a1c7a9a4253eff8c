//! Compresses the mazes that are compiled in, turns the cave authors' manual into a page for the cave to serve, and gives
//! a Windows executable its icon and version.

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
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") {
        add_windows_resources();
    }
    write_cave_manual(&out)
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
