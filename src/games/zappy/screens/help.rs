//! How to play, on one screen.

use crate::controls::Action;
use crate::games::zappy::rules::{Facing, Recipe, STONES, TOP_LEVEL};
use crate::games::zappy::viewer::art;
use crate::gfx::{Canvas, Rect};
use crate::ui::theme::{self, LABEL, PROSE};
use crate::ui::{Context, Hint, HowToPlay, KeyHint, list_hints};

const RULES: &str = "Your tribe must reach level 8 first. It gathers food and common stones, and holds the rituals at \
                     your flag. Only you can carry the three rare stones, and each slows you. Run into raiders to \
                     scare them off, and raid the rivals in turn.";

const CONTROLS: &[Hint<'static>] = &[
    (KeyHint::STEER, "walk"),
    (KeyHint::GO, "take a stone"),
    (KeyHint::BRAKE, "plant your flag"),
    (KeyHint::MORE, "put down stones, or push rivals"),
    (KeyHint::Key("+ -"), "zoom"),
    (KeyHint::Key("< >"), "slower, faster"),
    (KeyHint::Pad(&[Action::AimUp, Action::AimDown]), "zoom"),
    (KeyHint::Pad(&[Action::AimLeft, Action::AimRight]), "slower, faster"),
    (KeyHint::Pause, "menu"),
];

pub const HOW_TO_PLAY: HowToPlay = HowToPlay { game: "Zappy", draw_body };

fn draw_body(canvas: &mut Canvas, area: Rect, cx: &Context) {
    let used = canvas.paragraph(area, RULES, PROSE.coloured(theme::INK));
    let (controls, table) = area.split_top(used + 10).1.split_right(200);
    list_hints(canvas, cx, controls.inset(0, 6), controls.h / 7, CONTROLS);
    draw_recipes(canvas, table);
}

fn draw_recipes(canvas: &mut Canvas, area: Rect) {
    let cell = |row: u8, column: usize| area.cell((8, TOP_LEVEL.into()), usize::from(row) * 8 + column);
    canvas.label(cell(0, 0), "to", PROSE.centred());
    canvas.stretched(&art::walker(0, Facing::South, 0), cell(0, 1).centred(20, 22), 1.0);
    for kind in STONES {
        canvas.stretched(&art::item(kind), cell(0, kind + 1).centred(15, 15), 1.0);
    }
    for (level, recipe) in (1..TOP_LEVEL).filter_map(|level| Some((level, Recipe::from_level(level)?))) {
        if level % 2 == 1 {
            canvas.fill(Rect { w: area.w, ..cell(level, 0) }, theme::RAISED);
        }
        canvas.label(cell(level, 0), level + 1, LABEL.coloured(theme::GOLD).centred());
        canvas.label(cell(level, 1), recipe.players, LABEL.coloured(theme::CYAN).centred());
        for kind in STONES.filter(|&kind| recipe.stones[kind] > 0) {
            canvas.label(cell(level, kind + 1), recipe.stones[kind], LABEL.centred());
        }
    }
}
