//! The words over a fight: its title and its end, and Frontier's advice. They are drawn under all that moves.

use std::collections::{HashSet, VecDeque};

use super::{chart, hud, words};
use crate::controls::Action;
use crate::games::qwar::Campaign;
use crate::games::qwar::rules::{Cause, EnemyKind, Event, Phase, PickupKind};
use crate::gfx::{Canvas, Colour, Rect};
use crate::sim::Seat;
use crate::ui::{Context, KeyHint, draw_hints, theme};

/// A sector's name stays up for this many steps.
const TITLE_STEPS: u32 = 110;
const TIP_STEPS: u32 = 220;
const MAX_WAITING: usize = 4;

/// A subject, a few words on it, and the subject's colour.
type Tip = (&'static str, &'static str, Colour);

/// Frontier's advice, each piece of which is given once in a run.
#[derive(Default)]
pub struct Tips {
    given: HashSet<&'static str>,
    waiting: VecDeque<Tip>,
    /// Steps for which the first has been shown.
    age: u32,
}

impl Tips {
    pub fn stepped(&mut self, campaign: &Campaign, events: &[Event]) {
        let sector = campaign.sector();
        self.age += 1;
        if self.age >= TIP_STEPS || self.waiting.is_empty() {
            self.waiting.pop_front();
            self.age = 0;
        }
        for event in events {
            match *event {
                Event::Entered => {
                    self.clear();
                    if let Some(condition) = sector.plan.and_then(|plan| plan.condition) {
                        self.give((condition.name(), words::condition_help(condition), theme::CYAN));
                    }
                }
                Event::Scored { .. } => {
                    self.explain("Special", "your hits fill the thin bar under your shields.");
                    if campaign.sectors_won() > 0 {
                        self.explain("Alert", "each win raises it, for tougher enemies and more points.");
                    }
                }
                Event::Collected { kind: PickupKind::Gem, .. } => {
                    self.explain("Scrap", "it buys upgrades and repairs from a trader.");
                }
                Event::WaveCame => {
                    for enemy in
                        sector.enemies.iter().filter(|enemy| !enemy.spec().is_fragile || enemy.kind == EnemyKind::Mite)
                    {
                        self.advise_on(enemy.kind);
                    }
                }
                Event::BossCame(kind) => {
                    self.clear();
                    self.advise_on(kind);
                }
                Event::Marked { cause: cause @ Cause::LongGuns, .. } if self.given.insert(cause.name()) => {
                    self.waiting.push_front((
                        cause.name(),
                        "they shell a ship that sits still. Keep moving!",
                        theme::RED,
                    ));
                    self.age = 0;
                }
                _ => {}
            }
        }
    }

    /// What was not shown may be given again.
    pub fn clear(&mut self) {
        for (subject, ..) in self.waiting.drain(..) {
            self.given.remove(subject);
        }
    }

    fn advise_on(&mut self, kind: EnemyKind) {
        self.give((kind.spec().name, words::advice(kind), theme::ORANGE));
    }

    /// Says what a part of the score bar means, unless other advice is waiting.
    fn explain(&mut self, subject: &'static str, meaning: &'static str) {
        if self.waiting.is_empty() {
            self.give((subject, meaning, theme::GOLD));
        }
    }

    fn give(&mut self, tip: Tip) {
        if self.waiting.len() < MAX_WAITING && self.given.insert(tip.0) {
            self.waiting.push_back(tip);
        }
    }

    /// Draws one line in `area`: a tip, or else that the special weapon of the `local` seat is ready.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect, campaign: &Campaign, local: Option<Seat>, cx: &Context) {
        let ship = local.map(|seat| &campaign.ships()[seat]);
        if let Some(&(subject, advice, colour)) = self.waiting.front() {
            let (heading, style) =
                (theme::LABEL.coloured(colour).shadowed(), theme::PROSE.coloured(theme::INK).shadowed());
            let line = area.centred(heading.width(subject) + 10 + style.width(advice), area.h);
            let used = canvas.label(line, subject, heading);
            canvas.label(line.split_left(used + 10).1, advice, style);
        } else if let Some(ship) = ship.filter(|ship| ship.is_charged(campaign.tuning()) && ship.is_flying()) {
            draw_hints(canvas, cx, area, &[(KeyHint::Own(&[Action::Special]), ship.class.special_name())]);
        }
    }
}

/// Draws the hull of a Frontier boss in a line of its own.
pub fn draw_boss(canvas: &mut Canvas, area: Rect, campaign: &Campaign) {
    let Some(boss) = campaign.sector().boss() else { return };
    let (name, meter) = area.centred(360, 9).split_left(96);
    canvas.label(name, boss.spec().name, theme::LABEL.shadowed());
    hud::draw_boss_meter(canvas, meter, boss);
    if campaign.sector().is_armoured(boss) {
        canvas.text((meter.right() + 6, meter.y + 1), "armoured", theme::LABEL.coloured(theme::DIM).shadowed());
    }
}

pub fn announce(canvas: &mut Canvas, area: Rect, campaign: &Campaign) {
    let (sector, (upper, lower)) = (campaign.sector(), area.centred(area.w, 56).split_top(36));
    let (big, small) = (theme::HEADING.sized(3), theme::LABEL.centred().shadowed());
    if let Some(left) = campaign.sortie_left() {
        match left.as_secs_f32().ceil() {
            0.0 => theme::banner(canvas, upper, "Time!", big),
            seconds @ ..=5.0 => theme::banner(canvas, upper, seconds, big),
            _ if sector.age < TITLE_STEPS => theme::banner(canvas, upper, "Best score wins!", big),
            _ => {}
        }
        return;
    }
    let arriving_boss = sector.boss().filter(|boss| !boss.has_arrived());
    match (campaign.phase(), &sector.plan, arriving_boss) {
        (Phase::Fight, _, Some(boss)) => {
            theme::banner(canvas, upper, boss.spec().name, big.shaded(theme::GOLD, theme::RED))
        }
        (Phase::Fight, plan, _) if sector.age < TITLE_STEPS => {
            if sector.is_last {
                theme::banner(canvas, upper, "The last sector", big.shaded(theme::GOLD, theme::RED));
            } else if let Some(plan) = plan {
                theme::banner(canvas, upper, words::title(plan), theme::HEADING);
            }
            canvas.label(lower, plan.as_ref().map_or(chart::describe(sector.cell), words::task), small);
        }
        (Phase::Closing { won: true }, ..) if sector.mission.has_failed => {
            theme::banner(canvas, upper, "Freighter lost", big.shaded(theme::INK, theme::RED));
            canvas.label(lower, "There is nobody to pay you.", small);
        }
        (Phase::Closing { won: true }, ..) if !sector.is_quiet() || sector.is_last => {
            theme::banner(canvas, upper, if sector.is_last { "Victory!" } else { "Sector clear" }, big);
            let praise = if sector.took_damage { "Bonus" } else { "Not a scratch! Bonus" };
            canvas.label(lower, format_args!("{praise} {}", campaign.bonus()), small);
        }
        (Phase::Closing { won: false }, ..) => {
            theme::banner(canvas, upper, "Lost in space", big.shaded(theme::INK, theme::RED))
        }
        _ => {}
    }
}
