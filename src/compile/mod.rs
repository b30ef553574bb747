//! From sources to programs that run: languages, toolchains, and builds by content.
//!
//! A source is first read into a `Program`, which names its files by hash. [`Builder`] turns that into a
//! [`Built`], which gives the sandbox its command.

mod builder;
mod built;
mod class_archive;
mod command;
mod compiler;
mod debug;
mod dialects;
mod entry;
mod executable;
mod graded;
mod header;
mod injected;
mod java;
mod kotlin;
mod languages;
mod lenient;
mod locate;
mod names;
mod normalize;
mod once_map;
mod quick;
mod snapshot;
mod source_files;
mod toolchain;
mod unpack;
mod windows;

pub use builder::Builder;
pub use built::Built;
pub use graded::unit_name;
pub use snapshot::Snapshot;
pub use source_files::{LARGEST_FILE, head};

use crate::model::TransientCause;
use crate::sandbox::SandboxError;
use crate::store::StoreError;

/// Why there is no program to run.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BuildError {
    /// The source's fault: the compiler's message, or the limit that it hit.
    #[error("{0}")]
    Rejected(String),
    /// Not the source's fault.
    #[error("{0}")]
    Failed(String),
    /// The machine let a compiler or the cache down, as with a full disk. Another machine might not.
    #[error("{0}")]
    Machine(String),
    /// The same, where the sandbox has found the cause.
    #[error("{1}")]
    Traced(TransientCause, String),
    #[error("interrupted")]
    Cancelled,
}

impl From<StoreError> for BuildError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Full(_) | StoreError::Cache { .. } => Self::Machine(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<SandboxError> for BuildError {
    fn from(error: SandboxError) -> Self {
        match (&error, error.transient_cause()) {
            (SandboxError::Cancelled, _) => Self::Cancelled,
            (_, Some(cause)) => Self::Traced(cause, error.to_string()),
            (_, None) => Self::Failed(error.to_string()),
        }
    }
}

#[cfg(test)]
mod tests;
