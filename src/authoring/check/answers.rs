//! Stored answers that a jury checker can't work with.
//!
//! A comparer shows a spoiled answer by failing the reference. A jury checker reports a failure of
//! its own instead, and it takes a run with the reference's answer to tell which of them is at fault.

use std::sync::Arc;

use crate::error::Error;
use crate::judging::test_data::{reference_answer, solving_task};
use crate::judging::{PreparedProblem, Session, Submission};
use crate::model::{Answer, Case, Finding, Job, Judgement, Keyed, Record, Severity, Verdict};
use crate::text::listed;

/// Gives the reference's answer to each test on which only the stored answer made the checker fail.
pub fn replace_spoiled(
    session: &Session,
    prepared: &mut Arc<PreparedProblem>,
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
    let solving = solving_task(session, &problem, &prepared.rules)?;
    let Some((solving, judging)) =
        solving.zip(Submission::of_solution(session, prepared, reference)?.task(Record::Failure))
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
        .zip(session.run_all(Some("solving"), Vec::from_iter(jobs))?)
    {
        let answer = reference_answer(&solved).ok().or(case.answer);
        retrials.push(Job {
            task: judging.clone(),
            case: Keyed::new(Case {
                answer,
                ..Case::clone(case)
            }),
        });
    }
    let results = session.run_all(Some("judging"), retrials.clone())?;
    let mut names = Vec::new();
    for (((position, record, _), retrial), result) in suspects.iter().zip(retrials).zip(results) {
        if result.verdict == Verdict::Accepted {
            Arc::make_mut(prepared).tests[*position].case = Ok(retrial.case);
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
