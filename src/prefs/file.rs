//! Reading and saving `preferences.toml`. Saving changes only the lines whose values changed, so
//! people's comments, their mistakes and another running copy's changes are all kept.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use toml_edit::{Document, DocumentMut, Item, Table, TableLike};

use super::entries::TomlEntry;
use super::slips::{self, Slip};
use super::{Prefs, Setting};
use crate::store::Disk;

const VERSION: i64 = 1;
const MAX_BYTES: u64 = 256 << 10;
/// Errors past this many are not reported.
const MAX_ERRORS: usize = 20;
const HEADING: &str = "# Coinbox's preferences. Edit them here or in the menus; your own comments are kept.\n";

/// The preferences file, and what is known of its contents.
pub struct PrefsFile {
    path: PathBuf,
    settings: Vec<&'static Setting>,
    /// As last read or written. Only what differs from this is changed in the file.
    saved: Prefs,
    /// What could not be saved, so that it is not tried in every frame.
    failed_to_save: Option<Prefs>,
    /// There was no file, and no attempt has been made to write one.
    missing: bool,
    /// What was wrong with the file, each with its name and line. Defaults stand in for those values.
    pub errors: Vec<String>,
}

impl PrefsFile {
    /// Reads the file. Defaults stand in for whatever is missing or wrong; see [`PrefsFile::errors`].
    pub fn load(disk: &dyn Disk, settings: Vec<&'static Setting>) -> (Self, Prefs) {
        let path = disk.data_folder().join("preferences.toml");
        let mut file = Self {
            missing: disk.stamp(&path).is_none(),
            path,
            settings,
            saved: Prefs::default(),
            failed_to_save: None,
            errors: Vec::new(),
        };
        match file.read(disk).and_then(|text| file.parse(&text)) {
            Ok((document, slips)) => {
                // Those that lost something come first.
                let (mended, lost): (Vec<Slip>, Vec<Slip>) = slips.into_iter().partition(|slip| slip.is_mended);
                file.errors = lost.iter().map(|slip| file.describe(slip)).collect();
                file.apply(&document);
                for slip in mended.iter().take(MAX_ERRORS) {
                    // A line whose value was then refused has been named already.
                    let place = format!("{}, line {}:", file.path.display(), slip.line);
                    if !file.errors.iter().any(|error| error.starts_with(&place)) {
                        file.errors.push(file.describe(slip));
                    }
                }
                file.errors.truncate(MAX_ERRORS);
            }
            Err(error) => file.errors.push(format!("{error:#}")),
        }
        let prefs = file.saved.clone();
        (file, prefs)
    }

    fn exists(&self, disk: &dyn Disk) -> bool {
        disk.stamp(&self.path).is_some()
    }

    pub(crate) fn needs_saving(&self, prefs: &Prefs) -> bool {
        self.missing || self.failed_to_save.as_ref().unwrap_or(&self.saved) != prefs
    }

    /// Writes what has changed. A line that cannot be understood is kept as a comment, and a damaged file is left
    /// as it is. A change that fails is written with the next one.
    pub fn save(&mut self, disk: &dyn Disk, prefs: &Prefs) -> Result<()> {
        self.missing = false;
        self.failed_to_save = Some(prefs.clone());
        let mut document = self.read_to_edit(disk).map_err(|error| anyhow!("Preferences were not saved: {error:#}"))?;
        if !document.contains_key("version") {
            add(document.as_table_mut(), "version", VERSION.into(), HEADING);
        }
        let before = self.saved.entries(&self.settings);
        for entry in prefs.entries(&self.settings) {
            let same = |old: &TomlEntry| {
                (&old.table, old.key) == (&entry.table, entry.key) && old.value.to_string() == entry.value.to_string()
            };
            let changed = !before.iter().any(same);
            put(&mut document, entry, changed);
        }
        let text = document.to_string();
        ensure!(text.len() as u64 <= MAX_BYTES, "Preferences were not saved: {} is too large", self.path.display());
        disk.write(&self.path, text.as_bytes())?;
        self.saved = prefs.clone();
        self.failed_to_save = None;
        Ok(())
    }

    /// Starts the file afresh. The old one stays beside it.
    pub(crate) fn restore_defaults(&mut self, disk: &dyn Disk) -> Result<()> {
        if self.exists(disk) {
            let kept = disk.unused_path(disk.data_folder(), "preferences-old", "toml");
            disk.write(&kept, &disk.read(&self.path, 64 << 20)?)?;
            disk.remove(&self.path)?;
        }
        self.errors.clear();
        self.save(disk, &Prefs::default())
    }

    fn read(&self, disk: &dyn Disk) -> Result<String> {
        if self.exists(disk) { disk.read_text(&self.path, MAX_BYTES) } else { Ok(String::new()) }
    }

