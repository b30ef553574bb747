//! Gives judgements their points, running the package's grader where it has one.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::{Engine, Entry, Error};
use crate::model::{Case, Job, Judgement, Points, TestResult, Verdict};
use crate::score::{Answers, Tally, fulfilment, graded_tally, tally};

impl Engine {
    /// For a problem with no grader.
    pub(super) fn score(&self, entry: &Entry, judgement: &mut Judgement) {
        let tally = tally(&judgement.problem, &results_by_index(judgement));
        self.settle(entry, judgement, tally);
    }

    /// Scores the judgements of the problems that have a grader. A group's answer is part of its
    /// parent's question, so there is a round of jobs for each level of groups.
    pub(super) fn run_graders(
        &self,
        entries: &[Entry],
        judgements: &mut [Judgement],
    ) -> Result<(), Error> {
        let mut waiting: Vec<_> = (entries.iter().zip(judgements))
            .filter(|(_, judgement)| !judgement.tests.is_empty())
            .filter_map(|(entry, judgement)| {
                Some((entry, entry.problem.grader.as_ref()?, judgement))
            })
            .collect();
        let mut answers: HashMap<&str, Answers> = HashMap::new();
        while !waiting.is_empty() && !self.is_interrupted() {
            let mut asked = BTreeMap::new();
            waiting.retain_mut(|(entry, task, judgement)| {
                let problem = entry.problem.address.as_str();
                let known = answers.entry(problem).or_default();
                let tally = graded_tally(&judgement.problem, &results_by_index(judgement), known);
                if tally.questions.is_empty() {
                    self.settle(entry, judgement, tally);
                    return false;
                }
                asked.extend(tally.questions.into_iter().map(|q| ((problem, q), *task)));
                true
            });
            let mut jobs = Vec::new();
            for ((_, question), &task) in &asked {
                let case = Case {
                    input: Some(self.store.add_bytes(question.members.as_bytes())?),
                    args: question.flags.clone(),
                    ..Case::default()
                };
                let (task, case) = (task.clone(), Arc::new(case));
                jobs.push(Job { task, case });
            }
            let results = match self.run_all(Some("scoring"), &jobs) {
                Err(Error::Interrupted) => break,
                results => results?,
            };
            for ((problem, question), result) in asked.into_keys().zip(results) {
                answers.entry(problem).or_default().insert(question, result);
            }
        }
        for (.., judgement) in waiting {
            (judgement.verdict, judgement.grade) = (Verdict::Skipped, Verdict::Skipped);
            judgement.message = "the grader was not run".into();
        }
        Ok(())
    }

    fn settle(&self, entry: &Entry, judgement: &mut Judgement, tally: Tally) {
        for record in &mut judgement.tests {
            record.points = tally.test_points[record.test];
        }
        (judgement.points, judgement.groups) = (tally.points, tally.groups);
        (judgement.grade, judgement.missed_tests) = (tally.grade, tally.missed_tests);
        match tally.fault.filter(|_| !judgement.is_incomplete()) {
            Some(fault) => {
                (judgement.verdict, judgement.grade) = (Verdict::JudgeError, Verdict::JudgeError);
                (judgement.message, judgement.repeat) = (fault, None);
                judgement.points = Points::ZERO;
            }
            None => judgement.notes.extend(tally.notes),
        }
        let is_filtered = self.options.selection.is_filtered();
        if judgement.verdict == Verdict::Accepted && judgement.grade.is_failure() {
            if is_filtered {
                let doubt = "the package's grader rejects it, but has seen only the chosen tests";
                judgement.notes.push(doubt.into());
            } else {
                judgement.verdict = judgement.grade;
                judgement.message = "every test passed, but the package's grader rejects it".into();
            }
        }
        let check = |expected| fulfilment(expected, judgement, is_filtered);
        judgement.expectation = entry.expected.map(check);
    }
}

fn results_by_index(judgement: &Judgement) -> Vec<Option<&TestResult>> {
    let mut results = vec![None; judgement.problem.tests.len()];
    for record in &judgement.tests {
        results[record.test] = Some(&record.result);
    }
    results
}
