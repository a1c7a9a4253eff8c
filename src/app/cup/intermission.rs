//! What is shown between a Cup's legs, one act after another.

use std::time::Duration;

use super::state::CupState;
use super::{briefing, ceremony, route, standings, twists};
use crate::arcade::{Preview, ScoreLine};
use crate::controls::{Nav, Press, Pressed};
use crate::gfx::{Canvas, Rect};
use crate::play::{Cup, TwistDraw};
use crate::registry::AnyLevel;
use crate::sound::{Fanfare, Music, Tune, effects};
use crate::ui::{Context, Hint, cycle_index, theme};

/// Buttons that are still being mashed do nothing for this many seconds of an act.
const GRACE: f32 = 0.6;
/// The seconds for which an act that moves on by itself is left in view once it is still.
const READING_TIME: f32 = 1.6;

/// One screen of an intermission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Act {
    Standings,
    Wheel,
    Pick,
    Briefing,
    Ceremony,
}

/// What the players ask of whoever runs the Cup.
pub enum Request {
    Pick(u8),
    Play,
    /// The ceremony has been seen.
    Close,
}

/// The screens from the end of one leg to the start of the next, or to the end of the Cup.
pub struct Intermission {
    act: Act,
    began: Duration,
    /// Whether the standings move on by themselves, as they must in a room.
    is_timed: bool,
    /// Those of the round that has just been played.
    results: Vec<ScoreLine>,
    /// What the act last made a sound for: points counted, clicks of the wheel, or players called.
    heard: u32,
    cursor: usize,
    cards: [Rect; Cup::CHOICES],
    /// The seconds into [`Act::Pick`] at which the pick became known.
    picked_at: Option<f32>,
    /// A line on the trophy table.
    note: String,
}

impl Intermission {
    pub fn new(state: &CupState, results: Vec<ScoreLine>, is_timed: bool, cx: &Context) -> Self {
        let act = if state.cup.legs_played == 0 { Act::Briefing } else { Act::Standings };
        let heard = if act == Act::Standings { standings::points_counted(state, 0.0) } else { 0 };
        let cards = [Rect::default(); Cup::CHOICES];
        Self { act, began: cx.now, is_timed, results, heard, cursor: 1, cards, picked_at: None, note: String::new() }
    }

    pub fn act(&self) -> Act {
        self.act
    }

    /// Gives the ceremony a line on the trophy table.
    pub fn set_note(&mut self, note: &str) {
        note.clone_into(&mut self.note);
    }

    /// When the present act began.
    pub fn began(&self) -> Duration {
        self.began
    }

    fn seconds(&self, cx: &Context) -> f32 {
        cx.now.saturating_sub(self.began).as_secs_f32()
    }

    /// The seconds after which the act is still.
    fn length(&self, state: &CupState) -> f32 {
        match self.act {
            Act::Standings => standings::length(state),
            Act::Wheel => twists::SPIN_TIME,
            Act::Ceremony => ceremony::LENGTH,
            Act::Pick | Act::Briefing => 0.0,
        }
    }

    fn move_on(&mut self, state: &CupState, cx: &Context) {
        self.act = match (self.act, state.cup.twist_draw()) {
            (Act::Standings, _) if state.is_over => Act::Ceremony,
            (Act::Standings, TwistDraw::Wheel) => Act::Wheel,
            (Act::Standings, TwistDraw::Pick) => Act::Pick,
            _ => Act::Briefing,
        };
        self.began = cx.now;
        self.heard = 0;
    }

    pub fn update(&mut self, state: &CupState, cx: &mut Context) {
        let seconds = self.seconds(cx);
        if self.act == Act::Pick && state.cup.pick.is_some() && self.picked_at.is_none() {
            self.picked_at = Some(seconds);
            cx.fanfare(Fanfare::Reveal);
        }
        self.make_sounds(state, seconds, cx);
        let ends_at = match self.act {
            Act::Standings if self.is_timed => Some(self.length(state) + READING_TIME),
            Act::Wheel => Some(self.length(state) + READING_TIME),
            // A pick that was made before it could be watched takes longer to read.
            Act::Pick => self.picked_at.map(|at| (at + READING_TIME / 2.0).max(2.0 * READING_TIME)),
            _ => None,
        };
        if ends_at.is_some_and(|time| seconds >= time) {
            self.move_on(state, cx);
        }
    }

