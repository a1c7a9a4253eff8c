//! The end of a Cup: the podium rises step by step, and the trophy comes down to the winner.

use super::state::{CupState, Entrant};
use crate::arcade::podium::{METALS, trophy};
use crate::gfx::{Canvas, Rect, Sdf, Vec2f};
use crate::prefs::FLASHES;
use crate::sim::Rng;
use crate::ui::{Context, Ordinal, badge, colour_of, theme};

/// The seconds at which the first, the second and the third are called.
const CALLED_AT: [f32; 3] = [4.2, 2.2, 0.7];
const RISE_TIME: f32 = 0.6;
pub const WINNER_AT: f32 = CALLED_AT[0];
/// The seconds after which all is still.
pub const LENGTH: f32 = WINNER_AT + 2.0;
const CONFETTI: u32 = 70;
const CONFETTI_TIME: f32 = 12.0;
const STEP_WIDTH: i32 = 140;
/// The list of those off the podium: the size of an entry, and the height that it leaves for the podium.
const ENTRY: (i32, i32) = (190, 14);
const MIN_STAGE: i32 = 204;

/// Those who share a place are called together, so that no winner is seen early.
fn called_at(place: u8) -> f32 {
    CALLED_AT[usize::from(place.clamp(1, 3) - 1)]
}

/// How many of the first three have been called after so many seconds.
pub fn called(state: &CupState, seconds: f32) -> u32 {
    state.entrants.iter().take(3).filter(|entrant| seconds >= called_at(state.place(entrant))).count() as u32
}

/// `note` says what the Cup has added to the trophy table.
pub fn draw(canvas: &mut Canvas, area: Rect, state: &CupState, note: &str, seconds: f32, cx: &Context) {
    let (headline, rest) = area.split_top(24);
    let (rest, foot) = rest.split_bottom(16);
    let others = state.entrants.get(3..).unwrap_or_default();
    let columns = (others.len() as i32).min(rest.w / ENTRY.0).max(1);
    let rows = ((others.len() as i32 + columns - 1) / columns).min((rest.h - MIN_STAGE - 14) / ENTRY.1);
    let (stage, list) = rest.split_bottom(if rows > 0 { rows * ENTRY.1 + 14 } else { 0 });
    let is_decided = seconds >= WINNER_AT;
    if is_decided {
        draw_verdict(canvas, headline, state);
    } else {
        canvas.label(headline, "And the Cup goes to…", theme::HEADING.centred());
    }
    let steps = stage.centred(3 * STEP_WIDTH, stage.h);
    for (entrant, column) in state.entrants.iter().zip([1, 0, 2]) {
        draw_step(canvas, steps.cell((3, 1), column).inset(2, 0), state, entrant, seconds);
    }
    canvas.fill(Rect { y: steps.bottom(), h: 3, ..steps }, theme::EDGE);
    if !list.is_empty() {
        draw_others(canvas, list.split_top(6).1.centred(columns * ENTRY.0 + 10, list.h - 6), (columns, rows), state);
    }
    if is_decided {
        canvas.label(foot.translated((0, 5)), note, theme::PROSE.coloured(theme::GREEN).centred());
        if cx.prefs.is_on(&FLASHES) {
            draw_confetti(canvas, area, seconds - WINNER_AT);
        }
    }
}

fn draw_verdict(canvas: &mut Canvas, area: Rect, state: &CupState) {
    let winners = state.entrants.iter().filter(|entrant| state.place(entrant) == 1).count();
    let style = theme::HEADING.centred();
    match &state.entrants[..winners] {
        [winner] => canvas.label(area, format_args!("{} takes the Cup!", winner.player.name), style),
        [one, other] => {
            canvas.label(area, format_args!("{} and {} share the Cup!", one.player.name, other.player.name), style)
        }
        _ => canvas.label(area, format_args!("{winners} share the Cup!"), style),
    };
}

