//! Judging solutions: all of them are built, then all their tests run as one batch.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::conclude::{Concluded, Conclusion};
use super::skipping::{Needless, Stop};
use super::{Engine, Error, Prepared};
use crate::compile::Snapshot;
use crate::exec::{ExecError, Sink};
use crate::model::{
    Case, Expectation, Job, Judgement, Limits, Problem, Program, Record, Rules, Solution, Source,
    Task, TestResult, Verdict,
};

/// Failures that keep their evidence, over all entries; each entry keeps a few whatever their number.
const EVIDENCE_BUDGET: usize = 5000;
const LEAST_EVIDENCE: usize = 2;

/// One solution to judge on one problem.
pub struct Entry<'a> {
    pub problem: &'a Prepared,
    pub name: String,
    /// What `judge run` takes for it, if it can be named in a command.
    pub address: Option<String>,
    pub contestant: Option<String>,
    /// Or, for a source that can't be used, its result.
    pub snapshot: Result<Snapshot, TestResult>,
    pub expected: Option<&'a Expectation>,
}

impl Entry<'_> {
    pub(super) fn limits(&self) -> Limits {
        let mut limits = self.problem.rules.limits;
        if let Ok(snapshot) = &self.snapshot {
            limits.time = limits.time.mul_f64(snapshot.program.time_factor());
        }
        limits
    }

    pub(super) fn task(&self, record: Record) -> Option<Arc<Task>> {
        Some(Arc::new(Task::Judge {
            solution: self.program()?.clone(),
            rules: Rules {
                limits: self.limits(),
                ..self.problem.rules.clone()
            },
            record,
        }))
    }

    fn program(&self) -> Option<&Program> {
        Some(&self.snapshot.as_ref().ok()?.program)
    }
}

impl Engine {
    /// A solution, with what the problem lays over it, read into the store.
    pub fn snapshot(&self, problem: &Problem, source: &Source) -> Result<Snapshot, Error> {
        let source = Source {
            overlays: problem.overlays.clone(),
            encoding: self.options.encoding,
            ..source.clone()
        };
        Ok(self.languages.snapshot(&source, &self.store)?)
    }

    /// An entry for one of the problem's own solutions, with its expectation.
    pub fn own_entry<'a>(
        &self,
        problem: &'a Prepared,
        solution: &'a Solution,
    ) -> Result<Entry<'a>, Error> {
        let ran_exhaustive = problem
            .tests
            .iter()
            .any(|t| problem.problem.tests[t.index].exhaustive);
        let special = solution
            .expected_exhaustively
            .as_ref()
            .filter(|_| ran_exhaustive);
        Ok(Entry {
            problem,
            name: solution.name.clone(),
            address: Some(solution.name.clone()),
            contestant: None,
            snapshot: Ok(self.snapshot(&problem.problem, &solution.source)?),
            expected: Some(special.unwrap_or(&solution.expected)),
        })
    }

    /// One judgement an entry, in order. After Ctrl-C, those that didn't finish are `SKIP`.
    pub fn judge(&self, entries: &[Entry]) -> Result<Vec<Judgement>, Error> {
        let stop = match self.options.fail_fast {
            true => Stop::AtFailure,
            false => Stop::Never,
        };
        self.judge_as("judging", entries, stop)
    }

    pub(super) fn judge_as(
        &self,
        stage: &str,
        entries: &[Entry],
        stop: Stop,
    ) -> Result<Vec<Judgement>, Error> {
        let conclusion = Conclusion {
            engine: self,
            stop,
            most_evidence: (EVIDENCE_BUDGET / entries.len().max(1)).max(LEAST_EVIDENCE),
            large_audit: Mutex::default(),
        };
        let mut batch = Batch {
            conclusion,
            lanes: Vec::new(),
        };
        let mut jobs = Vec::new();
        for (entry, refusal) in entries.iter().zip(self.refusals(entries)?) {
            batch.add(entry, refusal, &mut jobs);
        }
        match self.execute(Some(stage), &jobs, &batch) {
            Ok(()) | Err(Error::Interrupted) => drop(jobs),
            Err(error) => return Err(error),
        }
        let mut judgements = batch.finish()?;
        self.run_graders(entries, &mut judgements)?;
        match self.add_transcripts(entries, &mut judgements, stop) {
            Ok(()) | Err(Error::Interrupted) => Ok(judgements),
            Err(error) => Err(error),
        }
    }

    /// Builds the entries and their jury programs. For each entry, the result that bars it from running.
    fn refusals(&self, entries: &[Entry]) -> Result<Vec<Option<TestResult>>, Error> {
        let problems = entries.chunk_by(|a, b| std::ptr::eq(a.problem, b.problem));
        let mut problems: Vec<&Prepared> = problems.map(|run| run[0].problem).collect();
        problems.sort_by_key(|problem| &problem.address);
        problems.dedup_by(|a, b| std::ptr::eq(*a, *b));
        let jury = problems
            .iter()
            .flat_map(|problem| problem.rules.jury())
            .map(|(_, p)| p);
        let graders = problems.iter().flat_map(|problem| &problem.grader);
        let jury = jury.chain(graders.flat_map(|task| task.programs()));
        let solutions = entries.iter().filter_map(Entry::program);
        let mut builds = self.build_all(solutions.chain(jury))?.into_iter();
        let refusal = |entry: &Entry| match &entry.snapshot {
            Ok(_) => builds
                .next()
                .filter(|build| build.verdict != Verdict::Accepted),
            Err(refusal) => Some(refusal.clone()),
        };
        Ok(entries.iter().map(refusal).collect())
    }
}

