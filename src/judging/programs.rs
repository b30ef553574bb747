//! Reading sources into the store, as the programs that jobs name.

use super::session::Session;
use crate::compile::Snapshot;
use crate::error::Error;
use crate::model::{Problem, Program, Source};

/// A checker, an interactor, a validator, a generator or a grader.
pub fn jury_program(session: &Session, source: &Source) -> Result<Program, Error> {
    let program = snapshot(session, source.clone())?.program;
    let encoding = session.options.encoding;
    Ok(Program {
        encoding,
        ..program
    })
}

/// A solution, with the files that the problem lays over it.
pub fn solution_snapshot(
    session: &Session,
    problem: &Problem,
    source: &Source,
) -> Result<Snapshot, Error> {
    let overlays = problem.overlays.clone();
    snapshot(
        session,
        Source {
            overlays,
            ..source.clone()
        },
    )
}

fn snapshot(session: &Session, mut source: Source) -> Result<Snapshot, Error> {
    source.encoding = session.options.encoding;
    Ok(session.judge.languages.snapshot(&source, &session.store)?)
}
