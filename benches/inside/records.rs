//! The lists of what is kept, with 1,000 and 10,000 of each kind. The scores are on 16 maps.

use anyhow::Result;
use coinbox::controls::{Event, Key};
use coinbox::games::maze::Race;
use coinbox::games::qwar::scores::{Entry, ScoreStore};
use coinbox::games::qwar::{Campaign, stage_of};
use coinbox::play::Game;
use coinbox::sim::Name;

use crate::desktop::Cabinet;
use crate::seeking::bots_replay;
use crate::{spread, timed};

pub fn time() -> Result<()> {
    for count in [1000, 10_000] {
        let mut cabinet = Cabinet::new("");
        store(&cabinet, count)?;
        cabinet.click("Records");
        for list in ["Saved replays", "Maze Race records", "Q War high scores"] {
            let at = cabinet.place_of(list);
            let opening = timed(|| (cabinet.send(Event::Click(at)), cabinet.frame()));
            let filling = timed(|| while cabinet.screen().shows("Loading") {});
            let moving = spread((0..200).map(|_| timed(|| cabinet.keys(&[Key::Down]))));
            println!("{count} in {list}: opens in {opening:.1?}, is full within {filling:.0?}; moving {moving}");
            cabinet.keys(&[Key::Escape]);
        }
    }
    Ok(())
}

fn store(cabinet: &Cabinet, count: u64) -> Result<()> {
    let (disk, data) = (&cabinet.cx.disk, cabinet.data.path());
    let race = data.join("race");
    disk.write(&race, &bots_replay(&Race::stage(&**disk, None, 3)?, 1, 3)?.to_bytes())?;
    std::fs::create_dir(data.join("replays"))?;
    let (shelf, cells) = (ScoreStore::own(disk)?, ["x", "1", "2", "a"]);
    for number in 0..count {
        let folder = data.join(format!("records/maze/{number}"));
        std::fs::create_dir_all(&folder)?;
        std::fs::hard_link(&race, folder.join(format!("{number}ms-1hits-seat0.replay")))?;
        std::fs::hard_link(&race, data.join(format!("replays/{number}.replay")))?;
        let [one, other] = [number % 4, number / 4 % 4].map(|cell| cells[cell as usize]);
        let map = stage_of("Short", format!("x {one}\n{other} 1").parse()?);
        let run = bots_replay::<Campaign>(&map, 1, shelf.key().seed(number))?;
        shelf.admit(&Entry::sign(&run, Name::new("Bot"), 0, shelf.key())?)?;
    }
    Ok(())
}
