//! The screen on which a local match is played, round after round.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use super::pause::{Choice, Pause};
use super::results::{Results, ResultsChoice};
use super::{
    LocalInputs, LocalMatch, Playable, ReplayViewer, Scoreboard, View, ViewSetup, draw_reminder, how_to_play,
    save_replay, seats, speed, suspended,
};
use crate::controls::{Action, Press, Pressed};
use crate::gfx::Canvas;
use crate::play::{LocalRound, MatchDirector, Replay, Stage, add_bots};
use crate::sim::{Seat, SimCommand, SimError, Skill};
use crate::sound::Music;
use crate::ui::{Context, Scene, Transition, theme};

const BOTS_INTERVAL: Duration = Duration::from_millis(2500);
/// A gap this long between frames is no slow PC: the machine slept or the program was stopped.
const ABSENCE: Duration = Duration::from_secs(2);
/// Once all the people are out they see why for this long, and then time runs so many times as fast.
const FAST_FORWARD_DELAY: Duration = Duration::from_millis(1500);
const FAST_FORWARD: u32 = 6;

enum Phase {
    Playing,
    Paused(Pause),
    Over(Box<Results>),
}

/// Where a leg of a Cup leaves its results as it closes, with the director that has scored it.
pub type ResultSlot = Rc<Cell<Option<(Scoreboard, MatchDirector<Seat>)>>>;

/// The scene that plays a [`LocalMatch`], with its pause menu and its results.
pub struct RoundScene<G: Playable> {
    local_match: LocalMatch<G>,
    round: LocalRound<G>,
    view: G::View,
    inputs: LocalInputs,
    people: usize,
    phase: Phase,
    /// The frame in which play began or resumed. Time before it is not the round's.
    began: Option<Duration>,
    /// Game time since the last draw; frames can be dropped.
    elapsed: Duration,
    /// How long only bots have been left.
    watched: Duration,
    /// What is left of a [`View::take_hit_stop`].
    hit_stop: Duration,
    /// Where the results go, if this is a leg of a Cup, which shows them.
    report_to: Option<ResultSlot>,
}

impl<G: Playable> RoundScene<G> {
    pub fn start(mut local_match: LocalMatch<G>, cx: &mut Context) -> Result<Self, SimError> {
        let round = Self::new_round(&mut local_match, cx)?;
        Ok(Self::new(local_match, round, cx))
    }

    /// The first of the party and so many bots, under the stage's own rules whatever the preferences say.
    pub fn trial(stage: Stage<G>, (bots, skill): (usize, Skill), cx: &mut Context) -> Result<Self, SimError> {
        seats::tidy(cx);
        let mut players = cx.players()[..1].to_vec();
        add_bots(&mut players, bots, skill);
        let mut local_match = LocalMatch::new(stage, players, cx.rng.bits());
        local_match.keeps_tuning = true;
        local_match.is_trial = true;
        Self::start(local_match, cx)
    }

    /// Goes on with a round that was left at a checkpoint, without the people in the `absent` seats.
    pub(super) fn resume_from(replay: &Replay<G>, absent: Vec<Seat>, cx: &mut Context) -> Result<Self, SimError> {
        let mut local_match = LocalMatch::new(replay.stage(), replay.setup.players.clone(), cx.rng.bits());
        let mut resumed = LocalRound::resume(replay)?;
        // Anybody may have been away when it was saved in a room.
        for seat in local_match.seats().into_iter().filter(|seat| !absent.contains(seat)) {
            resumed.command(SimCommand::CameBack(seat));
        }
        for &seat in &absent {
            resumed.command(SimCommand::Left(seat));
        }
        local_match.absent = absent;
        cx.party.resize(cx.party.members.len().max(local_match.people().len()), &cx.controls);
        let mut round = Self::new(local_match, resumed, cx);
        round.view.jumped(round.round.sim());
        Ok(round)
    }

    /// Makes this a leg of a Cup, which closes when it is over and leaves its results in `slot`.
    pub fn reporting_to(self, slot: ResultSlot) -> Self {
        Self { report_to: Some(slot), ..self }
    }

    fn new(local_match: LocalMatch<G>, round: LocalRound<G>, cx: &mut Context) -> Self {
        let people = local_match.people();
        let (view, inputs) = (Self::view(&local_match, &round, cx), LocalInputs::new(&people, cx));
        let (elapsed, watched) = (Duration::ZERO, Duration::ZERO);
        Self {
            local_match,
            round,
            view,
            inputs,
            people: people.len(),
            phase: Phase::Playing,
            began: None,
            elapsed,
            watched,
            hit_stop: Duration::ZERO,
            report_to: None,
        }
    }

