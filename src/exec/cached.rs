//! Answers jobs from the store where it can, and stores what another executor finds.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::{ExecError, Executor, Sink};
use crate::model::{Digest, Isolation, Job, Task, TestResult, Verdict};
use crate::store::{ResultLog, Store};

pub struct Cached {
    pub inner: Arc<dyn Executor>,
    pub store: Arc<Store>,
    /// Ignore stored results, and replace them.
    pub rerun: bool,
}

impl Executor for Cached {
    fn isolation(&self) -> Isolation {
        self.inner.isolation()
    }

    fn environment(&self, task: &Task) -> Option<Digest> {
        self.inner.environment(task)
    }

    fn execute(&self, jobs: &[Job], sink: &dyn Sink) -> Result<(), ExecError> {
        let keys = CaseKeys::of(jobs);
        let mut runs = Vec::new();
        let mut first = 0;
        for run in jobs.chunk_by(|a, b| Arc::ptr_eq(&a.task, &b.task)) {
            runs.push((first..first + run.len(), self.log_of(&run[0].task)));
            first += run.len();
        }
        let serve = |(run, log): &(Range<usize>, Option<ResultLog>)| {
            let usable = log.as_ref().filter(|_| !self.rerun);
            let stored = usable.map(ResultLog::load).unwrap_or_default();
            let mut missed = Vec::new();
            for index in run.clone() {
                let hit = stored.get(&keys.get(&jobs[index]));
                match hit.filter(|result| self.has_files_of(result)).cloned() {
                    Some(result) => sink.take(
                        index,
                        TestResult {
                            cached: true,
                            ..result
                        },
                    )?,
                    None => missed.push(index),
                }
            }
            Ok(missed)
        };
        let missed: Result<Vec<_>, ExecError> = runs.par_iter().map(serve).collect();
        let origins = missed?.concat();
        if origins.is_empty() {
            return Ok(());
        }
        let misses = Misses {
            store: &self.store,
            sink,
            jobs: origins.iter().map(|&index| jobs[index].clone()).collect(),
            origins,
            runs,
            keys,
        };
        self.inner.execute(&misses.jobs, &misses)
    }

    fn cancel(&self) {
        self.inner.cancel();
    }
}

impl Cached {
    fn log_of(&self, task: &Task) -> Option<ResultLog<'_>> {
        let around = self.environment(task)?;
        Some(self.store.results(Digest::of_value(&(around, task))))
    }

    fn has_files_of(&self, result: &TestResult) -> bool {
        let mut files = result.files().iter();
        files.all(|(_, digest)| self.store.contains(*digest))
    }
}

/// The hash of each case, by its address: many jobs share one.
struct CaseKeys(HashMap<usize, Digest>);

impl CaseKeys {
    fn of(jobs: &[Job]) -> Self {
        let mut keys = HashMap::new();
        for job in jobs {
            keys.entry(Arc::as_ptr(&job.case).addr())
                .or_insert_with(|| Digest::of_value(&job.case));
        }
        Self(keys)
    }

    fn get(&self, job: &Job) -> Digest {
        self.0[&Arc::as_ptr(&job.case).addr()]
    }
}

/// The jobs that must run, and the sink that stores their results on the way to the caller's.
struct Misses<'a> {
    store: &'a Store,
    sink: &'a dyn Sink,
    jobs: Vec<Job>,
    /// For each job, the caller's index of it.
    origins: Vec<usize>,
    /// The caller's indices of each task's jobs, and its log.
    runs: Vec<(Range<usize>, Option<ResultLog<'a>>)>,
    keys: CaseKeys,
}

impl Sink for Misses<'_> {
    fn wants(&self, job: usize) -> bool {
        self.sink.wants(self.origins[job])
    }

    fn take(&self, job: usize, result: TestResult) -> Result<(), ExecError> {
        let index = self.origins[job];
        let run = self.runs.partition_point(|(run, _)| run.end <= index);
        if let (_, Some(log)) = &self.runs[run]
            && result.verdict != Verdict::JudgeError
            && !result.transient
        {
            for (_, digest) in result.files() {
                self.store.persist(*digest)?;
            }
            log.append(self.keys.get(&self.jobs[job]), &result)?;
        }
        self.sink.take(index, result)
    }
}
