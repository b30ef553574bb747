//! Notices when this process did not run for a while: `SIGSTOP`, `docker pause`, a laptop's lid.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

/// A busy machine wakes a process this late, so shorter delays are not counted.
const ORDINARY_DELAY: Duration = Duration::from_millis(50);
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);

pub struct Pauses {
    last_seen: Duration,
    longest: Duration,
    pub total: Duration,
}

impl Pauses {
    pub fn start() -> Pauses {
        Pauses {
            last_seen: now(),
            longest: Duration::ZERO,
            total: Duration::ZERO,
        }
    }

    /// Looks at the clock. At most `expected` should have passed since the last look.
    pub fn check(&mut self, expected: Duration) {
        let before = std::mem::replace(&mut self.last_seen, now());
        let delay = self.last_seen.saturating_sub(before + expected);
        if delay > ORDINARY_DELAY {
            self.total += delay;
            self.longest = self.longest.max(delay);
        }
    }

    /// Whether there was a pause long enough to sway a run.
    pub fn any(&self) -> bool {
        self.longest >= SHORTEST_PAUSE
    }
}

/// Unlike `Instant`, this clock goes on while the machine sleeps.
fn now() -> Duration {
    clock_gettime(ClockId::Boottime)
        .try_into()
        .unwrap_or_default()
}
