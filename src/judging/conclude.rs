//! From one solution's results to its judgement. All of it goes in test order, whatever order the runs ended in.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::{Engine, Entry, Error, Prepared};
use crate::check::Audit;
use crate::model::{Checker, Judgement, PAIRS, Points, TestRecord, TestResult, Verdict};
use crate::score::{Coverage, fulfilment, tally};
use crate::text::shell_line;

pub(super) type Concluded = Result<Judgement, Error>;

pub(super) struct Conclusion<'a> {
    pub engine: &'a Engine,
    pub fail_fast: bool,
    /// How many of a solution's failures keep their evidence.
    pub most_evidence: usize,
    /// An audit may take tens of megabytes, so large ones take turns with one, however many cores there are.
    pub large_audit: Mutex<Audit>,
}

impl Conclusion<'_> {
    /// The test indices that need not run, given this result.
    pub fn needless_after(
        &self,
        problem: &Prepared,
        position: usize,
        result: &TestResult,
    ) -> Range<usize> {
        let test = problem.tests[position].index;
        match result.verdict.is_failure() {
            false => 0..0,
            true if self.fail_fast => test + 1..usize::MAX,
            true => test + 1..problem.resume[test],
        }
    }

    /// For a solution that can't run at all.
    pub fn refused(&self, entry: &Entry, refusal: TestResult) -> Concluded {
        let mut judgement = blank(entry, refusal.verdict, refusal.message);
        let check = |expected| fulfilment(expected, &judgement, refusal.verdict, Coverage::Whole);
        judgement.expectation = entry.expected.map(check);
        Ok(judgement)
    }

    /// `results` are by position among the chosen tests.
    pub fn of(&self, entry: &Entry, results: Vec<Option<TestResult>>) -> Concluded {
        let mut judgement = blank(entry, Verdict::Accepted, String::new());
        let walk = self.walk(entry.problem, results, &mut judgement);
        let grade = score(&mut judgement);
        let first_failure = judgement.failures().next().map(|record| {
            let name = &judgement.test(record).name;
            let tests = walk.accomplice.into_iter().chain([record.test]);
            let message = format!("test {name}: {}", record.result.message);
            (
                record.result.verdict,
                message,
                self.repeat_command(entry, tests),
            )
        });
        if let Some(failure) = first_failure {
            (judgement.verdict, judgement.message, judgement.repeat) = failure;
        } else if walk.unfinished || judgement.tests.is_empty() {
            judgement.verdict = Verdict::Skipped;
            judgement.message = "not all of its tests were run".into();
        }
        let coverage = if self.engine.options.selection.is_filtered() {
            Coverage::SomeTests
        } else if self.fail_fast && judgement.verdict.is_failure() {
            Coverage::UpToFirstFailure
        } else {
            Coverage::Whole
        };
        let expected = entry.expected.filter(|_| !walk.unfinished);
        judgement.expectation = expected.map(|e| fulfilment(e, &judgement, grade, coverage));
        self.engine.keep(&judgement)?;
        self.slim(&mut judgement);
        Ok(judgement)
    }

    /// Fills in the judgement's tests: skips what failures made needless, and audits round trips.
    fn walk(
        &self,
        problem: &Prepared,
        mut results: Vec<Option<TestResult>>,
        judgement: &mut Judgement,
    ) -> Walk {
        let is_large = |result: &TestResult| result.file(PAIRS).is_some();
        let turn = || {
            self.large_audit
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let mut large = results.iter().flatten().any(is_large).then(turn);
        let mut small = Audit::default();
        let mut audit = match &problem.rules.checker {
            Checker::RoundTrip(trip) => {
                Some(large.as_deref_mut().unwrap_or(&mut small).restart(trip))
            }
            _ => None,
        };
        let mut walk = Walk::default();
        let (mut resume_at, mut has_failed) = (0, false);
        results.resize(problem.tests.len(), None);
        judgement.tests.reserve_exact(results.len());
        for (position, (chosen, result)) in problem.tests.iter().zip(results).enumerate() {
            let test = chosen.index;
            let mut result = match (result, &chosen.case) {
                _ if test < resume_at => TestResult::new(Verdict::Skipped, ""),
                (Some(result), _) => result,
                (None, Err(why)) => TestResult::judge_error(why),
                (None, Ok(_)) => {
                    walk.unfinished = true;
                    TestResult::new(Verdict::Skipped, "")
                }
            };
            let name = &problem.problem.tests[test].name;
            if let Some(audit) = audit
                .as_mut()
                .filter(|_| result.verdict == Verdict::Accepted)
            {
                let pairs = self.engine.store.pairs_of(&result);
                match pairs.map(|pairs| audit.add(test, name, &pairs)) {
                    Ok(None) => {}
                    Ok(Some(conflict)) => {
                        (result.verdict, result.message) = (Verdict::WrongAnswer, conflict.message);
                        if !has_failed && conflict.earlier_test != test {
                            walk.accomplice = Some(conflict.earlier_test);
                        }
                    }
                    Err(error) => result = TestResult::judge_error(error),
                }
            }
            has_failed |= result.verdict.is_failure();
            resume_at = resume_at.max(self.needless_after(problem, position, &result).end);
            judgement.tests.push(TestRecord {
                test,
                points: Points::ZERO,
                result,
            });
        }
        judgement.round_trip = audit.map(|audit| audit.count());
        walk
    }

    fn repeat_command(&self, entry: &Entry, tests: impl Iterator<Item = usize>) -> Option<String> {
        let operand = |word: &str| {
            if word.starts_with('-') {
                format!("./{word}")
            } else {
                word.into()
            }
        };
        let mut words = vec!["judge".into(), "run".into()];
        words.extend([&entry.problem.address, entry.address.as_ref()?].map(|word| operand(word)));
        let mut exhaustive = false;
        for test in tests.map(|index| &entry.problem.problem.tests[index]) {
            let pattern = globset::escape(&test.name).replace('\\', r"\\");
            match pattern.starts_with('-') {
                true => words.push(format!("--test={pattern}")),
                false => words.extend(["--test".into(), pattern]),
            }
            exhaustive |= test.exhaustive;
        }
        words.extend(exhaustive.then(|| "--exhaustive".into()));
        Some(shell_line(
            words.iter().chain(&self.engine.options.repeat_flags),
        ))
    }

    /// Drops what no report shows.
    fn slim(&self, judgement: &mut Judgement) {
        let mut kept = 0;
        for record in &mut judgement.tests {
            let Some(mut detail) = record.result.detail.take() else {
                continue;
            };
            (detail.pairs, detail.files) = Default::default();
            kept += usize::from(detail.evidence.is_some());
            if kept > self.most_evidence {
                detail.evidence = None;
            }
            if detail.evidence.is_some() || detail.award.is_some() {
                record.result.detail = Some(detail);
            }
        }
    }
}

