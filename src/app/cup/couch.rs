//! A Cup on the couch: the scene that leads from each leg to the next.

use std::rc::Rc;

use anyhow::{Context as _, Result};

use super::{Act, BOTS, CupState, Intermission, LEGS, Request, SKILL, Trophies};
use crate::arcade::{Preview, ResultSlot, skill_of};
use crate::controls::{Nav, Press};
use crate::gfx::Canvas;
use crate::play::{MatchDirector, add_bots};
use crate::registry::AnyLevel;
use crate::sim::{PlayerInfo, Seat};
use crate::sound::Music;
use crate::ui::{Context, KeyHint, Page, Row, RowAction, Scene, Transition};

/// The scene of a local Cup. Each leg is a scene on top of it.
pub struct CouchCup {
    players: Vec<PlayerInfo>,
    director: MatchDirector<Seat>,
    state: CupState,
    intermission: Intermission,
    /// The leg's level, once its twist is known.
    level: Option<(Box<dyn AnyLevel>, Preview)>,
    result: ResultSlot,
}

fn state_of(director: &MatchDirector<Seat>, players: &[PlayerInfo]) -> Result<CupState> {
    CupState::of(director, players.iter().enumerate(), |_| true).context("there is no game for a Cup")
}

/// The page that asks before a Cup, which is the scene at `depth`, is thrown away.
fn giving_up(depth: usize) -> Page {
    Page::new("Give up the Cup?", move |_| {
        let stay: RowAction = Box::new(|_, _| Transition::Pop);
        let leave: RowAction = Box::new(move |_, _| Transition::PopTo(depth - 1));
        vec![
            Row::new(stay, "Play on").with_help("Back to the Cup."),
            Row::new(leave, "Give up").with_help("Everybody's points are lost, and nobody gets a trophy."),
        ]
    })
}

impl CouchCup {
    pub fn new(cx: &mut Context) -> Result<Self> {
        let mut players = cx.players();
        let bots = cx.prefs.get(&BOTS).max(2 - players.len() as i32);
        add_bots(&mut players, bots as usize, skill_of(&SKILL, &cx.prefs));
        let mut director = MatchDirector::default();
        director.begin_cup(cx.prefs.get(&LEGS) as u8, cx.rng.below(1 << 20));
        let state = state_of(&director, &players)?;
        Ok(Self {
            intermission: Intermission::new(&state, Vec::new(), false, cx),
            level: Some((state.leg.load()?, Preview::default())),
            players,
            director,
            state,
            result: ResultSlot::default(),
        })
    }

    /// Brings the state and the level up to what the director says.
    fn follow_director(&mut self) -> Result<()> {
        self.state = state_of(&self.director, &self.players)?;
        if self.director.next_stage().is_some() {
            self.level = Some((self.state.leg.load()?, Preview::default()));
        }
        Ok(())
    }

    fn start_leg(&self, cx: &mut Context) -> Transition {
        let Some((level, _)) = &self.level else { return Transition::Stay };
        let round = level.local_leg(self.players.clone(), self.director.clone(), Rc::clone(&self.result), cx);
        cx.report(round).map_or(Transition::Stay, Transition::Push)
    }
}

impl Scene for CouchCup {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        if press.nav == Some(Nav::Back) && !press.repeat {
            return match self.intermission.act() {
                Act::Ceremony => Transition::Pop,
                // Nobody has seen who won yet.
                _ if self.state.is_over => Transition::Stay,
                _ => Transition::push(giving_up(cx.depth)),
            };
        }
        match self.intermission.press(press, &self.state, cx) {
            Some(Request::Play) => return self.start_leg(cx),
            Some(Request::Close) => return Transition::Pop,
            Some(Request::Pick(choice)) => {
                self.director.pick_twist(choice);
                let followed = self.follow_director();
                cx.report(followed);
            }
            None => {}
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        self.intermission.update(&self.state, cx);
        Transition::Stay
    }

    fn uncovered(&mut self, cx: &mut Context) {
        // A leg that was left has no result, and is played again.
        let Some((scoreboard, director)) = self.result.take() else { return };
        let has_counted = director.rounds_scored() > self.director.rounds_scored();
        if !has_counted {
            return;
        }
        self.director = director;
        if self.director.picker().is_some_and(|seat| self.players[seat].bot.is_some()) {
            self.director.pick_twist(0);
        }
        let followed = self.follow_director();
        cx.report(followed);
        self.intermission = Intermission::new(&self.state, scoreboard.lines, false, cx);
        if self.state.is_over {
            let recorded = Trophies::record(&self.state, &*cx.disk);
            self.intermission.set_note(&cx.report(recorded).unwrap_or_default());
        }
    }

    fn music(&self) -> Option<Music> {
        Some(self.intermission.music())
    }

    fn redraws_every_frame(&self) -> bool {
        self.intermission.is_moving()
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let leave = (KeyHint::BACK, "leave");
        let hints: &[_] = match self.intermission.act() {
            Act::Ceremony => &[(KeyHint::ACCEPT, "done")],
            Act::Standings if self.state.is_over => &[(KeyHint::ACCEPT, "to the ceremony")],
            Act::Briefing => &[(KeyHint::ACCEPT, "play"), leave],
            Act::Pick if self.state.picks_here => &[(KeyHint::Text("←→"), "move"), (KeyHint::ACCEPT, "pick"), leave],
            Act::Standings | Act::Wheel | Act::Pick => &[(KeyHint::ACCEPT, "go on"), leave],
        };
        let level = self.level.as_mut().map(|(level, preview)| (&**level, preview));
        self.intermission.draw(canvas, &self.state, level, hints, cx);
    }
}
