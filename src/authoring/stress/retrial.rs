//! What a hunt found, as an ordinary report, so that `--junit`, `--html` and `--keep` serve `stress` too.

use std::path::Path;

use crate::error::Error;
use crate::judging::{Session, run};
use crate::model::{
    Answer, Example, Group, Hunt, Input, LoadedProblem, Member, Problem, Report, Source, Test,
    Verdict,
};
use crate::store::StoreError;
use crate::text::counted;

/// Judges the solution again, on a problem whose only tests are the counterexample.
pub fn retrial(
    session: &Session,
    named: &LoadedProblem,
    solution: (String, Source),
    hunt: &Hunt,
) -> Result<Report, Error> {
    let scratch = session.store.scratch_folder()?;
    let examples = hunt
        .counterexample
        .iter()
        .flat_map(|found| found.examples());
    let tests = examples
        .zip(1..)
        .map(|(example, number)| test(example, number, scratch.path()));
    let tests = tests.collect::<Result<Vec<_>, _>>()?;
    let problem = Problem {
        scoring: Group {
            members: (0..tests.len()).map(Member::Test).collect(),
            ..Group::default()
        },
        tests,
        time_inference: None,
        ..named.problem.clone()
    };
    let mut report = run::run(
        session,
        LoadedProblem {
            address: named.address.clone(),
            problem,
        },
        &[solution],
    )?;
    for judgement in &mut report.judgements {
        judgement.repeat = hunt
            .counterexample
            .as_ref()
            .map(|found| found.repeat.clone());
        if judgement.verdict == Verdict::Skipped {
            judgement.verdict = Verdict::Accepted;
            judgement.message =
                format!("nothing found in {}", counted(hunt.tried as usize, "input"));
        }
    }
    Ok(report)
}

fn test(example: &Example, number: usize, folder: &Path) -> Result<Test, StoreError> {
    let name = format!("counterexample-{number}");
    let file = |extension, bytes: &Vec<u8>| {
        let path = folder.join(&name).with_extension(extension);
        std::fs::write(&path, bytes).map_err(StoreError::at(folder))?;
        Ok::<_, StoreError>(path)
    };
    let answer = example
        .answer
        .as_ref()
        .map(|bytes| file("ans", bytes))
        .transpose()?;
    let input = Input::File(file("in", &example.input)?);
    Ok(Test::new(
        name,
        input,
        answer.map_or(Answer::NotNeeded, Answer::File),
    ))
}
