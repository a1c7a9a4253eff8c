//! The scoreboard and the news of who crashed into whom: beside the arena in a wide window, else above it.

use crate::games::worms::{CrashCause, Worms};
use crate::gfx::{CachedLayer, Canvas, Point, Rect, Style};
use crate::sim::{PlayerInfo, Seat, Sim};
use crate::ui::{Clock, badge, colour_of, theme};

const SIDE_WIDTH: i32 = 140;
const ROW: i32 = 16;
const NEWS_LINE: i32 = 11;
const MAX_IN_A_ROW: usize = 15;

pub fn obstacle_name(cause: CrashCause) -> &'static str {
    match cause {
        CrashCause::Border => "the border",
        CrashCause::Wall => "a wall",
        CrashCause::Worm(_) => "itself",
        CrashCause::Tangle => "a tangle",
    }
}

/// The scoreboard, and the list of crashes.
pub struct Hud {
    /// Points from earlier rounds.
    standings: Vec<u32>,
    /// The match's round, from 1.
    number: u32,
    /// Seats, the leader first.
    ranking: Vec<Seat>,
    /// Seats that have crashed, the latest first.
    news: Vec<Seat>,
    /// How often those have been brought up to date.
    notices: u32,
    memo: CachedLayer,
}

impl Hud {
    pub fn new(standings: &[u32], seats: usize, round: u32) -> Self {
        let standings = (0..seats).map(|seat| standings.get(seat).copied().unwrap_or(0)).collect();
        Self {
            standings,
            number: round.saturating_add(1),
            ranking: (0..seats).collect(),
            news: Vec::with_capacity(seats),
            notices: 0,
            memo: CachedLayer::default(),
        }
    }

    fn score(standings: &[u32], round: &Worms, seat: Seat) -> u32 {
        standings[seat].saturating_add(round.worms()[seat].points.into())
    }

    /// Call it at the start, after a crash and after a jump.
    pub fn notice(&mut self, round: &Worms) {
        let (standings, worms) = (&self.standings, round.worms());
        // Team mates who tie stay together.
        let key = |seat: Seat| {
            round.teams().side(seat) as i64 - i64::from(Self::score(standings, round, seat)) * worms.len() as i64
        };
        self.ranking.sort_unstable_by_key(|&seat| (key(seat), seat));
        self.notices += 1;
        self.news.clear();
        self.news.extend((0..worms.len()).filter(|&seat| !worms[seat].is_alive()));
        self.news.sort_unstable_by_key(|&seat| (worms[seat].crash.map_or(1, |crash| -i64::from(crash.tick)), seat));
    }

    /// Its own part of `area` and the arena's, whichever way leaves the arena larger.
    pub fn share(&self, area: Rect, arena: Point) -> (Rect, Rect) {
        let (top, below) = area.split_top(ROW * (1 + self.ranking.len().div_ceil(MAX_IN_A_ROW) as i32));
        let (left, side) = area.split_right(SIDE_WIDTH);
        if left.fit(arena).w >= below.fit(arena).w { (side, left) } else { (top, below) }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, round: &Worms, players: &[PlayerInfo]) {
        let training = (self.ranking.len() == 1).then(|| (round.step_time() * round.ticks()).as_secs());
        let mut memo = std::mem::take(&mut self.memo);
        let key = (self.notices, training, players.first().map(colour_of));
        memo.draw(canvas, area, key, |canvas| self.draw_board(canvas, round, players));
        self.memo = memo;
    }

