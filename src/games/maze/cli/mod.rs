//! The maze commands.

mod check;
mod new;

use std::path::Path;

use anyhow::Result;

use crate::arcade::Lineup;
use crate::games::maze::screens::Workshop;
use crate::games::maze::{CourseError, Race};
use crate::launch::Launch;
use crate::launch::Play;
use crate::registry::GameCommand;

/// The subcommands of `coinbox maze`.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Start racing at once
    Play(Play),
    /// Say how a picture is understood as a maze, and whether it can be raced
    Check(check::Check),
    /// Paint a random maze, to race or to paint over
    New(new::New),
}

impl GameCommand for Command {
    fn run(self, launch: &Launch) -> Result<()> {
        match self {
            Self::Play(play) => play.run::<Race>(launch),
            Self::Check(check) => check.run(&*launch.disk),
            Self::New(new) => new.run(&*launch.disk),
        }
    }
}

/// `coinbox PICTURE`. A picture that cannot be raced yet opens in the workshop.
pub fn race_picture(picture: &Path, launch: &Launch) -> Result<()> {
    launch.show(|cx| match Play::of(picture).scenes::<Race>(cx) {
        Err(error) if error.is::<CourseError>() => {
            Ok(vec![Box::new(Lineup::<Race>::new(cx)), Box::new(Workshop::new(picture, cx.depth + 1))])
        }
        scenes => scenes,
    })
}
