//! Answers jobs from the store where it can, and stores what another executor finds.

use std::collections::HashMap;
use std::sync::Arc;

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
        let mut misses = Misses {
            store: &self.store,
            sink,
            jobs: Vec::new(),
            origins: Vec::new(),
            logs: Vec::new(),
        };
        let mut case_keys = HashMap::new();
        let mut index = 0;
        for run in jobs.chunk_by(|a, b| Arc::ptr_eq(&a.task, &b.task)) {
            let task = &run[0].task;
            let key = self
                .environment(task)
                .map(|around| Digest::of_value(&(around, task)));
            let log = key.map(|key| self.store.results(key));
            let usable = log.as_ref().filter(|_| !self.rerun);
            let stored = usable.map(ResultLog::load).unwrap_or_default();
            for job in run {
                let hit = (!stored.is_empty()).then(|| {
                    let key = case_keys.entry(Arc::as_ptr(&job.case));
                    stored.get(key.or_insert_with(|| Digest::of_value(&job.case)))
                });
                match hit.flatten().filter(|result| self.has_files_of(result)) {
                    Some(result) => sink.take(
                        index,
                        TestResult {
                            cached: true,
                            ..result.clone()
                        },
                    )?,
                    None => {
                        misses.jobs.push(job.clone());
                        misses.origins.push((index, misses.logs.len()));
                    }
                }
                index += 1;
            }
            misses.logs.push(log);
        }
        if misses.jobs.is_empty() {
            return Ok(());
        }
        self.inner.execute(&misses.jobs, &misses)
    }

    fn cancel(&self) {
        self.inner.cancel();
    }
}

impl Cached {
    fn has_files_of(&self, result: &TestResult) -> bool {
        let mut files = result.files().iter();
        files.all(|(_, digest)| self.store.contains(*digest))
    }
}

/// The jobs that must run, and the sink that stores their results on the way to the caller's.
struct Misses<'a> {
    store: &'a Store,
    sink: &'a dyn Sink,
    jobs: Vec<Job>,
    /// For each job, the caller's index of it and the index of its log.
    origins: Vec<(usize, usize)>,
    logs: Vec<Option<ResultLog<'a>>>,
}

impl Sink for Misses<'_> {
    fn wants(&self, job: usize) -> bool {
        self.sink.wants(self.origins[job].0)
    }

    fn take(&self, job: usize, result: TestResult) -> Result<(), ExecError> {
        let (index, log) = self.origins[job];
        if let Some(log) = &self.logs[log]
            && result.verdict != Verdict::JudgeError
            && !result.transient
        {
            for (_, digest) in result.files() {
                self.store.persist(*digest)?;
            }
            log.append(Digest::of_value(&self.jobs[job].case), &result)?;
        }
        self.sink.take(index, result)
    }
}
