//! A round on the screen: its field, what moves on it, and its finale.

use std::sync::Arc;
use std::time::Duration;

use image::RgbImage;

use super::effects::{Effects, put, spot};
use super::field::{Camera, Field, backdrop, segments_at};
use super::finale::{self, Act, Finale};
use super::hud::{self, Hud};
use super::icons::{self, Icons};
use super::scenery::{self, Look};
use super::sounds;
use crate::arcade::{Playable, View, ViewSetup, decay_error, draw_darkness};
use crate::games::worms::{Effect, Event, Level, Teams, Worms};
use crate::gfx::{Canvas, Colour, Rect, Sdf, Vec2f};
use crate::job::Job;
use crate::play::{RenderState, SourceImage, seat_colour};
use crate::prefs::{COLOUR_BLIND, FLASHES};
use crate::sim::{Angle, PlayerInfo, Seat, Sim, Tick};
use crate::sound::Sound;
use crate::ui::{Context, badge, colour_of, theme};

/// What is about to end blinks for this long.
const WARNING: Duration = Duration::from_millis(1300);
/// Predicted segments are drawn this many to a line.
const SEGMENTS_PER_LINE: usize = 3;
/// In the dark, a head lights up what it reaches in this many milliseconds.
const LIGHT_MILLIS: i32 = 950;
/// How far from a head the ring begins that shows its player where it is, in units.
const RING_REACH: f32 = 13.0;

/// What draws a round and plays its sounds.
pub struct WormsView {
    level: Arc<Level>,
    scenery: Option<SourceImage>,
    /// In their teams' colours, if there are teams.
    players: Vec<PlayerInfo>,
    field: Option<Field>,
    /// A maze's picture, and the job that makes a larger one.
    maze: Option<RgbImage>,
    maze_job: Option<Job<Option<RgbImage>>>,
    hud: Hud,
    icons: Icons,
    effects: Effects,
    finale: Option<Finale>,
    /// The one winner of a land grab that is over, which no crash points to.
    land_winner: Option<Seat>,
    /// A sound that the finale has come to while it was drawn.
    due_sound: Option<Sound>,
    /// What is left to glide away of each seat's corrected prediction, in the arena's pixels.
    errors: Vec<Vec2f>,
}

impl View<Worms> for WormsView {
    fn new(show: &ViewSetup<'_, Worms>, cx: &mut Context) -> Self {
        let (setup, seats) = (show.setup, show.setup.players.len());
        let teams = Teams::new(&setup.tuning, &setup.players);
        Self {
            level: Arc::clone(&setup.level),
            scenery: show.stage.source_image.clone(),
            players: dressed(&setup.players, &teams, !cx.prefs.is_on(&COLOUR_BLIND)),
            field: None,
            maze: None,
            maze_job: None,
            hud: Hud::new(show),
            icons: Icons::default(),
            effects: Effects::new(show.local, cx.prefs.is_on(&FLASHES)),
            finale: None,
            land_winner: None,
            due_sound: None,
            errors: vec![Vec2f::default(); seats],
        }
    }

    fn stepped(&mut self, round: &Worms, events: &[Event], cx: &mut Context) {
        self.effects.stepped(round, events, &self.players, cx);
        if round.is_over() {
            self.finale = Finale::of(round, &self.effects.local);
            let is_contest = round.match_target().is_some() || round.tuning().match_rounds > 0;
            let outcome = round.outcome().filter(|_| round.tuning().is_land_grab() && is_contest);
            self.land_winner =
                outcome.filter(|outcome| outcome.winners().count() == 1).and_then(|outcome| outcome.winners().next());
        }
        if round.is_over()
            || events.iter().any(|event| matches!(event, Event::Crashed(_) | Event::Claimed(..) | Event::CameBack(_)))
        {
            self.hud.notice(round);
        }
    }

    fn jumped(&mut self, _round: &Worms) {
        self.field = None;
        self.finale = None;
        self.land_winner = None;
        self.effects.clear();
        self.errors.fill(Vec2f::default());
    }