    fn new_round(local_match: &mut LocalMatch<G>, cx: &mut Context) -> Result<LocalRound<G>, SimError> {
        for seat in std::mem::take(&mut local_match.absent).into_iter().rev() {
            local_match.players.remove(seat);
        }
        let mut setup = local_match.setup(&cx.prefs);
        // A leg of the Cup is never ranked.
        if !local_match.people().is_empty() && local_match.director.cup().is_none() {
            let own = G::own_seed(setup.seed, &*cx.disk).map_err(|error| error.context("This run cannot be ranked"));
            setup.seed = cx.report(own).unwrap_or(setup.seed);
        }
        LocalRound::start(setup)
    }

    fn view(local_match: &LocalMatch<G>, round: &LocalRound<G>, cx: &mut Context) -> G::View {
        let show = ViewSetup {
            stage: &local_match.stage,
            setup: round.setup(),
            local: &local_match.people(),
            standings: &local_match.director.points(&local_match.seats()),
        };
        G::View::new(&show, cx)
    }

    fn restart(&mut self, cx: &mut Context) -> Transition {
        self.local_match.is_retry = true;
        let round = Self::new_round(&mut self.local_match, cx);
        let Some(round) = cx.report(round) else { return Transition::Pop };
        self.view = Self::view(&self.local_match, &round, cx);
        self.round = round;
        self.resume(cx);
        Transition::Stay
    }

    fn pause(&mut self) {
        self.phase = Phase::Paused(Pause::new(G::PRESENTATION.round, how_to_play::<G>()));
    }

    fn change_speed(&mut self, notches: i32) {
        if self.round.sim().speed_after(notches).is_some() {
            for command in speed::commands(notches) {
                self.round.command(command);
            }
        }
    }

    fn resume(&mut self, cx: &Context) {
        self.phase = Phase::Playing;
        self.began = None;
        self.inputs = LocalInputs::new(&self.local_match.people(), cx);
    }

    fn has_lost_a_pad(&self, cx: &Context) -> bool {
        cx.party.unclaimed().is_some_and(|member| member < self.people)
    }

    fn play(&mut self, cx: &mut Context) {
        if self.people > 0 && (self.has_lost_a_pad(cx) || (cx.delta > ABSENCE && self.began.is_some())) {
            self.pause();
            return;
        }
        // The frame that loaded the round may have been long.
        let settled = self.began.replace(cx.now).is_some_and(|before| before < cx.now);
        let mut elapsed = if settled { cx.delta.min(ABSENCE) } else { Duration::ZERO };
        let only_bots = G::PRESENTATION.fast_forwards
            && self.people > 0
            && (0..self.people).all(|seat| self.round.sim().is_out(seat));
        self.watched = if only_bots { self.watched + elapsed } else { Duration::ZERO };
        elapsed *= if self.watched > FAST_FORWARD_DELAY { FAST_FORWARD } else { 1 };
        self.hit_stop = self.hit_stop.max(self.view.take_hit_stop());
        let stopped = elapsed.min(self.hit_stop);
        self.hit_stop -= stopped;
        elapsed -= stopped;
        self.elapsed += elapsed;
        self.inputs.update(cx);
        let mut checkpoint = false;
        self.round.advance(elapsed, &mut self.inputs, |sim, events| {
            checkpoint |= sim.is_at_checkpoint();
            self.view.stepped(sim, events, cx);
        });
        if checkpoint && self.people > 0 {
            let replay = self.round.replay(&self.local_match.stage).to_bytes();
            let saved = suspended::save(&*cx.disk, G::NAME, self.round.setup().seed, Some(&replay));
            cx.report(saved);
        }
        if self.round.is_over() {
            self.finish(cx);
        }
    }

    fn finish(&mut self, cx: &mut Context) {
        let Some(outcome) = self.round.sim().outcome() else { return };
        self.local_match.score(self.round.setup(), self.round.sim(), &outcome);
        let LocalMatch { players, director, stage, .. } = &self.local_match;
        let scoreboard = Scoreboard::of_round(self.round.sim(), &outcome, players, director, &self.local_match.seats());
        let records = G::save_records(&self.round, stage, cx);
        if self.people > 0 {
            let forgotten = suspended::save(&*cx.disk, G::NAME, self.round.setup().seed, None);
            cx.report(forgotten);
        }
        let over = self.local_match.director.is_over();
        if over
            && self.report_to.is_none()
            && let Some(fanfare) = self.round.sim().closing_fanfare()
        {
            cx.fanfare(fanfare);
        }
        let waits = over || self.local_match.is_solo();
        let interval = if self.people == 0 {
            G::PRESENTATION.results_time.or(Some(BOTS_INTERVAL))
        } else {
            G::PRESENTATION.results_time.filter(|_| !waits)
        };
        let continue_label = match (self.local_match.is_solo(), over) {
            (true, _) => "Try again".to_owned(),
            (_, true) => "New match".to_owned(),
            _ => format!("Next {}", G::PRESENTATION.round),
        };
        let mut results = Results::new(scoreboard, records, continue_label, interval, cx);
        results.is_between_heats = self.report_to.is_some();
        self.phase = Phase::Over(Box::new(results));
    }

