//! Jobs on this machine's cores.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use super::{ExecError, Executor, Sink};
use crate::compile::{Builder, Languages};
use crate::model::{Digest, Isolation, Job, Task, TestResult};
use crate::run::{Cancelled, Runner};
use crate::sandbox::{self, Level, Rationed, Sandbox, SandboxError, Slots};
use crate::store::{Area, Store};

pub struct Local {
    runner: Runner,
    pool: rayon::ThreadPool,
    /// Shared by ordinary runs, and held alone by one that confirms a doubtful time.
    machine: RwLock<()>,
}

pub struct LocalSettings {
    pub jobs: usize,
    /// A `judge` binary.
    pub slot_program: PathBuf,
    /// `None` is the best that the host allows.
    pub isolation: Option<Isolation>,
    /// Kept from every run, besides the cache and home.
    pub hidden: Vec<PathBuf>,
}

impl LocalSettings {
    /// The cores that this process may use.
    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from)
    }

    pub fn sandbox(&self, store: &Store) -> sandbox::Settings {
        let always = [Some(store.location().to_owned()), std::env::home_dir()];
        let hidden = self.hidden.iter().chain(always.iter().flatten());
        sandbox::Settings {
            slot_program: self.slot_program.clone(),
            level: self.isolation.map(|isolation| match isolation {
                Isolation::Full => Level::Full,
                Isolation::Reduced => Level::Reduced,
                Isolation::None => Level::None,
            }),
            scratch: store.area(Area::Scratch).join("runs"),
            hidden: hidden.filter_map(|path| path.canonicalize().ok()).collect(),
        }
    }
}

impl From<SandboxError> for ExecError {
    fn from(error: SandboxError) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl From<Cancelled> for ExecError {
    fn from(_: Cancelled) -> Self {
        Self::Interrupted
    }
}

impl Local {
    pub fn start(
        settings: &LocalSettings,
        store: Arc<Store>,
        languages: Arc<Languages>,
    ) -> Result<Self, ExecError> {
        let sandbox: Arc<dyn Sandbox> = Arc::new(Slots::start(settings.sandbox(&store))?);
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(settings.jobs)
            .build();
        Ok(Self {
            runner: Runner {
                builder: Arc::new(Builder::new(languages, store.clone(), sandbox.clone())),
                store,
                sandbox,
            },
            pool: pool.map_err(|error| {
                let limits = sandbox::inherited_limits().into_iter();
                let limits: String = limits.map(|limit| format!("; {limit}")).collect();
                ExecError::Unavailable(format!(
                    "the judge can't start its threads: {error}{limits}"
                ))
            })?,
            machine: RwLock::new(()),
        })
    }

    /// For each language that this machine has: all here that could change its results.
    #[cfg(feature = "cluster")]
    pub fn toolchains(&self) -> std::collections::BTreeMap<String, Digest> {
        let languages = self.runner.builder.installed().into_iter();
        languages
            .map(|(id, toolchain)| (id, self.surroundings(&[toolchain])))
            .collect()
    }

    fn surroundings(&self, toolchains: &[Digest]) -> Digest {
        // A runtime may read these and adapt. Whether that on processes binds varies with the load.
        let mut limits = sandbox::inherited_limits();
        limits.retain(|limit| limit.on != Rationed::Processes);
        Digest::of_value(&(env!("JUDGE_BUILD"), self.isolation(), limits, toolchains))
    }

    /// One job, on the calling thread. A `JE` that is `transient` is this machine's own fault.
    pub fn run(&self, job: &Job) -> Result<TestResult, Cancelled> {
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let attempt = self.runner.run(job, false)?;
        drop(shared);
        if !attempt.doubtful {
            return Ok(attempt.result);
        }
        let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        let alone = self.runner.run(job, false)?;
        // Other programs on the machine are keeping its cores busy.
        match alone.starved {
            true => {
                let mut patient = self.runner.run(job, true)?;
                // If even that was too little, a later command should try again.
                patient.result.transient |= patient.starved;
                Ok(patient.result)
            }
            false => Ok(alone.result),
        }
    }
}

impl Executor for Local {
    fn isolation(&self) -> Isolation {
        match self.runner.sandbox.level() {
            Level::Full => Isolation::Full,
            Level::Reduced => Isolation::Reduced,
            Level::None => Isolation::None,
        }
    }

    fn environment(&self, task: &Task) -> Option<Digest> {
        let fingerprint = |program| self.runner.builder.fingerprint(program).ok();
        let toolchains: Option<Vec<Digest>> =
            task.programs().into_iter().map(fingerprint).collect();
        Some(self.surroundings(&toolchains?))
    }

    fn execute(&self, jobs: &[Job], sink: &dyn Sink) -> Result<(), ExecError> {
        let builds = jobs.iter().filter_map(|job| match &*job.task {
            Task::Build(program) => Some(program),
            _ => None,
        });
        self.runner.builder.expect(&builds.collect::<Vec<_>>());

        // A shared counter, not split ranges: jobs start in order, so an early failure spares the later tests.
        let next = AtomicUsize::new(0);
        let work = || loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else {
                return Ok(());
            };
            if sink.wants(index) {
                sink.take(index, self.run(job)?)?;
            }
        };
        let stop_all = |_: &ExecError| next.store(jobs.len(), Ordering::Relaxed);
        let ends = self.pool.broadcast(|_| work().inspect_err(stop_all));
        ends.into_iter().collect()
    }

    fn cancel(&self) {
        self.runner.sandbox.cancel();
    }
}
