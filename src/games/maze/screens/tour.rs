//! The Tour: the shipped mazes in cups, raced alone for medals.

use std::io::Cursor;
use std::sync::Arc;

use image::RgbImage;

use super::source::Source;
use super::standing::Standing;
use super::{icons, solo};
use crate::arcade::medals;
use crate::controls::{Nav, Press, Pressed};
use crate::gfx::{Canvas, Picture, Rect};
use crate::job::Job;
use crate::maze_image::{SHIPPED, ShippedMaze, thumbnail};
use crate::sound::effects;
use crate::ui::{Clock, Context, KeyHint, Scene, Transition, cycle_index, theme};

/// A few mazes that teach one thing.
pub struct Cup {
    pub name: &'static str,
    lesson: &'static str,
    /// The titles of shipped mazes.
    pub mazes: &'static [&'static str],
}

/// In the order in which they open.
#[rustfmt::skip]
pub const CUPS: [Cup; 8] = [
    Cup { name: "Rookie", mazes: &["Garden Path", "Grand Prix", "Snail Shell", "Treasure Isles"],
          lesson: "Steering. A wall stops you dead, so turn early, and hold two directions to cut a corner." },
    Cup { name: "Rally", mazes: &["Muddy Farm", "Boost Beach", "Sunday Speedway"],
          lesson: "The ground. Mud is slow and boosts are fast, so the shortest way is not always the quickest." },
    Cup { name: "Explorer", mazes: &["Downtown", "Ant Hill", "Honeycomb", "Big Fish"],
          lesson: "Reading a maze. Trace the way back from the flag during the countdown." },
    Cup { name: "Ice", mazes: &["Frozen Pond", "Glacier Ring", "Ice Palace"],
          lesson: "Ice. You slide on as you were going, so steer into a bend well before you reach it." },
    Cup { name: "Key", mazes: &["Castle Keep", "Candy Vault", "Haunted House"],
          lesson: "Ways that are shut. A key opens the doors of its colour, and not every wall is solid." },
    Cup { name: "Portal", mazes: &["Sky Islands", "Space Station", "Star Lanes"],
          lesson: "Thinking ahead. A teleporter drops you at its twin, so know your next turn before you jump." },
    Cup { name: "Lava", mazes: &["Volcano", "Magma Ring", "Dragon's Lair"],
          lesson: "Nerve. A hazard sends you back to your last checkpoint, so pick where to be brave." },
    Cup { name: "Master", mazes: &["Circuit Board", "Butterfly", "Rose Window", "Pharaoh's Tomb"],
          lesson: "Precision. The corridors are narrow and long, and a clean run beats a fast one." },
];
const MAX_CUP_MAZES: usize = 4;

impl Cup {
    /// Indices into [`SHIPPED`].
    fn indices(&self) -> impl Iterator<Item = usize> {
        self.mazes.iter().filter_map(|&title| SHIPPED.iter().position(|maze| maze.title == title))
    }

    /// How many of its mazes need a medal for the next cup to open: all but one.
    fn medals_needed(&self) -> usize {
        self.mazes.len() - 1
    }
}

/// The maze after a shipped one in its cup.
pub fn next_in_cup(index: usize) -> Option<&'static ShippedMaze> {
    CUPS.iter().find_map(|cup| cup.indices().skip_while(|&own| own != index).nth(1)).map(|next| &SHIPPED[next])
}

/// What has been read of one maze.
struct Card {
    standing: Option<Standing>,
    image: RgbImage,
    /// `image` at the size that it was last drawn at.
    picture: Option<Picture>,
}

/// The screen that shows the cups, and starts their time trials.
pub struct Tour {
    cup: usize,
    maze: usize,
    /// By index into [`SHIPPED`]. They are read one by one, beside the loop.
    cards: Vec<Option<Card>>,
    job: Option<Job<(usize, Option<Standing>, RgbImage)>>,
    /// Where the cups and the mazes were last drawn.
    areas: [Rect; 2],
}

impl Default for Tour {
    fn default() -> Self {
        Self { cup: 0, maze: 0, cards: SHIPPED.iter().map(|_| None).collect(), job: None, areas: Default::default() }
    }
}

