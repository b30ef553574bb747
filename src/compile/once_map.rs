//! Work that is done once a key, however many threads ask.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::BuildError;
use crate::sync::lock;

/// A worker outlives a full disk or a missing toolchain, so it tries again after this long.
const FAILURE_LIFE: Duration = Duration::from_secs(60);

type Cell<V> = Arc<OnceLock<(Result<V, BuildError>, Instant)>>;

/// Computes a key's value once, however many threads ask for it.
pub struct OnceMap<K, V>(Mutex<HashMap<K, Cell<V>>>);

impl<K, V> Default for OnceMap<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> OnceMap<K, V> {
    /// Waits if another thread is at this key's work.
    pub fn get(
        &self,
        key: K,
        work: impl FnOnce() -> Result<V, BuildError>,
    ) -> Result<V, BuildError> {
        let cell = {
            let mut cells = lock(&self.0);
            let cell = cells.entry(key).or_default();
            if let Some((Err(error), at)) = cell.get()
                && !matches!(error, BuildError::Rejected(_) | BuildError::Cancelled)
                && at.elapsed() > FAILURE_LIFE
            {
                *cell = Cell::default();
            }
            Arc::clone(cell)
        };
        cell.get_or_init(|| (work(), Instant::now())).0.clone()
    }

    /// [`Self::get`] for a value that lies in the cache. The work is done again if some of it was deleted meanwhile.
    pub fn get_stored(
        &self,
        key: K,
        is_whole: impl FnOnce(&V) -> bool,
        work: impl Fn() -> Result<V, BuildError>,
    ) -> Result<V, BuildError>
    where
        K: Copy,
    {
        let value = self.get(key, &work)?;
        if is_whole(&value) {
            return Ok(value);
        }
        self.forget(&key);
        self.get(key, work)
    }

    /// The outcome, if the work is over.
    pub fn peek(&self, key: &K) -> Option<Result<V, BuildError>> {
        Some(lock(&self.0).get(key)?.get()?.0.clone())
    }

    pub fn forget(&self, key: &K) {
        lock(&self.0).remove(key);
    }
}
