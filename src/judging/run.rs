//! `judge run`: these solutions on this problem.

use super::{Engine, Entry, Error, Named};
use crate::model::{Report, Source};

/// Each solution comes with the name that the user gave it by.
pub fn run(
    engine: &Engine,
    problem: Named,
    solutions: &[(String, Source)],
) -> Result<Report, Error> {
    // Before the tests are made, which may take long: a mistyped solution should fail at once.
    let snapshots = solutions
        .iter()
        .map(|(_, source)| engine.snapshot(&problem.problem, source));
    let snapshots = snapshots.collect::<Result<Vec<_>, _>>()?;
    let prepared = engine.prepare(vec![problem])?;
    let entries = solutions
        .iter()
        .zip(snapshots)
        .map(|((name, _), snapshot)| Entry {
            problem: &prepared[0],
            name: name.clone(),
            address: Some(name.clone()),
            contestant: None,
            snapshot: Ok(snapshot),
            expected: None,
        });
    let judgements = engine.judge(&entries.collect::<Vec<_>>())?;
    Ok(engine.report_of(&prepared, judgements))
}
