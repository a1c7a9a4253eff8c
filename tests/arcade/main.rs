//! The arcade as people use it: its scenes, its window, its pads and its commands.

mod commands;
mod crowds;
mod cup;
mod cup_rules;
#[path = "../desktop/mod.rs"]
mod desktop;
mod diagnostics;
mod flashes;
mod formats;
mod frontier;
mod imports;
#[cfg(target_os = "linux")]
mod keyboards;
mod menus;
mod music;
mod pad_alone;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod pads;
mod qwar;
mod qwar_board;
mod rooms;
mod steady;
mod text;
mod title;
mod trouble;
mod typed_files;
mod typing;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod window_and_desktop;
