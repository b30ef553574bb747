//! `judge grade`: every attempt of every contestant, and the standings.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::objectives;
use crate::checker::ONLY_ENCODING;
use crate::contest::intake::{Attempt, Intake};
use crate::error::Error;
use crate::judging::{
    Options, PreparedProblem, Session, Submission, Work, judge_all, prepare, report_of,
    solution_snapshot,
};
use crate::model::{
    Contest, ContestScoring, Digest, Finding, Judgement, LoadedProblem, Report, Severity,
    TestResult, Verdict,
};
use crate::score::{JudgedAttempt, standings};
use crate::text::{one_line, printable};

/// `problems` are the contest's, in order. Programs of several files are gathered under `scratch`.
pub fn grade(
    session: &Session,
    contest: &Contest,
    problems: Vec<LoadedProblem>,
    intake: Intake,
    scratch: &Path,
) -> Result<Report, Error> {
    let (objective, caveat) = objectives::of_totals(contest, &problems)?;
    let prepared = prepare(session, problems)?;
    let attempts = intake.attempts.iter().enumerate();
    let submissions = attempts.map(|(index, attempt)| {
        let folder = scratch.join(index.to_string());
        submission_of(session, &prepared[attempt.problem], attempt, &folder)
    });
    let submissions = submissions.collect::<Result<Vec<_>, _>>()?;
    let judgements = judge_distinct(session, &submissions)?;
    let mut report = report_of(session, &prepared, judgements);
    let ids: Vec<String> = prepared.iter().map(|p| p.problem.id.clone()).collect();
    let attempts = judged(&intake.attempts, &submissions, &report);
    let table = standings(contest, objective, &ids, &intake.contestants, &attempts);
    let demotions = objectives::demotions(&table, &report.judgements);
    report.findings.extend(caveat.into_iter().chain(demotions));
    report
        .findings
        .extend(report.judgements.iter().filter_map(wrong_only_in_encoding));
    report.standings = Some(table);
    let found = warnings(contest, &ids, &intake, &session.options);
    report.findings.extend(found);
    report.left_out = intake.left_out;
    Ok(report)
}

/// One judgement a submission. Identical programs are run once, unless each one's runs are to be kept.
fn judge_distinct(session: &Session, submissions: &[Submission]) -> Result<Vec<Judgement>, Error> {
    let (mut distinct, mut known) = (Vec::new(), HashMap::new());
    let mut place_of = |submission: &Submission| {
        let program = submission
            .program()
            .filter(|_| session.options.keep.is_none());
        let key = program.map(|program| Digest::of_value(&(&submission.problem.address, program)));
        let place = key.map_or(distinct.len(), |key| {
            *known.entry(key).or_insert(distinct.len())
        });
        if place == distinct.len() {
            let notes = Vec::new();
            distinct.push(Submission {
                notes,
                ..submission.clone()
            });
        }
        place
    };
    let places: Vec<usize> = submissions.iter().map(&mut place_of).collect();
    let mut uses = vec![0; distinct.len()];
    places.iter().for_each(|place| uses[*place] += 1);
    let mut judgements: Vec<_> = judge_all(session, distinct)?
        .into_iter()
        .map(Some)
        .collect();
    let own = submissions
        .iter()
        .zip(places)
        .filter_map(|(submission, place)| {
            uses[place] -= 1;
            let shared = match uses[place] {
                0 => judgements[place].take()?,
                _ => judgements[place].clone()?,
            };
            Some(Judgement {
                submission: submission.id,
                solution: submission.name.clone(),
                contestant: submission.contestant.clone(),
                notes: [&submission.notes[..], &shared.notes].concat(),
                ..shared
            })
        });
    Ok(own.collect())
}

