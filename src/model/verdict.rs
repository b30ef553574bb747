//! What became of a test or a solution.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What became of a test or a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Verdict {
    /// Accepted.
    #[serde(rename = "AC")]
    Accepted,
    /// Wrong answer.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// Presentation error, where a checker says so.
    #[serde(rename = "PE")]
    PresentationError,
    /// A checker gave part of the test's points.
    #[serde(rename = "PARTIAL")]
    Partial,
    /// Over the time limit, by CPU time or the wall clock.
    #[serde(rename = "TLE")]
    TimeLimit,
    /// Over the memory limit.
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// Over the output limit.
    #[serde(rename = "OLE")]
    OutputLimit,
    /// Crashed, or exited with a code other than 0.
    #[serde(rename = "RE")]
    RuntimeError,
    /// Didn't compile.
    #[serde(rename = "CE")]
    CompileError,
    /// Not run.
    #[serde(rename = "SKIP")]
    Skipped,
    /// The judge or the jury failed; never the contestant's fault.
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    pub(crate) const ALL: [Self; 11] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::PresentationError,
        Self::Partial,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::Skipped,
        Self::JudgeError,
    ];

    pub(crate) fn code(self) -> &'static str {
        self.names().0
    }

    pub(crate) fn in_words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::PresentationError => ("PE", "presentation error"),
            Self::Partial => ("PARTIAL", "partly correct"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "runtime error"),
            Self::CompileError => ("CE", "compile error"),
            Self::Skipped => ("SKIP", "skipped"),
            Self::JudgeError => ("JE", "not judged"),
        }
    }

    pub(crate) fn from_code(code: &str) -> Option<Self> {
        let named = |verdict: &Self| verdict.code().eq_ignore_ascii_case(code);
        Self::ALL.into_iter().find(named)
    }

    /// Ran, and was not accepted.
    pub(crate) fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }
}

/// The short code, such as `AC`.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.code())
    }
}
