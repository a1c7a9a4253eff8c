//! The screen that chooses a map.

use super::chosen_tuning;
use super::source::{Source, own_files, own_folder};
use crate::arcade::Preview;
use crate::controls::{Nav, Press};
use crate::games::qwar::{Campaign, SHIPPED, Week};
use crate::gfx::Canvas;
use crate::play::Stage;
use crate::ui::{Context, Menu, Page, Row, Scene, Transition, theme};

const EARLIER_WEEKS: usize = 8;

/// The screen that chooses a map.
pub struct Maps {
    rows: Vec<Row<Source>>,
    menu: Menu,
    /// For the row that the cursor was on.
    shown: Option<(usize, Result<Stage<Campaign>, String>, Preview)>,
}

impl Maps {
    pub fn new(cx: &mut Context) -> Self {
        // It is named on screen, so it should be there to be found.
        let _ = cx.disk.make_folder(&own_folder(&*cx.disk));
        let sources = [Source::ThisWeek]
            .into_iter()
            .chain((0..SHIPPED.len()).map(Source::Shipped))
            .chain(own_files(&*cx.disk).map(Source::File));
        let sources = sources.chain(Week::now().and_earlier().skip(1).take(EARLIER_WEEKS).map(Source::Week));
        let rows: Vec<Row<Source>> = sources.map(|source| Row::new(source.clone(), source.title())).collect();
        let mut menu = Menu::default();
        menu.cursor = rows.iter().position(|row| row.item == Source::chosen(&cx.prefs)).unwrap_or(0);
        Self { rows, menu, shown: None }
    }
}

impl Scene for Maps {
    fn press(&mut self, press: &Press, cx: &mut Context) -> Transition {
        let chosen = self.menu.pick(press, &self.rows, cx).map(|(row, _)| self.rows[row].item.choose(&mut cx.prefs));
        if chosen.is_some() || press.nav == Some(Nav::Back) { Transition::Pop } else { Transition::Stay }
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let (list, rest) = theme::page(canvas, cx, "Choose a map", Page::hints(&self.rows)).split_left(180);
        theme::panel(canvas, list);
        self.menu.draw(canvas, list.inset(8, 8), &self.rows);
        let (frame, row) = (rest.split_left(10).1, self.menu.cursor);
        theme::panel(canvas, frame);
        let (picture, folder) = frame.inset(8, 8).split_bottom(2 * theme::PROSE.line_pitch());
        self.shown.take_if(|shown| shown.0 != row);
        match self.shown.get_or_insert_with(|| {
            let stage =
                self.rows[row].item.stage(&*cx.disk).map(|stage| Stage { tuning: chosen_tuning(&cx.prefs), ..stage });
            (row, stage.map_err(|error| format!("{error:#}")), Preview::default())
        }) {
            (_, Ok(stage), preview) => preview.draw(canvas, picture, stage),
            (_, Err(error), _) => _ = canvas.paragraph(picture, error, theme::PROSE.coloured(theme::ORANGE)),
        }
        canvas.fitted_paragraph(
            folder,
            &format!("Your own maps go in {}", own_folder(&*cx.disk).display()),
            theme::PROSE,
        );
    }
}