/// Gathers the results of all entries. Each is concluded as its last job ends, which frees most of its memory.
struct Batch<'a> {
    conclusion: Conclusion<'a>,
    lanes: Vec<Lane<'a>>,
}

struct Lane<'a> {
    entry: &'a Entry<'a>,
    first_job: usize,
    /// For each of its jobs, the positions among the chosen tests that it serves.
    served: Arc<[Vec<usize>]>,
    progress: Mutex<Progress>,
    concluded: OnceLock<Concluded>,
}

#[derive(Default)]
struct Progress {
    /// By position; empty until the first result.
    results: Vec<Option<TestResult>>,
    jobs_over: usize,
    needless: Needless,
}

impl<'a> Batch<'a> {
    fn add(&mut self, entry: &'a Entry<'a>, refusal: Option<TestResult>, jobs: &mut Vec<Job>) {
        let mut recent = self.lanes.iter().rev().take(64);
        let known = recent.find(|lane| std::ptr::eq(lane.entry.problem, entry.problem));
        let lane = Lane {
            entry,
            first_job: jobs.len(),
            served: known.map_or_else(
                || served_positions(entry.problem),
                |lane| lane.served.clone(),
            ),
            progress: Mutex::default(),
            concluded: OnceLock::new(),
        };
        let keeps = self.conclusion.engine.options.keep.is_some();
        let record = if keeps {
            Record::Everything
        } else {
            Record::Failure
        };
        if let Some(refusal) = refusal {
            lane.concluded
                .get_or_init(|| self.conclusion.refused(entry, refusal));
        } else if let Some(task) = entry.task(record) {
            let job = |(_, case): (usize, &Arc<Case>)| Job {
                task: task.clone(),
                case: case.clone(),
            };
            jobs.extend(entry.problem.cases().map(job));
        }
        self.lanes.push(lane);
    }

    fn locate(&self, job: usize) -> (&Lane<'a>, &[usize], MutexGuard<'_, Progress>) {
        let lane = &self.lanes[self.lanes.partition_point(|lane| lane.first_job <= job) - 1];
        let progress = lane.progress.lock().unwrap_or_else(PoisonError::into_inner);
        (lane, &lane.served[job - lane.first_job], progress)
    }

    fn end_job(&self, lane: &Lane, mut progress: MutexGuard<Progress>) {
        progress.jobs_over += 1;
        if progress.jobs_over == lane.served.len() {
            let results = std::mem::take(&mut *progress).results;
            lane.concluded
                .get_or_init(|| self.conclusion.of(lane.entry, results));
        }
    }

    fn finish(self) -> Result<Vec<Judgement>, Error> {
        let finish = |lane: Lane| {
            let progress = lane
                .progress
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner);
            let unfinished = || self.conclusion.of(lane.entry, progress.results);
            lane.concluded.into_inner().unwrap_or_else(unfinished)
        };
        self.lanes.into_iter().map(finish).collect()
    }
}

impl Sink for Batch<'_> {
    fn wants(&self, job: usize) -> bool {
        let (lane, positions, progress) = self.locate(job);
        let wanted = positions.iter().any(|&position| {
            let test = lane.entry.problem.tests[position].index;
            !progress.needless.contains(test)
        });
        if !wanted {
            self.end_job(lane, progress);
        }
        wanted
    }

    fn take(&self, job: usize, result: TestResult) -> Result<(), ExecError> {
        let (lane, positions, mut progress) = self.locate(job);
        let problem = lane.entry.problem;
        progress.results.resize(problem.tests.len(), None);
        let copies = std::iter::repeat_n(result, positions.len());
        for (&position, result) in positions.iter().zip(copies) {
            let Progress {
                results, needless, ..
            } = &mut *progress;
            results[position] = Some(result);
            needless.add(self.conclusion.stop, lane.entry, results, position);
        }
        self.end_job(lane, progress);
        Ok(())
    }
}

/// For each of [`Prepared::cases`], its own position and those of its twins.
fn served_positions(problem: &Prepared) -> Arc<[Vec<usize>]> {
    let mut served = vec![Vec::new(); problem.tests.len()];
    for (position, chosen) in problem.tests.iter().enumerate() {
        if chosen.case.is_ok() {
            served[chosen.twin_of.unwrap_or(position)].push(position);
        }
    }
    served
        .into_iter()
        .filter(|positions| !positions.is_empty())
        .collect()
}
