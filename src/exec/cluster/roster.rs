//! Which workers there are.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use super::Notify;
use super::protocol::{Greeting, Profile, Queue, VERSION};
use crate::model::{Digest, Isolation};
use crate::text::one_line;

/// A worker that hasn't answered a hello for this long counts as gone.
const ABSENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Default)]
pub struct Roster {
    workers: HashMap<Digest, (Profile, Instant)>,
    /// Why some workers can't be used.
    refusals: BTreeSet<String>,
}

impl Roster {
    /// Takes in one answer to a hello.
    pub fn hear(&mut self, answer: &[u8], notify: &Notify) {
        let Ok(Greeting { protocol, name }) = serde_json::from_slice(answer) else {
            return;
        };
        if protocol != VERSION {
            let name = one_line(name);
            let refusal = format!(
                "worker {name} is refused: it speaks protocol {protocol}, and this judge {VERSION}; install the same judge on both"
            );
            if self.refusals.insert(refusal.clone()) {
                notify(&refusal);
            }
        } else if let Ok(profile) = serde_json::from_slice::<Profile>(answer) {
            self.workers.insert(profile.id, (profile, Instant::now()));
        }
    }

    pub fn forget_absent(&mut self) {
        self.workers.retain(|_, (_, seen)| seen.elapsed() < ABSENCE);
    }

    fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.workers.values().map(|(profile, _)| profile)
    }

    pub fn best_isolation(&self) -> Option<Isolation> {
        self.profiles().map(|profile| profile.isolation).max()
    }

    /// Of the workers that can serve the queue.
    pub fn slots(&self, queue: &Queue) -> usize {
        let able = self
            .profiles()
            .filter(|profile| profile.environment(queue).is_some());
        able.map(|profile| profile.slots.clamp(1, 1024)).sum()
    }

    /// The distinct environments in which the queue's jobs may run.
    pub fn environments(&self, queue: &Queue) -> BTreeSet<Digest> {
        self.profiles()
            .filter_map(|profile| profile.environment(queue))
            .collect()
    }
}
