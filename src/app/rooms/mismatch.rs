//! Keeping the replay of a round on which two PCs disagreed.

use crate::store::Disk;

/// The oldest is removed past this, so that a faulty guest cannot fill the host's disk.
const MAX_MISMATCHES: usize = 20;

/// Gives a line for the log.
pub fn save_mismatch(disk: &dyn Disk, replay: &[u8]) -> String {
    let folder = disk.data_folder().join("mismatches");
    let mut earlier = disk.list(&folder).unwrap_or_default();
    earlier.retain(|file| file.path.extension().is_some_and(|extension| extension == "replay"));
    let oldest = earlier.first().filter(|_| earlier.len() >= MAX_MISMATCHES);
    let path = disk.dated_path("mismatches", "round", "replay");
    match oldest.map_or(Ok(()), |oldest| disk.remove(&oldest.path)).and_then(|()| disk.write(&path, replay)) {
        Ok(()) => format!("Checksums differed. The round is saved as {}", path.display()),
        Err(cause) => format!("Checksums differed, and the round was not saved: {cause:#}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::disk::Files;

    #[test]
    fn only_the_last_mismatches_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let disk = Files::new(Some(folder.path().into())).unwrap();
        assert!((0..25).all(|_| save_mismatch(&disk, b"replay").contains("saved as")));
        assert_eq!(disk.list(&folder.path().join("mismatches")).unwrap().len(), MAX_MISMATCHES);
    }
}
