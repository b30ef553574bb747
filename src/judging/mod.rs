//! A command's work: plan the jobs, gather their results, and tell the reporter.

pub mod calibrate;
pub mod check;
mod conclude;
mod engine;
mod entries;
pub mod generate;
pub mod grade;
mod keep;
mod materials;
mod objectives;
mod prepare;
mod previews;
pub mod run;
mod scoring;
mod selection;
mod skipping;
pub mod stress;
mod time_inference;
mod transcripts;

use std::fs;
use std::io::{self, Read};
use std::path::Path;

pub use engine::{Engine, Options};
pub use entries::Entry;
pub use materials::reference_answer;
pub use prepare::{Named, Prepared};
pub use selection::Selection;

use crate::archive::ArchiveError;
use crate::compile::SnapshotError;
use crate::exec::ExecError;
use crate::store::StoreError;
use crate::text::{InputError, file};

/// What stops a command.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("{0}")]
    Usage(String),
    /// The judge or a jury program could not do its work.
    #[error("{0}")]
    Judge(String),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For `map_err` on writing what the user asked for.
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |error| Self::Judge(format!("can't write {}: {error}", path.display()))
    }
}

/// Makes the file's folder too.
pub fn write_atomically(path: &Path, mut content: impl Read) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    let written = file::replace(path, |out| io::copy(&mut content, out).map(drop));
    written.map_err(|error| Error::Judge(error.to_string()))
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Input(error) => Self::Input(error),
            other => Self::Judge(other.to_string()),
        }
    }
}

impl From<ExecError> for Error {
    fn from(error: ExecError) -> Self {
        match error {
            ExecError::Interrupted => Self::Interrupted,
            ExecError::Store(error) => error.into(),
            ExecError::Unavailable(why) => Self::Judge(why),
        }
    }
}

impl From<SnapshotError> for Error {
    fn from(error: SnapshotError) -> Self {
        match error {
            SnapshotError::Unusable(error) => Self::Input(error),
            SnapshotError::Store(error) => error.into(),
        }
    }
}

impl From<ArchiveError> for Error {
    fn from(error: ArchiveError) -> Self {
        match error {
            ArchiveError::Input(error) => Self::Input(error),
            ArchiveError::Write { path, source } => StoreError::at(&path)(source).into(),
        }
    }
}
