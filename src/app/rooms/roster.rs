//! The list of everybody in a room, with how each stands.

use super::frontend::Room;
use crate::gfx::{Canvas, Colour, Rect};
use crate::net::{Member, MemberKind, PlayerId, PlayerStatus};
use crate::play::Score;
use crate::sim::PlayerInfo;
use crate::ui::{badge, theme};

const LINE: i32 = 16;
const TIGHT_LINE: i32 = 11;
/// A line that is narrower than this is set in small letters.
const ROOMY: i32 = 250;

fn words(state: PlayerStatus) -> (String, Colour) {
    match state {
        PlayerStatus::NotReady => ("not ready".into(), theme::ORANGE),
        PlayerStatus::Ready => ("ready".into(), theme::GREEN),
        PlayerStatus::Playing => ("playing".into(), theme::CYAN),
        PlayerStatus::Zombie => ("zombie".into(), theme::PINK),
        PlayerStatus::Watching => ("watching".into(), theme::DIM),
        PlayerStatus::Away => ("away".into(), theme::FAINT),
        PlayerStatus::Downloading { percent } => (format!("loading {percent}%"), theme::GOLD),
        PlayerStatus::LacksLevel => ("cannot load".into(), theme::RED),
    }
}

/// For two columns, which is as many as leave room for every ping.
pub fn min_height(room: &Room) -> i32 {
    room.lobby().members.iter().map(|member| member.places().max(1)).sum::<usize>().div_ceil(2) as i32 * TIGHT_LINE
}

/// In as many columns as it takes.
pub fn draw(canvas: &mut Canvas, area: Rect, room: &Room) {
    let players = || {
        let members = room.lobby().members.iter();
        members.flat_map(|member| {
            (0..member.places().max(1)).filter_map(move |index| Some((member, index, member.players.get(index)?)))
        })
    };
    let count = players().count() as i32;
    let columns = (count - 1) / (area.h / TIGHT_LINE).max(1) + 1;
    let rows = ((count + columns - 1) / columns.max(1)).max(1);
    let height = (area.h / rows).min(LINE);
    for (place, (member, index, player)) in (0..).zip(players()) {
        let column = area.cell((columns, 1), (place / rows) as usize).inset(1, 0);
        let line = Rect { y: column.y + place % rows * height, h: height, ..column };
        if member.id == room.me() {
            canvas.fill(line, theme::RAISED);
        }
        draw_line(canvas, line.inset(3, 0), room, (member, index, player));
    }
}

fn draw_line(canvas: &mut Canvas, area: Rect, room: &Room, (member, index, player): (&Member, usize, &PlayerInfo)) {
    // Whoever starts the round has no ready mark to set.
    let starts = member.id == room.lobby().state.host && room.lobby().state.auto_start.is_none();
    let (state, colour) = match room.player_status(member, index) {
        PlayerStatus::NotReady if starts => words(PlayerStatus::Ready),
        state => words(state),
    };
    let roomy = area.w >= ROOMY;
    let has_scores = room.lobby().state.director.rounds_scored() > 0;
    let (rest, link) = area.split_right(if area.w >= 150 { 30 } else { 0 });
    let (rest, doing) = rest.split_right(if roomy { 96 } else { theme::SMALL.width(&state).max(34) + 3 });
    let (name, points) = rest.split_right(i32::from(has_scores) * if roomy { 30 } else { 13 });
    badge::name(canvas, player, name);
    if has_scores && member.places() > 0 {
        let style = if roomy { theme::LABEL } else { theme::SMALL };
        let score = room.lobby().state.director.score(PlayerId { member: member.id, index: index as u8 });
        canvas.label(points, score.points, style.coloured(theme::GOLD).right());
    }
    canvas.label(doing, state, if roomy { theme::PROSE } else { theme::SMALL }.coloured(colour).right());
    let small = theme::SMALL.right();
    match room.ping(member.id).map(|ping| ping.as_millis()) {
        _ if link.is_empty() || member.away => 0,
        _ if member.id == room.lobby().state.host => canvas.label(link, "host", small.coloured(theme::GOLD)),
        _ if member.kind == MemberKind::Bot => canvas.label(link, "bot", small),
        Some(ms @ 200..) => canvas.label(link, format_args!("{ms} ms"), small.coloured(theme::ORANGE)),
        Some(ms) => canvas.label(link, format_args!("{ms} ms"), small),
        None => 0,
    };
}

/// Names and points, best first.
pub fn draw_standings(canvas: &mut Canvas, area: Rect, standings: &[(&PlayerInfo, Score)]) {
    let columns = if standings.len() as i32 * LINE > area.h { 3 } else { 1 };
    let area = if columns == 1 { area.centred(220, area.h) } else { area };
    let rows = (standings.len() as i32 + columns - 1) / columns;
    for (place, (player, score)) in (0..).zip(standings) {
        let column = area.cell((columns, 1), (place / rows) as usize).inset(8, 0);
        let height = (area.h / rows).min(LINE);
        let (name, points) = Rect { y: column.y + place % rows * height, h: height, ..column }.split_right(34);
        badge::name(canvas, player, name);
        canvas.label(points, score.points, theme::LABEL.coloured(theme::GOLD).right());
    }
}