#[derive(Default)]
struct Walk {
    /// Ctrl-C came before some test had run.
    unfinished: bool,
    /// The earlier test that the first failure conflicts with.
    accomplice: Option<usize>,
}

/// Sets the points, and gives the root group's grade.
fn score(judgement: &mut Judgement) -> Verdict {
    let mut by_index = vec![None; judgement.problem.tests.len()];
    for record in &judgement.tests {
        by_index[record.test] = Some(&record.result);
    }
    let tally = tally(&judgement.problem, &by_index);
    for record in &mut judgement.tests {
        record.points = tally.test_points[record.test];
    }
    (judgement.points, judgement.groups) = (tally.points, tally.groups);
    tally.grade
}

fn blank(entry: &Entry, verdict: Verdict, message: String) -> Judgement {
    let snapshot = entry.snapshot.as_ref().ok();
    Judgement {
        problem: entry.problem.problem.clone(),
        solution: entry.name.clone(),
        contestant: entry.contestant.clone(),
        language: snapshot.map(|snapshot| snapshot.program.language.clone()),
        verdict,
        points: Points::ZERO,
        max_points: entry.problem.problem.max_points(),
        message,
        notes: snapshot
            .map(|snapshot| snapshot.notes.clone())
            .unwrap_or_default(),
        limits: entry.limits(),
        expectation: None,
        round_trip: None,
        groups: Vec::new(),
        tests: Vec::new(),
        repeat: None,
    }
}
