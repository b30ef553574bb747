//! Locking, for data that threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic on one thread ends only its own request, so it must not bar the others from the data.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
