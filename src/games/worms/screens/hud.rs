//! The scoreboard, the news of crashes and the key to the pickups: beside the arena in a wide window, else above it.

use std::cmp::Reverse;
use std::time::Duration;

use super::icons::Icons;
use crate::arcade::ViewSetup;
use crate::games::worms::{Challenge, CrashCause, Measure, PickupKind, Score, Worms};
use crate::gfx::{CachedLayer, Canvas, Rect, Style};
use crate::sim::{PlayerInfo, Seat, Sim};
use crate::ui::{Clock, badge, colour_of, theme};

/// The least width of a panel beside the arena, and the least that is left over for there to be two.
const SIDE_WIDTH: i32 = 156;
const TWO_SIDES: i32 = 2 * SIDE_WIDTH;
const ROW: i32 = 16;
const NEWS_LINE: i32 = 12;
const KEY_LINE: i32 = 15;
/// Above the arena: the scores in a row with names, the most such rows, and the scores in a row without.
const NAMED_IN_A_ROW: usize = 4;
const MAX_NAMED_ROWS: usize = 3;
const MAX_IN_A_ROW: usize = 15;
/// The room that the longest name needs.
const NAME_WIDTH: i32 = 96;

/// What a seat's worm did, and to what or whom.
pub fn crash_words(round: &Worms, seat: Seat, cause: CrashCause) -> (&'static str, &str) {
    let design = round.arena_kind().map(|kind| kind.design());
    match cause {
        CrashCause::Border => ("hit", "the border"),
        CrashCause::Wall => ("hit", design.map_or("a wall", |design| design.wall_name)),
        CrashCause::Mover => ("hit", design.map_or("a wall", |design| design.mover_name)),
        CrashCause::Tangle => ("hit", "a tangle"),
        CrashCause::Worm(other) if usize::from(other) == seat => ("hit", "itself"),
        CrashCause::Worm(other) => ("hit", round.name(other.into())),
        CrashCause::Cut(other) => ("cut by", round.name(other.into())),
    }
}

/// What to do, if that is more than to stay alive.
pub fn task(round: &Worms) -> Option<&'static str> {
    let land = "Draw a loop and come home to claim it. Cross a rival's tail to cut it.";
    Challenge::of(round.tuning()).map(|challenge| challenge.task).or(round.tuning().is_land_grab().then_some(land))
}

/// How the screen is shared out.
pub struct Layout {
    pub field: Rect,
    board: Rect,
    /// For the key to the pickups. It may be empty.
    key: Rect,
    is_beside: bool,
}

/// The scoreboard, and the list of crashes.
pub struct Hud {
    title: String,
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
    board: CachedLayer,
    key: CachedLayer,
}

impl Hud {
    pub fn new(show: &ViewSetup<'_, Worms>) -> Self {
        let seats = show.setup.players.len();
        Self {
            title: show.stage.title.clone(),
            standings: (0..seats).map(|seat| show.standings.get(seat).copied().unwrap_or(0)).collect(),
            number: show.setup.round.saturating_add(1),
            ranking: (0..seats).collect(),
            news: Vec::with_capacity(seats),
            notices: 0,
            board: CachedLayer::default(),
            key: CachedLayer::default(),
        }
    }

    /// The match's points, or in a land grab the percent of the ground.
    fn score(standings: &[u32], round: &Worms, seat: Seat) -> u32 {
        match round.tuning().is_land_grab() {
            true => round.ground_share(seat) / 10,
            false => standings[seat].saturating_add(round.worms()[seat].points.into()),
        }
    }

    /// Call it at the start, after a jump, and whenever a score or a worm's fate has changed.
    pub fn notice(&mut self, round: &Worms) {
        let (standings, worms) = (&self.standings, round.worms());
        // Team mates who tie stay together.
        self.ranking.sort_unstable_by_key(|&seat| {
            (Reverse(Self::score(standings, round, seat)), round.teams().side(seat), seat)
        });
        self.notices += 1;
        self.news.clear();
        self.news.extend((0..worms.len()).filter(|&seat| !worms[seat].is_alive()));
        self.news.sort_unstable_by_key(|&seat| (Reverse(worms[seat].crash.map(|crash| crash.tick)), seat));
    }

    /// The columns and rows of scores above the arena.
    fn grid(&self) -> (i32, i32) {
        let seats = self.ranking.len();
        let rows = match seats.div_ceil(NAMED_IN_A_ROW) {
            rows @ ..=MAX_NAMED_ROWS => rows,
            _ => seats.div_ceil(MAX_IN_A_ROW),
        };
        (seats.div_ceil(rows).max(NAMED_IN_A_ROW) as i32, rows as i32)
    }

