//! Stopping some work from another thread.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::sync::lock;

/// A switch that can be thrown once. Its clones are the same switch.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<Switch>);

#[derive(Default)]
struct Switch {
    is_thrown: AtomicBool,
    hooks: Mutex<Hooks>,
}

#[derive(Default)]
struct Hooks {
    added: u64,
    by_number: HashMap<u64, Box<dyn FnOnce() + Send>>,
}

/// Dropping it takes a hook off its [`Cancellation`].
pub struct HookGuard<'a>(&'a Cancellation, u64);

impl Cancellation {
    pub fn cancel(&self) {
        let mut hooks = self.hooks();
        self.0.is_thrown.store(true, Ordering::SeqCst);
        hooks.by_number.drain().for_each(|(_, hook)| hook());
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_thrown.load(Ordering::SeqCst)
    }

    /// Calls `hook` on cancelling, or at once if that has happened. It is never called after the guard is dropped.
    pub fn on_cancel(&self, hook: impl FnOnce() + Send + 'static) -> HookGuard<'_> {
        let mut hooks = self.hooks();
        hooks.added += 1;
        let number = hooks.added;
        match self.is_cancelled() {
            true => hook(),
            false => _ = hooks.by_number.insert(number, Box::new(hook)),
        }
        HookGuard(self, number)
    }

    fn hooks(&self) -> MutexGuard<'_, Hooks> {
        lock(&self.0.hooks)
    }
}

impl Drop for HookGuard<'_> {
    fn drop(&mut self) {
        self.0.hooks().by_number.remove(&self.1);
    }
}

impl std::fmt::Debug for Cancellation {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.is_thrown.fmt(f)
    }
}
