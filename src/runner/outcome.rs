//! Limits for the sandbox, and the end of a process as a verdict and in words.

use crate::model::{DOUBTFUL_MARGIN, Limits, Usage, Verdict};
use crate::sandbox::{self, Finished, Outcome, signal_name};
use crate::text::units::{size, time};

/// Processes and threads at once: room for any runtime's own.
const MOST_PROCESSES: u32 = 128;

pub fn jury_limits(limits: &Limits) -> sandbox::Limits {
    sandbox::Limits {
        cpu: limits.time,
        wall: limits.wall(),
        memory: limits.memory,
        output: limits.output,
        processes: MOST_PROCESSES,
    }
}

/// A solution may run on a little, so that a near miss can be told from a clear one.
pub fn solution_limits(limits: &Limits) -> sandbox::Limits {
    sandbox::Limits {
        cpu: limits.time.mul_f64(1.0 + DOUBTFUL_MARGIN),
        ..jury_limits(limits)
    }
}

pub fn is_near_limit(run: &Finished, limits: &Limits) -> bool {
    match run.outcome {
        Outcome::WallLimit { .. } | Outcome::CpuLimit => false,
        _ => run.usage.cpu.abs_diff(limits.time) <= limits.time.mul_f64(DOUBTFUL_MARGIN),
    }
}

pub fn usage(run: &Finished) -> Usage {
    Usage {
        cpu_us: run.usage.cpu.as_micros() as u64,
        wall_us: run.usage.wall.as_micros() as u64,
        memory_kib: run.usage.peak_memory.div_ceil(1024),
    }
}

pub fn verdict(outcome: Outcome) -> Verdict {
    match outcome {
        Outcome::Exited(0) => Verdict::Accepted,
        Outcome::Exited(_) | Outcome::Signalled(_) | Outcome::ProcessLimit => Verdict::RuntimeError,
        Outcome::CpuLimit | Outcome::WallLimit { .. } => Verdict::TimeLimit,
        Outcome::MemoryLimit => Verdict::MemoryLimit,
        Outcome::OutputLimit | Outcome::FolderLimit(_) => Verdict::OutputLimit,
    }
}

/// What a program did. It names limits and no measurement, so that it reads the same every time.
pub fn in_words(outcome: Outcome, limits: &Limits) -> String {
    let wall = time(limits.wall());
    match outcome {
        Outcome::Exited(code) => format!("exited with code {code}"),
        Outcome::Signalled(signal) => {
            format!("was killed by {}{}", signal_name(signal), cause(signal))
        }
        Outcome::CpuLimit => format!("used more than {} of CPU time", time(limits.time)),
        Outcome::WallLimit { idle: true } => {
            format!("was idle, asleep or waiting, until the wall clock limit of {wall}")
        }
        Outcome::WallLimit { idle: false } => {
            format!("was still running at the wall clock limit of {wall}")
        }
        Outcome::ProcessLimit => format!("had more than {MOST_PROCESSES} processes and threads"),
        Outcome::MemoryLimit => format!("needed more than {} of memory", size(limits.memory)),
        Outcome::OutputLimit => format!("wrote more than {} of output", size(limits.output)),
        Outcome::FolderLimit(limit) => format!("made {limit}"),
    }
}

fn cause(signal: i32) -> &'static str {
    match signal {
        libc::SIGSEGV | libc::SIGBUS => " (invalid memory access)",
        libc::SIGFPE => " (arithmetic error, such as a division by zero)",
        libc::SIGABRT => " (aborted, as by a failed assertion or an uncaught exception)",
        libc::SIGILL | libc::SIGTRAP => " (illegal instruction, as from a missing `return`)",
        libc::SIGPIPE => " (wrote to a closed pipe)",
        _ => "",
    }
}
