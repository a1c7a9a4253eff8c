//! `dig`, `describe` and `make`: building by answering questions. They write ordinary source, and submit it.

use std::time::Instant;

use super::Monitor;
use super::questions::Asking;
use crate::games::cave::lang::edit::{is_word, name_for, quoted, with_description, with_line, within};
use crate::games::cave::lang::{SourceFile, parse_stored};
use crate::games::cave::text::first_word;
use crate::games::cave::wire::{DraftAction, Request, Tone};
use crate::games::cave::words::{self, DIRECTIONS};
use crate::games::cave::world::PlayerId;
use crate::serve::{ClientId, Outbox};

const MAX_TITLE_LETTERS: usize = 60;
const NOT_YOURS: &str = "You can build in your own rooms, and DIG from those that are open to authors, such as the \
    scaffold: east and then north of the start.";

/// The room in which something is being built.
#[derive(Clone)]
pub(super) struct Site {
    /// As the builder's source spells it.
    name: String,
    is_own: bool,
    /// The directions that lead nowhere yet.
    free: Vec<String>,
}

/// The answer that is needed next, with those that have been given.
pub(super) enum Step {
    /// With the room's title, if that came with a way which was refused.
    Direction {
        title: Option<String>,
    },
    RoomTitle {
        way: String,
    },
    RoomText {
        way: String,
        title: String,
    },
    /// Of the builder's definition of this name or, with `None`, of another author's room.
    Description(Option<String>),
    ThingTitle,
    ThingText {
        title: String,
    },
    ThingKind {
        title: String,
        text: String,
    },
}

/// A building command that is under way.
pub(super) struct Build {
    site: Site,
    step: Step,
}

const KINDS: [(&str, &str); 3] = [("loose", ""), ("fixed", "  fixed\n"), ("treasure", "  value 10\n")];

impl Build {
    pub fn choices(&self) -> Vec<String> {
        match self.step {
            Step::Direction { .. } => self.site.free.clone(),
            Step::ThingKind { .. } => KINDS.map(|(kind, _)| kind.into()).into(),
            _ => Vec::new(),
        }
    }

    fn question(&self) -> String {
        match &self.step {
            Step::Direction { .. } => {
                format!("Which way? Free: {}. Any word does too, such as HATCH. Or CANCEL.", self.site.free.join(", "))
            }
            Step::RoomTitle { .. } => "What is the new room called? For example: The Attic".into(),
            Step::RoomText { .. } | Step::Description(_) | Step::ThingText { .. } => {
                "What does a visitor see? A sentence or two will do.".into()
            }
            Step::ThingTitle => "What is it? For example: a tin bell".into(),
            Step::ThingKind { .. } => "Is it LOOSE to be carried, FIXED in its place, or a TREASURE?".into(),
        }
    }
}

/// A change to one definition's source.
type Change = Box<dyn Fn(&str) -> String>;

/// What the answers come to.
struct Work {
    /// To an existing definition, by its name.
    change: Option<(String, Change)>,
    new: Option<String>,
    /// Where the builder should stand afterwards, and the command that shows what they made.
    room: String,
    command: String,
    done: String,
}

