//! The lock that keeps a store from being pruned while it is open.

use std::fs::File;
use std::io;
use std::path::Path;

/// Held shared for as long as a store is open. A store that can't be locked can't be pruned either.
pub(super) fn hold(layout: &Path) -> io::Result<Hold> {
    let path = layout.join("lock");
    let lock = File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)?;
    lock.lock_shared()?;
    Ok(Hold(lock))
}

pub(super) struct Hold(pub File);

impl Drop for Hold {
    /// Closing is not enough while a child that is being spawned has a copy of the descriptor.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}
