//! `--add`: writes the chosen tests into the problem, each beside a test of the same groups.

use std::fs;
use std::path::PathBuf;

use crate::authoring::files::write_atomically;
use crate::authoring::stress::save::{place, write};
use crate::error::Error;
use crate::model::{AuditOutcome, Blame, Escape, Example, Problem, Test, TestId};
use crate::store::Store;
use crate::text::InputError;

const NAME: &str = "audit";
const SPEC: &str = "problem.toml";

/// Refuses a problem whose tests can't be added to by writing files.
pub fn require_room(problem: &Problem, store: &Store) -> Result<(), InputError> {
    let is_plain = |test: &Test| {
        test.input
            .stored()
            .is_some_and(|path| path.extension().is_some_and(|e| e == "in"))
    };
    let cause = if problem.folder.starts_with(store.location()) {
        "this problem is built into judge, or lies in a zip, so its tests can't be changed"
    } else if problem.imported && !problem.last_hidden_test().is_some_and(is_plain) {
        "without a problem.toml, tests can be added only beside hidden tests that are files named NAME.in"
    } else {
        return Ok(());
    };
    Err(InputError::new(&problem.address, cause))
}

/// Nothing stays unless the problem that `reload` gives has the new tests, hidden, and is worth the same points.
pub fn add_tests(
    outcome: &mut AuditOutcome,
    problem: &Problem,
    is_group_stated: bool,
    reload: impl FnOnce() -> Result<Problem, Error>,
) -> Result<(), Error> {
    if outcome.new_tests.is_empty() {
        return Ok(());
    }
    let spec = problem.folder.join(SPEC);
    // So that a link stays a link.
    let spec = spec.canonicalize().unwrap_or(spec);
    let needs_group =
        problem.last_hidden_test().is_none() && problem.scoring.subgroups().next().is_some();
    let old_spec = needs_group
        .then(|| fs::read(&spec))
        .transpose()
        .map_err(Error::writing(&spec))?;
    let mut created = Vec::new();
    let attempt = || {
        if let Some(old) = &old_spec {
            let group = format!("\n[[group]]\nname = \"{NAME}\"\n");
            write_atomically(&spec, &[old, group.as_bytes()].concat()[..])?;
        }
        let mut inputs = Vec::new();
        for test in &outcome.new_tests {
            let mut example = Example::clone(&test.example);
            // A Kattis test needs an answer file, even where nothing reads it.
            example.answer = example.answer.or(problem.imported.then(Vec::new));
            let (folder, prefix) = match needs_group {
                true => (problem.folder.join("tests").join(NAME), NAME.into()),
                false => place(problem, Some(&problem.tests[test.beside]), NAME),
            };
            inputs.push((
                write(&example, &folder, &prefix, &mut created)?,
                test.beside,
            ));
        }
        require_unharmed(problem, &reload()?, &inputs)?;
        Ok::<_, Error>(inputs)
    };
    match attempt() {
        Ok(inputs) => outcome.added = inputs.into_iter().map(|(input, _)| input).collect(),
        Err(error) => {
            for file in created {
                fs::remove_file(&file).map_err(Error::writing(&file))?;
            }
            old_spec.map_or(Ok(()), |old| write_atomically(&spec, &old[..]))?;
            return Err(Error::Usage(format!("the tests were not added: {error}")));
        }
    }
    let is_disputed =
        |one: &Escape| one.change.is_none() && matches!(one.blame, Blame::RestsOnReference);
    if outcome.escapes.iter().any(is_disputed) {
        let note = "some new answers rest on the reference alone, and other programs dispute them; check them before you grade";
        outcome.notes.push(note.into());
    }
    let groups = problem.scoring.subgroups();
    let is_hidden = |id: &TestId| problem.tests[*id].is_hidden();
    let hidden_groups = groups.filter(|group| group.tests().iter().any(is_hidden));
    if !is_group_stated && hidden_groups.count() > 1 {
        let note = "each new test is in the last group whose validators accept it, so check that it keeps that \
            group's bounds; --group chooses another";
        outcome.notes.push(note.into());
    }
    if needs_group {
        outcome.notes.push(format!(
            "{SPEC} had no group of hidden tests, so it now has the group `{NAME}`"
        ));
    }
    Ok(())
}

/// Each input comes with the test that it was validated and judged like.
fn require_unharmed(
    old: &Problem,
    new: &Problem,
    inputs: &[(PathBuf, TestId)],
) -> Result<(), Error> {
    let treatment = |problem: &Problem, id: TestId| {
        let runs = problem
            .validators
            .iter()
            .flat_map(|one| problem.validator_runs(id, one));
        let settings = &problem.tests[id].settings;
        let own = (
            settings.solution_args.clone(),
            settings.jury_args.clone(),
            settings.files.clone(),
        );
        (Vec::from_iter(runs.map(|run| run.args)), own)
    };
    for (input, model) in inputs {
        let found = new
            .test_ids()
            .find(|id| new.tests[*id].input.stored() == Some(input));
        let fault = match found.filter(|id| new.tests[*id].is_hidden()) {
            None => "would not be a hidden test".into(),
            Some(id) if treatment(new, id) != treatment(old, *model) => {
                format!(
                    "would not have the arguments and files of test {}",
                    old.tests[*model].name
                )
            }
            Some(_) => continue,
        };
        return Err(Error::Usage(format!("{} {fault}", input.display())));
    }
    let (before, after) = (old.max_points(), new.max_points());
    match before == after {
        true => Ok(()),
        false => Err(Error::Usage(format!(
            "the problem would be worth {after} points, not {before}"
        ))),
    }
}