impl Monitor {
    pub(super) fn build_command(
        &mut self,
        now: Instant,
        id: ClientId,
        who: PlayerId,
        verb: &str,
        rest: &str,
        out: &mut Outbox,
    ) {
        if verb == "edit" {
            self.send_draft(id, who, true, out);
            return;
        }
        let (world, actor) = self.world_of(id, who);
        let room = world.player(actor).room;
        let is_own = world.def(room).author == actor;
        let may_build =
            if verb == "dig" { world.allows_links(room, actor) } else { is_own || world.player(actor).local };
        let thing = if verb == "describe" { world.own_thing_named(actor, rest) } else { None };
        let free = DIRECTIONS.iter().map(|&(way, ..)| way).filter(|way| !world.has_exit(room, way));
        let name = if is_own { world.def(room).name.clone() } else { world.full_name(room) };
        let site = Site { name, is_own, free: free.map(String::from).collect() };
        if verb == "dig" && world.has_all_entrances(room, actor) {
            self.say(id, Tone::Refusal, "You have dug all that you may from here. DIG on from a room of yours.", out);
            return;
        } else if !may_build && thing.is_none() {
            self.say(id, Tone::Refusal, NOT_YOURS, out);
            return;
        } else if is_own && self.world.latest_definition(who, &site.name).is_none() {
            self.say(id, Tone::Refusal, "This room is only in your draft. SUBMIT that first.", out);
            return;
        }
        // Whatever follows the verb answers the first question.
        let (step, answer) = match (verb, thing) {
            ("dig", _) => (Step::Direction { title: None }, rest),
            ("make", _) => (Step::ThingTitle, rest),
            (_, Some(thing)) => (Step::Description(Some(thing)), ""),
            _ => {
                // A word or two names what to describe, and is no description.
                let is_text = rest.split_whitespace().count() > 2;
                if !is_text
                    && !matches!(rest.to_lowercase().as_str(), "" | "here" | "room" | "this" | "this room" | "the room")
                {
                    self.say(
                        id,
                        Tone::Refusal,
                        "DESCRIBE alone is for the room. You can also name a thing that you made.",
                        out,
                    );
                    return;
                }
                (Step::Description(is_own.then(|| site.name.clone())), if is_text { rest } else { "" })
            }
        };
        let build = Build { site, step };
        if answer.is_empty() {
            self.ask_builder(id, build, out)
        } else {
            self.answer_builder(now, id, build, answer, out)
        }
    }

    fn ask_builder(&mut self, id: ClientId, build: Build, out: &mut Outbox) {
        let question = build.question();
        self.ask(id, Asking::Build(build), &question, out);
    }

    /// Why an answer will not do, if there is a reason.
    fn objection(&mut self, id: ClientId, who: PlayerId, step: &Step, answer: &str) -> Option<String> {
        let (world, actor) = self.world_of(id, who);
        match step {
            Step::Direction { .. } => {
                let way = way_of(answer);
                if world.has_exit(world.player(actor).room, &way) {
                    Some(format!("The way {way} leads somewhere already."))
                } else {
                    (!is_word(&way) || words::may_be_verb(&way)).then(|| "A way is one word, and no verb.".into())
                }
            }
            Step::RoomTitle { .. } | Step::ThingTitle => (answer.chars().count() > MAX_TITLE_LETTERS)
                .then(|| format!("Keep it to {MAX_TITLE_LETTERS} letters. The description comes next.")),
            Step::ThingKind { .. } => kind_of(answer).is_none().then(|| "Choose one of the three, or CANCEL.".into()),
            _ => None,
        }
    }

