//! A round on the screen: heads, predicted stretches, pickups, bursts and their sounds.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::field::{Field, backdrop};
use super::hud::Hud;
use super::icons::{self, Icons};
use crate::arcade::{Burst, Sparks, View, ViewSetup, decay_error};
use crate::games::worms::{Effect, Event, Level, Pickup, PickupAction, Teams, Worms};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Style, Vec2f};
use crate::job::Job;
use crate::play::{RenderState, SourceImage, seat_colour};
use crate::prefs::{COLOUR_BLIND, FLASHES};
use crate::sim::{PlayerInfo, Seat, Sim};
use crate::sound::{Note, Sound, Wave, effects};
use crate::ui::{Context, badge, colour_of, theme};

const CRASH: Sound = &[
    Note::new(Wave::Noise, 4000.0, 260).sliding_to(300.0),
    Note::new(Wave::Square, 220.0, 220).sliding_to(45.0).with_gain(0.8),
];
const APPEAR: Sound = &[Note::new(Wave::Triangle, 1320.0, 70).sliding_to(1760.0).with_gain(0.4)];
const TAKE: Sound = &[
    Note::new(Wave::Pulse, 659.3, 60).with_gain(0.6),
    Note::new(Wave::Pulse, 880.0, 60).after(50).with_gain(0.6),
    Note::new(Wave::Pulse, 1318.5, 120).after(100).with_gain(0.6),
];
/// In seconds.
const SHOCK: f32 = 0.35;
const CAPTION: f32 = 1.1;
/// What is about to end blinks for this long.
const WARNING: Duration = Duration::from_millis(1300);
/// Predicted segments are drawn this many to a line.
const SEGMENTS_PER_LINE: usize = 3;

/// What draws a round and plays its sounds.
pub struct WormsView {
    level: Arc<Level>,
    scenery: Option<SourceImage>,
    /// In their teams' colours, if there are teams.
    players: Vec<PlayerInfo>,
    /// Whether crashes send out a wave, and what is about to end blinks.
    flashes: bool,
    local: Vec<Seat>,
    field: Option<Field>,
    backdrop: Option<Job<Option<RgbImage>>>,
    hud: Hud,
    icons: Icons,
    sparks: Sparks,
    /// Seconds since each seat's crash was seen, while its shock wave lasts.
    shocks: Vec<Option<f32>>,
    /// The latest pickups taken, with the seconds since.
    captions: [Option<(Pickup, f32)>; 3],
    /// What is left to glide away of each seat's corrected prediction, in the arena's pixels.
    errors: Vec<Vec2f>,
}

impl View<Worms> for WormsView {
    fn new(show: &ViewSetup<'_, Worms>, cx: &mut Context) -> Self {
        let (setup, seats) = (show.setup, show.setup.players.len());
        Self {
            level: Arc::clone(&setup.level),
            scenery: show.stage.source_image.clone(),
            players: dressed(
                &setup.players,
                &Teams::new(&setup.tuning, &setup.players),
                !cx.prefs.is_on(&COLOUR_BLIND),
            ),
            flashes: cx.prefs.is_on(&FLASHES),
            local: show.local.to_vec(),
            field: None,
            backdrop: None,
            hud: Hud::new(show.standings, seats, setup.round),
            icons: Icons::default(),
            sparks: Sparks::default(),
            shocks: vec![None; seats],
            captions: [None; _],
            errors: vec![Vec2f::default(); seats],
        }
    }

    fn stepped(&mut self, round: &Worms, events: &[Event], cx: &mut Context) {
        let width = round.size()[0] as f32;
        let pan = |at: Vec2f| at.x / width * 2.0 - 1.0;
        for &event in events {
            match event {
                Event::Count => cx.play(effects::COUNT),
                Event::Go => cx.play(effects::GO),
                Event::Appeared => cx.play(APPEAR),
                Event::Crashed(seat) => {
                    let at = round.worms()[seat].at.into();
                    self.sparks.add(Burst { seconds: 0.55, ..Burst::new(at, 26, width / 5.0, self.colour(seat)) });
                    self.shocks[seat] = self.flashes.then_some(0.0);
                    self.hud.notice(round);
                    cx.play_at(CRASH, pan(at), if self.local.contains(&seat) { 0.7 } else { 1.1 });
                }
                Event::Took(_, pickup) => {
                    self.sparks.add(Burst::new(spot_of(pickup), 10, width / 9.0, icons::colour(pickup.kind)));
                    self.captions.rotate_right(1);
                    self.captions[0] = Some((pickup, 0.0));
                    let is_hostile = matches!(pickup.kind.action(), PickupAction::Rivals(_));
                    cx.play_at(TAKE, pan(spot_of(pickup)), if is_hostile { 0.6 } else { 1.0 });
                }
            }
        }
    }

