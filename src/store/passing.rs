//! Files that are needed only for a moment, such as a stress test's inputs. They never enter the store proper.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use super::{Store, StoreError};
use crate::model::Digest;

#[derive(Default)]
pub struct Passing(Mutex<Option<Added>>);

pub struct Added {
    /// For those that don't stay in memory.
    folder: TempDir,
    files: Vec<Digest>,
}

/// Until this is dropped, new files are passing ones.
pub struct PassingFiles<'a>(&'a Store);

impl Passing {
    pub fn added(&self) -> MutexGuard<'_, Option<Added>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Added {
    /// Notes a file that is new to this process, and gives its place on disk, should it need one.
    pub fn note(&mut self, digest: Digest) -> PathBuf {
        self.files.push(digest);
        self.folder.path().join(digest.to_string())
    }
}

impl Store {
    pub fn passing_files(&self) -> Result<PassingFiles<'_>, StoreError> {
        let (folder, files) = (self.scratch_folder()?, Vec::new());
        *self.known.passing.added() = Some(Added { folder, files });
        Ok(PassingFiles(self))
    }

    /// Call it only while no job runs.
    pub fn drop_passing_files(&self, except: &[Digest]) {
        if let Some(Added { folder, files }) = &mut *self.known.passing.added() {
            for digest in files.extract_if(.., |digest| !except.contains(digest)) {
                self.known.forget(digest);
                _ = std::fs::remove_file(folder.path().join(digest.to_string()));
            }
        }
    }
}

impl Drop for PassingFiles<'_> {
    fn drop(&mut self) {
        self.0.drop_passing_files(&[]);
        self.0.known.passing.added().take();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passing_files_leave_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        let on_disk = || walkdir::WalkDir::new(folder.path()).into_iter().count();
        let before = on_disk();
        let older = store.add_bytes(b"older").unwrap();
        let passing = store.passing_files().unwrap();
        let contents = [&b"older"[..], b"small", &[1; 1 << 17], &[2; 1 << 17]];
        let files = contents.map(|bytes| store.add_bytes(bytes).unwrap());
        store.drop_passing_files(&files[3..]);
        assert_eq!(
            files.map(|file| store.read(file).is_ok()),
            [true, false, false, true]
        );
        drop(passing);
        assert!(store.contains(older) && !store.contains(files[3]));
        assert_eq!(on_disk(), before);
    }
}
