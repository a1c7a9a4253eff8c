//! Sending a run to a club's board, and fetching the board's map and tables.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::ranking::Run;
use super::source::choose_map;
use crate::controls::{Nav, Press};
use crate::games::qwar::board::Address;
use crate::games::qwar::scores::ScoreStore;
use crate::gfx::Canvas;
use crate::job::Job;
use crate::net::RpcClient;
use crate::prefs::Setting;
use crate::ui::{Context, KeyHint, Scene, TextEntry, Transition, theme};

pub const BOARD: Setting = Setting::text("qwar", "board", "Score board")
    .with_help("The board last used: its address, and after a / its name if that is not \"main\".");

/// What is left to do on the loop once the board has answered. It gives the words to show.
type Completion = Box<dyn FnOnce(&mut Context) -> Result<String> + Send>;

pub fn send(run: Run, cx: &mut Context) -> Transition {
    request("Send to which board?", cx, move |address, store, caller| {
        let (rank, of) = address.submit(&run.entry(store)?, caller)?;
        Ok(Box::new(move |_| Ok(format!("Accepted: number {rank} of {of} on that board."))))
    })
}

pub fn fetch(cx: &mut Context) -> Transition {
    request("Fetch which board?", cx, |address, store, caller| {
        let fetched = address.fetch(store, caller)?;
        Ok(Box::new(move |cx| {
            choose_map(&fetched.title, &fetched.map, cx)?;
            let refused = if fetched.refused > 0 {
                format!(" {} did not pass the check.", fetched.refused)
            } else {
                String::new()
            };
            Ok(format!(
                "New scores: {}.{refused} The board's map, {}, is chosen for the next campaign.",
                fetched.added, fetched.title
            ))
        }))
    })
}

fn request(
    title: &str,
    cx: &Context,
    work: impl Fn(&Address, &ScoreStore, &dyn RpcClient) -> Result<Completion> + Clone + Send + 'static,
) -> Transition {
    Transition::push(TextEntry::new(title, cx.prefs.text(&BOARD), 200, move |text, cx| {
        cx.prefs.set_text(&BOARD, text);
        let (typed, work, disk, caller) = (text.to_owned(), work.clone(), Arc::clone(&cx.disk), cx.rpc.clone());
        let job = Job::start(move || {
            let caller = caller.ok_or_else(|| anyhow!("There is no network here."))?;
            work(&typed.parse().map_err(|why: String| anyhow!(why))?, &ScoreStore::own(&disk)?, &*caller)
        });
        Transition::replace(RequestScreen { job: Some(job), words: format!("Calling {text}…"), failed: false })
    }))
}

struct RequestScreen {
    job: Option<Job<Result<Completion>>>,
    words: String,
    failed: bool,
}

impl Scene for RequestScreen {
    fn press(&mut self, press: &Press, _cx: &mut Context) -> Transition {
        if press.nav == Some(Nav::Back) || (press.nav == Some(Nav::Accept) && self.job.is_none()) {
            Transition::Pop
        } else {
            Transition::Stay
        }
    }

    fn update(&mut self, cx: &mut Context) -> Transition {
        if let Some(done) = Job::take_finished(&mut self.job).map(|sequel| sequel?(cx)) {
            self.failed = done.is_err();
            self.words = done.unwrap_or_else(|error| format!("{error:#}"));
        }
        Transition::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, cx: &Context) {
        let body = theme::page(canvas, cx, "Score board", &[(KeyHint::BACK, "back")]);
        theme::message(canvas, body, &self.words, if self.failed { theme::ORANGE } else { theme::INK });
    }
}
