//! The table of how a round went and how the match stands.

use std::cmp::Reverse;
use std::time::Duration;

use super::{DrawSummary, Playable, RoundReport, podium};
use crate::gfx::{Canvas, Rect};
use crate::play::{Honour, MatchDirector, Tally, hand_out};
use crate::sim::{Outcome, PlayerInfo, Seat};
use crate::ui::{Ordinal, badge, theme};

/// The most awards that are handed out at the end of a match.
const MAX_HONOURS: usize = 4;
const LINE: i32 = 16;
const TIGHT_LINE: i32 = 12;
const NARROW_MENU: i32 = 150;
const MENU_BESIDE_SUMMARY: i32 = 176;

/// One player's line on a [`Scoreboard`].
pub struct ScoreLine {
    pub player: PlayerInfo,
    pub team: Option<&'static str>,
    pub place: u8,
    pub result: String,
    pub gained: u32,
    pub total: u32,
}

/// What the points of a match are counted towards.
pub struct Goal {
    pub words: String,
    /// The points that fill a player's bar.
    pub points: u32,
}

/// The results of a round, or the standings of a match.
#[derive(Default)]
pub struct Scoreboard {
    pub headline: String,
    /// Records set, and the like.
    pub notes: Vec<String>,
    /// Best first.
    pub lines: Vec<ScoreLine>,
    /// Whether the lines have places and points.
    pub ranked: bool,
    /// Whether the first three stand on a podium.
    pub podium: bool,
    /// Whether the match is over, so that the headline names its winner.
    pub is_final: bool,
    pub goal: Option<Goal>,
    /// Shown in place of the lines.
    pub summary: Option<DrawSummary>,
    /// Whether it stands beside the round's last picture.
    pub is_beside: bool,
    /// The awards of a match that is over, each with its winner.
    pub honours: Vec<(PlayerInfo, Honour)>,
}

impl Scoreboard {
    /// The results of a round that `director` has scored. `ids` says who held each seat.
    pub fn of_round<G: Playable, P: Copy + Eq>(
        sim: &G,
        outcome: &Outcome,
        players: &[PlayerInfo],
        director: &MatchDirector<P>,
        ids: &[P],
    ) -> Self {
        let mut scoreboard = Self::of_seats(sim.report(), &director.worth(outcome), players, &director.points(ids));
        scoreboard.ranked &= !G::COOPERATIVE;
        scoreboard.summary = sim.summary(players);
        scoreboard.goal = match director.cup() {
            Some(cup) => Some(Goal {
                words: format!("After round {} of {}", cup.heats_played, G::CUP_HEATS),
                points: G::CUP_HEATS * players.len().saturating_sub(1) as u32,
            }),
            None => sim.match_target().map(|points| {
                let is_drawn = !director.is_over() && scoreboard.lines.iter().any(|line| line.total >= points);
                let words = format!("First to {points}{}", if is_drawn { ", with no tie" } else { "" });
                Goal { words, points }
            }),
        };
        // A Cup has a ceremony of its own.
        if director.is_over() && director.cup().is_none() {
            scoreboard.conclude(director.prize());
            let tallies: Vec<Tally> = ids.iter().take(players.len()).map(|&id| director.score(id).tally).collect();
            let honours = hand_out(G::AWARDS, &tallies, MAX_HONOURS).into_iter();
            scoreboard.honours = honours.map(|honour| (players[honour.seat].clone(), honour)).collect();
        }
        // At the end of a leg, a Cup shows the results on a screen of its own.
        scoreboard.is_beside = G::RESULTS_BESIDE && (director.cup().is_none() || director.round_of_match() > 0);
        scoreboard
    }

    fn of_seats(report: RoundReport, outcome: &Outcome, players: &[PlayerInfo], totals: &[u32]) -> Self {
        let line = |seat: Seat| ScoreLine {
            player: players[seat].clone(),
            team: report.teams.get(seat).copied(),
            place: outcome.placings[seat].place,
            result: report.results.get(seat).cloned().unwrap_or_default(),
            gained: outcome.placings[seat].points,
            total: totals[seat],
        };
        let seats = players.len().min(outcome.placings.len()).min(totals.len());
        let mut lines = Vec::from_iter((0..seats).map(line));
        lines.sort_by_key(|line| line.place);
        let winners: Vec<&str> = outcome.winners().map(|seat| &*players[seat].name).collect();
        let team = outcome.winners().next().and_then(|seat| report.teams.get(seat).copied());
        let headline = match winners[..] {
            _ if players.len() == 1 => if outcome.finished { "Finished" } else { "Given up" }.to_owned(),
            [] if !outcome.finished => "Ended early".to_owned(),
            [] => "Nobody wins".to_owned(),
            _ if team.is_some() => format!("{} wins", team.unwrap_or_default()),
            [one] => format!("{one} wins"),
            [one, other] => format!("{one} and {other} win"),
            _ => format!("{} win together", winners.len()),
        };
        Self { headline: report.headline.unwrap_or(headline), lines, ranked: players.len() > 1, ..Self::default() }
    }

    /// Ranks by the points of the `prize`, a match or a Cup, instead, and names its winner.
    pub fn conclude(&mut self, prize: &str) {
        if !self.ranked {
            return;
        }
        self.is_final = true;
        self.podium = self.lines.iter().all(|line| line.team.is_none());
        self.lines.sort_by_key(|line| Reverse(line.total));
        let totals: Vec<u32> = self.lines.iter().map(|line| line.total).collect();
        for line in &mut self.lines {
            line.place = 1 + totals.iter().filter(|&&total| total > line.total).count() as u8;
        }
        self.headline = match &self.lines[..] {
            [ScoreLine { team: Some(team), .. }, ..] => format!("{team} takes the {prize}!"),
            [first, _, third, ..] if first.total == third.total => {
                format!("{} share the {prize}!", totals.iter().filter(|&&total| total == first.total).count())
            }
            [first, second, ..] if first.total == second.total => {
                format!("{} and {} share the {prize}!", first.player.name, second.player.name)
            }
            [first, ..] => format!("{} takes the {prize}!", first.player.name),
            [] => String::new(),
        };
    }

