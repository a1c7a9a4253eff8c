//! A race on the screen: its field, its arrows and its bar.

use std::f32::consts::TAU;
use std::time::Duration;

use super::effects::Effects;
use super::field::{Camera, Field};
use super::ghost::{Ghost, Pose};
use super::hud::{self, Hud};
use super::icons::{self, BOLT, RIGHT, figure};
use super::scenery::{self, Lens, Scenery};
use super::side_panel::{Contents, SidePanel};
use crate::arcade::{View, ViewSetup, decay_error, draw_darkness, draw_surround, split_side_panel};
use crate::games::maze::{Event, Progress, Race, Racer, Trace};
use crate::gfx::{Canvas, Colour, Picture, Rect, Sdf, Vec2f};
use crate::play::RenderState;
use crate::sim::{Angle, PlayerInfo, Seat, Sim};
use crate::ui::{Clock, Context, badge, colour_of, theme};

const SPLIT_SHOWN: Duration = Duration::from_millis(1600);
/// How long the winner's name covers the maze while others still race.
const WINNER_SHOWN: Duration = Duration::from_millis(2500);
const MAX_FLAGS: usize = 24;
/// In units of the interface.
const SHORTEST_ARROW: f32 = 10.0;
const MINIMAP: i32 = 110;
const NAME_PLATE: i32 = 13;
/// How far a racer sees in the dark, in corridors.
const SIGHT: f32 = 2.6;

/// What draws a race.
pub struct RaceView {
    field: Field,
    hud: Hud,
    side_panel: SidePanel,
    players: Vec<PlayerInfo>,
    local: Vec<Seat>,
    ghosts: Vec<Ghost>,
    /// The sectors that are done, the time of the last, and how far that was behind the first ghost's.
    split: (usize, Duration, f32),
    scenery: Scenery,
    effects: Effects,
    /// The game time that has been shown, by which things move.
    seconds: f32,
    /// All in the picture's pixels.
    finishes: Vec<Vec2f>,
    last_crumbs: Vec<Vec2f>,
    /// What is left to glide away of each seat's corrected prediction.
    errors: Vec<Vec2f>,
    flag: Picture,
}

impl View<Race> for RaceView {
    fn new(show: &ViewSetup<'_, Race>, cx: &mut Context) -> Self {
        let (course, seats) = (&show.stage.level, show.setup.players.len());
        let followed = if show.local.is_empty() { (0..seats).collect() } else { show.local.to_vec() };
        Self {
            field: Field::new(show.stage),
            hud: Hud::new(&show.stage.title, &show.setup.players, show.local),
            side_panel: SidePanel::default(),
            players: show.setup.players.clone(),
            local: show.local.to_vec(),
            ghosts: if seats == 1 && show.local.len() == 1 { Ghost::all(show.stage, cx) } else { Vec::new() },
            split: Default::default(),
            scenery: Scenery::new(course),
            effects: Effects::new(followed),
            seconds: 0.0,
            finishes: course.finish_middles().into_iter().take(MAX_FLAGS).map(spot).collect(),
            last_crumbs: vec![spot(course.in_picture(course.start())); seats],
            errors: vec![Vec2f::default(); seats],
            flag: flag(),
        }
    }

    fn stepped(&mut self, race: &Race, events: &[Event], cx: &mut Context) {
        let corridor = race.course().corridor_width();
        self.effects.stepped(race, events, &self.players, cx);
        for &event in events {
            if let Event::Hit { seat, force, .. } = event
                && let Some(member) = self.local.iter().position(|&local| local == seat)
            {
                cx.rumble(member, (0.2 + 0.5 * force.to_f32()).min(1.0), Duration::from_millis(100));
            }
        }
        self.field.open_doors(race.course(), self.progress(race));
        let sector = self.split.0 + 1;
        if let Some(ghost) = self.ghosts.first()
            && sector < Trace::SECTORS
            && race.remaining(0) <= ghost.trace.sector_end(sector)
        {
            self.split = (sector, race.elapsed(), ghost.gap(race, 0));
        }
        for seat in 0..self.players.len() {
            let at = Pose::of(race, seat).at;
            if self.is_followed(seat) && (at - self.last_crumbs[seat]).length() > corridor * 0.3 {
                self.last_crumbs[seat] = at;
                self.field.drop_crumb(at, colour_of(&self.players[seat]));
            }
        }
        self.hud.notice(
            race,
            &self.ghosts,
            events.iter().any(|event| matches!(event, Event::Finished { .. } | Event::KnockedOut { .. })),
        );
    }

