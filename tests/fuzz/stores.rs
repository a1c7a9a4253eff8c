//! The small files of the data folder, and the names of records, which hold their results.

use std::time::Duration;

use coinbox::app::rooms::{RecentRoom, RecentRooms};
use coinbox::games::qwar::Feats;
use coinbox::games::qwar::scores::PlayerKey;
use coinbox::games::zappy::screens::{BestTimes, best_times};
use coinbox::games::{maze, worms};
use coinbox::net::Text;
use coinbox::store::Disk;

use crate::kit::{context_on, disk, show};
use crate::scores;

/// A sample, and what is done with a file like it.
type Store = (&'static [u8], fn(&[u8]) -> bool);

const STORES: [Store; 7] = [
    (include_bytes!("../formats/data/rooms.json"), rooms),
    (include_bytes!("../formats/data/player.key"), key),
    (include_bytes!("../zappy/best-times.json"), times),
    (br#"{"version":1,"done":["Inventor","Legend"]}"#, feats),
    (br#"{"version":1,"runs":[{"address":"00","key":"01","run":7,"points":900}]}"#, scores::senders),
    (b"3259ms-1hits-seat0.replay", record_name),
    (b"1250.replay", record_name),
];

pub fn files() -> Vec<Vec<u8>> {
    (0..).zip(STORES).map(|(index, (sample, _))| [&[index], sample].concat()).collect()
}

/// The first byte picks the file.
pub fn file(input: &[u8]) -> bool {
    let [index, bytes @ ..] = input else { return false };
    STORES[usize::from(*index) % STORES.len()].1(bytes)
}

fn rooms(bytes: &[u8]) -> bool {
    let disk = disk(&[("rooms.json", bytes)]);
    let Ok(before) = RecentRooms::load(&*disk) else { return false };
    RecentRooms::remember(&*disk, RecentRoom { address: Text::new("club"), host: Text::new("Ann") }).unwrap();
    assert_eq!(RecentRooms::load(&*disk).unwrap().device_secret, before.device_secret);
    true
}

fn key(bytes: &[u8]) -> bool {
    let disk = disk(&[]);
    disk.write("player.key".as_ref(), bytes).unwrap();
    PlayerKey::of(&*disk).is_ok()
}

fn times(bytes: &[u8]) -> bool {
    let mut cx = context_on(disk(&[("zappy/best-times.json", bytes)]));
    let is_read = BestTimes::offer(&*cx.disk, "12x12, 1 keen rival", Duration::from_secs(80)).is_ok();
    if is_read {
        show(vec![Box::new(best_times(&mut cx))], 1, &mut cx);
    }
    is_read
}

fn feats(bytes: &[u8]) -> bool {
    Feats::load(&*disk(&[("qwar-feats.json", bytes)])).is_ok_and(|feats| !feats.progress().is_empty())
}

fn record_name(bytes: &[u8]) -> bool {
    let name = String::from_utf8_lossy(bytes).replace(['/', '\\'], "");
    if name.trim_matches('.').is_empty() {
        return false;
    }
    let paths = ["maze/key", "worms/first-stars", "worms/homestead"].map(|folder| format!("records/{folder}/{name}"));
    let disk: &dyn Disk = &*disk(&paths.each_ref().map(|path| (path.as_str(), &[][..])));
    maze::screens::all_records(disk).len() + worms::screens::all_records(disk).len() > 0
}
