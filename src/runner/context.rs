//! What every step of one job has to hand.

use std::cell::Cell;
use std::sync::Arc;

use super::ending::{JobResult, Stop};
use super::{files, machine_faults, outcome};
use crate::checker::protocol::with_words;
use crate::compile::{BuildError, Builder, Built};
use crate::model::{Case, Digest, Job, Limits, Program, TestResult, Verdict};
use crate::sandbox::{self, Cancellation, Finished, Outcome, RunRequest, Sandbox};
use crate::store::{Content, Store};
use crate::text::Encoding;

/// How many times the wall limit a run gets once it has been starved.
const PATIENCE: u32 = 10;

/// What the runs of one job share.
pub struct JobContext<'a> {
    pub store: &'a Store,
    pub sandbox: &'a dyn Sandbox,
    pub case: &'a Case,
    /// Of the jury programs' messages that are not Unicode.
    pub encoding: Option<Encoding>,
    /// See [`Program::guessed_encoding`]; this is the solution's.
    pub guessed_encoding: Option<Encoding>,
    pub cancellation: &'a Cancellation,
    builder: &'a Builder,
    doubtful: Cell<bool>,
    starved: Cell<bool>,
    patient: bool,
}

impl<'a> JobContext<'a> {
    pub fn new(
        (store, builder): (&'a Store, &'a Builder),
        sandbox: &'a dyn Sandbox,
        job: &'a Job,
        patient: bool,
        cancellation: &'a Cancellation,
    ) -> Self {
        let programs = job.task.programs();
        Self {
            store,
            sandbox,
            case: &job.case,
            encoding: programs.iter().find_map(|program| program.encoding),
            guessed_encoding: programs
                .first()
                .and_then(|solution| solution.guessed_encoding),
            cancellation,
            builder,
            doubtful: Cell::new(false),
            starved: Cell::new(false),
            patient,
        }
    }

    /// Runs one program, unless the job is cancelled.
    pub fn run(&self, request: RunRequest) -> Result<Finished, Stop> {
        let cancellation = Some(self.cancellation);
        Ok(self.sandbox.run(&RunRequest {
            cancellation,
            ..request
        })?)
    }

    pub fn doubt_if(&self, condition: bool) {
        self.doubtful.set(self.doubtful.get() || condition);
    }

    /// Notes a wall timeout that came of waiting for a processor.
    pub fn note_starving(&self, run: &Finished) {
        if run.outcome == (Outcome::WallLimit { idle: false }) {
            self.starved.set(true);
        }
    }

    pub fn attempt(&self, mut result: TestResult) -> JobResult {
        result.transient |= machine_faults::is_its_fault(&result);
        let starved = self.starved.get();
        JobResult {
            result,
            doubtful: starved || self.doubtful.get(),
            starved,
        }
    }

    /// These limits, with a wall clock that allows for a busy machine if this run must.
    pub fn with_patience(&self, mut limits: sandbox::Limits) -> sandbox::Limits {
        if self.patient {
            limits.wall = limits.wall.saturating_mul(PATIENCE);
        }
        limits
    }

    /// One of the case's files; one that it lacks is empty.
    pub fn open(&self, file: Option<Digest>) -> Result<Content, Stop> {
        Ok(file.map_or_else(|| Ok(files::empty()), |file| self.store.get(file))?)
    }

    pub fn build_solution(&self, program: &Program) -> Result<Arc<Built>, Stop> {
        self.build(program, |log| Stop::with(Verdict::CompileError, log))
    }

    pub fn build_jury(&self, role: &str, program: &Program) -> Result<Arc<Built>, Stop> {
        self.build(program, |log| {
            Stop::judge_error(format!("the {role} doesn't build:\n{log}"))
        })
    }

    fn build(
        &self,
        program: &Program,
        rejected: impl FnOnce(String) -> Stop,
    ) -> Result<Arc<Built>, Stop> {
        let built = self.builder.build(program);
        built.map_err(|error| match error {
            BuildError::Rejected(log) => rejected(log),
            BuildError::Failed(why) => {
                Stop::judge_error(machine_faults::with_inherited_limits(why))
            }
            BuildError::Cancelled => Stop::Cancelled,
        })
    }

    /// The exit code of a jury program. Any other end is `JE`.
    pub fn exit_code(&self, role: &str, run: &mut Finished, limits: &Limits) -> Result<i32, Stop> {
        self.note_starving(run);
        if let Outcome::Exited(code) = run.outcome {
            return Ok(code);
        }
        let what = format!("the {role} {}", outcome::in_words(run.outcome, limits));
        let said = files::last_words(&mut run.stderr, self.encoding)?;
        Err(Stop::judge_error(with_words(&what, &said)))
    }
}