    fn jumped(&mut self, race: &Race) {
        self.field.sweep();
        self.effects.clear();
        self.field.open_doors(race.course(), self.progress(race));
        self.errors.fill(Vec2f::default());
        self.hud.notice(race, &self.ghosts, true);
    }

    fn corrected(&mut self, was: &Race, now: &Race) {
        for (seat, error) in self.errors.iter_mut().enumerate() {
            *error = *error + Pose::of(was, seat).at - Pose::of(now, seat).at;
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, state: &RenderState<'_, Race>, passed: Duration, _cx: &Context) {
        self.effects.age(passed.as_secs_f32());
        self.seconds += passed.as_secs_f32();
        for error in &mut self.errors {
            *error = decay_error(*error, passed);
        }
        let (bar, room) = canvas.area().split_top(hud::HEIGHT);
        let zoom = canvas.zoom();
        let needs_cameras = self.field.needs_cameras(room.scaled(zoom), zoom as f32);
        let (field, panel) = if needs_cameras { (room, None) } else { split_side_panel(room, self.field.size()) };
        if let Some(panel) = panel {
            let Self { players, local, ghosts, hud, side_panel, .. } = self;
            let contents = Contents { race: state.confirmed, players, places: hud.places(), local, ghosts };
            side_panel.draw(canvas, panel, &contents);
        }
        canvas.in_pixels(field, |canvas| {
            if needs_cameras {
                self.draw_cameras(canvas, state, zoom);
                return;
            }
            let onto = self.field.fit(canvas.area());
            draw_surround(canvas, onto, zoom);
            let camera = self.field.draw_whole(canvas, onto);
            self.draw_racers(canvas, state, camera, zoom);
        });
        self.hud.draw(canvas, bar, state.confirmed, &self.players, &self.ghosts);
        let big = theme::HEADING.sized(6);
        match state.from.countdown_left() {
            Some(left) => theme::banner(canvas, field, left.as_secs_f32().ceil().max(1.0), big),
            None if state.from.elapsed() < Duration::from_millis(450) => {
                theme::banner(canvas, field, "GO!", big.shaded(theme::INK, theme::GREEN))
            }
            None => self.draw_split(canvas, bar, state.confirmed),
        }
        if state.confirmed.tuning().last_racer_seconds > 0 {
            self.draw_last_call(canvas, field, state.confirmed);
        }
    }
}

impl RaceView {
    /// Only the people at this screen leave crumbs and are heard, so that no bot gives the route away.
    fn is_followed(&self, seat: Seat) -> bool {
        self.local.is_empty() || self.local.contains(&seat)
    }

    /// What all the people at this screen have achieved, or else what the leader has.
    fn progress(&self, race: &Race) -> Progress {
        let all = self.local.iter().map(|&seat| race.racers()[seat].progress).reduce(|one, other| {
            let behind = if (one.laps, one.checkpoints) < (other.laps, other.checkpoints) { one } else { other };
            Progress { keys: one.keys & other.keys, ..behind }
        });
        all.unwrap_or_else(|| race.racers()[self.hud.leader(race)].progress)
    }

