//! `judge run --input`: solutions on an input of the user's own, with a verdict where one can be had.

use std::path::Path;

use super::prepare::prepare;
use super::run::run;
use super::session::Session;
use super::test_data::{bare_case, stored_case, validating_task};
use crate::checker::check_round_trip_input;
use crate::error::Error;
use crate::model::{
    Answer, Checker, Digest, Input, Job, Passes, Points, Problem, Report, Source, Test, TestRecord,
    Verdict,
};

const TEST_NAME: &str = "input";

/// A run that nothing can check gets `SKIP`, with the reason as its message.
pub fn run_on_input(
    session: &Session,
    original: Problem,
    solutions: &[(String, Source)],
    input: &Path,
) -> Result<Report, Error> {
    if original.output_only {
        let cause = "--input has no use here: the problem is output-only, so only its own tests can be judged";
        return Err(Error::Usage(cause.into()));
    }
    let mut test = Test::new(TEST_NAME, Input::File(input.into()), Answer::NotNeeded);
    if let Some(model) = original.last_hidden_test() {
        (test.settings, test.points) = (model.settings.clone(), model.points);
    }
    let digest = stored_case(session, &original, &test)?.input;
    let mut problem = original.with_only(vec![test]);
    if original.time_inference.is_some() && session.options.time_limit.is_none() {
        problem.rules.limits = prepare(session, vec![original.clone()])?[0].rules.limits;
    }
    let answer = match invalidity(session, &original, digest)? {
        Some(why) => Err(why),
        None => answer(session, &original, &problem, digest)?,
    };
    match &answer {
        Ok(answer) => problem.tests[0].answer = answer.clone(),
        Err(_) => {
            problem.rules.checker = Checker::Unchecked;
            // Only an interactor is left to ask for more.
            if problem.rules.interactor.is_none() {
                problem.rules.passes = Passes::UpTo(1);
            }
        }
    }
    let mut report = run(session, problem, solutions)?;
    report.is_of_own_input = true;
    for judgement in &mut report.judgements {
        judgement.repeat = None;
        if let (Err(why), Verdict::Accepted | Verdict::Partial) = (&answer, judgement.verdict) {
            (judgement.verdict, judgement.message) = (Verdict::Skipped, why.clone());
            judgement.points = Points::ZERO;
            (judgement.groups.iter_mut()).for_each(|group| group.points = Points::ZERO);
            let TestRecord { points, result, .. } = &mut judgement.tests_mut()[0];
            *points = Points::ZERO;
            (result.verdict, result.message) = (Verdict::Skipped, why.clone());
        } else if let Err(why) = &answer {
            judgement.notes.push(why.clone());
        }
    }
    Ok(report)
}

/// Why the input could not be a test, if it couldn't.
fn invalidity(
    session: &Session,
    problem: &Problem,
    input: Option<Digest>,
) -> Result<Option<String>, Error> {
    if let (Some(trip), Some(input)) = (problem.rules.round_trip(), input)
        && let Err(why) = check_round_trip_input(trip, &session.store.read(input)?)
    {
        return Ok(Some(format!("this is no input of the first run: {why}")));
    }
    let (mut jobs, mut caveats) = (Vec::new(), Vec::new());
    for validator in &problem.validators {
        let task = validating_task(session, problem, validator)?;
        let run = problem.new_test_run(validator);
        caveats.push(run.caveat());
        jobs.push(Job::new(&task, bare_case(input, run.args)));
    }
    let mut results = std::iter::zip(session.build_and_run("validating", jobs)?, caveats);
    Ok(results.find_map(|(result, caveat)| match result.verdict {
        Verdict::Accepted => None,
        Verdict::WrongAnswer => Some(format!(
            "the validator rejects this input: {}{caveat}",
            result.message
        )),
        _ => Some(format!(
            "this input could not be validated: {}",
            result.message
        )),
    }))
}

/// Where the answer comes from, or why there is none. `own` is the problem whose only test is the input.
fn answer(
    session: &Session,
    original: &Problem,
    own: &Problem,
    input: Option<Digest>,
) -> Result<Result<Answer, String>, Error> {
    let is_stored = |test: &&Test| match &test.answer {
        Answer::File(path) => path.metadata().is_ok_and(|file| file.len() > 0),
        answer => matches!(answer, Answer::Text(_)),
    };
    let mut answered = original.tests.iter().filter(is_stored).peekable();
    match original.rules.unstored_answer(original.reference.is_some()) {
        Some(Answer::FromReference) => {
            let mut solved = own.clone();
            solved.tests[0].answer = Answer::FromReference;
            let made = prepare(session, vec![solved])?[0].tests[0].case.clone();
            return Ok(made.map(|_| Answer::FromReference));
        }
        // A jury program may rely on the answers that the problem's tests have.
        Some(answer) if answered.peek().is_none() || original.rules.jury().next().is_none() => {
            return Ok(Ok(answer));
        }
        _ => {}
    }
    for test in answered {
        if stored_case(session, original, test)?.input == input {
            return Ok(Ok(test.answer.clone()));
        }
    }
    Ok(Err(
        "there is no answer to this input, and no reference solution that can give one".into(),
    ))
}
