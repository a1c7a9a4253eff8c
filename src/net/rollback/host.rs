//! The host's side of a round: it puts all inputs in order, waits for nobody, and sends the turns to the guests.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use super::log::{ConfirmedTurn, DeltaState, TurnLog};
use super::message::{ClientInputs, ConfirmedInputs, InputChange, RoundStart};
use super::pacer::SendPacer;
use crate::net::MemberId;
use crate::net::bytes::{decode, encode};
use crate::play::Game;
use crate::sim::{Bot, Seat, Setup, SimCommand, Tick};

/// The limit on one seat's changes that wait for their step.
const MAX_QUEUED: usize = 256;
/// Late changes are played one a step, so that no tap is lost, but only this many.
const MAX_LATE: usize = 4;
const MAX_COMMANDS: usize = 64;
/// A message repeats more than the one before it only while it stays this small.
const SMALL_BYTES: usize = 48;
const MAX_MESSAGE_BYTES: usize = 900;
/// A guest that still lacks the same turn after this long is sent it once more.
const REWIND_AGAIN: Duration = Duration::from_millis(200);
/// 22 kbit/s for each guest, and so 660 for a full room.
const BYTES_A_SECOND: u32 = 2750;
/// A room with no more guests than this is sent turns more often.
const SMALL_ROOM: usize = 8;

/// The host's input queues and clients for one round.
pub struct HostRound<G: Game> {
    /// For each seat, the inputs that have arrived, with their steps.
    queues: Vec<VecDeque<(Tick, G::Input)>>,
    bots: Vec<Option<G::Bot>>,
    commands: Vec<SimCommand>,
    seats: BTreeMap<MemberId, Vec<Seat>>,
    clients: BTreeMap<MemberId, Client>,
    /// The host's time in steps. All steps before it are due to be confirmed.
    pub time: f64,
    /// How far ahead the host's own players play.
    pub input_lead: Duration,
    /// A bit for each seat whose player is not here. The next turn tells the rules of any change.
    pub absent: u32,
}

/// What the host knows of one guest that follows the round.
struct Client {
    epoch: u8,
    /// Whether it has answered since its snapshot.
    has_answered: bool,
    acked_step: Tick,
    has_gap: bool,
    /// How many of its input changes have arrived.
    received_changes: u32,
    /// How many steps were confirmed at each of the last three messages, oldest first.
    sent_steps: [Tick; 3],
    /// The step from which sending last began again, and when.
    rewound_to: Tick,
    rewound_at: Instant,
    pacer: SendPacer,
}

impl<G: Game> HostRound<G> {
    /// The seats of the members `bots` are played here, on the confirmed state.
    pub fn new(setup: &Setup<G>, start: &RoundStart, bots: &[MemberId], step: Tick) -> Self {
        let mut seats: BTreeMap<MemberId, Vec<Seat>> = BTreeMap::new();
        let mut seat_bots = Vec::new();
        for (seat, holder) in start.seats.iter().enumerate() {
            seats.entry(holder.id.member).or_insert_with(|| start.seats_of(holder.id.member).collect());
            let skill = holder.info.bot.filter(|_| bots.contains(&holder.id.member));
            seat_bots.push(skill.map(|skill| G::Bot::new(setup, seat, skill)));
        }
        Self {
            queues: vec![VecDeque::new(); start.seats.len()],
            bots: seat_bots,
            commands: Vec::new(),
            seats,
            clients: BTreeMap::new(),
            time: step.into(),
            absent: 0,
            input_lead: Duration::ZERO,
        }
    }

    pub fn command(&mut self, command: SimCommand) {
        if self.commands.len() < MAX_COMMANDS || command == SimCommand::End {
            self.commands.push(command);
        }
    }

    /// Queues an input for one of `member`'s seats. A member can never reach another's.
    pub fn queue(&mut self, member: MemberId, change: InputChange<G::Input>) {
        if let Some(&seat) = self.seats.get(&member).and_then(|seats| seats.get(change.own_seat)) {
            let queue = &mut self.queues[seat];
            if queue.len() == MAX_QUEUED {
                queue.pop_front();
            }
            queue.push_back((change.step, change.input));
        }
    }

    /// Makes the coming turn from whatever has arrived.
    pub fn confirm_turn(&mut self, sim: &G, delta: &DeltaState<G::Input>, step: Tick) -> ConfirmedTurn<G::Input> {
        let mut changes = Vec::new();
        for (seat, (queue, bot)) in self.queues.iter_mut().zip(&mut self.bots).enumerate() {
            let due = queue.iter().take_while(|(at, _)| *at <= step).count();
            let used = due.saturating_sub(MAX_LATE) + due.min(1);
            let queued = queue.drain(..used).next_back().map(|(_, input)| input);
            let input = bot.as_mut().map(|bot| bot.input(sim)).or(queued);
            changes.extend(input.and_then(|input| delta.change(seat, input)));
        }
        // Those who come back are first, since the rules may end a round that has nobody left in it.
        let seats_in = |mask: u32| (0..self.queues.len()).filter(move |seat| mask >> seat & 1 == 1);
        let mut commands: Vec<SimCommand> = seats_in(delta.absent & !self.absent).map(SimCommand::CameBack).collect();
        commands.extend(seats_in(self.absent & !delta.absent).map(SimCommand::Left));
        commands.append(&mut self.commands);
        ConfirmedTurn { changes, commands, check: None }
    }