    /// Shares out `area` in whichever way leaves the arena larger. Panels beside it take all that it does not need.
    pub fn lay_out(&self, area: Rect, round: &Worms) -> Layout {
        let size = round.size().into();
        let (top, below) = area.split_top(ROW * (1 + self.grid().1));
        let width = area.split_right(SIDE_WIDTH).0.inset(4, 4).fit(size).w + 8;
        if width < below.fit(size).w {
            return Layout { field: below, board: top, key: Rect::default(), is_beside: false };
        }
        let spare = area.w - width;
        let (left, rest) = area.split_left(if spare >= TWO_SIDES { spare / 2 } else { 0 });
        let (field, side) = rest.split_left(width);
        let needed = 2 * ROW + 8 + self.ranking.len() as i32 * (ROW + 2) + 4 * NEWS_LINE + 4;
        let (board, under) = side.split_top(needed.min(side.h));
        if left.is_empty() {
            return Layout { field, board, key: under, is_beside: true };
        }
        Layout { field, board: side, key: left, is_beside: true }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, layout: &Layout, round: &Worms, players: &[PlayerInfo], icons: &Icons) {
        let has_clock = self.ranking.len() == 1 || round.tuning().is_land_grab();
        let seconds = has_clock.then(|| (round.step_time() * round.ticks()).as_secs());
        let progress = Challenge::of(round.tuning()).map(|challenge| match challenge.measure {
            Measure::TimeToStars | Measure::TimeAlive => round.star_count().0 as u32,
            _ => challenge.progress(round),
        });
        let mut board = std::mem::take(&mut self.board);
        board.draw(canvas, layout.board, (self.notices, seconds, progress, players.first().map(colour_of)), |canvas| {
            canvas.fill(canvas.area(), theme::PANEL);
            match layout.is_beside {
                true => self.draw_beside(canvas, round, players),
                false => self.draw_above(canvas, round, players),
            }
        });
        self.board = board;
        if !layout.key.is_empty() {
            self.key.draw(canvas, layout.key, (), |canvas| draw_key(canvas, canvas.area(), round, icons));
        }
    }

    fn draw_beside(&self, canvas: &mut Canvas, round: &Worms, players: &[PlayerInfo]) {
        let (heading, rest) = canvas.area().inset(6, 0).split_top(2 * ROW + 8);
        let (title, goal) = heading.split_top(ROW + 4);
        let kind = round.arena_kind().filter(|_| Challenge::of(round.tuning()).is_none());
        canvas.label(title, kind.map_or(&*self.title, |kind| kind.design().title), theme::HEADING.sized(1).centred());
        self.draw_goal(canvas, goal.split_bottom(6).0, round, theme::MEDIUM.centred());
        let seats = self.ranking.len() as i32;
        let pitch = ((rest.h - 3 * NEWS_LINE) / seats).clamp(9, ROW + 2);
        let (scores, news) = rest.split_top(pitch * seats + 4);
        for (line, &seat) in (0..).zip(&self.ranking) {
            self.draw_score(canvas, Rect { y: scores.y + line * pitch, h: pitch, ..scores }, round, players, seat);
        }
        let mut y = news.y;
        for &seat in &self.news {
            if y + 2 * NEWS_LINE <= news.bottom() {
                y += draw_crash(canvas, Rect { y, h: NEWS_LINE, ..news }, round, players, seat, theme::SMALL);
            }
        }
    }

    fn draw_above(&self, canvas: &mut Canvas, round: &Worms, players: &[PlayerInfo]) {
        let (scores, foot) = canvas.area().inset(5, 0).split_bottom(ROW);
        for (index, &seat) in self.ranking.iter().enumerate() {
            self.draw_score(canvas, scores.cell(self.grid(), index).translated((0, 1)), round, players, seat);
        }
        let (news, goal) = foot.split_right(250);
        self.draw_goal(canvas, goal, round, theme::MEDIUM.right());
        match (self.news.first(), round.arena_kind()) {
            (Some(&seat), _) => draw_crash(canvas, news, round, players, seat, theme::MEDIUM),
            (None, Some(kind)) => canvas.label(news, kind.design().title, theme::MEDIUM),
            (None, None) => 0,
        };
    }

