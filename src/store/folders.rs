//! Folders by key, such as builds. Each has a seal, the hash of all it holds, so that damage shows.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{Area, KeptFolder, Store, StoreError, files, touch};
use crate::model::Digest;

const CONTENT: &str = "content";
const SEAL: &str = "seal";

impl Store {
    /// The folder saved under `key`, if it is whole. This reads all of it, so ask once.
    pub fn folder(&self, key: Digest) -> Option<PathBuf> {
        let entry = self.entry(Area::Folders, key);
        let content = entry.join(CONTENT);
        let sealed = fs::read_to_string(entry.join(SEAL)).ok()?;
        if sealed != seal(&content).ok()?.to_string() {
            return None;
        }
        touch(&File::open(entry).ok()?);
        Some(content)
    }

    /// [`Self::folder`] for one that stays in use.
    pub fn kept_folder(&self, key: Digest) -> Option<KeptFolder> {
        // The seal is checked last, so that it vouches for the list of files.
        let kept = KeptFolder::at(self.entry(Area::Folders, key).join(CONTENT)).ok()?;
        self.folder(key).and(Some(kept))
    }

    /// What can't be deleted now is left to pruning.
    pub fn remove_folder(&self, key: Digest) {
        _ = fs::remove_dir_all(self.entry(Area::Folders, key));
    }

    /// Has `fill` write an empty folder, then puts it under `key` in one step.
    pub fn save_folder<E: From<StoreError>>(
        &self,
        key: Digest,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        let entry = self.entry(Area::Folders, key);
        let failed = StoreError::at(&entry);
        let scratch = self.scratch_folder()?;
        let draft = scratch.path().join("new");
        let content = draft.join(CONTENT);
        fs::create_dir_all(&content).map_err(&failed)?;
        fill(&content)?;
        let sealed = seal(&content).map_err(&failed)?;
        fs::write(draft.join(SEAL), sealed.to_string()).map_err(&failed)?;
        if fs::rename(&draft, &entry).is_err() {
            // Under the lock, no judge takes another's fresh entry for the damaged one.
            let lock = File::open(self.area(Area::Folders)).map_err(&failed)?;
            lock.lock().map_err(&failed)?;
            if self.folder(key).is_none() {
                _ = fs::rename(&entry, scratch.path().join("damaged"));
                let moved = fs::rename(&draft, &entry);
                if self.folder(key).is_none() {
                    moved.map_err(&failed)?;
                }
            }
        }
        Ok(entry.join(CONTENT))
    }
}

fn seal(folder: &Path) -> io::Result<Digest> {
    let mut hasher = blake3::Hasher::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        hasher.update(name.as_os_str().as_encoded_bytes());
        hasher.update(&[0]);
        if entry.file_type().is_file() {
            let file = File::open(entry.path())?;
            hasher.update(&[u8::from(file.metadata()?.mode() & 0o100 != 0)]);
            hasher.update(&files::hash(file)?.bytes());
        }
    }
    Ok(hasher.finalize().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(folder: &Path) -> Result<(), StoreError> {
        fs::write(folder.join("a"), "1").map_err(StoreError::at(folder))
    }

    #[test]
    fn a_damaged_folder_is_replaced() {
        let cache = tempfile::tempdir().unwrap();
        let store = Store::open(cache.path()).unwrap();
        let key = Digest::of(b"key");
        let folder = store.save_folder(key, fill).unwrap();
        assert_eq!(store.folder(key), Some(folder.clone()));
        fs::write(folder.join("a"), "2").unwrap();
        assert_eq!(store.folder(key), None);
        store.save_folder(key, fill).unwrap();
        assert_eq!(
            fs::read(store.folder(key).unwrap().join("a")).unwrap(),
            b"1"
        );
    }

    #[test]
    fn a_kept_folder_is_not_whole_once_it_was_made_again() {
        let cache = tempfile::tempdir().unwrap();
        let store = Store::open(cache.path()).unwrap();
        let key = Digest::of(b"key");
        store.save_folder(key, fill).unwrap();
        let kept = store.kept_folder(key).unwrap();
        assert!(kept.is_whole());
        // While it is open, the new file can't get its inode within one tick of the clock.
        let _old = File::open(kept.file("a").unwrap()).unwrap();
        store.remove_folder(key);
        assert!(!kept.is_whole() && store.kept_folder(key).is_none());
        store.save_folder(key, fill).unwrap();
        assert!(!kept.is_whole() && store.kept_folder(key).unwrap().is_whole());
    }
}
