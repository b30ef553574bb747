//! Tries a jury checker on spoiled copies of good output.
//!
//! On one test a spoiled output may happen to be right, so only a checker that accepts it on every
//! probed test is at fault. That it accepts the reference's output shows when the reference is judged.

use std::io::Read;
use std::sync::Arc;

use crate::error::Error;
use crate::judging::test_data::{reference_answer, solving_task};
use crate::judging::{PreparedProblem, Session};
use crate::model::{
    Case, Checker, Digest, Finding, Job, Judgement, Keyed, Passes, Severity, Spoiling, Task,
    TestResult, Verdict,
};

const PROBED_TESTS: usize = 8;
const LARGEST_OUTPUT: u64 = 4 << 20;
const GARBAGE: &[u8] = b"garbage ?! -99999999999999999999999 nan\n\xff\xfe\x01\x1b[0m %s%n\n";

/// A test, and an output that should pass it.
struct Sample<'a> {
    problem: &'a PreparedProblem,
    test: usize,
    case: &'a Keyed<Case>,
    good: Option<Digest>,
}

pub fn probe(
    session: &Session,
    all: &[Arc<PreparedProblem>],
    judgements: &[Judgement],
) -> Result<Vec<Finding>, Error> {
    let samples = samples(session, all, judgements)?;
    let (mut jobs, mut probes) = (Vec::new(), Vec::new());
    for own in samples.chunk_by(|a, b| a.problem.address == b.problem.address) {
        let task = Keyed::new(Task::Check(own[0].problem.rules.clone()));
        for sample in own {
            let Some(good) = modest_output(session, sample.good)? else {
                continue;
            };
            for (spoiling, output) in Spoiling::ALL
                .into_iter()
                .filter_map(|s| Some((s, spoil(s, &good)?)))
            {
                let output = Some(session.store.add_bytes(&output)?);
                let case = Keyed::new(Case {
                    output,
                    ..Case::clone(sample.case)
                });
                jobs.push(Job {
                    task: task.clone(),
                    case,
                });
                probes.push((sample, spoiling));
            }
        }
    }
    let results = session.build_and_run("probing checkers", jobs)?;
    let mut findings = Vec::new();
    for prepared in all {
        let own = probes
            .iter()
            .zip(&results)
            .filter(|((s, _), _)| s.problem.address == prepared.address);
        let faults = Spoiling::ALL.into_iter().filter_map(|spoiling| {
            let tried = own.clone().filter(|((_, kind), _)| *kind == spoiling);
            let tried: Vec<_> = tried
                .map(|((sample, _), result)| (sample.test, result))
                .collect();
            fault(prepared, spoiling, &tried)
        });
        findings.extend(faults);
    }
    Ok(findings)
}

/// Tests spread over each set, with the reference's output where there is one, and else the answer.
fn samples<'a>(
    session: &Session,
    all: &'a [Arc<PreparedProblem>],
    judgements: &[Judgement],
) -> Result<Vec<Sample<'a>>, Error> {
    let (mut samples, mut jobs, mut solved) = (Vec::new(), Vec::new(), Vec::new());
    for problem in all {
        let rules = &problem.rules;
        if !matches!(rules.checker, Checker::Program(_)) || rules.interactor.is_some() {
            continue;
        }
        let task = solving_task(session, &problem.problem, rules)?;
        let task = task.filter(|_| !reference_times_out(problem, judgements));
        let step = problem.cases().count().div_ceil(PROBED_TESTS).max(1);
        for (test, case) in problem.cases().step_by(step) {
            if let Some(task) = task.clone() {
                jobs.push(Job {
                    task,
                    case: case.clone(),
                });
                solved.push(samples.len());
            }
            samples.push(Sample {
                problem,
                test,
                case,
                good: case.answer,
            });
        }
    }
    for (sample, result) in solved
        .into_iter()
        .zip(session.build_and_run("solving", jobs)?)
    {
        samples[sample].good = reference_answer(&result).ok();
    }
    Ok(samples)
}

/// It may hang, and would be waited for under the jury's far wider limit.
fn reference_times_out(prepared: &PreparedProblem, judgements: &[Judgement]) -> bool {
    let own = prepared.reference_judgement(judgements);
    own.is_some_and(|judgement| judgement.timeouts().next().is_some())
}

fn modest_output(session: &Session, output: Option<Digest>) -> Result<Option<Vec<u8>>, Error> {
    let Some(output) = output else {
        return Ok(None);
    };
    let mut bytes = Vec::new();
    let read = session
        .store
        .get(output)?
        .take(LARGEST_OUTPUT)
        .read_to_end(&mut bytes);
    Ok(read
        .is_ok_and(|size| (size as u64) < LARGEST_OUTPUT)
        .then_some(bytes))
}

/// `None` where this would leave the output as good as it was, or repeat another probe.
fn spoil(spoiling: Spoiling, good: &[u8]) -> Option<Vec<u8>> {
    let text = good.trim_ascii();
    match spoiling {
        Spoiling::Garbage => Some(GARBAGE.to_vec()),
        _ if text.is_empty() => None,
        Spoiling::Empty => Some(Vec::new()),
        Spoiling::Doubled => Some([text, b"\n", text, b"\n"].concat()),
        Spoiling::Cut => {
            let last_gap = text.iter().rposition(u8::is_ascii_whitespace)?;
            Some([&text[..last_gap], b"\n"].concat())
        }
    }
}

fn fault(
    prepared: &PreparedProblem,
    spoiling: Spoiling,
    tried: &[(usize, &TestResult)],
) -> Option<Finding> {
    let problem = &prepared.problem;
    let (kind, name) = (spoiling.name(), |test: usize| &problem.tests[test].name);
    let crash = tried
        .iter()
        .find(|(_, result)| result.verdict == Verdict::JudgeError);
    // With several passes, only a later one may show that an output was wrong.
    let decides =
        prepared.rules.passes == Passes::UpTo(1) && !problem.tolerated.contains(&spoiling);
    let (severity, message) = if let Some((test, result)) = crash {
        let why = &result.message;
        (
            Severity::JudgeError,
            format!(
                "the checker fails on {kind} output for test {}: {why}",
                name(*test)
            ),
        )
    } else if decides
        && tried
            .iter()
            .all(|(_, result)| result.verdict == Verdict::Accepted)
    {
        let mut message = format!(
            "the checker accepts {kind} output, as on test {}",
            name(tried.first()?.0)
        );
        if !problem.imported {
            message += &format!("; if that is right, add `tolerates = [\"{kind}\"]` to [checker]");
        }
        (Severity::Failure, message)
    } else {
        return None;
    };
    // A package's authors have no way to answer this check, and their verdicts stand without it.
    let severity = if problem.imported {
        Severity::Warning
    } else {
        severity
    };
    Some(Finding::new(problem, severity, message))
}