    fn draw_goal(&self, canvas: &mut Canvas, area: Rect, round: &Worms, style: Style) {
        let (tuning, number, (taken, stars)) = (round.tuning(), self.number, round.star_count());
        let passed = Duration::from_secs((round.step_time() * round.ticks()).as_secs());
        let length = Duration::from_millis(tuning.land_millis as u64);
        let time = Clock(if tuning.is_land_grab() { length.saturating_sub(passed) } else { passed });
        match Challenge::of(tuning) {
            _ if stars > 0 => canvas.label(area, format_args!("{taken} of {stars} stars   {time}"), style),
            _ if tuning.is_land_grab() => canvas.label(area, format_args!("{time} left"), style.coloured(theme::INK)),
            Some(challenge) if challenge.measure == Measure::TimeAlive => {
                canvas.label(area, format_args!("Alive for {time}"), style)
            }
            Some(challenge) => canvas.label(area, Score(challenge.measure, challenge.progress(round)), style),
            None if self.ranking.len() == 1 => canvas.label(area, format_args!("Training  {time}"), style),
            None if tuning.match_rounds > 0 => {
                canvas.label(area, format_args!("Round {number} of {}", tuning.match_rounds), style)
            }
            None => canvas.label(area, format_args!("Round {number}, first to {}", round.teams().target()), style),
        };
    }

    fn draw_score(&self, canvas: &mut Canvas, area: Rect, round: &Worms, players: &[PlayerInfo], seat: Seat) {
        let (player, is_alive) = (&players[seat], round.worms()[seat].is_alive());
        let colour = colour_of(player).visible().lerp(theme::PANEL, if is_alive { 0.0 } else { 0.55 });
        let (mark, rest) = area.split_left(13);
        let radius = (area.h as f32 / 2.4).min(5.0);
        canvas.shape(badge::shape(player.shape, (mark.x + 5, mark.centre().1).into(), radius, colour));
        let style = theme::LABEL.coloured(if is_alive { theme::GOLD } else { theme::FAINT });
        let (points, unit) =
            (Self::score(&self.standings, round, seat), if round.ground().is_some() { "%" } else { "" });
        let (score, name) = rest.split_left(28);
        if name.w < NAME_WIDTH + 4 {
            canvas.label(rest, format_args!("{points}{unit}"), style);
            return;
        }
        canvas.label(score, format_args!("{points}{unit}"), style.right());
        canvas.label(name.split_left(4).1, &player.name, theme::LABEL.coloured(colour));
    }
}

/// Says what a seat's worm crashed into, going on to a second line if need be. Gives the height used.
pub fn draw_crash(
    canvas: &mut Canvas,
    area: Rect,
    round: &Worms,
    players: &[PlayerInfo],
    seat: Seat,
    style: Style,
) -> i32 {
    let Some(crash) = round.worms()[seat].crash else { return 0 };
    let colour = |seat: Seat| colour_of(&players[seat]).visible();
    let (verb, what) = crash_words(round, seat, crash.cause);
    let blamed = crash.cause.seat().filter(|&other| other != seat).map_or(theme::DIM, colour);
    let mut rest = area;
    for (words, colour) in [(&*players[seat].name, colour(seat)), (verb, theme::DIM), (what, blamed)] {
        if style.width(words) > rest.w {
            rest = Rect { y: rest.bottom(), ..area };
        }
        rest = rest.split_left(canvas.label(rest, words, style.coloured(colour)) + 4).1;
    }
    rest.bottom() - area.y
}

/// A panel with the task and what each pickup does, as far as there is room.
fn draw_key(canvas: &mut Canvas, area: Rect, round: &Worms, icons: &Icons) {
    canvas.fill(area, theme::PANEL);
    let kinds =
        PickupKind::ALL.iter().filter(|kind| round.tuning().has_pickups() && kind.action().suits(round.tuning()));
    let (count, inside) = (kinds.clone().count() as i32, area.inset(6, 4));
    let count = if count * KEY_LINE <= inside.h { count } else { 0 };
    let fits = |task: &&str| theme::MEDIUM.wrapped_height(task, inside.w) + count * KEY_LINE <= inside.h;
    if let Some(task) = task(round).filter(fits) {
        canvas.paragraph(inside, task, theme::MEDIUM);
    }
    for (line, &kind) in (0..count).zip(kinds) {
        let (icon, words) =
            Rect { y: inside.bottom() - (count - line) * KEY_LINE, h: KEY_LINE, ..inside }.split_left(20);
        icons.pickup(canvas, kind, (icon.x + 8, icon.centre().1).into(), 7.0);
        canvas.label(words, kind.meaning(), theme::SMALL);
    }
}