    fn jumped(&mut self, round: &Worms) {
        if let Some(field) = &mut self.field {
            field.forget();
        }
        self.sparks.clear();
        self.shocks.fill(None);
        self.captions.fill(None);
        self.errors.fill(Vec2f::default());
        self.hud.notice(round);
    }

    fn corrected(&mut self, was: &Worms, now: &Worms) {
        let half = now.size().into_iter().min().unwrap_or(0) as f32 / 2.0;
        for ((error, was), now) in self.errors.iter_mut().zip(was.worms()).zip(now.worms()) {
            // A head that is now across the border does not glide over the whole arena.
            *error = Some(*error + (was.at - now.at).into()).filter(|error| error.length() < half).unwrap_or_default();
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, state: &RenderState<'_, Worms>, passed: Duration, _cx: &Context) {
        self.age(passed);
        let (round, zoom) = (state.confirmed, canvas.zoom());
        let [width, height] = round.size();
        let (board, room) = self.hud.share(canvas.area(), (width, height));
        let frame = room.inset(4, 4).fit((width, height));
        let frame = Rect { w: frame.w.max(1), h: frame.h.max(1), ..frame };
        canvas.fill(canvas.area(), theme::NIGHT);
        self.prepare_field(frame.scaled(zoom).size(), round, zoom);
        self.hud.draw(canvas, board, round, &self.players);
        draw_border(canvas, frame, round, self.flashes);
        let Some(field) = &self.field else { return };
        canvas.in_pixels(frame, |canvas| {
            canvas.picture(&field.picture, (0, 0));
            let radius = (round.pickup_radius() as f32 * field.scale).max(9.0 * zoom as f32);
            for pickup in round.pickups() {
                self.icons.pickup(canvas, pickup.kind, spot_of(pickup) * field.scale, radius);
            }
            for seat in (0..self.players.len()).rev() {
                self.draw_worm(canvas, field, state, seat, zoom);
            }
            self.sparks.draw(canvas, 2.5 * zoom as f32, |at| at * field.scale);
        });
        canvas.within(frame, |canvas| self.draw_words(canvas, state.from, field.scale / zoom as f32));
    }
}

impl WormsView {
    fn colour(&self, seat: Seat) -> Colour {
        colour_of(&self.players[seat]).visible()
    }

    fn age(&mut self, passed: Duration) {
        let seconds = passed.as_secs_f32();
        self.sparks.age(seconds);
        for shock in &mut self.shocks {
            *shock = shock.map(|age| age + seconds).filter(|&age| age < SHOCK);
        }
        for caption in &mut self.captions {
            *caption = caption.map(|(pickup, age)| (pickup, age + seconds)).filter(|&(_, age)| age < CAPTION);
        }
        for error in &mut self.errors {
            *error = decay_error(*error, passed);
        }
    }

    fn prepare_field(&mut self, size: (i32, i32), round: &Worms, zoom: i32) {
        let mut field = self.field.take().filter(|field| field.picture.size() == size).unwrap_or_else(|| {
            self.hud.notice(round);
            Field::new(size, round, zoom)
        });
        if let Some(image) = Job::take_finished(&mut self.backdrop).flatten() {
            field.set_backdrop(image);
        }
        // One job at a time, however fast the window is resized.
        if self.level.maze.is_some() && self.backdrop.is_none() && !field.has_backdrop() {
            let (level, scenery) = (Arc::clone(&self.level), self.scenery.clone());
            self.backdrop = Some(Job::start(move || backdrop(&level, scenery.as_ref(), size)));
        }
        field.catch_up(round, |seat| self.colour(seat));
        self.field = Some(field);
    }

