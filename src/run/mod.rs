//! Does one job: runs programs in the sandbox, and decides whose fault a failure is.

mod bench;
mod files;
mod grader;
mod interaction;
mod jury;
mod log;
mod machine;
mod outcome;
mod passes;
mod referee;
mod solution;
mod tools;

use std::io;
use std::sync::Arc;

use crate::check::Rejection;
use crate::compile::Builder;
use crate::model::{Job, Task, TestResult, Verdict};
use crate::sandbox::{Sandbox, SandboxError};
use crate::store::{Store, StoreError};
use crate::text::printable;
use bench::Bench;
use passes::Purpose;

pub struct Runner {
    pub store: Arc<Store>,
    pub sandbox: Arc<dyn Sandbox>,
    pub builder: Arc<Builder>,
}

/// The user interrupted the judge.
#[derive(Debug)]
pub struct Cancelled;

#[derive(Debug)]
pub struct Attempt {
    pub result: TestResult,
    /// A busy machine may have swayed it, so a run alone must decide.
    pub doubtful: bool,
    /// It ran out of wall time while it waited for a processor.
    pub starved: bool,
}

impl Runner {
    /// Every failure of the judge or the jury is a `JE` result.
    /// One that comes of this machine, and that another might not have, is `transient` too.
    /// A `patient` run is given far more wall time, but no more CPU time.
    pub fn run(&self, job: &Job, patient: bool) -> Result<Attempt, Cancelled> {
        let attempt = self.run_in(&*self.sandbox, job, patient)?;
        machine::rule_out(self, job, attempt, patient)
    }

    fn run_in(
        &self,
        sandbox: &dyn Sandbox,
        job: &Job,
        patient: bool,
    ) -> Result<Attempt, Cancelled> {
        let bench = &Bench::new(self, sandbox, job, patient);
        let done = match &*job.task {
            Task::Build(program) => bench.build_solution(program).map(|_| accepted()),
            Task::Judge {
                solution,
                rules,
                record,
            } => passes::run(bench, solution, rules, Purpose::Judge(*record)),
            Task::Solve { solution, rules } => passes::run(bench, solution, rules, Purpose::Solve),
            Task::Check(rules) => passes::check_alone(bench, rules),
            Task::Validate { validator, limits } => tools::validate(bench, validator, limits),
            Task::Generate { generator, limits } => tools::generate(bench, generator, limits),
            Task::Grade { grader, limits } => grader::grade(bench, grader, limits),
        };
        let result = match done {
            Ok(result) => result,
            Err(Stop::Failed(failure)) => TestResult::new(failure.verdict, failure.message),
            Err(Stop::Cancelled) => return Err(Cancelled),
        };
        Ok(bench.attempt(result))
    }
}

fn accepted() -> TestResult {
    TestResult::new(Verdict::Accepted, "")
}

/// Why a job ends short of `AC`.
enum Stop {
    Failed(Rejection),
    Cancelled,
}

impl Stop {
    fn with(verdict: Verdict, message: impl Into<String>) -> Self {
        Self::Failed(Rejection::new(verdict, message))
    }

    fn wrong(message: impl Into<String>) -> Self {
        Self::with(Verdict::WrongAnswer, message)
    }

    fn judge_error(message: impl ToString) -> Self {
        Self::with(Verdict::JudgeError, printable(message.to_string()))
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::judge_error(format!("the judge can't read a run's files: {error}"))
    }
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        Self::judge_error(error)
    }
}

impl From<SandboxError> for Stop {
    fn from(error: SandboxError) -> Self {
        match error {
            SandboxError::Cancelled => Self::Cancelled,
            error => Self::judge_error(error),
        }
    }
}
