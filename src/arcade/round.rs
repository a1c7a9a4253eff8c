//! The screen on which a local match is played, round after round.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use super::pause::{Choice, Pause};
use super::results::{After, Results};
use super::{
    Contest, LocalInputs, Playable, ReplayViewer, Scoreboard, View, ViewSetup, draw_reminder, how_to_play, save_replay,
    speed, suspended,
};
use crate::controls::{Press, Pressed};
use crate::gfx::Canvas;
use crate::play::{LocalRound, Replay};
use crate::sim::{Outcome, SimError};
use crate::sound::effects;
use crate::ui::{Context, Row, RowAction, Scene, Transition, theme};

const BOTS_INTERVAL: Duration = Duration::from_millis(2500);
/// A gap this long between frames is no slow PC: the machine slept or the program was stopped.
const ABSENCE: Duration = Duration::from_secs(2);
/// Once all the people are out they see why for this long, and then time runs so many times as fast.
const MOURNING: Duration = Duration::from_millis(1500);
const HURRY: u32 = 6;

enum Phase {
    Playing,
    Paused(Pause),
    Over(Results),
}

pub struct RoundScene<G: Playable> {
    contest: Contest<G>,
    round: LocalRound<G>,
    view: G::View,
    hands: LocalInputs,
    people: usize,
    phase: Phase,
    /// The frame in which play began or resumed. Time before it is not the round's.
    began: Option<Duration>,
    /// Game time since the last draw; frames can be dropped.
    passed: Duration,
    /// How long only bots have been left.
    watched: Duration,
    /// Where the outcome goes, if this is one round of something else, which shows the results.
    hands_to: Option<Rc<Cell<Option<Outcome>>>>,
}

impl<G: Playable> RoundScene<G> {
    pub fn start(mut contest: Contest<G>, cx: &mut Context) -> Result<Self, SimError> {
        let round = Self::deal(&mut contest, cx)?;
        Ok(Self::new(contest, round, cx))
    }

    /// Goes on with a round that was left at a checkpoint.
    pub(super) fn take_up(replay: Replay<G>, cx: &mut Context) -> Result<Self, SimError> {
        let contest = Contest::new(replay.stage(), replay.setup.players.clone(), cx.rng.bits());
        cx.party.resize(cx.party.members.len().max(contest.people().len()), &cx.controls);
        let mut round = Self::new(contest, LocalRound::resume(&replay)?, cx);
        round.view.jumped(round.round.sim());
        Ok(round)
    }

    /// Makes this a single round, which closes when it is over and leaves its outcome in `slot`.
    pub fn handing_to(self, slot: Rc<Cell<Option<Outcome>>>) -> Self {
        Self { hands_to: Some(slot), ..self }
    }

    fn new(contest: Contest<G>, round: LocalRound<G>, cx: &mut Context) -> Self {
        let people = contest.people();
        let (view, hands) = (Self::view(&contest, &round, cx), LocalInputs::new(&people, cx));
        let (passed, watched) = (Duration::ZERO, Duration::ZERO);
        Self {
            contest,
            round,
            view,
            hands,
            people: people.len(),
            phase: Phase::Playing,
            began: None,
            passed,
            watched,
            hands_to: None,
        }
    }

    fn deal(contest: &mut Contest<G>, cx: &mut Context) -> Result<LocalRound<G>, SimError> {
        let mut setup = contest.setup(&cx.prefs);
        if !contest.people().is_empty() {
            let own = G::own_seed(setup.seed, &*cx.disk).map_err(|error| error.context("This run cannot be ranked"));
            setup.seed = cx.report(own).unwrap_or(setup.seed);
        }
        LocalRound::start(setup)
    }

    fn view(contest: &Contest<G>, round: &LocalRound<G>, cx: &mut Context) -> G::View {
        let show = ViewSetup {
            stage: &contest.stage,
            setup: round.setup(),
            local: &contest.people(),
            standings: &contest.standings,
        };
        G::View::new(&show, cx)
    }

    fn restart(&mut self, cx: &mut Context) -> Transition {
        let dealt = Self::deal(&mut self.contest, cx);
        let Some(dealt) = cx.report(dealt) else { return Transition::Pop };
        (self.view, self.round) = (Self::view(&self.contest, &dealt, cx), dealt);
        self.resume(cx);
        Transition::Stay
    }

    fn pause(&mut self) {
        self.phase = Phase::Paused(Pause::new(G::ROUND, how_to_play::<G>()));
    }

    fn change_speed(&mut self, notches: i32) {
        if self.round.sim().speed_after(notches).is_some() {
            speed::orders(notches).for_each(|order| self.round.command(order));
        }
    }

    fn resume(&mut self, cx: &Context) {
        (self.phase, self.began) = (Phase::Playing, None);
        self.hands = LocalInputs::new(&self.contest.people(), cx);
    }

    fn has_lost_a_pad(&self, cx: &Context) -> bool {
        cx.party.unclaimed().is_some_and(|member| member < self.people)
    }