    /// Draws what is predicted of a seat's trail, and gives where its head is now.
    fn draw_stretch(&self, canvas: &mut Canvas, field: &Field, state: &RenderState<'_, Worms>, seat: Seat) -> Vec2f {
        let (size, error) = (state.confirmed.size(), self.errors[seat] * field.scale);
        let (whole, all) = (state.from.predicted_segments(seat).count(), state.to.predicted_segments(seat).count());
        let mut at = state.confirmed.worms()[seat].at;
        let (mut start, mut head) = (field.place(at), field.place(at));
        let mut segments = state.to.predicted_segments(seat).enumerate().peekable();
        while let Some((index, segment)) = segments.next() {
            let share = if index < whole { 1.0 } else { state.blend };
            let lean = error * ((index + 1) as f32 / all as f32);
            head = field.place(at) + field.place(segment.shift()) * share + lean;
            let (unwrapped, end) = (at + segment.shift(), segment.end(at, size));
            let goes_on = segments.peek().is_some_and(|(_, next)| next.radius == segment.radius) && end == unwrapped;
            at = end;
            if !goes_on || (index + 1) % SEGMENTS_PER_LINE == 0 {
                // The head hides a stretch that is shorter than itself.
                let radius = field.radius(segment.radius.into());
                if segment.radius > 0 && (all > 1 || (head - start).length() > radius) {
                    canvas.shape(Sdf::line(start, head, 2.0 * radius, self.colour(seat).lerp(Colour::WHITE, 0.1)));
                }
                start = field.place(at) + lean;
            }
        }
        head
    }

    fn draw_worm(&self, canvas: &mut Canvas, field: &Field, state: &RenderState<'_, Worms>, seat: Seat, zoom: i32) {
        let (round, unit, colour) = (state.confirmed, zoom as f32, self.colour(seat));
        let (worm, shape) = (&round.worms()[seat], self.players[seat].shape);
        let radius = (field.radius(worm.radius(round.tuning())) + 1.5 * unit).max(3.5 * unit);
        if !worm.is_alive() {
            let at = field.place(worm.at);
            canvas.shape(badge::shape(shape, at, radius - unit, theme::NIGHT).outlined(unit, colour));
            if let Some(share) = self.shocks[seat].map(|age| age / SHOCK) {
                let wave = Colour::WHITE.lerp(colour, share * 2.0).faded(1.0 - share);
                canvas.shape(Sdf::ring(at, radius + 30.0 * unit * share.sqrt(), 2.5 * unit, wave));
            }
            return;
        }
        let at = self.draw_stretch(canvas, field, state, seat);
        let fill = if worm.effects.has(Effect::Ghost) { colour.faded(0.4) } else { colour_of(&self.players[seat]) };
        let rim = if colour.brightness() > 225 { theme::EDGE } else { Colour::WHITE };
        canvas.shape(badge::shape(shape, at, radius, fill).outlined(unit, rim));
        let is_shown =
            |effect: &Effect| is_lit(round.step_time() * worm.effects.steps_left(*effect).into(), self.flashes);
        for (index, effect) in Effect::ALL.into_iter().filter(is_shown).enumerate() {
            let beside = Vec2f::new(13.0 * unit * index as f32, -radius - 9.0 * unit);
            self.icons.effect(canvas, effect, at + beside, zoom);
        }
        if let Some(left) = state.from.countdown_left() {
            draw_heading(canvas, at, Vec2f::from_angle(worm.heading.radians()), radius, unit, colour);
            if self.local.contains(&seat) {
                let closing_in = radius + unit * (3.0 + 22.0 * left.as_secs_f32().fract());
                canvas.shape(Sdf::ring(at, closing_in, 1.5 * unit, colour));
            }
        }
    }

