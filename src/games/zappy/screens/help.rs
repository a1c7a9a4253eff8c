//! How to play, on one screen.

use crate::controls::{Action, Device, Nav, Press};
use crate::games::zappy::rules::{Facing, Recipe, STONES, TOP_LEVEL};
use crate::games::zappy::viewer::art;
use crate::gfx::{Canvas, Rect};
use crate::ui::theme::{self, LABEL, PROSE};
use crate::ui::{Cap, Context, Next, Scene, draw_cap};

const RULES: &str = "Get six of your team to level 8. Each level takes a ritual: stones on the ground, and enough \
                     players of one level on the tile. All of them rise. Keep eating: a fruit lasts a few seconds.";

/// The first player's own button, on the device in use.
pub fn button_for(action: Action, cx: &Context) -> String {
    let own = cx.party.members.first().map_or(Device::Keys(0), |member| member.device);
    let device = cx.controls.pad_in_use().map_or(own, Device::Pad);
    let button = cx.controls.buttons(device, action, &cx.prefs.bindings).next();
    button.map_or_else(|| if action == Action::More { "Tab" } else { "?" }.to_owned(), |button| button.to_string())
}

pub struct HowToPlay;

impl Scene for HowToPlay {
    fn press(&mut self, press: &Press, _cx: &mut Context) -> Next {
        if matches!(press.nav, Some(Nav::Back | Nav::Accept)) { Next::Pop } else { Next::Stay }
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let body = theme::page(canvas, cx, "How to play Zappy", &[(Cap::BACK, "back")]);
        let panel = body.middle(616, 280);
        theme::panel(canvas, panel);
        let inside = panel.inset(12, 10);
        let used = canvas.paragraph(inside, RULES, PROSE.coloured(theme::INK));
        let (controls, table) = inside.split_top(used + 10).1.split_right(200);
        let walk = [Action::Left, Action::Up, Action::Down, Action::Right].map(|action| button_for(action, cx));
        let lines = [
            (walk.join(" "), "walk"),
            (button_for(Action::Go, cx), "take food or a stone"),
            (button_for(Action::Brake, cx), "call: your team brings supplies"),
            (button_for(Action::More, cx), "begin the ritual"),
            ("+ -".to_owned(), "zoom"),
            ("< >".to_owned(), "slower, faster"),
        ];
        for (index, (buttons, meaning)) in lines.iter().enumerate() {
            let row = controls.cell((1, 7), index);
            let width = draw_cap(canvas, (row.x, row.centre().1 - 7), buttons, LABEL.width(buttons) + 6);
            canvas.label(row.split_left(width.max(48) + 8).1, meaning, PROSE);
        }
        canvas.label(controls.cell((1, 7), 6), "The menu has eggs, pushing and dropping.", PROSE);
        draw_recipes(canvas, table);
    }
}

fn draw_recipes(canvas: &mut Canvas, area: Rect) {
    let cell = |row: u8, column: usize| area.cell((8, TOP_LEVEL.into()), usize::from(row) * 8 + column);
    canvas.label(cell(0, 0), "to", PROSE.centred());
    canvas.stretched(&art::walker(0, Facing::South, 0), cell(0, 1).middle(20, 22), 1.0);
    STONES.for_each(|kind| canvas.stretched(&art::item(kind), cell(0, kind + 1).middle(15, 15), 1.0));
    for (level, recipe) in (1..TOP_LEVEL).filter_map(|level| Some((level, Recipe::from_level(level)?))) {
        canvas.label(cell(level, 0), level + 1, LABEL.coloured(theme::GOLD).centred());
        canvas.label(cell(level, 1), recipe.players, LABEL.coloured(theme::CYAN).centred());
        for kind in STONES.filter(|&kind| recipe.stones[kind] > 0) {
            canvas.label(cell(level, kind + 1), recipe.stones[kind], LABEL.centred());
        }
    }
}
