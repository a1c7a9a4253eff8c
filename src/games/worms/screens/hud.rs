//! The scoreboard, the news of crashes and the key to the pickups: beside the arena in a wide window, else above it.

use std::cmp::Reverse;
use std::time::Duration;

use super::icons::Icons;
use crate::arcade::{ViewSetup, medals};
use crate::games::worms::{Challenge, CrashCause, Measure, PickupKind, Score, Teams, Worms};
use crate::gfx::{CachedLayer, Canvas, Rect, Style};
use crate::play::Medal;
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
    /// Seats, the leader first, as they stood when the round began. A challenge shows no scores, and so has none.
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
        let (tuning, teams) = (&show.setup.tuning, Teams::new(&show.setup.tuning, &show.setup.players));
        let standings: Vec<u32> = (0..seats).map(|seat| show.standings.get(seat).copied().unwrap_or(0)).collect();
        let mut ranking: Vec<Seat> = if Challenge::of(tuning).is_some() { Vec::new() } else { (0..seats).collect() };
        // Team mates who tie stay together.
        ranking.sort_unstable_by_key(|&seat| (Reverse(standings[seat]), teams.side(seat), seat));
        Self {
            title: show.stage.title.clone(),
            standings,
            number: show.setup.round.saturating_add(1),
            ranking,
            news: Vec::with_capacity(seats),
            notices: 0,
            board: CachedLayer::default(),
            key: CachedLayer::default(),
        }
    }

    /// The match's points, or in a land grab the percent of the ground.
    fn score(&self, round: &Worms, seat: Seat) -> u32 {
        match round.tuning().is_land_grab() {
            true => round.ground_share(seat) / 10,
            false => self.standings[seat].saturating_add(round.worms()[seat].points.into()),
        }
    }

    /// Call it at the start, after a jump, and whenever a score or a worm's fate has changed.
    pub fn notice(&mut self, round: &Worms) {
        let worms = round.worms();
        self.notices += 1;
        self.news.clear();
        self.news.extend((0..worms.len()).filter(|&seat| !worms[seat].is_alive()));
        self.news.sort_unstable_by_key(|&seat| (Reverse(worms[seat].crash.map(|crash| crash.tick)), seat));
    }

    /// The columns and rows of scores above the arena.
    fn grid(&self) -> (i32, i32) {
        let seats = self.ranking.len().max(1);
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
        let needed = 3 * ROW + 8 + self.ranking.len().max(1) as i32 * (ROW + 2) + 4 * NEWS_LINE + 4;
        let (board, under) = side.split_top(needed.min(side.h));
        if left.is_empty() {
            return Layout { field, board, key: under, is_beside: true };
        }
        Layout { field, board: side, key: left, is_beside: true }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, layout: &Layout, round: &Worms, players: &[PlayerInfo], icons: &Icons) {
        let has_clock = self.ranking.len() <= 1 || round.tuning().is_land_grab();
        let seconds = has_clock.then(|| (round.step_time() * round.ticks()).as_secs());
        let progress = Challenge::of(round.tuning()).map(|challenge| match challenge.measure {
            Measure::TimeToStars | Measure::TimeAlive => round.star_count().0 as u32,
            _ => challenge.progress(round),
        });
        let medal = Challenge::of(round.tuning()).map(|challenge| challenge.next_medal(challenge.progress(round)));
        let key = (self.notices, seconds, progress, medal, players.first().map(colour_of));
        let mut board = std::mem::take(&mut self.board);
        board.draw(canvas, layout.board, key, |canvas| {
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
        let (title, mut rest) = canvas.area().inset(6, 0).split_top(ROW + 4);
        let kind = round.arena_kind().filter(|_| Challenge::of(round.tuning()).is_none());
        canvas.label(title, kind.map_or(&*self.title, |kind| kind.design().title), theme::HEADING.sized(1).centred());
        let mut next_line = || {
            let (line, below) = rest.split_top(ROW);
            rest = below;
            line
        };
        if self.ranking.len() > 1 {
            self.draw_round(canvas, next_line(), round, theme::MEDIUM.centred());
        }
        if self.ranking.len() <= 1 || round.tuning().is_land_grab() {
            draw_progress(canvas, next_line(), round, theme::MEDIUM.coloured(theme::INK).centred());
        }
        if let Some(challenge) = Challenge::of(round.tuning()) {
            draw_next_medal(canvas, next_line(), challenge, round);
        }
        let (rest, seats) = (rest.split_top(4).1, self.ranking.len() as i32);
        let pitch = ((rest.h - 3 * NEWS_LINE) / seats.max(1)).clamp(9, ROW + 2);
        let (scores, news) = rest.split_top(pitch * seats + 4);
        for (line, &seat) in (0..).zip(&self.ranking) {
            let area = Rect { y: scores.y + line * pitch, h: pitch, ..scores };
            self.draw_score(canvas, area, round, (seat, &players[seat]), true);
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
            self.draw_score(
                canvas,
                scores.cell(self.grid(), index).translated((0, 1)),
                round,
                (seat, &players[seat]),
                false,
            );
        }
        let (news, goal) = foot.split_right(250);
        if let Some(challenge) = Challenge::of(round.tuning()) {
            let (progress, medal) = scores.translated((0, 1)).split_right(190);
            draw_progress(canvas, progress, round, theme::LABEL);
            draw_next_medal(canvas, medal, challenge, round);
            canvas.label(goal, challenge.title, theme::MEDIUM.right());
        } else if self.ranking.len() == 1 {
            draw_progress(canvas, goal, round, theme::MEDIUM.right());
        } else {
            let (number, clock) = goal.split_right(if round.tuning().is_land_grab() { 80 } else { 0 });
            self.draw_round(canvas, number, round, theme::MEDIUM.right());
            if !clock.is_empty() {
                draw_progress(canvas, clock, round, theme::LABEL.right());
            }
        }
        match (self.news.first(), round.arena_kind()) {
            (Some(&seat), _) => draw_crash(canvas, news, round, players, seat, theme::MEDIUM),
            (None, Some(kind)) => canvas.label(news, kind.design().title, theme::MEDIUM),
            (None, None) => 0,
        };
    }

    /// Says which round of its match this is, and what ends the match.
    fn draw_round(&self, canvas: &mut Canvas, area: Rect, round: &Worms, style: Style) {
        let number = self.number;
        match round.tuning().match_rounds {
            0 => canvas.label(area, format_args!("Round {number}, first to {}", round.teams().target()), style),
            rounds => canvas.label(area, format_args!("Round {number} of {rounds}"), style),
        };
    }

    /// Draws a shape, its name if there is room, and its score, which is at the right edge `in_column`.
    fn draw_score(
        &self,
        canvas: &mut Canvas,
        area: Rect,
        round: &Worms,
        (seat, player): (Seat, &PlayerInfo),
        in_column: bool,
    ) {
        let is_alive = round.worms()[seat].is_alive();
        let colour = colour_of(player).visible().lerp(theme::PANEL, if is_alive { 0.0 } else { 0.55 });
        let (mark, rest) = area.split_left(13);
        let radius = (area.h as f32 / 2.4).min(5.0);
        canvas.shape(badge::shape(player.shape, (mark.x + 5, mark.centre().1).into(), radius, colour));
        let style = theme::LABEL.coloured(if is_alive { theme::GOLD } else { theme::FAINT });
        let (points, unit) = (self.score(round, seat), if round.ground().is_some() { "%" } else { "" });
        let name = rest.split_right(28).0;
        if name.w < NAME_WIDTH + 4 {
            canvas.label(rest, format_args!("{points}{unit}"), style);
            return;
        }
        let used = canvas.label(name.split_right(4).0, &player.name, theme::LABEL.coloured(colour));
        let style = if in_column { style.right() } else { style };
        canvas.label(rest.split_left(used + 4).1, format_args!("{points}{unit}"), style);
    }
}

/// Says how far a challenge or a training run has come, or how long a land grab has left.
fn draw_progress(canvas: &mut Canvas, area: Rect, round: &Worms, style: Style) {
    let (tuning, (taken, stars)) = (round.tuning(), round.star_count());
    let passed = Duration::from_secs((round.step_time() * round.ticks()).as_secs());
    let length = Duration::from_millis(tuning.land_millis as u64);
    let time = Clock(if tuning.is_land_grab() { length.saturating_sub(passed) } else { passed });
    match Challenge::of(tuning).map(|challenge| Score(challenge.measure, challenge.progress(round))) {
        _ if stars > 0 => canvas.label(area, format_args!("{taken} of {stars} stars   {time}"), style),
        Some(Score(Measure::TimeAlive, _)) => canvas.label(area, format_args!("Alive for {time}"), style),
        Some(score) if tuning.is_land_grab() => canvas.label(area, format_args!("{score}   {time} left"), style),
        Some(score) => canvas.label(area, score, style),
        None if tuning.is_land_grab() => canvas.label(area, format_args!("{time} left"), style),
        None => canvas.label(area, format_args!("Training  {time}"), style),
    };
}

/// Shows the medal to go for in a challenge, with its mark.
fn draw_next_medal(canvas: &mut Canvas, area: Rect, challenge: &Challenge, round: &Worms) {
    let (icon, words) = area.split_left(17);
    let next = challenge.next_medal(challenge.progress(round));
    let is_timed = challenge.measure == Measure::TimeToStars;
    let shown = if is_timed { next } else { next.or(Some(Medal::Champion)) };
    medals::draw(canvas, shown, icon.split_right(4).0.centre().into(), 6.0);
    match next {
        Some(medal) => {
            let mark = Score(challenge.measure, challenge.mark(medal));
            canvas.label(
                words,
                format_args!("{} {mark}", medal.name()),
                theme::LABEL.coloured(medals::colour_of(medal)),
            )
        }
        None if is_timed => canvas.label(words, "Too late for a medal", theme::LABEL.coloured(theme::DIM)),
        None => canvas.label(words, "Champion!", theme::LABEL.coloured(medals::colour_of(Medal::Champion))),
    };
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
