//! The maze commands.

mod check;
mod new;
mod output;

use std::path::Path;

use anyhow::Result;

use crate::arcade::Lineup;
use crate::games::maze::screens::{Challenge, Workshop, challenge_scene};
use crate::games::maze::{CourseError, Race, Unsure};
use crate::launch::{Launch, Play, Scenes};
use crate::registry::GameCommand;
use crate::ui::Context;

/// The subcommands of `coinbox maze`.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Start racing at once
    Play(Play),
    /// Say how a picture is understood as a maze, and whether it can be raced; or mend that
    Check(check::Check),
    /// Paint a random maze, to race or to paint over, or a blank with a paint box
    New(new::New),
}

impl GameCommand for Command {
    fn run(self, launch: &Launch) -> Result<()> {
        match self {
            Self::Play(play) => launch.show(|cx| race_or_ask(play, cx)),
            Self::Check(check) => check.run(&*launch.disk),
            Self::New(new) => new.run(&*launch.disk),
        }
    }
}

/// `coinbox PICTURE`. A picture that cannot be raced yet opens in the workshop.
pub fn race_picture(picture: &Path, cx: &mut Context) -> Result<Scenes> {
    match race_or_ask(Play::of(picture), cx) {
        Err(error) if error.is::<CourseError>() => {
            Ok(vec![Box::new(Lineup::<Race>::new(cx)), Box::new(Workshop::new(picture, cx.depth + 1))])
        }
        scenes => scenes,
    }
}

/// Starts the race, or the time trial against a challenge. If the picture's reading is a guess, the workshop shows it first.
fn race_or_ask(play: Play, cx: &mut Context) -> Result<Scenes> {
    if let Some(path) = play.file.as_deref().filter(|path| Challenge::is_in(&*cx.disk, path)) {
        return Ok(vec![Box::new(Lineup::<Race>::new(cx)), Box::new(challenge_scene(path, cx)?)]);
    }
    match (play.scenes::<Race>(cx), &play.file) {
        (Err(error), Some(picture)) if error.is::<Unsure>() => {
            let workshop = Workshop::new(picture, cx.depth + 1).before(play);
            Ok(vec![Box::new(Lineup::<Race>::new(cx)), Box::new(workshop)])
        }
        (scenes, _) => scenes,
    }
}
