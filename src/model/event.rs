//! What a command tells its reporters as it goes.

use std::io;

use super::Report;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A stage of this many jobs begins.
    Stage {
        name: &'a str,
        jobs: usize,
    },
    JobFinished,
    StageFinished,
    Finished(&'a Report),
}

pub trait Reporter: Sync {
    fn on(&self, event: Event) -> io::Result<()>;
}
