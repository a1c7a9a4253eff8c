//! What each event of a round looks, sounds and feels like: sparks, shock waves, captions and shaking.

use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use super::field::Camera;
use super::{icons, sounds};
use crate::arcade::{Burst, Sparks};
use crate::games::worms::obstacle::Motion;
use crate::games::worms::{CrashCause, Event, PickupAction, Worms};
use crate::gfx::{Canvas, Colour, Point, Sdf, Style, Vec2f};
use crate::maze_image::GridPoint;
use crate::sim::{PlayerInfo, Seat, Sim};
use crate::sound::{self, Sound, effects};
use crate::ui::{Context, colour_of, theme};

/// In seconds.
const SHOCK: f32 = 0.4;
const CAPTION: f32 = 1.1;
const SHAKE: f32 = 0.16;
const WARNING: f32 = 2.2;
/// A local round stands still for this long when one of the people crashes.
const HIT_STOP: Duration = Duration::from_millis(90);

/// Words that stay for a moment where something happened.
#[derive(Clone, Copy)]
struct Caption {
    at: Vec2f,
    words: Words,
    colour: Colour,
    age: f32,
}

#[derive(Clone, Copy)]
enum Words {
    Text(&'static str),
    /// Thousandths of the ground.
    Gain(u32),
}

/// The effects that are under way. Places are in the arena's pixels.
#[derive(Default)]
pub struct Effects {
    /// The seats of the people at this screen.
    pub local: Vec<Seat>,
    /// Whether crashes send out a wave and shake the picture, and what is about to end blinks.
    pub flashes: bool,
    pub hit_stop: Duration,
    sparks: Sparks,
    /// The latest first. Each shock wave has its place, its colour and its age.
    shocks: [Option<(Vec2f, Colour, f32)>; 6],
    captions: [Option<Caption>; 5],
    /// The seconds that are left of a shake, and of the warning that the border closes.
    shake: f32,
    warning: f32,
}

pub fn spot([x, y]: GridPoint) -> Vec2f {
    (x, y).into()
}

fn play(sound: Sound, at: Vec2f, pitch: f32, round: &Worms, cx: &mut Context) {
    cx.play_at(sound, sound::pan(at.x, round.size()[0] as f32), pitch);
}

impl Effects {
    pub fn new(local: &[Seat], flashes: bool) -> Self {
        Self { local: local.to_vec(), flashes, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.sparks.clear();
        self.shocks.fill(None);
        self.captions.fill(None);
        self.warning = 0.0;
    }

    fn caption(&mut self, at: Vec2f, words: Words, colour: Colour) {
        self.captions.rotate_right(1);
        self.captions[0] = Some(Caption { at, words, colour, age: 0.0 });
    }

    fn shock(&mut self, at: Vec2f, colour: Colour) {
        self.shocks.rotate_right(1);
        self.shocks[0] = self.flashes.then_some((at, colour, 0.0));
    }

    /// The sparks and the wave of a seat's crash. `reach` is about how far they fly in a second.
    pub fn explode(&mut self, round: &Worms, seat: Seat, colour: Colour, reach: f32) {
        let (at, heading) = (round.worms()[seat].at.into(), round.worms()[seat].heading.radians() + PI);
        self.sparks.add(Burst { seconds: 0.7, ..Burst::new(at, 30, reach, colour) });
        self.sparks.add(Burst { heading, spread: 1.6, ..Burst::new(at, 12, 1.6 * reach, theme::GOLD) });
        self.shock(at, colour);
    }

    pub fn stepped(&mut self, round: &Worms, events: &[Event], players: &[PlayerInfo], cx: &mut Context) {
        for &event in events {
            self.handle(event, round, players, cx);
        }
        let tick = round.ticks();
        for mover in round.arena().movers.iter().filter(|mover| mover.motion == Motion::Blink && tick > 0) {
            if mover.at(tick).is_some() && mover.at(tick - 1).is_none() {
                play(sounds::FLARE, mover.capsule.from.into(), 1.0, round, cx);
            }
        }
        if round.is_over() && round.ground().is_some() {
            cx.play(sounds::TIME_UP);
        }
    }

    fn handle(&mut self, event: Event, round: &Worms, players: &[PlayerInfo], cx: &mut Context) {
        let width = round.size()[0] as f32;
        let head = |seat: Seat| Vec2f::from(round.worms()[seat].at);
        let colour = |seat: Seat| colour_of(&players[seat]).visible();
        match event {
            Event::Count => cx.play(effects::COUNT),
            Event::Go => cx.play(effects::GO),
            Event::Appeared(at) => play(sounds::APPEAR, spot(at), 1.0, round, cx),
            Event::Crashed(seat) => self.crash(round, seat, colour, cx),
            Event::Took(_, pickup) => {
                let (at, colour) = (spot(pickup.at.map(i32::from)), icons::colour(pickup.kind));
                self.sparks.add(Burst::new(at, 10, width / 9.0, colour));
                self.caption(at, Words::Text(pickup.kind.caption()), colour);
                let sound = match pickup.kind.action() {
                    PickupAction::Taker(_) => sounds::BOON,
                    PickupAction::Rivals(_) => sounds::CURSE,
                    PickupAction::WipeTrails => sounds::WIPE,
                    PickupAction::OpenBorder => sounds::OPEN,
                };
                play(sound, at, 1.0, round, cx);
            }
            Event::TookStar(at) => {
                let (taken, all) = round.star_count();
                self.sparks.add(Burst::new(spot(at), 16, width / 7.0, theme::GOLD));
                play(sounds::STAR, spot(at), 0.75 + 0.75 * taken as f32 / all as f32, round, cx);
            }
            // Bots scrape along trails all the time, so only people's near misses are heard.
            Event::NearMiss(seat) if self.local.contains(&seat) => play(sounds::NEAR_MISS, head(seat), 1.0, round, cx),
            Event::Threaded(seat) if self.local.contains(&seat) => {
                self.caption(head(seat), Words::Text("CLOSE!"), colour(seat));
                play(sounds::THREADED, head(seat), 1.0, round, cx);
            }
            Event::Grazing(seat, way) if self.local.contains(&seat) || round.ticks().is_multiple_of(3) => {
                let (worm, way) = (&round.worms()[seat], way as f32);
                let flank = Vec2f::from_angle(worm.heading.radians() + way * FRAC_PI_2);
                let at = head(seat) + flank * (worm.radius(round.tuning()) + 2) as f32;
                let heading = worm.heading.radians() + PI - way * 0.5;
                self.sparks.add(Burst { heading, spread: 1.2, seconds: 0.3, ..Burst::new(at, 2, 90.0, theme::GOLD) });
            }
            Event::NearMiss(_) | Event::Threaded(_) | Event::Grazing(..) => {}
            Event::BorderClosing => {
                self.warning = WARNING;
                cx.play(sounds::ALARM);
            }
            Event::Claimed(seat, gain) => {
                self.sparks.add(Burst::new(head(seat), 6 + gain.min(120) / 6, width / 8.0, colour(seat)));
                self.caption(head(seat), Words::Gain(gain), colour(seat));
                let pitch = if self.local.contains(&seat) { 1.0 } else { 0.5 };
                play(sounds::CLAIM, head(seat), pitch * if gain >= 50 { 1.5 } else { 1.0 }, round, cx);
            }
            Event::CameBack(seat) => {
                self.shock(head(seat), colour(seat));
                play(sounds::COMEBACK, head(seat), 1.0, round, cx);
            }
        }
    }

    fn crash(&mut self, round: &Worms, seat: Seat, colour: impl Fn(Seat) -> Colour, cx: &mut Context) {
        let (at, Some(crash)) = (round.worms()[seat].at.into(), round.worms()[seat].crash) else { return };
        let (sound, words) = match crash.cause {
            CrashCause::Cut(_) => (sounds::CUT, "CUT!"),
            cause if cause.seat() == Some(seat) => (sounds::CRASH, "OOPS!"),
            CrashCause::Worm(_) | CrashCause::Tangle => (sounds::CRASH, "CAUGHT!"),
            CrashCause::Border | CrashCause::Wall | CrashCause::Mover => (sounds::THUD, "SMASH!"),
        };
        self.explode(round, seat, colour(seat), round.size()[0] as f32 / 5.0);
        self.caption(at, Words::Text(words), colour(crash.cause.seat().unwrap_or(seat)));
        let member = self.local.iter().position(|&local| local == seat);
        play(sound, at, if member.is_some() { 0.7 } else { 1.1 }, round, cx);
        if let Some(member) = member {
            self.shake = if self.flashes { SHAKE } else { 0.0 };
            // In a land grab the others are still steering for their lives.
            self.hit_stop = if round.ground().is_none() { HIT_STOP } else { Duration::ZERO };
            cx.rumble(member, 0.8, Duration::from_millis(220));
        }
    }

    pub fn age(&mut self, seconds: f32) {
        self.sparks.age(seconds);
        self.shake = (self.shake - seconds).max(0.0);
        self.warning = (self.warning - seconds).max(0.0);
        for shock in &mut self.shocks {
            *shock = shock.map(|(at, colour, age)| (at, colour, age + seconds)).filter(|&(.., age)| age < SHOCK);
        }
        for caption in &mut self.captions {
            *caption = caption.map(|old| Caption { age: old.age + seconds, ..old }).filter(|new| new.age < CAPTION);
        }
    }

    /// How far the picture is shaken, in units. It moves only a few times, since each repaints all of it.
    pub fn shake(&self) -> Point {
        [(0, 0), (1, 1), (-2, -1), (3, -2)][((self.shake / SHAKE * 3.0).ceil() as usize).min(3)]
    }

    /// Sparks and waves, on a canvas of pixels. `size` is the pixels to a unit, or more for a close look.
    pub fn draw(&self, canvas: &mut Canvas, camera: Camera, size: f32) {
        for &(at, colour, age) in self.shocks.iter().flatten() {
            let share = age / SHOCK;
            let wave = Colour::WHITE.lerp(colour, share * 2.0).faded(1.0 - share);
            canvas.shape(Sdf::ring(camera.place(at), size * (5.0 + 38.0 * share.sqrt()), 3.0 * size, wave));
        }
        self.sparks.draw(canvas, 2.5 * size, |at| camera.place(at));
    }

    /// Captions, on a canvas of units. `place` maps the arena to it.
    pub fn draw_words(&self, canvas: &mut Canvas, place: impl Fn(Vec2f) -> Vec2f) {
        for caption in self.captions.iter().flatten() {
            let (at, style) = (place(caption.at) - Vec2f::new(0.0, 20.0), theme::LABEL.coloured(caption.colour));
            match caption.words {
                Words::Text(text) => put(canvas, at, text, style.width(text), style),
                Words::Gain(gain) => put(canvas, at, format_args!("+{}.{}%", gain / 10, gain % 10), 48, style),
            }
        }
        if self.warning > 0.0 {
            let style = theme::LABEL.coloured(theme::RED).sized(if canvas.area().w > 400 { 2 } else { 1 });
            theme::banner(canvas, canvas.area().split_top(44).0, "THE BORDER CLOSES!", style);
        }
    }
}

/// Writes words of this `width` round a place, moved if need be so that all of them are on the canvas.
pub fn put(canvas: &mut Canvas, at: Vec2f, words: impl std::fmt::Display, width: i32, style: Style) {
    let (area, (x, y), half) = (canvas.area(), at.point(), width / 2 + 2);
    canvas.text((x.min(area.w - half).max(half), (y - 4).min(area.h - 10).max(2)), words, style.centred().shadowed());
}
