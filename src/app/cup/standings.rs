//! The standings after a leg: its points are counted up, and the lines move to their new places.

use super::state::{CupState, Entrant};
use crate::arcade::ScoreLine;
use crate::gfx::{Canvas, Rect};
use crate::ui::{Ordinal, badge, colour_of, theme};

/// The seconds at which the leg's points begin to count, and at which the field begins to close up for the final.
const COUNTS_AT: f32 = 0.9;
const CLOSES_UP_AT: f32 = 3.6;
const COUNT_TIME: f32 = 1.0;
const MOVE_TIME: f32 = 0.6;
const NAME: i32 = 148;
const LOWEST_LINE: i32 = 13;
const HIGHEST_LINE: i32 = 40;

/// The seconds after which all is still.
pub fn length(state: &CupState) -> f32 {
    COUNT_TIME + MOVE_TIME + if closes_up(state) { CLOSES_UP_AT } else { COUNTS_AT }
}

fn closes_up(state: &CupState) -> bool {
    state.entrants.iter().any(|entrant| entrant.score.caught_up > 0)
}

/// An entrant's points before the leg, after it, and after closing up.
fn steps(Entrant { score, .. }: &Entrant) -> [u32; 3] {
    let earned = score.points.saturating_sub(score.caught_up);
    [earned.saturating_sub(score.gained), earned, score.points]
}

fn shown_points(entrant: &Entrant, seconds: f32) -> f32 {
    let counted = |from: f32| ((seconds - from) / COUNT_TIME).clamp(0.0, 1.0);
    let [before, earned, now] = steps(entrant).map(|points| points as f32);
    before + (earned - before) * counted(COUNTS_AT) + (now - earned) * counted(CLOSES_UP_AT)
}

/// All the points that are on show after so many seconds, for the sound of counting.
pub fn points_counted(state: &CupState, seconds: f32) -> u32 {
    state.entrants.iter().map(|entrant| shown_points(entrant, seconds)).sum::<f32>() as u32
}

/// `results` are those of the leg's last round, if this PC saw it.
pub fn draw(canvas: &mut Canvas, area: Rect, state: &CupState, results: &[ScoreLine], seconds: f32) {
    let is_closing_up = closes_up(state) && seconds >= CLOSES_UP_AT - 0.4;
    let (headline, table) = area.split_top(24);
    let winners: Vec<&Entrant> = leg_winners(state).collect();
    let words = match winners[..] {
        _ if is_closing_up => "The field closes up for the final!".to_owned(),
        [winner] => format!("{} wins the leg", winner.player.name),
        [] => "Nobody wins the leg".to_owned(),
        _ => format!("{} share the leg", winners.len()),
    };
    canvas.label(headline.split_bottom(6).0, words, theme::HEADING.centred());

    let count = state.entrants.len().max(1) as i32;
    let columns = if count * LOWEST_LINE <= table.h - 8 { 1 } else { 2 };
    let rows = (count + columns - 1) / columns;
    let height = ((table.h - 8) / rows).min(HIGHEST_LINE);
    let panel = table.centred(table.w, rows * height + 8);
    theme::panel(canvas, panel);
    let line_at = |row: i32| {
        let column = panel.inset(4, 4).cell((columns, 1), (row / rows) as usize);
        Rect { y: column.y + row % rows * height, h: height, ..column }.inset(2, height / 12)
    };
    // The order before the leg and after it. Closing up changes no order.
    let row_of = |index: usize, step: usize| {
        let key = |index: usize| (steps(&state.entrants[index])[step], std::cmp::Reverse(index));
        (0..state.entrants.len()).filter(|&other| key(other) > key(index)).count() as i32
    };
    let moved = ((seconds - COUNTS_AT - COUNT_TIME) / MOVE_TIME).clamp(0.0, 1.0);
    let eased = moved * moved * (3.0 - 2.0 * moved);
    let best = state.entrants.first().map_or(0, |entrant| entrant.score.points).max(1);
    for (index, entrant) in state.entrants.iter().enumerate().rev() {
        let (from, to) = (line_at(row_of(index, 0)), line_at(row_of(index, 1)));
        let slide = |from: i32, to: i32| from + ((to - from) as f32 * eased).round() as i32;
        let line = Rect { x: slide(from.x, to.x), y: slide(from.y, to.y), ..to };
        let result = results.iter().find(|result| result.player.name == entrant.player.name);
        let is_match = results.iter().any(|result| result.total != result.gained);
        let result = match result {
            Some(_) if is_match => format!("beat {} in all", entrant.score.heat_points),
            result => result.map_or(String::new(), |result| result.result.clone()),
        };
        let line_state = Line {
            entrant,
            place: (moved >= 1.0).then(|| state.place(entrant)),
            points: shown_points(entrant, seconds),
            best,
            gain: if is_closing_up { entrant.score.caught_up } else { entrant.score.gained },
            result: &result,
        };
        line_state.draw(canvas, line);
    }
}

fn leg_winners(state: &CupState) -> impl Iterator<Item = &Entrant> {
    let most = state.entrants.iter().map(|entrant| entrant.score.gained).max().unwrap_or(0);
    state.entrants.iter().filter(move |entrant| most > 0 && entrant.score.gained == most)
}

/// One line of the standings, at one instant.
struct Line<'a> {
    entrant: &'a Entrant,
    /// `None` until the lines have come to rest.
    place: Option<u8>,
    points: f32,
    /// The leader's points, which fill a bar.
    best: u32,
    gain: u32,
    result: &'a str,
}

impl Line<'_> {
    fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (player, is_tall) = (&self.entrant.player, area.h >= 20);
        theme::rounded(canvas, area, theme::RAISED);
        let (place, rest) = area.inset(4, 0).split_left(38);
        let (name, rest) = rest.split_left(NAME);
        let (rest, total) = rest.split_right(if is_tall { 52 } else { 28 });
        let (rest, gain) = rest.split_right(30);
        if let Some(number) = self.place {
            let colour = if number == 1 { theme::GOLD } else { theme::DIM };
            canvas.label(place, Ordinal(number), theme::LABEL.coloured(colour));
        }
        badge::name(canvas, player, name);
        let (result, bar) = rest.split_left(if rest.w > 240 { 136 } else { 0 });
        if !result.is_empty() {
            canvas.label(result, self.result, theme::PROSE);
        }
        let bar = bar.inset(4, 0).centred(bar.w - 8, (area.h - 4).min(14));
        theme::meter(canvas, bar, self.points / self.best as f32, colour_of(player).visible());
        if self.gain > 0 {
            canvas.label(gain, format_args!("+{}", self.gain), theme::LABEL.coloured(theme::GREEN).right());
        }
        let style = theme::LABEL.sized(1 + i32::from(is_tall)).coloured(theme::GOLD).right();
        canvas.label(total, self.points as u32, style);
    }
}