    /// Draws it on a panel in the middle of `room`, and gives the place that is left for a menu `menu_height` high.
    /// It has been in view for `age`.
    pub fn draw(&self, canvas: &mut Canvas, room: Rect, menu_height: i32, age: Duration) -> Rect {
        if self.is_beside {
            return self.draw_beside(canvas, menu_height, age);
        }
        if let Some(summary) = &self.summary {
            let panel = room.centred(if menu_height > 0 { 620 } else { 460 }, room.h.min(330));
            theme::panel(canvas, panel);
            let rest = self.draw_headline_and_notes(canvas, panel.inset(12, 10));
            let (area, menu) = rest.split_right(if menu_height > 0 { MENU_BESIDE_SUMMARY } else { 0 });
            summary(canvas, area.split_right(8).0);
            return menu.centred(menu.w, menu_height);
        }
        let (count, gap) = (self.lines.len() as i32, menu_height.min(8));
        let fixed = 30 + i32::from(self.podium) * podium::HEIGHT + self.notes.len() as i32 * theme::PROSE.line_pitch();
        let panel =
            room.centred(600, (fixed + (count * LINE).min(15 * TIGHT_LINE) + gap + menu_height + 24).min(room.h));
        theme::panel(canvas, panel);
        let inside = panel.inset(12, 10);
        let (above, menu) = inside.split_bottom(menu_height);
        // Under a podium and a crowd there is no room for the menu, which then stands beside the podium.
        if self.podium && menu_height > 0 && above.h - gap < fixed + (count + 2) / 3 * TIGHT_LINE {
            let beside = self.draw_inside(canvas, inside, NARROW_MENU);
            return beside.centred(beside.w, menu_height);
        }
        self.draw_inside(canvas, above.split_bottom(gap).0, 0);
        menu.centred(240, menu.h)
    }

    /// Gives the room between them.
    fn draw_headline_and_notes(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let (top, mut rest) = area.split_top(30);
        let size = if theme::HEADING.width(&self.headline) <= top.w { 2 } else { 1 };
        canvas.label(top.split_top(22).0, &self.headline, theme::HEADING.centred().sized(size));
        for note in &self.notes {
            let (above, line) = rest.split_bottom(theme::PROSE.line_pitch());
            rest = above;
            canvas.label(line, note, theme::PROSE.coloured(theme::GREEN).centred());
        }
        rest
    }

    /// Many players are set in two columns, or in three under a podium. Gives what is `spared` beside that.
    fn draw_inside(&self, canvas: &mut Canvas, area: Rect, spared: i32) -> Rect {
        let rest = self.draw_headline_and_notes(canvas, area);
        let count = self.lines.len() as i32;
        let (stage, rest) = rest.split_top(i32::from(self.podium) * podium::HEIGHT);
        let (steps, beside) = stage.split_right(spared);
        if self.podium {
            podium::draw(canvas, steps, &self.lines);
        }
        let columns = (1..3).find(|columns| (count + columns - 1) / columns * TIGHT_LINE <= rest.h);
        let columns = columns.unwrap_or(if self.podium { 3 } else { 2 });
        let has_places = self.lines.iter().any(|line| line.place > 1);
        let rows = ((count + columns - 1) / columns).max(1);
        let height = (rest.h / rows).min(LINE);
        for (index, line) in (0..).zip(&self.lines) {
            let column = rest.cell((columns, 1), (index / rows) as usize).inset(2, 0);
            let area = Rect { y: column.y + index % rows * height, h: height, ..column };
            if index % rows % 2 == 0 {
                canvas.fill(area, theme::RAISED);
            }
            line.draw(canvas, area.inset(4, 0), self.ranked, self.ranked && has_places);
        }
        beside
    }
}

impl ScoreLine {
    fn draw(&self, canvas: &mut Canvas, area: Rect, ranked: bool, placed: bool) {
        let roomy = area.w > 400;
        let (place, rest) = area.split_left(if placed { 38 } else { 0 });
        let (rest, points) = rest.split_right(if ranked { 26 + 50 * i32::from(roomy) } else { 0 });
        let (name, result) = match area.w {
            width if width < 200 || self.result.is_empty() => rest.split_right(0),
            _ if roomy => rest.split_left(154),
            _ => rest.split_left(rest.w * 3 / 5),
        };
        badge::name(canvas, &self.player, name.split_right(4).0);
        let (result, team) = result.split_right(if roomy && self.team.is_some() { 56 } else { 0 });
        if !result.is_empty() {
            canvas.label(result, &self.result, if roomy { theme::LABEL } else { theme::SMALL });
        }
        if let Some(name) = self.team.filter(|_| roomy) {
            canvas.label(team, name, theme::SMALL);
        }
        if placed {
            canvas.label(
                place,
                Ordinal(self.place),
                theme::LABEL.coloured(if self.place == 1 { theme::GOLD } else { theme::DIM }),
            );
        }
        if ranked {
            canvas.label(points, self.total, theme::LABEL.coloured(theme::GOLD).right());
        }
        if ranked && roomy && self.gained > 0 {
            canvas.label(
                points.split_left(36).0,
                format_args!("+{}", self.gained),
                theme::LABEL.coloured(theme::GREEN).right(),
            );
        }
    }
}