    fn read_to_edit(&self, disk: &dyn Disk) -> Result<DocumentMut> {
        let text = self.read(disk)?;
        // Nobody types a zero byte, and no comment could keep one.
        ensure!(!text.contains('\0'), "{} is damaged. Restore defaults starts a new one", self.path.display());
        Ok(self.parse(&text)?.0.into_mut())
    }

    fn parse(&self, text: &str) -> Result<(Document<String>, Vec<Slip>)> {
        let (document, slips) = slips::parse(text, MAX_ERRORS);
        let version = document.get("version").and_then(Item::as_integer).unwrap_or(VERSION);
        ensure!(version <= VERSION, "{}: version {version} needs a newer Coinbox", self.path.display());
        Ok((document, slips))
    }

    fn describe(&self, slip: &Slip) -> String {
        let outcome = if slip.is_mended { "; it is read as it was meant" } else { "" };
        format!("{}, line {}: {}{outcome}", self.path.display(), slip.line, slip.cause)
    }

    fn apply(&mut self, document: &Document<String>) {
        // So it was in 0.1.0, whose files have no line to say otherwise.
        self.saved.bindings.go_by_letter = cfg!(target_os = "linux");
        let start = |table: &dyn TableLike, key: &str| table.key(key).and_then(|key| key.span()).map(|span| span.start);
        for (name, item) in document.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("version")) {
            let Some(table) = item.as_table_like() else {
                let error = format!("{name:?} must be under a heading such as [sound]");
                self.push_error(document, start(document.as_table(), name), &error);
                continue;
            };
            for (key, item) in table.iter() {
                let value = item.as_value().ok_or_else(|| "must be a value, not a table".to_owned());
                if let Err(error) = value.and_then(|value| self.saved.assign(&self.settings, name, key, value)) {
                    self.push_error(document, start(table, key), &format!("{key:?} {error}"));
                }
            }
        }
        self.saved.bindings.go_by_letter &= self.saved.bindings.has_rebound_keys();
    }

    fn push_error(&mut self, document: &Document<String>, offset: Option<usize>, error: &str) {
        if self.errors.len() < MAX_ERRORS {
            self.errors.push(format!("{}: {error}", self.location(document.raw(), offset)));
        }
    }

    fn location(&self, text: &str, offset: Option<usize>) -> String {
        let line = text.bytes().take(offset.unwrap_or(0)).filter(|&byte| byte == b'\n').count() + 1;
        format!("{}, line {line}", self.path.display())
    }
}

/// Adds the entry if the file lacks it, and else sets its value if that has `changed`.
fn put(document: &mut DocumentMut, entry: TomlEntry, changed: bool) {
    let spelling = |table: &dyn TableLike, name: &str| {
        table.iter().map(|(key, _)| key).filter(|key| key.eq_ignore_ascii_case(name)).last().unwrap_or(name).to_owned()
    };
    let name = spelling(document.as_table(), &entry.table);
    let item = document.entry(&name).or_insert_with(|| Table::new().into());
    let inline = item.is_inline_table();
    let Some(table) = item.as_table_like_mut() else { return };
    match table.get_mut(&spelling(table, entry.key)).and_then(Item::as_value_mut) {
        Some(value) if changed => {
            let decor = value.decor().clone();
            *value = entry.value;
            *value.decor_mut() = decor;
        }
        Some(_) => {}
        None => {
            let comment: String = entry.comment.lines().filter(|_| !inline).map(|line| format!("# {line}\n")).collect();
            add(table, entry.key, entry.value.into(), &comment);
        }
    }
}

