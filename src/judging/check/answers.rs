//! Stored answers that a jury checker can't work with.
//!
//! A comparer shows a spoiled answer by failing the reference. A jury checker reports a failure of
//! its own instead, and it takes a run with the reference's answer to tell which of them is at fault.

use std::sync::Arc;

use super::listed;
use crate::judging::{Engine, Error, Prepared, reference_answer};
use crate::model::{Answer, Case, Finding, Job, Judgement, Record, Severity, Verdict};

/// Gives the reference's answer to each test on which only the stored answer made the checker fail.
pub fn replace_spoiled(
    engine: &Engine,
    prepared: &mut Prepared,
    judgements: &[Judgement],
) -> Result<Option<Finding>, Error> {
    let problem = prepared.problem.clone();
    let Some(reference) = problem.reference() else {
        return Ok(None);
    };
    let own = prepared.reference_judgement(judgements);
    let records = own
        .into_iter()
        .flat_map(|judgement| judgement.tests.iter().enumerate());
    let suspects: Vec<_> = records
        .filter(|(_, record)| record.result.verdict == Verdict::JudgeError)
        .filter(|(_, record)| {
            matches!(
                problem.tests[record.test].answer,
                Answer::File(_) | Answer::Text(_)
            )
        })
        .filter_map(|(position, record)| {
            Some((
                position,
                record,
                prepared.tests[position].case.clone().ok()?,
            ))
        })
        .collect();
    let Some((_, first, _)) = suspects.first() else {
        return Ok(None);
    };
    let solving = engine.solving_task(&problem, &prepared.rules)?;
    let Some((solving, judging)) =
        solving.zip(engine.own_entry(prepared, reference)?.task(Record::Failure))
    else {
        return Ok(None);
    };
    let jobs = suspects.iter().map(|(.., case)| Job {
        task: solving.clone(),
        case: case.clone(),
    });
    let mut retrials = Vec::new();
    for ((.., case), solved) in suspects
        .iter()
        .zip(engine.run_all(Some("solving"), &Vec::from_iter(jobs))?)
    {
        let answer = reference_answer(&solved).ok().or(case.answer);
        retrials.push(Job {
            task: judging.clone(),
            case: Arc::new(Case {
                answer,
                ..Case::clone(case)
            }),
        });
    }
    let results = engine.run_all(Some("judging"), &retrials)?;
    let mut names = Vec::new();
    for (((position, record, _), retrial), result) in suspects.iter().zip(retrials).zip(results) {
        if result.verdict == Verdict::Accepted {
            prepared.tests[*position].case = Ok(retrial.case);
            names.push(&problem.tests[record.test].name);
        }
    }
    let message = format!(
        "stored answers disagree with the reference, whose own were used instead: {}; {}",
        listed(&names),
        first.result.message
    );
    Ok((!names.is_empty()).then(|| Finding::new(&problem, Severity::Failure, message)))
}