    /// Names the winner, and counts down the last seconds of those who are still racing.
    fn draw_last_call(&self, canvas: &mut Canvas, field: Rect, race: &Race) {
        let left = race.closing_left().unwrap_or_default();
        let Some(passed) = Duration::from_secs(race.tuning().last_racer_seconds.into()).checked_sub(left) else {
            return;
        };
        let (banner, rest) = field.inset(6, 6).split_top(28);
        let finishers =
            (0..self.players.len()).filter_map(|seat| Some((race.time(seat)?, self.hud.places()[seat], seat)));
        if let Some((.., winner)) = finishers.min().filter(|_| passed < WINNER_SHOWN || left.is_zero()) {
            theme::banner(canvas, banner, format_args!("{} wins!", self.players[winner].name), theme::HEADING.sized(3));
        }
        if !left.is_zero() {
            // See-through, since a racer may be under it.
            let (area, seconds) = (rest.split_top(60).0, left.as_secs_f32().ceil());
            let style = theme::LABEL.sized(6).centred();
            canvas.label(area.translated((3, 3)), seconds, style.coloured(theme::NIGHT.faded(0.7)));
            canvas.label(area, seconds, style.coloured(theme::GOLD.faded(0.8)));
        }
    }

    fn draw_split(&self, canvas: &mut Canvas, bar: Rect, race: &Race) {
        let (sector, time, gap) = self.split;
        if sector > 0 && race.elapsed() < time + SPLIT_SHOWN && race.time(0).is_none() {
            let plate = bar.split_bottom(3).0.split_right(200).1.inset(2, 2);
            let colour = if gap > 0.0 { theme::RED } else { theme::GREEN };
            canvas.fill(plate, theme::RAISED);
            canvas.label(plate.inset(6, 0), format_args!("Split {sector} {:.2}", Clock(time)), theme::LABEL);
            canvas.label(plate.inset(6, 0), format_args!("{gap:+.2}"), theme::LABEL.coloured(colour).right());
        }
    }

    fn pose(&self, state: &RenderState<'_, Race>, seat: Seat) -> Pose {
        let pose = Pose::of(state.from, seat).towards(
            Pose::of(state.to, seat),
            state.blend,
            state.from.course().corridor_width(),
        );
        Pose { at: pose.at + self.errors[seat], ..pose }
    }

    /// A pane for each person here, or one on the leader.
    fn draw_cameras(&mut self, canvas: &mut Canvas, state: &RenderState<'_, Race>, zoom: i32) {
        let (area, race, panes) = (canvas.area(), state.confirmed, self.local.len().max(1));
        let grid = [(1, 1), (2, 1), (2, 2), (2, 2), (3, 2), (3, 2), (4, 2), (4, 2)][panes.min(8) - 1];
        let (side, margin, is_full) = (MINIMAP * zoom, 6 * zoom, panes as i32 == grid.0 * grid.1);
        // The minimap must hide no arrow. Among panes it takes a spare cell, or else a column of its own.
        let (cells, column) = area.split_right(if is_full && panes > 1 { side + 2 * margin } else { 0 });
        let mut room = if is_full { column } else { cells.cell(grid, panes) }.inset(margin, margin);
        canvas.fill(area, theme::NIGHT);
        for pane in 0..panes {
            let seat = self.local.get(pane).copied().unwrap_or_else(|| self.hud.leader(race));
            let (frame, focus) = (cells.cell(grid, pane), self.pose(state, seat).at);
            canvas.border(frame, 2 * zoom, colour_of(&self.players[seat]).visible());
            let (plate, view) =
                frame.inset(2 * zoom, 2 * zoom).split_top(if panes > 1 { NAME_PLATE * zoom } else { 0 });
            let (x, _) = canvas.within(view, |canvas| {
                let camera = self.field.draw_around(canvas, focus, zoom as f32);
                self.draw_racers(canvas, state, camera, zoom);
                camera.place(focus).point()
            });
            if panes > 1 {
                canvas.magnified(plate, zoom, |canvas| {
                    badge::name(canvas, &self.players[seat], canvas.area().inset(2, 0))
                });
            } else {
                // Over one pane it lies in a corner, and changes sides when the arrow comes that way.
                let top = area.inset(margin, margin).split_top(side).0;
                room = if x < area.w * 2 / 3 { top.split_right(side).1 } else { top.split_left(side).0 };
            }
        }
        let onto = self.field.fit(room);
        canvas.fill(onto.inset(-2 * zoom, -2 * zoom), theme::NIGHT);
        let camera = self.field.draw_whole(canvas, onto);
        for &finish in &self.finishes {
            self.draw_flag(canvas, camera.place(finish), zoom);
        }
        for (seat, player) in self.players.iter().enumerate().rev() {
            badge::emblem(canvas, player, camera.place(self.pose(state, seat).at), 3.0 * zoom as f32);
        }
    }

