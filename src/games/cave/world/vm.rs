//! The machine that runs authors' bytecode, and the limits on what that code may do.

use std::fmt::Write as _;

use super::{DefId, LinkedDef, Place, PlayerId, World};
use crate::games::cave::lang::{BinaryOp, CodeOffset, DefKind, MoveTarget, Op};
use crate::games::cave::wire::Tone;

const MAX_STEPS: u32 = 30_000;
const MAX_TEXT_BYTES: u32 = 16 << 10;
/// Of all that is said, when code sends a player from room to room and each is described.
const MAX_TOUR_BYTES: usize = 256 << 10;
const MAX_DEPTH: u8 = 50;
/// Pending at once, for an author and for a keeper.
const MAX_TIMERS: [usize; 2] = [200, 20_000];
/// What an op that changes the world or speaks to a room costs, in steps.
const EFFECT_STEPS: u32 = 100;

/// The budget that is left to one command, timer or daemon's turn, however many authors' code it runs.
#[derive(Clone, Copy)]
pub(super) struct Fuel {
    steps: u32,
    text_bytes: u32,
}

impl Fuel {
    pub const FULL: Self = Self { steps: MAX_STEPS, text_bytes: MAX_TEXT_BYTES };

    pub fn spent(self) -> usize {
        (EFFECT_STEPS + MAX_STEPS - self.steps) as usize
    }
}

/// A runtime error in an author's code. It undoes the whole command.
pub(super) struct Fault {
    def: DefId,
    op: usize,
    cause: &'static str,
}

/// The context of a call: for whom and where the code runs.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub who: Option<PlayerId>,
    pub here: Option<DefId>,
    /// The thing that the player named, if that is why the code runs.
    pub named: Option<DefId>,
    pub depth: u8,
}

/// The way in which a piece of code ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Completion {
    /// With a condition's value.
    Stopped(i32),
    Continued,
    Died,
}

/// Why an op could not be done.
enum OpError {
    Direct(&'static str),
    Nested(Fault),
}

impl From<Fault> for OpError {
    fn from(error: Fault) -> Self {
        Self::Nested(error)
    }
}

struct Machine<'a> {
    def: &'a LinkedDef,
    frame: Frame,
    next: usize,
    stack: Vec<i32>,
    text: String,
}

impl Machine<'_> {
    /// The compiler pushes before it pops.
    fn pop(&mut self) -> i32 {
        self.stack.pop().unwrap_or(0)
    }
}

fn fault_unless(allowed: bool, cause: &'static str) -> Result<(), OpError> {
    if allowed { Ok(()) } else { Err(OpError::Direct(cause)) }
}

fn calculate(binary: BinaryOp, left: i32, right: i32) -> Result<i32, OpError> {
    fault_unless(right != 0 || !matches!(binary, BinaryOp::Divide | BinaryOp::Remainder), "it divides by zero")?;
    let result = match binary {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Subtract => left.checked_sub(right),
        BinaryOp::Multiply => left.checked_mul(right),
        BinaryOp::Divide => left.checked_div(right),
        BinaryOp::Remainder => left.checked_rem(right),
        BinaryOp::Equal => Some((left == right).into()),
        BinaryOp::Unequal => Some((left != right).into()),
        BinaryOp::Less => Some((left < right).into()),
        BinaryOp::AtMost => Some((left <= right).into()),
        BinaryOp::More => Some((left > right).into()),
        BinaryOp::AtLeast => Some((left >= right).into()),
    };
    result.ok_or(OpError::Direct("a number grows too large"))
}

impl World {
    pub(super) fn run(&mut self, id: DefId, entry: CodeOffset, frame: Frame) -> Result<Completion, Fault> {
        let def = self.def(id).clone();
        let mut machine = Machine { def: &def, frame, next: entry as usize, stack: Vec::new(), text: String::new() };
        loop {
            let op = machine.next;
            machine.next += 1;
            match self.step(def.ops[op], &mut machine) {
                Ok(None) => {}
                Ok(Some(completion)) => return Ok(completion),
                Err(OpError::Direct(cause)) => return Err(Fault { def: id, op, cause }),
                Err(OpError::Nested(error)) => return Err(error),
            }
        }
    }

