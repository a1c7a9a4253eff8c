//! A race on the screen: arrows, flags, sparks and their sounds.

use std::time::Duration;

use super::field::{Field, Lens};
use super::ghost::{Ghost, Pose};
use super::hud::{self, Hud};
use super::source::shipped;
use crate::arcade::{Burst, Show, Sparks, View, draw_surround, glided};
use crate::games::maze::{Event, Race, Tuning};
use crate::gfx::{Canvas, Colour, Figure, Picture, Rect, Spot};
use crate::play::Moment;
use crate::sim::{Entrant, Seat};
use crate::sound::{Note, Sound, Wave, effects};
use crate::ui::{Context, badge, colour_of, theme};

const HIT: Sound = &[
    Note::new(Wave::Noise, 3000.0, 90).sliding_to(700.0),
    Note::new(Wave::Triangle, 160.0, 110).sliding_to(60.0).loud(1.3),
];
const MOST_FLAGS: usize = 24;
/// In units of the interface.
const SHORTEST_ARROW: f32 = 10.0;
const MINIMAP: i32 = 110;
const NAME_PLATE: i32 = 13;

pub struct RaceView {
    field: Field,
    hud: Hud,
    entrants: Vec<Entrant>,
    local: Vec<Seat>,
    ghost: Option<Ghost>,
    sparks: Sparks,
    /// All in the picture's pixels.
    finishes: Vec<Spot>,
    last_crumbs: Vec<Spot>,
    /// What is left to glide away of each seat's corrected prediction.
    errors: Vec<Spot>,
    flag: Picture,
}

impl View<Race> for RaceView {
    fn new(show: &Show<'_, Race>, cx: &mut Context) -> Self {
        let (course, seats) = (&show.stage.level, show.setup.entrants.len());
        let ghost = (seats == 1 && show.local.len() == 1).then(|| Ghost::load(&*cx.disk, show.stage));
        let par = shipped(show.stage).filter(|_| show.setup.tuning == Tuning::default()).map(|(_, maze)| maze.par);
        Self {
            field: Field::new(show.stage),
            hud: Hud::new(&show.stage.title, par, &show.setup.entrants, show.local),
            entrants: show.setup.entrants.clone(),
            local: show.local.to_vec(),
            ghost: ghost.and_then(|loaded| cx.report(loaded)).flatten(),
            sparks: Sparks::default(),
            finishes: course.finish_middles().into_iter().take(MOST_FLAGS).map(spot).collect(),
            last_crumbs: vec![spot(course.in_picture(course.start())); seats],
            errors: vec![Spot::default(); seats],
            flag: flag(),
        }
    }

    fn stepped(&mut self, race: &Race, events: &[Event], cx: &mut Context) {
        let (course, corridor) = (race.course(), race.course().corridor_width());
        for event in events {
            match *event {
                Event::Count(_) => cx.play(effects::COUNT),
                Event::Go => cx.play(effects::GO),
                Event::Speed(percent) => cx.play_at(effects::COUNT, 0.0, percent as f32 / 100.0),
                Event::Hit { seat, at, away, force } => {
                    let (at, force) = (spot(course.in_picture(at)), force.to_f32());
                    let burst = Burst::new(at, 4 + (8.0 * force) as u32, corridor * 3.0, theme::ORANGE);
                    self.sparks.add(Burst { heading: away.radians(), spread: 2.8, seconds: 0.3, ..burst });
                    if self.is_followed(seat) {
                        cx.play_at(HIT, at.x / course.picture_size()[0] as f32 * 2.0 - 1.0, 1.3 - force / 2.0);
                    }
                }
                Event::Finished { seat, place } => {
                    let burst =
                        Burst::new(Pose::of(race, seat).at, 30, corridor * 4.0, colour_of(&self.entrants[seat]));
                    self.sparks.add(Burst { seconds: 0.7, ..burst });
                    cx.play(if place == 1 { effects::FANFARE } else { effects::JOIN });
                }
            }
        }
        for seat in 0..self.entrants.len() {
            let at = Pose::of(race, seat).at;
            if self.is_followed(seat) && (at - self.last_crumbs[seat]).length() > corridor * 0.3 {
                self.last_crumbs[seat] = at;
                self.field.drop_crumb(at, colour_of(&self.entrants[seat]));
            }
        }
        self.hud.notice(race, self.ghost.as_ref(), events.iter().any(|event| matches!(event, Event::Finished { .. })));
    }

