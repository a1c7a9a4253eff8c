//! Looking out for a first pad, at next to no cost to those who play without one.

use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(250);

/// Stands in for gilrs until there is a pad. gilrs has a thread for rumble that wakes 20 times a second, and on Windows
/// one that polls 125 times a second, whether there are pads or not.
pub(super) struct Lookout {
    due: Instant,
    /// One that cannot rumble, whose only thread sleeps.
    #[cfg(not(windows))]
    gilrs: Option<gilrs::Gilrs>,
}

impl Lookout {
    pub fn new() -> Self {
        // gilrs reads Windows's list of pads while it listens for additions, so the same is done here.
        #[cfg(windows)]
        let _ = windows::Gaming::Input::RawGameController::RawGameControllerAdded(
            &windows::Foundation::EventHandler::new(|_, _| Ok(())),
        );
        Self {
            due: Instant::now(),
            #[cfg(not(windows))]
            gilrs: super::start_gilrs(false),
        }
    }

    /// Looks, if it is time to.
    pub fn sees_a_pad(&mut self) -> bool {
        let now = Instant::now();
        if now < self.due {
            return false;
        }
        self.due = now + INTERVAL;
        self.look()
    }

    #[cfg(not(windows))]
    fn look(&mut self) -> bool {
        let Some(gilrs) = &mut self.gilrs else { return false };
        while gilrs.next_event().is_some() {}
        gilrs.gamepads().next().is_some()
    }

    #[cfg(windows)]
    fn look(&mut self) -> bool {
        let pads = windows::Gaming::Input::RawGameController::RawGameControllers();
        pads.and_then(|pads| pads.Size()).is_ok_and(|count| count > 0)
    }
}
