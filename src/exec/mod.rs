//! Where jobs run: on this machine, from the store, or on a cluster.

mod cached;
#[cfg(feature = "cluster")]
pub mod cluster;
mod local;

pub use cached::Cached;
pub use local::{Local, LocalSettings};

use crate::model::{Digest, Isolation, Job, Task, TestResult};
use crate::store::StoreError;

pub trait Executor: Send + Sync {
    /// The weakest isolation that any job gets.
    fn isolation(&self) -> Isolation;

    /// Stands for all outside the job that could change its result; `None` if that can't be known here.
    fn environment(&self, task: &Task) -> Option<Digest>;

    /// Starts the jobs in order. Each is either refused once by `sink.wants` or handed once to `sink.take`.
    /// A result's files are in the store by then.
    fn execute(&self, jobs: &[Job], sink: &dyn Sink) -> Result<(), ExecError>;

    /// Stops at once; running and later calls end with [`ExecError::Interrupted`].
    fn cancel(&self);
}

/// Takes results, from any thread, by the job's index.
pub trait Sink: Sync {
    fn wants(&self, job: usize) -> bool;
    fn take(&self, job: usize, result: TestResult) -> Result<(), ExecError>;
}

/// What stops all jobs. The trouble of one job is its `JE` result.
#[derive(Debug, thiserror::Error)]
pub enum ExecError {
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{0}")]
    Unavailable(String),
}