    fn draw_flag(&self, canvas: &mut Canvas, foot: Vec2f, zoom: i32) {
        let (size, (x, y)) = (Rect::sized(self.flag.size()).scaled(zoom), foot.point());
        canvas.stretched(&self.flag, size.translated((x - size.w / 4, (y - size.h * 3 / 4).max(0))), 1.0);
    }

    fn draw_racers(&self, canvas: &mut Canvas, state: &RenderState<'_, Race>, camera: Camera, zoom: i32) {
        let length = (state.from.course().arrow_length() * camera.scale).max(SHORTEST_ARROW * zoom as f32);
        let (race, lens) = (state.from, Lens { camera, unit: length / 0.55, zoom, seconds: self.seconds });
        let [width, height] = race.course().picture_size().map(|side| side as f32);
        let whole = Rect::around(camera.place(Vec2f::default()), camera.place(Vec2f::new(width, height)));
        let whole = whole.intersection(canvas.area());
        if race.tuning().is_icy {
            canvas.fill(whole, Colour::hex(0xC0_F0FF).faded(0.4));
        }
        self.scenery.draw(canvas, lens, self.progress(race));
        scenery::draw_party_floor(canvas, race, lens);
        // The countdown is the time to learn the way.
        if race.tuning().is_dark && race.countdown_left().is_none() && race.outcome().is_none() {
            let lights = (0..self.players.len()).map(|seat| camera.place(self.pose(state, seat).at));
            let lights: Vec<Vec2f> = lights.collect();
            draw_darkness(canvas, whole, lights.iter().copied(), SIGHT * lens.unit);
        }
        for &finish in &self.finishes {
            self.draw_flag(canvas, camera.place(finish), zoom);
        }
        for ghost in self.ghosts.iter().rev() {
            let pose = ghost.pose(state.from, state.to, state.blend);
            let shape = arrow(camera.place(pose.at), pose, length, ghost.colour.faded(0.7));
            canvas.shape(shape.outlined(1.0, Colour::BLACK.faded(0.8)));
        }
        let others = (0..self.players.len()).rev().filter(|seat| !self.local.contains(seat));
        for seat in others.chain(self.local.iter().rev().copied()) {
            let confirmed = &state.confirmed.racers()[seat];
            if !confirmed.away && confirmed.kit.knocked_out.is_none() {
                self.draw_racer(canvas, &race.racers()[seat], seat, self.pose(state, seat), lens);
            }
        }
        scenery::draw_rockets(canvas, race, lens);
        self.effects.draw(canvas, lens);
        for seat in (0..self.players.len()).filter(|&seat| self.local.contains(&seat)) {
            // A ring closes in on an arrow that its player has to find.
            let held = race.racers()[seat].held;
            let left = race.countdown_left().map(|left| left.as_secs_f32().fract());
            if let Some(left) = left.or(held.is_running().then(|| held.seconds() * 3.0)) {
                let (at, colour) = (camera.place(self.pose(state, seat).at), colour_of(&self.players[seat]));
                let ring = Sdf::ring(at, length * (0.7 + 2.0 * left), 2.0 * zoom as f32, colour);
                canvas.shape(ring.outlined(1.0, colour.contrast()));
            }
        }
    }

