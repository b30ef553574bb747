//! What a command tells its reporter as it goes. What it found comes at the end, as a `Report`.

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A stage of this many jobs begins.
    Stage {
        name: &'a str,
        jobs: usize,
    },
    JobFinished,
    StageFinished,
}

pub trait Reporter: Sync {
    fn on(&self, event: Event);
}