/// `seconds` are since the ceremony began.
fn draw_step(canvas: &mut Canvas, area: Rect, state: &CupState, entrant: &Entrant, seconds: f32) {
    let (Entrant { player, score, .. }, place) = (entrant, state.place(entrant));
    let seconds = seconds - called_at(place);
    if seconds < 0.0 {
        return;
    }
    let (rank, risen) = (usize::from(place.clamp(1, 3) - 1), (seconds / RISE_TIME).min(1.0));
    let height = (area.h - 130).clamp(80, 150) * [10, 8, 7][rank] / 10;
    let (above, step) = area.split_bottom((height as f32 * risen * (2.0 - risen)) as i32);
    if place == 1 {
        let at = |x: i32, y: i32| Vec2f::from((x, y));
        let top = area.centre().0;
        let beam = [at(top - 14, area.y), at(top + 14, area.y), at(area.right(), step.y), at(area.x, step.y)];
        canvas.shape(Sdf::polygon(beam, theme::GOLD.faded(0.16)));
    }
    canvas.gradient(step, METALS[rank], METALS[rank].lerp(theme::NIGHT, 0.4));
    canvas.clipped(step, |canvas| {
        let (number, rest) = Rect { h: height, ..step }.split_top(28);
        canvas.label(number, place, theme::LABEL.sized(3).coloured(theme::NIGHT).centred());
        let (points, rest) = rest.split_top(14);
        let unit = if score.points == 1 { "point" } else { "points" };
        canvas.label(points, format_args!("{} {unit}", score.points), theme::LABEL.coloured(theme::NIGHT).centred());
        if state.entrants.iter().any(|other| other.score.points == score.points && other.merit < entrant.merit) {
            canvas.label(rest.split_top(13).0, "and the better final", theme::MEDIUM.coloured(theme::NIGHT).centred());
        }
    });
    let (rest, emblem) = above.split_bottom(46);
    let (rest, name) = rest.split_bottom(16);
    badge::emblem(canvas, player, emblem.centre().into(), 18.0);
    canvas.label(name, &player.name, theme::LABEL.coloured(colour_of(player).visible()).shadowed().centred());
    if place == 1 {
        let fallen = ((seconds - RISE_TIME) / 1.0).clamp(0.0, 1.0);
        let foot = Vec2f::new(rest.centre().0 as f32, area.y as f32 + (rest.h - 4) as f32 * fallen * (2.0 - fallen));
        canvas.clipped(area, |canvas| trophy(canvas, foot));
    }
}

/// Lists those off the podium, as many as `grid` has cells for.
fn draw_others(canvas: &mut Canvas, panel: Rect, grid: (i32, i32), state: &CupState) {
    theme::panel(canvas, panel);
    for (index, entrant) in state.entrants[3..].iter().take((grid.0 * grid.1) as usize).enumerate() {
        let entry = panel.inset(5, 4).cell(grid, index).inset(4, 0);
        canvas.fill(entry.split_bottom(1).0, theme::RAISED);
        let (place, rest) = entry.inset(4, 0).split_left(28);
        canvas.label(place, Ordinal(state.place(entrant)), theme::SMALL);
        let (name, points) = rest.split_right(20);
        badge::name(canvas, &entrant.player, name);
        canvas.label(points, entrant.score.points, theme::SMALL.coloured(theme::GOLD).right());
    }
}

fn draw_confetti(canvas: &mut Canvas, area: Rect, seconds: f32) {
    let rng = &mut Rng::new(1);
    for piece in 0..CONFETTI {
        let (x, speed, delay) = (rng.between(0, area.w), rng.between(45, 90) as f32, rng.between(0, 50) as f32 / 10.0);
        let (fallen, lap) = ((seconds - delay) * speed, area.h as f32);
        // Each piece falls again from the top, until the time is up.
        let began = delay + (fallen / lap).floor() * lap / speed;
        if fallen >= 0.0 && began < CONFETTI_TIME {
            let sway = ((seconds + delay) * 3.0).sin();
            let piece_area =
                Rect::new(x + (sway * 8.0) as i32, (fallen % lap) as i32, 4, 2 + (sway.abs() * 3.0) as i32);
            let colour = [theme::GOLD, theme::PINK, theme::CYAN, theme::GREEN, theme::INK][piece as usize % 5];
            canvas.fill(piece_area.translated(area.corner()), colour);
        }
    }
}