    fn corrected(&mut self, was: &Worms, now: &Worms) {
        let half = now.size().into_iter().min().unwrap_or(0) as f32 / 2.0;
        for ((error, was), now) in self.errors.iter_mut().zip(was.worms()).zip(now.worms()) {
            // A head that is now across the border does not glide over the whole arena.
            *error = Some(*error + (was.at - now.at).into()).filter(|error| error.length() < half).unwrap_or_default();
        }
    }

    fn take_hit_stop(&mut self) -> Duration {
        std::mem::take(&mut self.effects.hit_stop)
    }

    fn play_due_sounds(&mut self, cx: &mut Context) {
        if let Some(sound) = self.due_sound.take() {
            cx.play(sound);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, state: &RenderState<'_, Worms>, passed: Duration, cx: &Context) {
        let round = state.confirmed;
        let layout = self.hud.lay_out(canvas.area(), round);
        let look = Look::of(round.arena_kind());
        canvas.fill(canvas.area(), look.floor.lerp(look.border, 0.1));
        canvas.within(layout.field, |canvas| self.draw_picture(canvas, state, passed, cx));
        self.hud.draw(canvas, &layout, round, &self.players, &self.icons);
        if let Some(seat) = self.land_winner {
            theme::banner(
                canvas,
                layout.field,
                format_args!("{} wins!", self.players[seat].name),
                theme::HEADING.sized(3),
            );
        }
    }

    fn draw_picture(&mut self, canvas: &mut Canvas, state: &RenderState<'_, Worms>, passed: Duration, _cx: &Context) {
        let (round, zoom) = (state.confirmed, canvas.zoom());
        let [width, height] = round.size();
        let frame = canvas.area().inset(4, 4).fit((width, height));
        self.age(passed, round);
        self.prepare_field(frame.scaled(zoom).size(), round, zoom);
        let Some(field) = &self.field else { return };
        let frame = frame.translated(self.effects.shake());
        let finale = self.finale.as_ref().filter(|finale| finale.is_showing());
        match finale {
            Some(_) => canvas.border(frame.inset(-2, -2), 2, theme::GOLD),
            None => draw_border(canvas, frame, round, self.effects.flashes),
        }
        canvas.in_pixels(frame, |canvas| {
            canvas.picture(&field.picture, (0, 0));
            match finale {
                Some(finale) => self.draw_finale(canvas, field, round, finale.moment(), zoom),
                None => self.draw_play(canvas, field, state, zoom),
            }
            self.effects.draw(canvas, field.camera, zoom as f32 * if finale.is_some() { 2.0 } else { 1.0 });
        });
        canvas.within(frame, |canvas| match finale {
            Some(finale) => {
                let (top, foot) = (canvas.area().split_top(24).0, canvas.area().split_bottom(18).1);
                theme::banner(canvas, top, "SLOW MOTION", theme::LABEL.coloured(theme::GOLD));
                canvas.fill(foot, theme::NIGHT.faded(0.75));
                hud::draw_crash(canvas, foot.inset(6, 0), round, &self.players, finale.seat, theme::MEDIUM);
            }
            None => self.draw_words(canvas, state.from, |at| field.camera.place(at) * (1.0 / zoom as f32)),
        });
    }
}

impl WormsView {
    fn colour(&self, seat: Seat) -> Colour {
        colour_of(&self.players[seat]).visible()
    }

    fn age(&mut self, passed: Duration, round: &Worms) {
        let mut seconds = passed.as_secs_f32();
        for error in &mut self.errors {
            *error = decay_error(*error, passed);
        }
        if let Some(finale) = &mut self.finale {
            let before = finale.act();
            finale.age(seconds);
            match finale.act() {
                act if act == before => {}
                Act::Crash => {
                    self.effects.explode(round, finale.seat, colour_of(&self.players[finale.seat]).visible(), 150.0);
                    self.due_sound = Some(sounds::SLOW_CRASH);
                }
                act => {
                    self.effects.clear();
                    self.due_sound = (act == Act::RunUp).then_some(sounds::REWIND);
                }
            }
            seconds *= if finale.is_showing() { finale::SPEED } else { 1.0 };
        }
        self.effects.age(seconds);
    }