    /// Whether a condition holds for a player. Having none counts as holding.
    pub(super) fn eval_condition(
        &mut self,
        id: DefId,
        condition: Option<CodeOffset>,
        who: PlayerId,
    ) -> Result<bool, Fault> {
        let Some(entry) = condition else { return Ok(true) };
        let frame = Frame { who: Some(who), here: Some(self.player(who).room), ..Frame::default() };
        Ok(self.run(id, entry, frame)? != Completion::Stopped(0))
    }

    /// As `eval_condition`, where a fault must not spoil the command: it has a small budget of its own, and a fault
    /// counts as false.
    pub(super) fn eval_condition_or_false(&mut self, id: DefId, condition: Option<CodeOffset>, who: PlayerId) -> bool {
        const STEPS: u32 = 200;
        let fuel = std::mem::replace(&mut self.fuel, Fuel { steps: STEPS, text_bytes: 0 });
        let holds = self.eval_condition(id, condition, who).unwrap_or(false);
        self.effort += (STEPS - self.fuel.steps) as usize;
        self.fuel = fuel;
        holds
    }

    pub(super) fn report_fault(&mut self, error: &Fault, actor: Option<PlayerId>) {
        let def = self.def(error.def).clone();
        self.effort += def.source.len() / 4;
        let name = self.full_name(error.def);
        let (number, line) = def.line_of(error.op);
        let line: String = line.chars().take(120).collect();
        log::debug!("a fault in {name}, line {number}: {}", error.cause);
        if let Some(actor) = actor {
            let apology = format!("The thread snags, and nothing happens. The author of {name} has been told.");
            self.tell(actor, Tone::Refusal, &apology);
        }
        self.send_mail(
            def.author,
            Tone::Refusal,
            format!("Fault in {name}, line {number}, `{line}`: {}.", error.cause),
        );
    }

    fn spend_fuel(&mut self, steps: u32) -> Result<(), OpError> {
        let left = self.fuel.steps.checked_sub(steps);
        self.fuel.steps = left.unwrap_or(0);
        fault_unless(left.is_some(), "it runs for more than 30,000 steps")
    }

    fn step(&mut self, op: Op, machine: &mut Machine<'_>) -> Result<Option<Completion>, OpError> {
        self.spend_fuel(1)?;
        let def = machine.def;
        let Frame { who, here, .. } = machine.frame;
        let player = who.map(|who| self.player(who));
        let place = |thing| self.place_for(def.id(thing), who);
        let carries = |thing| who.is_some_and(|who| place(thing) == Place::Carried(who));
        let value = match op {
            Op::Number(number) => number,
            Op::Load(variable) => {
                let id = def.id(variable);
                let entity = self.entity(def.id(variable));
                player.and_then(|player| player.personal.get(&id).copied()).unwrap_or(entity.value)
            }
            Op::Not => (machine.pop() == 0).into(),
            Op::Binary(binary) => {
                let right = machine.pop();
                calculate(binary, machine.pop(), right)?
            }
            Op::Chance => ((self.rng.below(100) as i32) < machine.pop()).into(),
            Op::Random => self.rng.between(1, machine.pop().max(1)),
            Op::Carrying(thing) => carries(thing).into(),
            Op::Near(thing) => (carries(thing) || here.is_some_and(|here| place(thing) == Place::Room(here))).into(),
            Op::Held(thing) => matches!(place(thing), Place::Carried(_)).into(),
            Op::ThingIn(thing, room) => (place(thing) == Place::Room(def.id(room))).into(),
            Op::PlayerIn(room) => player.is_some_and(|player| player.room == def.id(room)).into(),
            Op::Visited(room) => player.is_some_and(|player| player.visited.contains(&def.id(room))).into(),
            Op::Valuables => who.map_or(0, |who| self.valuables(who).count() as i32),
            Op::Company => here.map_or(0, |here| self.entity(here).people.len() as i32),
            Op::Score => player.map_or(0, |player| player.score().try_into().unwrap_or(i32::MAX)),
            Op::Jump(to) | Op::JumpUnless(to) => {
                if matches!(op, Op::Jump(_)) || machine.pop() == 0 {
                    machine.next = to as usize;
                }
                return Ok(None);
            }
            Op::AddText(_) | Op::AddNumber | Op::AddName => return self.add_text(op, machine).map(|()| None),
            Op::Continue => return Ok(Some(Completion::Continued)),
            Op::Stop => return Ok(Some(Completion::Stopped(machine.pop()))),
            _ => return self.run_effect(op, machine),
        };
        machine.stack.push(value);
        Ok(None)
    }