    fn make_sounds(&mut self, state: &CupState, seconds: f32, cx: &mut Context) {
        let (heard, fanfare) = match self.act {
            Act::Standings => (standings::points_counted(state, seconds), None),
            Act::Wheel if seconds >= twists::SPIN_TIME => (u32::MAX, Some(Fanfare::Reveal)),
            Act::Wheel => (twists::clicks(&state.leg, seconds), None),
            Act::Ceremony if seconds >= ceremony::WINNER_AT => (u32::MAX, Some(Fanfare::Champion)),
            Act::Ceremony => (ceremony::called(state, seconds), Some(Fanfare::Reveal)),
            Act::Pick | Act::Briefing => return,
        };
        if heard > self.heard {
            self.heard = heard;
            match fanfare {
                Some(fanfare) => cx.fanfare(fanfare),
                None => cx.play(effects::MOVE),
            }
        }
    }

    pub fn music(&self) -> Music {
        let is_revealed = self.heard == u32::MAX;
        Music::of(match self.act {
            Act::Wheel | Act::Ceremony if !is_revealed => Tune::Wheel,
            Act::Ceremony => Tune::Ceremony,
            _ => Tune::Cup,
        })
    }

    pub fn press(&mut self, press: &Press, state: &CupState, cx: &mut Context) -> Option<Request> {
        let (seconds, length) = (self.seconds(cx), self.length(state));
        if self.act == Act::Pick && state.picks_here {
            return self.press_pick(press, cx).filter(|_| seconds >= GRACE);
        }
        if press.nav != Some(Nav::Accept) || press.repeat || seconds < GRACE {
            return None;
        }
        match self.act {
            Act::Briefing => return Some(Request::Play),
            Act::Ceremony if seconds >= length => return Some(Request::Close),
            // In a room all see the same at about the same time.
            _ if self.is_timed || self.act == Act::Ceremony => {}
            _ if seconds < length => self.began = cx.now.saturating_sub(Duration::from_secs_f32(length)),
            _ => self.move_on(state, cx),
        }
        None
    }

    fn press_pick(&mut self, press: &Press, cx: &mut Context) -> Option<Request> {
        let before = self.cursor;
        let mut is_chosen = press.nav == Some(Nav::Accept) && !press.repeat;
        match (press.what, press.nav) {
            (Pressed::Pointer(at) | Pressed::Click(at), _) if !is_chosen => {
                self.cursor = self.cards.iter().position(|card| card.contains(at))?;
                is_chosen = matches!(press.what, Pressed::Click(_));
            }
            (_, Some(Nav::Left)) => self.cursor = cycle_index(before, -1, Cup::CHOICES),
            (_, Some(Nav::Right)) => self.cursor = cycle_index(before, 1, Cup::CHOICES),
            _ => {}
        }
        if self.cursor != before {
            cx.play(effects::MOVE);
        }
        is_chosen.then_some(Request::Pick(self.cursor as u8))
    }

    /// Whether anything moves, and so needs every frame.
    pub fn is_moving(&self) -> bool {
        !matches!(self.act, Act::Pick | Act::Briefing)
    }

    /// `level` is the leg's, once it has loaded.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        state: &CupState,
        level: Option<(&dyn AnyLevel, &mut Preview)>,
        hints: &[Hint<'_>],
        cx: &Context,
    ) {
        let (body, seconds) = (theme::page(canvas, cx, "The Cup", hints).inset(0, -4), self.seconds(cx));
        if self.act == Act::Ceremony {
            ceremony::draw(canvas, body, state, &self.note, seconds, cx);
            return;
        }
        let (strip, rest) = body.split_top(route::HEIGHT);
        // The standings belong to the leg that has just been played, and all else to the next.
        let leg = state.cup.legs_played.saturating_sub((self.act == Act::Standings).into());
        route::draw(canvas, strip, state.cup.legs, Some(leg));
        let area = rest.split_top(8).1;
        match self.act {
            Act::Standings => standings::draw(canvas, area, state, &self.results, seconds),
            Act::Wheel => twists::draw_wheel(canvas, area, &state.leg, seconds),
            Act::Pick => {
                let lit = state.cup.pick.map(usize::from).or(state.picks_here.then_some(self.cursor));
                self.cards = twists::draw_pick(canvas, area, state, lit);
            }
            Act::Briefing | Act::Ceremony => briefing::draw(canvas, area, state, level, cx),
        }
    }
}
