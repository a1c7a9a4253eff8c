//! The screen on which a challenge is chosen, and what its results say and offer.

use std::time::Duration;

use super::poster::draw_round;
use super::records;
use crate::arcade::{DrawSummary, RoundScene, SavedRecords, medals};
use crate::controls::{Nav, Press};
use crate::games::worms::{CHALLENGES, Challenge, Score, Worms};
use crate::gfx::{Canvas, Picture, Point, Rect};
use crate::play::{LocalRound, Medal, Stage, add_bots};
use crate::prefs::Setting;
use crate::sim::Skill;
use crate::sound::Fanfare;
use crate::ui::{Context, Grid, KeyHint, Row, RowAction, Scene, Transition, theme};

pub const LAST_PLAYED: Setting = Setting::number("worms", "challenge", "Last challenge", 0..=255, 0)
    .with_help("The number of the challenge that was played last, on which their list opens. 0 is none.");

const COLUMNS: i32 = 6;
const ROWS: i32 = CHALLENGES.len().div_ceil(COLUMNS as usize) as i32;

/// The scene that shows every challenge with its medal.
pub struct Challenges {
    grid: Grid,
    /// For each challenge: the best score, and its picture at the size that it was last drawn at.
    bests: Vec<Option<u32>>,
    pictures: Vec<Option<Picture>>,
}

impl Challenges {
    /// With the cursor on the one that was played last, or else on the first that has no medal.
    pub fn new(cx: &mut Context) -> Self {
        let mut scene = Self { grid: Grid::default(), bests: Vec::new(), pictures: vec![None; CHALLENGES.len()] };
        scene.uncovered(cx);
        scene
    }

    fn medal(&self, index: usize) -> Option<Medal> {
        CHALLENGES[index].medal(self.bests[index]?)
    }

    fn draw_card(&mut self, canvas: &mut Canvas, card: Rect, index: usize) {
        let is_chosen = index == self.grid.cursor;
        theme::panel_edged(canvas, card, if is_chosen { theme::GOLD } else { theme::RAISED });
        let (top, title) = card.inset(3, 3).split_bottom(12);
        let (frame, medal) = top.split_right(top.w / 4);
        canvas.in_pixels(frame, |canvas| {
            let (size, picture) = (canvas.area().size(), &mut self.pictures[index]);
            picture.take_if(|picture| picture.size() != size);
            canvas.centred(picture.get_or_insert_with(|| picture_of(&CHALLENGES[index], size)));
        });
        medals::draw(canvas, self.medal(index), medal.centre().into(), (medal.w as f32 / 2.0 - 2.0).min(14.0));
        let style = theme::MEDIUM.coloured(if is_chosen { theme::GOLD } else { theme::INK });
        canvas.label(title, CHALLENGES[index].title, style.centred());
    }

    fn draw_details(&self, canvas: &mut Canvas, area: Rect) {
        let (challenge, best) = (&CHALLENGES[self.grid.cursor], self.bests[self.grid.cursor]);
        theme::panel(canvas, area);
        let (words, ladder) = area.inset(10, 7).split_right((area.w * 2 / 5).min(340));
        let (title, rest) = words.split_right(12).0.split_top(22);
        let (task, foot) = rest.split_bottom(14);
        canvas.label(title, challenge.title, theme::HEADING);
        canvas.fitted_paragraph(task.split_top(4).1, challenge.task, theme::PROSE.coloured(theme::INK));
        if let Some(best) = best {
            canvas.label(foot, format_args!("Your best: {}", Score(challenge.measure, best)), theme::LABEL);
        }
        draw_ladder(canvas, ladder, challenge, best);
    }
}

impl Scene for Challenges {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        if press.nav == Some(Nav::Back) {
            return Transition::Pop;
        }
        if self.grid.press(press, CHALLENGES.len(), cx) {
            return start(&CHALLENGES[self.grid.cursor], Transition::push, cx);
        }
        Transition::Stay
    }

    fn uncovered(&mut self, cx: &mut Context) {
        self.bests = CHALLENGES.iter().map(|challenge| records::best(challenge, &*cx.disk)).collect();
        let last = (cx.prefs.get(&LAST_PLAYED) as usize).checked_sub(1).filter(|&index| index < CHALLENGES.len());
        self.grid.cursor =
            last.or_else(|| (0..CHALLENGES.len()).find(|&index| self.medal(index).is_none())).unwrap_or(0);
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let hints = [(KeyHint::Text("←↑↓→"), "move"), (KeyHint::ACCEPT, "play"), (KeyHint::BACK, "back")];
        let body = theme::page(canvas, cx, "Challenges", &hints);
        let won = (0..CHALLENGES.len()).filter_map(|index| self.medal(index)).count();
        let header = canvas.area().split_top(theme::HEADER - 6).0.inset(14, 0);
        canvas.label(header, format_args!("{won}/{} medals", CHALLENGES.len()), theme::LABEL.right());
        let body = Rect { x: 6, w: canvas.area().w - 12, ..body.inset(0, -4) };
        let (cards, details) = body.split_bottom((body.h * 3 / 10).clamp(92, 140));
        let cell = ((cards.w - 6) / COLUMNS, (cards.h - 4) / ROWS);
        for (index, card) in self.grid.lay_out(canvas, cards.split_bottom(4).0, cell, CHALLENGES.len()) {
            self.draw_card(canvas, card.inset(2, 2), index);
        }
        self.draw_details(canvas, details.inset(5, 0));
    }
}

