//! A game's first screen: who plays, and what.

use super::{LocalMatch, Playable, RoundScene, StageLoader, how_to_play, players_row, seats, suspended};
use crate::controls::{Nav, Press};
use crate::gfx::{Canvas, Rect};
use crate::play::add_bots;
use crate::prefs::{Prefs, Setting};
use crate::sim::Skill;
use crate::sound::Music;
use crate::ui::{Context, HowToPlay, Menu, Page, Row, RowAction, Scene, Transition, link_row, setting_row, theme};

/// The choices of a game's [`Presentation::skill`](super::Presentation::skill).
pub const SKILLS: &[&str] = &["dummy", "easy", "normal", "hard"];

pub fn skill_of(setting: &Setting, prefs: &Prefs) -> Skill {
    [Skill::Dummy, Skill::Easy, Skill::Normal, Skill::Hard][prefs.get(setting) as usize]
}

#[derive(Clone, Copy)]
enum Start {
    Together,
    Solo,
}

enum Item {
    Start(Start),
    Other(RowAction),
}

/// The scene from which a local match of `G` is started.
pub struct Lineup<G: Playable> {
    menu: Menu,
    stage_loader: StageLoader<G>,
    /// Asked for, and waiting for the stage to load.
    starting: Option<Start>,
    seats: Rect,
    can_resume: bool,
}

impl<G: Playable> Lineup<G> {
    pub fn new(cx: &mut Context) -> Self {
        seats::tidy(cx);
        Self {
            menu: Menu::default(),
            stage_loader: StageLoader::default(),
            starting: None,
            seats: Rect::default(),
            can_resume: !suspended::all(&*cx.disk, G::NAME).is_empty(),
        }
    }

    fn rows(&self, cx: &Context) -> Vec<Row<Item>> {
        let resume = self.can_resume.then(|| {
            link_row("Resume", |cx| suspended::page::<G>(cx))
                .with_help(format!("Go on with a {} that was left.", G::PRESENTATION.round))
        });
        rows_around(
            resume,
            G::PRESENTATION.solo,
            G::rows(cx).into_iter().chain(G::solo_rows(cx)).collect(),
            how_to_play::<G>(),
            [G::PRESENTATION.bots, G::PRESENTATION.skill],
            cx,
        )
    }

    fn max_seats(&self, cx: &Context) -> usize {
        let stage = self.stage_loader.stage(cx).and_then(Result::ok);
        stage.map_or(G::MAX_SEATS, |stage| G::max_seats(&stage.tuning))
    }

    fn start(&self, start: Start, cx: &mut Context) -> Option<Result<RoundScene<G>, String>> {
        let stage = self.stage_loader.stage(cx)?;
        let (mut players, seats) = (cx.players(), self.max_seats(cx));
        players.truncate(if matches!(start, Start::Solo) { 1 } else { seats });
        if matches!(start, Start::Together) {
            let wanted = cx.prefs.get(G::PRESENTATION.bots) as usize;
            let bots = stage.as_ref().map_or(wanted, |stage| G::bots_beside(players.len(), wanted, &stage.tuning));
            let bots = bots.min(seats - players.len());
            add_bots(&mut players, bots, skill_of(G::PRESENTATION.skill, &cx.prefs));
        }
        let seed = cx.rng.bits();
        Some(stage.and_then(|stage| {
            RoundScene::start(LocalMatch::new(stage, players, seed), cx).map_err(|refused| refused.0)
        }))
    }
}

impl<G: Playable> Scene for Lineup<G> {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        if let Some(next) = seats::press(press, self.seats, cx) {
            return next;
        }
        if press.nav == Some(Nav::Back) {
            return Transition::Pop;
        }
        let rows = self.rows(cx);
        if seats::recolour(press, rows.get(self.menu.cursor), cx) {
            return Transition::Stay;
        }
        match self.menu.press(press, rows, cx) {
            Some((Item::Start(start), _)) => self.starting = Some(start),
            Some((Item::Other(act), way)) => {
                self.starting = None;
                return act(way, cx);
            }
            None => {}
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        seats::tidy(cx);
        self.stage_loader.update(cx);
        let Some(round) = self.starting.and_then(|start| self.start(start, cx)) else { return Transition::Stay };
        self.starting = None;
        self.stage_loader.drop_preview();
        cx.report(round).map_or(Transition::Stay, Transition::push)
    }

    fn uncovered(&mut self, cx: &mut Context) {
        self.can_resume = !suspended::all(&*cx.disk, G::NAME).is_empty();
        self.stage_loader.reload();
    }

    fn music(&self) -> Option<Music> {
        Some(Music::of(G::TUNE).calm())
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (body, rows) = (theme::page(canvas, cx, G::TITLE, seats::HINTS), self.rows(cx));
        let body = Rect { x: 12, w: canvas.area().w - 24, ..body };
        let (top, seats) = seats::draw(canvas, body, self.max_seats(cx), cx);
        self.seats = seats;
        let preview = draw_panels(canvas, top, &mut self.menu, &rows);
        self.stage_loader.draw(canvas, preview);
    }
}

/// The rows that every game has, round a game's `own`.
fn rows_around(
    resume: Option<Row<RowAction>>,
    solo: Option<(&str, &str)>,
    own: Vec<Row<RowAction>>,
    help: HowToPlay,
    bots: [&'static Setting; 2],
    cx: &Context,
) -> Vec<Row<Item>> {
    let start = Row::new(Item::Start(Start::Together), "Start!").coloured(theme::GREEN);
    let mut rows =
        vec![start.with_help("Friends join by pressing their own button, shown below, or any button on a pad.")];
    rows.extend(resume.map(|row| row.map(Item::Other)));
    rows.extend(solo.map(|(name, help)| Row::new(Item::Start(Start::Solo), name).with_help(help)));
    let shared = [
        link_row("How to play", move |_| help).with_help("The rules, and everyone's buttons."),
        setting_row(bots[0], cx),
        setting_row(bots[1], cx),
        players_row(cx),
    ];
    rows.extend(own.into_iter().chain(shared).map(|row| row.map(Item::Other)));
    rows
}

/// Gives the room for the stage's picture.
fn draw_panels(canvas: &mut Canvas, area: Rect, menu: &mut Menu, rows: &[Row<Item>]) -> Rect {
    let (left, right) = area.split_bottom(8).0.split_left(area.w.min(720) * 52 / 100);
    Page::draw_tall_menu(canvas, left, left.h, menu, rows);
    let frame = right.split_left(10).1;
    theme::panel(canvas, frame);
    frame.inset(6, 6)
}
