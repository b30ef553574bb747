//! The lock that keeps a store from being pruned while it is open.

use std::fs::File;
use std::io;
use std::path::Path;

const FILE: &str = "lock";

/// Held shared for as long as a store is open. A store that can't be locked can't be pruned either.
pub(super) fn hold(layout: &Path) -> io::Result<Hold> {
    let path = layout.join(FILE);
    let lock = File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)?;
    lock.lock_shared()?;
    Ok(Hold(lock))
}

pub(super) struct Hold(pub File);

#[cfg(feature = "server")]
impl super::Store {
    /// Fails if the cache was deleted after it was opened, even if another judge has made it again.
    pub fn require_undeleted(&self) -> Result<(), super::StoreError> {
        use std::os::unix::fs::MetadataExt;
        let Some(Ok(held)) = self.lock.as_ref().map(|hold| hold.0.metadata()) else {
            return Ok(());
        };
        match self.root.join(super::LAYOUT).join(FILE).metadata() {
            Ok(found) if found.ino() == held.ino() => Ok(()),
            _ => Err(super::StoreError::Deleted(self.root.clone())),
        }
    }
}

impl Drop for Hold {
    /// Closing is not enough while a child that is being spawned has a copy of the descriptor.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}
