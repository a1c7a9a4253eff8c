//! The host's side of a round: it puts all inputs in order, waits for nobody, and feeds the guests.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use super::log::{Held, Log, Sealed};
use super::pace::Pace;
use super::wire::{Change, Feed, Report, Start};
use crate::net::MemberId;
use crate::net::bytes::{decode, encode};
use crate::play::Game;
use crate::sim::{Bot, Seat, Setup, SimCommand, Tick};

const STEPS_BETWEEN_CHECKS: Tick = 30;
/// Of one seat's changes that wait for their step.
const MAX_QUEUED: usize = 256;
/// Late changes are played one a step, so that no tap is lost, but only this many.
const MAX_LATE: usize = 4;
const MAX_ORDERS: usize = 64;
/// A feed repeats more than the one before it only while it stays this small.
const SMALL_BYTES: usize = 48;
const MAX_FEED_BYTES: usize = 900;
/// A guest that still lacks the same turn after this long is sent it once more.
const REWIND_AGAIN: Duration = Duration::from_millis(200);
/// 22 kbit/s for each guest, and so 660 for a full room.
const BYTES_A_SECOND: u32 = 2750;
/// A small room is fed more often.
const SMALL_ROOM: usize = 8;

pub struct Lead<G: Game> {
    log: Log,
    queues: Vec<VecDeque<(Tick, G::Input)>>,
    bots: Vec<Option<G::Bot>>,
    orders: Vec<SimCommand>,
    /// Each member's seats.
    seats: HashMap<MemberId, Vec<Seat>>,
    followers: HashMap<MemberId, Follower>,
    /// The host's time in steps; all before it are sealed.
    pub time: f64,
    /// How far ahead the host's own players play.
    pub handicap: Duration,
}

struct Follower {
    visit: u8,
    has: Tick,
    gap: bool,
    heard: u32,
    /// How many steps were sealed at each of the last three feeds, oldest first.
    fed: [Tick; 3],
    /// The step from which feeding last began again, and when.
    rewound: (Tick, Instant),
    pace: Pace,
}

impl<G: Game> Lead<G> {
    /// The seats of `bots` are played here, on the confirmed state.
    pub fn new(setup: &Setup<G>, start: &Start, bots: &[MemberId]) -> Self {
        let mut seats: HashMap<MemberId, Vec<Seat>> = HashMap::new();
        start.chairs.iter().enumerate().for_each(|(seat, chair)| seats.entry(chair.member).or_default().push(seat));
        let bots = start.chairs.iter().enumerate().map(|(seat, chair)| {
            chair.info.bot.filter(|_| bots.contains(&chair.member)).map(|skill| G::Bot::new(setup, seat, skill))
        });
        Self {
            log: Log::default(),
            queues: vec![VecDeque::new(); start.chairs.len()],
            bots: bots.collect(),
            orders: Vec::new(),
            seats,
            followers: HashMap::new(),
            time: 0.0,
            handicap: Duration::ZERO,
        }
    }

    pub fn order(&mut self, order: SimCommand) {
        if self.orders.len() < MAX_ORDERS || order == SimCommand::End {
            self.orders.push(order);
        }
    }

    /// A member can only ever reach its own seats.
    pub fn queue(&mut self, member: MemberId, change: Change<G::Input>) {
        if let Some(&seat) = self.seats.get(&member).and_then(|seats| seats.get(change.own)) {
            let queue = &mut self.queues[seat];
            if queue.len() == MAX_QUEUED {
                queue.pop_front();
            }
            queue.push_back((change.step, change.input));
        }
    }

    /// The coming turn.
    pub fn seal(&mut self, sim: &G, held: &Held<G::Input>) -> Sealed<G::Input> {
        let step = self.log.steps();
        let mut changes = Vec::new();
        for (seat, (queue, bot)) in self.queues.iter_mut().zip(&mut self.bots).enumerate() {
            let due = queue.iter().take_while(|(at, _)| *at <= step).count();
            let queued = queue.drain(..due.saturating_sub(MAX_LATE) + due.min(1)).next_back().map(|(_, input)| input);
            let input = bot.as_mut().map(|bot| bot.input(sim)).or(queued);
            changes.extend(input.and_then(|input| held.change(seat, input)));
        }
        Sealed { changes, orders: std::mem::take(&mut self.orders), check: None }
    }