    /// Whether the round that is over has ended a leg of a Cup, which shows the results itself.
    fn has_ended_leg(&self) -> bool {
        self.report_to.is_some() && self.local_match.director.round_of_match() == 0
    }

    fn after(&mut self, after: ResultsChoice, cx: &mut Context) -> Transition {
        match after {
            ResultsChoice::Continue => {
                let moved = self.local_match.next_round();
                cx.report(moved);
                self.restart(cx)
            }
            ResultsChoice::Watch => {
                let watch = ReplayViewer::start(self.round.replay(&self.local_match.stage), cx);
                cx.report(watch).map_or(Transition::Stay, Transition::push)
            }
            ResultsChoice::Save => {
                save_replay(G::NAME, &self.round.replay(&self.local_match.stage).to_bytes(), cx);
                Transition::Stay
            }
            ResultsChoice::Other(act) => act(0, cx),
            ResultsChoice::Leave => Transition::Pop,
        }
    }
}

impl<G: Playable> Scene for RoundScene<G> {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let retries =
            press.action == Some(Action::Special) && !press.repeat && self.local_match.quick_retry().is_some();
        let has_ended_leg = self.has_ended_leg();
        match &mut self.phase {
            Phase::Playing | Phase::Over(_) if retries => return self.restart(cx),
            Phase::Playing if press.pauses() || (press.what == Pressed::FocusLost && self.people > 0) => self.pause(),
            Phase::Playing => self.change_speed(speed::notches(press)),
            Phase::Paused(pause) => match pause.press(press, &|notches| self.round.sim().speed_after(notches), cx) {
                Some((Choice::Resume(notches), _)) => {
                    self.change_speed(notches);
                    self.resume(cx);
                }
                Some((Choice::Restart, _)) => return self.restart(cx),
                Some((Choice::Leave, _)) => return Transition::Pop,
                Some((Choice::Other(act), way)) => return act(way, cx),
                None => {}
            },
            Phase::Over(results) if !results.are_shown(cx) || has_ended_leg => {}
            Phase::Over(results) => {
                let after = results.press(press, cx);
                return after.map_or(Transition::Stay, |after| self.after(after, cx));
            }
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        self.view.play_due_sounds(cx);
        let has_ended_leg = self.has_ended_leg();
        match &mut self.phase {
            Phase::Playing => self.play(cx),
            Phase::Paused(_) => {}
            Phase::Over(results) if has_ended_leg && results.have_been_due_for(G::FINALE, cx) => {
                if let Some(slot) = &self.report_to {
                    slot.set(Some((std::mem::take(&mut results.scoreboard), self.local_match.director.clone())));
                }
                return Transition::Pop;
            }
            Phase::Over(results) if !has_ended_leg && results.are_over(cx) => {
                return self.after(ResultsChoice::Continue, cx);
            }
            Phase::Over(_) => self.elapsed += cx.delta,
        }
        Transition::Stay
    }

    fn redraws_every_frame(&self) -> bool {
        !matches!(self.phase, Phase::Paused(_))
    }

    fn music(&self) -> Option<Music> {
        let music = self.round.sim().music();
        Some(match self.phase {
            Phase::Playing => music,
            Phase::Paused(_) => music.ducked_if(true),
            Phase::Over(_) => music.calm(),
        })
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (state, elapsed) = (self.round.render_state(), std::mem::take(&mut self.elapsed));
        let has_ended_leg = self.has_ended_leg();
        let picture = match &self.phase {
            Phase::Over(results) if results.are_shown(cx) && !has_ended_leg => results.scoreboard.make_room(canvas),
            _ => None,
        };
        match picture {
            Some(area) => canvas.within(area, |canvas| self.view.draw_picture(canvas, &state, elapsed, cx)),
            None => self.view.draw(canvas, &state, elapsed, cx),
        }
        if !matches!(self.phase, Phase::Playing) {
            cx.controls.mouse.point(None);
        }
        match &mut self.phase {
            Phase::Playing
                if self.people > 0 && self.round.sim().shows_controls() && self.local_match.rounds_played == 0 =>
            {
                draw_reminder(canvas, self.round.sim().round_legend(), &self.local_match.players[..self.people], cx);
            }
            Phase::Playing if self.watched > FAST_FORWARD_DELAY => {
                let foot = canvas.area().split_bottom(28).1;
                theme::banner(canvas, foot, "▶▶ ONLY BOTS ARE LEFT", theme::LABEL.coloured(theme::GOLD));
            }
            Phase::Paused(pause) => pause.draw(canvas, &|notches| self.round.sim().speed_after(notches), cx),
            Phase::Over(results) if results.are_shown(cx) && !has_ended_leg => results.draw(canvas, cx),
            Phase::Playing | Phase::Over(_) => {}
        }
    }
}