/// A source that can't be used is its author's compile error, and one that can't be read is not judged.
/// Only the store's failure stops the run.
fn submission_of(
    session: &Session,
    problem: &Arc<PreparedProblem>,
    attempt: &Attempt,
    folder: &Path,
) -> Result<Submission, Error> {
    let source = attempt.source(folder).map_err(Error::from);
    let submission =
        match source.and_then(|source| solution_snapshot(session, &problem.problem, &source)) {
            Err(Error::Input(error)) => {
                let verdict = match error.is_unreadable() {
                    true => Verdict::JudgeError,
                    false => Verdict::CompileError,
                };
                let result = TestResult::new(verdict, printable(error.cause()));
                Submission::new(session, problem, &attempt.name, Work::Unusable(result))
            }
            snapshot => Submission::of_program(session, problem, &attempt.name, snapshot?),
        };
    Ok(Submission {
        contestant: Some(attempt.contestant.clone()),
        time: attempt.time,
        notes: [&attempt.notes[..], &submission.notes].concat(),
        ..submission
    })
}

fn judged<'a>(
    attempts: &'a [Attempt],
    submissions: &[Submission],
    report: &Report,
) -> Vec<JudgedAttempt<'a>> {
    let was_cut_short = |judgement: &Judgement| {
        let mut verdicts = judgement.tests.iter().map(|record| record.result.verdict);
        judgement.verdict == Verdict::Skipped
            || (report.interrupted && verdicts.any(|verdict| verdict == Verdict::Skipped))
    };
    let pairs = attempts.iter().zip(&report.judgements).enumerate();
    let judged = pairs.map(|(index, (attempt, judgement))| JudgedAttempt {
        contestant: &attempt.contestant,
        problem: attempt.problem,
        judgement: index,
        time: submissions[index].time,
        verdict: judgement.verdict,
        points: judgement.points,
        max_points: judgement.max_points,
        objective: judgement.problem.objective,
        has_score: judgement.has_score(),
        missed_tests: judgement.missed_tests,
        is_incomplete: judgement.is_incomplete() || was_cut_short(judgement),
    });
    judged.collect()
}

/// The standings show no messages, and a teacher may well want to accept such work.
fn wrong_only_in_encoding(judgement: &Judgement) -> Option<Finding> {
    let mut messages = judgement.failures().map(|record| &record.result.message);
    let message = messages.find(|message| message.contains(ONLY_ENCODING))?;
    let hint = message
        .split_once("; ")
        .map_or(message.as_str(), |(hint, _)| hint);
    Some(Finding::about(
        judgement,
        format!("{}: {hint}", one_line(&judgement.solution)),
    ))
}

/// The flags that leave tests out can change the order of the standings.
fn shortcuts(contest: &Contest, options: &Options) -> Vec<(Option<usize>, String)> {
    let filtered = "these standings count only the tests that --test chose";
    let stopped = "under --fail-fast the tests after a first failure earn nothing, so partial scores may be too low";
    let loses_points = options.fail_fast && contest.scoring == ContestScoring::Points;
    [
        (options.selection.is_filtered(), filtered),
        (loses_points, stopped),
    ]
    .into_iter()
    .filter(|(applies, _)| *applies)
    .map(|(_, message)| (None, message.to_owned()))
    .collect()
}

fn warnings(contest: &Contest, ids: &[String], intake: &Intake, options: &Options) -> Vec<Finding> {
    let lacks_times =
        contest.scoring == ContestScoring::Icpc && intake.attempts.iter().any(|a| a.time.is_none());
    let timeless = "no submissions.csv gives the attempts' times, so every penalty is 0";
    let timeless = lacks_times.then(|| (None, timeless.to_owned()));
    let finding = |(problem, message): (Option<usize>, String)| Finding {
        problem: problem.map(|index| ids[index].clone()).unwrap_or_default(),
        severity: Severity::Warning,
        message,
    };
    intake
        .warnings
        .iter()
        .cloned()
        .chain(timeless)
        .chain(shortcuts(contest, options))
        .map(finding)
        .collect()
}
