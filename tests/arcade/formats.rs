//! `tests/formats/data` is a data folder as this version writes it. Every later version must open it whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use coinbox::app::games;
use coinbox::games::maze::Race;
use coinbox::games::qwar::scores::ScoreStore;
use coinbox::games::qwar::{Campaign, read_map};
use coinbox::games::worms::settings_file::FileKind;
use coinbox::platform::disk::Files;
use coinbox::play::{Game, LocalRound, Replay};
use coinbox::prefs::{MUSIC_VOLUME, PrefsFile};
use coinbox::store::Disk;

/// Every file under `folder`.
pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { contents(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() })
        .collect()
}

/// A copy of the stored data folder.
pub fn sample() -> tempfile::TempDir {
    let (home, stored) =
        (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/data"));
    for (path, bytes) in contents(&stored) {
        let copy = home.path().join(path.strip_prefix(&stored).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).and_then(|()| fs::write(copy, bytes)).unwrap();
    }
    home
}

#[test]
fn a_stored_data_folder_opens_whole() {
    let home = sample();
    let disk: Arc<dyn Disk> = Arc::new(Files::new(Some(home.path().into())).unwrap());

    let (file, prefs) = PrefsFile::load(&*disk, games::settings());
    assert_eq!((file.errors, prefs.get(&MUSIC_VOLUME), &*prefs.players[0].name), (vec![], 30, "Ζωή"));

    assert!(Race::stage(&*disk, Some(&home.path().join("mazes/drawing.png")), 0).is_ok(), "hand-placed markers");

    let [game, player] = FileKind::ALL.map(|subject| subject.read_own(&*disk).unwrap().unwrap().values().unwrap());
    assert_eq!([&game[0], &player[0], &player[4]], ["21", "Ζωή", "1"]);

    assert_eq!(read_map(&*disk, &home.path().join("maps/mine.txt")).unwrap().rows()[2][5].ships, 2);

    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/attic.cave");
    fs::copy(source, home.path().join("attic.cave")).unwrap();
    assert!(crate::commands::coinbox(home.path(), "cave compile attic.cave").1.starts_with("Merged: 1 room"));

    let [table] = &ScoreStore::own(&disk).unwrap().tables()[..] else { panic!("one table") };
    assert_eq!((table.scores.len(), &table.errors), (1, &vec![]));
    let entry = ScoreStore::own(&disk).unwrap().entry(&table.scores[0].1).unwrap();
    assert!(entry.check().is_ok() && entry.score.key == ScoreStore::own(&disk).unwrap().key().public());

    let left = fs::read_dir(home.path().join("suspended/qwar")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(
        LocalRound::resume(&Replay::<Campaign>::from_bytes(&fs::read(left).unwrap()).unwrap())
            .unwrap()
            .sim()
            .route()
            .len(),
        2
    );

    let [(record, _)] = &coinbox::games::maze::screens::all_records(&*disk)[..] else { panic!("one record") };
    assert!(Replay::<Race>::from_bytes(&fs::read(record).unwrap()).unwrap().verify().is_ok());
}
