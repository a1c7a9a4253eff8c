//! `tests/formats/data` is a data folder as this version writes it. Every later version must open it whole.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use coinbox::app::games;
use coinbox::games::maze::Race;
use coinbox::games::qwar::Campaign;
use coinbox::games::qwar::scores::Shelf;
use coinbox::platform::disk::Files;
use coinbox::play::{Game, LocalRound, Replay};
use coinbox::prefs::{MUSIC_VOLUME, PrefsFile};
use coinbox::store::Disk;

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for path in fs::read_dir(from).unwrap().map(|entry| entry.unwrap().path()) {
        let onto = to.join(path.file_name().unwrap());
        if path.is_dir() { copy(&path, &onto) } else { _ = fs::copy(&path, onto).unwrap() }
    }
}

#[test]
fn a_stored_data_folder_opens_whole() {
    let home = tempfile::tempdir().unwrap();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/data"), home.path());
    let disk: Arc<dyn Disk> = Arc::new(Files::new(Some(home.path().into())).unwrap());

    let (file, prefs) = PrefsFile::load(&*disk, games::settings());
    assert_eq!((file.faults, prefs.get(&MUSIC_VOLUME), &*prefs.players[0].name), (vec![], 30, "Ζωή"));

    assert!(Race::stage(&*disk, Some(&home.path().join("mazes/drawing.png")), 0).is_ok(), "hand-placed markers");

    let [table] = &Shelf::own(&disk).unwrap().tables()[..] else { panic!("one table") };
    assert_eq!((table.scores.len(), &table.faults), (1, &vec![]));
    let entry = Shelf::own(&disk).unwrap().entry(&table.scores[0].1).unwrap();
    assert!(entry.check().is_ok() && entry.score.key == Shelf::own(&disk).unwrap().key().public());

    let left = fs::read_dir(home.path().join("suspended/qwar")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(
        LocalRound::take_up(&Replay::<Campaign>::from_bytes(&fs::read(left).unwrap()).unwrap())
            .unwrap()
            .sim()
            .way()
            .len(),
        2
    );

    let [(record, _)] = &coinbox::games::maze::screens::all_records(&*disk)[..] else { panic!("one record") };
    assert!(Replay::<Race>::from_bytes(&fs::read(record).unwrap()).unwrap().verify().is_ok());
}