    fn draw_board(&self, canvas: &mut Canvas, round: &Worms, players: &[PlayerInfo]) {
        let area = canvas.area();
        canvas.fill(area, theme::PANEL);
        let (area, seats) = (area.inset(5, 0), self.ranking.len());
        if area.h > area.w {
            let (heading, rest) = area.split_top(2 * ROW);
            canvas.label(heading.split_top(ROW + 4).0, "WORM RACE", theme::HEADING.sized(1).centred());
            self.draw_goal(canvas, heading.split_top(ROW).1, round, theme::SMALL.centred());
            let pitch = ((rest.h - 3 * NEWS_LINE) / seats as i32).clamp(9, ROW + 4);
            let (scores, news) = rest.split_top(pitch * seats as i32 + 4);
            for (line, &seat) in (0..).zip(&self.ranking) {
                self.draw_score(canvas, Rect { y: scores.y + line * pitch, h: pitch, ..scores }, round, players, seat);
            }
            canvas.fill(news.split_top(1).0, theme::RAISED);
            for (line, &seat) in (0..(news.h - 3) / NEWS_LINE).zip(&self.news) {
                draw_crash(
                    canvas,
                    Rect { y: news.y + 3 + line * NEWS_LINE, h: NEWS_LINE, ..news },
                    round,
                    players,
                    seat,
                    theme::SMALL,
                );
            }
        } else {
            let (scores, foot) = area.split_bottom(ROW);
            let rows = seats.div_ceil(MAX_IN_A_ROW);
            let grid = (seats.div_ceil(rows).max(4) as i32, rows as i32);
            for (index, &seat) in self.ranking.iter().enumerate() {
                let cell = scores.cell(grid, index);
                self.draw_score(canvas, cell.split_right(cell.w / 10).0.translated((0, 1)), round, players, seat);
            }
            let (news, goal) = foot.split_right(190);
            self.draw_goal(canvas, goal, round, theme::PROSE.right());
            if let Some(&seat) = self.news.first() {
                draw_crash(canvas, news, round, players, seat, theme::PROSE);
            }
        }
    }

    fn draw_goal(&self, canvas: &mut Canvas, area: Rect, round: &Worms, style: Style) {
        match self.ranking.len() {
            1 => canvas.label(area, format_args!("Training  {}", Clock(round.step_time() * round.ticks())), style),
            _ => canvas.label(area, format_args!("Round {}, first to {}", self.number, round.teams().target()), style),
        };
    }

    fn draw_score(&self, canvas: &mut Canvas, area: Rect, round: &Worms, players: &[PlayerInfo], seat: Seat) {
        let (player, is_alive) = (&players[seat], round.worms()[seat].is_alive());
        let colour = colour_of(player).visible().lerp(theme::PANEL, if is_alive { 0.0 } else { 0.55 });
        let (mark, rest) = area.split_left(14);
        canvas.shape(badge::shape(
            player.shape,
            (mark.x + 5, mark.centre().1).into(),
            (area.h as f32 / 2.4).min(5.0),
            colour,
        ));
        let style = theme::LABEL.coloured(if is_alive { theme::GOLD } else { theme::FAINT });
        let points = Self::score(&self.standings, round, seat);
        if rest.w < 56 {
            canvas.label(rest, points, if points < 100 { style } else { theme::SMALL.coloured(style.colour) });
            return;
        }
        let (score, name) = rest.split_left(if round.teams().target() < 80 { 21 } else { 29 });
        canvas.label(score.split_right(4).0, points, style.right());
        let style = theme::or_small(theme::LABEL, &player.name, name.w);
        canvas.label(name.split_left(2).1, &player.name, style.coloured(colour));
    }
}

fn draw_crash(canvas: &mut Canvas, mut area: Rect, round: &Worms, players: &[PlayerInfo], seat: Seat, style: Style) {
    let Some(crash) = round.worms()[seat].crash else { return };
    let named = |seat: Seat| (&*players[seat].name, colour_of(&players[seat]).visible());
    let what = match crash.cause {
        CrashCause::Worm(other) if usize::from(other) != seat => named(other.into()),
        cause => (obstacle_name(cause), theme::DIM),
    };
    for (words, colour) in [named(seat), ("hit", theme::DIM), what] {
        area = area.split_left(canvas.label(area, words, style.coloured(colour)) + 3 * style.size).1;
    }
}