    fn jumped(&mut self, race: &Race) {
        self.field.sweep();
        self.sparks.clear();
        self.errors.fill(Spot::default());
        self.hud.notice(race, self.ghost.as_ref(), true);
    }

    fn corrected(&mut self, was: &Race, now: &Race) {
        for (seat, error) in self.errors.iter_mut().enumerate() {
            *error = *error + Pose::of(was, seat).at - Pose::of(now, seat).at;
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, moment: &Moment<'_, Race>, passed: Duration, _cx: &Context) {
        self.sparks.age(passed.as_secs_f32());
        self.errors.iter_mut().for_each(|error| *error = glided(*error, passed));
        let (bar, field) = canvas.area().split_top(hud::HEIGHT);
        let zoom = canvas.zoom();
        canvas.in_pixels(field, |canvas| {
            if self.field.needs_cameras(canvas.area(), zoom as f32) {
                return self.draw_cameras(canvas, moment, zoom);
            }
            let onto = self.field.fit(canvas.area());
            draw_surround(canvas, onto, zoom);
            let lens = self.field.draw_whole(canvas, onto);
            self.draw_racers(canvas, moment, lens, zoom);
        });
        self.hud.draw(canvas, bar, moment.confirmed, &self.entrants, self.ghost.as_ref());
        let big = theme::HEADING.sized(6);
        match moment.from.countdown_left() {
            Some(left) => theme::banner(canvas, field, left.as_secs_f32().ceil().max(1.0), big),
            None if moment.from.elapsed() < Duration::from_millis(450) => {
                theme::banner(canvas, field, "GO!", big.shaded(theme::INK, theme::GREEN))
            }
            None => {}
        }
    }
}

impl RaceView {
    /// Only the people at this screen leave crumbs and are heard, so that no bot gives the route away.
    fn is_followed(&self, seat: Seat) -> bool {
        self.local.is_empty() || self.local.contains(&seat)
    }

    fn pose(&self, moment: &Moment<'_, Race>, seat: Seat) -> Pose {
        let pose = Pose::of(moment.from, seat).towards(Pose::of(moment.to, seat), moment.blend);
        Pose { at: pose.at + self.errors[seat], ..pose }
    }

    /// A pane for each person here, or one on the leader.
    fn draw_cameras(&mut self, canvas: &mut Canvas, moment: &Moment<'_, Race>, zoom: i32) {
        let (area, race, panes) = (canvas.area(), moment.confirmed, self.local.len().max(1));
        let grid = [(1, 1), (2, 1), (2, 2), (2, 2), (3, 2), (3, 2), (4, 2), (4, 2)][panes.min(8) - 1];
        let (side, margin, is_full) = (MINIMAP * zoom, 6 * zoom, panes as i32 == grid.0 * grid.1);
        // The minimap must hide no arrow. Among panes it takes a spare cell, or else a column of its own.
        let (cells, column) = area.split_right(if is_full && panes > 1 { side + 2 * margin } else { 0 });
        let mut room = if is_full { column } else { cells.cell(grid, panes) }.inset(margin, margin);
        canvas.fill(area, theme::NIGHT);
        for pane in 0..panes {
            let seat = self.local.get(pane).copied().unwrap_or_else(|| self.hud.leader(race));
            let (frame, focus) = (cells.cell(grid, pane), self.pose(moment, seat).at);
            canvas.border(frame, 2 * zoom, colour_of(&self.entrants[seat]).visible());
            let (plate, view) =
                frame.inset(2 * zoom, 2 * zoom).split_top(if panes > 1 { NAME_PLATE * zoom } else { 0 });
            let (x, _) = canvas.within(view, |canvas| {
                let lens = self.field.draw_around(canvas, focus, zoom as f32);
                self.draw_racers(canvas, moment, lens, zoom);
                lens.place(focus).point()
            });
            if panes > 1 {
                canvas.magnified(plate, zoom, |canvas| {
                    badge::name(canvas, &self.entrants[seat], canvas.area().inset(2, 0))
                });
            } else {
                // Over one pane it lies in a corner, and changes sides when the arrow comes that way.
                let top = area.inset(margin, margin).split_top(side).0;
                room = if x < area.w * 2 / 3 { top.split_right(side).1 } else { top.split_left(side).0 };
            }
        }
        let onto = self.field.fit(room);
        canvas.fill(onto.inset(-2 * zoom, -2 * zoom), theme::NIGHT);
        let lens = self.field.draw_whole(canvas, onto);
        self.finishes.iter().for_each(|&finish| self.draw_flag(canvas, lens.place(finish), zoom));
        for (seat, entrant) in self.entrants.iter().enumerate().rev() {
            badge::emblem(canvas, entrant, lens.place(self.pose(moment, seat).at), 3.0 * zoom as f32);
        }
    }