impl Tour {
    fn standing(&self, index: usize) -> Option<Standing> {
        self.cards[index].as_ref()?.standing
    }

    fn medals_in(&self, cup: &Cup) -> usize {
        cup.indices().filter_map(|index| self.standing(index)?.medal()).count()
    }

    fn is_open(&self, cup: usize) -> bool {
        CUPS[..cup].iter().all(|earlier| self.medals_in(earlier) >= earlier.medals_needed())
    }

    fn chosen(&self) -> Option<usize> {
        CUPS[self.cup].indices().nth(self.maze)
    }

    /// Moves the cursor to what the mouse is on. True if that is a maze.
    fn point(&mut self, at: (i32, i32)) -> bool {
        let [cups, mazes] = self.areas;
        self.cup = (0..CUPS.len()).find(|&cup| cups.cell((1, CUPS.len() as i32), cup).contains(at)).unwrap_or(self.cup);
        let under =
            (0..CUPS[self.cup].mazes.len()).find(|&maze| mazes.cell((MAX_CUP_MAZES as i32, 1), maze).contains(at));
        self.maze = under.unwrap_or(self.maze);
        under.is_some()
    }

    fn draw_cups(&self, canvas: &mut Canvas, area: Rect) {
        for (nth, cup) in CUPS.iter().enumerate() {
            let row = area.cell((1, CUPS.len() as i32), nth).inset(0, 1);
            if nth == self.cup {
                theme::rounded(canvas, row, theme::EDGE);
            }
            let colour = if self.is_open(nth) { theme::INK } else { theme::FAINT };
            let (name, medals) = row.inset(6, 0).split_right(17 * MAX_CUP_MAZES as i32);
            canvas.label(name, cup.name, theme::LABEL.coloured(if nth == self.cup { theme::GOLD } else { colour }));
            if !self.is_open(nth) {
                canvas.label(medals, "locked", theme::SMALL.right());
                continue;
            }
            for (slot, index) in cup.indices().enumerate() {
                let at = medals.cell((MAX_CUP_MAZES as i32, 1), slot).centre();
                medals::draw(canvas, self.standing(index).and_then(Standing::medal), at.into(), 7.0);
            }
        }
    }

    fn draw_mazes(&mut self, canvas: &mut Canvas, area: Rect) {
        let is_open = self.is_open(self.cup);
        for (slot, index) in CUPS[self.cup].indices().enumerate() {
            let cell = area.cell((MAX_CUP_MAZES as i32, 1), slot).inset(2, 0);
            theme::panel_edged(canvas, cell, if slot == self.maze { theme::GOLD } else { theme::RAISED });
            let (frame, title) = cell.inset(3, 3).split_bottom(12);
            canvas.label(title, SHIPPED[index].title, theme::MEDIUM.coloured(theme::INK).centred());
            let Some(card) = &mut self.cards[index] else { continue };
            canvas.in_pixels(frame, |canvas| {
                let size = canvas.area().fit((card.image.width() as i32, card.image.height() as i32)).size();
                card.picture.take_if(|picture| picture.size() != size);
                canvas.centred(card.picture.get_or_insert_with(|| Picture::resampled(&card.image, size)));
            });
            if !is_open {
                canvas.fill(frame, theme::NIGHT.faded(0.6));
                icons::padlock(canvas, 0, frame.centre().into(), 11.0);
            } else if let Some(medal) = card.standing.and_then(Standing::medal) {
                medals::draw(canvas, Some(medal), (frame.right() - 11, frame.y + 11).into(), 9.0);
            }
        }
    }

    fn lesson(&self) -> String {
        match (0..self.cup).map(|earlier| &CUPS[earlier]).find(|cup| self.medals_in(cup) < cup.medals_needed()) {
            Some(cup) => format!(
                "Win medals in {} mazes of the {} Cup to go on. Every maze is open in free play.",
                cup.medals_needed(),
                cup.name
            ),
            None => CUPS[self.cup].lesson.to_owned(),
        }
    }
}

