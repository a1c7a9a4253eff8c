//! The words beside the map, on the sector that the cursor is on.

use super::icons::Icon;
use super::{chart, words};
use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{Encounter, Plan};
use crate::gfx::{Canvas, Colour, Rect};
use crate::ui::theme;

/// The width of Frontier's panel, and the height of Classic's.
pub const WIDTH: i32 = 208;
pub const HEIGHT: i32 = 46;

pub fn draw_classic(canvas: &mut Canvas, area: Rect, campaign: &Campaign) {
    let panel = area.centred(600, 42).translated((0, 2));
    theme::panel(canvas, panel);
    let ((upper, lower), cursor) = (panel.inset(8, 4).split_top(16), campaign.cursor());
    let (cell, left) = (campaign.map().cell(cursor).unwrap_or_default(), cursor.steps_to(campaign.map().goal()));
    let title = if campaign.has_visited(cursor) { "Already cleared" } else { chart::describe(cell) };
    canvas.label(upper, title, theme::LABEL.coloured(theme::CYAN).centred());
    match left {
        0 => canvas.label(
            lower,
            "The last sector. Win here, and the campaign is won.",
            theme::PROSE.coloured(theme::GOLD).centred(),
        ),
        _ => canvas.label(
            lower,
            format_args!("{left} more to the goal. Each win raises the alert: tougher enemies, more points."),
            theme::PROSE.centred(),
        ),
    };
}

pub fn draw_frontier(canvas: &mut Canvas, area: Rect, campaign: &Campaign, plan: &Plan) {
    theme::panel(canvas, area);
    let (cursor, (rest, foot)) = (campaign.cursor(), area.inset(9, 8).split_bottom(2 * theme::PROSE.line_pitch()));
    let mut lines = Lines { canvas, area: rest };
    if campaign.has_visited(cursor) {
        lines.heading("Already flown", theme::CYAN);
    } else {
        let is_goal = cursor == campaign.map().goal();
        lines.heading(words::title(plan), if is_goal { theme::GOLD } else { theme::CYAN });
        lines.describe(plan, is_goal);
    }
    lines.explain_alert();
    canvas.fill(foot.split_top(1).0.translated((0, -3)), theme::RAISED);
    let (upper, lower) = foot.split_top(foot.h / 2);
    match cursor.steps_to(campaign.map().goal()) {
        0 => canvas.label(upper, "The last sector", theme::PROSE.coloured(theme::GOLD)),
        left => canvas.label(upper, format_args!("{left} more to the goal"), theme::PROSE),
    };
    match campaign.detours_left().unwrap_or(0) {
        0 => canvas.label(lower, "The front is upon you", theme::PROSE.coloured(theme::RED)),
        1 => canvas.label(lower, "Front allows 1 detour", theme::PROSE),
        left => canvas.label(lower, format_args!("Front allows {left} detours"), theme::PROSE),
    };
}

/// Writes one thing under another.
struct Lines<'a> {
    canvas: &'a mut Canvas,
    area: Rect,
}

impl Lines<'_> {
    fn take(&mut self, height: i32) -> Rect {
        let (line, rest) = self.area.split_top(height);
        self.area = rest;
        line
    }

    fn heading(&mut self, text: &str, colour: Colour) {
        let line = self.take(18);
        self.canvas.label(line, text, theme::LABEL.coloured(colour));
    }

    fn say(&mut self, icon: Option<Icon>, text: &str, colour: Colour) {
        let (margin, rest) = self.area.split_left(if icon.is_some() { 20 } else { 0 });
        let height = self.canvas.paragraph(rest, text, theme::PROSE.coloured(colour));
        if let Some(icon) = icon.filter(|_| height > 0) {
            icon.draw(self.canvas, (margin.x + 7, margin.y + 8).into(), 6.5);
        }
        self.take(height + 3);
    }

    /// Says what the score bar's alert means, at the foot of the room that is left, if there is enough.
    fn explain_alert(&mut self) {
        let height = 2 * theme::PROSE.line_pitch() + 6;
        if self.area.h >= height {
            let text = "Wins raise the alert: tougher enemies, more points.";
            self.canvas.paragraph(self.area.split_bottom(height).1, text, theme::PROSE.coloured(theme::ORANGE));
        }
    }

    fn describe(&mut self, plan: &Plan, is_goal: bool) {
        if plan.risk > 0 {
            let line = self.take(18);
            self.canvas.label(line, if plan.is_optional { "Risk, if you stay" } else { "Risk" }, theme::PROSE);
            chart::draw_risk(
                self.canvas,
                (line.right() - 6 * i32::from(plan.risk), line.centre().1).into(),
                12.0,
                plan.risk,
            );
        }
        if plan.encounter != Encounter::Trader && !is_goal {
            let icon = Icon::of_reward(plan.reward);
            self.say(Some(icon), words::reward(plan.reward), icon.colour);
        }
        if let Some(condition) = plan.condition {
            let (icon, help) = (Icon::of_condition(condition), words::condition_help(condition));
            self.say(Some(icon), &format!("{}: {help}", condition.name()), icon.colour);
        }
        if plan.cell.is_empty() {
            self.say(None, words::task(plan), theme::INK);
        } else {
            self.say(None, &format!("{}.", chart::describe(plan.cell)), theme::INK);
        }
        if plan.encounter.is_fight() {
            self.say(None, &format!("Expect {}s.", plan.featured.spec().name), theme::INK);
        }
    }
}
