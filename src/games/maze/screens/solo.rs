//! Racing alone: starting a time trial, and what its results say and offer.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::challenge::Challenge;
use super::ghost::Ghost;
use super::records::{Hits, Records};
use super::source::shipped;
use super::tour::{self, Tour};
use crate::arcade::{DrawSummary, RoundScene, SavedRecords, medals};
use crate::games::maze::{Daily, MedalTimes, Race, Trace};
use crate::gfx::{Canvas, Rect};
use crate::play::{LocalRound, Medal, Stage};
use crate::sim::Skill;
use crate::sound::Fanfare;
use crate::ui::{Clock, Context, Row, RowAction, Transition, action_row, link_row, theme};

/// A time trial under the stage's own rules, whatever the preferences say.
fn time_trial(stage: Stage<Race>, cx: &mut Context) -> Result<RoundScene<Race>> {
    Ok(RoundScene::trial(stage, (0, Skill::Dummy), cx)?)
}

/// Opens a time trial of a stage by `open`, or says why it cannot be raced.
pub fn start(stage: Result<Stage<Race>>, open: fn(RoundScene<Race>) -> Transition, cx: &mut Context) -> Transition {
    let scene = stage.and_then(|stage| time_trial(stage, cx));
    cx.report(scene).map_or(Transition::Stay, open)
}

/// The time trial against the challenge in a file.
pub fn challenge_scene(path: &Path, cx: &mut Context) -> Result<RoundScene<Race>> {
    time_trial(Challenge::accept(&*cx.disk, path)?.stage, cx)
}

/// The line-up's rows for someone alone.
pub fn rows(cx: &Context) -> Vec<Row<RowAction>> {
    let today = Daily::today();
    let daily: RowAction = Box::new(move |_, cx| start(today.stage(), Transition::push, cx));
    let streak = match (today.streak(&*cx.disk), today.is_done(&*cx.disk)) {
        (0, _) => "new".to_owned(),
        (days, true) => format!("★ streak {days}"),
        (days, false) => format!("new, streak {days}"),
    };
    vec![
        link_row("The Tour", |_| Tour::default())
            .with_help("Win medals alone, cup by cup. Each cup teaches one thing."),
        Row::new(daily, "Daily maze")
            .with_value(streak)
            .with_help("The same maze for everyone today. Finish it each day for a streak."),
    ]
}

/// How things stood before a run was stored.
pub struct Before {
    best: Option<Duration>,
    record: Option<Ghost>,
}

impl Before {
    pub fn of(stage: &Stage<Race>, cx: &Context) -> Self {
        let best = Records::of(&*cx.disk, &stage.level, &stage.tuning).fastest().map(|record| record.time);
        Self { best, record: Ghost::of_record(stage, cx).ok().flatten() }
    }

    /// What a time trial's results add: a new medal, the splits, a challenge, the streak, and where to go next.
    pub fn conclude(self, round: &LocalRound<Race>, stage: &Stage<Race>, cx: &mut Context) -> SavedRecords {
        let race = round.sim();
        let Some(time) = race.time(0).filter(|_| !race.speed_changed()) else { return SavedRecords::default() };
        let mut notes = Vec::new();
        if let Some(times) = stage.tuning.is_usual().then(|| MedalTimes::of(&stage.level)).flatten()
            && let Some(medal) =
                times.earned(time).filter(|&medal| Some(medal) > self.best.and_then(|best| times.earned(best)))
        {
            notes.push(format!("You win the {} medal!", medal.name()));
        }
        if !notes.is_empty() || self.record.as_ref().is_some_and(|record| time < record.trace.time) {
            cx.fanfare(Fanfare::Prize);
        }
        notes.extend(Trace::of_replay(&round.replay(stage), 0).ok().map(|run| self.splits(&run)));
        if let Ok(Some(challenge)) = Challenge::waiting(&*cx.disk, stage) {
            let gap = time.abs_diff(challenge.trace.time).as_secs_f32();
            if time < challenge.trace.time {
                notes.push(format!("You beat {}'s challenge by {gap:.2} s! Send one back.", challenge.name));
                let dismissed = Challenge::dismiss(&*cx.disk, stage);
                cx.report(dismissed);
            } else {
                notes.push(format!("{}'s challenge stands, by {gap:.2} s.", challenge.name));
            }
        }
        if let Some(daily) = Daily::of(stage) {
            let finished = daily.finish(Daily::today(), &*cx.disk);
            cx.report(finished);
            notes.push(format!("Your daily streak is {}.", Daily::today().streak(&*cx.disk)));
        }
        let stage = stage.clone();
        SavedRecords { notes, rows: Some(Box::new(move || result_rows(&stage))) }
    }

    fn splits(&self, run: &Trace) -> String {
        let split = |sector: usize| {
            let seconds = |trace: &Trace| trace.seconds_to(run.sector_end(sector));
            let gap = self.record.as_ref().map(|record| format!(" ({:+.2})", seconds(run) - seconds(&record.trace)));
            format!("{:.2}{}", seconds(run), gap.unwrap_or_default())
        };
        format!("Splits: {}", Vec::from_iter((1..Trace::SECTORS).map(split)).join("   "))
    }
}

fn result_rows(stage: &Stage<Race>) -> Vec<Row<RowAction>> {
    let next = shipped(stage).filter(|_| stage.tuning.is_usual()).and_then(|(index, _)| tour::next_in_cup(index));
    let next = next
        .map(|maze| Row::<RowAction>::new(Box::new(|_, cx| start(maze.stage(), Transition::replace, cx)), "Next maze"));
    let stage = stage.clone();
    let send = action_row("Send a challenge", move |_, cx| {
        if let Some(path) = cx.report(Challenge::send(&*cx.disk, &stage)) {
            cx.notify(format_args!("Send this file to a friend, who opens it with Coinbox: {}", path.display()));
        }
    });
    next.into_iter().chain([send]).collect()
}

/// The picture of a finished time trial under the usual rules: its time among the medals'.
pub fn summary(race: &Race) -> Option<DrawSummary> {
    let (time, hits) = (race.time(0)?, race.racers()[0].hits);
    let times = (race.tuning().is_usual() && !race.speed_changed()).then(|| MedalTimes::of(race.course()))??;
    Some(Box::new(move |canvas, area| {
        let (top, ladder) = area.centred(area.w.min(340), area.h.min(190)).split_top(62);
        let (prize, words) = top.split_bottom(8).0.split_left(80);
        medals::draw(canvas, times.earned(time), prize.centre().into(), 24.0);
        let (upper, lower) = words.split_top(36);
        canvas.label(upper, format_args!("{:.2}", Clock(time)), theme::LABEL.sized(3));
        canvas.label(lower, Hits(hits), theme::LABEL.coloured(theme::DIM));
        draw_ladder(canvas, ladder, times, Some(time));
    }))
}

/// Draws each medal with its time, and how far `best` is from those that it has not earned.
pub fn draw_ladder(canvas: &mut Canvas, area: Rect, times: MedalTimes, best: Option<Duration>) {
    let mark = |medal: Medal| format!("{:.2}", Clock(times.time(medal)));
    let shortfall = |medal: Medal| Some(format!("+{:.2}", best?.saturating_sub(times.time(medal)).as_secs_f32()));
    medals::draw_ladder(canvas, area, best.and_then(|best| times.earned(best)), mark, shortfall);
}