    /// Draws an arrow with all that it carries and suffers.
    fn draw_racer(&self, canvas: &mut Canvas, racer: &Racer, seat: Seat, mut pose: Pose, lens: Lens) {
        let (at, unit, kit) = (lens.camera.place(pose.at), lens.unit, &racer.kit);
        let forward = Vec2f::from_angle(pose.heading.radians());
        if racer.is_out() {
            draw_arrow(canvas, at, pose, unit * 0.55, &self.players[seat]);
            return;
        }
        if kit.comet.is_running() || racer.boost.is_running() {
            const FLAME: &[(f32, f32)] = &[(-0.2, 0.13), (-0.85, 0.0), (-0.2, -0.13)];
            let colour = if kit.comet.is_running() { theme::GREEN } else { theme::GOLD };
            canvas.shape(figure(FLAME, at, forward, unit, colour).outlined(unit / 30.0, theme::ORANGE.faded(0.7)));
        }
        for (nth, key) in (0..3).filter(|&key| racer.progress.has_key(key) && self.is_followed(seat)).enumerate() {
            icons::key(canvas, key, at - forward * (unit * (0.52 + 0.28 * nth as f32)), unit * 0.17);
        }
        pose.heading = pose.heading + Angle::degrees((kit.spin.seconds() * 1200.0) as i32);
        draw_arrow(canvas, at, pose, unit * 0.55, &self.players[seat]);
        if kit.shield.is_running() {
            let strength = kit.shield.seconds().clamp(0.3, 1.0);
            canvas.shape(Sdf::disc(at, unit * 0.4, theme::CYAN.faded(0.25 * strength)));
            canvas.shape(Sdf::ring(at, unit * 0.4, unit / 18.0, theme::CYAN.faded(strength)));
        }
        let above = at + Vec2f::from_angle(-TAU / 8.0) * (unit * 0.52);
        if kit.storm.is_running() {
            canvas.shape(figure(BOLT, above, RIGHT, unit * 0.26, theme::GOLD).outlined(1.0, theme::NIGHT));
        } else if let Some(item) = kit.item.filter(|_| self.is_followed(seat)) {
            icons::item(canvas, item, above, unit * 0.19);
        }
    }
}

pub fn draw_arrow(canvas: &mut Canvas, at: Vec2f, pose: Pose, length: f32, player: &PlayerInfo) {
    let colour = colour_of(player);
    canvas.shape(arrow(at, pose, length, colour).outlined((length / 14.0).max(1.0), colour.contrast()));
    let middle = at - Vec2f::from_angle(pose.heading.radians()) * (length * 0.17);
    canvas.shape(badge::shape(player.shape, middle, length * 0.13, colour.contrast()));
}

fn arrow(at: Vec2f, pose: Pose, length: f32, colour: Colour) -> Sdf {
    let heading = Vec2f::from_angle(pose.heading.radians()) * length;
    Sdf::polygon(
        [(0.38, 0.0), (-0.52, 0.35), (-0.38, 0.0), (-0.52, -0.35)].map(|(x, y)| at + Vec2f::new(x, y).rotated(heading)),
        colour,
    )
}

pub fn flag() -> Picture {
    #[rustfmt::skip]
    let rows = [
        ".#..........",
        "#o##########",
        "#o#WW##WW###",
        "#o#WW##WW###",
        "#o###WW##WW#",
        "#o###WW##WW#",
        "#o#WW##WW###",
        "#o#WW##WW###",
        "#o##########",
        "#o#.........",
        "#o#.........",
        "#o#.........",
        "#o#.........",
        "###.........",
    ];
    Picture::from_art(&rows, &[('#', theme::NIGHT), ('W', Colour::WHITE), ('o', theme::GOLD)])
}

fn spot([x, y]: [f32; 2]) -> Vec2f {
    Vec2f::new(x, y)
}
