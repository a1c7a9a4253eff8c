//! Worm Race in miniature: on the title screen, and as the preview of an arena and its rules.

use image::RgbImage;

use super::field::{FLOOR, Field, backdrop};
use super::icons::Icons;
use super::scenery;
use super::view::{draw_border, draw_prizes};
use crate::games::worms::Worms;
use crate::gfx::{Canvas, Colour, Picture, Point, Rect, Sdf, Vec2f};
use crate::play::{LocalRound, Stage, add_bots, seat_colour};
use crate::sim::{Shape, Sim, Skill};
use crate::ui::{badge, theme};

/// Each worm's loop: its middle, how far it swings, and how many times it swings across and down.
const LOOPS: [[(f32, f32); 3]; 3] = [
    [(0.3, 0.3), (0.22, 0.2), (1.0, 2.0)],
    [(0.76, 0.48), (0.15, 0.38), (2.0, 1.0)],
    [(0.31, 0.76), (0.23, 0.14), (-1.0, 2.0)],
];
const BEADS: usize = 26;

pub fn poster(canvas: &mut Canvas, seconds: f32) {
    let area = canvas.area();
    canvas.fill(area, FLOOR);
    for line in 0..8 {
        canvas.fill(Rect { x: 7 + 16 * line, w: 1, ..area }, theme::PANEL);
        canvas.fill(Rect { y: 4 + 16 * line, h: 1, ..area }, theme::PANEL);
    }
    for (seat, [middle, swing, beats]) in LOOPS.into_iter().enumerate() {
        let at = |bead: usize| {
            let phase = seconds * 1.1 + seat as f32 * 2.0 + 1.0 - bead as f32 * 0.1;
            let (x, y) = (middle.0 + swing.0 * (phase * beats.0).sin(), middle.1 + swing.1 * (phase * beats.1).sin());
            Vec2f::new(x * area.w as f32, y * area.h as f32)
        };
        let colour = Colour::from(seat_colour(seat));
        for bead in (0..BEADS).rev() {
            canvas.shape(Sdf::line(at(bead + 1), at(bead), 4.0, colour.lerp(FLOOR, bead as f32 / 40.0)));
        }
        canvas.shape(badge::shape(Shape::ALL[seat], at(0), 4.0, colour).outlined(1.0, Colour::WHITE));
    }
}

/// A few seconds of bots at play by these rules, or why none can.
pub fn preview(stage: &Stage<Worms>, size: Point) -> RgbImage {
    let mut players = Vec::new();
    add_bots(&mut players, 4, Skill::Normal);
    let picture = Picture::filled(size, theme::PANEL);
    match LocalRound::start(stage.setup(players, 7, 1)) {
        Ok(mut round) => {
            round.advance(round.sim().step_time() * (stage.tuning.steps_in(2000) + 480), &mut (), |_, _| {});
            picture.paint(|canvas| draw_round(canvas, round.sim(), stage));
        }
        Err(refused) => picture.paint(|canvas| {
            canvas.fitted_paragraph(canvas.area(), &refused.0, theme::PROSE.coloured(theme::ORANGE));
        }),
    }
    picture.to_image()
}

/// A round as it stands, as large as fits.
pub fn draw_round(canvas: &mut Canvas, round: &Worms, stage: &Stage<Worms>) {
    let [width, height] = round.size();
    let frame = canvas.area().inset(4, 4).fit((width, height));
    if frame.is_empty() {
        return;
    }
    let mut field = Field::new(frame.size(), round, 1);
    let maze = backdrop(&stage.level, stage.source_image.as_ref(), frame.size());
    field.catch_up(round, round.ticks(), maze.as_ref(), |seat| seat_colour(seat).into());
    draw_border(canvas, frame, round, false);
    canvas.within(frame, |canvas| {
        canvas.picture(&field.picture, (0, 0));
        scenery::draw_movers(canvas, round, (round.ticks(), 0.0), field.camera);
        draw_prizes(canvas, round, &Icons::default(), field.camera, 1);
    });
}
