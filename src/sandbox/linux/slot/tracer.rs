//! Follows a run's system calls, to learn what this machine refused it and when its files grew.

use std::collections::HashMap;
use std::time::Duration;

use libc::*;
use rustix::fs::FileType;

use super::procfs;
use super::ptrace::{self, BadAccess, Call, TraceStop};
use super::run_folders::RunFolders;
use crate::sandbox::api::Limits;
use crate::sandbox::linux::fault::Fault;
use crate::sandbox::linux::inherited::{Ceiling, Rationed, inherited_limits};
use crate::sandbox::linux::sys::Reaped;
use crate::sandbox::linux::wire::Tracing;

/// The calls whose result is a number of bytes written.
#[rustfmt::skip]
const WRITING: &[c_long] = &[
    SYS_write, SYS_pwrite64, SYS_writev, SYS_pwritev, SYS_pwritev2,
    SYS_SENDFILE, SYS_splice, SYS_copy_file_range,
];
const SYS_SENDFILE: c_long = if cfg!(target_arch = "x86_64") { 40 } else { 71 };

#[cfg(target_arch = "x86_64")]
const FORKING: &[c_long] = &[SYS_clone, SYS_clone3, SYS_fork, SYS_vfork];
#[cfg(not(target_arch = "x86_64"))]
const FORKING: &[c_long] = &[SYS_clone, SYS_clone3];

pub struct Tracer<'a> {
    /// The first thing that this machine refused the run.
    pub refused: Option<Fault>,
    folders: &'a RunFolders,
    limits: Limits,
    tracing: Tracing,
    ceilings: Vec<Ceiling>,
    /// Each live thread, and the call that it is in.
    threads: HashMap<i32, Option<Call>>,
    /// Whether the first program has been loaded.
    loaded: bool,
    /// The most that the output can be: its last measure, and all that was written since.
    pub output_bound: u64,
}

impl<'a> Tracer<'a> {
    pub fn new(folders: &'a RunFolders, limits: Limits, tracing: Tracing) -> Self {
        let mut ceilings = inherited_limits();
        ceilings.retain(|ceiling| match ceiling.on {
            Rationed::FileSize => ceiling.most <= limits.output,
            Rationed::Stack => ceiling.most < limits.memory,
            _ => true,
        });
        Tracer {
            refused: None,
            folders,
            limits,
            tracing,
            ceilings,
            threads: HashMap::new(),
            loaded: false,
            output_bound: 0,
        }
    }

    pub fn threads(&self) -> Vec<i32> {
        self.threads.keys().copied().collect()
    }

    /// Takes in what `wait` said of a thread. If that has stopped, gives the signal to resume it with.
    pub fn observe(&mut self, event: &Reaped) -> Option<c_int> {
        let thread = event.pid;
        if !WIFSTOPPED(event.status) {
            self.threads.remove(&thread);
            self.refused = self.refused.or(self.killed_for_cpu_time(event));
            return None;
        }
        let call = self.threads.entry(thread).or_default();
        let (fault, signal) = match ptrace::stop(thread, event.status) {
            TraceStop::Signal(SIGTRAP) if !self.loaded => {
                self.loaded = true;
                ptrace::follow_descendants(thread);
                (None, 0)
            }
            TraceStop::Signal(signal) => (self.behind_signal(thread, signal), signal),
            TraceStop::Calling(next) => {
                *call = Some(next);
                (None, 0)
            }
            TraceStop::Returning(result) => {
                let call = call.take();
                (call.and_then(|call| self.returned(thread, call, result)), 0)
            }
            TraceStop::Other => (None, 0),
        };
        self.refused = self.refused.or(fault);
        Some(signal)
    }

    pub fn resume(&self, thread: i32, signal: c_int) {
        ptrace::resume(thread, signal, self.tracing);
    }

    fn ceiling(&self, on: Rationed) -> Option<Ceiling> {
        self.ceilings.iter().copied().find(|found| found.on == on)
    }

    fn inherited(&self, on: Rationed) -> Option<Fault> {
        self.ceiling(on).map(Fault::Inherited)
    }

    fn no_memory(&self) -> Option<Fault> {
        self.inherited(Rationed::AddressSpace)
            .or(self.inherited(Rationed::Data))
    }

    /// A folder in memory is full only when the run is over its own limit.
    fn no_room(&self, fault: Fault) -> Option<Fault> {
        self.folders.is_on_disk().then_some(fault)
    }

