//! The few requests of `ptrace` that following a run's system calls takes.

use std::{io, mem};

use libc::c_int;

use crate::sandbox::linux::sys::with_password;
use crate::sandbox::linux::wire::Tracing;

/// Why a traced thread has stopped.
pub enum TraceStop {
    Calling(Call),
    /// With the call's result, or its error number negated.
    Returning(i64),
    /// It is about to get this signal.
    Signal(c_int),
    Other,
}

#[derive(Clone, Copy)]
pub struct Call {
    pub number: libc::c_long,
    pub arguments: [u64; 6],
}

/// A memory access that raised a signal.
pub struct BadAccess {
    pub address: u64,
    pub stack_pointer: u64,
    /// Nothing is mapped there, not even a guard page.
    pub unmapped: bool,
}

/// `struct ptrace_syscall_info`, which `libc` has only for some C libraries.
#[repr(C)]
#[derive(Default)]
struct SyscallInfo {
    stage: u8,
    architecture: u32,
    instruction_pointer: u64,
    stack_pointer: u64,
    number_or_result: i64,
    arguments: [u64; 6],
}

/// # Safety
/// `address` and `data` must be valid for the request.
unsafe fn request(what: usize, thread: i32, address: usize, data: usize) -> io::Result<()> {
    // SAFETY: the caller vouches for the arguments.
    unsafe { with_password(libc::SYS_ptrace, [what, thread as usize, address, data, 0]) }
}

/// Makes the parent this process's tracer. Allocates nothing.
pub fn submit() -> io::Result<()> {
    // SAFETY: no pointer is passed.
    unsafe { request(libc::PTRACE_TRACEME as usize, 0, 0, 0) }
}

/// Extends the tracing to all that a stopped process will start.
pub fn follow_descendants(pid: i32) {
    let options = libc::PTRACE_O_TRACESYSGOOD
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK
        | libc::PTRACE_O_TRACECLONE
        | libc::PTRACE_O_TRACEEXEC
        | libc::PTRACE_O_EXITKILL;
    // SAFETY: no pointer is passed. This fails only if the process was killed meanwhile.
    let _ = unsafe { request(libc::PTRACE_SETOPTIONS as usize, pid, 0, options as usize) };
}

/// Lets a thread go on to its next stop, with `signal` unless that is 0.
pub fn resume(thread: i32, signal: c_int, tracing: Tracing) {
    let until = match tracing {
        Tracing::Processes => libc::PTRACE_CONT,
        Tracing::Calls => libc::PTRACE_SYSCALL,
    };
    // SAFETY: no pointer is passed. This fails only if the thread was killed meanwhile.
    let _ = unsafe { request(until as usize, thread, 0, signal as usize) };
}

/// Reads a stop from the `status` that `wait` gave for it.
pub fn stop(thread: i32, status: c_int) -> TraceStop {
    const AT_SYSCALL: c_int = libc::SIGTRAP | 0x80;
    let is_event = status >> 16 != 0;
    match libc::WSTOPSIG(status) {
        AT_SYSCALL => match syscall_info(thread) {
            Some(info) if info.stage == 1 => TraceStop::Calling(Call {
                number: info.number_or_result,
                arguments: info.arguments,
            }),
            Some(info) if info.stage == 2 => TraceStop::Returning(info.number_or_result),
            _ => TraceStop::Other,
        },
        // Each new thread begins with a `SIGSTOP` that is meant for its tracer.
        signal if is_event || signal == libc::SIGSTOP => TraceStop::Other,
        signal => TraceStop::Signal(signal),
    }
}

fn syscall_info(thread: i32) -> Option<SyscallInfo> {
    const GET_SYSCALL_INFO: usize = 0x420e;
    let mut info = SyscallInfo::default();
    let (length, place) = (size_of_val(&info), &raw mut info as usize);
    // SAFETY: the kernel writes at most `length` bytes to `info`, which is plain integers.
    unsafe { request(GET_SYSCALL_INFO, thread, length, place) }.ok()?;
    Some(info)
}

/// For a thread that is about to get `SIGSEGV`. `None` if a process sent the signal.
pub fn bad_access(thread: i32) -> Option<BadAccess> {
    const SEGV_MAPERR: c_int = 1;
    // SAFETY: `siginfo_t` is plain integers, and the kernel writes only to it.
    let (code, address) = unsafe {
        let mut signal: libc::siginfo_t = mem::zeroed();
        let place = &raw mut signal as usize;
        request(libc::PTRACE_GETSIGINFO as usize, thread, 0, place).ok()?;
        (signal.si_code, signal.si_addr() as u64)
    };
    (code > 0).then_some(BadAccess {
        address,
        stack_pointer: syscall_info(thread)?.stack_pointer,
        unmapped: code == SEGV_MAPERR,
    })
}
