//! The trophy table: who has stood on the podium of a Cup at this PC, and how often.

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};

use super::CupState;
use crate::arcade::podium::METALS;
use crate::controls::{Nav, Press, Pressed};
use crate::gfx::{Canvas, Rect, Sdf};
use crate::sim::{Name, check_version};
use crate::store::Disk;
use crate::ui::{Context, KeyHint, Scene, Transition, theme};

const VERSION: u32 = 1;
/// Room for over 20,000 names.
const MAX_BYTES: u64 = 4 << 20;
const LINE: i32 = 15;

/// One name's line in the table.
#[derive(Serialize, Deserialize)]
pub struct Holder {
    pub name: Name,
    /// The Cups played to their end.
    pub cups: u32,
    /// First, second and third places.
    pub medals: [u32; 3],
}

/// The table, as `trophies.json` holds it.
#[derive(Serialize, Deserialize)]
pub struct Trophies {
    version: u32,
    /// Best first.
    pub holders: Vec<Holder>,
}

impl Trophies {
    fn path(disk: &dyn Disk) -> PathBuf {
        disk.data_folder().join("trophies.json")
    }

    pub fn load(disk: &dyn Disk) -> Result<Self> {
        let path = Self::path(disk);
        if disk.stamp(&path).is_none() {
            return Ok(Self { version: VERSION, holders: Vec::new() });
        }
        let name = || path.display().to_string();
        let trophies: Self = serde_json::from_str(&disk.read_text(&path, MAX_BYTES)?).with_context(name)?;
        check_version("trophies version", trophies.version, 1..=VERSION).with_context(name)?;
        Ok(trophies)
    }

    /// Enters the people of a Cup that is over. Gives a line on the best placed of them, if they won a medal.
    pub fn record(state: &CupState, disk: &dyn Disk) -> Result<String> {
        let mut trophies = Self::load(disk)?;
        let mut note = None;
        for entrant in state.entrants.iter().filter(|entrant| entrant.player.bot.is_none()) {
            let holder = trophies.holder(&entrant.player.name);
            holder.cups = holder.cups.saturating_add(1);
            let rank = usize::from(state.place(entrant) - 1);
            // Last place is no medal, however few took part.
            if rank < holder.medals.len() && state.entrants.iter().any(|other| other.merit < entrant.merit) {
                holder.medals[rank] = holder.medals[rank].saturating_add(1);
                let (metal, count) = (["gold", "silver", "bronze"][rank], holder.medals[rank]);
                note.get_or_insert_with(|| {
                    format!("A {metal} for the trophy table, where {} now has {count}.", holder.name)
                });
            }
        }
        trophies.holders.sort_by_key(|holder| (Reverse(holder.medals), holder.cups));
        disk.write(&Self::path(disk), &serde_json::to_vec_pretty(&trophies)?)?;
        Ok(note.unwrap_or_default())
    }

    /// The line of a name in any letter case, which is added if it is new.
    fn holder(&mut self, name: &Name) -> &mut Holder {
        let known = self.holders.iter().position(|holder| holder.name.to_lowercase() == name.to_lowercase());
        let index = known.unwrap_or(self.holders.len());
        if known.is_none() {
            self.holders.push(Holder { name: name.clone(), cups: 0, medals: [0; 3] });
        }
        &mut self.holders[index]
    }

    /// Draws as many lines as fit, from the `first`.
    pub(super) fn draw(&self, canvas: &mut Canvas, area: Rect, first: usize) {
        let (heading, lines) = area.split_top(LINE + 2);
        let (title, columns) = heading.split_right((area.w * 2 / 5).min(220));
        canvas.label(title, "Trophies", theme::LABEL.coloured(theme::GOLD));
        if self.holders.is_empty() {
            canvas.paragraph(lines, "Nobody has played a Cup to its end here yet.", theme::PROSE);
            return;
        }
        for (rank, metal) in METALS.into_iter().enumerate() {
            canvas.shape(Sdf::disc(columns.cell((4, 1), rank).centre().into(), 5.0, metal));
        }
        canvas.label(columns.cell((4, 1), 3).inset(-6, 0), "Played", theme::SMALL.centred());
        for (row, holder) in (0..lines.h / LINE).zip(self.holders.iter().skip(first)) {
            let line = Rect { y: lines.y + row * LINE, h: LINE, ..lines };
            if row % 2 == 0 {
                canvas.fill(line, theme::RAISED);
            }
            let (name, numbers) = line.split_right(columns.w);
            canvas.label(name.inset(3, 0), &holder.name, theme::LABEL);
            let colours = METALS.into_iter().chain([theme::DIM]);
            for (column, (count, colour)) in holder.medals.into_iter().chain([holder.cups]).zip(colours).enumerate() {
                canvas.label(numbers.cell((4, 1), column), count, theme::LABEL.coloured(colour).centred());
            }
        }
    }
}

/// The screen with the whole table.
pub struct TrophyPage {
    trophies: Result<Trophies>,
    first: usize,
}

impl TrophyPage {
    pub fn new(cx: &mut Context) -> Self {
        Self { trophies: Trophies::load(&*cx.disk), first: 0 }
    }
}

impl Scene for TrophyPage {
    fn press(&mut self, press: &Press, _cx: &mut Context) -> Transition {
        let count = self.trophies.as_ref().map_or(0, |trophies| trophies.holders.len());
        match (press.what, press.nav) {
            (_, Some(Nav::Accept | Nav::Back)) => return Transition::Pop,
            (Pressed::Wheel(..0), _) | (_, Some(Nav::Up)) => self.first = self.first.saturating_sub(1),
            (Pressed::Wheel(_), _) | (_, Some(Nav::Down)) => self.first = (self.first + 1).min(count.saturating_sub(1)),
            _ => {}
        }
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let body = theme::page(canvas, cx, "Cup trophies", &[(KeyHint::Text("↑↓"), "scroll"), (KeyHint::BACK, "back")]);
        match &self.trophies {
            Ok(trophies) => {
                theme::panel(canvas, body);
                trophies.draw(canvas, body.inset(12, 10), self.first);
            }
            Err(error) => theme::message(canvas, body, &format!("{error:#}"), theme::RED),
        }
    }
}
