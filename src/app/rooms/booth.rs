//! Shows a room's level and round, whichever game it is set to.

use std::time::{Duration, Instant};

use crate::app::games::GameId;
use crate::arcade::{LocalInputs, Playable, Preview, Scoreboard, View, ViewSetup};
use crate::gfx::{Canvas, Rect};
use crate::net::{AnyRound, Chair, Onlooker, Room};
use crate::sim::Seat;
use crate::ui::Context;
use crate::with_game;

pub trait Booth {
    fn game(&self) -> GameId;
    /// Moves the round on. The party's buttons reach it only while `steering`.
    fn update(&mut self, room: &mut Room, now: Instant, steering: bool, cx: &mut Context);
    /// False if this PC does not have the level.
    fn draw_preview(&mut self, canvas: &mut Canvas, area: Rect, room: &Room) -> bool;
    /// False if there is none, or it is of the game before.
    fn has_round(&self) -> bool;
    fn draw_round(&mut self, canvas: &mut Canvas, room: &mut Room, cx: &Context);
    /// Whether the round's countdown is still running.
    fn is_counting_down(&self, room: &mut Room) -> bool;
    /// In percent, if the game's speed can be changed.
    fn speed(&self, room: &mut Room) -> Option<u32>;
    /// Once the round is over.
    fn results(&self, room: &mut Room) -> Option<Scoreboard>;
}

pub fn of(game: GameId) -> Box<dyn Booth> {
    with_game!(game, G => Box::new(BoothOf::<G> { game, preview: (0, Preview::default()), shown: None }))
}

struct BoothOf<G: Playable> {
    game: GameId,
    /// With the serial of the table that it is of.
    preview: (u64, Preview),
    shown: Option<Shown<G>>,
}

struct Shown<G: Playable> {
    serial: u64,
    seed: u64,
    view: G::View,
    seats: Vec<Seat>,
    /// `None` while a menu has the buttons.
    hands: Option<LocalInputs>,
}

struct Audience<'a, G: Playable>(&'a mut G::View, &'a mut Context);

impl<G: Playable> Onlooker<G> for Audience<'_, G> {
    fn stepped(&mut self, sim: &G, events: &[G::Event]) {
        self.0.stepped(sim, events, self.1);
    }

    fn corrected(&mut self, old: &G, new: &G) {
        self.0.corrected(old, new);
    }
}

/// Each seat's points as the lobby has them.
pub fn points(room: &Room) -> Vec<u32> {
    let points = |chair: &Chair| Some(room.lobby().member(chair.member)?.players.get(usize::from(chair.index))?.points);
    room.round().into_iter().flat_map(|round| &round.start().chairs).map(|chair| points(chair).unwrap_or(0)).collect()
}

impl<G: Playable> BoothOf<G> {
    /// After a repair or a return it is the same round, and keeps its view.
    fn take_up(&mut self, room: &mut Room, cx: &mut Context) -> Option<Shown<G>> {
        let (serial, me, standings) = (room.round_serial(), room.me(), points(room));
        let (earlier, round) = (self.shown.take(), room.round_of::<G>()?);
        let (seed, chairs) = (round.start().seed, &round.start().chairs);
        let mut shown = earlier.filter(|shown| shown.seed == seed).unwrap_or_else(|| {
            let seats: Vec<Seat> = (0..chairs.len()).filter(|&seat| chairs[seat].member == me).collect();
            let show = ViewSetup { stage: round.stage(), setup: round.setup(), local: &seats, standings: &standings };
            Shown { serial, seed, view: G::View::new(&show, cx), seats, hands: None }
        });
        shown.serial = serial;
        if round.step() > 0 {
            shown.view.jumped(round.confirmed());
        }
        Some(shown)
    }
}

impl<G: Playable> Booth for BoothOf<G> {
    fn game(&self) -> GameId {
        self.game
    }

    fn update(&mut self, room: &mut Room, now: Instant, steering: bool, cx: &mut Context) {
        if self.shown.as_ref().is_none_or(|shown| shown.serial != room.round_serial()) {
            self.shown = self.take_up(room, cx);
        }
        let (Some(shown), Some(round)) = (&mut self.shown, room.round_of::<G>()) else { return };
        if steering {
            let hands = shown.hands.get_or_insert_with(|| LocalInputs::new(&shown.seats, cx));
            hands.notice(cx);
            round.advance(now, hands, &mut Audience::<G>(&mut shown.view, cx));
        } else {
            shown.hands = None;
            round.advance(now, &mut (), &mut Audience::<G>(&mut shown.view, cx));
        }
    }

    fn draw_preview(&mut self, canvas: &mut Canvas, area: Rect, room: &Room) -> bool {
        if self.preview.0 != room.table_serial() {
            self.preview = (room.table_serial(), Preview::default());
        }
        room.laid::<G>().map(|laid| self.preview.1.draw(canvas, area, &laid.stage)).is_some()
    }

    fn has_round(&self) -> bool {
        self.shown.is_some()
    }

    fn draw_round(&mut self, canvas: &mut Canvas, room: &mut Room, cx: &Context) {
        let passed = if room.lobby().head.pause.is_some() { Duration::ZERO } else { cx.delta };
        let shown = self.shown.as_mut().filter(|shown| shown.serial == room.round_serial());
        if let (Some(shown), Some(round)) = (shown, room.round_of::<G>()) {
            shown.view.draw(canvas, &round.render_state(), passed, cx);
        }
    }

    fn is_counting_down(&self, room: &mut Room) -> bool {
        room.round_of::<G>().is_some_and(|round| round.render_state().from.shows_controls())
    }

    fn speed(&self, room: &mut Room) -> Option<u32> {
        room.round_of::<G>()?.confirmed().speed_after(0)
    }

    fn results(&self, room: &mut Room) -> Option<Scoreboard> {
        let outcome = &room.lobby().head.worth(room.round()?.summary()?.outcome.as_ref()?);
        let prize = room.lobby().head.prize();
        let (is_last, totals, round) = (room.lobby().head.match_is_over, points(room), room.round_of::<G>()?);
        let mut table = Scoreboard::of_round(round.confirmed(), outcome, &round.setup().players, &totals);
        if is_last {
            table.conclude(prize);
        }
        Some(table)
    }
}
