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
const LIST: i32 = 190;

/// How many of the first three have been called after so many seconds.
pub fn called(seconds: f32) -> u32 {
    CALLED_AT.iter().filter(|&&time| seconds >= time).count() as u32
}

/// `note` says what the Cup has added to the trophy table.
pub fn draw(canvas: &mut Canvas, area: Rect, state: &CupState, note: &str, seconds: f32, cx: &Context) {
    let (headline, rest) = area.split_top(24);
    let (rest, foot) = rest.split_bottom(16);
    let (stage, list) = rest.split_right(if state.entrants.len() > 3 { LIST } else { 0 });
    let is_decided = seconds >= WINNER_AT;
    canvas.label(
        headline,
        if is_decided { verdict(state) } else { "And the Cup goes to…".to_owned() },
        theme::HEADING.centred(),
    );
    let steps = stage.centred(3 * STEP_WIDTH, stage.h);
    for ((entrant, column), called_at) in state.entrants.iter().zip([1, 0, 2]).zip(CALLED_AT) {
        draw_step(canvas, steps.cell((3, 1), column).inset(2, 0), entrant, state.place(entrant), seconds - called_at);
    }
    canvas.fill(Rect { y: steps.bottom(), h: 3, ..steps }, theme::EDGE);
    if !list.is_empty() {
        draw_others(canvas, list.split_left(4).1, state);
    }
    if is_decided {
        canvas.label(foot.translated((0, 5)), note, theme::PROSE.coloured(theme::GREEN).centred());
        if cx.prefs.is_on(&FLASHES) {
            draw_confetti(canvas, area, seconds - WINNER_AT);
        }
    }
}

fn verdict(state: &CupState) -> String {
    let winners: Vec<&Entrant> = state.entrants.iter().filter(|entrant| state.place(entrant) == 1).collect();
    match winners[..] {
        [winner] => format!("{} takes the Cup!", winner.player.name),
        [one, other] => format!("{} and {} share the Cup!", one.player.name, other.player.name),
        _ => format!("{} share the Cup!", winners.len()),
    }
}

/// `seconds` are since the entrant was called.
fn draw_step(canvas: &mut Canvas, area: Rect, Entrant { player, score }: &Entrant, place: u8, seconds: f32) {
    if seconds < 0.0 {
        return;
    }
    let (rank, risen) = (usize::from(place.clamp(1, 3) - 1), (seconds / RISE_TIME).min(1.0));
    let height = (area.h - 130).min(150) * [10, 7, 5][rank] / 10;
    let (above, step) = area.split_bottom((height as f32 * risen * (2.0 - risen)) as i32);
    if place == 1 {
        let at = |x: i32, y: i32| Vec2f::from((x, y));
        let top = area.centre().0;
        let beam = [at(top - 14, area.y), at(top + 14, area.y), at(area.right(), step.y), at(area.x, step.y)];
        canvas.shape(Sdf::polygon(beam, theme::GOLD.faded(0.16)));
    }
    canvas.gradient(step, METALS[rank], METALS[rank].lerp(theme::NIGHT, 0.6));
    canvas.clipped(step, |canvas| {
        let (number, rest) = Rect { h: height, ..step }.split_top(28);
        canvas.label(number, place, theme::LABEL.sized(3).coloured(theme::NIGHT).centred());
        let points = format_args!("{} points", score.points);
        canvas.label(rest.split_top(14).0, points, theme::LABEL.coloured(theme::NIGHT).centred());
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

/// Lists those off the podium, as many as fit.
fn draw_others(canvas: &mut Canvas, area: Rect, state: &CupState) {
    const LINE: i32 = 14;
    let others = &state.entrants[3..];
    let shown = others.len().min(((area.h - 12) / LINE) as usize);
    let panel = area.split_bottom(shown as i32 * LINE + 12).1;
    theme::panel(canvas, panel);
    for (row, entrant) in others[..shown].iter().enumerate() {
        let (place, rest) = panel.inset(5, 6).cell((1, shown as i32), row).split_left(30);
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