    fn prepare_field(&mut self, size: (i32, i32), round: &Worms, zoom: i32) {
        // The old picture goes before the new one is made, so that both are never held.
        let mut field = self.field.take().filter(|field| field.picture.size() == size).unwrap_or_else(|| {
            self.hud.notice(round);
            Field::new(size, round, zoom)
        });
        if let Some(image) = Job::take_finished(&mut self.maze_job).flatten() {
            self.maze = Some(image);
            field.forget();
        }
        // One job at a time, however fast the window is resized.
        let is_too_small = self.maze.as_ref().is_none_or(|maze| (maze.width() as i32) < size.0);
        if self.level.maze.is_some() && self.maze_job.is_none() && is_too_small {
            let (level, scenery) = (Arc::clone(&self.level), self.scenery.clone());
            self.maze_job = Some(Job::start(move || backdrop(&level, scenery.as_ref(), size)));
        }
        let finale = self.finale.as_ref().filter(|finale| finale.is_showing());
        field.aim(finale.map_or(Camera::whole(round, size), |finale| finale.camera(round, size)));
        let tick = finale.map_or(round.ticks(), |finale| finale.moment().0);
        field.catch_up(round, tick, self.maze.as_ref(), |seat| self.colour(seat));
        self.field = Some(field);
    }

    /// All that lies over the field while the round is played, and after it.
    fn draw_play(&self, canvas: &mut Canvas, field: &Field, state: &RenderState<'_, Worms>, zoom: i32) {
        let (round, camera) = (state.confirmed, field.camera);
        if round.tuning().dark && round.ticks() > 0 && !round.is_over() {
            let lights = state.from.worms().iter().filter(|worm| worm.is_alive()).map(|worm| field.place(worm.at));
            let reach = round.tuning().travel_in(LIGHT_MILLIS) + 2 * round.tuning().radius;
            draw_darkness(canvas, canvas.area(), lights, reach as f32 * camera.scale);
        }
        let blend = if state.to.ticks() > state.from.ticks() { state.blend } else { 0.0 };
        scenery::draw_movers(canvas, round, (state.from.ticks(), blend), camera);
        if round.is_closing_at(round.ticks()) {
            draw_limit(canvas, round, round.ticks(), camera, zoom);
        }
        draw_prizes(canvas, round, &self.icons, camera, zoom);
        for seat in (0..self.players.len()).rev() {
            self.draw_worm(canvas, field, state, seat, zoom);
        }
    }

    fn draw_finale(&self, canvas: &mut Canvas, field: &Field, round: &Worms, moment: (Tick, f32), zoom: i32) {
        scenery::draw_movers(canvas, round, moment, field.camera);
        draw_limit(canvas, round, moment.0, field.camera, zoom);
        for (seat, worm) in round.worms().iter().enumerate() {
            let (at, unit) = (field.head_at(round, seat, moment), 2.0 * zoom as f32);
            let laid =
                round.arena().trails[seat].segments.get(segments_at(round, seat, moment.0)).map(|next| next.radius);
            let radius = field.radius(worm.radius(round.tuning()).max(laid.unwrap_or(0).into())) + unit;
            match worm.crash {
                Some(crash) if crash.tick <= moment.0 => self.draw_wreck(canvas, seat, at, radius, unit),
                _ => self.draw_head(canvas, round, seat, at, radius, unit),
            }
        }
    }

    /// Draws what is predicted of a seat's trail, and gives where its head is now.
    fn draw_stretch(&self, canvas: &mut Canvas, field: &Field, state: &RenderState<'_, Worms>, seat: Seat) -> Vec2f {
        let (size, scale) = (state.confirmed.size(), field.camera.scale);
        let (whole, all) = (state.from.predicted_segments(seat).count(), state.to.predicted_segments(seat).count());
        let mut at = state.confirmed.worms()[seat].at;
        let (mut start, mut head) = (field.place(at), field.place(at));
        let tail = state.confirmed.ground().map(|ground| ground.tail(seat).last().copied());
        if let Some(Some(last)) = tail {
            let (last, width) = (spot(last.map(i32::from)), 2.0 * field.radius(state.confirmed.tuning().radius));
            canvas.shape(Sdf::line(field.camera.place(last), start, width, self.colour(seat)));
        }
        let mut segments = state.to.predicted_segments(seat).enumerate().peekable();
        while let Some((index, segment)) = segments.next() {
            let share = if index < whole { 1.0 } else { state.blend };
            let lean = self.errors[seat] * (scale * (index + 1) as f32 / all as f32);
            head = field.place(at) + Vec2f::from(segment.shift()) * (scale * share) + lean;
            let (unwrapped, end) = (at + segment.shift(), segment.end(at, size));
            let goes_on = segments.peek().is_some_and(|(_, next)| next.radius == segment.radius) && end == unwrapped;
            at = end;
            if !goes_on || (index + 1) % SEGMENTS_PER_LINE == 0 {
                // The head hides a stretch that is shorter than itself, and on its own ground a worm leaves none.
                let radius = field.radius(segment.radius.into());
                if segment.radius > 0 && tail != Some(None) && (all > 1 || (head - start).length() > radius) {
                    canvas.shape(Sdf::line(start, head, 2.0 * radius, self.colour(seat).lerp(Colour::WHITE, 0.1)));
                }
                start = field.place(at) + lean;
            }
        }
        head
    }