    pub(super) fn answer_builder(
        &mut self,
        now: Instant,
        id: ClientId,
        mut build: Build,
        answer: &str,
        out: &mut Outbox,
    ) {
        let Some(who) = self.session(id).and_then(|session| session.player) else { return };
        if let Step::Direction { title } = &mut build.step {
            *title = title_after_way(answer).or(title.take());
        }
        if let Some(objection) = self.objection(id, who, &build.step, answer) {
            self.say(id, Tone::Refusal, &objection, out);
            self.ask_builder(id, build, out);
            return;
        }
        let is_last = matches!(build.step, Step::RoomText { .. } | Step::Description(_) | Step::ThingKind { .. });
        let effort = self.draft_effort(who, DraftAction::Submit, self.world.draft(who).source.len());
        if is_last && !self.take_turn(now, id, effort, || Request::Line(answer.into()), out) {
            if let Some(session) = self.session(id) {
                session.asking = Some(Asking::Build(build));
            }
            return;
        }
        let Build { site, step } = build;
        let unquoted = answer.strip_prefix(['"', '“']).and_then(|inner| inner.strip_suffix(['"', '”']));
        let answer = unquoted.filter(|inner| !inner.trim().is_empty() && !inner.contains('"')).unwrap_or(answer);
        let step = match step {
            Step::Direction { title: None } => Step::RoomTitle { way: way_of(answer) },
            Step::Direction { title: Some(title) } => Step::RoomText { way: way_of(answer), title },
            Step::RoomTitle { way } => Step::RoomText { way, title: answer.into() },
            Step::ThingTitle => Step::ThingText { title: with_article(answer) },
            Step::ThingText { title } => Step::ThingKind { title, text: answer.into() },
            Step::RoomText { way, title } => {
                return self.carry_out(id, who, self.dig(who, site, way, &title, answer), out);
            }
            Step::Description(name) => return self.carry_out(id, who, self.describe(who, site, name, answer), out),
            Step::ThingKind { title, text } => {
                return self.carry_out(
                    id,
                    who,
                    self.make(who, site, &title, &text, kind_of(answer).unwrap_or("")),
                    out,
                );
            }
        };
        self.ask_builder(id, Build { site, step }, out);
    }

    /// A name that neither the area nor the draft has.
    fn new_name(&self, who: PlayerId, title: &str) -> String {
        let drafted = parse_stored(&self.world.draft(who).source);
        name_for(title, |name| {
            self.world.latest_definition(who, name).is_none() && drafted.iter().all(|it| it.def.name != name)
        })
    }

    fn dig(&self, who: PlayerId, site: Site, way: String, title: &str, text: &str) -> Work {
        let name = self.new_name(who, title);
        let back = words::opposite(&way).unwrap_or("out");
        let entrance = if site.is_own { String::new() } else { format!("  entrance {way} from {}\n", site.name) };
        let new =
            format!("room {name} {}\n  {}\n{entrance}  exit {back} to {}\nend", quoted(title), quoted(text), site.name);
        let exit = format!("exit {way} to {name}");
        let change: Change = Box::new(move |source| with_line(source, &exit));
        let done = format!("You dig {way}, and there is {title}. DIG on, MAKE a thing, or DESCRIBE it again.");
        Work { change: site.is_own.then_some((site.name, change)), new: Some(new), room: name, command: way, done }
    }

    fn describe(&self, who: PlayerId, site: Site, name: Option<String>, text: &str) -> Work {
        let description = text.to_owned();
        let change: Change = Box::new(move |source| with_description(source, &description));
        let mut work = Work {
            change: None,
            new: None,
            room: site.name.clone(),
            command: "look".into(),
            done: "It is written.".into(),
        };
        // Another author's source is not the builder's to change, so the words are added to the room as a backdrop.
        let name =
            name.unwrap_or_else(|| format!("view_of_{}", site.name.replace('.', "_")).chars().take(60).collect());
        if site.is_own || self.world.latest_definition(who, &name).is_some() {
            work.change = Some((name, change));
        } else {
            work.new =
                Some(format!("object {name} \"the view\"\n  backdrop\n  in {}\n  {}\nend", site.name, quoted(text)));
        }
        work
    }

    fn make(&self, who: PlayerId, site: Site, title: &str, text: &str, kind: &str) -> Work {
        let name = self.new_name(who, title);
        let new = format!("object {name} {}\n  in {}\n{kind}  {}\nend", quoted(title), site.name, quoted(text));
        Work {
            change: None,
            new: Some(new),
            room: site.name,
            command: "look".into(),
            done: format!("You make {title}."),
        }
    }

