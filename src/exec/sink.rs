//! How results and errors come back from the jobs' threads.

use crate::model::{JobId, TestResult};
use crate::store::StoreError;

/// Takes results, from any thread. Each job is either refused once by `wants` or handed once to `take`.
pub trait Sink: Send + Sync {
    /// Asked as a job is about to start, so that a failure can spare the later ones.
    fn wants(&self, job: JobId) -> bool;

    /// The result's files are in the store by now.
    fn take(&self, job: JobId, result: TestResult) -> Result<(), ExecError>;
}

/// What stops all jobs of a request. The trouble of one job is its `JE` result.
#[derive(Debug, thiserror::Error)]
pub enum ExecError {
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{0}")]
    Unavailable(String),
}