    fn draw_head(&self, canvas: &mut Canvas, round: &Worms, seat: Seat, at: Vec2f, radius: f32, unit: f32) {
        let (player, colour) = (&self.players[seat], self.colour(seat));
        let fill = if round.worms()[seat].effects.has(Effect::Ghost) { colour.faded(0.4) } else { colour_of(player) };
        let rim = if colour.brightness() > 225 { theme::EDGE } else { Colour::WHITE };
        canvas.shape(badge::shape(player.shape, at, radius, fill).outlined(unit, rim));
    }

    /// A cross in a ring, where a worm has crashed.
    fn draw_wreck(&self, canvas: &mut Canvas, seat: Seat, at: Vec2f, radius: f32, unit: f32) {
        canvas.shape(Sdf::disc(at, radius, theme::NIGHT).outlined(unit, self.colour(seat)));
        for arm in [Vec2f::new(0.45, 0.45), Vec2f::new(0.45, -0.45)] {
            canvas.shape(Sdf::line(at - arm * radius, at + arm * radius, 1.2 * unit, theme::INK));
        }
    }

    fn draw_worm(&self, canvas: &mut Canvas, field: &Field, state: &RenderState<'_, Worms>, seat: Seat, zoom: i32) {
        let (round, unit) = (state.confirmed, zoom as f32);
        let worm = &round.worms()[seat];
        let radius = (field.radius(worm.radius(round.tuning())) + 1.5 * unit).max(3.5 * unit);
        let draw_start = |canvas: &mut Canvas, at: Vec2f, heading: Angle, left: Duration| {
            draw_heading(canvas, at, Vec2f::from_angle(heading.radians()), radius, unit, self.colour(seat));
            if self.effects.local.contains(&seat) {
                let closing_in = radius + unit * (3.0 + (RING_REACH - 3.0) * left.as_secs_f32().fract());
                canvas.shape(Sdf::ring(at, closing_in, 1.5 * unit, self.colour(seat)));
            }
        };
        if !worm.is_alive() {
            self.draw_wreck(canvas, seat, field.place(worm.at), radius, unit);
            if let Some((spawn, left)) = round.comeback(seat) {
                let at = field.camera.place(spot(spawn.at));
                self.draw_head(canvas, round, seat, at, radius, unit);
                draw_start(canvas, at, Angle::degrees(spawn.degrees), left);
            }
            return;
        }
        let at = self.draw_stretch(canvas, field, state, seat);
        self.draw_head(canvas, round, seat, at, radius, unit);
        let is_shown =
            |effect: &Effect| is_lit(round.step_time() * worm.effects.steps_left(*effect).into(), self.effects.flashes);
        for (index, effect) in Effect::ALL.into_iter().filter(is_shown).enumerate() {
            let beside = Vec2f::new(13.0 * unit * index as f32, -radius - 9.0 * unit);
            self.icons.effect(canvas, effect, at + beside, zoom);
        }
        if let Some(left) = state.from.countdown_left() {
            draw_start(canvas, at, worm.heading, left);
        }
    }