    /// Names, the countdown and captions, on the arena. `scale` is units to one of its pixels.
    fn draw_words(&self, canvas: &mut Canvas, round: &Worms, scale: f32) {
        let area = canvas.area();
        let put = |canvas: &mut Canvas, at: Vec2f, text: &str, style: Style| {
            let ((x, y), half) = (at.point(), style.width(text) / 2 + 2);
            canvas.text(
                (x.min(area.w - half).max(half), (y - 4).min(area.h - 10).max(2)),
                text,
                style.centred().shadowed(),
            );
        };
        for &(pickup, _) in self.captions.iter().flatten() {
            let style = theme::LABEL.coloured(icons::colour(pickup.kind));
            put(canvas, spot_of(pickup) * scale - Vec2f::new(0.0, 20.0), pickup.kind.caption(), style);
        }
        let Some(left) = round.countdown_left() else { return };
        // See-through, since a worm may be starting under it.
        let digit = theme::LABEL.sized(10).coloured(theme::GOLD.faded(0.3)).centred();
        canvas.label(area, (left.as_secs_f32() - 0.01).ceil().max(1.0), digit);
        for (seat, (worm, player)) in round.worms().iter().zip(&self.players).enumerate() {
            // Long names in large letters would hide each other in a crowd.
            let (seats, is_short) = (self.players.len(), theme::LABEL.width(&player.name) <= 80);
            let is_large = seats <= 4 || is_short && (seats <= 12 || self.local.contains(&seat));
            let clear = (worm.radius(round.tuning()) as f32 * scale).max(2.0) + if is_large { 14.0 } else { 9.0 };
            let behind = if worm.heading.sin().0 > 0 { -clear } else { clear };
            let style = if is_large { theme::LABEL } else { theme::SMALL }.coloured(self.colour(seat));
            put(canvas, Vec2f::from(worm.at) * scale + Vec2f::new(0.0, behind), &player.name, style);
        }
    }
}

/// Team mates wear shades of one colour; their shapes still tell them apart. The colour-blind palette
/// would take a shade for another team's colour, so then they are not `shaded`.
fn dressed(players: &[PlayerInfo], teams: &Teams, shaded: bool) -> Vec<PlayerInfo> {
    let dress = |(seat, player): (Seat, &PlayerInfo)| {
        let mates_before = (0..seat).filter(|&other| teams.side(other) == teams.side(seat)).count();
        let (tint, share) = [(Colour::WHITE, 0.0), (Colour::WHITE, 0.35), (Colour::BLACK, 0.25)][mates_before % 3];
        let shade = Colour::from(seat_colour(teams.side(seat))).lerp(tint, share * f32::from(shaded)).rgb();
        PlayerInfo { colour: if teams.are_formed() { shade } else { player.colour }, ..player.clone() }
    };
    players.iter().enumerate().map(dress).collect()
}

pub fn spot_of(pickup: Pickup) -> Vec2f {
    Vec2f::new(pickup.at[0].into(), pickup.at[1].into())
}

/// On while there is time left, blinking towards the end if it `flashes`.
fn is_lit(left: Duration, flashes: bool) -> bool {
    left > WARNING || if flashes { left.as_millis() / 220 % 2 == 1 } else { !left.is_zero() }
}

fn draw_heading(canvas: &mut Canvas, at: Vec2f, heading: Vec2f, radius: f32, unit: f32, colour: Colour) {
    let point = |along: f32, across: f32| at + Vec2f::new(radius + along * unit, across * unit).rotated(heading);
    let corners = [(4.0, -1.0), (12.0, -1.0), (12.0, -4.5), (20.0, 0.0), (12.0, 4.5), (12.0, 1.0), (4.0, 1.0)];
    canvas.shape(Sdf::polygon(corners.map(|(along, across)| point(along, across)), colour));
}

/// Solid where it kills, and dashed where it wraps: in gold when it is about to close.
pub fn draw_border(canvas: &mut Canvas, frame: Rect, round: &Worms, flashes: bool) {
    const DASH: i32 = 24;
    let outer = frame.inset(-2, -2);
    if !round.tuning().wrap && !is_lit(round.open_for(), flashes) {
        canvas.border(frame.inset(-4, -4), 2, theme::NIGHT.lerp(theme::PINK, 0.25));
        canvas.border(outer, 2, theme::PINK);
        return;
    }
    let colour = if !round.tuning().wrap && round.open_for() <= WARNING { theme::GOLD } else { theme::CYAN };
    for x in (outer.x..outer.right() - DASH / 3).step_by(DASH as usize) {
        for y in [outer.y, frame.bottom()] {
            canvas.fill(Rect::new(x, y, DASH / 3, 2), colour);
        }
    }
    for y in (outer.y..outer.bottom() - DASH / 3).step_by(DASH as usize) {
        for x in [outer.x, frame.right()] {
            canvas.fill(Rect::new(x, y, 2, DASH / 3), colour);
        }
    }
}