    fn returned(&mut self, thread: i32, call: Call, result: i64) -> Option<Fault> {
        let Ok(length) = u64::try_from(result) else {
            return self.behind_error(thread, call, -result as c_int);
        };
        if WRITING.contains(&call.number) {
            self.output_bound = self.output_bound.saturating_add(length);
        }
        let [file, buffer, wanted, ..] = call.arguments;
        if ![SYS_write, SYS_pwrite64].contains(&call.number) || length >= wanted {
            return None;
        }
        // A write that meets a limit part of the way is cut short, and gives no error.
        // So is one that runs off the end of its buffer, which is the program's own doing.
        if procfs::is_mapped(thread, buffer..buffer.saturating_add(wanted), "r") == Some(false) {
            return None;
        }
        let file = procfs::open_file(thread, file as i32)?;
        let size = file.st_size as u64;
        let is_regular = FileType::from_raw_mode(file.st_mode) == FileType::RegularFile;
        match self.ceiling(Rationed::FileSize) {
            _ if !is_regular || size > self.limits.output => None,
            Some(ceiling) if size >= ceiling.most => Some(Fault::Inherited(ceiling)),
            _ => self.no_room(Fault::DiskFull),
        }
    }

    fn behind_error(&self, thread: i32, call: Call, error: c_int) -> Option<Fault> {
        let [first, second, ..] = call.arguments;
        let is = |number| call.number == number;
        let is_device = || {
            procfs::open_file(thread, first as i32).is_some_and(|file| {
                FileType::from_raw_mode(file.st_mode) == FileType::CharacterDevice
            })
        };
        match error {
            // `/dev/full` always says so.
            ENOSPC if !is_device() => self.no_room(Fault::DiskFull),
            EDQUOT => self.no_room(Fault::Quota),
            ENOMEM if is(SYS_mmap) && !is_more_than_the_machine_has(call) => self.no_memory(),
            ENOMEM if is(SYS_execve) => self.no_memory(),
            ENOMEM if is(SYS_mprotect) => self.inherited(Rationed::Data),
            EMFILE => self.inherited(Rationed::OpenFiles),
            EAGAIN
                if FORKING.contains(&call.number)
                    && self.threads.len() < self.limits.processes as usize =>
            {
                self.inherited(Rationed::Processes)
            }
            // Programs raise their own stack limit, and some insist that it works.
            EPERM if is(SYS_prlimit64) && second == RLIMIT_STACK as u64 => {
                Rationed::Stack.ceiling().map(Fault::Inherited)
            }
            _ => None,
        }
    }

    fn behind_signal(&self, thread: i32, signal: c_int) -> Option<Fault> {
        match signal {
            SIGXFSZ => self.inherited(Rationed::FileSize),
            // A write to a mapped file has no other way to fail.
            SIGBUS if self.folders.disk_is_full() => self.no_room(Fault::DiskFull),
            // The kernel had no room for the program's global arrays.
            SIGSEGV if !self.loaded => self.no_memory(),
            SIGSEGV => {
                let access = ptrace::bad_access(thread)?;
                // Where the largest stack that the run may have would fit, its own limit stopped it.
                let cannot_grow = self.ceiling(Rationed::AddressSpace).filter(|ceiling| {
                    let taken = procfs::address_space_beside_stack(thread);
                    access.unmapped
                        && taken.is_none_or(|taken| taken + self.limits.memory > ceiling.most)
                });
                self.inherited(Rationed::Stack)
                    .or(cannot_grow.map(Fault::Inherited))
                    .filter(|_| is_stack_overflow(thread, &access))
            }
            _ => None,
        }
    }

    fn killed_for_cpu_time(&self, ended: &Reaped) -> Option<Fault> {
        let ceiling = self.ceiling(Rationed::CpuTime)?;
        let killed = WIFSIGNALED(ended.status) && WTERMSIG(ended.status) == SIGKILL;
        // The kernel enforces it by clock ticks, which on a busy machine are far from exact.
        (killed && ended.cpu >= Duration::from_secs(ceiling.most) / 2)
            .then_some(Fault::Inherited(ceiling))
    }
}

/// An access just below the stack pointer, or any while that pointer has left its stack.
fn is_stack_overflow(thread: i32, access: &BadAccess) -> bool {
    let below = access.stack_pointer.checked_sub(access.address);
    below.is_some_and(|distance| distance <= 4096)
        || procfs::is_mapped(thread, access.stack_pointer..access.stack_pointer, "rw")
            == Some(false)
}

/// The kernel refuses such a mapping whatever the limits are.
fn is_more_than_the_machine_has(mmap: Call) -> bool {
    let [_, length, protection, flags, ..] = mmap.arguments;
    let host = rustix::system::sysinfo();
    let is_charged = protection & PROT_WRITE as u64 != 0 && flags & MAP_NORESERVE as u64 == 0;
    is_charged && length > (host.totalram + host.totalswap) * u64::from(host.mem_unit)
}
