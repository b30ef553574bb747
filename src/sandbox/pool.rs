//! The judge's side: a pool of slot processes.

use super::api::*;

/// A sandbox made of slot processes, one for each run in progress.
pub struct Slots {
    level: Level,
}

fn unbuilt() -> SandboxError {
    std::io::Error::from(std::io::ErrorKind::Unsupported).into()
}

impl Slots {
    /// Starts the first slot, and proves the level with a whole run.
    pub fn start(_settings: Settings) -> Result<Slots, SandboxError> {
        Err(unbuilt())
    }
}

impl Sandbox for Slots {
    fn level(&self) -> Level {
        self.level
    }

    fn run(&self, _: &Request) -> Result<Finished, SandboxError> {
        Err(unbuilt())
    }

    fn converse(
        &self,
        _: &Request,
        _: &Request,
        _: &Dialogue,
    ) -> Result<Conversation, SandboxError> {
        Err(unbuilt())
    }

    fn cancel(&self) {}
}

/// Whether `level` works on this host. The error says why not, and the fix.
pub fn probe(_settings: &Settings, _level: Level) -> Result<(), SandboxError> {
    Err(unbuilt())
}

/// Serves as a slot and exits, if this process was started as one. Call it first in `main`.
pub fn serve_slot_if_asked() {}
