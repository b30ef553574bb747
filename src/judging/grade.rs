//! `judge grade`: every attempt of every contestant, and the standings.

use std::collections::HashMap;
use std::path::Path;

use super::objectives;
use super::{Engine, Entry, Error, Named, Options, Prepared};
use crate::compile::Snapshot;
use crate::intake::{Attempt, Intake};
use crate::model::{
    Contest, ContestScoring, Digest, Finding, Judgement, Problem, Report, Severity, TestResult,
    Verdict,
};
use crate::score::{JudgedAttempt, standings};

/// `problems` are the contest's, in order. Programs of several files are gathered under `scratch`.
pub fn grade(
    engine: &Engine,
    contest: &Contest,
    problems: Vec<Named>,
    intake: Intake,
    scratch: &Path,
) -> Result<Report, Error> {
    let (objective, caveat) = objectives::of_totals(contest, &problems)?;
    let prepared = engine.prepare(problems)?;
    let judgements = judge_attempts(engine, &prepared, &intake.attempts, scratch)?;
    let mut report = engine.report_of(&prepared, judgements);
    let ids: Vec<String> = prepared.iter().map(|p| p.problem.id.clone()).collect();
    let attempts = judged(&intake.attempts, &report);
    let table = standings(contest, objective, &ids, &intake.contestants, &attempts);
    let demotions = objectives::demotions(&table, &report.judgements);
    report.findings.extend(caveat.into_iter().chain(demotions));
    report.standings = Some(table);
    let found = warnings(contest, &ids, &intake, &engine.options);
    report.findings.extend(found);
    report.left_out = intake.left_out;
    Ok(report)
}

/// One judgement an attempt. Identical programs are run once, unless each one's runs are to be kept.
fn judge_attempts(
    engine: &Engine,
    problems: &[Prepared],
    attempts: &[Attempt],
    scratch: &Path,
) -> Result<Vec<Judgement>, Error> {
    let (mut entries, mut shares, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for (index, attempt) in attempts.iter().enumerate() {
        let problem = &problems[attempt.problem];
        let snapshot = snapshot(
            engine,
            &problem.problem,
            attempt,
            &scratch.join(index.to_string()),
        )?;
        let repairs = snapshot.iter().flat_map(|snapshot| &snapshot.notes);
        let notes: Vec<String> = attempt.notes.iter().chain(repairs).cloned().collect();
        let shareable = snapshot
            .as_ref()
            .ok()
            .filter(|_| engine.options.keep.is_none());
        let key = shareable.map(|snapshot| (attempt.problem, Digest::of_value(&snapshot.program)));
        let entry = key.map_or(entries.len(), |key| {
            *known.entry(key).or_insert(entries.len())
        });
        shares.push((entry, notes));
        if entry == entries.len() {
            entries.push(Entry {
                problem,
                name: attempt.name.clone(),
                address: None,
                contestant: Some(attempt.contestant.clone()),
                snapshot,
                expected: None,
            });
        }
    }
    let mut judgements: Vec<_> = engine.judge(&entries)?.into_iter().map(Some).collect();
    let mut uses = vec![0; entries.len()];
    shares.iter().for_each(|(entry, _)| uses[*entry] += 1);
    let own = attempts
        .iter()
        .zip(shares)
        .filter_map(|(attempt, (entry, mut notes))| {
            uses[entry] -= 1;
            let shared = match uses[entry] {
                0 => judgements[entry].take(),
                _ => judgements[entry].clone(),
            };
            let mut shared = shared?;
            // The repairs were those of whichever attempt was run; the notes after them are about the score.
            let run = entries[entry].snapshot.as_ref();
            notes.extend(shared.notes.drain(run.map_or(0, |run| run.notes.len())..));
            Some(Judgement {
                solution: attempt.name.clone(),
                contestant: Some(attempt.contestant.clone()),
                notes,
                ..shared
            })
        });
    Ok(own.collect())
}

/// A source that can't be used is its author's compile error, and one that can't be read is not judged.
/// Only the store's failure stops the run.
fn snapshot(
    engine: &Engine,
    problem: &Problem,
    attempt: &Attempt,
    folder: &Path,
) -> Result<Result<Snapshot, TestResult>, Error> {
    let source = attempt.source(folder).map_err(Error::from);
    match source.and_then(|source| engine.snapshot(problem, &source)) {
        Err(Error::Input(error)) => {
            let cause = crate::text::printable(error.cause());
            let verdict = match error.is_unreadable() {
                true => Verdict::JudgeError,
                false => Verdict::CompileError,
            };
            Ok(Err(TestResult::new(verdict, cause)))
        }
        snapshot => snapshot.map(Ok),
    }
}

fn judged<'a>(attempts: &'a [Attempt], report: &Report) -> Vec<JudgedAttempt<'a>> {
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
        time: attempt.time,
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
