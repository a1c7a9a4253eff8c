//! The settings that belong to no one game.

use crate::arcade::{controls_page, players_page, seats};
use crate::prefs::{COLOUR_BLIND, EFFECTS_VOLUME, FLASHES, FULLSCREEN, LOW_RESOLUTION, MUSIC_VOLUME, Prefs, RUMBLE};
use crate::ui::{Context, Page, action_row, link_row, setting_row, theme};

pub fn page(cx: &mut Context) -> Page {
    seats::tidy(cx);
    Page::new("Settings", |cx| {
        let help =
            "Every setting, player and button goes back to how it began. The old file is kept beside the new one.";
        let mut rows = vec![
            setting_row(&EFFECTS_VOLUME, cx),
            setting_row(&MUSIC_VOLUME, cx),
            setting_row(&FULLSCREEN, cx),
            setting_row(&LOW_RESOLUTION, cx),
            setting_row(&FLASHES, cx),
            setting_row(&RUMBLE, cx),
            setting_row(&COLOUR_BLIND, cx),
            link_row("Players", |_| players_page()).with_help("Names, colours, shapes and steering."),
            link_row("Keys and pads", |_| controls_page()).with_help("Choose what each key and button does."),
            link_row("Restore defaults", move |_| Page::confirm("Restore defaults?", help, restore_defaults))
                .with_help(format!(
                    "All of this can also be edited in preferences.toml, in {}",
                    cx.disk.data_folder().display()
                )),
        ];
        let error =
            |error: &String| action_row("A fault in the file", |_, _| {}).coloured(theme::ORANGE).with_help(error);
        rows.extend(cx.prefs_file.errors.iter().take(20).map(error));
        rows
    })
}

fn restore_defaults(cx: &mut Context) {
    cx.prefs = Prefs::default();
    let restored = cx.prefs_file.restore_defaults(&*cx.disk);
    cx.report(restored);
}
