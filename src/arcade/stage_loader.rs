//! Loading the chosen stage and its picture beside the loop, so that a menu stays responsive.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use image::RgbImage;

use super::Playable;
use crate::gfx::{Canvas, Picture, Point, Rect};
use crate::job::Job;
use crate::play::Stage;
use crate::ui::{Context, theme};

/// About two frames: quick work is waited for, so that the screen does not blink.
const QUICK_LOAD: Duration = Duration::from_millis(35);

/// A loader that keeps loaded whatever the game's rows have chosen.
pub struct StageLoader<G: Playable> {
    /// What was last loaded; `None` when it is to be loaded again.
    choice: Option<String>,
    job: Option<Job<Result<Stage<G>>>>,
    stage: Option<Result<Stage<G>, String>>,
    preview: Preview,
}

impl<G: Playable> Default for StageLoader<G> {
    fn default() -> Self {
        Self { choice: None, job: None, stage: None, preview: Preview::default() }
    }
}

impl<G: Playable> StageLoader<G> {
    /// Call this when another screen has closed, since it may have changed the level's file.
    pub fn reload(&mut self) {
        self.choice = None;
    }

    /// Frees the stage's picture, which is made again when it is next drawn.
    pub fn drop_preview(&mut self) {
        self.preview = Preview::default();
    }

    /// True when a stage has just been loaded. One job runs at a time, however fast the choice changes.
    pub fn update(&mut self, cx: &Context) -> bool {
        let (choice, mut timeout) = (G::choice(&cx.prefs), Duration::ZERO);
        if self.choice.as_ref() != Some(&choice) {
            self.stage = None;
            if self.job.is_none() {
                let (prefs, disk) = (cx.prefs.clone(), Arc::clone(&cx.disk));
                self.job = Some(Job::start(move || G::chosen_stage(&prefs, &*disk)));
                self.choice = Some(choice.clone());
                timeout = QUICK_LOAD;
            }
        }
        let Some(loaded) = self.job.as_ref().and_then(|job| job.wait_timeout(timeout)) else { return false };
        self.job = None;
        self.preview = Preview::default();
        self.stage = (self.choice == Some(choice)).then(|| loaded.map_err(|error| format!("{error:#}")));
        matches!(self.stage, Some(Ok(_)))
    }

    /// Tuned by the preferences. `None` while it loads.
    pub fn stage(&self, cx: &Context) -> Option<Result<Stage<G>, String>> {
        let mut stage = self.stage.clone()?;
        if let Ok(stage) = &mut stage {
            G::tune(stage, &cx.prefs);
        }
        Some(stage)
    }

    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        match &self.stage {
            Some(Ok(stage)) => self.preview.draw(canvas, area, stage),
            Some(Err(error)) => {
                canvas.paragraph(area.inset(4, 4), error, theme::PROSE.coloured(theme::ORANGE));
            }
            None => {
                canvas.label(area, "Loading…", theme::PROSE.centred());
            }
        }
    }
}

/// The picture of one stage. Make a new one for another stage.
#[derive(Default)]
pub struct Preview {
    size: Point,
    job: Option<Job<RgbImage>>,
    picture: Option<Picture>,
}

impl Preview {
    pub fn draw<G: Playable>(&mut self, canvas: &mut Canvas, area: Rect, stage: &Stage<G>) {
        canvas.in_pixels(area, |canvas| {
            let (size, mut timeout) = (canvas.area().size(), Duration::ZERO);
            if self.size != size && self.job.is_none() && !canvas.area().is_empty() {
                let stage = stage.clone();
                self.size = size;
                self.job = Some(Job::start(move || G::preview(&stage, size)));
                timeout = QUICK_LOAD;
            }
            if let Some(image) = self.job.as_ref().and_then(|job| job.wait_timeout(timeout)) {
                self.job = None;
                self.picture = Some(Picture::from_image(&image));
            }
            if let Some(picture) = &self.picture {
                canvas.centred(picture);
            }
        });
    }
}