    fn add_text(&mut self, op: Op, machine: &mut Machine<'_>) -> Result<(), OpError> {
        let before = machine.text.len();
        match op {
            Op::AddText(text) => machine.text.push_str(&machine.def.texts[usize::from(text)]),
            Op::AddName => machine.text.push_str(machine.frame.who.map_or("somebody", |who| &self.player(who).name)),
            _ => {
                let number = machine.pop();
                let _ = write!(machine.text, "{number}");
            }
        }
        let left = self.fuel.text_bytes.checked_sub((machine.text.len() - before) as u32);
        self.fuel.text_bytes = left.ok_or(OpError::Direct("it says more than 16 KiB"))?;
        Ok(())
    }

    fn valuables(&self, who: PlayerId) -> impl Iterator<Item = DefId> {
        self.player_state(who).carried.iter().copied().filter(|&thing| self.def(thing).value > 0)
    }

    fn stands_in_area(&self, who: PlayerId, author: PlayerId) -> bool {
        self.def(self.player(who).room).author == author
    }

    /// Runs an op that changes the world or speaks. One that needs a player does nothing when there is none.
    fn run_effect(&mut self, op: Op, machine: &mut Machine<'_>) -> Result<Option<Completion>, OpError> {
        self.spend_fuel(if matches!(op, Op::Store(_) | Op::Call(_)) { 0 } else { EFFECT_STEPS })?;
        let def = machine.def;
        let frame = machine.frame;
        let text = std::mem::take(&mut machine.text);
        let at_home = frame.who.is_some_and(|who| self.stands_in_area(who, def.author));
        match (op, frame.who) {
            (Op::Store(variable), who) => {
                let id = def.id(variable);
                let value = machine.pop();
                if self.def(id).kind == DefKind::Variable {
                    self.set_value(id, value);
                } else if let Some(who) = who
                    && *self.player(who).personal.get(&id).unwrap_or(&self.entity(id).value) != value
                {
                    if !self.player(who).personal.contains_key(&id) {
                        self.limit_memories(who, def.author);
                    }
                    self.player_mut(who).personal.insert(id, value);
                }
            }
            // Outside the author's area, code is heard only in answer to a command.
            (Op::Say, Some(who)) if at_home || frame.named.is_some() => self.tell(who, Tone::Plain, &text),
            (Op::Announce(room), who) => {
                let room = room.map(|room| def.id(room)).or(frame.here);
                if let Some(room) = room.filter(|&room| self.def(room).author == def.author) {
                    let excludes_actor = matches!(op, Op::Announce(None));
                    self.tell_room(room, who.filter(|_| excludes_actor), Tone::Event, &text);
                }
            }
            (Op::Go(room), Some(who)) => {
                fault_unless(at_home, "it moves a player who is outside your area")?;
                fault_unless(self.allows_links(def.id(room), def.author), "that room is gone, or no longer open")?;
                fault_unless(frame.depth < MAX_DEPTH, "it goes more than 50 calls deep")?;
                fault_unless(self.message_text.len() < MAX_TOUR_BYTES, "it shows too many rooms at once")?;
                // Showing a room takes longer the more there is in it.
                let entity = self.entity(def.id(room));
                self.spend_fuel((entity.passages.len() + entity.things.len()) as u32 * 10)?;
                if self.travel(who, def.id(room), "vanishes", frame.depth + 1)? == Completion::Died {
                    return Ok(Some(Completion::Died));
                }
                machine.frame.here = Some(self.player(who).room);
            }
            (Op::Move(thing, target), _) => self.move_thing(def.id(thing), target, def, frame)?,
            (Op::Reveal(thing), Some(who))
                if matches!(self.place_for(def.id(thing), frame.who), Place::Nowhere | Place::Room(_)) =>
            {
                self.set_place(def.id(thing), Some(who), Place::Room(self.player(who).room));
            }
            (Op::Kill, Some(who)) => {
                fault_unless(at_home, "it kills a player who is outside your area")?;
                // An area that cannot give points cannot take them.
                if self.player(def.author).approved {
                    self.die(who, &text)
                } else {
                    self.faint(who, &text)
                }
                self.arrive(who, frame.depth.saturating_add(1))?;
                return Ok(Some(Completion::Died));
            }
            (Op::Steal(room), Some(who)) => {
                fault_unless(at_home, "it robs a player who is outside your area")?;
                let is_approved = self.player(def.author).approved;
                let loot = self.valuables(who).filter(|&thing| is_approved || self.def(thing).author == def.author);
                if let Some(best) = loot.max_by_key(|&thing| self.def(thing).value) {
                    self.set_place(best, None, Place::Room(def.id(room)));
                    self.tell(who, Tone::Loss, &format!("You have been robbed of {}!", self.def(best).title));
                }
            }
            (Op::Wander(daemon), _) => self.wander(def.id(daemon)),
            (Op::Call(action), _) => {
                fault_unless(frame.depth < MAX_DEPTH, "it goes more than 50 calls deep")?;
                let completion = self.run(def.id(action), 0, Frame { depth: frame.depth + 1, ..frame })?;
                return Ok(Some(completion).filter(|completion| !matches!(completion, Completion::Stopped(_))));
            }
            (Op::After(action), who) => {
                self.set_timer((def.id(action), who), Some(self.clock + machine.pop().max(1) as u64 * 1000));
                let max = MAX_TIMERS[usize::from(self.player(def.author).keeper)];
                fault_unless(self.player_state(def.author).timers <= max, "you have too many timers pending")?;
            }
            (Op::Cancel(action), who) => self.set_timer((def.id(action), who), None),
            _ => {}
        }
        Ok(None)
    }