    fn carry_out(&mut self, id: ClientId, who: PlayerId, work: Work, out: &mut Outbox) {
        let changed =
            work.change.as_ref().and_then(|(name, change)| Some(change(self.world.latest_definition(who, name)?)));
        let source: String = changed.iter().chain(&work.new).flat_map(|source| [source, "\n\n"]).collect();
        let plan = match self.world.plan_own(who, &SourceFile::new("what you built", &source)) {
            Ok(plan) => plan,
            Err(findings) => return self.refuse_draft(id, findings.text.into(), out),
        };
        self.world.submit(plan);
        self.carry_into_draft(id, who, &work, out);
        self.say(id, Tone::Gain, &work.done, out);
        let on_trial = self.session(id).is_some_and(|session| session.trial.is_some());
        if !self.world.has_waiting_version(who) && !on_trial {
            self.world.command(who, &work.command, "");
            return;
        }
        // The builder goes on in a private copy, where the new version is in force.
        let room = if work.room.contains('.') {
            work.room
        } else {
            format!("{}.{}", self.world.player(who).name.to_lowercase(), work.room)
        };
        let plan =
            self.world.plan_own(who, &SourceFile::new("what you built", &source)).map_err(|findings| findings.text);
        let trial = plan.and_then(|plan| self.begin_trial(id, who, plan, Some(&room), out));
        if !on_trial {
            self.say(id, Tone::Event, "Your area stays as it was approved until a keeper approves this.", out);
            self.say(id, Tone::Event, &trial.unwrap_or_else(|refusal| refusal), out);
        }
    }

    /// Makes the same change to the draft, so that submitting that later does not undo it.
    fn carry_into_draft(&mut self, id: ClientId, who: PlayerId, work: &Work, out: &mut Outbox) {
        let draft = &self.world.draft(who).source;
        let changed = work.change.as_ref().and_then(|(name, change)| within(draft, name, change));
        let mut text = changed.unwrap_or_else(|| draft.clone());
        if let Some(new) = work.new.as_ref().filter(|_| !text.is_empty()) {
            text = format!("{}\n\n{new}\n", text.trim_end());
        }
        // Even an empty draft gets a new version, since an editor may be showing the area in its place.
        match self.world.save_draft(who, 0, &text) {
            Ok(()) => _ = self.save_draft(id, who, 0, &text, out),
            Err(refusal) => self.say(id, Tone::Refusal, &refusal, out),
        }
    }
}

/// The word of an exit, from an answer such as "N" or "to the north".
fn way_of(answer: &str) -> String {
    let lower = answer.to_lowercase();
    let lower = lower.trim_end_matches('.');
    lower.split(' ').find_map(words::direction).unwrap_or(lower).into()
}

/// The title in an answer such as `north Glass Room`. Its capital tells it from `down the hill`.
fn title_after_way(answer: &str) -> Option<String> {
    let (way, title) = answer.split_once(' ').map(|(way, title)| (way, title.trim()))?;
    let is_way = |word: &str| words::direction(&word.to_lowercase()).is_some();
    let is_title = title.starts_with(char::is_uppercase) && title.chars().count() <= MAX_TITLE_LETTERS;
    (is_way(way) && is_title && !is_way(title)).then(|| title.into())
}

/// The line of source for a kind of thing.
fn kind_of(answer: &str) -> Option<&'static str> {
    let lower = answer.to_lowercase();
    let is_meant = |kind: &str| lower.split([' ', '.']).any(|word| !word.is_empty() && kind.starts_with(word));
    KINDS.into_iter().find(|(kind, _)| is_meant(kind)).map(|(_, line)| line)
}

/// "tin bell" as "a tin bell".
fn with_article(title: &str) -> String {
    let (first, rest) = first_word(title);
    let lower = first.to_lowercase();
    if matches!(lower.as_str(), "a" | "an" | "the" | "some") {
        format!("{lower} {rest}").trim_end().into()
    } else if title.starts_with(|letter: char| !letter.is_ascii_lowercase())
        || title.ends_with('s')
        || title.len() + 3 > MAX_TITLE_LETTERS
    {
        title.into()
    } else {
        format!("{} {title}", if lower.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
    }
}
