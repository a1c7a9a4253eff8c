//! Results that leave the round's last picture in view: a column of standings beside it, and a match's awards under it.

use std::time::Duration;

use super::{ScoreLine, Scoreboard, podium};
use crate::gfx::{Canvas, Rect};
use crate::ui::{badge, colour_of, theme};

/// The height of a line with its result under it, of one without, and of an award's card.
const TALL_LINE: i32 = 27;
const LINE: i32 = 14;
const CARD: i32 = 38;
/// The height of the bar under a tall line, and of the banner that names a match's winner.
const BAR: i32 = 10;
const BANNER: i32 = 34;
/// The seconds in which the bars grow by the round's points.
const GROWING_TIME: f32 = 0.8;
/// The width of an emblem and its points, for those whose names there is no room for.
const CHIP: i32 = 40;
/// A picture is left at least this high before a podium is put under it.
const MIN_PICTURE: i32 = 240;

/// Where each part stands.
struct Parts {
    banner: Rect,
    picture: Rect,
    podium: Rect,
    awards: Rect,
    column: Rect,
}

impl Scoreboard {
    fn parts(&self, canvas: &Canvas) -> Parts {
        let room = canvas.area().split_bottom(theme::FOOTER).0.inset(4, 4);
        let (banner, room) = room.split_top(if self.is_final { BANNER } else { 0 });
        let (left, column) = room.split_right((room.w * 3 / 10).clamp(228, 320));
        let (left, awards) = left.split_right(4).0.split_bottom(self.honours.len().div_ceil(2) as i32 * CARD);
        let has_podium = self.podium && left.h >= MIN_PICTURE + podium::HEIGHT;
        let (picture, podium) = left.split_bottom(if has_podium { podium::HEIGHT } else { 0 });
        Parts { banner, picture, podium, awards, column }
    }

    /// If it stands beside the picture, draws the backdrop and gives the picture's place.
    pub fn make_room(&self, canvas: &mut Canvas) -> Option<Rect> {
        self.is_beside.then(|| {
            theme::backdrop(canvas);
            self.parts(canvas).picture
        })
    }

    /// Gives the place that is left for a menu.
    pub(super) fn draw_beside(&self, canvas: &mut Canvas, menu_height: i32, age: Duration) -> Rect {
        let parts = self.parts(canvas);
        if !parts.podium.is_empty() {
            podium::draw(canvas, parts.podium, &self.lines);
        }
        self.draw_awards(canvas, parts.awards);
        theme::panel(canvas, parts.column);
        let (rest, menu) = parts.column.inset(8, 6).split_bottom(menu_height);
        let (headline, mut rest) = rest.split_top(if self.is_final { 0 } else { 28 });
        if self.is_final {
            canvas.label(parts.banner.split_bottom(4).0, &self.headline, theme::HEADING.sized(3).centred());
        } else {
            canvas.label(headline.split_bottom(2).0, &self.headline, theme::HEADING.centred());
        }
        if let Some(goal) = &self.goal {
            let (line, below) = rest.split_top(16);
            canvas.label(line.split_bottom(2).0, &goal.words, theme::LABEL.centred());
            rest = below;
        }
        for note in &self.notes {
            let (above, line) = rest.split_bottom(theme::MEDIUM.line_pitch() + 4);
            canvas.label(line, note, theme::MEDIUM.coloured(theme::GREEN).centred());
            rest = above;
        }
        match &self.summary {
            Some(summary) => summary(canvas, rest.split_bottom(4).0),
            None => self.draw_standings(canvas, rest.split_bottom(4).0, age),
        }
        menu
    }

    fn draw_awards(&self, canvas: &mut Canvas, area: Rect) {
        let rows = self.honours.len().div_ceil(2) as i32;
        for (index, (player, honour)) in self.honours.iter().enumerate() {
            let card = area.cell((2, rows), index).inset(2, 2);
            theme::panel_edged(canvas, card, theme::GOLD);
            let (top, bottom) = card.inset(7, 3).split_top(14);
            let counted = honour.award.counts[usize::from(honour.count != 1)];
            let title = canvas.label(top, honour.award.title, theme::HEADING.sized(1));
            canvas.label(top.split_left(title + 4).1, format_args!("{} {counted}", honour.count), theme::SMALL.right());
            badge::name(canvas, player, bottom);
        }
    }

    /// As many lines as leave room for the rest as emblems with their points.
    fn draw_standings(&self, canvas: &mut Canvas, area: Rect, age: Duration) {
        let (count, across) = (self.lines.len() as i32, area.w / CHIP);
        let bar = if self.goal.is_some() && count * (TALL_LINE + BAR) <= area.h { BAR } else { 0 };
        let pitch = bar + if count * TALL_LINE <= area.h { TALL_LINE } else { LINE };
        let fits = |named: &i32| named * pitch + (count - named + across - 1) / across * LINE <= area.h;
        let named = (0..=count).rfind(fits).unwrap_or(0);
        for (index, line) in (0..).zip(&self.lines) {
            if index < named {
                let row = Rect { y: area.y + index * pitch, h: pitch - 1, ..area };
                canvas.fill(row, theme::RAISED);
                self.draw_line(canvas, row.split_bottom(bar).0.inset(3, 0), line);
                self.draw_bar(canvas, row.split_bottom(bar.max(2)).1, line, age);
                continue;
            }
            let (column, row) = ((index - named) % across, (index - named) / across);
            let chip = Rect::new(area.x + column * CHIP, area.y + named * pitch + row * LINE, CHIP, LINE);
            badge::emblem(canvas, &line.player, (chip.x + 9, chip.centre().1).into(), 4.5);
            canvas.label(chip.split_left(17).1, line.total, theme::SMALL.coloured(theme::GOLD));
        }
    }

    /// Draws how near a player is to the goal. In a crowd the bar is a bare line.
    fn draw_bar(&self, canvas: &mut Canvas, area: Rect, line: &ScoreLine, age: Duration) {
        let Some(goal) = &self.goal else { return };
        let to_come = line.gained as f32 * (1.0 - age.as_secs_f32() / GROWING_TIME).max(0.0);
        let share = ((line.total as f32 - to_come) / goal.points.max(1) as f32).clamp(0.0, 1.0);
        let colour = colour_of(&line.player).visible();
        if area.h < BAR {
            canvas.fill(area.split_left((area.w as f32 * share) as i32).0, colour);
            return;
        }
        let (bar, finish) = area.inset(3, 1).split_right(3);
        theme::meter(canvas, bar, share, colour);
        canvas.fill(finish, theme::GOLD);
    }

    fn draw_line(&self, canvas: &mut Canvas, area: Rect, line: &ScoreLine) {
        let (top, result) = area.split_top(area.h.min(LINE));
        let (name, points) = top.split_right(if self.ranked { 60 } else { 0 });
        badge::name(canvas, &line.player, name);
        if self.ranked {
            canvas.label(points, line.total, theme::LABEL.coloured(theme::GOLD).right());
        }
        if self.ranked && line.gained > 0 {
            let style = theme::LABEL.coloured(theme::GREEN).right();
            canvas.label(points.split_left(30).0, format_args!("+{}", line.gained), style);
        }
        if !result.is_empty() {
            canvas.label(result.split_left(16).1, &line.result, theme::SMALL);
        }
    }
}
