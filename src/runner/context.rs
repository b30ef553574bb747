//! What every step of one job has to hand.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::failure::JobFailure;
use super::{files, outcome};
use crate::checker::protocol::with_words;
use crate::compile::{BuildError, Builder, Built};
use crate::model::{Case, Digest, Job, Limits, Program, TestResult, TransientCause};
use crate::sandbox::{self, Cancellation, Finished, Outcome, RunRequest, Sandbox};
use crate::store::{Content, Store};
use crate::text::Encoding;

/// How many times the wall limit a run gets once it has been starved.
const PATIENCE: u32 = 10;

/// One try at a job: its result, and whether that can be trusted.
pub struct JobResult {
    pub result: TestResult,
    /// A busy machine or a deleted build may have swayed it, so a run alone must decide.
    pub doubtful: bool,
    /// It ran out of wall time while it waited for a processor.
    pub starved: bool,
}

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
    pub builder: &'a Builder,
    builds: RefCell<Vec<Arc<Built>>>,
    doubtful: Cell<bool>,
    starved: Cell<bool>,
    patient: bool,
}

impl<'a> JobContext<'a> {
    pub fn new(
        store: &'a Store,
        builder: &'a Builder,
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
            guessed_encoding: programs.first().and_then(|main| main.guessed_encoding),
            cancellation,
            builder,
            builds: RefCell::default(),
            doubtful: Cell::new(false),
            starved: Cell::new(false),
            patient,
        }
    }

    /// Runs one program, unless the job is cancelled.
    pub fn run<'r>(&'r self, mut request: RunRequest<'r>) -> Result<Finished, JobFailure> {
        request.cancellation = Some(self.cancellation);
        Ok(self.sandbox.run(&request)?)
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

    /// Notes a build that the job's result depends on.
    pub fn rely_on(&self, built: &Arc<Built>) {
        self.builds.borrow_mut().push(built.clone());
    }

    pub fn job_result(&self, mut result: TestResult) -> JobResult {
        if !self.builds.borrow().iter().all(|built| built.is_whole()) {
            let why = "a build was deleted from the cache while it ran; run again";
            result = TestResult::judge_error(why);
            result.transient = Some(TransientCause::MachineFault);
            self.doubtful.set(true);
        }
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

    /// A run of a jury program, with no arguments or files yet.
    pub fn jury_request<'b>(&self, built: &'b Built, limits: &Limits) -> RunRequest<'b> {
        built.request(self.with_patience(outcome::jury_limits(limits)))
    }

    /// One of the case's files; one that it lacks is empty.
    pub fn open(&self, file: Option<Digest>) -> Result<Content, JobFailure> {
        Ok(file.map_or_else(|| Ok(Content::default()), |file| self.store.get(file))?)
    }

    pub fn build_jury(&self, role: &str, program: &Program) -> Result<Arc<Built>, JobFailure> {
        let built = self
            .builder
            .build(program)
            .inspect(|built| self.rely_on(built));
        built.map_err(|error| match error {
            BuildError::Rejected(log) => {
                JobFailure::judge_error(format!("the {role} doesn't build:\n{log}"))
            }
            other => other.into(),
        })
    }

    /// The exit code of a jury program. Any other end is `JE`.
    pub fn exit_code(
        &self,
        role: &str,
        run: &mut Finished,
        limits: &Limits,
    ) -> Result<i32, JobFailure> {
        self.note_starving(run);
        if let Outcome::Exited(code) = run.outcome {
            return Ok(code);
        }
        let what = format!("the {role} {}", outcome::in_words(run.outcome, limits));
        let said = files::last_words(&mut run.stderr, self.encoding)?;
        Err(JobFailure::judge_error(with_words(&what, &said)))
    }
}
