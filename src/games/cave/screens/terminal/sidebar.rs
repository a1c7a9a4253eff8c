//! The panel beside the text: the map, and what the player has.

use crate::games::cave::screens::poster::THREAD;
use crate::games::cave::wire::{MapCell, View};
use crate::gfx::{Canvas, Point, Rect, Sdf, Vec2f};
use crate::ui::theme;

/// From one room to the next.
const STEP: Point = (28, 24);

pub fn draw(canvas: &mut Canvas, area: Rect, view: Option<&View>) {
    theme::panel(canvas, area);
    let inside = area.inset(6, 6);
    let (map, rest) = inside.split_top((inside.h / 2).min(inside.w + 20));
    canvas.fill(map, theme::NIGHT);
    let Some(view) = view else { return };
    canvas.within(map, |canvas| draw_chart(canvas, &view.chart));
    let (title, rest) = rest.split_top(20);
    canvas.label(title, &view.room, theme::PROSE.coloured(theme::GOLD).centred());
    let mut rest = rest.inset(2, 0);
    // Each list may take one of so many parts of the room that is left.
    let lists = [("With you", &view.people, theme::PINK, 3), ("You carry", &view.carried, theme::CYAN, 1)];
    for (heading, words, colour, parts) in lists {
        if !words.is_empty() && rest.h > 28 {
            let (top, below) = rest.split_top(16);
            canvas.label(top, heading, theme::LABEL.coloured(colour));
            let used = canvas.fitted_paragraph(below.split_top(below.h / parts).0, &words.join(", "), theme::PROSE);
            rest = below.split_top(used + 4).1;
        }
    }
}

fn draw_chart(canvas: &mut Canvas, cells: &[MapCell]) {
    let middle = canvas.area().centre();
    let centre = |cell: &MapCell| (middle.0 + i32::from(cell.at.0) * STEP.0, middle.1 + i32::from(cell.at.1) * STEP.1);
    for cell in cells {
        for &(across, down) in &cell.exit_steps {
            let is_known =
                cells.iter().any(|other| other.at == (cell.at.0.wrapping_add(across), cell.at.1.wrapping_add(down)));
            let (from, way) =
                (Vec2f::from(centre(cell)), Vec2f::from((i32::from(across) * STEP.0, i32::from(down) * STEP.1)));
            let (reach, colour) = if is_known { (1.0, THREAD) } else { (0.56, theme::FAINT) };
            canvas.shape(Sdf::line(from, from + way * reach, 2.0, colour));
        }
    }
    for cell in cells {
        let (x, y) = centre(cell);
        let room = Rect::new(x - 8, y - 6, 16, 12);
        let is_here = cell.at == (0, 0);
        theme::rounded(
            canvas,
            room,
            if cell.lockers {
                theme::GREEN
            } else if is_here {
                theme::INK
            } else {
                theme::EDGE
            },
        );
        canvas.fill(room.inset(1, 1), if is_here { theme::GOLD } else { theme::RAISED });
        let apart = if cell.up && cell.down { 3 } else { 0 };
        for (_, way) in [(cell.up, -1), (cell.down, 1)].into_iter().filter(|&(leads, _)| leads) {
            let corners = [(-3, -2 * way), (3, -2 * way), (0, 3 * way)]
                .map(|(across, down)| Vec2f::from((x + across + apart * way, y + down)));
            canvas.shape(Sdf::polygon(corners, if is_here { theme::NIGHT } else { theme::CYAN }));
        }
    }
}