    /// Logs `sealed`, which has just brought the round to `sim`.
    pub fn log(&mut self, mut sealed: Sealed<G::Input>, sim: &G) {
        sealed.check = (self.log.steps() + 1).is_multiple_of(STEPS_BETWEEN_CHECKS).then(|| sim.checksum() as u32);
        self.log.push(&sealed);
    }

    pub fn admit(&mut self, now: Instant, member: MemberId, visit: u8) {
        self.dismiss(member);
        let has = self.log.steps();
        let pace = Pace::new(now, BYTES_A_SECOND);
        self.followers
            .insert(member, Follower { visit, has, gap: false, heard: 0, fed: [has; 3], rewound: (has, now), pace });
    }

    /// Its seats let go of their keys.
    pub fn dismiss(&mut self, member: MemberId) {
        self.followers.remove(&member);
        for &seat in self.seats.get(&member).into_iter().flatten() {
            self.queues[seat] = VecDeque::from([(0, G::Input::default())]);
        }
    }

    pub fn hear(&mut self, member: MemberId, report: &[u8]) {
        let Some(report) = decode::<Report<G::Input>>(report) else { return };
        let Some(follower) = self.followers.get_mut(&member).filter(|follower| follower.visit == report.visit) else {
            return;
        };
        if (follower.has..=self.log.steps()).contains(&report.has) {
            (follower.has, follower.gap) = (report.has, report.gap);
        }
        let Some(known) = follower.heard.checked_sub(report.first) else { return };
        let fresh = report.changes.get(known as usize..).unwrap_or_default();
        follower.heard = follower.heard.saturating_add(fresh.len() as u32);
        for &(offset, own, input) in fresh {
            self.queue(member, Change { step: report.has.saturating_add_signed(offset), own: own.into(), input });
        }
    }

    /// An encoded [`Feed`], if one is due. It repeats as many earlier turns as the line has room for.
    pub fn feed(&mut self, now: Instant, member: MemberId) -> Option<Vec<u8>> {
        let gap = Duration::from_millis(if self.followers.len() <= SMALL_ROOM { 15 } else { 30 });
        let (follower, steps) = (self.followers.get_mut(&member)?, self.log.steps());
        if follower.has == steps || !follower.pace.is_due(now, gap) {
            return None;
        }
        if follower.gap && (follower.has > follower.rewound.0 || now >= follower.rewound.1 + REWIND_AGAIN) {
            (follower.fed, follower.rewound) = ([follower.has; 3], (follower.has, now));
        }
        let [thrice, twice, once] = follower.fed.map(|fed| fed.max(follower.has));
        let is_small = |first: &Tick| self.log.since(*first, MAX_FEED_BYTES).len() <= SMALL_BYTES;
        let min = if follower.pace.is_in_debt(now) { once } else { twice };
        let first = [follower.has, thrice].into_iter().find(is_small).unwrap_or(min);
        let turns = self.log.since(first, MAX_FEED_BYTES);
        let feed = encode(&Feed { visit: follower.visit, first, sealed: steps - first, heard: follower.heard, turns });
        follower.fed = [follower.fed[1], follower.fed[2], steps];
        follower.pace.sent(now, feed.len());
        Some(feed)
    }

    /// An encoded [`Feed`] of all that the member may lack. It is fed no more.
    pub fn last_feed(&mut self, member: MemberId) -> Option<Vec<u8>> {
        let Follower { visit, has, heard, .. } = self.followers.remove(&member)?;
        let turns = self.log.since(has, usize::MAX);
        Some(encode(&Feed { visit, first: has, sealed: self.log.steps() - has, heard, turns }))
    }
}