    /// Whether `member` is in the round, and has answered its snapshot.
    pub fn is_followed_by(&self, member: MemberId) -> bool {
        self.clients.get(&member).is_some_and(|client| client.has_answered)
    }

    pub fn has_clients(&self) -> bool {
        !self.clients.is_empty()
    }

    /// Whether some guest is known to have all of the first `steps` turns.
    pub fn has_delivered(&self, steps: Tick) -> bool {
        self.clients.values().any(|client| client.has_answered && client.acked_step == steps)
    }

    /// Sends `member` the turns from `step` on.
    pub fn add_client(&mut self, now: Instant, member: MemberId, epoch: u8, step: Tick) {
        self.remove_client(member);
        let client = Client {
            epoch,
            has_answered: false,
            acked_step: step,
            has_gap: false,
            received_changes: 0,
            sent_steps: [step; 3],
            rewound_to: step,
            rewound_at: now,
            pacer: SendPacer::new(now, BYTES_A_SECOND),
        };
        self.clients.insert(member, client);
    }

    /// Stops sending to `member`, whose seats let go of their keys.
    pub fn remove_client(&mut self, member: MemberId) {
        self.clients.remove(&member);
        for &seat in self.seats.get(&member).into_iter().flatten() {
            self.queues[seat] = VecDeque::from([(0, G::Input::default())]);
        }
    }

    /// Takes an encoded [`ClientInputs`].
    pub fn handle_inputs(&mut self, member: MemberId, message: &[u8], steps: Tick) {
        let Some(inputs) = decode::<ClientInputs<G::Input>>(message) else { return };
        let Some(client) = self.clients.get_mut(&member).filter(|client| client.epoch == inputs.epoch) else { return };
        client.has_answered = true;
        if (client.acked_step..=steps).contains(&inputs.acked_step) {
            client.acked_step = inputs.acked_step;
            client.has_gap = inputs.has_gap;
        }
        let Some(known) = client.received_changes.checked_sub(inputs.first_change) else { return };
        let fresh = inputs.changes.get(known as usize..).unwrap_or_default();
        client.received_changes = client.received_changes.saturating_add(fresh.len() as u32);
        for &(offset, own_seat, input) in fresh {
            let step = inputs.acked_step.saturating_add_signed(offset);
            self.queue(member, InputChange { step, own_seat: own_seat.into(), input });
        }
    }

    /// An encoded [`ConfirmedInputs`], if one is due. It repeats as many earlier turns as the line has room for.
    pub fn poll_confirmed(&mut self, now: Instant, member: MemberId, log: &TurnLog) -> Option<Vec<u8>> {
        let interval = Duration::from_millis(if self.clients.len() <= SMALL_ROOM { 15 } else { 30 });
        let client = self.clients.get_mut(&member)?;
        let steps = log.steps();
        if client.acked_step == steps || !client.pacer.is_due(now, interval) {
            return None;
        }
        if client.has_gap && (client.acked_step > client.rewound_to || now >= client.rewound_at + REWIND_AGAIN) {
            client.sent_steps = [client.acked_step; 3];
            client.rewound_to = client.acked_step;
            client.rewound_at = now;
        }
        let [three_ago, two_ago, last] = client.sent_steps.map(|sent| sent.max(client.acked_step));
        let is_small = |first: &Tick| log.since(*first, MAX_MESSAGE_BYTES).len() <= SMALL_BYTES;
        let latest_start = if client.pacer.is_in_debt(now) { last } else { two_ago };
        let first_step = [client.acked_step, three_ago].into_iter().find(is_small).unwrap_or(latest_start);
        let message = client.message(log, first_step, MAX_MESSAGE_BYTES);
        client.sent_steps = [client.sent_steps[1], client.sent_steps[2], steps];
        client.pacer.sent(now, message.len());
        Some(message)
    }

    /// An encoded [`ConfirmedInputs`] of all that `member` may lack. It is sent no more after this.
    pub fn take_final_confirmed(&mut self, member: MemberId, log: &TurnLog) -> Option<Vec<u8>> {
        let client = self.clients.remove(&member)?;
        Some(client.message(log, client.acked_step, usize::MAX))
    }
}

impl Client {
    fn message(&self, log: &TurnLog, first_step: Tick, max_bytes: usize) -> Vec<u8> {
        encode(&ConfirmedInputs {
            epoch: self.epoch,
            first_step,
            confirmed_steps: log.steps() - first_step,
            acked_changes: self.received_changes,
            turns: log.since(first_step, max_bytes),
        })
    }
}