/// A challenge's arena after a few seconds of a bot's play.
fn picture_of(challenge: &Challenge, size: Point) -> Picture {
    let (stage, picture, mut players) = (challenge.stage(), Picture::filled(size, theme::PANEL), Vec::new());
    add_bots(&mut players, 1 + challenge.rivals.0, Skill::Normal);
    if let Ok(mut round) = LocalRound::start(stage.setup(players, 0, 1)) {
        round.advance(Duration::from_secs(5), &mut (), |_, _| {});
        picture.paint(|canvas| draw_round(canvas, round.sim(), &stage));
    }
    picture
}

fn start(challenge: &Challenge, open: fn(RoundScene<Worms>) -> Transition, cx: &mut Context) -> Transition {
    let stage = challenge.stage();
    cx.prefs.set(&LAST_PLAYED, stage.tuning.challenge.into());
    let scene = RoundScene::trial(stage, challenge.rivals, cx);
    cx.report(scene).map_or(Transition::Stay, open)
}

fn draw_ladder(canvas: &mut Canvas, area: Rect, challenge: &Challenge, score: Option<u32>) {
    let mark = |medal: Medal| Score(challenge.measure, challenge.mark(medal));
    medals::draw_ladder(canvas, area, score.and_then(|score| challenge.medal(score)), mark, |_| None);
}

pub fn headline(challenge: &Challenge, round: &Worms) -> String {
    match challenge.score(round).map(|score| challenge.medal(score)) {
        Some(Some(medal)) => format!("{}!", medal.name()),
        Some(None) => "No medal yet".to_owned(),
        None => format!("{} of {} stars", round.star_count().0, round.star_count().1),
    }
}

/// A run's score over the marks for the medals.
pub fn summary(challenge: &'static Challenge, round: &Worms) -> DrawSummary {
    let score = challenge.score(round);
    Box::new(move |canvas, area| {
        let (top, ladder) = area.split_top(area.h.min(170)).0.split_top(area.h.min(170) / 3);
        let (prize, words) = top.split_left(50);
        let radius = (prize.h as f32 / 2.0 - 3.0).min(20.0);
        medals::draw(canvas, score.and_then(|score| challenge.medal(score)), prize.centre().into(), radius);
        match score {
            Some(score) => canvas.label(words, Score(challenge.measure, score), theme::LABEL.sized(2)),
            None => canvas.label(words, "Not finished", theme::LABEL.coloured(theme::DIM)),
        };
        draw_ladder(canvas, ladder, challenge, score);
    })
}

/// Stores a run that is a record, says how it stands, and offers the next challenge.
pub fn conclude(
    challenge: &'static Challenge,
    round: &LocalRound<Worms>,
    stage: &Stage<Worms>,
    cx: &mut Context,
) -> SavedRecords {
    let best = records::best(challenge, &*cx.disk);
    let mut notes = Vec::from_iter(best.map(|best| format!("Your best is {}.", Score(challenge.measure, best))));
    if let Some(score) =
        challenge.score(round.sim()).filter(|&score| best.is_none_or(|best| !challenge.reaches(best, score)))
    {
        let kept = records::keep(challenge, score, &round.replay(stage).to_bytes(), &*cx.disk);
        let note = match challenge.medal(score) {
            Some(_) => "A new record!".to_owned(),
            None => format!("Bronze needs {}.", Score(challenge.measure, challenge.mark(Medal::Bronze))),
        };
        notes = Vec::from_iter(cx.report(kept).map(|()| note));
        if challenge.medal(score) > best.and_then(|best| challenge.medal(best)) {
            cx.fanfare(Fanfare::Prize);
        }
    }
    let next_row = |next: &'static Challenge| {
        Row::<RowAction>::new(Box::new(move |_, cx| start(next, Transition::replace, cx)), "Next challenge")
    };
    SavedRecords { notes, rows: Some(Box::new(move || Vec::from_iter(challenge.next().map(next_row)))) }
}