fn add(table: &mut dyn TableLike, key: &str, value: Item, comment: &str) {
    table.insert(key, value);
    if let Some(mut key) = table.key_mut(key) {
        key.leaf_decor_mut().set_prefix(comment);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controls::{Action, Button, Key, PadButton};
    use crate::platform::disk::Files;
    use crate::prefs::{EFFECTS_VOLUME, MUSIC_VOLUME, SETTINGS};
    use crate::sim::Name;

    struct Folder(tempfile::TempDir, Files);

    impl Folder {
        fn holding(text: impl AsRef<[u8]>) -> Self {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("preferences.toml"), text).unwrap();
            let disk = Files::new(Some(folder.path().into())).unwrap();
            Self(folder, disk)
        }

        fn load(&self) -> (PrefsFile, Prefs) {
            PrefsFile::load(&self.1, SETTINGS.to_vec())
        }

        fn text(&self, name: &str) -> String {
            std::fs::read_to_string(self.0.path().join(name)).unwrap()
        }
    }

    #[test]
    fn every_kind_of_preference_survives_saving() {
        let folder = Folder::holding("");
        let (mut file, mut prefs) = folder.load();
        prefs.set(&MUSIC_VOLUME, 30);
        prefs.players[7].name = Name::new("Ζωή \"Z\" [x]");
        prefs.players[7].colour = [1, 2, 255];
        prefs.bindings.keys[1][Action::Go] = vec![Button::Key(Key::Key7), Button::Key(Key::LeftShift)];
        prefs.bindings.pad_mut("USB \"Gamepad\" 2.0")[Action::Go] = vec![Button::Pad(PadButton::Numbered(12))];
        file.save(&folder.1, &prefs).unwrap();
        let (file, loaded) = folder.load();
        assert_eq!((loaded, file.errors), (prefs, vec![]));
        assert!(folder.text("preferences.toml").contains("# May be a whole number from 0 to 100.\nmusic = 30"));
    }

    #[test]
    fn saving_keeps_comments_mistakes_and_another_copys_changes() {
        let folder =
            Folder::holding("[Sound]\r\n# quiet at night\r\nMUSIC = 20 # really\r\n[seats]\r\nplayers = 99\r\n");
        let ((mut one, mut first), (mut other, mut second)) = (folder.load(), folder.load());
        assert_eq!(first.get(&MUSIC_VOLUME), 20);
        assert!(one.errors[0].ends_with("preferences.toml, line 5: \"players\" must be a whole number from 1 to 8"));
        first.set(&MUSIC_VOLUME, 10);
        second.set(&EFFECTS_VOLUME, 40);
        one.save(&folder.1, &first).unwrap();
        other.save(&folder.1, &second).unwrap();
        let text = folder.text("preferences.toml");
        assert!(
            ["# quiet at night", "MUSIC = 10 # really", "effects = 40", "players = 99"]
                .iter()
                .all(|kept| text.contains(kept)),
            "{text}"
        );
    }

    #[test]
    fn a_damaged_or_newer_file_is_named_and_kept() {
        for (text, error) in [("[sound]\nmus\0\0\0", "preferences.toml, line 2"), ("version = 2\n", "newer Coinbox")] {
            let folder = Folder::holding(text);
            let (mut file, prefs) = folder.load();
            assert!(file.errors[0].contains(error), "{:?}", file.errors);
            assert!(file.save(&folder.1, &prefs).is_err());
            assert_eq!(folder.text("preferences.toml"), text);
            file.restore_defaults(&folder.1).unwrap();
            assert_eq!((folder.text("preferences-old.toml"), folder.load().0.errors), (text.into(), vec![]));
        }
    }

    #[test]
    fn a_broken_line_is_named_and_kept_as_a_comment_and_stops_no_save() {
        let folder = Folder::holding("[sound]\nmusic = = 3\n[player1\nname = \"Ann\"\n");
        let (mut file, mut prefs) = folder.load();
        assert!(file.errors[0].contains("preferences.toml, line 2"), "{:?}", file.errors);
        prefs.set(&EFFECTS_VOLUME, 40);
        file.save(&folder.1, &prefs).unwrap();
        let (file, loaded) = folder.load();
        assert_eq!((loaded, file.errors), (prefs, vec![]));
        let kept = "# Left out: music = = 3\n# Left out: [player1\n# Left out: name = \"Ann\"\n";
        assert!(folder.text("preferences.toml").contains(kept));
    }

    #[test]
    fn a_file_of_many_pads_or_many_errors_is_cut_short() {
        let (file, prefs) =
            Folder::holding(String::from_iter((0..9000).map(|n| format!("[\"pad {n}\"]\ngo = []\n")))).load();
        assert_eq!((file.errors.len(), prefs.bindings.rebound_pads().count()), (MAX_ERRORS, 64));
    }

    #[test]
    fn notepads_utf16_reads_like_utf8() {
        let bytes = Vec::from_iter("\u{FEFF}[player1]\r\nname = \"Жанна\"".encode_utf16().flat_map(u16::to_le_bytes));
        assert_eq!(&*Folder::holding(bytes).load().1.players[0].name, "Жанна");
    }

    #[test]
    fn a_change_that_could_not_be_saved_is_written_with_the_next() {
        let good = "[sound]\nmusic = 20\n";
        let folder = Folder::holding(good);
        let ((mut file, mut prefs), path) = (folder.load(), folder.0.path().join("preferences.toml"));
        std::fs::write(&path, "version = 2").unwrap();
        prefs.set(&MUSIC_VOLUME, 10);
        assert!(file.save(&folder.1, &prefs).is_err() && !file.needs_saving(&prefs));
        std::fs::write(&path, good).unwrap();
        prefs.set(&EFFECTS_VOLUME, 40);
        file.save(&folder.1, &prefs).unwrap();
        assert_eq!(folder.load().1, prefs);
    }
}
