//! The panel beside a race in a wide window: the order of the field, and what the items do.

use super::ghost::Ghost;
use super::icons;
use crate::arcade::draw_side_panel;
use crate::games::maze::{Item, Race};
use crate::gfx::{CachedLayer, Canvas, Rect};
use crate::sim::{PlayerInfo, Seat};
use crate::ui::{Clock, badge, colour_of, theme};

const LINE: i32 = 22;
const ITEM_LINE: i32 = 24;
const ITEMS: [(Item, &str); 6] = [
    (Item::Turbo, "a burst of speed"),
    (Item::Shield, "keeps off items"),
    (Item::Oil, "spins who follows"),
    (Item::Rocket, "spins the one ahead"),
    (Item::Storm, "slows all ahead"),
    (Item::Comet, "drives for you"),
];

/// What the panel shows of a race.
pub struct Contents<'a> {
    pub race: &'a Race,
    pub players: &'a [PlayerInfo],
    /// By seat.
    pub places: &'a [u8],
    pub local: &'a [Seat],
    pub ghosts: &'a [Ghost],
}

/// The panel. Its words are kept as a picture, and only the bars are drawn in each frame.
#[derive(Default)]
pub struct SidePanel {
    words: CachedLayer,
    /// The seats that are shown, the leader first.
    order: Vec<Seat>,
}

impl SidePanel {
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, contents: &Contents<'_>) {
        let Contents { race, players, places, local, .. } = *contents;
        let items = if race.party().is_some() { ITEMS.len() as i32 * ITEM_LINE } else { 0 };
        let fitting = ((area.h - 16 - items) / LINE).max(local.len() as i32) as usize;
        self.order.clear();
        self.order.extend(0..players.len());
        self.order.sort_unstable_by_key(|seat| (!local.contains(seat), places[*seat], *seat));
        self.order.truncate(fitting);
        self.order.sort_unstable_by_key(|&seat| (places[seat], seat));
        let held = local
            .iter()
            .filter_map(|&seat| race.racers()[seat].kit.item)
            .fold(0u8, |bits, item| bits | 1 << item as u8);
        let order = &self.order;
        self.words.draw(canvas, area, (order, places, held, players.first().map(colour_of)), |canvas| {
            draw_words(canvas, contents, order, held);
        });
        let inside = area.inset(8, 8).translated((1, 0));
        for (row, &seat) in (0..).zip(order) {
            let bar =
                Rect::new(inside.x, inside.y + row * LINE + 14, inside.w * race.percent_done(seat) as i32 / 100, 3);
            canvas.fill(bar, colour_of(&players[seat]).visible());
        }
    }
}

/// `held` has a bit for each item that somebody at this screen holds.
fn draw_words(canvas: &mut Canvas, contents: &Contents<'_>, order: &[Seat], held: u8) {
    let mut rest = draw_side_panel(canvas, canvas.area());
    for &seat in order {
        let (line, below) = rest.split_top(LINE);
        let (place, name) = line.split_top(13).0.split_left(if order.len() > 1 { 12 } else { 0 });
        if order.len() > 1 {
            canvas.label(place, contents.places[seat], theme::SMALL.coloured(theme::GOLD));
        }
        badge::name(canvas, &contents.players[seat], name);
        canvas.fill(Rect { y: line.y + 14, h: 3, ..line }, theme::NIGHT);
        rest = below;
    }
    for ghost in contents.ghosts {
        let (label, time) = rest.split_top(8).1.split_top(14);
        canvas.label(label, &ghost.label, theme::LABEL.coloured(ghost.colour));
        let (time, below) = time.split_top(20);
        canvas.label(
            time,
            format_args!("{:.2}", Clock(ghost.trace.time)),
            theme::LABEL.sized(2).coloured(ghost.colour),
        );
        rest = below;
    }
    if contents.race.party().is_none() || rest.h < ITEMS.len() as i32 * ITEM_LINE {
        return;
    }
    let list = rest.split_bottom(ITEMS.len() as i32 * ITEM_LINE).1;
    for (row, (item, help)) in ITEMS.into_iter().enumerate() {
        let line = list.cell((1, ITEMS.len() as i32), row);
        if held >> item as u8 & 1 == 1 {
            theme::rounded(canvas, line.inset(-3, 0), theme::EDGE);
        }
        let (icon, words) = line.split_left(22);
        let (name, meaning) = words.inset(0, 1).split_top(12);
        icons::item(canvas, item, (icon.x + 9, icon.centre().1).into(), 8.0);
        canvas.label(name, icons::item_name(item), theme::LABEL.coloured(icons::item_colour(item)));
        canvas.label(meaning, help, theme::SMALL);
    }
}