    /// The compiler has seen to it that the thing, and any room that is named, are the author's to use.
    fn move_thing(&mut self, thing: DefId, target: MoveTarget, def: &LinkedDef, frame: Frame) -> Result<(), OpError> {
        let from = self.place_for(thing, frame.who);
        let consents = |who: PlayerId| frame.who == Some(who) && frame.named.is_some();
        if let Place::Carried(holder) = from {
            let may = self.stands_in_area(holder, def.author) || consents(holder) && frame.named == Some(thing);
            fault_unless(may, "it takes an object from a player who is outside your area")?;
        }
        let to = match target {
            MoveTarget::Room(room) => Some(Place::Room(def.id(room))),
            MoveTarget::Nowhere => Some(Place::Nowhere),
            MoveTarget::Here => frame.here.map(Place::Room),
            MoveTarget::Player => frame.who.map(Place::Carried),
        };
        match to.filter(|_| from != Place::Banked) {
            None => return Ok(()),
            Some(Place::Carried(who)) => {
                fault_unless(!self.def(thing).fixed, "it hands over something that cannot be carried")?;
                fault_unless(
                    self.stands_in_area(who, def.author) || consents(who),
                    "it reaches a player outside your area",
                )?;
                if from != Place::Carried(who) && !self.has_room_for(who, thing) {
                    if self.stands_in_area(who, def.author) {
                        self.set_place(thing, frame.who, Place::Room(self.player(who).room));
                        let notice = format!("Your hands are full, so {} falls at your feet.", self.def(thing).title);
                        self.tell(who, Tone::Event, &notice);
                    }
                    return Ok(());
                }
            }
            Some(Place::Room(room))
                if self.def(room).author != def.author && !matches!(target, MoveTarget::Room(_)) =>
            {
                fault_unless(frame.named.is_some() && !self.def(thing).fixed, "it puts something outside your area")?;
                self.lay_down(thing, frame.who, room);
                return Ok(());
            }
            Some(_) => {}
        }
        self.set_place(thing, frame.who, to.unwrap_or(from));
        Ok(())
    }
}