    /// Captions, countdowns and names. `place` maps the arena to the canvas's units.
    fn draw_words(&self, canvas: &mut Canvas, round: &Worms, place: impl Fn(Vec2f) -> Vec2f) {
        let area = canvas.area();
        self.effects.draw_words(canvas, &place);
        let seconds = |left: Duration| (left.as_secs_f32() - 0.01).ceil().max(1.0);
        let land_left = round.ground().map(|_| round.step_time() * round.land_steps_left());
        if let Some(left) = land_left.filter(|left| left.as_secs() < 5 && !round.is_over()) {
            // See-through, since a worm may be under it.
            canvas.label(area, seconds(left), theme::LABEL.sized(10).coloured(theme::GOLD.faded(0.3)).centred());
        }
        let Some(left) = round.countdown_left() else { return };
        let plate = countdown_place(area, round.worms().iter().map(|worm| place(worm.at.into())));
        theme::panel_edged(canvas, plate, theme::GOLD);
        canvas.label(plate.translated((2, 2)), seconds(left), theme::HEADING.sized(4).centred());
        if let Some(task) = hud::task(round) {
            let foot = area.split_bottom(32).1;
            canvas.fill(foot, theme::NIGHT.faded(0.6));
            canvas.label(foot.inset(6, 0), task, theme::MEDIUM.coloured(theme::INK).centred());
        }
        for (seat, (worm, player)) in round.worms().iter().zip(&self.players).enumerate() {
            // Long names in large letters would hide each other in a crowd.
            let (seats, is_short) = (self.players.len(), theme::LABEL.width(&player.name) <= 80);
            let is_large = seats <= 4 || is_short && (seats <= 12 || self.effects.local.contains(&seat));
            let at = place(worm.at.into());
            let body = place(Vec2f::from(worm.at) + Vec2f::new(0.0, worm.radius(round.tuning()) as f32)).y - at.y;
            let ring = if self.effects.local.contains(&seat) { RING_REACH - 3.0 } else { 0.0 };
            let clear = body.max(2.0) + ring + if is_large { 14.0 } else { 10.0 };
            let behind = if worm.heading.sin().0 > 0 { -clear } else { clear };
            let style = if is_large { theme::LABEL } else { theme::SMALL }.coloured(self.colour(seat));
            put(canvas, at + Vec2f::new(0.0, behind), &player.name, style.width(&player.name), style);
        }
    }
}

/// The pickups and the stars, on a canvas of pixels.
pub fn draw_prizes(canvas: &mut Canvas, round: &Worms, icons: &Icons, camera: Camera, zoom: i32) {
    let radius = round.pickup_radius() as f32 * camera.scale;
    // In a thumbnail an icon would hide the arena.
    for pickup in round.pickups().filter(|_| radius > 3.0) {
        icons.pickup(canvas, pickup.kind, camera.place(spot(pickup.at.map(i32::from))), radius.max(9.0 * zoom as f32));
    }
    for star in round.stars() {
        icons::star(canvas, camera.place(spot(star)), radius.max(3.0));
    }
}

/// The border where it is at a step, on a canvas of pixels.
fn draw_limit(canvas: &mut Canvas, round: &Worms, tick: Tick, camera: Camera, zoom: i32) {
    let colour = if round.is_closing_at(tick) { theme::RED } else { Look::of(round.arena_kind()).border };
    canvas.border(camera.open_area(round, tick).inset(-2 * zoom, -2 * zoom), 2 * zoom, colour);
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
    if !round.wraps() || !round.tuning().wrap && !is_lit(round.open_for(), flashes) {
        let colour = Look::of(round.arena_kind()).border;
        canvas.border(frame.inset(-4, -4), 2, theme::NIGHT.lerp(colour, 0.25));
        canvas.border(outer, 2, colour);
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

/// The countdown's plate: at the top or the bottom, whichever is further from the heads. It leaves room for the
/// controls that are shown over the top of a first round, and for a challenge's task at the foot.
fn countdown_place(area: Rect, heads: impl Iterator<Item = Vec2f> + Clone) -> Rect {
    let free = area.inset(0, 34);
    let [top, bottom] = [free.split_top(44).0, free.split_bottom(44).1].map(|strip| strip.centred(56, 44));
    let clearance = |plate: Rect| {
        heads.clone().map(|head| (head - Vec2f::from(plate.centre())).length()).fold(f32::INFINITY, f32::min)
    };
    if clearance(top) >= clearance(bottom) { top } else { bottom }
}
