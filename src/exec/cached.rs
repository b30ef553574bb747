//! Answers jobs from the store where it can, and stores the results of the others.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::executor::Executor;
use super::queue::Ticket;
use super::sink::{ExecError, Sink};
use crate::model::{Digest, Job, JobId, TestResult, Verdict};
use crate::store::Store;

/// What a request does with stored results. Builds are always reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Caching {
    #[default]
    Reuse,
    /// Every job runs, and its result replaces the stored one.
    Replace,
    /// Nothing is read or stored.
    Off,
}

impl Caching {
    pub fn rerunning_if(rerun: bool) -> Self {
        if rerun { Self::Replace } else { Self::Reuse }
    }
}

/// Gives `sink` each job's result. Those in the store wait for no other request.
pub fn execute(
    executor: &dyn Executor,
    store: &Arc<Store>,
    caching: Caching,
    ticket: &Ticket,
    jobs: Vec<Job>,
    sink: Arc<dyn Sink>,
) -> Result<(), ExecError> {
    let enqueue = |jobs: Vec<Job>, sink| {
        executor.expect(&jobs);
        executor.queue().run(jobs, sink, ticket)
    };
    if caching == Caching::Off {
        return enqueue(jobs, sink);
    }
    let (mut logs, mut first) = (Vec::new(), 0);
    for run in Job::by_task(&jobs) {
        let environment = executor.environment(&run[0].task);
        let log =
            environment.map(|environment| Digest::of_value(&(environment, run[0].task.key())));
        logs.push((first..first + run.len(), log));
        first += run.len();
    }
    let serve = |(run, log): &(Range<usize>, Option<Digest>)| {
        let usable = log.filter(|_| caching == Caching::Reuse);
        let stored = usable
            .map(|log| store.results(log).load())
            .unwrap_or_default();
        let is_whole =
            |result: &&TestResult| result.files().iter().all(|(_, file)| store.contains(*file));
        let mut misses = Vec::new();
        for id in run.clone().map(JobId) {
            let case = jobs[id.0].case.key();
            match stored.get(&case).filter(is_whole).cloned() {
                Some(result) => sink.take(
                    id,
                    TestResult {
                        cached: true,
                        ..result
                    },
                )?,
                None => misses.push(Miss {
                    id,
                    log: *log,
                    case,
                }),
            }
        }
        Ok(misses)
    };
    let misses: Result<Vec<_>, ExecError> = logs.par_iter().map(serve).collect();
    let misses = Vec::from_iter(misses?.into_iter().flatten());
    tracing::debug!(
        stored = jobs.len() - misses.len(),
        to_run = misses.len(),
        "looked in the store"
    );
    let missed = misses.iter().map(|miss| jobs[miss.id.0].clone()).collect();
    drop(jobs);
    let store = store.clone();
    enqueue(
        missed,
        Arc::new(StoringSink {
            store,
            sink,
            misses,
        }),
    )
}

/// A job that must run, and where its result goes.
struct Miss {
    /// The caller's.
    id: JobId,
    log: Option<Digest>,
    case: Digest,
}

/// Stores results on their way to the caller's sink.
struct StoringSink {
    store: Arc<Store>,
    sink: Arc<dyn Sink>,
    misses: Vec<Miss>,
}

impl Sink for StoringSink {
    fn wants(&self, job: JobId) -> bool {
        self.sink.wants(self.misses[job.0].id)
    }

    fn take(&self, job: JobId, result: TestResult) -> Result<(), ExecError> {
        let Miss { id, log, case } = self.misses[job.0];
        if let Some(log) = log
            && result.verdict != Verdict::JudgeError
            && !result.transient
        {
            for (_, digest) in result.files() {
                self.store.persist(*digest)?;
            }
            self.store.results(log).append(case, &result)?;
        }
        self.sink.take(id, result)
    }
}