    fn play(&mut self, cx: &mut Context) {
        if self.people > 0 && (self.has_lost_a_pad(cx) || (cx.delta > ABSENCE && self.began.is_some())) {
            return self.pause();
        }
        // The frame that loaded the round may have been long.
        let settled = self.began.replace(cx.now).is_some_and(|before| before < cx.now);
        let mut passed = if settled { cx.delta.min(ABSENCE) } else { Duration::ZERO };
        let only_bots = G::HURRIES && self.people > 0 && (0..self.people).all(|seat| self.round.sim().is_out(seat));
        self.watched = if only_bots { self.watched + passed } else { Duration::ZERO };
        passed *= if self.watched > MOURNING { HURRY } else { 1 };
        self.passed += passed;
        self.hands.notice(cx);
        let mut checkpoint = false;
        self.round.advance(passed, &mut self.hands, |sim, events| {
            checkpoint |= sim.is_at_checkpoint();
            self.view.stepped(sim, events, cx);
        });
        if checkpoint && self.people > 0 {
            let path = suspended::path(&*cx.disk, G::NAME, self.round.setup().seed);
            let saved = cx.disk.write(&path, &self.round.replay(&self.contest.stage).to_bytes());
            cx.report(saved);
        }
        if self.round.is_over() {
            self.finish(cx);
        }
    }

    fn finish(&mut self, cx: &mut Context) {
        let Some(outcome) = self.round.sim().outcome() else { return };
        self.contest.score(&outcome);
        let mut table =
            Scoreboard::of_round(self.round.sim(), &outcome, &self.contest.players, &self.contest.standings);
        table.notes = G::keep_records(&self.round, &self.contest.stage, cx);
        if self.people > 0 {
            // There is no such file unless the round passed a checkpoint.
            let _ = cx.disk.remove(&suspended::path(&*cx.disk, G::NAME, self.round.setup().seed));
        }
        let over = self.contest.is_over(&cx.prefs);
        if over {
            table.conclude("match");
            cx.play(effects::FANFARE);
        }
        let waits = over || self.contest.is_solo();
        let interval =
            if self.people == 0 { G::INTERVAL.or(Some(BOTS_INTERVAL)) } else { G::INTERVAL.filter(|_| !waits) };
        let onwards = match (self.contest.is_solo(), over) {
            (true, _) => "Try again".to_owned(),
            (_, true) => "New match".to_owned(),
            _ => format!("Next {}", G::ROUND),
        };
        self.phase = Phase::Over(Results::new(table, onwards, interval, cx));
    }

    /// What the game adds to the results' menu, if people have played.
    fn own_rows(round: &LocalRound<G>, people: usize) -> Vec<Row<RowAction>> {
        if people > 0 { G::result_rows(round) } else { Vec::new() }
    }

    fn after(&mut self, after: After, cx: &mut Context) -> Transition {
        match after {
            After::MoveOn => {
                let moved = self.contest.move_on(&cx.prefs);
                cx.report(moved);
                self.restart(cx)
            }
            After::Watch => {
                let watch = ReplayViewer::start(self.round.replay(&self.contest.stage), cx);
                cx.report(watch).map_or(Transition::Stay, Transition::push)
            }
            After::Save => {
                save_replay(G::NAME, &self.round.replay(&self.contest.stage).to_bytes(), cx);
                Transition::Stay
            }
            After::Other(act) => act(0, cx),
            After::Leave => Transition::Pop,
        }
    }
}

impl<G: Playable> Scene for RoundScene<G> {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        match &mut self.phase {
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
            Phase::Over(results) if !results.are_shown(cx) || self.hands_to.is_some() => {}
            Phase::Over(results) => {
                let after = results.press(press, Self::own_rows(&self.round, self.people), cx);
                return after.map_or(Transition::Stay, |after| self.after(after, cx));
            }
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        match &self.phase {
            Phase::Playing => self.play(cx),
            Phase::Paused(_) => {}
            Phase::Over(results) if self.hands_to.is_some() && results.are_shown(cx) => {
                self.hands_to.iter().for_each(|slot| slot.set(self.round.sim().outcome()));
                results.table.notes.iter().for_each(|note| cx.notify(note));
                return Transition::Pop;
            }
            Phase::Over(results) if results.are_over(cx) => {
                return self.after(After::MoveOn, cx);
            }
            Phase::Over(_) => self.passed += cx.delta,
        }
        Transition::Stay
    }

    fn redraws_every_frame(&self) -> bool {
        !matches!(self.phase, Phase::Paused(_))
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        self.view.draw(canvas, &self.round.render_state(), std::mem::take(&mut self.passed), cx);
        match &mut self.phase {
            Phase::Playing if self.people > 0 && self.round.sim().shows_controls() && self.contest.rounds == 0 => {
                draw_reminder(canvas, G::legend, &self.contest.players[..self.people], cx);
            }
            Phase::Playing if self.watched > MOURNING => {
                let foot = canvas.area().split_bottom(28).1;
                theme::banner(canvas, foot, "▶▶ ONLY BOTS ARE LEFT", theme::LABEL.coloured(theme::GOLD));
            }
            Phase::Paused(pause) => pause.draw(canvas, &|notches| self.round.sim().speed_after(notches), cx),
            Phase::Over(results) if results.are_shown(cx) => {
                results.draw(canvas, Self::own_rows(&self.round, self.people), cx)
            }
            Phase::Playing | Phase::Over(_) => {}
        }
    }
}
