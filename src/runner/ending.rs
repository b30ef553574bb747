//! How a job ends.

use std::io;

use crate::checker::Rejection;
use crate::model::{TestResult, Verdict};
use crate::sandbox::SandboxError;
use crate::store::StoreError;
use crate::text::printable;

/// The user interrupted the judge.
#[derive(Debug)]
pub struct Cancelled;

/// One try at a job: its result, and whether that can be trusted.
#[derive(Debug)]
pub struct JobResult {
    pub result: TestResult,
    /// A busy machine may have swayed it, so a run alone must decide.
    pub doubtful: bool,
    /// It ran out of wall time while it waited for a processor.
    pub starved: bool,
}

pub fn accepted() -> TestResult {
    TestResult::new(Verdict::Accepted, "")
}

/// Why a job ends short of `AC`.
pub enum Stop {
    Failed(Rejection),
    Cancelled,
}

impl Stop {
    pub fn with(verdict: Verdict, message: impl Into<String>) -> Self {
        Self::Failed(Rejection::new(verdict, message))
    }

    pub fn wrong(message: impl Into<String>) -> Self {
        Self::with(Verdict::WrongAnswer, message)
    }

    pub fn judge_error(message: impl ToString) -> Self {
        Self::with(Verdict::JudgeError, printable(message.to_string()))
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::judge_error(format!("the judge can't read a run's files: {error}"))
    }
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        Self::judge_error(error)
    }
}

impl From<SandboxError> for Stop {
    fn from(error: SandboxError) -> Self {
        match error {
            SandboxError::Cancelled => Self::Cancelled,
            error => Self::judge_error(error),
        }
    }
}
