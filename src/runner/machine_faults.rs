//! Keeps this machine's trouble from becoming a verdict.
//!
//! A program that was refused memory or disk space fails just as a wrong one does. So where the
//! machine is short of something, the job is run again with its system calls traced, which shows
//! whether anything was refused.

use super::ending::{Cancelled, JobResult};
use crate::model::{Job, Task, TestResult, Verdict};
use crate::sandbox::{Fault, MACHINE_FAULT, Rationed, Sandbox, inherited_limits};
use crate::store::DISK_FULL;

/// How the messages of the sandbox, the compiler and the store begin when the machine is at fault.
/// Builds keep their errors only as text.
const OPENINGS: [&str; 5] = [
    MACHINE_FAULT,
    "this machine failed the compiler",
    "the machine is too busy",
    DISK_FULL,
    "can't use the cache",
];

/// Whether the result is a `JE` that comes of this machine, and not of the jury.
pub fn is_its_fault(result: &TestResult) -> bool {
    let message = match result.message.split_once(": ") {
        Some((pass, rest)) if pass.starts_with("pass ") => rest,
        _ => &result.message,
    };
    result.verdict == Verdict::JudgeError && OPENINGS.iter().any(|text| message.starts_with(text))
}

/// Adds the limits that may be why a toolchain or the cache failed, outside any sandbox.
pub fn with_inherited_limits(failure: String) -> String {
    if failure.starts_with(MACHINE_FAULT) {
        return failure;
    }
    let limits = inherited_limits().into_iter();
    limits
        .filter(|limit| limit.on != Rationed::Stack)
        .fold(failure, |text, limit| {
            format!("{text}\nThe cause may be that {limit}.")
        })
}

/// The attempt itself, or a `JE` if this machine refused one of its runs something.
pub fn rule_out(
    sandbox: &dyn Sandbox,
    job: &Job,
    mut attempt: JobResult,
    run_in: impl Fn(&dyn Sandbox) -> Result<JobResult, Cancelled>,
) -> Result<JobResult, Cancelled> {
    let verdict = attempt.result.verdict;
    // The sandbox traces a failed compiler by itself.
    let only_built = matches!(*job.task, Task::Build(_)) || verdict == Verdict::CompileError;
    let may_explain = |fault| may_explain(fault, &job.task, verdict);
    if only_built
        || is_its_fault(&attempt.result)
        || !sandbox.suspects().into_iter().any(may_explain)
    {
        return Ok(attempt);
    }
    let tracing = sandbox.traced(verdict == Verdict::TimeLimit);
    let traced = run_in(&*tracing)?.result;
    if is_its_fault(&traced) {
        return Ok(JobResult {
            result: traced,
            doubtful: false,
            starved: false,
        });
    }
    // The trouble may have passed, as when another run had filled the disk. A run alone decides.
    let differs = traced.verdict != verdict || traced.files() != attempt.result.files();
    attempt.doubtful |= differs && traced.verdict != Verdict::TimeLimit;
    Ok(attempt)
}

fn may_explain(fault: Fault, task: &Task, verdict: Verdict) -> bool {
    let crashed = matches!(verdict, Verdict::RuntimeError | Verdict::JudgeError);
    match fault {
        // A checker that can't write its request for another pass has accepted.
        Fault::DiskFull => true,
        _ if verdict == Verdict::Accepted => {
            fault.loses_data() && matches!(task, Task::Generate { .. } | Task::Solve { .. })
        }
        Fault::Inherited(ceiling) => match ceiling.on {
            Rationed::Stack => crashed || matches!(task, Task::Validate { .. }),
            Rationed::CpuTime => verdict != Verdict::TimeLimit,
            _ => true,
        },
        _ => true,
    }
}
