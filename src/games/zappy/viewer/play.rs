//! The viewer's side of a person's game: the countdown, the buttons, the sounds and the best time.

use std::time::Duration;

use super::art::TILE;
use super::{Focus, Viewer, sounds};
use crate::controls::{Action, Nav, Press};
use crate::games::zappy::contest::{Contest, Cue, Rivalry};
use crate::games::zappy::screens::BestTimes;
use crate::gfx::{Canvas, Rect};
use crate::sound::effects;
use crate::ui::{Context, theme};

const COUNTDOWN: Duration = Duration::from_secs(3);
/// A button held for less than this is one step.
const TAP: Duration = Duration::from_millis(200);
const DIRECTIONS: [Action; 4] = [Action::Up, Action::Right, Action::Down, Action::Left];

/// The state of a game that began from the menu, and so has a best time.
pub(super) struct Race {
    /// The name of this kind of match.
    kind: String,
    pub countdown: Duration,
    pub best: Option<Duration>,
    pub is_new_best: bool,
    /// Whether the camera has drawn back after the guided ritual.
    is_zoomed_out: bool,
}

impl Viewer {
    /// Gives the person the first team, `team`, of a local match that has not begun.
    pub fn begin_game(&mut self, team: &str, rivalry: &'static Rivalry, kind: String, cx: &mut Context) {
        self.join(team, Some(rivalry));
        let best = BestTimes::load(&*cx.disk);
        let best = cx.report(best).and_then(|times| times.get(&kind));
        self.race = Some(Race { kind, countdown: COUNTDOWN, best, is_new_best: false, is_zoomed_out: false });
        cx.play(effects::COUNT);
    }

    /// False if the team has no egg for the person.
    pub(super) fn join(&mut self, team: &str, rivalry: Option<&'static Rivalry>) -> bool {
        let Some(local) = self.source.local() else { return false };
        local.contest = Contest::new(&mut local.game, team, rivalry);
        self.own = local.contest.as_ref().map(Contest::leader);
        self.focus = self.own.map_or(self.focus, Focus::Player);
        self.has_played |= self.own.is_some();
        self.own.is_some()
    }

    pub(super) fn contest(&mut self) -> Option<&mut Contest> {
        self.source.local()?.contest.as_mut()
    }

    pub(super) fn is_counting_down(&self) -> bool {
        self.race.as_ref().is_some_and(|race| !race.countdown.is_zero())
    }

    /// A tile's side in pixels: close for the guided ritual, and then far enough to plan by.
    pub(super) fn playing_cell(&self) -> Option<i32> {
        self.race.as_ref().map(|race| TILE * if race.is_zoomed_out { 1 + self.zoom } else { 1 + 2 * self.zoom })
    }

    pub(super) fn press_as_player(&mut self, press: &Press, cx: &Context) {
        let action = press.action.or((press.nav == Some(Nav::More)).then_some(Action::More));
        if let Some(action) = action.filter(|_| !press.repeat && !self.is_counting_down())
            && let Some(contest) = self.contest()
        {
            contest.order(action);
            if DIRECTIONS.contains(&action) {
                self.last_direction = (action, cx.now);
            }
        }
    }

    /// Runs once a frame, while no menu is open.
    pub(super) fn update_game(&mut self, cx: &mut Context) {
        if let Some(race) = self.race.as_mut().filter(|race| !race.countdown.is_zero()) {
            let before = race.countdown.as_secs_f32().ceil();
            race.countdown = race.countdown.saturating_sub(cx.delta);
            if race.countdown.as_secs_f32().ceil() < before {
                cx.play(if race.countdown.is_zero() { effects::GO } else { effects::COUNT });
            }
        }
        let (last, pressed_at) = self.last_direction;
        let actions = cx.actions(0);
        let held = [last].into_iter().chain(DIRECTIONS).find(|&action| actions.holds(action));
        let Some(local) = self.source.local() else { return };
        local.held = held.filter(|_| cx.now > pressed_at + TAP);
        let Some(contest) = &mut local.contest else { return };
        let camp = self.camera.zip(contest.camp()).map_or(0.0, |(camera, camp)| sounds::pan_of(camera, camp));
        for cue in contest.cues.drain(..) {
            let is_at_camp = matches!(cue, Cue::Alarm | Cue::Robbery);
            cx.play_at(sounds::of_cue(cue), if is_at_camp { camp } else { 0.0 }, 1.0);
        }
        if let Some(race) = self.race.as_mut().filter(|race| !race.is_zoomed_out && !contest.is_guided) {
            race.is_zoomed_out = true;
            if let Some((cell, camera)) = self.playing_cell().zip(self.camera.as_mut()) {
                camera.cell = cell;
            }
        }
    }

    pub(super) fn has_own_team_won(&self) -> bool {
        self.world.teams.first().is_some_and(|team| self.world.winner.as_ref() == Some(&team.name))
    }

    pub(super) fn keep_best_time(&mut self, cx: &mut Context) {
        let time = self.contest().map(|contest| contest.time).filter(|_| self.has_own_team_won());
        if let Some((race, time)) = self.race.as_mut().zip(time) {
            let offered = BestTimes::offer(&*cx.disk, &race.kind, time);
            race.is_new_best = cx.report(offered) == Some(true);
        }
    }

    pub(super) fn draw_countdown(&self, canvas: &mut Canvas, field: Rect) {
        if let Some(race) = self.race.as_ref().filter(|race| !race.countdown.is_zero()) {
            let area = field.split_top(field.h / 2).0.centred(90, 76);
            theme::panel_edged(canvas, area, theme::GOLD);
            theme::banner(canvas, area, race.countdown.as_secs_f32().ceil() as u32, theme::HEADING.sized(6));
        }
    }
}
