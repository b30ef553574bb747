//! What every judging command works with, and the running of a batch of jobs.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::{Error, Selection};
use crate::compile::Languages;
use crate::exec::{Cached, ExecError, Executor, Sink};
use crate::model::{
    Case, Event, Finding, Job, Limits, Program, Report, Reporter, Source, Task, TestResult,
};
use crate::store::Store;
use crate::text::Encoding;

pub struct Engine {
    pub store: Arc<Store>,
    pub languages: Arc<Languages>,
    pub executor: Arc<dyn Executor>,
    pub reporter: Arc<dyn Reporter + Send>,
    pub options: Options,
    started: Instant,
    interrupted: AtomicBool,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub selection: Selection,
    pub fail_fast: bool,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub keep: Option<PathBuf>,
    /// A report will show accepted tests and expected failures too.
    pub shows_everything: bool,
    /// The flags that a command must have to repeat a result.
    pub repeat_flags: Vec<String>,
    /// What the user stated for sources and messages that are not Unicode.
    pub encoding: Option<Encoding>,
    /// About no problem in particular; every report has them.
    pub warnings: Vec<String>,
}

impl Options {
    pub(super) fn override_limits(&self, limits: &mut Limits) {
        limits.time = self.time_limit.unwrap_or(limits.time);
        limits.memory = self.memory_limit.unwrap_or(limits.memory);
    }
}

impl Engine {
    pub fn new(
        store: Arc<Store>,
        languages: Arc<Languages>,
        executor: Arc<dyn Executor>,
        reporter: Arc<dyn Reporter + Send>,
        options: Options,
    ) -> Self {
        Self {
            store,
            languages,
            executor,
            reporter,
            options,
            started: Instant::now(),
            interrupted: AtomicBool::new(false),
        }
    }

    /// The same engine, storing its results and, unless `rerun`, reusing stored ones.
    pub fn cached(self, rerun: bool) -> Self {
        let (inner, store) = (self.executor, self.store.clone());
        Self {
            executor: Arc::new(Cached {
                inner,
                store,
                rerun,
            }),
            ..self
        }
    }

    /// An empty report, as of now.
    pub fn report(&self) -> Report {
        Report {
            interrupted: self.is_interrupted(),
            elapsed: self.started.elapsed(),
            findings: self.options.warnings.iter().map(Finding::general).collect(),
            ..Report::new(self.executor.isolation())
        }
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    /// A jury program or generator, read into the store.
    pub fn program(&self, source: &Source) -> Result<Program, Error> {
        let encoding = self.options.encoding;
        let source = Source {
            encoding,
            ..source.clone()
        };
        let program = self.languages.snapshot(&source, &self.store)?.program;
        Ok(Program {
            encoding,
            ..program
        })
    }

    /// Runs all the jobs; the results are in their order. A `stage` names them to the reporter.
    pub fn run_all(&self, stage: Option<&str>, jobs: &[Job]) -> Result<Vec<TestResult>, Error> {
        let results = Collected(jobs.iter().map(|_| OnceLock::new()).collect());
        self.execute(stage, jobs, &results)?;
        let lost = || TestResult::judge_error("the executor gave no result");
        let results = results.0.into_iter().map(OnceLock::into_inner);
        Ok(results.map(|result| result.unwrap_or_else(lost)).collect())
    }

    /// Builds side by side what later jobs would otherwise wait for in turn.
    pub fn build_all<'a>(
        &self,
        programs: impl IntoIterator<Item = &'a Program>,
    ) -> Result<Vec<TestResult>, Error> {
        let case = Arc::new(Case::default());
        let job = |program: &Program| Job {
            task: Arc::new(Task::Build(program.clone())),
            case: case.clone(),
        };
        self.run_all(
            Some("building"),
            &Vec::from_iter(programs.into_iter().map(job)),
        )
    }

    /// [`Engine::run_all`], after building the jobs' programs.
    pub fn build_and_run(&self, stage: &str, jobs: &[Job]) -> Result<Vec<TestResult>, Error> {
        let tasks = jobs.chunk_by(|a, b| Arc::ptr_eq(&a.task, &b.task));
        let mut seen = std::collections::HashSet::new();
        let programs = tasks.flat_map(|run| run[0].task.programs());
        self.build_all(programs.filter(|p| seen.insert(crate::model::Digest::of_value(p))))?;
        self.run_all(Some(stage), jobs)
    }

    pub(super) fn execute(
        &self,
        stage: Option<&str>,
        jobs: &[Job],
        sink: &dyn Sink,
    ) -> Result<(), Error> {
        if jobs.is_empty() {
            return Ok(());
        }
        let reporter = &*self.reporter;
        let ended = match stage {
            None => self.executor.execute(jobs, sink),
            Some(name) => {
                reporter.on(Event::Stage {
                    name,
                    jobs: jobs.len(),
                });
                let ended = self.executor.execute(jobs, &Counted { sink, reporter });
                reporter.on(Event::StageFinished);
                ended
            }
        };
        if matches!(ended, Err(ExecError::Interrupted)) {
            self.interrupted.store(true, Ordering::Relaxed);
        }
        Ok(ended?)
    }
}

struct Collected(Vec<OnceLock<TestResult>>);

impl Sink for Collected {
    fn wants(&self, _: usize) -> bool {
        true
    }

    fn take(&self, job: usize, result: TestResult) -> Result<(), ExecError> {
        self.0[job].get_or_init(|| result);
        Ok(())
    }
}

/// Tells the reporter of each job that is over.
struct Counted<'a> {
    sink: &'a dyn Sink,
    reporter: &'a dyn Reporter,
}

impl Sink for Counted<'_> {
    fn wants(&self, job: usize) -> bool {
        let wanted = self.sink.wants(job);
        if !wanted {
            self.reporter.on(Event::JobFinished);
        }
        wanted
    }

    fn take(&self, job: usize, result: TestResult) -> Result<(), ExecError> {
        self.reporter.on(Event::JobFinished);
        self.sink.take(job, result)
    }
}
