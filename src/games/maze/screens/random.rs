//! The screen that makes a random maze.

use anyhow::Result;

use super::Workshop;
use super::source::{RandomSpec, Source, fresh_seed};
use crate::arcade::Preview;
use crate::controls::{Nav, Press};
use crate::games::maze::{Race, Size, Style};
use crate::gfx::Canvas;
use crate::job::Job;
use crate::play::Stage;
use crate::ui::{Context, Menu, Page, Row, Scene, Transition, cycle_index, theme};

#[derive(Clone, Copy)]
enum Item {
    Choose,
    Another,
    Style,
    Size,
    Workshop,
}

/// The screen that makes a random maze.
pub struct RandomMaze {
    recipe: RandomSpec,
    menu: Menu,
    job: Option<Job<(RandomSpec, Result<Stage<Race>>)>>,
    made: Option<(RandomSpec, Option<Stage<Race>>, Preview)>,
    /// How many scenes stay open once a maze is chosen.
    depth: usize,
}

impl RandomMaze {
    pub fn new(depth: usize, cx: &mut Context) -> Self {
        let (style, size) =
            if let Source::Random(last) = Source::chosen(&cx.prefs) { (last.style, last.size) } else { (0, 1) };
        Self {
            recipe: RandomSpec { style, size, seed: fresh_seed(cx.rng.bits()) },
            menu: Menu::default(),
            job: None,
            made: None,
            depth,
        }
    }

    fn rows(&self) -> Vec<Row<Item>> {
        vec![
            Row::new(Item::Choose, "Choose it")
                .coloured(theme::GREEN)
                .with_help("Each race of a match gets a fresh one."),
            Row::new(Item::Another, "Another").with_value(self.recipe.seed),
            Row::new(Item::Style, "Style").with_adjustable_value(Style::ALL[self.recipe.style].title()),
            Row::new(Item::Size, "Size").with_adjustable_value(Size::ALL[self.recipe.size].0),
            Row::new(Item::Workshop, "Workshop").with_help("Keep a copy, to race again or paint over."),
        ]
    }
}

impl Scene for RandomMaze {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        if press.nav == Some(Nav::Back) {
            return Transition::Pop;
        }
        match self.menu.press(press, self.rows(), cx) {
            Some((Item::Choose, _)) => {
                Source::Random(self.recipe).choose(&mut cx.prefs);
                return Transition::PopTo(self.depth);
            }
            Some((Item::Another, _)) => self.recipe.seed = fresh_seed(cx.rng.bits()),
            Some((Item::Style, way)) => self.recipe.style = cycle_index(self.recipe.style, way, Style::ALL.len()),
            Some((Item::Size, way)) => self.recipe.size = cycle_index(self.recipe.size, way, Size::ALL.len()),
            Some((Item::Workshop, _)) => {
                return Transition::push(Workshop::of(Source::Random(self.recipe), self.depth));
            }
            None => {}
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if let Some((recipe, stage)) = Job::take_finished(&mut self.job) {
            self.made = Some((recipe, cx.report(stage), Preview::default()));
        }
        let recipe = self.recipe;
        if self.job.is_none() && self.made.as_ref().is_none_or(|made| made.0 != recipe) {
            self.job = Some(Job::start(move || (recipe, recipe.stage())));
        }
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let rows = self.rows();
        let (left, right) = theme::page(canvas, cx, "Random maze", Page::hints(&rows)).split_left(220);
        Page::draw_menu(canvas, left, &mut self.menu, &rows);
        let frame = right.split_left(10).1;
        theme::panel(canvas, frame);
        if let Some((_, Some(stage), preview)) = &mut self.made {
            preview.draw(canvas, frame.inset(6, 6), stage);
        }
    }
}
