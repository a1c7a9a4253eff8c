//! The standings after a leg: its points are counted up, and the lines move to their new places.
//!
//! After the final they stay where they were, and the totals of the best two are kept back for the ceremony.

use std::cmp::Reverse;
use std::fmt::{self, Display};

use super::state::{CupState, Entrant};
use crate::arcade::ScoreLine;
use crate::gfx::{Canvas, Rect};
use crate::play::Cup;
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

/// The points past which the standings must not count an entrant, or they would tell who has won the Cup.
fn secret_from(state: &CupState, entrant: &Entrant) -> Option<u32> {
    let second = state.entrants.get(1).filter(|_| state.is_over)?.score.points;
    (entrant.score.points >= second).then_some(second.max(steps(entrant)[0]))
}

fn shown_points(state: &CupState, entrant: &Entrant, seconds: f32) -> f32 {
    let counted = |from: f32| ((seconds - from) / COUNT_TIME).clamp(0.0, 1.0);
    let most = secret_from(state, entrant).unwrap_or(u32::MAX);
    let [before, earned, now] = steps(entrant).map(|points| points.min(most) as f32);
    before + (earned - before) * counted(COUNTS_AT) + (now - earned) * counted(CLOSES_UP_AT)
}

/// All the points that are on show after so many seconds, for the sound of counting.
pub fn points_counted(state: &CupState, seconds: f32) -> u32 {
    state.entrants.iter().map(|entrant| shown_points(state, entrant, seconds)).sum::<f32>() as u32
}

/// `results` are those of the leg's last round, if this PC saw it.
pub fn draw(canvas: &mut Canvas, area: Rect, state: &CupState, results: &[ScoreLine], seconds: f32) {
    let is_closing_up = closes_up(state) && seconds >= CLOSES_UP_AT - 0.4;
    let (heading, table) = area.split_top(38);
    draw_heading(canvas, heading, state, is_closing_up);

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
        // After the final the entrants are in the ceremony's order, so ties go by name.
        let key = |index: usize| {
            let entrant = &state.entrants[index];
            (steps(entrant)[step], Reverse((state.is_over.then_some(&*entrant.player.name), index)))
        };
        (0..state.entrants.len()).filter(|&other| key(other) > key(index)).count() as i32
    };
    let moved = ((seconds - COUNTS_AT - COUNT_TIME) / MOVE_TIME).clamp(0.0, 1.0);
    let eased = moved * moved * (3.0 - 2.0 * moved);
    let best = state.entrants.first().map_or(0, |entrant| entrant.score.points).max(1);
    let has_heats = results.iter().any(|result| result.total != result.gained);
    for (index, entrant) in state.entrants.iter().enumerate().rev() {
        let (from, to) = (line_at(row_of(index, 0)), line_at(row_of(index, usize::from(!state.is_over))));
        let slide = |from: i32, to: i32| from + ((to - from) as f32 * eased).round() as i32;
        let line = Rect { x: slide(from.x, to.x), y: slide(from.y, to.y), ..to };
        let result = results.iter().find(|result| result.player.name == entrant.player.name);
        let place = Ordinal(state.place_in_leg(entrant));
        let reason = match result {
            _ if is_closing_up => Reason::CatchUp(entrant.score.caught_up),
            Some(result) if !has_heats => Reason::Result(place, &result.result),
            _ => Reason::Place(place),
        };
        let line_state = Line {
            entrant,
            place: (moved >= 1.0 && !state.is_over).then(|| state.place(entrant)),
            points: shown_points(state, entrant, seconds),
            is_secret: seconds >= COUNTS_AT + COUNT_TIME && secret_from(state, entrant).is_some(),
            best,
            gain: if is_closing_up { entrant.score.caught_up } else { entrant.score.gained },
            reason,
        };
        line_state.draw(canvas, line);
    }
}

/// Says what has happened, and under that the rule by which it is scored.
fn draw_heading(canvas: &mut Canvas, area: Rect, state: &CupState, is_closing_up: bool) {
    let (headline, rule) = area.split_top(20);
    let (large, small) = (theme::HEADING.centred(), theme::PROSE.centred());
    if is_closing_up {
        canvas.label(headline, "Catch-up bonus!", large);
        canvas.label(rule, "All gaps shrink alike, until the last could catch the leader in the final.", small);
        return;
    }
    let most = state.entrants.iter().map(|entrant| entrant.score.gained).max().unwrap_or(0);
    let mut winners = state.entrants.iter().filter(|entrant| most > 0 && entrant.score.gained == most);
    let leg = if state.is_over { "final" } else { "leg" };
    match (winners.next(), winners.next(), winners.count()) {
        (None, ..) => canvas.label(headline, format_args!("Nobody wins the {leg}"), large),
        (Some(winner), None, _) => canvas.label(headline, format_args!("{} wins the {leg}", winner.player.name), large),
        (Some(one), Some(other), 0) => {
            canvas.label(headline, format_args!("{} and {} tie", one.player.name, other.player.name), large)
        }
        (.., more) => canvas.label(headline, format_args!("{} players share the {leg}", more + 2), large),
    };
    if state.is_over {
        let words = format_args!("Each player that you beat in the final is {} points.", Cup::FINAL_FACTOR);
        canvas.label(rule, words, small.coloured(theme::PINK));
    } else {
        canvas.label(rule, "Each player that you beat in a leg is a point.", small);
    }
}

/// What a line's gain is for.
enum Reason<'a> {
    /// A place in the leg.
    Place(Ordinal),
    /// The same with the game's own words, in a leg of one round.
    Result(Ordinal, &'a str),
    /// So many points from closing up for the final.
    CatchUp(u32),
}

impl Display for Reason<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(place) => write!(out, "{place} in this leg"),
            Self::Result(place, result) => write!(out, "{place} in this leg: {result}"),
            Self::CatchUp(0) => Ok(()),
            Self::CatchUp(_) => out.write_str("catch-up bonus"),
        }
    }
}

/// One line of the standings, at one instant.
struct Line<'a> {
    entrant: &'a Entrant,
    /// `None` until the lines have come to rest.
    place: Option<u8>,
    points: f32,
    /// Whether the total is kept back for the ceremony.
    is_secret: bool,
    /// The leader's points, which fill a bar.
    best: u32,
    gain: u32,
    reason: Reason<'a>,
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
        let (reason, bar) = rest.split_left(if rest.w > 280 { 200 } else { 0 });
        if !reason.is_empty() {
            canvas.label(reason, &self.reason, theme::MEDIUM);
        }
        let bar = bar.inset(4, 0).centred(bar.w - 8, (area.h - 4).min(14));
        theme::meter(canvas, bar, self.points / self.best as f32, colour_of(player).visible());
        if self.gain > 0 {
            canvas.label(gain, format_args!("+{}", self.gain), theme::LABEL.coloured(theme::GREEN).right());
        }
        let style = theme::LABEL.sized(1 + i32::from(is_tall)).coloured(theme::GOLD).right();
        if self.is_secret {
            canvas.label(total, "?", style);
        } else {
            canvas.label(total, self.points as u32, style);
        }
    }
}