    fn draw_flag(&self, canvas: &mut Canvas, foot: Spot, zoom: i32) {
        let (size, (x, y)) = (Rect::sized(self.flag.size()).times(zoom), foot.point());
        canvas.stretched(&self.flag, size.moved((x - size.w / 4, (y - size.h * 3 / 4).max(0))), 1.0);
    }

    fn draw_racers(&self, canvas: &mut Canvas, moment: &Moment<'_, Race>, lens: Lens, zoom: i32) {
        let length = (moment.from.course().arrow_length() * lens.scale).max(SHORTEST_ARROW * zoom as f32);
        self.finishes.iter().for_each(|&finish| self.draw_flag(canvas, lens.place(finish), zoom));
        if let Some(ghost) = &self.ghost {
            let pose = ghost.pose(moment.from, moment.to, moment.blend);
            canvas.figure(
                arrow(lens.place(pose.at), pose, length, Colour::WHITE.faded(0.6))
                    .outlined(1.0, Colour::BLACK.faded(0.5)),
            );
        }
        let others = (0..self.entrants.len()).rev().filter(|seat| !self.local.contains(seat));
        for seat in others.chain(self.local.iter().rev().copied()).filter(|&seat| !moment.confirmed.racers()[seat].away)
        {
            let (pose, entrant) = (self.pose(moment, seat), &self.entrants[seat]);
            draw_arrow(canvas, lens.place(pose.at), pose, length, entrant);
        }
        self.sparks.draw(canvas, 2.5 * zoom as f32, |at| lens.place(at));
        if let Some(left) = moment.from.countdown_left() {
            let closing_in = length * (1.0 + 2.0 * left.as_secs_f32().fract());
            let start = lens.place(self.pose(moment, 0).at);
            canvas.figure(Figure::ring(start, closing_in, 2.0 * zoom as f32, theme::GOLD).outlined(1.0, Colour::BLACK));
        }
    }
}

pub fn draw_arrow(canvas: &mut Canvas, at: Spot, pose: Pose, length: f32, entrant: &Entrant) {
    let colour = colour_of(entrant);
    canvas.figure(arrow(at, pose, length, colour).outlined((length / 14.0).max(1.0), colour.contrast()));
    let middle = at - Spot::heading(pose.heading.radians()) * (length * 0.17);
    canvas.figure(badge::shape(entrant.shape, middle, length * 0.13, colour.contrast()));
}

fn arrow(at: Spot, pose: Pose, length: f32, colour: Colour) -> Figure {
    let heading = Spot::heading(pose.heading.radians()) * length;
    Figure::polygon(
        [(0.38, 0.0), (-0.52, 0.35), (-0.38, 0.0), (-0.52, -0.35)].map(|(x, y)| at + Spot::new(x, y).turned(heading)),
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

fn spot([x, y]: [f32; 2]) -> Spot {
    Spot::new(x, y)
}
