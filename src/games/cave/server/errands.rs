//! Requests of the command line and of other windows. If the cave is running they are left as files in its folder for
//! it to answer, so whoever may write there may give them, and nobody else.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use super::keep::{Keep, file, folder};
use crate::games::cave::monitor::{Answer, Order, Rules};
use crate::net::{Code, random_bytes};
use crate::platform::database::Database;
use crate::store::Disk;

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;
const PATIENCE: Duration = Duration::from_secs(20);
/// A window stands still while it waits.
const WINDOWS_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
pub enum Errand {
    Order(Order),
    /// To this absolute path.
    BackUp(PathBuf),
    /// A window, as the player of this name. The answer is a port on loopback, a space and a code.
    LetIn(String),
}

type Outcome = Result<Answer, String>;

fn tray(disk: &dyn Disk) -> PathBuf {
    folder(disk).join("errands")
}

fn carry_out(keep: &mut Keep, errand: Errand, now: Instant) -> Outcome {
    let answer = match errand {
        Errand::Order(order) => keep.monitor.obey(order, &mut keep.out)?,
        Errand::BackUp(path) => {
            keep.database()?.back_up(&path).map_err(|cause| format!("{cause:#}"))?;
            return Ok(Answer { text: format!("The cave is backed up in {}.", path.display()), ..Answer::default() });
        }
        Errand::LetIn(name) => {
            let door = keep.side_door(&name).map_err(|cause| format!("{cause:#}"))?;
            let code = door.code().map(Code::to_string).unwrap_or_default();
            return Ok(Answer { text: format!("{} {code}", door.address().port()), ..Answer::default() });
        }
    };
    keep.save(now);
    keep.monitor.trouble().map_or(Ok(answer), |trouble| Err(trouble.into()))
}

/// Answers those that have been left for a running cave.
pub(super) fn serve(keep: &mut Keep, now: Instant) {
    let disk = Arc::clone(&keep.disk);
    let paths = disk.list(&tray(&*disk)).into_iter().flatten().map(|listed| listed.path);
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "ask")) {
        let age = disk.stamp(&path).and_then(|stamp| stamp.modified.elapsed().ok());
        // Removing it claims it. One that is old was left by a command that has been killed.
        let (Ok(bytes), Ok(()), true) = (disk.read(&path, MAX_BYTES), disk.remove(&path), age < Some(PATIENCE)) else {
            continue;
        };
        let outcome = match postcard::from_bytes(&bytes) {
            Ok((VERSION, errand)) => carry_out(keep, errand, now),
            _ => Err("the cave is being run by another version of Coinbox".into()),
        };
        // If this fails, the command says that it had no answer.
        let _ = postcard::to_stdvec(&outcome).map(|bytes| disk.create_private(&path.with_extension("answer"), &bytes));
    }
}

/// Carries it out on the cave's files, or through the Coinbox that has them open.
pub fn run_errand(disk: &Arc<dyn Disk>, errand: Errand) -> Result<Answer> {
    loop {
        if let Some(mut keep) = Keep::open_if_free(disk, Rules::DEFAULT)? {
            return carry_out(&mut keep, errand, Instant::now()).map_err(|refusal| anyhow!(refusal));
        }
        if let Some(answer) = ask(&**disk, &errand, PATIENCE)? {
            return Ok(answer);
        }
    }
}

/// Where a window comes in as the player `name`, if another Coinbox is running the cave and answers.
pub(super) fn way_in(disk: &dyn Disk, name: &str) -> Option<(SocketAddr, Code)> {
    let answer = ask(disk, &Errand::LetIn(name.into()), WINDOWS_PATIENCE).ok()??;
    let (port, code) = answer.text.split_once(' ')?;
    Some(((Ipv4Addr::LOCALHOST, port.parse().ok()?).into(), code.parse().ok()?))
}

/// `None` if nobody is running the cave.
fn ask(disk: &dyn Disk, errand: &Errand, patience: Duration) -> Result<Option<Answer>> {
    if !Database::is_held(&file(disk)) {
        return Ok(None);
    }
    let asked = tray(disk).join(format!("{:016x}.ask", u64::from_le_bytes(random_bytes())));
    let (answered, began) = (asked.with_extension("answer"), Instant::now());
    disk.create_private(&asked, &postcard::to_stdvec(&(VERSION, errand))?)?;
    while disk.stamp(&answered).is_none() {
        // The other Coinbox may have been another command, which answers nothing and is soon gone.
        if !Database::is_held(&file(disk)) && disk.remove(&asked).is_ok() {
            return Ok(None);
        }
        if began.elapsed() > patience {
            let _ = disk.remove(&asked);
            bail!("the Coinbox that is running the cave in {} does not answer", folder(disk).display());
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    let bytes = disk.read(&answered, MAX_BYTES)?;
    disk.remove(&answered)?;
    postcard::from_bytes::<Outcome>(&bytes)
        .context("the running cave's answer is damaged")?
        .map(Some)
        .map_err(|refusal| anyhow!(refusal))
}