impl Scene for Tour {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let before = (self.cup, self.maze);
        let mut is_chosen = press.nav == Some(Nav::Accept);
        match (press.what, press.nav) {
            (_, Some(Nav::Back)) => return Transition::Pop,
            (Pressed::Pointer(at) | Pressed::Click(at), _) => {
                is_chosen = self.point(at) && press.what == Pressed::Click(at)
            }
            (_, Some(Nav::Up)) => self.cup = cycle_index(self.cup, -1, CUPS.len()),
            (_, Some(Nav::Down)) => self.cup = cycle_index(self.cup, 1, CUPS.len()),
            (_, Some(Nav::Left)) => self.maze = cycle_index(self.maze, -1, CUPS[self.cup].mazes.len()),
            (_, Some(Nav::Right)) => self.maze = cycle_index(self.maze, 1, CUPS[self.cup].mazes.len()),
            _ => {}
        }
        if self.cup != before.0 {
            self.maze = 0;
        }
        match self.chosen().filter(|_| is_chosen) {
            Some(index) if self.is_open(self.cup) => return solo::start(SHIPPED[index].stage(), Transition::push, cx),
            Some(_) => cx.play(effects::REFUSE),
            None if (self.cup, self.maze) != before => cx.play(effects::MOVE),
            None => {}
        }
        Transition::Stay
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if let Some((index, standing, image)) = Job::take_finished(&mut self.job) {
            self.cards[index] = Some(Card { standing, image, picture: None });
        }
        let mut wanted = CUPS[self.cup].indices().chain(CUPS.iter().flat_map(Cup::indices));
        if let Some(index) = wanted.find(|&index| self.cards[index].is_none()).filter(|_| self.job.is_none()) {
            let disk = Arc::clone(&cx.disk);
            self.job = Some(Job::start(move || {
                let image = thumbnail(Cursor::new(SHIPPED[index].bytes()), "", 320, 224)
                    .unwrap_or_else(|_| RgbImage::new(1, 1));
                (index, Standing::of(&Source::Shipped(index), &*disk), image)
            }));
        }
        Transition::Stay
    }

    fn uncovered(&mut self, cx: &mut Context) {
        for index in CUPS[self.cup].indices() {
            if let Some(card) = &mut self.cards[index] {
                card.standing = Standing::of(&Source::Shipped(index), &*cx.disk);
            }
        }
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let hints = [
            (KeyHint::Text("↑↓"), "cup"),
            (KeyHint::Text("←→"), "maze"),
            (KeyHint::ACCEPT, "race"),
            (KeyHint::BACK, "back"),
        ];
        let (left, right) = theme::page(canvas, cx, "The Tour", &hints).split_left(164);
        theme::panel(canvas, left);
        let (cups, tally) = left.inset(6, 6).split_bottom(20);
        self.draw_cups(canvas, cups);
        let won: usize = CUPS.iter().map(|cup| self.medals_in(cup)).sum();
        canvas.label(
            tally,
            format_args!("{won}/{} medals", SHIPPED.len()),
            theme::LABEL.coloured(theme::DIM).centred(),
        );

        let (lesson, rest) = right.split_left(8).1.split_top(2 * theme::PROSE.line_pitch() + 28);
        theme::panel(canvas, lesson);
        let (name, words) = lesson.inset(10, 6).split_top(14);
        canvas.label(name, format_args!("{} Cup", CUPS[self.cup].name), theme::LABEL.coloured(theme::GOLD));
        canvas.fitted_paragraph(words, &self.lesson(), theme::PROSE.coloured(theme::INK));
        let (mazes, foot) = rest.split_top(6).1.split_top(rest.w / MAX_CUP_MAZES as i32 * 7 / 10 + 12);
        self.areas = [cups, mazes];
        self.draw_mazes(canvas, mazes);

        let foot = foot.split_top(6).1;
        theme::panel(canvas, foot);
        let Some((index, standing)) = self.chosen().and_then(|index| Some((index, self.standing(index)?))) else {
            return;
        };
        let (title, ladder) = foot.inset(10, 6).centred(foot.w - 20, (foot.h - 12).min(170)).split_top(20);
        canvas.label(title, SHIPPED[index].title, theme::LABEL.coloured(theme::GOLD));
        if let Some(best) = standing.best {
            canvas.label(title, format_args!("Your best {:.2}", Clock(best)), theme::LABEL.right());
        }
        solo::draw_ladder(canvas, ladder, standing.times, standing.best);
    }
}
