//! From one solution's results to its judgement. All of it goes in test order, whatever order the runs ended in.

use std::sync::{Mutex, PoisonError};

use super::skipping::{Skips, Stop};
use super::{Engine, Entry, Error};
use crate::check::Audit;
use crate::model::{Checker, Judgement, PAIRS, Points, TestRecord, TestResult, Verdict};
use crate::score::fulfilment;
use crate::text::shell_line;

pub(super) type Concluded = Result<Judgement, Error>;

pub(super) struct Conclusion<'a> {
    pub engine: &'a Engine,
    pub stop: Stop,
    /// How many of a solution's failures keep their evidence.
    pub most_evidence: usize,
    /// An audit may take tens of megabytes, so large ones take turns with one, however many cores there are.
    pub large_audit: Mutex<Audit>,
}

impl Conclusion<'_> {
    /// For a solution that can't run at all.
    pub fn refused(&self, entry: &Entry, refusal: TestResult) -> Concluded {
        let mut judgement = blank(entry, refusal.verdict, refusal.message);
        let check = |expected| fulfilment(expected, &judgement, false);
        judgement.expectation = entry.expected.map(check);
        Ok(judgement)
    }

    /// `results` are by position among the chosen tests. A problem's grader scores the judgement later.
    pub fn of(&self, entry: &Entry, results: Vec<Option<TestResult>>) -> Concluded {
        let mut judgement = blank(entry, Verdict::Accepted, String::new());
        let walk = self.walk(entry, results, &mut judgement);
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
        if entry.problem.grader.is_none() {
            self.engine.score(entry, &mut judgement);
            judgement.expectation.take_if(|_| walk.unfinished);
        }
        self.engine.keep(&judgement)?;
        self.slim(&mut judgement);
        Ok(judgement)
    }

    /// Fills in the judgement's tests: skips what failures made needless, and audits round trips.
    fn walk(
        &self,
        entry: &Entry,
        mut results: Vec<Option<TestResult>>,
        judgement: &mut Judgement,
    ) -> Walk {
        let problem = entry.problem;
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
        let mut skips = Skips::default();
        results.resize(problem.tests.len(), None);
        judgement.tests.reserve_exact(results.len());
        for (chosen, result) in problem.tests.iter().zip(results) {
            let test = chosen.index;
            let mut result = match (result, &chosen.case) {
                _ if test < skips.resume_at => TestResult::new(Verdict::Skipped, ""),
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
                        if !skips.has_failed && conflict.earlier_test != test {
                            walk.accomplice = Some(conflict.earlier_test);
                        }
                    }
                    Err(error) => result = TestResult::judge_error(error),
                }
            }
            skips.follow(self.stop, entry, test, &result);
            judgement.tests.push(TestRecord {
                test,
                points: Points::ZERO,
                result,
            });
        }
        judgement.cut_short = skips.cut_short;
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
        grade: verdict,
        missed_tests: 0,
        cut_short: None,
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
